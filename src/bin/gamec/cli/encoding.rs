//! Encodes edited text in the encoding of the original file.

use std::io;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

const REPLACEMENT: char = char::REPLACEMENT_CHARACTER;

/// Encodes `text`, an edited version of `original`, in the same encoding. Returns `InvalidData`
/// if `original` does not round-trip or `text` would lose one of its malformed sequences.
pub fn encode_losslessly(original: &[u8], text: &str) -> io::Result<Vec<u8>> {
    let is_lossless =
        encode_like(original, &gamec::decode(original)).is_some_and(|bytes| bytes == original);
    Ok(encode_like(original, text).filter(|_| is_lossless).ok_or(io::ErrorKind::InvalidData)?)
}

/// Encodes `text` with the encoding and byte-order mark of `original`. In UTF-8, restores the bytes
/// that each U+FFFD was decoded from, and returns `None` if their counts differ.
fn encode_like(original: &[u8], text: &str) -> Option<Vec<u8>> {
    let (encoding, bom_length) = Encoding::for_bom(original).unzip();
    let (bom, body) = original.split_at(bom_length.unwrap_or(0));
    let mut bytes = bom.to_vec();
    if encoding == Some(UTF_16LE) {
        bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
    } else if encoding == Some(UTF_16BE) {
        bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
    } else {
        let mut replaced = body.utf8_chunks().flat_map(|chunk| {
            let literal = chunk.valid().matches(REPLACEMENT).map(str::as_bytes);
            literal.chain(Some(chunk.invalid()).filter(|bytes| !bytes.is_empty()))
        });
        for (index, segment) in text.split(REPLACEMENT).enumerate() {
            bytes.extend(if index == 0 { &[] } else { replaced.next()? });
            bytes.extend(segment.as_bytes());
        }
        replaced.next().is_none().then_some(())?;
    }
    Some(bytes)
}

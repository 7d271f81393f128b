//! Converts between byte offsets and LSP positions, whose columns count UTF-16 code units.

use gamec::{ColumnUnit, LineColumn, LineIndex, Span};
use gen_lsp_types::{Position, Range, TextDocumentContentChangeEvent as Change};

pub struct SourceText {
    pub source: String,
    line_index: LineIndex,
}

impl SourceText {
    pub fn new(source: String) -> Self {
        Self { line_index: LineIndex::new(&source), source }
    }

    pub fn to_position(&self, offset: usize) -> Position {
        let LineColumn { line, column } = self.line_index.to_line_column(offset, ColumnUnit::Utf16);
        Position { line: line as u32, character: column as u32 }
    }

    pub fn to_range(&self, span: Span) -> Range {
        Range { start: self.to_position(span.start), end: self.to_position(span.end) }
    }

    /// Clamps a position past the end of its line, or of the text, to that end.
    pub fn to_offset(&self, Position { line, character }: Position) -> usize {
        let location = LineColumn { line: line as usize, column: character as usize };
        self.line_index.to_byte_offset(location, ColumnUnit::Utf16)
    }
}

/// Returns `source` after `change`. A reversed range is treated as empty.
pub fn apply_change(source: String, change: Change) -> String {
    match change {
        Change::TextDocumentContentChangeWholeDocument(change) => change.text,
        Change::TextDocumentContentChangePartial(change) => {
            let mut text = SourceText::new(source);
            let (start, end) =
                (text.to_offset(change.range.start), text.to_offset(change.range.end));
            text.source.replace_range(start..end.max(start), &change.text);
            text.source
        }
    }
}

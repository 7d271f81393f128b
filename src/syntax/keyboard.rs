//! Confusions between the Russian and the Latin alphabet and keyboard layout.

/// The Latin letter that a lower-case Cyrillic `letter` looks like, in either case.
pub fn map_homoglyph(letter: char) -> char {
    map_character(letter, "авекмнорстухіѕ", "abekmhopctyxis")
}

/// The Latin letter that a lower-case Cyrillic `letter` is read as: `s` for `с`.
pub fn transliterate(letter: char) -> char {
    map_character(letter, "абвдеклмнопрстф", "abvdeklmnoprstf")
}

/// What the keys that gave `text` in the Russian layout give in the Latin one.
pub fn retype_in_latin_layout(text: &str) -> String {
    const RUSSIAN: &str = "йцукенгшщзфывапролдячсмитьбюжЙЦУКЕНГШЩЗФЫВАПРОЛДЯЧСМИТЬБЮЖ";
    const LATIN: &str = "qwertyuiopasdfghjklzxcvbnm,.;QWERTYUIOPASDFGHJKLZXCVBNM<>:";
    text.chars().map(|character| map_character(character, RUSSIAN, LATIN)).collect()
}

fn map_character(character: char, from: &str, to: &str) -> char {
    let pair = from.chars().zip(to.chars()).find(|&(key, _)| key == character);
    pair.map_or(character, |(_, mapped)| mapped)
}

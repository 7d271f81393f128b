//! Reads Russian prose about a game as typed clauses. `import` assembles a file from those of a
//! whole statement, and error recovery translates those of one phrase.
//!
//! ```text
//! text ─ characters ─▶ clean text ─ tokens, sentence ─▶ terms ─ parse ─▶ clauses ─ notation ─▶ source
//! ```

mod boilerplate;
mod characters;
mod claims;
mod fragment;
mod game;
mod lexicon;
pub mod model;
mod names;
pub mod notation;
mod nouns;
mod parse;
mod sentence;
mod tokens;

pub use boilerplate::mentions_game;
pub use characters::quote_text;
pub use claims::format_claims;
pub use fragment::{FragmentKind, translate_fragment};
pub use game::Game;
pub use parse::{
    WorkedExample, is_example_sequel, parse_sentence, parse_story, parse_worked_example,
};
pub use sentence::{Sentence, read_sentences};

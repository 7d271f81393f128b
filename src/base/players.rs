//! The names of the players in a file that has no `players`. The first player has index 0.

pub const ENGLISH_PLAYERS: [&str; 2] = ["Petya", "Vanya"];
pub const RUSSIAN_PLAYERS: [&str; 2] = ["Петя", "Ваня"];

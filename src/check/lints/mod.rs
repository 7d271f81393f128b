//! Lints: text that has a meaning, but more likely hides a mistake. Where the likely mistake would
//! become a plausible wrong number, the lint is an error.

pub mod moves;
pub mod questions;
pub mod rules;
pub mod starts;

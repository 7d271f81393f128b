//! The localized text of a problem, and the helpers that each locale builds it with.

use itertools::Itertools;

/// The maximum length of a source line, or of a correction, that a message quotes.
pub(super) const MAX_QUOTE_LENGTH: usize = 300;

/// The localized text of a problem.
pub(super) struct Message {
    /// What is wrong.
    pub headline: String,
    /// How to correct it; may be empty.
    pub help: String,
    /// The label of the related span.
    pub related: &'static str,
}

pub(super) fn build_message(headline: impl Into<String>, help: impl Into<String>) -> Message {
    Message { headline: headline.into(), help: help.into(), related: "" }
}

impl Message {
    pub(super) fn with_related(self, related: &'static str) -> Self {
        Self { related, ..self }
    }
}

/// Replaces the control characters in `text` with spaces, and truncates it.
pub(super) fn sanitize_text(text: &str) -> String {
    let visible =
        text.chars().map(|character| if character.is_control() { ' ' } else { character });
    let is_long = text.chars().count() > 2 * MAX_QUOTE_LENGTH;
    visible.take(2 * MAX_QUOTE_LENGTH).chain(is_long.then_some('…')).collect()
}

/// A valid statement that starts with `keyword`.
pub(super) fn get_example(keyword: &str) -> &'static str {
    match keyword {
        "heap" | "heaps" => "heaps 7, S",
        "numbers" => "numbers x = 3, y = S",
        "state" => "state top = 0",
        "move" | "moves" => "moves +1, +4, *2",
        "end" => "end sum >= 62",
        "lose" => "lose sum >= 62",
        "overshoot" => "overshoot sum > 80",
        "require" => "require sum <= 80",
        "norepeat" => "norepeat own, opponent",
        "given" => "given 1 <= S <= 54",
        "let" => "let N = 62",
        "players" => "players Alice, Bob",
        _ => "ask 20: min S where W2",
    }
}

/// `names` in backticks, separated by commas.
pub(super) fn format_names(names: &[String]) -> String {
    names.iter().map(|name| format!("`{name}`")).join(", ")
}

/// `prefix` followed by a template such as `K=…, S=…`, or an empty string if `names` is empty.
pub(super) fn format_assignments(prefix: &str, names: &[String]) -> String {
    let template = names.iter().map(|name| format!("{name}=…")).join(", ");
    if names.is_empty() { String::new() } else { format!("{prefix}`{template}`") }
}

/// The names of the first `heap_count` heaps: `a`, `b`, ….
pub(super) fn format_heap_names(heap_count: usize) -> String {
    format_names(&('a'..='z').take(heap_count).map(String::from).collect::<Vec<_>>())
}

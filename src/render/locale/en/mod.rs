//! The library's English text.

mod actions;
mod description;
mod exam_phrases;
mod export;
mod glossary;
mod grundy;
mod problems;
mod sentences;
mod solution;
mod sums;

pub(in crate::render) use description::Formatter;
pub(in crate::render) use export::format_note;
pub(in crate::render) use glossary::get_definition;
pub(in crate::render) use problems::format_problem;
pub(in crate::render) use sentences::format_flaw;

use super::Phrases;
use crate::base::players::ENGLISH_PLAYERS as PLAYERS;
use crate::diagnostic::UnsupportedReason;
use crate::query::SolverSelection;
pub use exam_phrases::EXAM_PHRASES;

pub(in crate::render) const PHRASES: Phrases = Phrases {
    error: "error",
    warning: "warning",
    certain_fix: "write:",
    likely_fix: "perhaps:",
    alternative_fix: "or:",
    import_title: "Translate the statement into a game",
    no_answer: "no answer",
    number_sign: "#",
    none: "none",
};

/// The players, with the names that the file gives them, if any.
#[derive(Clone, Copy)]
pub(in crate::render) struct Players<'a>(pub Option<&'a [String; 2]>);

impl<'a> Players<'a> {
    fn get_name(self, player: usize) -> &'a str {
        // `Problem::PlayerWithoutMoves` is public, so `player` may be any number.
        self.0.map_or(PLAYERS[player % 2], |names| &names[player % 2])
    }
}

/// A number with its noun: "1 heap", "2 heaps".
fn format_count(count: impl TryInto<u64> + std::fmt::Display + Copy, noun: &str) -> String {
    format!("{count} {noun}{}", if count.try_into().ok() == Some(1) { "" } else { "s" })
}

#[rustfmt::skip]
pub(in crate::render) fn format_selection(selection: SolverSelection) -> String {
    let (method, reason) = match selection {
        SolverSelection::NoSolver => ("no solver", "bounds show that no start qualifies"),
        SolverSelection::Intervals => ("intervals", "the question looks only a few moves ahead"),
        SolverSelection::RowSweep => ("sweep by rows", "the table is dense and every move goes one way"),
        SolverSelection::PeriodicSweep => ("sweep with jumps", "the table is one row that repeats"),
        SolverSelection::Grundy { is_sum: true } => ("the Sprague-Grundy theorem", "the game is a sum of independent finite games"),
        SolverSelection::Grundy { is_sum: false } => ("Grundy values", "the game is finite and no moves are counted"),
        SolverSelection::GrundyPeriod => ("one period of Grundy values", "they are proved to repeat"),
        SolverSelection::Retrograde => ("retrograde analysis of a table", "the positions fill a dense table, but have no order"),
        SolverSelection::Sieve => ("a sieve", "the moves take the same amounts from any heap"),
        SolverSelection::WinningCounters => ("a table of winning moves", "there is a long range of moves"),
        SolverSelection::WinnerSearch => ("a search up to the first winning move", "only the winner is asked"),
        SolverSelection::Graph(unsupported_reason) => ("graph", match unsupported_reason {
            None => "few positions are needed, or they are already known",
            Some(UnsupportedReason::Question) => "a table of best play in two bytes would not answer the question",
            Some(UnsupportedReason::Unbounded) => "no bound on the heaps was found",
            Some(UnsupportedReason::NoOrder) => "the moves go both ways",
            Some(UnsupportedReason::Irregular) => "a rule might fail, or the moves and their history are too many for a table",
        }),
    };
    format!("{method}, because {reason}")
}

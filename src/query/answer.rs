//! Answers, as the library gives them.

use std::fmt;

use itertools::Itertools;

use super::aggregator::merge_ranges;
use super::pattern::Pattern;
use crate::base::outcome::Outcome;
use crate::base::players::ENGLISH_PLAYERS;
use crate::base::span::Span;
use crate::diagnostic::{Type, UnsupportedReason};
use crate::expr::ABSENT_HEAP;
use crate::ir::{Question, Rules, ValueRange};

/// An answer with more values than this is printed with its ranges folded.
const MAX_LISTED_VALUES: u128 = 100;

/// The answer to one question.
#[derive(Clone, Debug)]
pub struct Answer {
    /// The question's label, or its number in the file.
    pub label: String,
    /// `None` where the answer is a pattern, or there is no exact answer; a diagnostic then says why.
    pub values: Option<Values>,
    /// The answer, where it has infinitely many values that are proved periodic.
    pub pattern: Option<Pattern>,
    /// The question's `ask`, unless the file has none.
    pub span: Option<Span>,
    pub(crate) selection: SolverSelection,
}

/// The solver that found an answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SolverSelection {
    /// Static analysis was enough, or there is no answer.
    NoSolver,
    Intervals,
    /// The sweep, filling every row.
    RowSweep,
    /// The sweep, skipping the periodic parts of a single row.
    PeriodicSweep,
    /// Grundy values, of each component if the game `is_sum`.
    Grundy {
        is_sum: bool,
    },
    /// Grundy values up to the end of a proved period.
    GrundyPeriod,
    Retrograde,
    Sieve,
    WinningCounters,
    WinnerSearch,
    /// The graph, with the reason if the sweep was ruled out.
    Graph(Option<UnsupportedReason>),
}

/// The values of an answer, in order. Consecutive numbers are stored as ranges, so there may be very many.
#[derive(Clone, Debug)]
pub struct Values {
    value_type: Type,
    pub(crate) ranges: Vec<ValueRange>,
    players: Option<[String; 2]>,
    /// Whether a position may have fewer heaps than its type.
    has_splits: bool,
    prints_ranges: bool,
}

/// One value of an answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    /// A number.
    Number(i64),
    /// Whether a condition holds.
    Condition(bool),
    /// An outcome; a game that nobody wins has [`Outcome::DRAW`] as its winner too.
    Outcome(Outcome),
    /// A player: 0 for the first, 1 for the second, with any name that the file gives.
    Player(usize, Option<String>),
    /// Several values together.
    Tuple(Vec<Value>),
}

impl Answer {
    /// Whether it has its values, or their pattern.
    pub fn is_found(&self) -> bool {
        self.values.is_some() || self.pattern.is_some()
    }

    pub(crate) fn new(
        question: &Question,
        values: Option<Values>,
        selection: SolverSelection,
    ) -> Self {
        Self {
            label: question.label.clone(),
            values,
            pattern: None,
            span: question.span,
            selection,
        }
    }
}

impl Values {
    pub(crate) fn new(rules: &Rules, question: &Question, ranges: Vec<ValueRange>) -> Self {
        let mut values = Self {
            value_type: question.get_answer_type().clone(),
            ranges,
            players: rules.players.clone(),
            has_splits: rules.has_splits,
            prints_ranges: false,
        };
        values.prints_ranges = question.span.is_none() || values.count() > MAX_LISTED_VALUES;
        values
    }

    /// How many values there are.
    pub fn count(&self) -> u128 {
        self.ranges.iter().map(ValueRange::len).sum()
    }

    /// Each value.
    pub fn iter(&self) -> impl Iterator<Item = Value> {
        self.ranges.iter().flat_map(move |range| {
            (range.first..=range.last).map(move |last| self.decode_value(range, last))
        })
    }

    /// The first and last value of each range of values that differ by one in their last number.
    pub fn runs(&self) -> impl Iterator<Item = (Value, Value)> {
        self.ranges.iter().map(|range| {
            (self.decode_value(range, range.first), self.decode_value(range, range.last))
        })
    }

    /// Whether any range is printed folded, as `28..54`.
    pub(crate) fn has_folded_range(&self) -> bool {
        self.prints_ranges && self.ranges.iter().any(|range| self.can_fold(range))
    }

    fn can_fold(&self, range: &ValueRange) -> bool {
        range.len() > 2 && self.decode_value(range, range.last).ends_in_number()
    }

    /// The first `count` ranges, folded.
    pub(crate) fn take_ranges(&self, count: usize) -> Self {
        let ranges = self.ranges.iter().take(count).cloned().collect();
        Self {
            value_type: self.value_type.clone(),
            ranges,
            players: self.players.clone(),
            has_splits: self.has_splits,
            prints_ranges: true,
        }
    }

    /// The values as a list of words, such as `21`, `28..54` or `(3, 5..9)`. `format_scalar` formats
    /// a value that is not a tuple.
    pub(crate) fn format_words(
        &self,
        format_scalar: &impl Fn(&Value) -> String,
    ) -> impl Iterator<Item = String> {
        self.format_ranges(self.prints_ranges, format_scalar)
    }

    /// The values as they would be written after `expect`, but no more than `max_count` of them.
    pub(crate) fn format_as_expect(&self, max_count: usize) -> String {
        let words = self.format_ranges(self.value_type == Type::Number, &Value::to_string);
        let mut words: Vec<_> = words.take(max_count + 1).collect();
        if let Some(excess) = words.get_mut(max_count) {
            *excess = "…".to_owned();
        }
        if words.is_empty() { "none".to_owned() } else { words.join(", ") }
    }

    /// Whether the values are the same; a set may be written in any order.
    pub(crate) fn matches(&self, expected: &Self, is_set: bool) -> bool {
        let normalize = |values: &Self| {
            let mut ranges = values.ranges.clone();
            if is_set {
                ranges.sort();
            }
            merge_ranges(&mut ranges, |earlier, later| {
                earlier.last.checked_add(1) == Some(later.first)
            });
            ranges
        };
        normalize(self) == normalize(expected)
    }

    fn format_ranges(
        &self,
        prints_ranges: bool,
        format_scalar: &impl Fn(&Value) -> String,
    ) -> impl Iterator<Item = String> {
        self.ranges.iter().flat_map(move |range| {
            let is_range = prints_ranges && self.can_fold(range);
            (range.first..=if is_range { range.first } else { range.last }).map(move |last| {
                let text = self.decode_value(range, last).format_with(format_scalar);
                let (open, close) = text.split_at(text.trim_end_matches(')').len());
                if is_range { format!("{open}..{}{close}", range.last) } else { text }
            })
        })
    }

    fn decode_value(&self, range: &ValueRange, last: i64) -> Value {
        self.decode_numbers(&self.value_type, &mut range.prefix.iter().copied().chain([last]))
    }

    fn decode_numbers(&self, value_type: &Type, numbers: &mut dyn Iterator<Item = i64>) -> Value {
        if let Type::Tuple(types) = value_type {
            let entries = types.iter().map(|value_type| self.decode_numbers(value_type, numbers));
            let is_absent = |entry: &Value| self.has_splits && *entry == Value::Number(ABSENT_HEAP);
            let entries = entries.filter(|entry| !is_absent(entry)).exactly_one();
            return entries.unwrap_or_else(|entries| Value::Tuple(entries.collect()));
        }
        match (value_type, numbers.next().expect("a value has a number for each part")) {
            (Type::Condition, truth) => Value::Condition(truth != 0),
            (Type::Outcome, rank) => Value::Outcome(Outcome(rank as u32)),
            (Type::Winner, player @ (0 | 1)) => Value::Player(
                player as usize,
                self.players.as_ref().map(|names| names[player as usize].clone()),
            ),
            (Type::Winner, _) => Value::Outcome(Outcome::DRAW),
            (_, number) => Value::Number(number),
        }
    }
}

impl Value {
    fn ends_in_number(&self) -> bool {
        match self {
            Self::Tuple(entries) => entries.last().is_some_and(Self::ends_in_number),
            _ => matches!(self, Self::Number(_)),
        }
    }

    fn format_with(&self, format_scalar: &impl Fn(&Self) -> String) -> String {
        let Self::Tuple(entries) = self else { return format_scalar(self) };
        format!("({})", entries.iter().map(|entry| entry.format_with(format_scalar)).join(", "))
    }
}

/// The value as it is written in a game.
impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(formatter),
            Self::Condition(truth) => truth.fmt(formatter),
            Self::Outcome(outcome) => outcome.fmt(formatter),
            Self::Player(index, name) => {
                name.as_deref().unwrap_or(ENGLISH_PLAYERS[index % 2]).fmt(formatter)
            }
            Self::Tuple(_) => self.format_with(&Self::to_string).fmt(formatter),
        }
    }
}

//! Byte ranges of the source text.

use std::ops::Range;

/// A range of the source, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// The first byte.
    pub start: usize,
    /// The byte after the last.
    pub end: usize,
}

impl Span {
    pub(crate) fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    /// The smallest span that covers both.
    pub(crate) fn join(self, other: Self) -> Self {
        Self::new(self.start.min(other.start), self.end.max(other.end))
    }

    pub(crate) fn contains(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    /// Whether the two overlap or meet.
    pub(crate) fn touches(self, other: Self) -> bool {
        self.start <= other.end && other.start <= self.end
    }

    /// The empty span just before this one.
    pub(crate) fn empty_at_start(self) -> Self {
        Self::new(self.start, self.start)
    }

    /// The empty span just after this one.
    pub(crate) fn empty_at_end(self) -> Self {
        Self::new(self.end, self.end)
    }

    /// The span as an index into the source.
    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

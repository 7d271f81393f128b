//! The extent of an interval of starts that share one answer.

/// The last step at which all comparisons so far keep their results.
#[derive(Clone, Copy, Debug)]
pub struct ValidityBound {
    pub last: i64,
    /// Above 1 if rounding determined `last`: this stride would give a longer interval.
    pub period: i64,
}

impl ValidityBound {
    pub const UNBOUNDED: Self = Self { last: i64::MAX, period: 1 };

    /// The tighter bound. It takes the other's period too, if that bound is within one period.
    #[inline]
    pub fn min(self, other: Self) -> Self {
        let (near, far) = if self.last <= other.last { (self, other) } else { (other, self) };
        let is_close = far.last.abs_diff(near.last) < far.period as u64;
        Self { period: near.period.max(if is_close { far.period } else { 1 }), ..near }
    }
}

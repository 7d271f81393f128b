//! Solves a mask such as `k^2 = key` for the counter `k`, by binary search.

use crate::base::limits;
use crate::expr::interval::Interval;
use crate::expr::{Comparison, Expr};

/// An equation between an increasing function of the counter, and another coordinate.
pub struct CounterEquation {
    first_counter: i64,
    /// The function at each counter.
    values: Vec<i64>,
    coordinate: usize,
}

impl CounterEquation {
    /// `None` unless `mask` is such an equation. The counter is the coordinate `axis`, and is in `counters`.
    pub fn new(mask: &Expr, axis: usize, counters: Interval) -> Option<Self> {
        let (Expr::Compare(Comparison::Equal, _), [function, Expr::Coordinate(coordinate)]) =
            (mask, mask.operands())
        else {
            return None;
        };
        let reads_other =
            function.contains(&|part| matches!(part, Expr::Coordinate(index) if *index != axis));
        (!reads_other && *coordinate != axis && counters.len() <= limits::MOVES as u64)
            .then_some(())?;
        let function = function.substitute_position(&vec![Expr::Coordinate(0); axis + 1]);
        let values =
            (counters.low..=counters.high).map(|counter| function.evaluate(&[counter], &[]).ok());
        let values = values.collect::<Option<Vec<_>>>()?;
        let equation = Self { first_counter: counters.low, values, coordinate: *coordinate };
        equation.values.is_sorted_by(|left, right| left < right).then_some(equation)
    }

    /// The counter at which it holds, where the other coordinates are those of `point`.
    pub fn find_counter(&self, point: &[i64]) -> Option<i64> {
        Some(self.first_counter + self.values.binary_search(&point[self.coordinate]).ok()? as i64)
    }
}

//! Range-maximum queries for long ranges of moves, such as `-1..it`.
//!
//! The children of such a range are evenly spaced along a line, and only the best one matters. An
//! auxiliary plane holds the best child over a segment of that line, so one read replaces many.
//!
//! - Suffix maximum: if one step along the line shortens the range by one, the rest of the range is
//!   the whole range of the next cell, and one plane suffices. The step may then depend on the
//!   other heaps, as in Euclid's game.
//! - Sparse table: otherwise plane `j` holds the best of `2^j` consecutive cells, computed from two
//!   cells of plane `j - 1`. Two such segments, which may overlap, cover the range.

use super::transition::TransitionGraph;
use crate::analysis::linear_form::{collect_terms, find_conditional_bound};
use crate::expr::affine::AffineExpr;
use crate::expr::interval::{Interval, evaluate_over_box};
use crate::expr::{Expr, Operator};
use crate::ir::Step;
use crate::solve::unroll::MIN_RANGE_LENGTH;

/// A suffix maximum also reads this far ahead, so a vector converges in logarithmically many
/// rounds.
const SHORTCUT_DISTANCES: [i64; 5] = [2, 4, 8, 16, 32];

/// The counter of a range: the number of steps along its line.
const COUNTER: Expr = Expr::Counter(0);

/// The moves that add `k * step` to the position, for each `k` from `low` on, and then lead to `child`.
pub struct MoveRange {
    guard: Expr,
    low: Expr,
    high: Expr,
    /// The last counter is `high` divided by this, rounded down. It is 1 if `step` is constant.
    divisor: Expr,
    max_length: i64,
    step: Vec<Expr>,
    /// The successor, in terms of the cell on the line. It is no nearer along the line.
    child: Vec<Expr>,
}

impl MoveRange {
    /// The move is made from the positions in `bounds`, whose first `axis_count` coordinates are axes of the table.
    pub fn from_steps(
        steps: &[Step],
        target: &[Expr],
        bounds: &[Interval],
        axis_count: usize,
    ) -> Option<Self> {
        let (mut guards, mut ends) = (Vec::new(), None);
        for step in steps {
            match step {
                Step::If(condition) if !condition.reads_local() => guards.push(condition.clone()),
                Step::For { low, high, .. } if ends.is_none() => ends = Some((low, high)),
                _ => return None,
            }
        }
        let (low, high) = ends.map(|(low, high)| (low.clone(), high.clone()))?;
        let forms = target[..axis_count].iter().map(|value| AffineExpr::from_expr(value, &COUNTER));
        let step = forms
            .map(|form| Some(form.filter(|form| form.divisor == 1)?.slope))
            .collect::<Option<_>>()?;
        let child = Vec::from_iter(target.iter().map(|value| value.substitute_locals(&[0.into()])));
        let max_length =
            evaluate_over_box(&(high.clone() - low.clone()), bounds, &[]).high.checked_add(1)?;
        let is_forward = evaluate_over_box(&low, bounds, &[]).low >= 0;
        let range = Self {
            guard: Expr::all(guards),
            low,
            high,
            divisor: 1.into(),
            max_length,
            step,
            child,
        };
        let keeps_line = (0..target.len()).all(|axis| range.keeps_line(axis, &target[axis]));
        (max_length >= MIN_RANGE_LENGTH && is_forward && keeps_line).then_some(())?;
        if range.has_constant_step() { Some(range) } else { range.split_quotient(bounds) }
    }

    pub fn add_transitions(&self, graph: &mut TransitionGraph, from: usize) -> Option<()> {
        if self.is_suffix() {
            self.add_suffix_max(graph, from)
        } else {
            self.add_sparse_table(graph, from)
        }
    }

    /// Whether it needs a sparse table, and reads it at distances that depend on the position.
    pub fn is_variable_window(&self) -> bool {
        !self.is_suffix() && (self.low.reads_position() || self.high.reads_position())
    }

    fn is_suffix(&self) -> bool {
        !self.has_constant_step()
            || self.low.as_constant().is_some() && self.decreases_by_one(&self.high)
    }

    fn has_constant_step(&self) -> bool {
        self.step.iter().all(|slope| slope.as_constant().is_some())
    }

    /// Whether `expr` has one value along the line.
    fn is_invariant(&self, expr: &Expr) -> bool {
        self.step
            .iter()
            .enumerate()
            .all(|(axis, slope)| slope.as_constant() == Some(0) || !expr.reads_coordinate(axis))
    }

    /// Whether coordinate `axis` of the successor, which is `target`, is no nearer along the line than the cell.
    fn keeps_line(&self, axis: usize, target: &Expr) -> bool {
        let Some(slope) = self.step.get(axis).filter(|slope| slope.as_constant() != Some(0)) else {
            return !target.reads_local() && self.is_invariant(&self.child[axis]);
        };
        let offset =
            collect_terms(&(self.child[axis].clone() - Expr::Coordinate(axis))).as_constant();
        match slope.as_constant() {
            Some(slope) => offset.is_some_and(|offset| offset.signum() != -slope.signum()),
            None => offset == Some(0) && self.is_invariant(slope),
        }
    }

    /// The same range with the `divisor` of its end apart. `None` unless each step subtracts that divisor from the
    /// dividend, and it is positive wherever the move is legal in `reachable`.
    fn split_quotient(self, reachable: &[Interval]) -> Option<Self> {
        let Expr::Binary(Operator::Divide, operands, _) = &self.high else { return None };
        let [high, divisor] = (**operands).clone();
        let divisor = match divisor {
            Expr::Binary(Operator::Max, operands, _) if operands[1] == Expr::Number(1) => {
                operands[0].clone()
            }
            divisor => divisor,
        };
        let change = high.substitute_position(&self.build_target(1)) - high.clone();
        let is_suffix = collect_terms(&(change + divisor.clone())) == Expr::Number(0)
            && self.low.as_constant().is_some()
            && self.is_invariant(&divisor)
            && find_conditional_bound(&-divisor.clone(), &self.guard, reachable)? < 0;
        is_suffix.then_some(Self { high, divisor, ..self })
    }

    fn add_suffix_max(&self, graph: &mut TransitionGraph, from: usize) -> Option<()> {
        let max_plane = graph.add_range_max_plane();
        for (plane, guard) in [(from, self.guard.clone()), (max_plane, Expr::TRUE)] {
            let guard = |move_count| Expr::all([guard.clone(), self.build_min_length(move_count)]);
            graph.add_move(plane, guard(1), self.build_child(self.low.clone()))?;
            graph.add_range_read(plane, max_plane, guard(2), self.build_target(1));
        }
        for distance in SHORTCUT_DISTANCES.into_iter().filter(|_| self.has_constant_step()) {
            let (guard, target) =
                (self.build_min_length(distance + 1), self.build_target(distance));
            graph.add_range_read(max_plane, max_plane, guard, target).is_shortcut = true;
        }
        Some(())
    }

    fn add_sparse_table(&self, graph: &mut TransitionGraph, from: usize) -> Option<()> {
        // A segment starts one step after its cell, so that it never depends on the cell itself.
        let is_nonempty = Expr::all([self.guard.clone(), self.build_min_length(1)]);
        graph.add_move(from, is_nonempty, self.build_child(self.low.clone()))?;
        let mut max_plane = graph.add_range_max_plane();
        graph.add_move(max_plane, Expr::TRUE, self.build_child(1))?;
        for length in (0..=(self.max_length - 1).ilog2()).map(|power| 1_i64 << power) {
            if length > 1 {
                let half_plane = std::mem::replace(&mut max_plane, graph.add_range_max_plane());
                for distance in [0, length / 2] {
                    graph.add_range_read(
                        max_plane,
                        half_plane,
                        Expr::TRUE,
                        self.build_target(distance),
                    );
                }
            }
            let fits = [
                self.build_min_length(length + 1),
                self.build_min_length(length.saturating_mul(2) + 1).negate_condition(),
            ];
            let guard = Expr::all([self.guard.clone(), Expr::all(fits)]);
            for distance in [self.low.clone(), self.high.clone() - length] {
                graph.add_range_read(from, max_plane, guard.clone(), self.build_target(distance));
            }
        }
        Some(())
    }

    /// The condition that the range has at least `move_count` moves.
    fn build_min_length(&self, move_count: i64) -> Expr {
        if self.has_constant_step() {
            return (self.high.clone() - self.low.clone()).at_least(move_count - 1);
        }
        let last_counter = self.low.clone() + (move_count - 1);
        Expr::all([
            self.divisor.clone().at_least(1),
            (self.high.clone() - last_counter * self.divisor.clone()).at_least(0),
        ])
    }

    /// The cell that is `steps` along the line.
    fn build_target(&self, steps: impl Into<Expr> + Clone) -> Vec<Expr> {
        let axes = self.step.iter().enumerate();
        let axes =
            axes.map(|(axis, step)| Expr::Coordinate(axis) + steps.clone().into() * step.clone());
        axes.chain(self.child[self.step.len()..].iter().cloned()).collect()
    }

    /// The successor for the counter `steps`.
    fn build_child(&self, steps: impl Into<Expr> + Clone) -> Vec<Expr> {
        let cell = self.build_target(steps);
        self.child.iter().map(|value| collect_terms(&value.substitute_position(&cell))).collect()
    }

    /// Whether each step decreases `number` by exactly 1.
    fn decreases_by_one(&self, number: &Expr) -> bool {
        if let Expr::Binary(Operator::Min | Operator::Max, pair, _) = number {
            return pair.iter().all(|operand| self.decreases_by_one(operand));
        }
        let affine = AffineExpr::from_expr(
            &number.substitute_position(&self.build_target(COUNTER)),
            &COUNTER,
        );
        affine.is_some_and(|affine| affine.slope.as_constant() == Some(-affine.divisor))
    }
}

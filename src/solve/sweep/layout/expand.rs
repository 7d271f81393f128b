//! Expands move rules into transitions, by partial evaluation on each reachable plane.

use indexmap::IndexSet;

use super::range_max::MoveRange;
use super::transition::{Plane, TransitionGraph};
use crate::analysis::linear_form::{LinearForm, collect_terms};
use crate::analysis::reachability;
use crate::expr::affine::AffineExpr;
use crate::expr::interval::{Interval, evaluate_over_box, may_fail};
use crate::expr::{Comparison, Expr, Function, Operator};
use crate::ir::{MoveRule, Rules, Step};
use crate::solve::unroll::unroll_in_box;

pub const MAX_PLANES: usize = 256;
pub const MAX_TRANSITIONS: usize = 4096;
const MAX_CASES: u64 = 16;

impl<'a> TransitionGraph<'a> {
    /// Expands `rules` with the first `axis_count` coordinates as the axes of the table. `None` if
    /// a rule may fail in `reachable`, the table is unbounded, or a limit is exceeded.
    pub fn new(
        rules: &'a Rules,
        axis_count: usize,
        starts: &[Interval],
        reachable: &'a [Interval],
    ) -> Option<Self> {
        let start =
            starts[axis_count..].iter().map(|side| side.as_constant()).collect::<Option<_>>()?;
        let planes = IndexSet::from_iter([Plane::Positions(start)]);
        let bounds = reachable[..axis_count].to_vec();
        let mut graph = Self { rules, planes, transitions: Vec::new(), bounds, reachable };
        for from in 0..MAX_PLANES {
            if from == graph.planes.len() {
                return graph.bounds.iter().all(|side| side.is_finite()).then_some(graph);
            }
            if let Some(position) = graph.build_position(from) {
                rules
                    .moves
                    .iter()
                    .try_for_each(|move_rule| graph.add_move_rule(from, &position, move_rule))?;
            }
        }
        None
    }

    fn add_move_rule(
        &mut self,
        from: usize,
        position: &[Expr],
        move_rule: &MoveRule,
    ) -> Option<()> {
        let mut target = position.to_vec();
        move_rule
            .updates
            .iter()
            .for_each(|(index, value)| target[*index] = value.substitute_position(position));
        let steps: Vec<_> = move_rule
            .steps
            .iter()
            .map(|step| step.map(|expr| expr.substitute_position(position)))
            .collect();
        if self.may_fail(position, &steps, &target) {
            return None;
        }
        let Some(range) = MoveRange::from_steps(&steps, &target, self.reachable, self.bounds.len())
        else {
            return self.add_unrolled(from, &steps, &target);
        };
        // A range maximum passes through terminal positions, which `reachable` excludes.
        if let Some((image, _)) = reachability::compute_image(self.rules, move_rule, self.reachable)
        {
            self.bounds = reachability::merge_boxes(&self.bounds, &image, Interval::hull);
            range.add_transitions(self, from)?;
        }
        Some(())
    }

    /// Whether evaluating a move, or the endings before or after it, may fail.
    fn may_fail(&self, position: &[Expr], steps: &[Step], target: &[Expr]) -> bool {
        let counters = reachability::bound_counters(steps, self.reachable);
        let mut parts = target.to_vec();
        parts.extend(steps.iter().flat_map(Step::list_expressions).cloned());
        let endings = self.rules.endings.iter().map(|ending| &ending.condition);
        parts.extend(endings.flat_map(|ending| {
            [ending.substitute_position(position), ending.substitute_position(target)]
        }));
        parts.push(self.rules.requirement.substitute_position(target));
        parts.iter().any(|part| may_fail(part, self.reachable, &counters))
    }

    /// Adds a transition for each value of the counters of `steps`.
    fn add_unrolled(&mut self, from: usize, steps: &[Step], target: &[Expr]) -> Option<()> {
        unroll_in_box(steps, self.reachable, |counters, guards| {
            let target = target.iter().map(|value| value.substitute_locals(counters)).collect();
            self.add_cases(from, Expr::all(guards.iter().cloned()), target, MAX_CASES)
        })
    }

    /// Adds a transition. One such as `-(it % 3)` is split into an affine case for each value of
    /// its nonlinear part, and `-min` into one for each heap, up to `max_cases` in all.
    fn add_cases(
        &mut self,
        from: usize,
        guard: Expr,
        target: Vec<Expr>,
        max_cases: u64,
    ) -> Option<()> {
        if evaluate_over_box(&guard, self.reachable, &[]) == Interval::FALSE {
            return Some(());
        }
        let Some((part, cases)) = self.find_cases(&target, max_cases) else {
            self.add_move(from, guard, target)?;
            return (self.transitions.len() <= MAX_TRANSITIONS).then_some(());
        };
        cases.iter().try_for_each(|(case, value)| {
            let substitute = |expr: &Expr| {
                collect_terms(&expr.replace_parts(&mut |subexpr| {
                    (subexpr.without_spans() == part).then(|| value.clone())
                }))
            };
            let (guard, target) =
                (Expr::all([guard.clone(), case.clone()]), target.iter().map(substitute).collect());
            self.add_cases(from, guard, target, max_cases / cases.len() as u64)
        })
    }

    /// A part of `target` that splits into at most `max_cases`, with the condition and the value of each.
    fn find_cases(&self, target: &[Expr], max_cases: u64) -> Option<(Expr, Vec<(Expr, Expr)>)> {
        if let Some((part, cases)) =
            target.iter().find_map(find_extremum_cases).filter(|_| max_cases >= 2)
        {
            return Some((part, cases.into()));
        }
        let (part, values) =
            target.iter().find_map(|value| self.find_small_nonlinear_part(value, max_cases))?;
        let cases =
            (values.low..=values.high).map(|value| (part.clone().equals(value), value.into()));
        Some((part.without_spans(), cases.collect()))
    }

    /// A nonlinear part of `expr` that has at most `max_cases` values, with their range.
    fn find_small_nonlinear_part<'e>(
        &self,
        expr: &'e Expr,
        max_cases: u64,
    ) -> Option<(&'e Expr, Interval)> {
        (0..self.bounds.len()).find(|&axis| AffineExpr::from_axis(expr, axis).is_none())?;
        let values = evaluate_over_box(expr, self.reachable, &[]);
        let inner = || {
            expr.operands().iter().find_map(|part| self.find_small_nonlinear_part(part, max_cases))
        };
        (values.len() <= max_cases).then_some((expr, values)).or_else(inner)
    }
}

/// A term of the sum `expr` that is a `min`, a `max` or an `abs`, with the condition and the value of each of its cases.
fn find_extremum_cases(expr: &Expr) -> Option<(Expr, [(Expr, Expr); 2])> {
    LinearForm::from_expr(expr)?.terms.into_keys().find_map(|term| {
        let (comparison, left, right) = match (&term, term.operands()) {
            (Expr::Binary(Operator::Min, ..), [left, right]) => {
                (Comparison::AtMost, left, right.clone())
            }
            (Expr::Binary(Operator::Max, ..), [left, right]) => {
                (Comparison::AtLeast, left, right.clone())
            }
            (Expr::Call(Function::Abs, ..), [number]) => {
                (Comparison::AtLeast, number, -number.clone())
            }
            _ => return None,
        };
        let condition = Expr::compare(comparison, left.clone(), right.clone());
        let cases = [(condition.clone(), left.clone()), (condition.negate_condition(), right)];
        Some((term, cases))
    })
}

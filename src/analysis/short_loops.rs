//! Unrolls one loop of a move rule whose length is constant, and keeps its other loops.

use std::borrow::Cow;

use itertools::Itertools;

use super::linear_form::collect_terms;
use crate::expr::{Expr, Operator};
use crate::ir::{MoveRule, Rules, Step};

/// A loop of no more values is unrolled beside another loop.
const MAX_SHORT_LENGTH: i64 = 16;

/// `rules` without the short loops that stand beside another, so that the other is a single range of moves.
pub fn unroll_short_loops(rules: &Rules) -> Cow<'_, Rules> {
    if !rules.moves.iter().any(|move_rule| move_rule.count_loops() == 2) {
        return Cow::Borrowed(rules);
    }
    let moves = rules.moves.iter().flat_map(|move_rule| {
        let mut counters = [1, 0].into_iter().filter(|_| move_rule.count_loops() == 2);
        let unrolled =
            counters.find_map(|counter| unroll_loop(move_rule, counter, MAX_SHORT_LENGTH));
        unrolled.unwrap_or_else(|| vec![move_rule.clone()])
    });
    Cow::Owned(Rules { moves: moves.collect(), ..rules.clone() })
}

/// A rule for each value of the counter at index `counter`, if that has at most `max_length` values at any position.
pub fn unroll_loop(move_rule: &MoveRule, counter: usize, max_length: i64) -> Option<Vec<MoveRule>> {
    let index = move_rule.steps.iter().positions(|step| step.as_guard().is_none()).nth(counter)?;
    let Step::For { low, high, .. } = &move_rule.steps[index] else { return None };
    // The ends are no longer evaluated, so they must have no operation that may be undefined.
    let is_nonlinear = |part: &Expr| match part {
        Expr::Binary(operator, ..) => {
            !matches!(operator, Operator::Add | Operator::Subtract | Operator::Multiply)
        }
        _ => matches!(part, Expr::Call(..)),
    };
    (!low.contains(&is_nonlinear) && !high.contains(&is_nonlinear)).then_some(())?;
    let max_offset = collect_terms(&(high.clone() - low.clone()))
        .as_constant()
        .filter(|&offset| offset < max_length)?;
    let unrolled = (0..=max_offset).map(|offset| {
        let mut unrolled = move_rule.map(|expr| {
            expr.replace_parts(&mut |part| match *part {
                Expr::Counter(other) if other == counter => Some(low.clone() + offset),
                Expr::Counter(later) if later > counter => Some(Expr::Counter(later - 1)),
                _ => None,
            })
        });
        unrolled.steps.remove(index);
        unrolled
    });
    Some(unrolled.collect())
}

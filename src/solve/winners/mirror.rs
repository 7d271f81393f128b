//! Turns a game of one growing heap into that of its distance to the greatest heap, which shrinks.

use crate::analysis::linear_form::collect_terms;
use crate::analysis::reachability::{INTERVAL_COST_FACTOR, bound_counters, compute_image};
use crate::base::budget::{Budget, LimitError};
use crate::base::limits;
use crate::expr::Expr;
use crate::expr::interval::{Interval, evaluate_over_box};
use crate::ir::{MoveRule, Rules};

/// A bound on the heaps that legal moves from `running` lead to; `None` if none is found.
pub fn find_greatest_heap(
    rules: &Rules,
    running: Interval,
    budget: &Budget,
) -> Result<Option<i64>, LimitError> {
    let mut greatest = running.high.saturating_add(1);
    for move_rule in &rules.moves {
        if let Some((image, _)) = compute_image(rules, move_rule, &[running])
            && may_exceed(rules, move_rule, running, greatest, budget)?
        {
            greatest = greatest.max(image[0].high);
        }
    }
    let is_barred =
        evaluate_over_box(&rules.requirement, &[Interval::point(greatest)], &[]) == Interval::FALSE;
    Ok((greatest < i64::MAX).then_some(greatest - i64::from(is_barred)))
}

/// Whether a legal move of `move_rule` from `running` may lead past `limit`. Each value of its counter is
/// taken by itself, which proves that `+k` for `k` in `1..N - it` does not pass `N`.
fn may_exceed(
    rules: &Rules,
    move_rule: &MoveRule,
    running: Interval,
    limit: i64,
    budget: &Budget,
) -> Result<bool, LimitError> {
    let counters = match bound_counters(&move_rule.steps, &[running])[..] {
        [] => Interval::point(0),
        [counters] if counters.len() <= limits::MOVES as u64 => counters,
        _ => return Ok(true),
    };
    let (legal, target) = rules.describe_move(move_rule);
    let change = collect_terms(&(target[0].clone() - Expr::Coordinate(0)));
    if evaluate_over_box(&change, &[running], &[counters]).high <= 0 {
        return Ok(false);
    }
    for counter in (counters.low..=counters.high).rev().map(|counter| [Interval::point(counter)]) {
        budget.charge(INTERVAL_COST_FACTOR * move_rule.cost)?;
        let max_change = evaluate_over_box(&change, &[running], &counter).high;
        let heaps = running
            .intersect(Interval::new(limit.saturating_sub(max_change).saturating_add(1), i64::MAX));
        if heaps
            .is_some_and(|heaps| evaluate_over_box(&legal, &[heaps], &counter) != Interval::FALSE)
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// `rules` in terms of `greatest - heap`. No legal move may pass `greatest`, or lower the heap.
pub fn mirror_rules(rules: &Rules, greatest: i64) -> Rules {
    let mirror = |heap: Expr| Expr::Number(greatest) - heap;
    let substitute = |expr: &Expr| expr.substitute_position(&[mirror(Expr::Coordinate(0))]);
    let mut mirrored = Rules { requirement: substitute(&rules.requirement), ..rules.clone() };
    mirrored.endings.iter_mut().for_each(|ending| ending.condition = substitute(&ending.condition));
    for move_rule in &mut mirrored.moves {
        *move_rule = move_rule.map(substitute);
        move_rule
            .updates
            .iter_mut()
            .for_each(|(_, value)| *value = collect_terms(&mirror(value.clone())));
    }
    mirrored
}

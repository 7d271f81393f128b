//! Finds the games in which the sweep would need too many planes for the transient coordinates.

use itertools::Itertools;

use super::rules::{bound_move_count, describe_loop, list_transients, shrink_to_condition};
use crate::analysis::reachability::find_reachable_box;
use crate::base::budget::Budget;
use crate::expr::bounding_box::BoundingBox;
use crate::expr::interval::{Interval, evaluate_over_box};
use crate::ir::{MoveRule, Rules};
use crate::solve::sweep::MAX_TRANSITIONS;
use crate::solve::unroll::{MAX_UNROLLED_VALUES, MIN_RANGE_LENGTH};

/// Whether in play from `starts` a transient coordinate takes its value from a counter, and the
/// moves times those values are too many for the sweep to have a plane for each value.
pub fn stores_long_counter(rules: &Rules, starts: &[Interval], budget: &Budget) -> bool {
    let transients = list_transients(rules);
    let mut loops = rules.moves.iter().filter(|move_rule| move_rule.count_loops() == 1).peekable();
    if transients.is_empty() || loops.peek().is_none() {
        return false;
    }
    let Ok(Some(positions)) = find_reachable_box(rules, starts, budget) else { return false };
    loops
        .filter(|move_rule| bound_move_count(move_rule, &positions) > MIN_RANGE_LENGTH as u64)
        .any(|move_rule| needs_many_planes(rules, move_rule, &transients, &positions))
}

/// Whether the moves of `move_rule` from `positions`, times the values that they store in the
/// `transients`, exceed the transitions of a sweep.
fn needs_many_planes(
    rules: &Rules,
    move_rule: &MoveRule,
    transients: &[usize],
    positions: &[Interval],
) -> bool {
    let (legal, target, bounds) = describe_loop(rules, move_rule, positions);
    let (stored, counter_axis) =
        (Vec::from_iter(transients.iter().map(|&index| &target[index])), target.len());
    if !stored.iter().any(|value| value.reads_coordinate(counter_axis)) {
        return false;
    }
    let Some(bounds) = shrink_to_condition(bounds, &legal) else { return false };
    let counters = bounds[counter_axis];
    if counters.len() > MAX_UNROLLED_VALUES {
        return true;
    }
    let moves = (counters.low..=counters.high)
        .map(|counter| [&bounds[..counter_axis], &[Interval::point(counter)]].concat());
    let moves = Vec::from_iter(
        moves.filter(|part| evaluate_over_box(&legal, part, &[]) != Interval::FALSE),
    );
    let evaluate_stored = |part: &BoundingBox| {
        Vec::from_iter(stored.iter().map(|value| evaluate_over_box(value, part, &[]).low))
    };
    moves.len() * moves.iter().map(evaluate_stored).unique().count() > MAX_TRANSITIONS
}

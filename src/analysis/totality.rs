//! Proves that no rule fails in a box. A solver that skips some moves needs this, or it would hide an error.

use super::reachability::bound_counters;
use crate::expr::interval::{Interval, evaluate_over_box, may_fail};
use crate::ir::{MoveRule, Rules};

/// Whether no ending and no move fails at a position in `bounds`, and no ending or requirement after a move from it.
pub fn is_total(rules: &Rules, bounds: &[Interval]) -> bool {
    let are_total_conditions = |bounds: &[Interval]| {
        let endings = rules.endings.iter().map(|ending| &ending.condition);
        !endings.chain([&rules.requirement]).any(|condition| may_fail(condition, bounds, &[]))
    };
    let is_total_rule = |move_rule: &MoveRule| {
        let (counters, mut image) = (bound_counters(&move_rule.steps, bounds), bounds.to_vec());
        if move_rule.iter_expressions().any(|expr| may_fail(expr, bounds, &counters)) {
            return false;
        }
        for (index, value) in &move_rule.updates {
            let values = evaluate_over_box(value, bounds, &counters);
            match if rules.is_signed(*index) {
                Some(values)
            } else {
                values.clamp_to_non_negative()
            } {
                Some(values) => image[*index] = values,
                None => return true,
            }
        }
        are_total_conditions(&image)
    };
    are_total_conditions(bounds) && rules.moves.iter().all(is_total_rule)
}

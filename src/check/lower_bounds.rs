//! The least value of each unknown, by interval constraint propagation over `given`.

use std::cell::LazyCell;

use crate::expr::bounding_box::{shrink_box, shrink_box_to_fixed_point};
use crate::expr::interval::{Interval, evaluate_over_box};
use crate::expr::{Comparison, Expr};

/// The least value of an unknown for which `given` implies no lower bound.
const DEFAULT_LOWER_BOUND: i64 = 1;

/// For each of `unknown_count` unknowns, a bound that no solution of `given` is below. Where there is
/// none, it is the default if `has_default`, and otherwise `None`.
pub fn infer_lower_bounds(
    given: &Expr,
    unknown_count: usize,
    has_default: bool,
) -> Vec<Option<i64>> {
    // Most files state each bound directly, and need no search.
    let find_bound = |index| {
        given
            .list_conjuncts()
            .into_iter()
            .filter_map(|conjunct| find_stated_bound(conjunct, index))
            .max()
    };
    let stated: Vec<_> = (0..unknown_count).map(find_bound).collect();
    let stated_region: Vec<_> =
        stated.iter().map(|low| Interval::new(low.unwrap_or(i64::MIN), i64::MAX)).collect();
    let mut region = stated_region.clone();
    if stated.contains(&None) {
        // Where nothing meets `given`, any bound will do.
        let unsatisfiable = || vec![Interval::point(DEFAULT_LOWER_BOUND); unknown_count];
        region = propagate(given, true, region).unwrap_or_else(unsatisfiable);
    }
    let from_lower_bounds = LazyCell::new(|| propagate_lower_bounds(given, stated_region));
    let bounds = region.iter().enumerate().map(|(index, side)| match side.low {
        i64::MIN if stated[index].is_none() => {
            has_default.then(|| find_least_branch_bound(given, true, &region, index))
        }
        // `K + S = 10, K <= 20` implies `S >= -10`, which does not ask for an empty heap.
        ..0 if has_default
            && stated[index].is_none()
            && from_lower_bounds[index].low == i64::MIN =>
        {
            Some(DEFAULT_LOWER_BOUND)
        }
        low => Some(low),
    });
    bounds.collect()
}

/// The bound that `comparison` sets on the unknown at `index`, if it compares that with a constant.
fn find_stated_bound(comparison: &Expr, index: usize) -> Option<i64> {
    match comparison.get_constant_bound(&Expr::Unknown(index))? {
        (Comparison::AtLeast | Comparison::Equal, bound) => Some(bound),
        (Comparison::Greater, bound) => Some(bound.saturating_add(1)),
        _ => None,
    }
}

/// Shrinks `region` to a box around the points at which `condition` has the value `truth`.
fn propagate(condition: &Expr, truth: bool, region: Vec<Interval>) -> Option<Vec<Interval>> {
    let excluded = Interval::point((!truth).into());
    shrink_box_to_fixed_point(region, |part| evaluate_over_box(condition, &[], part) == excluded)
}

/// Raises the lower bounds of `region` to those that `given` implies without any upper bound.
fn propagate_lower_bounds(given: &Expr, mut region: Vec<Interval>) -> Vec<Interval> {
    for index in (0..region.len()).cycle().take(region.len().pow(2)) {
        let side = shrink_box(vec![region[index]], |side| {
            let part = [&region[..index], side, &region[index + 1..]].concat();
            evaluate_over_box(given, &[], &part) == Interval::FALSE
        });
        region[index].low = side.map_or(region[index].low, |side| side[0].low);
    }
    region
}

/// The default bound, lowered to any that one branch of `condition` sets: 0 in `S = 0 or odd(S)`.
fn find_least_branch_bound(
    condition: &Expr,
    truth: bool,
    region: &[Interval],
    index: usize,
) -> i64 {
    if !condition.contains(&|part| *part == Expr::Unknown(index)) {
        return DEFAULT_LOWER_BOUND;
    }
    let implied = propagate(condition, truth, region.to_vec()).map(|region| region[index].low);
    let operand_truth = match (implied, condition) {
        (Some(i64::MIN), Expr::Not(_)) => !truth,
        (Some(i64::MIN), Expr::All(_) | Expr::Any(_)) => truth,
        (Some(i64::MIN) | None, _) => return DEFAULT_LOWER_BOUND,
        (Some(low), _) => return low.min(DEFAULT_LOWER_BOUND),
    };
    let operands = condition.operands().iter();
    let bounds =
        operands.map(|operand| find_least_branch_bound(operand, operand_truth, region, index));
    bounds.min().unwrap_or(DEFAULT_LOWER_BOUND)
}

//! Reachability by abstract interpretation with widening, in the domain of boxes.
//!
//! The image of a box under a move rule contains all its successors. So if no ending can hold in
//! any box of a closed set, and some move is legal throughout each, no play ends. This proves that
//! an unbounded range has no further answers, and that a position of an infinite game is a draw.
//! A box has a fixed number of sides, so nothing is proved about play in a game with splits.

use super::linear_bound::LinearBounder;
use crate::base::budget::{Budget, LimitError};
use crate::base::outcome::Rank;
use crate::expr::bounding_box::{BoundingBox, count_points, shrink_box};
use crate::expr::interval::{Interval, build_range_condition, evaluate_over_box};
use crate::expr::{Comparison, Expr};
use crate::ir::{MoveRule, Rules, Step};

/// Up to this many histories get separate boxes, because the legal move may differ between them.
const MAX_HISTORY_BOXES: usize = 64;
/// The cost of evaluating an expression over a box, relative to its cost at one position.
pub const INTERVAL_COST_FACTOR: u64 = 10;
/// The closure may use the remaining steps divided by this, or `MIN_CLOSURE_STEPS` if that is more.
const CLOSURE_BUDGET_DIVISOR: u64 = 32;
const MIN_CLOSURE_STEPS: u64 = 5_000_000;

/// The box of one position.
pub fn build_point_box(position: &[i64]) -> BoundingBox {
    position.iter().copied().map(Interval::point).collect()
}

/// The box of all positions in which no heap is negative.
pub fn build_full_box(rules: &Rules) -> BoundingBox {
    let side = |signed| if signed { Interval::UNBOUNDED } else { Interval::new(0, i64::MAX) };
    rules.coordinates.iter().map(|coordinate| side(coordinate.is_signed)).collect()
}

/// A box around the positions at which no ending holds; `None` if there is provably none.
pub fn find_non_terminal_box(rules: &Rules) -> Option<BoundingBox> {
    shrink_box(build_full_box(rules), |part| evaluate_endings(rules, part) == Interval::TRUE)
}

/// The condition that a position is in `bounds`.
pub fn build_box_condition(bounds: &[Interval]) -> Expr {
    Expr::all(
        (0..)
            .zip(bounds)
            .map(|(index, side)| build_range_condition(&Expr::Coordinate(index), *side)),
    )
}

/// Whether the game is over in `bounds`: everywhere, nowhere or maybe.
pub fn evaluate_endings(rules: &Rules, bounds: &[Interval]) -> Interval {
    let endings =
        rules.endings.iter().map(|ending| evaluate_over_box(&ending.condition, bounds, &[]));
    endings.fold(Interval::FALSE, Interval::or)
}

/// A box around the successors of `bounds` under `move_rule`, and whether every position has one.
/// `None` if the rule is legal nowhere.
pub fn compute_image(
    rules: &Rules,
    move_rule: &MoveRule,
    bounds: &[Interval],
) -> Option<(BoundingBox, bool)> {
    let mut legal = Interval::TRUE;
    let mut counters = Vec::new();
    for step in &move_rule.steps {
        match step {
            Step::If(condition) => {
                legal = legal.and(evaluate_over_box(condition, bounds, &counters))
            }
            Step::For { low, high, .. } => {
                let [low, high] = [low, high].map(|end| evaluate_over_box(end, bounds, &counters));
                legal = legal.and(low.compare(Comparison::AtMost, high));
                counters.push(Interval::new(low.low, high.high));
            }
        }
        if legal == Interval::FALSE {
            return None;
        }
    }
    let mut image = bounds.to_vec();
    for (coordinate, expr) in &move_rule.updates {
        let mut value = evaluate_over_box(expr, bounds, &counters);
        if value.low < 0 && !bounds[*coordinate].is_finite() {
            let bounder = LinearBounder {
                axis: *coordinate,
                position: bounds,
                counters: &counters,
                steps: &move_rule.steps,
            };
            value.low =
                value.low.max(bounder.find_lower_bound(expr).unwrap_or(i64::MIN)).min(value.high);
        }
        image[*coordinate] = if rules.coordinates[*coordinate].is_signed {
            value
        } else {
            value.clamp_to_non_negative()?
        };
        if image[*coordinate] != value {
            legal = Interval::MAYBE;
        }
    }
    for part in &move_rule.further_parts {
        evaluate_over_box(part, bounds, &counters).clamp_to_non_negative()?;
    }
    legal = legal.and(evaluate_over_box(&rules.requirement, &image, &[]));
    (legal != Interval::FALSE).then_some((image, legal == Interval::TRUE))
}

/// The values that each counter of `steps` may have at the positions in `bounds`.
pub fn bound_counters(steps: &[Step], bounds: &[Interval]) -> Vec<Interval> {
    let mut counters = Vec::new();
    for step in steps {
        if let Step::For { low, high, .. } = step {
            let [low, high] = [low, high].map(|end| evaluate_over_box(end, bounds, &counters));
            counters.push(Interval::new(low.low, high.high.max(low.low)));
        }
    }
    counters
}

/// A box around every non-terminal position reachable from `starts`; `None` if there is none. This
/// only prepares for a solver, so it fails once it has used a small part of `budget`.
pub fn find_reachable_box(
    rules: &Rules,
    starts: &[Interval],
    budget: &Budget,
) -> Result<Option<BoundingBox>, LimitError> {
    if rules.has_splits {
        return Ok(Some(vec![Interval::new(0, i64::MAX); starts.len().max(rules.heap_count)]));
    }
    let steps = (budget.remaining_steps() / CLOSURE_BUDGET_DIVISOR)
        .max(MIN_CLOSURE_STEPS)
        .min(budget.remaining_steps());
    budget.with_step_limit(steps, || compute_closure(rules, starts, budget))
}

fn compute_closure(
    rules: &Rules,
    starts: &[Interval],
    budget: &Budget,
) -> Result<Option<BoundingBox>, LimitError> {
    // Once the budget is exhausted nothing more is trimmed, and the next `?` returns the error.
    let charge = |cost: u64| budget.charge(INTERVAL_COST_FACTOR * cost).is_ok();
    let ending_cost =
        rules.endings.iter().map(|ending| ending.condition.estimate_cost()).sum::<u64>()
            + rules.requirement.estimate_cost();
    let is_over = |bounds: &[Interval]| {
        charge(ending_cost) && evaluate_endings(rules, bounds) == Interval::TRUE
    };
    let is_excluded = |bounds: &[Interval]| {
        is_over(bounds) || evaluate_over_box(&rules.requirement, bounds, &[]) == Interval::FALSE
    };
    let Some(starts) = shrink_box(starts.to_vec(), is_over) else { return Ok(None) };
    let add_successors = |bounds: &BoundingBox| {
        let mut union = starts.clone();
        for move_rule in &rules.moves {
            budget.charge(INTERVAL_COST_FACTOR * move_rule.cost)?;
            let legal = match move_rule.steps.as_slice() {
                [] => Some(bounds.clone()),
                _ => shrink_box(bounds.clone(), |part| {
                    charge(move_rule.cost) && compute_image(rules, move_rule, part).is_none()
                }),
            };
            let image = legal.and_then(|legal| compute_image(rules, move_rule, &legal));
            if let Some(image) = image.and_then(|(image, _)| shrink_box(image, is_excluded)) {
                union = merge_boxes(&union, &image, Interval::hull);
            }
        }
        Ok::<_, LimitError>(union)
    };
    let (mut bounds, mut is_first_round) = (starts.clone(), true);
    loop {
        let next = add_successors(&bounds)?;
        if merge_boxes(&bounds, &next, Interval::hull) == bounds {
            // Narrowing: one more iteration from a post-fixed point can only shrink it.
            return Ok(Some(if count_points(&next) == u64::MAX {
                add_successors(&next)?
            } else {
                next
            }));
        }
        let mut widened = merge_boxes(&bounds, &next, widen);
        // A state such as `t = 1 - t` has all its values after one move, and widening would lose its bounds.
        if std::mem::take(&mut is_first_round) {
            let states = rules.heap_count..rules.visible_count;
            widened[states.clone()].copy_from_slice(&next[states]);
        }
        bounds = widened;
    }
}

/// The least box that contains all of `boxes`; `None` if there is none.
pub fn compute_hull(boxes: impl Iterator<Item = BoundingBox>) -> Option<BoundingBox> {
    boxes.reduce(|hull, next| merge_boxes(&hull, &next, Interval::hull))
}

/// Applies `merge` to each pair of corresponding sides.
pub fn merge_boxes(
    left: &[Interval],
    right: &[Interval],
    merge: fn(Interval, Interval) -> Interval,
) -> BoundingBox {
    left.iter().zip(right).map(|(&left, &right)| merge(left, right)).collect()
}

/// Whether every play from `bounds` is proved to last more than `move_count` moves.
pub fn prove_min_game_length(
    rules: &Rules,
    bounds: &[Interval],
    move_count: Rank,
    budget: &Budget,
) -> Result<bool, LimitError> {
    let mut boxes = vec![bounds.to_vec()];
    for _ in 0..=move_count {
        let mut next = Vec::new();
        if !merge_successors(rules, &boxes, &mut next, Interval::hull, budget)? {
            return Ok(false);
        }
        if next == boxes {
            break;
        }
        boxes = next;
    }
    Ok(true)
}

/// An inductive invariant: boxes that cover `bounds`, that no move leaves, and in which no play
/// ends. `None` if none is found.
pub fn prove_nontermination(
    rules: &Rules,
    bounds: &[Interval],
    budget: &Budget,
) -> Result<Option<Vec<BoundingBox>>, LimitError> {
    let mut boxes = vec![bounds.to_vec()];
    loop {
        let mut next = boxes.clone();
        if !merge_successors(rules, &boxes, &mut next, widen, budget)? {
            return Ok(None);
        }
        if next == boxes {
            return Ok(Some(boxes));
        }
        boxes = next;
    }
}

/// Widening with thresholds: a bound that moved jumps to the next threshold, so iteration
/// terminates.
pub fn widen(old: Interval, new: Interval) -> Interval {
    let threshold = [1, 0].into_iter().find(|&threshold| threshold <= new.low).unwrap_or(i64::MIN);
    Interval::new(
        if new.low < old.low { threshold } else { old.low },
        if new.high > old.high { i64::MAX } else { old.high },
    )
}

/// Merges the images of `boxes` into `next`. Returns whether every position in `boxes` is proved to
/// be non-terminal and to have a legal move.
fn merge_successors(
    rules: &Rules,
    boxes: &[BoundingBox],
    next: &mut Vec<BoundingBox>,
    merge: fn(Interval, Interval) -> Interval,
    budget: &Budget,
) -> Result<bool, LimitError> {
    for bounds in boxes {
        if rules.has_splits || evaluate_endings(rules, bounds) != Interval::FALSE {
            return Ok(false);
        }
        let mut can_move = false;
        for move_rule in &rules.moves {
            budget.charge(INTERVAL_COST_FACTOR * (move_rule.cost + next.len() as u64))?;
            let Some((image, is_legal)) = compute_image(rules, move_rule, bounds) else { continue };
            can_move |= is_legal;
            let history = rules.visible_count..;
            let index =
                next.iter().position(|other| other[history.clone()] == image[history.clone()]);
            match index.or((next.len() >= MAX_HISTORY_BOXES).then_some(0)) {
                Some(index) => next[index] = merge_boxes(&next[index], &image, merge),
                None => next.push(image),
            }
        }
        if !can_move {
            return Ok(false);
        }
    }
    Ok(true)
}

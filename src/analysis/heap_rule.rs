//! Classifies the rules of one heap by the theorem that gives their Grundy values or their period.

use super::periodicity::{Period, compute_lcm, find_common_length, find_tail};
use super::short_loops::unroll_loop;
use super::split_range::SplitRange;
use crate::expr::affine::AffineExpr;
use crate::expr::interval::{Interval, evaluate_over_box};
use crate::expr::{Expr, Operator};
use crate::ir::{MoveRule, Rules, Step};

/// The heaps for which each class is proved, from its threshold on.
const HEAPS: Interval = Interval::new(0, i64::MAX);
const HEAP: Expr = Expr::Coordinate(0);
/// A loop that comes before the loop of a split is unrolled if it has no more values than this.
const MAX_UNROLLED_VALUES: i64 = 1000;

/// A class of games whose coordinate 0 is a heap, and whose other coordinates are bounded.
#[derive(Clone, Debug, PartialEq)]
pub enum HeapRule {
    /// Any number of stones is taken, up to `max_take` if there is one: Nim, or Bachet's game.
    Nim {
        max_take: Option<i64>,
    },
    /// From `moves.start` on, a move takes at most `max_take` stones from the heap, and which
    /// moves are legal has the period `moves`. Any heap that is split off is below `moves.start`.
    Subtraction {
        moves: Period,
        max_take: i64,
    },
    /// From `threshold` on, which exceeds each count, the moves are exactly `takes`.
    TakeAndBreak {
        takes: Vec<Take>,
        threshold: i64,
    },
    Other,
}

/// The moves that remove `count` stones from a heap that has more.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Take {
    pub count: usize,
    pub may_leave_one: bool,
    pub split: Option<Split>,
}

/// The ways to leave two heaps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Split {
    /// At least 1.
    pub min_part: usize,
    pub is_unequal: bool,
}

/// A move rule that leads to each heap between two bounds, wherever its guard holds.
pub struct TargetRange {
    pub guard: Expr,
    pub low: Expr,
    pub high: Expr,
}

impl HeapRule {
    /// The class of `rules`, whose coordinates after the heap stay within `history_box`.
    pub fn new(rules: &Rules, history_box: &[Interval]) -> Self {
        recognize_nim(rules)
            .or_else(|| recognize_subtraction(rules, history_box))
            .or_else(|| recognize_take_and_break(rules))
            .unwrap_or(Self::Other)
    }

    /// A period of everything within one move of a heap, where `period` is one of the heap itself:
    /// heaps that it equates have moves to positions that `period` equates.
    pub fn extend_period(&self, period: Period) -> Option<Period> {
        let (margin, moves) = match *self {
            Self::Nim { max_take } => (max_take?, period),
            Self::Subtraction { moves, max_take } => (max_take, moves),
            // Both parts must have room for every residue.
            Self::TakeAndBreak { threshold, .. } => {
                (period.get_end().checked_mul(4)?.checked_add(threshold)?, period)
            }
            Self::Other => return None,
        };
        Period { start: period.start.checked_add(margin)?, ..period }.combine(moves)
    }
}

impl Take {
    /// How many heaps must follow `period` for the Guy-Smith theorem to extend it past this take.
    pub fn count_proof_heaps(&self, Period { start, length }: Period) -> i64 {
        let remainder = self.split.map_or(start + length, |split| {
            let part = start.max(split.min_part as i64);
            part.saturating_mul(2).saturating_add((2 + i64::from(split.is_unequal)) * length)
        });
        remainder.saturating_add(self.count as i64)
    }
}

impl TargetRange {
    /// `move_rule` is one of `rules`.
    pub fn from_rule(rules: &Rules, move_rule: &MoveRule) -> Option<Self> {
        is_plain_loop(rules, move_rule).then_some(())?;
        let guard = Expr::all(move_rule.steps.iter().filter_map(Step::as_guard).cloned());
        let mut loops = move_rule.steps.iter().filter(|step| step.as_guard().is_none());
        let (Some(Step::For { low, high, .. }), None, false) =
            (loops.next(), loops.next(), guard.reads_local())
        else {
            return None;
        };
        let target = AffineExpr::from_expr(move_rule.iter_parts().next()?, &Expr::Counter(0))?;
        let offset = || target.offset.clone();
        let (low, high) = match target.get_integer_slope()? {
            1 => (offset() + low.clone(), offset() + high.clone()),
            -1 => (offset() - high.clone(), offset() - low.clone()),
            _ => return None,
        };
        Some(Self { guard, low, high })
    }
}

/// Whether `move_rule` has a loop, and only replaces one heap by another, under no requirement.
pub fn is_plain_loop(rules: &Rules, move_rule: &MoveRule) -> bool {
    (rules.coordinates.len() == 1 || rules.has_splits)
        && rules.requirement == Expr::TRUE
        && move_rule.further_parts.is_empty()
        && move_rule.steps.iter().any(|step| step.as_guard().is_none())
}

/// The moves of a rule that splits a heap, and the least heap from which it makes exactly those.
pub fn recognize_split(move_rule: &MoveRule) -> Option<(Take, i64)> {
    let SplitRange { count, min_part, is_unequal, threshold } = SplitRange::from_rule(move_rule)?;
    let split = Some(Split { min_part: min_part.max(1).try_into().ok()?, is_unequal });
    Some((Take { count: count.try_into().ok()?, may_leave_one: min_part == 0, split }, threshold))
}

fn recognize_nim(rules: &Rules) -> Option<HeapRule> {
    let ([move_rule], []) = (&rules.moves[..], &rules.endings[..]) else { return None };
    let TargetRange { guard, low, high } = TargetRange::from_rule(rules, move_rule)?;
    let get_coefficients = |bound: &Expr| {
        let form = AffineExpr::from_axis(bound, 0)?;
        Some((form.get_integer_slope()?, form.offset.as_constant()?))
    };
    match (guard, get_coefficients(&low)?, get_coefficients(&high)?) {
        (Expr::Number(1), (0, ..=0), (1, -1)) => Some(HeapRule::Nim { max_take: None }),
        (Expr::Number(1), (1, offset @ ..0), (1, -1)) if offset > -i64::MAX => {
            Some(HeapRule::Nim { max_take: Some(-offset) })
        }
        _ => None,
    }
}

fn recognize_subtraction(rules: &Rules, history_box: &[Interval]) -> Option<HeapRule> {
    let (start, (length, max_take, max_part)) = find_tail(HEAPS, |tail| {
        let position = [&[tail], history_box].concat();
        let conditions = rules.endings.iter().map(|ending| &ending.condition);
        let mut length =
            find_common_length(conditions.chain([&rules.requirement]), &HEAP, &|leaf| {
                evaluate_over_box(leaf, &position, &[])
            })?;
        let (mut max_take, mut max_part) = (0, 0);
        for move_rule in &rules.moves {
            let bounds = bound_subtraction(move_rule, &position)?;
            length = compute_lcm(length, bounds.0)?;
            (max_take, max_part) = (max_take.max(bounds.1), max_part.max(bounds.2));
        }
        Some((length, max_take, max_part))
    })?;
    // The requirement is read after the move, and no move may leave the heap empty.
    let start = start.max(max_part).checked_add(max_take)?.checked_add(1)?;
    Some(HeapRule::Subtraction { moves: Period { start, length }, max_take })
}

/// For a rule that subtracts a bounded and periodic amount throughout the box `position`: the
/// length of its period, the most that it takes, and the largest heap that it splits off.
fn bound_subtraction(move_rule: &MoveRule, position: &[Interval]) -> Option<(i64, i64, i64)> {
    let (mut counters, mut periodic) = (Vec::new(), Vec::new());
    let bound = |expr: &Expr, counters: &[Interval]| evaluate_over_box(expr, position, counters);
    for step in &move_rule.steps {
        match step {
            Step::If(guard) if bound(guard, &counters) == Interval::FALSE => {
                return Some((1, 0, 0));
            }
            Step::If(_) => {}
            Step::For { low, high, .. } => {
                let (low, high) = (bound(low, &counters).low, bound(high, &counters).high);
                counters.push(Interval::new(low, high.max(low)));
            }
        }
        periodic.extend(step.list_expressions().into_iter().cloned());
    }
    let (mut max_take, mut max_part) = (None, 0);
    for part in move_rule.iter_parts() {
        let change = subtract_heap(part).filter(|_| max_take.is_none());
        let bounds = bound(change.as_ref().unwrap_or(part), &counters);
        bounds.is_finite().then_some(())?;
        match change {
            Some(_) => max_take = Some((bounds.high <= 0).then_some(-bounds.low)?),
            None => max_part = max_part.max(bounds.high),
        }
        periodic.push(change.unwrap_or_else(|| part.clone()));
    }
    let history = move_rule.updates.iter().filter(|(target, _)| *target > 0);
    let expressions = periodic.iter().chain(history.map(|(_, value)| value));
    let length = find_common_length(expressions, &HEAP, &|leaf| {
        evaluate_over_box(leaf, position, &counters)
    })?;
    Some((length, max_take.unwrap_or(0), max_part))
}

/// `expr` less the heap, where the heap is one of the terms that it adds.
pub fn subtract_heap(expr: &Expr) -> Option<Expr> {
    let Expr::Binary(operator @ (Operator::Add | Operator::Subtract), pair, _) = expr else {
        return (*expr == HEAP).then_some(Expr::Number(0));
    };
    let [left, right] = &**pair;
    match subtract_heap(left) {
        Some(left) => Some(Expr::build_simplified(*operator, left, right.clone())),
        None if *operator == Operator::Add => Some(left.clone() + subtract_heap(right)?),
        None => None,
    }
}

fn recognize_take_and_break(rules: &Rules) -> Option<HeapRule> {
    rules.has_splits.then_some(())?;
    let (mut takes, mut threshold) = (Vec::new(), 1);
    let mut pending = rules.moves.clone();
    while let Some(move_rule) = pending.pop() {
        if let Some((take, start)) = recognize_split(&move_rule) {
            takes.push(take);
            threshold = threshold.max(start);
        } else if let Some(unrolled) = unroll_loop(&move_rule, 0, MAX_UNROLLED_VALUES) {
            pending.extend(unrolled);
        } else {
            let (take, start) = recognize_fixed_take(&move_rule)?;
            takes.extend(take);
            threshold = threshold.max(start);
        }
        (takes.len() + pending.len() <= 4 * MAX_UNROLLED_VALUES as usize).then_some(())?;
    }
    let is_pass = |take: &Take| take.count == 0 && take.may_leave_one;
    (!takes.iter().any(is_pass)).then_some(HeapRule::TakeAndBreak { takes, threshold })
}

/// The least heap from which `move_rule` is never legal, or has no loop and always takes one count.
fn recognize_fixed_take(move_rule: &MoveRule) -> Option<(Option<Take>, i64)> {
    let condition = move_rule.build_step_condition();
    let counters = vec![Interval::UNBOUNDED; move_rule.steps.len()];
    let (start, is_legal) =
        find_tail(HEAPS, |tail| evaluate_over_box(&condition, &[tail], &counters).as_constant())?;
    if is_legal == 0 {
        return Some((None, start));
    }
    let mut parts = move_rule.iter_parts().filter(|part| **part != Expr::Number(0));
    let (Some(part), None) = (parts.next(), parts.next()) else { return None };
    let count = subtract_heap(part)?.as_constant()?.checked_neg()?;
    let take = Take { count: count.try_into().ok()?, may_leave_one: true, split: None };
    Some((Some(take), start.max(count.checked_add(1)?)))
}

//! Which moves of a rule the transient coordinates allow.

use super::sets::KEY_RANGE;
use crate::analysis::clause::{Clause, split_into_clauses};
use crate::expr::interval::{Interval, evaluate_over_box};
use crate::expr::{Comparison, Expr};

/// A condition on the transient coordinates that reads a move only through one number, its *key*.
pub struct Allowance {
    pub kind: AllowanceKind,
    /// In terms of the position and the counter. It is the counter, except for [`AllowanceKind::AllButOne`].
    pub key: Expr,
    pub keys: Interval,
    /// A number past `keys` that stands for the least key of an empty set. No position allows it.
    pub missing_key: i64,
    /// In terms of the position and then the key, and the same as ranges of keys.
    pub condition: Expr,
    pub ranges: Vec<Clause>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum AllowanceKind {
    /// The keys up to some bound, as in Fibonacci Nim. The least winning key decides.
    Prefix,
    /// All keys but at most one, as under `norepeat`. Any two winning keys decide.
    AllButOne,
    /// Any ranges of keys. Every winning key is needed.
    Ranges,
}

/// The index of a rule's allowance, which is that of its set of keys in each row, and the kind of that allowance.
#[derive(Clone, Copy)]
pub struct SetId {
    pub index: usize,
    pub kind: AllowanceKind,
}

impl Allowance {
    /// `condition` and the box `moves` have the position and then the counter. `None` unless it allows ranges of keys.
    pub fn new(condition: Expr, transients: &[usize], moves: &[Interval]) -> Option<Self> {
        let axis = moves.len() - 1;
        let barred = split_barred_key(&condition, transients, axis);
        let bars_one_key = barred.is_some();
        let (key, condition) = barred.unwrap_or((Expr::Coordinate(axis), condition));
        let keys = evaluate_over_box(&key, moves, &[]);
        let bounds = [&moves[..axis], &[keys]].concat();
        let ranges = split_into_clauses(&condition, &bounds, axis);
        let is_exact = |clause: &Clause| clause.masks.is_empty() && !clause.may_fail(&bounds);
        (KEY_RANGE.contains_interval(keys) && ranges.iter().all(is_exact)).then_some(())?;
        let kind = if bars_one_key {
            AllowanceKind::AllButOne
        } else if ranges.iter().all(|clause| clause.low == Expr::Number(keys.low)) {
            AllowanceKind::Prefix
        } else {
            AllowanceKind::Ranges
        };
        // A bound in `condition` may exclude it already, which leaves fewer clauses to a marker.
        let allows_missing = |key| {
            evaluate_over_box(&condition, &[&moves[..axis], &[Interval::point(key)]].concat(), &[])
                != Interval::FALSE
        };
        let (missing_key, condition) = match allows_missing(KEY_RANGE.high + 1) {
            true => (
                keys.high + 1,
                Expr::all([
                    condition,
                    Expr::compare(Comparison::AtMost, Expr::Coordinate(axis), keys.high.into()),
                ]),
            ),
            false => (KEY_RANGE.high + 1, condition),
        };
        Some(Self { kind, key, keys, missing_key, condition, ranges })
    }
}

/// If `condition` fails only where a transient coordinate equals some key: that key, and the condition with
/// the coordinate `axis`, which was the counter, in its place.
fn split_barred_key(condition: &Expr, transients: &[usize], axis: usize) -> Option<(Expr, Expr)> {
    let barred =
        condition.negate_comparison().unwrap_or_else(|| condition.clone().negate_condition());
    let (about_move, others): (Vec<_>, Vec<_>) = barred
        .list_conjuncts()
        .into_iter()
        .cloned()
        .partition(|conjunct| conjunct.reads_coordinate(axis));
    let [Expr::Compare(Comparison::Equal, sides)] = &about_move[..] else { return None };
    let [left, right] = &**sides;
    let (stored, key) = if left.reads_coordinate(axis) { (right, left) } else { (left, right) };
    (!stored.reads_coordinate(axis) && !key.reads_any_coordinate(transients)).then_some(())?;
    let is_barred =
        Expr::all(others.into_iter().chain([stored.clone().equals(Expr::Coordinate(axis))]));
    Some((key.clone(), is_barred.negate_condition()))
}

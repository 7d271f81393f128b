//! Symmetry reduction over the coordinates that identify a row.
//!
//! If swapping two coordinates maps the transitions, endings and filters to themselves, the swapped
//! row is equal. Only rows with non-increasing coordinates are then filled: half of them for three
//! heaps, and a sixth for four.

use itertools::Itertools;

use super::transition::TransitionGraph;
use crate::analysis::symmetry::canonicalize_expr;
use crate::expr::Expr;
use crate::expr::interval::Interval;
use crate::solve::order::{Axis, AxisOrder};

/// With more, sorting the coordinates takes too many operations.
const MAX_SYMMETRIC_AXES: usize = 4;

/// The coordinates of the position that identify a row, if all have the same sign and `bounds`.
pub fn find_row_coordinates(order: &AxisOrder, bounds: &[Interval]) -> Option<Vec<usize>> {
    let mut axes = order.0.iter().map(Axis::as_signed_coordinate).collect::<Option<Vec<_>>>()?;
    axes.pop();
    let is_uniform = axes.iter().map(|&(index, sign)| (bounds[index], sign)).all_equal();
    is_uniform.then(|| axes.iter().map(|&(index, _)| index).collect())
}

/// Whether `graph` and `conditions` are invariant under permutations of `axes`.
pub fn is_symmetric(graph: &TransitionGraph, conditions: &[Expr], axes: &[usize]) -> bool {
    let swap_axes = |[left, right]: [usize; 2]| {
        let mut position: Vec<_> =
            (0..graph.rules.coordinates.len()).map(Expr::Coordinate).collect();
        position.swap(left, right);
        let rewrite = |expr: &Expr| canonicalize_expr(&expr.substitute_position(&position));
        let moves = graph.transitions.iter().map(|transition| {
            let mut target: Vec<_> = transition.target.iter().map(rewrite).collect();
            target.swap(left, right);
            (transition.from, transition.to, rewrite(&transition.legal), target)
        });
        (
            moves.collect::<std::collections::BTreeSet<_>>(),
            conditions.iter().map(rewrite).collect::<Vec<_>>(),
        )
    };
    (2..=MAX_SYMMETRIC_AXES).contains(&axes.len()) && {
        let unswapped = swap_axes([0, 0]);
        axes.array_windows().all(|&pair| swap_axes(pair) == unswapped)
    }
}

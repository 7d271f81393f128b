//! Chooses a lexicographic order of the positions that is topological.
//!
//! Where no order of the coordinates is one, a weighted sum of them that no move increases becomes
//! an axis (loop skewing). The change of basis is unimodular, so positions and points correspond one
//! to one.
//!
//! The order is inferred from the moves at a few sample points. A solver verifies it at every read
//! and gives up on an unsolved child, so a wrong order costs only time.

use itertools::Itertools;

use crate::analysis::linear_form::{build_weighted_sum, collect_terms};
use crate::analysis::potential::{compute_dot_product, iter_weights};
use crate::expr::Expr;
use crate::expr::bounding_box::BoundingBox;
use crate::expr::interval::{Interval, evaluate_over_box};

const SAMPLE_COUNT: usize = 24;
/// The most weighted sums that are tried as an axis.
const MAX_SKEW_ATTEMPTS: usize = 16;

/// The axes of the table, outermost first. Children come no later than their parents in the
/// ascending order of points.
pub struct AxisOrder(pub Vec<Axis>);

/// One coordinate of a point.
#[derive(Clone, PartialEq)]
pub struct Axis {
    /// The coordinate is the sum of those of the position with these weights.
    weights: Vec<i64>,
    /// What one step along the axis adds to the position.
    pub direction: Vec<i64>,
}

/// A move to `target` where `legal` holds. Both read the position, and may read further values.
pub struct SampledMove<'a> {
    pub legal: &'a Expr,
    pub target: &'a [Expr],
    /// A box around all that they read.
    pub bounds: &'a [Interval],
}

impl AxisOrder {
    /// An order consistent with all samples of `moves` or, failing that, with the legal ones. A
    /// skewed one is the last resort, because it scatters the children of moves such as `*2`.
    pub fn from_moves(moves: &[SampledMove], bounds: &[Interval]) -> Option<Self> {
        let unit = |axis| (0..bounds.len()).map(|index| i64::from(index == axis)).collect();
        let axes =
            (0..bounds.len()).map(|axis| Axis { weights: unit(axis), direction: unit(axis) });
        let axes: Vec<_> = axes.collect();
        let mut samples = Vec::new();
        for legal_only in [false, true] {
            let changes = samples.push_mut(sample_changes(moves, legal_only));
            if let Some(order) = Self::from_changes(axes.clone(), changes, bounds) {
                return Some(order);
            }
        }
        samples.iter().find_map(|changes| {
            iter_weights(bounds.len(), changes).take(MAX_SKEW_ATTEMPTS).find_map(|weights| {
                Self::from_changes(skew_axes(axes.clone(), weights), changes, bounds)
            })
        })
    }

    /// Any of `remaining` along which all `changes` are monotonic can be outermost, and orders the
    /// moves that change it. Short axes are taken first, to leave long rows.
    fn from_changes(
        mut remaining: Vec<Axis>,
        changes: &[Vec<i64>],
        bounds: &[Interval],
    ) -> Option<Self> {
        remaining.sort_by_key(|axis| axis.compute_range(bounds).len());
        let (mut axes, mut changes) = (Vec::new(), Vec::from_iter(changes));
        while !remaining.is_empty() {
            let project =
                |index: usize, change| compute_dot_product(&remaining[index].weights, change);
            let (index, sign) =
                (0..remaining.len()).cartesian_product([1, -1]).find(|&(index, sign)| {
                    changes.iter().all(|change| project(index, change).signum() != sign)
                })?;
            changes.retain(|change| project(index, change) == 0);
            let mut axis = remaining.remove(index);
            axis.weights.iter_mut().chain(&mut axis.direction).for_each(|entry| *entry *= sign);
            axes.push(axis);
        }
        Some(Self(axes))
    }

    /// Whether some axis is more than one coordinate of the position or its negation.
    pub fn is_skewed(&self) -> bool {
        self.0.iter().any(|axis| axis.as_signed_coordinate().is_none())
    }

    pub fn to_point_box(&self, bounds: &[Interval]) -> BoundingBox {
        self.0.iter().map(|axis| axis.compute_range(bounds)).collect()
    }

    /// The box of the positions at the points of `bounds`.
    pub fn to_position_box(&self, bounds: &[Interval]) -> BoundingBox {
        self.build_position()
            .iter()
            .map(|coordinate| evaluate_over_box(coordinate, bounds, &[]))
            .collect()
    }

    /// The point of the table for `position`.
    pub fn to_point(&self, position: &[Expr]) -> Vec<Expr> {
        self.0
            .iter()
            .map(|axis| self.simplify(build_weighted_sum(position, &axis.weights)))
            .collect()
    }

    /// The point of the table for `position`, which is in the table's box.
    pub fn locate_position(&self, position: &[i64]) -> Vec<i64> {
        self.0.iter().map(|axis| compute_dot_product(&axis.weights, position)).collect()
    }

    /// Writes the position at `point` to the start of `position`.
    #[inline]
    pub fn write_position(&self, point: &[i64], position: &mut [i64]) {
        for (index, coordinate) in position[..point.len()].iter_mut().enumerate() {
            let terms = self.0.iter().zip(point);
            *coordinate = terms.map(|(axis, value)| axis.direction[index] * value).sum();
        }
    }

    /// The position, in terms of the point.
    pub fn build_position(&self) -> Vec<Expr> {
        let point: Vec<_> = (0..self.0.len()).map(Expr::Coordinate).collect();
        let get_weights = |index| Vec::from_iter(self.0.iter().map(|axis| axis.direction[index]));
        (0..point.len())
            .map(|index: usize| build_weighted_sum(&point, &get_weights(index)))
            .collect()
    }

    /// `expr` without the terms that a skewed basis adds and subtracts again.
    pub fn simplify(&self, expr: Expr) -> Expr {
        if self.is_skewed() { collect_terms(&expr) } else { expr }
    }
}

impl Axis {
    /// The index of the only coordinate that the axis reads, and its weight.
    pub fn as_signed_coordinate(&self) -> Option<(usize, i64)> {
        self.weights
            .iter()
            .copied()
            .enumerate()
            .filter(|&(_, weight)| weight != 0)
            .exactly_one()
            .ok()
    }

    /// The values of the coordinate over the positions in `bounds`.
    fn compute_range(&self, bounds: &[Interval]) -> Interval {
        let position: Vec<_> = (0..bounds.len()).map(Expr::Coordinate).collect();
        evaluate_over_box(&build_weighted_sum(&position, &self.weights), bounds, &[])
    }
}

/// Shears `axes` until one of them is proportional to their sum with `weights`. This is Euclid's
/// algorithm on the weights, and each of its steps has determinant 1.
fn skew_axes(mut axes: Vec<Axis>, mut weights: Vec<i64>) -> Vec<Axis> {
    loop {
        let used = (0..axes.len()).filter(|&index| weights[index] != 0);
        let Some(pivot) = used.clone().min_by_key(|&index| weights[index].abs()) else {
            return axes;
        };
        let Some(other) = used.clone().find(|&index| index != pivot) else { return axes };
        let quotient = weights[other] / weights[pivot];
        weights[other] %= weights[pivot];
        for index in 0..axes.len() {
            axes[pivot].weights[index] += quotient * axes[other].weights[index];
            axes[other].direction[index] -= quotient * axes[pivot].direction[index];
        }
    }
}

/// The distinct coordinate changes of `moves` at the sample points.
fn sample_changes(moves: &[SampledMove], legal_only: bool) -> Vec<Vec<i64>> {
    let (mut changes, mut point) = (Vec::new(), Vec::new());
    for (sample, SampledMove { legal, target, bounds }) in
        (0..SAMPLE_COUNT).cartesian_product(moves)
    {
        point.clear();
        point.extend(bounds.iter().enumerate().map(|(axis, side)| {
            let scale = (sample * (2 * axis + 1) + axis) % 7;
            let distance = (side.len() - 1).unbounded_shr((scale * scale) as u32);
            side.low.saturating_add_unsigned(distance + sample as u64 / 7).min(side.high)
        }));
        if !legal_only || legal.evaluate(&point, &[]) == Ok(1) {
            let change = target.iter().zip(&point).map(|(value, &before)| {
                value.evaluate(&point, &[]).map_or(0, |after| after.saturating_sub(before))
            });
            changes.push(change.collect());
        }
    }
    changes.sort();
    changes.dedup();
    changes
}

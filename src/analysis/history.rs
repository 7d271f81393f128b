//! Bounds the coordinates that encode whose turn it is and which moves were made.

use super::reachability::{compute_image, merge_boxes};
use crate::expr::bounding_box::{BoundingBox, count_points, shrink_box};
use crate::expr::interval::Interval;
use crate::ir::Rules;

/// The most histories that a dense table has for each visible position.
const MAX_HISTORY_COUNT: u64 = 4096;

/// Bounds the history in `reachable`, where widening may have left it unbounded; `None` if it has too
/// many values.
pub fn narrow_history(rules: &Rules, reachable: &mut [Interval]) -> Option<()> {
    let (visible, history) = reachable.split_at_mut(rules.visible_count);
    for (side, limit) in history.iter_mut().zip(bound_history(rules, visible)?) {
        *side = side.intersect(limit)?;
    }
    Some(())
}

/// A box around every history that play reaches while the heaps and states stay in `visible_box`;
/// `None` if it is too large. Widening would lose these bounds, so the iteration is plain.
pub fn bound_history(rules: &Rules, visible_box: &[Interval]) -> Option<BoundingBox> {
    let mut bounds = visible_box.to_vec();
    bounds.resize(rules.coordinates.len(), Interval::point(0));
    let mut history = bounds[rules.visible_count..].to_vec();
    while !history.is_empty() && count_points(&history) <= MAX_HISTORY_COUNT {
        let images = rules.moves.iter().filter_map(|rule| {
            // A counter of uses is bounded only by the guard of its move.
            let legal =
                shrink_box(bounds.clone(), |part| compute_image(rules, rule, part).is_none())?;
            compute_image(rules, rule, &legal)
        });
        let next = images.fold(history.clone(), |hull, (image, _)| {
            merge_boxes(&hull, &image[rules.visible_count..], Interval::hull)
        });
        if next == history {
            break;
        }
        bounds[rules.visible_count..].copy_from_slice(&next);
        history = next;
    }
    Some(history).filter(|history| count_points(history) <= MAX_HISTORY_COUNT)
}

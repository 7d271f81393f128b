//! Finds the cells whose result needs no other cell.

use super::cells::Cells;
use crate::base::budget::{Budget, LimitError};
use crate::base::memory;
use crate::base::outcome::{EndingKind, Outcome};
use crate::expr::Expr;
use crate::expr::bounding_box::BoundingBox;
use crate::expr::interval::{Interval, evaluate_over_box};
use crate::ir::{Ending, Rules};
use crate::solve::region::visit_satisfying;
use crate::solve::shape::{CellSet, Shape};

/// Marks the barred cells, the ends of the game, and the results that they or the lack of a move decide
/// at once. Returns those results by rank. `exits` are those of `MoveGraph`.
pub fn mark_seeds(
    rules: &Rules,
    shape: &Shape,
    exits: &[(usize, BoundingBox)],
    cells: &mut Cells,
    budget: &Budget,
) -> Result<[Vec<CellSet>; 4], LimitError> {
    let (bounds, mut seeds) = (&shape.bounds, [const { Vec::new() }; 4]);
    visit_satisfying(
        shape,
        &rules.requirement.clone().negate_condition(),
        bounds,
        budget,
        &mut |set| {
            cells.mark_barred(set);
            Ok(())
        },
    )?;
    let mut mark_outcome = |condition: &Expr, bounds: &[Interval], outcome: Outcome, kind| {
        visit_satisfying(shape, condition, bounds, budget, &mut |mut set| {
            set.bits &= cells.get_unsolved(set.word);
            if set.bits == 0 {
                return Ok(());
            }
            cells.set_outcome(set, outcome);
            if kind != SeedKind::Running {
                cells.mark_over(set);
            }
            match kind != SeedKind::UnqueuedEnd {
                true => memory::push(&mut seeds[outcome.0 as usize], set),
                false => Ok(()),
            }
        })
    };
    let mut exits = exits.to_vec();
    for ending in &rules.endings {
        let mut kind = SeedKind::End;
        if ends_last_corner(ending, bounds) {
            exits = (0..rules.moves.len()).map(|index| (index, bounds.clone())).collect();
            kind = SeedKind::UnqueuedEnd;
        }
        mark_outcome(&ending.condition, bounds, ending.kind.to_outcome(), kind)?;
    }
    // A legal move that leaves the box ends the game.
    for (index, exit) in exits {
        let (is_legal, target) = rules.describe_move(&rules.moves[index]);
        let wins = rules.build_first_ending_condition(EndingKind::End, &target);
        let is_running = rules
            .build_ending_condition(&Vec::from_iter((0..bounds.len()).map(Expr::Coordinate)))
            .negate_condition();
        mark_outcome(
            &Expr::all([is_running, is_legal, wins]),
            &exit,
            Outcome::W1,
            SeedKind::Running,
        )?;
    }
    for (kind, outcome) in [(EndingKind::Lose, Outcome::L0), (EndingKind::Overshoot, Outcome::L1)] {
        let loses = rules.moves.iter().map(|move_rule| {
            let (is_legal, target) = rules.describe_move(move_rule);
            Expr::any([
                is_legal.negate_condition(),
                rules.build_first_ending_condition(kind, &target),
            ])
        });
        if outcome == Outcome::L0 || rules.has_ending(kind) {
            mark_outcome(&Expr::all(loses), bounds, outcome, SeedKind::Running)?;
        }
    }
    Ok(seeds)
}

#[derive(Clone, Copy, PartialEq)]
enum SeedKind {
    Running,
    End,
    /// An end whose parents are marked directly, so the search need not start from it.
    UnqueuedEnd,
}

/// Whether `ending` wins in a large part of `bounds`. Finding the moves into that part is then faster
/// than following them backwards from each of its cells.
fn ends_last_corner(ending: &Ending, bounds: &[Interval]) -> bool {
    let corner =
        bounds.iter().map(|side| Interval::new(side.high - (side.high - side.low) / 8, side.high));
    ending.kind == EndingKind::End
        && evaluate_over_box(&ending.condition, &Vec::from_iter(corner), &[]) == Interval::TRUE
}

//! Period detection against a cell-by-cell computation.

use super::{PeriodicRow, solve_row};
use crate::analysis::reachability::build_point_box;
use crate::base::budget::Budget;
use crate::base::outcome::{Outcome, Rank};
use crate::solve::sweep::layout::Layout;
use crate::solve::sweep::{RankCap, Sweep};
use crate::{Limits, Options};

/// The largest heap of the naive computation.
const MAX_HEAP: i64 = 20_000;

/// Solves the game with `moves` from `heap`, which ends when the heap is empty.
fn solve_game(heap: i64, moves: &str, cap: RankCap) -> (Layout, PeriodicRow) {
    let source = format!("heap {heap}; moves {moves}; end heap <= 0");
    let program = crate::compile(&source, &Options::default()).0.expect(&source).ir;
    let budget = Budget::new(Limits::default(), None);
    let sweep = Sweep::new(&program.rules, build_point_box(&[heap]), &budget).unwrap();
    let layout = Layout::new(&sweep, &[]).unwrap();
    let row = solve_row(&layout, cap, &budget).unwrap();
    (layout, row)
}

/// Asserts that the row for `moves` equals the ranks computed from `get_successors`, at each cap.
fn assert_matches_naive(moves: &str, get_successors: impl Fn(i64) -> Vec<i64>) {
    let mut ranks: Vec<Rank> = vec![Outcome::L0.0];
    for heap in 1..=MAX_HEAP {
        let successors = get_successors(heap).into_iter().filter(|&next| next >= 0);
        let children = successors.map(|next| Outcome(ranks[next as usize]));
        let best = children.max_by_key(|child| child.score_successor());
        ranks.push(best.map_or(Outcome::L0.0, |child| child.0 + 1));
    }
    for max_moves in [2, 5, 40] {
        let cap = RankCap::from_rank(2 * max_moves - 1).unwrap();
        let (layout, row) = solve_game(MAX_HEAP, moves, cap);
        for heap in 1..=MAX_HEAP {
            let (point, plane) = layout.locate_position(&[heap]).unwrap();
            let rank = ranks[heap as usize];
            let expected = Outcome(rank.min(2 * max_moves + rank % 2));
            assert_eq!(
                row.get_outcome(point[0], plane),
                expected,
                "{moves} at {heap}, cap {max_moves}"
            );
        }
    }
}

#[test]
fn subtractions_match_naive_ranks() {
    assert_matches_naive("-1, -3, -4", |heap| vec![heap - 1, heap - 3, heap - 4]);
    assert_matches_naive("-2, -5, -7", |heap| vec![heap - 2, heap - 5, heap - 7]);
}

#[test]
fn reads_beyond_the_window_match_naive_ranks() {
    assert_matches_naive("-1, -2, -5001", |heap| vec![heap - 1, heap - 2, heap - 5001]);
    assert_matches_naive("-1, -4, /3", |heap| vec![heap - 1, heap - 4, heap / 3]);
}

#[test]
fn masked_moves_match_naive_ranks() {
    assert_matches_naive("-1, -4 if heap % 3 = 0", |heap| {
        if heap % 3 == 0 { vec![heap - 1, heap - 4] } else { vec![heap - 1] }
    });
}

#[test]
fn huge_row_ends_with_its_shortest_period() {
    let (_, row) = solve_game(1 << 50, "-1, -3, -4", RankCap::from_rank(5).unwrap());
    let last = row.segments.last().unwrap();
    assert_eq!((last.cells.high, row.get_period(last)), (1 << 50, 7));
}

//! Verifies a proof tree: replays its moves by the reference rules, and checks its outcomes by
//! memoized AND/OR search.

use std::collections::HashMap;

use gamec::{Node, Outcome, Program, Purpose, Side, Status, Tree};
use itertools::Itertools;

use super::reference::{self, Rules};

/// Outcomes of a higher rank are replayed, but not checked for optimality.
const MAX_SEARCH_RANK: u32 = 12;

pub struct TreeVerifier<'a, R: Rules> {
    rules: &'a R,
    /// Maps a reference position to a prefix of the coordinates of the tree's position.
    to_coordinates: fn(&R::Position) -> &[i64],
    memo: HashMap<(R::Position, u32), bool>,
}

impl<'a, R: Rules> TreeVerifier<'a, R> {
    pub fn new(rules: &'a R, to_coordinates: fn(&R::Position) -> &[i64]) -> Self {
        Self { rules, to_coordinates, memo: HashMap::new() }
    }

    /// Whether the subtree of `tree` at `node` is correct for `position`.
    pub fn verify_subtree(&mut self, tree: &Tree, node: &Node, position: &R::Position) -> bool {
        let (terminal_rank, successors) = self.expand_position(position);
        let get_remaining = |goal| to_rank(goal) - node.depth;
        let is_outcome_valid = match tree.purpose {
            Purpose::Strategy(goal) => {
                let rank = to_rank(node.outcome.unwrap());
                let is_exact = rank > MAX_SEARCH_RANK
                    || self.can_force(position, rank)
                        && (rank < 2 || !self.can_force(position, rank - 2));
                rank <= get_remaining(goal)
                    && rank % 2 == get_remaining(goal) % 2
                    && is_exact
                    && (rank.is_multiple_of(2) || node.status != Status::Chosen)
            }
            Purpose::Refutation(goal) => {
                let rank = get_remaining(goal);
                (rank > MAX_SEARCH_RANK || !self.can_force(position, rank))
                    && (rank % 2 == 1 || node.status != Status::Chosen)
            }
            Purpose::Play(goal) => {
                terminal_rank.is_none_or(|rank| rank == get_remaining(goal))
                    && node.status != Status::Cut
            }
            Purpose::NoPlay(_) | Purpose::AllMoves => node.status != Status::Chosen,
        };
        let children = tree.moves(node);
        let to_coordinates = self.to_coordinates;
        let is_match = |child: &Node, successor: &R::Position| {
            child.made.position.starts_with(to_coordinates(successor))
        };
        let is_exhaustive = || {
            let width = to_coordinates(position).len();
            let actual = children.iter().map(|child| &child.made.position[..width]);
            actual.sorted().eq(successors.iter().map(to_coordinates).sorted())
        };
        let is_status_valid = match node.status {
            Status::Over => terminal_rank == node.outcome.map(to_rank),
            Status::Every => terminal_rank.is_none() && is_exhaustive(),
            Status::Chosen => terminal_rank.is_none() && children.len() == 1,
            Status::Enough | Status::Repeated | Status::Cut => terminal_rank.is_none(),
        };
        is_outcome_valid
            && is_status_valid
            && children.iter().all(|child| {
                successors.iter().any(|successor| {
                    is_match(child, successor) && self.verify_subtree(tree, child, successor)
                })
            })
    }

    /// Returns the rank of `position` if it is terminal, and otherwise its successors.
    fn expand_position(&self, position: &R::Position) -> (Option<u32>, Vec<R::Position>) {
        match self.rules.get_terminal_outcome(position) {
            Some(reference::Outcome::Win(count)) => (Some(2 * count), Vec::new()),
            Some(_) => (Some(1), Vec::new()),
            None => {
                let successors = self.rules.list_successors(position);
                (successors.is_empty().then_some(1), successors)
            }
        }
    }

    /// Whether an outcome of at most `rank`, with the same winner, can be forced from `position`.
    fn can_force(&mut self, position: &R::Position, rank: u32) -> bool {
        if let Some(&result) = self.memo.get(&(position.clone(), rank)) {
            return result;
        }
        let result = match self.expand_position(position) {
            (Some(terminal_rank), _) => terminal_rank <= rank && terminal_rank % 2 == rank % 2,
            _ if rank == 0 => false,
            (_, successors) if rank.is_multiple_of(2) => {
                successors.iter().any(|child| self.can_force(child, rank - 1))
            }
            (_, successors) => successors.iter().all(|child| self.can_force(child, rank - 1)),
        };
        self.memo.insert((position.clone(), rank), result);
        result
    }
}

/// W0 is 0, L0 is 1, W1 is 2, and so on. Panics on a draw.
fn to_rank(outcome: Outcome) -> u32 {
    2 * outcome.moves().unwrap() + u32::from(outcome.winner() == Some(Side::Opponent))
}

/// Replays a game that has no reference model by the library's own move generator.
impl Rules for Program {
    type Position = Vec<i64>;

    fn get_terminal_outcome(&self, position: &Vec<i64>) -> Option<reference::Outcome> {
        let outcome = self.result(position).unwrap()?;
        Some(match outcome.winner() {
            Some(Side::Mover) => reference::Outcome::Win(outcome.moves()?),
            _ => reference::Outcome::Loss(0),
        })
    }

    fn list_successors(&self, position: &Vec<i64>) -> Vec<Vec<i64>> {
        self.moves(position).unwrap().into_iter().map(|entry| entry.position).collect()
    }
}

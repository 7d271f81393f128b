//! A naive reference solver that shares no code with the library. It enumerates every reachable
//! position, then runs backward induction with one pass for each move count.

use std::collections::HashMap;
use std::hash::Hash;

use Outcome::{Draw, Loss, Win};

/// `Win(2)` is W2, and `Loss(1)` is L1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Win(u32),
    Loss(u32),
    Draw,
}

pub trait Rules {
    type Position: Clone + Eq + Hash;

    /// The outcome of `position` if it satisfies an ending condition.
    fn get_terminal_outcome(&self, position: &Self::Position) -> Option<Outcome>;

    fn list_successors(&self, position: &Self::Position) -> Vec<Self::Position>;
}

pub struct Solution<P> {
    pub positions: Vec<P>,
    pub successors: Vec<Vec<usize>>,
    pub outcomes: Vec<Outcome>,
    /// For each position, the outcomes up to W2 that some play reaches, optimal or not.
    pub reachable_outcomes: Vec<Vec<Outcome>>,
}

/// Solves every position reachable from `starts`, which get the first indices of the result.
pub fn solve_game<R: Rules>(rules: &R, starts: Vec<R::Position>) -> Solution<R::Position> {
    let mut indices: HashMap<_, _> = starts.iter().cloned().zip(0..).collect();
    let (mut positions, mut successors, mut outcomes) = (starts, Vec::<Vec<_>>::new(), Vec::new());
    while let Some(position) = positions.get(successors.len()) {
        let terminal = rules.get_terminal_outcome(position);
        let moves = if terminal.is_some() { Vec::new() } else { rules.list_successors(position) };
        outcomes.push(terminal.unwrap_or(if moves.is_empty() { Loss(0) } else { Draw }));
        let intern = |child: R::Position| {
            *indices.entry(child.clone()).or_insert_with(|| {
                positions.push(child);
                positions.len() - 1
            })
        };
        successors.push(moves.into_iter().map(intern).collect());
    }
    let mut unresolved: Vec<_> =
        (0..positions.len()).filter(|&index| outcomes[index] == Draw).collect();
    for count in 0.. {
        let previous_count = unresolved.len();
        for &position in &unresolved {
            let is_won = |&child: &usize| matches!(outcomes[child], Win(moves) if moves <= count);
            if successors[position].iter().all(is_won) {
                outcomes[position] = Loss(count);
            }
        }
        for &position in &unresolved {
            if successors[position].iter().any(|&child| outcomes[child] == Loss(count)) {
                outcomes[position] = Win(count + 1);
            }
        }
        unresolved.retain(|&position| outcomes[position] == Draw);
        if unresolved.len() == previous_count && count > 0 {
            break;
        }
    }
    let reachable_outcomes = find_reachable_outcomes(&successors, &outcomes);
    Solution { positions, successors, outcomes, reachable_outcomes }
}

fn find_reachable_outcomes(successors: &[Vec<usize>], outcomes: &[Outcome]) -> Vec<Vec<Outcome>> {
    let mut reachable = vec![Vec::new(); successors.len()];
    let targets = [Win(0), Loss(0), Win(1), Loss(1), Win(2)];
    for (index, target) in targets.into_iter().enumerate() {
        for (position, successors) in successors.iter().enumerate() {
            // A move that loses immediately is played only if it is forced.
            let is_safe = |child: usize| outcomes[child] != Win(0);
            let has_safe_move = successors.iter().any(|&child| is_safe(child));
            let mut playable = successors.iter().filter(|&&child| is_safe(child) || !has_safe_move);
            if successors.is_empty() && outcomes[position] == target
                || index > 0
                    && playable.any(|&child| reachable[child].contains(&targets[index - 1]))
            {
                reachable[position].push(target);
            }
        }
    }
    reachable
}

impl std::fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Win(count) => write!(formatter, "W{count}"),
            Self::Loss(count) => write!(formatter, "L{count}"),
            Self::Draw => write!(formatter, "draw"),
        }
    }
}

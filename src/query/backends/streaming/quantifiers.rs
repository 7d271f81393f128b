//! Rewrites `some move` and `every move` as conditions on the position's own outcome.
//!
//! The mover orders the successors from L0, L1, … through a draw to …, W2, W1, W0, and the outcome of
//! a position is one rank more than that of the first. So if a condition holds on a prefix of that
//! order, some successor meets it exactly when the first one does. `every move (C)` means that there
//! is a move and not `some move (not C)`. The only ambiguous outcome is L0 in a game with `lose`: there
//! may be no move, or only moves to W0.

use itertools::Itertools;

use super::filters::{ODD_PATH_TO_WIN, OutcomeEvaluator, build_wins, depends_only_on_outcome};
use crate::base::outcome::{EndingKind, Outcome, Rank, RankSet, Side};
use crate::expr::{Comparison, Expr, SolverQuery};
use crate::ir::Rules;
use crate::query::prepared::PreparedQuery;

/// A `might win` of a later rank is not expanded, which would nest too deeply.
const MAX_EXPANDED_RANK: Rank = 64;

/// An equivalent of the condition of `query` at a start, which has `some move` only where the outcome
/// cannot replace it, and no `every move`.
pub fn rewrite_condition(query: &PreparedQuery) -> Expr {
    Rewriter { query, rules: query.rules }.rewrite(&expand_might_win(query), false)
}

/// The condition of `query`, with each `might win` in terms of `some move` and [`ODD_PATH_TO_WIN`].
pub fn expand_might_win(query: &PreparedQuery) -> Expr {
    query.condition.replace_parts(&mut |part| match *part {
        Expr::SolverQuery(SolverQuery::MightWin(RankSet { first, last }))
            if last.unwrap_or(first) <= MAX_EXPANDED_RANK =>
        {
            Some(build_possible_win(first, last))
        }
        _ => None,
    })
}

/// That some play ends with one of the ranks `first`, `first + 2`, … up to `last`. Up to W1 that is best
/// play, because a move that loses at once is made only where there is no other.
fn build_possible_win(first: Rank, last: Option<Rank>) -> Expr {
    match last {
        Some(last) if last <= Outcome::W1.0 => build_wins(first, Some(last)),
        None if first == Outcome::L1.0 => ODD_PATH_TO_WIN,
        _ if first > Outcome::W1.0 => {
            Expr::SomeMove(Box::new(build_possible_win(first - 1, last.map(|last| last - 1))))
        }
        _ => Expr::any([build_wins(first, Some(first)), build_possible_win(first + 2, last)]),
    }
}

struct Rewriter<'a> {
    query: &'a PreparedQuery<'a>,
    rules: &'a Rules,
}

impl Rewriter<'_> {
    /// `may_have_ended` says whether an ending may hold where `condition` is evaluated.
    fn rewrite(&self, condition: &Expr, may_have_ended: bool) -> Expr {
        condition.replace_parts(&mut |part| {
            let at_running_position = match (part, part.operands()) {
                (Expr::SomeMove(inner), _) => self.build_some_move(self.rewrite(inner, true)),
                (Expr::EveryMove(inner), _) => {
                    let is_violated = self.rewrite(inner, true).negate_condition();
                    let has_no_violation = self.build_some_move(is_violated).negate_condition();
                    Expr::all([self.build_some_move(Expr::TRUE), has_no_violation])
                }
                (Expr::SolverQuery(SolverQuery::Over), _) => {
                    let has_move = Expr::SomeMove(Box::new(Expr::TRUE));
                    return Some(self.rewrite(&has_move, may_have_ended).negate_condition());
                }
                (
                    Expr::Compare(Comparison::Equal, _),
                    [Expr::SolverQuery(SolverQuery::Outcome), Expr::Number(rank)],
                ) => {
                    let rank = Rank::try_from(*rank).ok().filter(|&rank| rank < Outcome::LOSS.0)?;
                    return Some(build_wins(rank, Some(rank)));
                }
                _ => return None,
            };
            // `end` gives L0, like the lack of a move. The other endings give outcomes that imply one.
            let kinds = [EndingKind::Lose, EndingKind::Overshoot];
            let endings = self
                .rules
                .endings
                .iter()
                .filter(|ending| may_have_ended && kinds.contains(&ending.kind));
            let has_ended = Expr::any(endings.map(|ending| ending.condition.clone()));
            Some(Expr::all([has_ended.negate_condition(), at_running_position]))
        })
    }

    /// `some move (condition)`, at a position where no ending holds.
    fn build_some_move(&self, condition: Expr) -> Expr {
        self.build_from_prefix(&condition).unwrap_or_else(|| Expr::SomeMove(Box::new(condition)))
    }

    /// The outcomes of the parents whose best successor meets `condition`, if that holds exactly on a
    /// prefix of the mover's order. If it holds only at some losses, the quantifier remains for their parents.
    fn build_from_prefix(&self, condition: &Expr) -> Option<Expr> {
        depends_only_on_outcome(condition).then_some(())?;
        let evaluator = OutcomeEvaluator::new(self.query, [condition])?;
        let order = evaluator
            .list_successor_outcomes()
            .into_iter()
            .sorted_by_key(|outcome| -outcome.score_successor());
        let truths =
            order.map(|outcome| Some((outcome, evaluator.evaluate(condition, outcome)? != 0)));
        let truths = truths.collect::<Option<Vec<_>>>()?;
        let (accepted, rejected) =
            truths.split_at(truths.iter().take_while(|(_, holds)| *holds).count());
        if let Some(&(last, _)) = rejected.iter().rfind(|(_, holds)| *holds) {
            let is_exact_loss = last.winner() == Some(Side::Opponent)
                && evaluator.cap.to_entry(last).get_exact_outcome().is_some();
            let has_such_move = Expr::SomeMove(Box::new(condition.clone()));
            return is_exact_loss
                .then(|| Expr::all([build_wins(Outcome::W1.0, Some(last.0 + 1)), has_such_move]));
        }
        let Some(&(last, _)) = accepted.last() else { return Some(Expr::FALSE) };
        let is_not_lost_by = |rank| build_wins(Outcome::L0.0, rank).negate_condition();
        Some(match last.winner() {
            Some(Side::Opponent) => {
                let has_all_losses = rejected[0].0 == Outcome::DRAW;
                build_wins(Outcome::W1.0, (!has_all_losses).then_some(last.0 + 1))
            }
            None => is_not_lost_by(None),
            Some(Side::Mover) if last.0 > 0 => is_not_lost_by(Some(last.0 - 1)),
            Some(Side::Mover) => Expr::any([
                is_not_lost_by(Some(Outcome::L0.0)),
                Expr::SomeMove(Box::new(Expr::TRUE)),
            ]),
        })
    }
}

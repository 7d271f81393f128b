//! Builds the rules about the players, the moves, the restrictions and the end of a game.

use std::iter::once;

use super::conditions::{build_condition, build_predicate, build_quantity};
use super::moves::build_moves;
use super::node::{Node, Rule};
use super::notes::build_move_note;
use crate::phrases::model::{
    Bound, Condition, Player, Predicate, Property, Quantity, Repetition, Rule as GameRule,
};

pub fn build_rules(node: &Node) -> Option<Vec<GameRule>> {
    let get_condition = || build_condition(&node.find_child(Rule::condition)?);
    let rule = match node.rule() {
        Rule::first_player | Rule::second_player => match node.to_player()? {
            Player::Named(player) => {
                GameRule::FirstPlayer(player ^ usize::from(node.rule() == Rule::second_player))
            }
            Player::Numbered(_) => return None,
        },
        Rule::moves => {
            let head = node.children().next().filter(|head| head.rule() == Rule::moves_head);
            let is_complete = head.is_some_and(|head| {
                !head.has_child(Rule::additional)
                    && !head.has_child(Rule::player)
                    && !head.has_word(&["вместо"])
            });
            GameRule::Moves { moves: build_moves(node)?, is_complete }
        }
        Rule::move_note => build_move_note(node)?,
        Rule::no_repeat => {
            // `игроки не могут ходить одинаково подряд` may be about the opponent's move.
            (!node.has_child(Rule::consecutive_move) || node.has_word(&["игрок", "игроку"]))
                .then_some(())?;
            let rules = node.children().map(|child| match (child.rule(), child.text()) {
                (Rule::own_move | Rule::consecutive_move, _) => {
                    Some(GameRule::NoRepeat(Repetition::Own))
                }
                (Rule::opponent_move, _) => Some(GameRule::NoRepeat(Repetition::Opponent)),
                (_, "свой более старые ход") => None,
                (_, words) if words.starts_with("свой") => {
                    Some(GameRule::PermittedRepeat(Repetition::Own))
                }
                _ => Some(GameRule::PermittedRepeat(Repetition::Opponent)),
            });
            return Some(rules.flatten().collect());
        }
        Rule::requirement => GameRule::Requirement(match node.list_numbers()?.pop() {
            Some(value) => Condition::Test(
                Quantity::Total,
                Predicate::Bound(Bound { value, is_lower: false, is_strict: false }),
            ),
            None if node.has_child(Rule::forbidden_move) || node.has_child(Rule::barred_result) => {
                get_condition()?.negate()?
            }
            None => get_condition()?,
        }),
        Rule::ending => {
            node.find_child(Rule::until)
                .is_none_or(|until| until.describes_result())
                .then_some(())?;
            let names_total = node.descendants().any(|inner| inner.rule() == Rule::total);
            let ending = GameRule::Ending(get_condition()?);
            return Some(
                once(ending).chain(names_total.then_some(GameRule::ExplicitTotal)).collect(),
            );
        }
        Rule::exhaustion if node.has_child(Rule::stuck_loses) => GameRule::NoMove,
        Rule::exhaustion => GameRule::Exhaustion,
        Rule::result => {
            let restatement = node
                .find_child(Rule::restatement)
                .map_or(Some(Vec::new()), |inner| build_rules(&inner));
            return Some(once(build_result(node)?).chain(restatement?).collect());
        }
        Rule::conditional_result => {
            let is_win = match node.find_child(Rule::result) {
                None => false,
                Some(result) => match build_rules(&result)?[..] {
                    [GameRule::Result { is_win, ending: None }] => is_win,
                    _ => return None,
                },
            };
            let result = GameRule::ConditionalResult { condition: get_condition()?, is_win };
            if node.has_child(Rule::otherwise_wins) {
                return (!is_win)
                    .then(|| vec![result, GameRule::Result { is_win: true, ending: None }]);
            }
            result
        }
        Rule::otherwise => GameRule::Otherwise,
        Rule::extra_move => GameRule::ExtraMove,
        Rule::restatement if node.has_child(Rule::condition) => GameRule::Ending(get_condition()?),
        Rule::restatement => {
            let predicates =
                node.filter_children(Rule::predicate).map(|predicate| build_predicate(&predicate));
            let values =
                node.list_numbers()?.into_iter().map(|value| Some(Predicate::Reaches(value)));
            let quantity = build_quantity(node).unwrap_or(Quantity::Unspecified);
            GameRule::Restatement {
                quantity,
                allows_total: node.has_child(Rule::one_heap),
                predicates: predicates.chain(values).collect::<Option<_>>()?,
            }
        }
        _ => return None,
    };
    Some(vec![rule])
}

fn build_result(node: &Node) -> Option<GameRule> {
    let says_win =
        |node: &Node| Some(!node.find_child(Rule::verdict)?.text().contains("проиграть"));
    let is_win = says_win(node)?;
    node.find_child(Rule::opponent_result)
        .is_none_or(|other| says_win(&other) == Some(!is_win))
        .then_some(())?;
    if node.has_child(Rule::no_move) {
        return (!is_win).then_some(GameRule::NoMove);
    }
    let ending = match node.find_child(Rule::condition) {
        Some(condition) => Some(build_condition(&condition)?),
        None => node
            .has_child(Rule::last_stone)
            .then(|| Condition::Test(Quantity::Total, Property::Equal(0).into())),
    };
    Some(GameRule::Result { is_win, ending })
}

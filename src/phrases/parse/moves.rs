//! Builds a list of moves, and finds which of them each condition governs.

use itertools::Itertools;

use super::annotations::build_guard;
use super::effects::{adds_before_scaling, build_item};
use super::node::{Node, Rule};
use super::references::build_reference;
use crate::phrases::model::{Annotation, Condition, Effect, Move, Phrase, Target};

/// How far a condition before a move reaches.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    /// One move. Another in the same list item might be meant either way.
    Move,
    /// `Если …, можно A или B`.
    Item,
    /// `Если …, можно:` and a list.
    List,
}

/// The moves of a `moves` or `move_fragment` node.
pub fn build_moves(node: &Node) -> Option<Vec<Phrase<Move>>> {
    let mut moves = Vec::<Phrase<Move>>::new();
    let (mut marker, mut player, mut previous_target) = (None, None, Target::Unspecified);
    // The condition, its reach, and the number of moves before it.
    let mut scope: Option<(Phrase<Condition>, Reach, usize)> = None;
    let children = node.children().collect_vec();
    for (index, child) in children.iter().cloned().enumerate() {
        match (child.rule(), &mut scope) {
            (Rule::moves_head, scope) => {
                player = (child.filter_children(Rule::player).at_most_one().ok()?)
                    .map_or(Some(None), |player| player.to_player().map(Some))?;
                scope.iter_mut().for_each(|(_, reach, _)| *reach = Reach::Item);
            }
            (Rule::item_break, _) => {
                marker = child
                    .find_child(Rule::marker)
                    .map(|marker| marker.text()[1..].to_owned())
                    .or(marker);
                scope = scope.and_then(|(condition, reach, count)| {
                    (reach == Reach::List || count == moves.len()).then_some((
                        condition,
                        Reach::List,
                        count,
                    ))
                });
            }
            (Rule::precondition, _) => {
                let condition = build_guard(&child)?;
                scope = Some((child.to_phrase(condition), Reach::Move, moves.len()));
            }
            (Rule::alternative, _) => {
                let condition = find_condition(&moves.last()?.value)?.negate()?;
                scope = Some((child.to_phrase(condition), Reach::Move, moves.len()));
            }
            (Rule::prohibition, Some((_, _, count))) => {
                let reference = build_reference(&child)?;
                moves[*count..]
                    .iter()
                    .all(|listed| !reference.matches_move(&listed.value))
                    .then_some(())?;
            }
            (Rule::prohibition, None) => return None,
            (Rule::EOI, _) => {}
            (Rule::first_step, _) => {
                let mut steps = children.get(index + 1)?.descendants();
                steps.any(|step| step.rule() == Rule::sequel).then_some(())?;
            }
            _ => {
                let mut built = build_item(&child, &mut previous_target)?;
                // In `A или B, а затем C или D`, either step may have alternatives.
                if built.iter().any(|listed| is_two_step(&listed.value)) {
                    (built.len() == 1 && is_delimited(&children, index)).then_some(())?;
                }
                for Phrase { value, span } in &mut built {
                    (value.marker, value.player) = (marker.clone(), player);
                    if let Some((condition, reach, count)) = &scope {
                        (*reach != Reach::Move || *count == moves.len()).then_some(())?;
                        value.annotations.push(Annotation::Condition(condition.value.clone()));
                        *span =
                            if *count == moves.len() { condition.span.join(*span) } else { *span };
                    }
                }
                moves.extend(built);
            }
        }
    }
    Some(moves)
}

fn is_two_step(listed: &Move) -> bool {
    matches!(&listed.effect, Effect::Changes(changes) if adds_before_scaling(changes))
}

/// Whether the move at `index` of `children` opens a list item or follows `сначала`, and ends the item.
fn is_delimited(children: &[Node], index: usize) -> bool {
    use Rule::{EOI, alternative, first_step, item_break, moves_head, precondition};
    children[..index].last().is_none_or(|previous| {
        matches!(previous.rule(), moves_head | item_break | precondition | alternative | first_step)
    }) && children.get(index + 1).is_none_or(|next| matches!(next.rule(), item_break | EOI))
}

fn find_condition(listed: &Move) -> Option<&Condition> {
    let conditions = listed.annotations.iter().filter_map(|annotation| match annotation {
        Annotation::Condition(condition) => Some(condition),
        _ => None,
    });
    conditions.exactly_one().ok()
}

//! Merges the lists of moves with the notes about them, and writes a line for each move.

use itertools::Itertools;

use super::document::Document;
use crate::diagnostic::{Ambiguity, Problem, RulePart};
use crate::phrases::Game;
use crate::phrases::model::{
    Annotation, Condition, Effect, Move, Phrase, Predicate, Property, Rule, Target,
};
use crate::phrases::notation::format_move;

/// The most moves in a statement. Each is compared with all the others.
const MAX_MOVES: usize = 50;

/// Returns the moves that it has written.
pub fn write_moves(
    rules: &[Phrase<Rule>],
    game: &Game,
    document: &mut Document,
) -> Vec<Phrase<Move>> {
    let mut moves = collect_moves(rules, document);
    if !has_tie_rule(rules, &moves) && is_tie_symmetric(rules, &moves) {
        for listed in &mut moves {
            listed
                .value
                .annotations
                .extend(compares_heaps(&listed.value).then_some(Annotation::IncludesTie));
        }
    }
    if moves.is_empty() {
        document.report_missing(RulePart::Moves);
    } else if moves.len() > MAX_MOVES {
        document.diagnostics.push(Problem::StatementTooLarge.into());
        return Vec::new();
    }
    for Phrase { value, span } in &moves {
        let player =
            value.player.map(|player| format!("{}: ", game.names[game.resolve_player(player)]));
        let text =
            format_move(value, game.heap_count).map(|text| player.unwrap_or_default() + &text);
        document.push_statement("moves", text, *span);
    }
    if !document.has_unread_sentence() {
        check_moves(rules, &moves, document);
    }
    moves
}

fn collect_moves(rules: &[Phrase<Rule>], document: &mut Document) -> Vec<Phrase<Move>> {
    let mut moves = Vec::<Phrase<Move>>::new();
    for Phrase { value, span } in rules {
        match value {
            Rule::Moves { is_complete: true, .. } if !moves.is_empty() => {
                document.report_contradiction(*span, moves[0].span)
            }
            Rule::Moves { moves: listed, .. } => moves.extend(listed.iter().cloned()),
            Rule::MoveNote(reference, annotation) => {
                let referred =
                    moves.iter_mut().filter(|listed| reference.matches_move(&listed.value));
                let count = referred
                    .map(|listed| listed.value.annotations.push(annotation.clone()))
                    .count();
                // A limit counts one move, so it cannot be shared by several.
                if count == 0 || count > 1 && matches!(annotation, Annotation::Limit { .. }) {
                    document.report_ambiguity(Ambiguity::Scope, *span);
                }
            }
            _ => {}
        }
    }
    moves
}

/// Checks `moves` against what the other rules say about them.
fn check_moves(rules: &[Phrase<Rule>], moves: &[Phrase<Move>], document: &mut Document) {
    let Some(first) = moves.first() else { return };
    for Phrase { value, span } in rules {
        let is_consistent = match *value {
            // A list item may have a move for each of its cases.
            Rule::MoveCount(count) => {
                let markers = moves
                    .iter()
                    .map(|listed| listed.value.marker.as_ref())
                    .collect::<Option<Vec<_>>>();
                count == moves.len()
                    || markers.is_some_and(|markers| markers.iter().unique().count() == count)
            }
            Rule::AnnouncedMoves => {
                rules.iter().any(|rule| matches!(rule.value, Rule::Moves { is_complete: true, .. }))
            }
            Rule::SharedLimit => {
                let annotations = moves.iter().flat_map(|listed| &listed.value.annotations);
                let limits =
                    annotations.filter(|annotation| matches!(annotation, Annotation::Limit { .. }));
                limits.eq([&Annotation::Limit { count: 1, is_per_player: false }])
            }
            Rule::Unchanged(Target::Larger) => {
                moves.iter().all(|listed| has_target(&listed.value, &[Target::Smaller]))
            }
            Rule::Unchanged(Target::Smaller) => {
                moves.iter().all(|listed| has_target(&listed.value, &[Target::Larger]))
            }
            Rule::Unchanged(_) => false,
            _ => true,
        };
        if !is_consistent {
            document.report_contradiction(*span, first.span);
        }
    }
    // A later sentence may be meant to restrict a listed move, and not to add one.
    for [earlier, later] in moves.iter().array_combinations() {
        let includes_player =
            earlier.value.player.is_none_or(|player| later.value.player == Some(player));
        if includes_player
            && earlier.value.effect == later.value.effect
            && earlier.value.annotations.is_empty()
        {
            document.report_ambiguity(Ambiguity::Scope, later.span);
        }
    }
    let comparing_move = moves.iter().find(|listed| compares_heaps(&listed.value));
    if let Some(listed) = comparing_move.filter(|_| !has_tie_rule(rules, moves)) {
        document.report_ambiguity(Ambiguity::Tie, listed.span);
    }
}

/// Whether every change of `listed` has one of the `expected` targets.
fn has_target(listed: &Move, expected: &[Target]) -> bool {
    matches!(&listed.effect, Effect::Changes(changes) if changes.iter().all(|(target, _)| expected.contains(target)))
}

fn compares_heaps(listed: &Move) -> bool {
    has_target(listed, &[Target::Larger, Target::Smaller])
}

/// Whether either of two equal heaps may count as the larger one: no rule tells the heaps apart,
/// so both choices give the same position up to order, and no rule bars a move on either.
fn is_tie_symmetric(rules: &[Phrase<Rule>], moves: &[Phrase<Move>]) -> bool {
    use Target::{Any, Each, Larger, Other, Smaller, Unspecified};
    let is_symmetric_move = |listed: &Phrase<Move>| {
        has_target(&listed.value, &[Unspecified, Any, Each, Other, Larger, Smaller])
            && listed.value.annotations.iter().all(|annotation| match annotation {
                Annotation::Condition(condition) => condition.is_symmetric(),
                _ => true,
            })
    };
    let is_symmetric_rule = |rule: &Phrase<Rule>| match &rule.value {
        Rule::Requirement(condition)
        | Rule::Ending(condition)
        | Rule::Result { ending: Some(condition), .. }
        | Rule::ConditionalResult { condition, .. } => condition.is_symmetric(),
        Rule::Unchanged(_) => false,
        _ => true,
    };
    moves.iter().all(is_symmetric_move) && rules.iter().all(is_symmetric_rule)
}

/// Whether a move or the ending covers equal heaps.
fn has_tie_rule(rules: &[Phrase<Rule>], moves: &[Phrase<Move>]) -> bool {
    let is_tie = |condition: &Condition| matches!(condition, Condition::Test(_, predicate) if *predicate == Predicate::from(Property::EqualHeaps));
    let mut annotations = moves.iter().flat_map(|listed| &listed.value.annotations);
    annotations.any(|annotation| {
        *annotation == Annotation::IncludesTie
            || matches!(annotation, Annotation::Condition(condition) if is_tie(condition))
    }) || rules
        .iter()
        .any(|rule| matches!(&rule.value, Rule::Ending(condition) if is_tie(condition)))
}

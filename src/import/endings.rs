//! Decides when the game is over and who has won, and checks that the statement says so consistently.

use super::document::Document;
use crate::diagnostic::{Ambiguity, RulePart};
use crate::phrases::model::{
    Bound, Condition, Effect, Move, Operation, Phrase, Predicate, Property, Quantity, Rule,
};
use crate::phrases::notation::format_condition;

pub fn write_endings(
    rules: &[Phrase<Rule>],
    moves: &[Phrase<Move>],
    heap_count: usize,
    document: &mut Document,
) {
    let stated = rules.iter().find_map(|rule| match &rule.value {
        Rule::Ending(condition) | Rule::Result { ending: Some(condition), .. } => {
            Some((condition, rule.span))
        }
        _ => None,
    });
    let find_span =
        |expected: Rule| rules.iter().find(|rule| rule.value == expected).map(|rule| rule.span);
    let exhaustion_span = find_span(Rule::Exhaustion);
    let Some((ending, span)) = stated else {
        let is_conditional = |rule: &Phrase<Rule>| {
            matches!(
                rule.value,
                Rule::ConditionalResult { .. } | Rule::Result { is_win: false, .. }
            )
        };
        let has_no_move = find_span(Rule::NoMove).is_some();
        if !has_no_move && exhaustion_span.is_none() || rules.iter().any(is_conditional) {
            document.report_missing(RulePart::Ending);
        } else if !has_no_move && find_span(Rule::Result { is_win: true, ending: None }).is_none() {
            document.report_missing(RulePart::Winner);
        }
        return;
    };
    let ending = Phrase { value: orient_condition(ending, moves), span };
    check_restatements(rules, &ending, heap_count, document);
    let mut results = rules.iter().filter_map(|rule| match rule.value {
        Rule::Result { is_win, .. } => Some((is_win, rule.span)),
        _ => None,
    });
    let (result, exception) = (results.next(), find_exception(rules, document));
    let is_win = result.is_none_or(|(is_win, _)| is_win);
    let conflict = results.find(|&(other, _)| other != is_win).map(|(_, span)| span);
    match (
        result,
        conflict.or(exception.as_ref().filter(|_| !is_win).map(|exception| exception.span)),
    ) {
        (Some((_, span)), Some(conflict)) => document.report_contradiction(conflict, span),
        (None, _)
            if !rules
                .iter()
                .any(|rule| matches!(rule.value, Rule::ConditionalResult { is_win: true, .. })) =>
        {
            document.report_missing(RulePart::Winner)
        }
        _ => {}
    }
    // In the language, a player with no move always loses.
    if let Some(exhaustion_span) = exhaustion_span.filter(|_| !is_win) {
        document.report_ambiguity(Ambiguity::Scope, exhaustion_span);
    }
    // An ending by itself needs no parentheses.
    let text = format_condition(&ending.value, heap_count, None).map(|text| {
        text.strip_circumfix('(', ')')
            .filter(|inner| !inner.contains('('))
            .map_or(text.clone(), str::to_owned)
    });
    document.push_statement(if is_win { "end" } else { "lose" }, text, span);
    if let Some(exception) = exception {
        let has_extra_move = rules.iter().any(|rule| rule.value == Rule::ExtraMove);
        let text = format_overshoot(&exception.value, &ending.value, heap_count, has_extra_move);
        document.push_statement("overshoot", text, exception.span);
    }
}

/// Turns `достигает 40` into a bound, where every move goes one way.
fn orient_condition(condition: &Condition, moves: &[Phrase<Move>]) -> Condition {
    let is_growing = |listed: &Phrase<Move>| match &listed.value.effect {
        Effect::Changes(changes) => changes.iter().all(|(_, operation)| {
            matches!(
                operation,
                Operation::Add(_)
                    | Operation::Multiply(_)
                    | Operation::Fraction { is_added: true, .. }
            )
        }),
        Effect::Formula(text) => text == "pass",
    };
    match *condition {
        Condition::Test(quantity, Predicate::Reaches(value))
            if quantity != Quantity::Difference && moves.iter().all(is_growing) =>
        {
            Condition::Test(
                quantity,
                Predicate::Bound(Bound { value, is_lower: true, is_strict: false }),
            )
        }
        _ => condition.clone(),
    }
}

/// Reports each other phrase about the ending that gives another quantity or bound.
fn check_restatements(
    rules: &[Phrase<Rule>],
    ending: &Phrase<Condition>,
    heap_count: usize,
    document: &mut Document,
) {
    let has_explicit_total = rules.iter().any(|rule| rule.value == Rule::ExplicitTotal);
    for Phrase { value, span } in rules.iter().filter(|rule| rule.span != ending.span) {
        let is_consistent = match (value, &ending.value) {
            (
                Rule::Restatement { quantity, allows_total, predicates },
                Condition::Test(expected_quantity, expected),
            ) => {
                let is_total =
                    *allows_total && has_explicit_total && *expected_quantity == Quantity::Total;
                (is_total || is_same_quantity(*quantity, *expected_quantity, heap_count))
                    && predicates.iter().all(|predicate| is_same_predicate(*predicate, *expected))
            }
            (Rule::Ending(condition) | Rule::Result { ending: Some(condition), .. }, expected) => {
                match (condition, expected) {
                    (
                        Condition::Test(quantity, predicate),
                        Condition::Test(expected_quantity, expected),
                    ) => {
                        is_same_quantity(*quantity, *expected_quantity, heap_count)
                            && is_same_predicate(*predicate, *expected)
                    }
                    _ => condition == expected,
                }
            }
            (Rule::Restatement { predicates, .. }, _) => predicates.is_empty(),
            _ => true,
        };
        if !is_consistent {
            document.report_contradiction(*span, ending.span);
        }
    }
}

fn is_same_quantity(quantity: Quantity, expected: Quantity, heap_count: usize) -> bool {
    heap_count == 1 || quantity == Quantity::Unspecified || quantity == expected
}

fn is_same_predicate(predicate: Predicate, expected: Predicate) -> bool {
    match (predicate, expected) {
        (Predicate::Bound(bound), Predicate::Bound(expected)) => {
            (bound.is_lower, bound.to_inclusive()) == (expected.is_lower, expected.to_inclusive())
        }
        (Predicate::Reaches(value), Predicate::Bound(expected)) => value == expected.to_inclusive(),
        (Predicate::Reaches(value), _) => expected == Property::Equal(value).into(),
        _ => predicate == expected,
    }
}

/// The condition under which the player who ends the game loses.
fn find_exception(rules: &[Phrase<Rule>], document: &mut Document) -> Option<Phrase<Condition>> {
    let mut conditionals = rules.iter().filter_map(|rule| match &rule.value {
        Rule::ConditionalResult { condition, is_win } => Some((
            if *is_win { condition.negate() } else { Some(condition.clone()) },
            *is_win,
            rule.span,
        )),
        _ => None,
    });
    let otherwise = rules.iter().find(|rule| rule.value == Rule::Otherwise).map(|rule| rule.span);
    let (first, second) = (conditionals.next(), conditionals.next());
    let unclear_span = match (first, second, otherwise) {
        (None, _, None) => return None,
        (Some((Some(value), is_win, span)), None, _) if is_win == otherwise.is_some() => {
            return Some(Phrase { value, span });
        }
        // `Если не более 60, побеждает он. Если больше 60, побеждает противник.`
        (Some((Some(value), true, span)), Some((Some(other), false, _)), None)
            if value == other && conditionals.next().is_none() =>
        {
            return Some(Phrase { value, span });
        }
        (Some((.., span)), ..) | (None, _, Some(span)) => span,
    };
    if !document.has_unread_sentence() {
        document.report_ambiguity(Ambiguity::Scope, unclear_span);
    }
    None
}

/// The exam counts a move for the opponent where a threshold is overshot. For any other condition,
/// the statement must say so.
fn format_overshoot(
    exception: &Condition,
    ending: &Condition,
    heap_count: usize,
    has_extra_move: bool,
) -> Result<String, Ambiguity> {
    let (
        &Condition::Test(quantity, predicate),
        &Condition::Test(ending_quantity, ending_predicate),
    ) = (exception, ending)
    else {
        return Err(Ambiguity::Quantity);
    };
    let quantity = if quantity == Quantity::Unspecified { ending_quantity } else { quantity };
    // The game is over only from the lower end of `от 45 до 70`.
    let predicate = match (predicate, ending_predicate) {
        (
            Predicate::Property { property: Property::Between(low, value), is_negated: true },
            Predicate::Bound(threshold),
        ) if threshold.is_lower
            && threshold.to_inclusive() == low
            && is_same_quantity(quantity, ending_quantity, heap_count) =>
        {
            Predicate::Bound(Bound { value, is_lower: true, is_strict: true })
        }
        _ => predicate,
    };
    let text = format_condition(&Condition::Test(quantity, predicate), heap_count, None)?;
    match (predicate, ending_predicate) {
        (Predicate::Bound(bound), Predicate::Bound(threshold))
            if is_same_quantity(quantity, ending_quantity, heap_count) =>
        {
            let is_beyond = bound.is_lower == threshold.is_lower
                && (bound.to_inclusive() > threshold.to_inclusive()) == bound.is_lower;
            is_beyond.then_some(text).ok_or(Ambiguity::Contradiction)
        }
        _ if has_extra_move => {
            Ok(format!("{} and {text}", format_condition(ending, heap_count, None)?))
        }
        _ => Err(Ambiguity::ExtraMove),
    }
}

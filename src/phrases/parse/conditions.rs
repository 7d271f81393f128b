//! Builds conditions on a position.

use itertools::Itertools;

use super::node::{Node, Rule};
use crate::phrases::model::{Bound, Condition, Predicate, Property, Quantity};

/// A test that names no quantity is about that of the test before it.
pub fn build_condition(node: &Node) -> Option<Condition> {
    let (mut tests, mut quantity) = (Vec::new(), Quantity::Unspecified);
    // `при этом` has the same term as `но`, but opens another clause.
    let has_clause_break =
        node.get_terms().iter().any(|term| term.text == "но" && term.word != "но");
    (!has_clause_break || node.filter_children(Rule::test).count() == 1).then_some(())?;
    let is_conjunction = !node.has_child(Rule::disjunction);
    for test in node.filter_children(Rule::test) {
        quantity = Some(build_quantity(&test)?)
            .filter(|&own| own != Quantity::Unspecified)
            .unwrap_or(quantity);
        match (test.find_child(Rule::relation), test.find_child(Rule::predicate)) {
            (Some(relation), _) => tests.push(Condition::Formula(relation.to_source())),
            // `не кратно ни двум, ни трём`
            (_, Some(predicate)) if predicate.text().contains("ни ") => {
                (is_conjunction && predicate.has_child(Rule::negation)).then_some(())?;
                for divisor in predicate.list_numbers()? {
                    tests.push(Condition::Test(
                        quantity,
                        Predicate::from(Property::Multiple(divisor)).negate()?,
                    ));
                }
            }
            (_, Some(predicate)) => {
                tests.push(Condition::Test(quantity, build_predicate(&predicate)?))
            }
            (None, None) => tests.push(Condition::Test(quantity, Property::Equal(0).into())),
        }
        // A test of the largest heap equals that of some heap only for a lower bound.
        let is_lower_bound = matches!(
            tests.last()?,
            Condition::Test(
                _,
                Predicate::Reaches(_) | Predicate::Bound(Bound { is_lower: true, .. })
            )
        );
        (is_lower_bound || !node.descendants().any(|inner| inner.rule() == Rule::largest_heap))
            .then_some(())?;
    }
    Some(if tests.len() == 1 {
        tests.remove(0)
    } else {
        Condition::Compound { tests, is_conjunction }
    })
}

/// The quantity that the children of `node` name together. `в кучах` alone is their total.
pub fn build_quantity(node: &Node) -> Option<Quantity> {
    let quantities = node.children().filter_map(|child| match child.rule() {
        Rule::total => Some(Quantity::Total),
        Rule::in_pronoun if child.has_word(&["них"]) => Some(Quantity::Total),
        Rule::product => Some(Quantity::Product),
        Rule::difference => Some(Quantity::Difference),
        Rule::distance => Some(Quantity::Distance),
        Rule::some_heap | Rule::largest_heap | Rule::one_heap => Some(Quantity::SomeHeap),
        Rule::every_heap => Some(Quantity::EveryHeap),
        Rule::ordinal => child.to_index().map(Quantity::Heap),
        _ => None,
    });
    match quantities.dedup().at_most_one().ok()? {
        Some(quantity) => Some(quantity),
        // `в обеих кучах` may also mean in each.
        None if node.has_child(Rule::in_both_heaps) => None,
        None if node.has_child(Rule::in_heaps) => Some(Quantity::Total),
        None => Some(Quantity::Unspecified),
    }
}

pub fn build_predicate(node: &Node) -> Option<Predicate> {
    let kind = node.children().find(|child| !matches!(child.rule(), Rule::number | Rule::negation));
    let bound = |value, is_lower, is_strict| Predicate::Bound(Bound { value, is_lower, is_strict });
    let kind = kind.map(|kind| (kind.rule(), kind.text()));
    let predicate = match (kind, &node.list_numbers()?[..]) {
        (None, &[low, high]) => Property::Between(low, high).into(),
        (Some((Rule::or_beyond, word)), &[value]) => bound(value, word != "менее", false),
        (Some((_, "некратно")), &[divisor @ (1..)]) => {
            Predicate::from(Property::Multiple(divisor)).negate()?
        }
        (Some((Rule::multiple, _)), &[divisor @ (1..)]) => Property::Multiple(divisor).into(),
        (Some((Rule::last_digit, _)), &[digit @ 0..=9]) => Property::LastDigit(digit).into(),
        (Some((Rule::comparison | Rule::sign_comparison, words)), &[value]) => match words {
            "более" | "более чем" | "превышать" | ">" => {
                bound(value, true, true)
            }
            "менее" | "менее чем" | "<" => bound(value, false, true),
            "более или равно"
            | "равно или более"
            | "достигать или превышать"
            | "равно или превышать"
            | "хотя"
            | "минимальный"
            | ">=" => bound(value, true, false),
            "менее или равно" | "равно или менее" | "<=" => {
                bound(value, false, false)
            }
            "достигать" | "достигать значение" => {
                Predicate::Reaches(value)
            }
            "!=" => Predicate::from(Property::Equal(value)).negate()?,
            _ => Property::Equal(value).into(),
        },
        (Some((Rule::other_comparison, words)), []) if words.starts_with("более") => {
            Property::AboveOtherHeap.into()
        }
        (Some((Rule::other_comparison, _)), []) => Property::BelowOtherHeap.into(),
        (Some((_, "четный")), []) => Property::Multiple(2).into(),
        (Some((_, "нечетный")), []) => Predicate::from(Property::Multiple(2)).negate()?,
        (Some((_, "простой")), []) => Property::Prime.into(),
        (Some((_, "равно")), []) => Property::EqualHeaps.into(),
        (Some((_, "двузначный")), []) => Property::Between(10, 99).into(),
        _ => return None,
    };
    if node.has_child(Rule::negation) { predicate.negate() } else { Some(predicate) }
}

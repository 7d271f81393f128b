//! Builds what qualifies a move: its condition, its rounding and its limit.

use super::conditions::build_condition;
use super::node::{Node, Rule};
use crate::phrases::model::{Annotation, Condition, Predicate, Property};

/// The condition of a move. Returns `None` if it may be about the position after the move, which
/// `if` cannot test.
pub fn build_guard(node: &Node) -> Option<Condition> {
    build_condition(&node.find_child(Rule::condition)?).filter(|_| !node.describes_result())
}

pub fn is_annotation(node: &Node) -> bool {
    matches!(node.rule(), Rule::rounding | Rule::postcondition | Rule::limit)
}

pub fn denies_multiple(condition: &Condition) -> bool {
    matches!(
        condition,
        Condition::Test(
            _,
            Predicate::Property { property: Property::Multiple(_), is_negated: true }
        )
    )
}

pub fn build_annotation(node: &Node) -> Option<Annotation> {
    Some(match node.rule() {
        Rule::postcondition | Rule::parity_restriction => Annotation::Condition(build_guard(node)?),
        Rule::limit => Annotation::Limit {
            count: node.list_numbers()?.pop()?,
            is_per_player: node.has_child(Rule::per_player),
        },
        _ => Annotation::Rounding {
            is_up: node.children().any(|word| matches!(word.text(), "более" | "вверх")),
            is_of_remainder: node.has_child(Rule::remainder),
            divisor: match node.find_child(Rule::inexact) {
                Some(inexact) => inexact.list_numbers()?.pop(),
                None => node.has_child(Rule::odd_count).then_some(2),
            },
        },
    })
}

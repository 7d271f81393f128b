//! Builds references to moves that are listed elsewhere, and matches them.

use super::node::{Node, Rule};
use super::operations::get_verb_operation;
use crate::phrases::model::{Effect, Move, MoveReference, Operation};

pub fn build_reference(node: &Node) -> Option<MoveReference> {
    let child = node.children().next().unwrap_or(node.clone());
    Some(match child.rule() {
        Rule::verb => MoveReference::Operation(
            match (get_verb_operation(child.text())?, node.find_child(Rule::factor)) {
                (operation, None) => operation,
                (Operation::Add(_), Some(amount)) => Operation::Add(amount.to_source()),
                (Operation::Subtract(_), Some(amount)) => Operation::Subtract(amount.to_source()),
                _ => return None,
            },
        ),
        _ => MoveReference::Marker(child.text().trim_start_matches('#').to_owned()),
    })
}

impl MoveReference {
    pub fn matches_move(&self, listed: &Move) -> bool {
        let is_match = |reference: &Operation, operation: &Operation| match (reference, operation) {
            (Operation::Add(expected), Operation::Add(operand))
            | (Operation::Subtract(expected), Operation::Subtract(operand))
            | (Operation::Multiply(expected), Operation::Multiply(operand))
            | (Operation::Divide(expected), Operation::Divide(operand)) => {
                expected.is_empty() || expected == operand
            }
            _ => false,
        };
        match (self, &listed.effect) {
            (Self::All, _) => true,
            (Self::Marker(marker), _) => listed.marker.as_ref() == Some(marker),
            (Self::Operation(reference), Effect::Changes(changes)) => {
                changes.iter().any(|(_, operation)| is_match(reference, operation))
            }
            (Self::Operation(_), Effect::Formula(_)) => false,
        }
    }
}

//! Builds the rule of a sentence that adds a move to the list, or says more about a listed one.

use itertools::Itertools;

use super::annotations::build_annotation;
use super::effects::{build_item, build_target};
use super::node::{Node, Rule};
use super::references::build_reference;
use crate::phrases::model::{
    Annotation, Condition, Effect, Move, MoveReference, Operation, Property, Quantity,
    Rule as GameRule, Target,
};

pub fn build_move_note(node: &Node) -> Option<GameRule> {
    let last = node.children().last()?;
    Some(match last.rule() {
        Rule::super_move => {
            let limit = Annotation::Limit {
                count: node.list_numbers()?.pop()?,
                is_per_player: node.has_child(Rule::per_player),
            };
            let pass = Move {
                effect: Effect::Formula("pass".to_owned()),
                annotations: vec![limit],
                marker: None,
                player: None,
            };
            GameRule::Moves { moves: vec![node.to_phrase(pass)], is_complete: false }
        }
        Rule::arithmetic | Rule::pass => {
            let limit = Annotation::Limit {
                count: node.list_numbers()?.pop()?,
                is_per_player: node.has_child(Rule::per_player),
            };
            let mut extra =
                build_item(&last, &mut Target::Unspecified)?.into_iter().exactly_one().ok()?;
            extra.value.annotations.push(limit);
            GameRule::Moves { moves: vec![extra], is_complete: false }
        }
        Rule::integer_division => GameRule::MoveNote(
            MoveReference::Operation(Operation::Divide(
                last.list_numbers()?.iter().all_equal_value().ok()?.to_string(),
            )),
            Annotation::FLOOR,
        ),
        Rule::divisor_move => {
            let effect = Effect::Formula(format_divisor_move(&last)?);
            let listed = Move { effect, annotations: Vec::new(), marker: None, player: None };
            GameRule::Moves { moves: vec![node.to_phrase(listed)], is_complete: false }
        }
        Rule::empty_heap => {
            let is_empty = Condition::Test(Quantity::Unspecified, Property::Equal(0).into());
            GameRule::MoveNote(MoveReference::All, Annotation::Condition(is_empty.negate()?))
        }
        Rule::shared_limit => GameRule::SharedLimit,
        Rule::tie_target => GameRule::MoveNote(
            node.find_child(Rule::verb)
                .map_or(Some(MoveReference::All), |verb| build_reference(&verb))?,
            Annotation::IncludesTie,
        ),
        Rule::target => GameRule::Unchanged(build_target(Some(last), Target::Unspecified)?),
        Rule::rounding => GameRule::MoveNote(
            MoveReference::Operation(Operation::Divide(String::new())),
            build_annotation(&last)?,
        ),
        _ => {
            let mut annotation = build_annotation(&last)?;
            if let Annotation::Limit { is_per_player, .. } = &mut annotation {
                *is_per_player |= node.has_child(Rule::per_player);
            }
            let reference = build_reference(&node.find_child(Rule::move_reference)?)?;
            // `брать можно только чётное число` is about the amount.
            let is_scaling = matches!(
                reference,
                MoveReference::Operation(Operation::Multiply(_) | Operation::Divide(_))
            );
            (is_scaling || last.rule() != Rule::parity_restriction).then_some(())?;
            GameRule::MoveNote(reference, annotation)
        }
    })
}

/// The source text of a `divisor_move`, whose amount is the divisor or the quotient.
fn format_divisor_move(node: &Node) -> Option<String> {
    node.descendants().all(|inner| inner.rule() != Rule::player).then_some(())?;
    let names = node.filter_children(Rule::variable).map(|name| name.text()).collect_vec();
    let (&divisor, heap_names) = names.split_last()?;
    let heap_name = heap_names.iter().dedup().at_most_one().ok()?;
    (divisor.len() == 1 && heap_name != Some(&divisor)).then_some(())?;
    let amount = match node.find_child(Rule::formula)?.text() {
        amount if amount == divisor => divisor.to_owned(),
        amount if amount == format!("{} / {divisor}", heap_name?) => format!("it/{divisor}"),
        _ => return None,
    };
    let sign = match node.find_child(Rule::verb)?.text() {
        "добавить" => '+',
        "убрать" => '-',
        _ => return None,
    };
    let guard = match node.find_child(Rule::relation) {
        Some(relation) => {
            let mut names = relation.descendants().filter(|inner| inner.rule() == Rule::variable);
            names
                .all(|name| name.text() == divisor || Some(&name.text()) == heap_name)
                .then_some(())?;
            let to_source = |word| if Some(&word) == heap_name { "it" } else { word };
            format!(" if {}", relation.text().split(' ').map(to_source).join(" "))
        }
        None => String::new(),
    };
    Some(format!("{sign}{amount} for {divisor} in divisors(it){guard}"))
}

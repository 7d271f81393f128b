//! Builds the operation that a verb and its amount name.

use super::annotations::is_annotation;
use super::node::{Node, Rule};
use crate::phrases::model::Operation;

/// The operation of `verb` with each amount of `operands`. The preposition decides between `на 3`
/// and `в 3 раза`.
pub fn build_operations(verb: &str, operands: &Node) -> Option<Vec<Operation>> {
    let (mut operations, mut has_preposition) = (Vec::new(), false);
    let is_amount = |child: &Node| {
        !is_annotation(child)
            && !matches!(child.rule(), Rule::target | Rule::verb | Rule::operands | Rule::change)
    };
    for amount in operands.children().filter(is_amount) {
        has_preposition |= amount.rule() == Rule::preposition;
        let operand = match amount.rule() {
            Rule::preposition => continue,
            Rule::times => {
                let operation = match verb {
                    "увеличить" | "умножить" => Operation::Multiply,
                    "уменьшить" => Operation::Divide,
                    _ => return None,
                };
                let adverb =
                    ["вдвое", "втрое", "вчетверо"].iter().position(|word| *word == amount.text());
                let factors = amount.children().map(|factor| factor.to_source());
                operations.extend(
                    factors.chain(adverb.map(|index| (index + 2).to_string())).map(operation),
                );
                has_preposition = false;
                continue;
            }
            Rule::fraction => {
                let is_added = match (verb, has_preposition) {
                    ("добавить", false) | ("увеличить", true) => true,
                    ("убрать", false) | ("уменьшить", true) => false,
                    _ => return None,
                };
                operations.push(build_fraction(&amount, is_added)?);
                continue;
            }
            Rule::amount_range => {
                let maximum = amount.find_child(Rule::max_amount)?.children().next()?;
                let maximum = match maximum.rule() {
                    Rule::own_size => "it".to_owned(),
                    Rule::part => format!("(it/{})", get_denominator(&maximum)?),
                    _ => maximum.to_number()?.to_string(),
                };
                format!("{}..{maximum}", amount.get_count()?)
            }
            Rule::square if verb == "возвести" => {
                operations.push(Operation::Multiply("it".to_owned()));
                continue;
            }
            Rule::other_heap => "other".to_owned(),
            Rule::same_amount if verb == "добавить" => "it".to_owned(),
            Rule::any_amount if verb == "убрать" => "1..it".to_owned(),
            Rule::factor => amount.to_source(),
            _ => return None,
        };
        operations.push(match (verb, has_preposition) {
            ("добавить", false) | ("увеличить", true) => Operation::Add(operand),
            ("убрать", false) | ("уменьшить", true) => Operation::Subtract(operand),
            ("умножить", true) => Operation::Multiply(operand),
            ("разделить", true) => Operation::Divide(operand),
            _ => return None,
        });
    }
    match (verb, operations.is_empty()) {
        ("удвоить" | "утроить", true) => Some(vec![get_verb_operation(verb)?]),
        (_, is_empty) => (!is_empty).then_some(operations),
    }
}

fn get_denominator(part: &Node) -> Option<i64> {
    (2..)
        .zip(["половина", "треть", "четверть"])
        .find_map(|(value, word)| (word == part.text()).then_some(value))
}

fn build_fraction(node: &Node, is_added: bool) -> Option<Operation> {
    let denominator = get_denominator(&node.find_child(Rule::part)?)?;
    let numerator = node.list_numbers()?.pop().unwrap_or(1);
    (1..denominator).contains(&numerator).then_some(Operation::Fraction {
        is_added,
        numerator,
        denominator,
    })
}

/// The operation that `verb` names by itself, as in `удвоение`.
pub fn get_verb_operation(verb: &str) -> Option<Operation> {
    Some(match verb {
        "удвоить" => Operation::Multiply("2".to_owned()),
        "утроить" => Operation::Multiply("3".to_owned()),
        "добавить" => Operation::Add(String::new()),
        "убрать" => Operation::Subtract(String::new()),
        "умножить" => Operation::Multiply(String::new()),
        "разделить" => Operation::Divide(String::new()),
        _ => return None,
    })
}

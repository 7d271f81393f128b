//! Builds the moves of one list item: which heaps they change, and how.

use itertools::Itertools;

use super::annotations::{build_annotation, denies_multiple, is_annotation};
use super::node::{Node, Rule};
use super::operations::build_operations;
use crate::phrases::model::{Annotation, Effect, Move, Operation, Phrase, Target};

fn create_move(node: &Node, effect: Effect) -> Option<Phrase<Move>> {
    let annotations = node.children().filter(is_annotation);
    let annotations: Vec<_> =
        annotations.map(|child| build_annotation(&child)).collect::<Option<_>>()?;
    // In `с округлением вниз, если число нечётно`, the condition may be that of the rounding.
    let is_unclear = |pair: &[Annotation; 2]| matches!(pair, [Annotation::Rounding { .. }, Annotation::Condition(condition)] if denies_multiple(condition));
    (!annotations.array_windows().any(is_unclear)).then_some(())?;
    Some(node.to_phrase(Move { effect, annotations, marker: None, player: None }))
}

pub fn build_item(node: &Node, previous_target: &mut Target) -> Option<Vec<Phrase<Move>>> {
    let create_formula = |text: String| create_move(node, Effect::Formula(text));
    match node.rule() {
        Rule::pass => Some(vec![create_formula("pass".to_owned())?]),
        Rule::any_factor => {
            let target = build_target(node.find_child(Rule::target), *previous_target)?;
            matches!(target, Target::Unspecified | Target::Any).then_some(())?;
            let max_increase = node.get_count()?;
            let text = format!("+k*it for k in 1..{max_increase} if k*it <= {max_increase}");
            Some(vec![create_formula(text)?])
        }
        Rule::shorthand => {
            let change = (build_target(None, *previous_target)?, build_shorthand(node)?);
            Some(vec![create_move(node, Effect::Changes(vec![change]))?])
        }
        Rule::halving => {
            let change = (build_target(None, *previous_target)?, Operation::Divide("2".to_owned()));
            Some(vec![create_move(node, Effect::Changes(vec![change]))?])
        }
        Rule::floor_division => {
            let operation = Operation::Divide(node.get_count()?.to_string());
            let change = (build_target(None, *previous_target)?, operation);
            let mut division = create_move(node, Effect::Changes(vec![change]))?;
            division.value.annotations.push(Annotation::FLOOR);
            Some(vec![division])
        }
        Rule::transfer => {
            let [source, destination] = node.filter_children(Rule::target).collect_array()?;
            (source.text().starts_with("из ") && destination.text().starts_with("в "))
                .then_some(())?;
            let source = build_target(Some(source), *previous_target)?;
            let addition = (build_target(Some(destination), source)?, Operation::AddRemoved);
            *previous_target = source;
            let removals = build_operations("убрать", node)?.into_iter();
            let effects =
                removals.map(|removal| Effect::Changes(vec![(source, removal), addition.clone()]));
            effects.map(|effect| create_move(node, effect)).collect()
        }
        Rule::scaling => {
            let target = node.find_child(Rule::operands)?.find_child(Rule::target);
            let target = build_target(target, *previous_target)?;
            *previous_target = target;
            let operations = build_operations(node.find_child(Rule::verb)?.text(), node)?;
            let effects =
                operations.into_iter().map(|operation| Effect::Changes(vec![(target, operation)]));
            effects.map(|effect| create_move(node, effect)).collect()
        }
        Rule::comparative_move => {
            let verb = if node.find_child(Rule::change)?.text() == "более" {
                "увеличить"
            } else {
                "уменьшить"
            };
            let operation = build_operations(verb, node)?.into_iter().exactly_one().ok()?;
            let change = (build_target(None, *previous_target)?, operation);
            Some(vec![create_move(node, Effect::Changes(vec![change]))?])
        }
        Rule::replacement if !node.has_child(Rule::assignment) && !node.has_child(Rule::update) => {
            let change = (Target::Any, Operation::Add("other".to_owned()));
            Some(vec![create_move(node, Effect::Changes(vec![change]))?])
        }
        Rule::replacement => {
            let assignments = node.children().filter_map(|child| format_assignment(&child));
            Some(vec![create_formula(match assignments.exactly_one() {
                Ok(assignment) => assignment,
                Err(mut assignments) => format!("({})", assignments.join(", ")),
            })?])
        }
        Rule::translation => {
            let mut tuples = node.filter_children(Rule::tuple);
            (tuples.next()?.text() == "(x,y)").then_some(())?;
            tuples.map(|tuple| create_move(&tuple, Effect::Formula(tuple.to_source()))).collect()
        }
        _ => build_arithmetic(node, previous_target),
    }
}

fn build_shorthand(node: &Node) -> Option<Operation> {
    let operation = if node.text().starts_with('+') { Operation::Add } else { Operation::Multiply };
    Some(operation(node.get_count()?.to_string()))
}

/// The source text of an `assignment` or an `update`; `None` for any other `node`.
fn format_assignment(node: &Node) -> Option<String> {
    if node.rule() == Rule::assignment {
        return Some(node.children().map(|side| side.to_source()).join(" = "));
    }
    let [verb, variable, operand] =
        node.children().collect_array().filter(|_| node.rule() == Rule::update)?;
    let operator = match verb.text() {
        "увеличить" => '+',
        "уменьшить" => '-',
        _ => '*',
    };
    Some(format!("{0} = {0} {operator} {1}", variable.to_source(), operand.to_source()))
}

/// A move for each amount that follows one verb.
fn build_arithmetic(node: &Node, previous_target: &mut Target) -> Option<Vec<Phrase<Move>>> {
    let (verb, mut moves) = (node.find_child(Rule::verb)?, Vec::new());
    for (index, effects) in node.filter_children(Rule::effects).enumerate() {
        let mut alternatives = Vec::new();
        let verbs = [
            verb.text(),
            effects.find_child(Rule::verb).map_or(verb.text(), |second| second.text()),
        ];
        for (operands, verb) in effects.filter_children(Rule::operands).zip(verbs) {
            let target = build_target(operands.find_child(Rule::target), *previous_target)?;
            let operations = build_operations(verb, &operands)?;
            alternatives
                .push(operations.into_iter().map(|operation| (target, operation)).collect_vec());
            *previous_target = target;
        }
        if let Some(sequel) = effects.find_child(Rule::sequel) {
            append_sequel(&mut alternatives[0], &sequel)?;
            // A condition after the steps may be about the heap between them.
            (!adds_before_scaling(&alternatives[0]) || !effects.has_child(Rule::postcondition))
                .then_some(())?;
        }
        // The size of the heap restricts nothing only for a removal.
        (!effects.has_child(Rule::within_heap) || verbs == ["убрать"; 2]).then_some(())?;
        if let Some(shorthand) = effects.find_child(Rule::shorthand) {
            let (_, operation) = alternatives.iter().flatten().exactly_one().ok()?;
            (*operation == build_shorthand(&shorthand)?).then_some(())?;
        }
        (alternatives.len() == 1 || alternatives.iter().all(|changes| changes.len() == 1))
            .then_some(())?;
        for changes in alternatives.into_iter().multi_cartesian_product() {
            let Phrase { value, span } = create_move(&effects, Effect::Changes(changes))?;
            moves.push(Phrase {
                value,
                span: if index == 0 { verb.span().join(span) } else { span },
            });
        }
    }
    Some(moves)
}

pub fn adds_before_scaling(changes: &[(Target, Operation)]) -> bool {
    matches!(changes, [(_, Operation::AddThenScale { .. })])
}

/// Appends the step of `sequel` to the only one of `changes`: an addition or a subtraction to a
/// multiplication, or a multiplication or a division to an addition.
fn append_sequel(changes: &mut [(Target, Operation)], sequel: &Node) -> Option<()> {
    let operands = sequel.find_child(Rule::operands)?;
    let ([(target, first)], [second]) =
        (changes, &build_operations(sequel.find_child(Rule::verb)?.text(), &operands)?[..])
    else {
        return None;
    };
    (build_target(operands.find_child(Rule::target), *target)? == Target::Unspecified)
        .then_some(())?;
    let parse_amount = |amount: &str| amount.parse::<u64>().ok();
    *first = match (&*first, second) {
        (Operation::Multiply(factor), Operation::Add(amount)) => {
            Operation::Multiply(format!("{factor}+{}", parse_amount(amount)?))
        }
        (Operation::Multiply(factor), Operation::Subtract(amount)) => {
            Operation::Multiply(format!("{factor}-{}", parse_amount(amount)?))
        }
        (Operation::Add(amount), Operation::Multiply(factor) | Operation::Divide(factor))
            if parse_amount(factor).is_some() =>
        {
            Operation::AddThenScale {
                addend: parse_amount(amount)?,
                scaling: second.clone().into(),
            }
        }
        _ => return None,
    };
    Some(())
}

/// After a move on one particular heap, a move that names none may be on that heap or on any.
pub fn build_target(node: Option<Node>, previous: Target) -> Option<Target> {
    let Some(kind) = node.and_then(|node| node.children().next()) else {
        return matches!(previous, Target::Unspecified | Target::Any)
            .then_some(Target::Unspecified);
    };
    Some(match kind.rule() {
        Rule::any_heap => Target::Any,
        Rule::each_heap => Target::Each,
        Rule::other => Target::Other,
        Rule::same => previous,
        Rule::ordinal => Target::Heap(kind.to_index()?),
        _ if kind.text().starts_with("более") || kind.text().starts_with("максимальный") => {
            Target::Larger
        }
        _ => Target::Smaller,
    })
}

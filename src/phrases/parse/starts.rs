//! Builds the clauses about the heaps, their start and the range of the unknowns.

use itertools::Itertools;

use super::conditions::build_predicate;
use super::node::{Node, Rule};
use crate::phrases::model::{Clause, Property, Rule as GameRule};
use crate::phrases::notation::format_predicate;

/// The clauses of a `setup`, `start` or `range` node.
pub fn build_start_clauses(node: &Node) -> Option<Vec<Clause>> {
    if node.rule() == Rule::range {
        return build_range(node).map(|ranges| ranges.into_iter().map(Clause::Range).collect());
    }
    let mut clauses = Vec::new();
    let mut starts =
        node.filter_children(Rule::tuple).map(|tuple| tuple.split_tuple()).collect_vec();
    let mut values = Vec::new();
    let heap_indices = node.filter_children(Rule::heap_value).enumerate().map(|(index, heap)| {
        heap.find_child(Rule::ordinal).map_or(Some(index), |ordinal| ordinal.to_index())
    });
    let heap_indices: Vec<_> = heap_indices.collect::<Option<_>>()?;
    heap_indices.iter().copied().sorted().eq(0..heap_indices.len()).then_some(())?;
    node.filter_children(Rule::variable)
        .zip(["x", "y"])
        .all(|(name, expected)| name.text() == expected)
        .then_some(())?;
    for value in node.descendants().filter(|inner| inner.rule() == Rule::value) {
        // In `1 ≤ S ≤ 99` or `S ≥ 3`, the value is the unknown.
        let formulas =
            value.descendants().filter(|inner| inner.rule() == Rule::formula).collect_vec();
        let is_value = |formula: &&Node| formulas.len() == 1 || formula.has_child(Rule::variable);
        let formula = formulas.iter().filter(is_value).exactly_one().ok()?;
        if let Some(interval) = value.find_child(Rule::interval) {
            let [low, high] = interval.list_numbers()?[..] else { return None };
            let unknown = formula.find_child(Rule::variable)?.text();
            (unknown == formula.to_source()).then_some(())?;
            let range = format_predicate(unknown, Property::Between(low, high).into())?;
            clauses.push(Clause::Range(range));
        }
        if let Some(bound) = node.find_child(Rule::own_bound) {
            let predicate = build_predicate(&bound.find_child(Rule::predicate)?)?;
            clauses.push(Clause::Range(format_predicate(formula.text(), predicate)?));
        }
        values.push(formula.to_source());
        clauses.extend(
            value.find_child(Rule::relation).map(|relation| Clause::Range(relation.to_source())),
        );
    }
    let own_ranges = node.descendants().filter(|inner| inner.rule() == Rule::own_range);
    clauses.extend(own_ranges.map(|range| Clause::Range(range.to_source())));
    if !heap_indices.is_empty() {
        values = heap_indices.into_iter().zip(values).sorted().map(|(_, value)| value).collect();
    }
    starts.extend((!values.is_empty()).then_some(values));
    if !starts.is_empty() {
        clauses.insert(0, Clause::Start(starts));
    }
    if node.rule() == Rule::setup {
        clauses.extend(build_setup(node)?.into_iter().map(Clause::Rule));
    }
    Some(clauses)
}

fn build_setup(node: &Node) -> Option<Vec<GameRule>> {
    Some(match node.children().next().map(|child| (child.rule(), child)) {
        Some((Rule::plane, plane)) => {
            plane
                .children()
                .zip(["x", "y"])
                .all(|(name, expected)| name.text() == expected)
                .then_some(())?;
            vec![GameRule::HeapCount(2), GameRule::Plane]
        }
        Some((Rule::pair, pair)) if pair.has_child(Rule::non_negative) => {
            vec![GameRule::HeapCount(2), GameRule::NonNegative]
        }
        Some((Rule::pair, _)) => vec![GameRule::HeapCount(2)],
        Some((Rule::number, _)) => vec![GameRule::HeapCount(node.get_count()?)],
        _ => vec![GameRule::HeapCount(1)],
    })
}

fn build_range(node: &Node) -> Option<Vec<String>> {
    let first = node.children().next()?;
    if first.rule() == Rule::relation {
        return Some(vec![first.to_source()]);
    }
    if first.rule() == Rule::signless_range {
        let (&[low, high], unknown) =
            (&first.list_numbers()?[..], first.find_child(Rule::variable)?)
        else {
            return None;
        };
        return (1..high).contains(&low).then_some(vec![format_predicate(
            unknown.text(),
            Property::Between(low, high).into(),
        )?]);
    }
    if first.rule() == Rule::value_list {
        let variable = first.find_child(Rule::variable)?.to_source();
        return Some(vec![format!("{variable} in ({})", first.list_numbers()?.iter().join(", "))]);
    }
    if let Some(interval) = node.find_child(Rule::interval) {
        let [low, high] = interval.list_numbers()?[..] else { return None };
        return Some(vec![format_predicate(
            &first.to_source(),
            Property::Between(low, high).into(),
        )?]);
    }
    let format_condition =
        |predicate: Node| format_predicate(&first.to_source(), build_predicate(&predicate)?);
    node.filter_children(Rule::predicate).map(format_condition).collect()
}

//! Evaluates one start of a question.

use super::question::StartDomain;
use super::rules::Rules;
use crate::expr::ConcreteArithmetic;

/// The position that some values of the unknowns give, with each reason why it may not count.
pub struct Start {
    pub position: Vec<i64>,
    pub meets_given: bool,
    pub has_negative_heap: bool,
    /// Whether an ending holds. A start with no legal move has not ended, and counts.
    pub has_ended: bool,
}

impl Rules {
    /// The start at these values of the `unknowns` of `domain`; `None` if a coordinate has no value.
    pub fn classify_start(&self, domain: &StartDomain, unknowns: &[i64]) -> Option<Start> {
        let position = domain.position.iter().map(|value| value.evaluate(&[], unknowns).ok());
        let start = self.classify_position(position.collect::<Option<_>>()?);
        Some(Start { meets_given: domain.given.evaluate(&[], unknowns) == Ok(1), ..start })
    }

    /// `position` as a start that no `given` restricts.
    pub fn classify_position(&self, position: Vec<i64>) -> Start {
        Start {
            meets_given: true,
            has_negative_heap: !self.has_valid_heaps(&mut ConcreteArithmetic, &position),
            has_ended: matches!(self.find_ending(&mut ConcreteArithmetic, &position), Ok(Some(_))),
            position,
        }
    }

    /// The position at these values of the `unknowns` of `domain`, if that start counts.
    pub fn evaluate_start(&self, domain: &StartDomain, unknowns: &[i64]) -> Option<Vec<i64>> {
        let start = self.classify_start(domain, unknowns)?;
        (start.is_in_domain() && !start.has_ended).then_some(start.position)
    }
}

impl Start {
    pub fn is_in_domain(&self) -> bool {
        self.meets_given && !self.has_negative_heap
    }
}

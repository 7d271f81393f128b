//! Symbolic terms in the step. Nonlinear ones, such as `S * S` or `S / 2 * 3`, are hash-consed, and
//! are compared by interval arithmetic in a galloping search.

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::validity::ValidityBound;
use crate::base::budget::Budget;
use crate::base::memory;
use crate::expr::affine::AffineFunction;
use crate::expr::bounding_box::find_last_satisfying;
use crate::expr::interval::Interval;
use crate::expr::{Comparison, Function, Operator};

/// The maximum number of operations in a term. It bounds the recursion depth.
const MAX_TERM_SIZE: u64 = 100;
const STEPS_PER_OPERATION: u64 = 70;
/// The steps of hashing a term or a comparison and looking it up.
const LOOKUP_STEPS: u64 = 50;

/// A value as a function of the step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    Constant(i64),
    Affine(AffineFunction),
    Nonlinear(usize),
}

impl Term {
    pub fn to_affine(self) -> Option<AffineFunction> {
        match self {
            Self::Constant(value) => Some(AffineFunction::new(0, value)),
            Self::Affine(affine) => Some(affine),
            Self::Nonlinear(_) => None,
        }
    }
}

/// Interned nonlinear terms.
#[derive(Default)]
pub struct TermTable {
    terms: IndexSet<NonlinearTerm, RandomState>,
    /// For each comparison, the last step at which its latest result holds.
    validity_cache: HashMap<(Comparison, Term, Term), i64>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Operation {
    Binary(Operator, Term, Term),
    Call(Function, Term),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct NonlinearTerm {
    operation: Operation,
    size: u64,
    period: i64,
    /// Whether it is a monotonic function of one affine term, so interval arithmetic is exact.
    is_monotonic: bool,
}

/// Whether a full table of `entry_count` entries can be doubled.
fn can_grow(entry_count: usize, budget: &Budget) -> bool {
    let bytes = 3 * entry_count * size_of::<NonlinearTerm>();
    budget.check_memory_limit(bytes).is_ok() && memory::check_available(bytes).is_ok()
}

impl TermTable {
    pub fn entry_count(&self) -> usize {
        self.terms.len() + self.validity_cache.len()
    }

    /// The index of the result of `operation`; `None` if the term is too large, or the budget or
    /// memory is exhausted.
    pub fn intern(&mut self, operation: Operation, budget: &Budget) -> Option<usize> {
        use Operator::{Add, Divide, DivideUp, Multiply, Subtract};
        let (left, right, modulus) = match operation {
            Operation::Binary(Operator::Remainder, left, right @ Term::Constant(modulus)) => {
                (left, right, modulus)
            }
            Operation::Binary(_, left, right) => (left, right, 1),
            Operation::Call(_, argument) => (argument, Term::Constant(0), 1),
        };
        let size = 1 + self.get_size(left) + self.get_size(right);
        // An operand's rounding must be removed first: until then no stride fixes the remainder.
        let operand_period = self.get_period(left).max(self.get_period(right));
        let period = if operand_period > 1 { operand_period } else { modulus.max(1) };
        let is_monotonic = match operation {
            Operation::Binary(
                Add | Subtract | Multiply | Divide | DivideUp,
                operand,
                Term::Constant(_),
            )
            | Operation::Binary(Add | Subtract | Multiply, Term::Constant(_), operand) => {
                self.is_monotonic(operand)
            }
            _ => false,
        };
        let nonlinear = NonlinearTerm { operation, size, period, is_monotonic };
        budget.charge(LOOKUP_STEPS).ok()?;
        if self.terms.len() == self.terms.capacity() && !can_grow(self.terms.len(), budget) {
            return self.terms.get_index_of(&nonlinear);
        }
        (size <= MAX_TERM_SIZE).then(|| self.terms.insert_full(nonlinear).0)
    }

    /// The last step up to which `comparison` of `left` and `right` has the same result as at
    /// `step`.
    pub fn compute_validity(
        &mut self,
        comparison: Comparison,
        left: Term,
        right: Term,
        step: i64,
        budget: &Budget,
    ) -> ValidityBound {
        _ = budget.charge(LOOKUP_STEPS);
        let cached = self
            .validity_cache
            .get(&(comparison, left, right))
            .copied()
            .filter(|&last| last >= step);
        let last = cached.unwrap_or_else(|| {
            let is_decided = |last| {
                // An exhausted budget is reported by the caller's next charge.
                _ = budget
                    .charge(STEPS_PER_OPERATION * (2 + self.get_size(left) + self.get_size(right)));
                let [left, right] = [left, right]
                    .map(|term| self.evaluate_interval(term, Interval::new(step, last)));
                left.compare(comparison, right) != Interval::MAYBE
            };
            if is_decided(i64::MAX) {
                i64::MAX
            } else {
                find_last_satisfying(step, i64::MAX - 1, is_decided)
            }
        });
        if self.validity_cache.len() == self.validity_cache.capacity()
            && !can_grow(self.validity_cache.len(), budget)
        {
            self.validity_cache.clear();
        }
        self.validity_cache.insert((comparison, left, right), last);
        let period = match (left, right) {
            // Such a comparison changes at most twice, so a longer stride would only repeat work.
            (term, Term::Constant(_)) | (Term::Constant(_), term) if self.is_monotonic(term) => 1,
            _ => self.get_period(left).max(self.get_period(right)),
        };
        ValidityBound { last, period }
    }

    fn is_monotonic(&self, term: Term) -> bool {
        if let Term::Nonlinear(index) = term { self.terms[index].is_monotonic } else { true }
    }

    fn evaluate_interval(&self, term: Term, steps: Interval) -> Interval {
        match term {
            Term::Constant(value) => Interval::point(value),
            Term::Affine(affine) => affine.evaluate_interval(steps),
            Term::Nonlinear(index) => match self.terms[index].operation {
                Operation::Binary(operator, left, right) => self
                    .evaluate_interval(left, steps)
                    .apply_operator(operator, self.evaluate_interval(right, steps)),
                Operation::Call(function, argument) => {
                    self.evaluate_interval(argument, steps).apply_function(function)
                }
            },
        }
    }

    fn get_size(&self, term: Term) -> u64 {
        if let Term::Nonlinear(index) = term { self.terms[index].size } else { 0 }
    }

    /// A stride through the steps that would remove a rounding from `term`.
    fn get_period(&self, term: Term) -> i64 {
        match term {
            Term::Constant(_) => 1,
            Term::Affine(affine) => affine.divisor,
            Term::Nonlinear(index) => self.terms[index].period,
        }
    }
}

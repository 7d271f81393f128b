//! Runs the rules on a position.

use tinyvec::TinyVec;

use super::rules::{Ending, MoveRule, Rules, Step};
use crate::base::divisors::list_divisors;
use crate::base::{limits, memory};
use crate::expr::{
    Arithmetic, Comparison, ConcreteArithmetic, EvalError, EvalErrorKind, Evaluator, RuleEvaluator,
};

/// The budget steps of formatting the name of one move.
const NAME_STEPS: u64 = 200;
/// A longer loop skips to the divisors of a number, if its guard passes no other value.
const DIVISOR_LOOP_THRESHOLD: u64 = 32;

/// One legal move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Made {
    /// The effect as it is written, with any range filled in: `+2`.
    pub name: String,
    /// Where it leads: the heaps, the states, then the history coordinates.
    pub position: Vec<i64>,
}

impl Rules {
    /// The ending that holds in a position. A position may also be terminal because it has no legal move.
    #[inline]
    pub fn find_ending<A: Arithmetic>(
        &self,
        arithmetic: &mut A,
        position: &[A::Number],
    ) -> Result<Option<&Ending>, EvalError> {
        let mut evaluator = RuleEvaluator { arithmetic, position, locals: &[] };
        for ending in &self.endings {
            if evaluator.evaluate_condition(&ending.condition)? {
                return Ok(Some(ending));
            }
        }
        Ok(None)
    }

    /// Whether no heap is negative.
    pub fn has_valid_heaps<A: Arithmetic>(
        &self,
        arithmetic: &mut A,
        position: &[A::Number],
    ) -> bool {
        self.select_unsigned(position)
            .all(|&heap| arithmetic.compare(Comparison::AtLeast, heap, 0.into()))
    }

    /// The positions in `successors`, as [`Self::generate_successors`] writes them. In a game with
    /// splits each is preceded by its length.
    #[inline]
    pub fn iter_successors<'a, N: Copy + Into<i64>>(
        &self,
        mut successors: &'a [N],
    ) -> impl Iterator<Item = &'a [N]> + use<'a, N> {
        let fixed_width = (!self.has_splits).then_some(self.coordinates.len());
        std::iter::from_fn(move || {
            let width = match fixed_width {
                Some(width) => width,
                None => (*successors.split_off_first()?).into() as usize,
            };
            successors.split_off(..width)
        })
    }

    /// Appends to `successors` each position that `move_rule` leads to. Returns the budget steps used.
    #[inline]
    pub fn generate_successors<A: Arithmetic>(
        &self,
        move_rule: &MoveRule,
        arithmetic: &mut A,
        position: &[A::Number],
        successors: &mut Vec<A::Number>,
    ) -> Result<u64, EvalError> {
        self.generate_first_successors(move_rule, arithmetic, position, successors, usize::MAX)
    }

    /// [`Self::generate_successors`], whose loops stop once `successors` has `max_length` numbers.
    #[inline]
    pub fn generate_first_successors<A: Arithmetic>(
        &self,
        move_rule: &MoveRule,
        arithmetic: &mut A,
        position: &[A::Number],
        successors: &mut Vec<A::Number>,
        max_length: usize,
    ) -> Result<u64, EvalError> {
        self.visit_successors(move_rule, arithmetic, position, (successors, max_length), |_| {})
    }

    /// Appends each legal move of `move_rule` to `moves`. Returns the budget steps used.
    pub fn list_named_moves(
        &self,
        move_rule: &MoveRule,
        position: &[i64],
        moves: &mut Vec<Made>,
    ) -> Result<u64, EvalError> {
        let (mut successors, mut names) = (Vec::new(), Vec::new());
        let steps = self.visit_successors(
            move_rule,
            &mut ConcreteArithmetic,
            position,
            (&mut successors, usize::MAX),
            |values| {
                let counter_names = move_rule.steps.iter().filter_map(Step::as_counter_name);
                names.push(move_rule.name.format(counter_names.zip(values.iter().copied())));
            },
        )?;
        let steps = steps + NAME_STEPS * names.len() as u64;
        let named = names.into_iter().zip(self.iter_successors(&successors));
        moves.extend(named.map(|(name, position)| Made { name, position: position.to_vec() }));
        Ok(steps)
    }

    /// [`Self::generate_first_successors`], which also calls `on_move` with the counters of each legal move.
    #[inline]
    fn visit_successors<A: Arithmetic>(
        &self,
        move_rule: &MoveRule,
        arithmetic: &mut A,
        position: &[A::Number],
        (successors, max_length): (&mut Vec<A::Number>, usize),
        on_move: impl FnMut(&[A::Number]),
    ) -> Result<u64, EvalError> {
        let mut generator = SuccessorGenerator {
            rules: self,
            move_rule,
            arithmetic,
            position,
            other_heaps: [&[], &[]],
            counters: TinyVec::new(),
            successors,
            max_length,
            on_move,
            attempt_count: 1,
            extra_steps: 0,
        };
        if self.has_splits {
            generator.run_on_each_heap()?;
        } else {
            generator.run_steps(&move_rule.steps)?;
        }
        Ok(generator.attempt_count * move_rule.cost + generator.extra_steps)
    }
}

struct SuccessorGenerator<'a, A: Arithmetic, F> {
    rules: &'a Rules,
    move_rule: &'a MoveRule,
    arithmetic: &'a mut A,
    /// What the rule reads: the position, or in a game with splits the chosen heap.
    position: &'a [A::Number],
    /// In a game with splits, the heaps before the chosen one and those after it.
    other_heaps: [&'a [A::Number]; 2],
    counters: TinyVec<[A::Number; 2]>,
    successors: &'a mut Vec<A::Number>,
    max_length: usize,
    on_move: F,
    attempt_count: u64,
    /// The budget steps that `MoveRule::cost` does not cover.
    extra_steps: u64,
}

impl<A: Arithmetic, F: FnMut(&[A::Number])> SuccessorGenerator<'_, A, F> {
    fn run_on_each_heap(&mut self) -> Result<(), EvalError> {
        let heaps = self.position;
        for (index, &heap) in heaps.iter().enumerate() {
            if self.arithmetic.compare(Comparison::Greater, heap, 0.into()) {
                self.position = &heaps[index..=index];
                self.other_heaps = [&heaps[..index], &heaps[index + 1..]];
                self.run_steps(&self.move_rule.steps)?;
            }
        }
        self.attempt_count += heaps.len() as u64 - 1;
        self.extra_steps += self.attempt_count * heaps.len() as u64;
        Ok(())
    }

    fn run_steps(&mut self, steps: &[Step]) -> Result<(), EvalError> {
        for (index, step) in steps.iter().enumerate() {
            let mut evaluator = RuleEvaluator {
                arithmetic: self.arithmetic,
                position: self.position,
                locals: &self.counters,
            };
            match step {
                Step::If(condition) if evaluator.evaluate_condition(condition)? => {}
                Step::If(_) => return Ok(()),
                Step::For { low, high, .. } => {
                    let (low, high) =
                        (evaluator.evaluate_number(low)?, evaluator.evaluate_number(high)?);
                    let (low, high) =
                        (self.arithmetic.concretize(low), self.arithmetic.concretize(high));
                    return self.run_loop(low, high, &steps[index + 1..]);
                }
            }
        }
        if self.rules.has_splits { self.replace_heap() } else { self.apply_updates() }
    }

    fn run_loop(&mut self, low: i64, high: i64, steps: &[Step]) -> Result<(), EvalError> {
        let extra_count = high.max(low).abs_diff(low);
        if extra_count > DIVISOR_LOOP_THRESHOLD
            && low >= 1
            && let Some(divisors) = self.list_guarded_divisors(steps)
        {
            let values = divisors.iter().filter_map(|&divisor| i64::try_from(divisor).ok());
            let values = values.filter(|divisor| (low..=high).contains(divisor));
            return self.run_iterations(values, divisors.len() as u64, steps);
        }
        self.run_iterations(low..=high, extra_count, steps)
    }

    /// Takes `steps` for each of `values` of a new counter, which are at most `extra_count + 1`.
    fn run_iterations(
        &mut self,
        values: impl Iterator<Item = i64>,
        extra_count: u64,
        steps: &[Step],
    ) -> Result<(), EvalError> {
        let fail = |kind| EvalError { kind, span: self.move_rule.span };
        self.attempt_count = self.attempt_count.saturating_add(extra_count);
        if self.attempt_count > limits::MOVES as u64 {
            return Err(fail(EvalErrorKind::TooManyMoves));
        }
        memory::reserve(
            self.successors,
            self.max_length.min((extra_count as usize + 1) * self.position.len()),
        )
        .map_err(|_| fail(EvalErrorKind::AllocationFailed))?;
        for (index, counter) in (0..).zip(values) {
            if self.successors.len() >= self.max_length {
                self.attempt_count -= extra_count.saturating_sub(index);
                break;
            }
            self.counters.push(counter.into());
            self.run_steps(steps)?;
            self.counters.pop();
        }
        Ok(())
    }

    /// The divisors of `n`, where `steps` open with a guard that requires `n % counter = 0` of the
    /// next counter.
    fn list_guarded_divisors(&mut self, steps: &[Step]) -> Option<Vec<u64>> {
        let dividend = Step::find_dividend(steps, self.counters.len())?;
        let (arithmetic, position) = (&mut *self.arithmetic, self.position);
        let dividend = RuleEvaluator { arithmetic, position, locals: &self.counters }
            .evaluate_number(dividend);
        let dividend = self.arithmetic.concretize(dividend.ok()?).unsigned_abs();
        let (divisors, steps) = (dividend > 0).then(|| list_divisors(dividend))??;
        self.extra_steps += steps;
        Some(divisors)
    }

    /// Appends the successor in which the parts of the move replace the chosen heap.
    fn replace_heap(&mut self) -> Result<(), EvalError> {
        let Self { move_rule, position, other_heaps: [before, after], .. } = *self;
        let mut evaluator =
            RuleEvaluator { arithmetic: self.arithmetic, position, locals: &self.counters };
        let mut parts = TinyVec::<[_; 4]>::new();
        for part in move_rule.iter_parts() {
            let part = evaluator.evaluate_number(part)?;
            if evaluator.arithmetic.compare(Comparison::Less, part, 0.into()) {
                return Ok(());
            }
            parts.push(part);
        }
        let start = self.successors.len();
        memory::reserve(self.successors, before.len() + parts.len() + after.len() + 2).map_err(
            |_| EvalError { kind: EvalErrorKind::AllocationFailed, span: move_rule.span },
        )?;
        self.successors.push(0.into());
        let heaps = before.iter().chain(&parts).chain(after).copied();
        self.successors.extend(
            heaps.filter(|&heap| self.arithmetic.compare(Comparison::Greater, heap, 0.into())),
        );
        if self.successors.len() == start + 1 {
            self.successors.push(0.into());
        }
        self.successors[start] = ((self.successors.len() - start - 1) as i64).into();
        self.check_requirement(start, start + 1)
    }

    #[inline]
    fn apply_updates(&mut self) -> Result<(), EvalError> {
        let start = self.successors.len();
        self.successors.extend(self.position.iter().copied());
        let mut evaluator = RuleEvaluator {
            arithmetic: self.arithmetic,
            position: self.position,
            locals: &self.counters,
        };
        for (coordinate, value) in &self.move_rule.updates {
            let value = evaluator.evaluate_number(value)?;
            if !self.rules.coordinates[*coordinate].is_signed
                && evaluator.arithmetic.compare(Comparison::Less, value, 0.into())
            {
                self.successors.truncate(start);
                return Ok(());
            }
            self.successors[start + coordinate] = value;
        }
        self.check_requirement(start, start)
    }

    /// Reports the last successor as a move, or removes it if it fails the requirement. Its entry
    /// in `successors` begins at `entry_start`, and its coordinates at `position_start`.
    #[inline]
    fn check_requirement(
        &mut self,
        entry_start: usize,
        position_start: usize,
    ) -> Result<(), EvalError> {
        let mut after = RuleEvaluator {
            arithmetic: self.arithmetic,
            position: &self.successors[position_start..],
            locals: &[],
        };
        if self.rules.requirement.as_constant() != Some(1)
            && !after.evaluate_condition(&self.rules.requirement)?
        {
            self.successors.truncate(entry_start);
        } else {
            (self.on_move)(&self.counters);
        }
        Ok(())
    }
}

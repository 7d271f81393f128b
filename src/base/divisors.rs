//! The divisors of one number by trial division, and of many from a sieve.

use super::budget::{Budget, LimitError};
use super::memory;

/// Trial division stops at this factor, so every number below its square is factored.
const MAX_TRIAL_FACTOR: u64 = 1 << 21;
/// The budget steps of one trial division, and of one divisor.
const TRIAL_STEPS: u64 = 4;

/// The divisors of the positive `number` in ascending order, and the budget steps used. Returns
/// `None` if it has two prime factors above `MAX_TRIAL_FACTOR`.
pub fn list_divisors(number: u64) -> Option<(Vec<u64>, u64)> {
    let mut divisors = Vec::with_capacity(32);
    divisors.push(1);
    let (mut rest, mut factor) = (number, 2);
    while rest > 1 {
        while factor * factor <= rest && !is_divisible(rest, factor) {
            // After 2 and 3, only the numbers next to a multiple of 6 can be prime.
            factor += if factor % 6 == 1 { 4 } else { 1 + factor % 2 };
            if factor > MAX_TRIAL_FACTOR {
                primal_check::miller_rabin(rest).then_some(())?;
                break;
            }
        }
        let prime = if rest.is_multiple_of(factor) { factor } else { rest };
        rest = extend_divisors(&mut divisors, rest, prime);
    }
    divisors.sort_unstable();
    let steps = TRIAL_STEPS * (factor / 2 + divisors.len() as u64);
    Some((divisors, steps))
}

/// A prime factor of each odd composite number up to some limit, by the sieve of Eratosthenes.
#[derive(Default)]
pub struct FactorTable(Vec<u16>);

impl FactorTable {
    pub fn new(max_number: u32, budget: &Budget) -> Result<Self, LimitError> {
        let length = max_number as usize / 2 + 1;
        budget.check_memory_limit(length.saturating_mul(size_of::<u16>()))?;
        budget.charge_in_advance(TRIAL_STEPS * length as u64)?;
        let mut factors = memory::allocate_zeroed(length)?;
        for number in (3..=max_number.isqrt() as usize).step_by(2) {
            if factors[number / 2] == 0 {
                factors[number * number / 2..]
                    .iter_mut()
                    .step_by(number)
                    .for_each(|factor| *factor = number as u16);
            }
        }
        Ok(Self(factors))
    }

    pub fn size_in_bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }

    /// Replaces `divisors` with those of the positive `number`, in no order. Returns the budget steps used.
    pub fn write_divisors(&self, mut number: u64, divisors: &mut Vec<u64>) -> u64 {
        divisors.clear();
        divisors.extend((0..=number.trailing_zeros()).map(|power| 1 << power));
        number >>= number.trailing_zeros();
        while number > 1 {
            let factor = self.0[number as usize / 2];
            number =
                extend_divisors(divisors, number, if factor == 0 { number } else { factor.into() });
        }
        TRIAL_STEPS * divisors.len() as u64
    }
}

/// Adds the multiples of `divisors` by each power of `prime` that divides `number`. Returns the rest of `number`.
#[inline]
fn extend_divisors(divisors: &mut Vec<u64>, mut number: u64, prime: u64) -> u64 {
    let coprime_count = divisors.len();
    while number.is_multiple_of(prime) {
        number /= prime;
        let first = divisors.len();
        divisors.extend_from_within(first - coprime_count..);
        divisors[first..].iter_mut().for_each(|divisor| *divisor *= prime);
    }
    number
}

/// A 32-bit division is several times as fast. `factor` fits 32 bits.
fn is_divisible(number: u64, factor: u64) -> bool {
    u32::try_from(number).map_or_else(
        |_| number.is_multiple_of(factor),
        |number| number.is_multiple_of(factor as u32),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_numbers_have_the_divisors_of_the_definition() {
        let factors = FactorTable::new(1999, &Budget::new(Default::default(), None)).unwrap();
        let mut sieved = Vec::new();
        for number in 1..2000_u64 {
            let expected = Vec::from_iter((1..=number).filter(|&k| number.is_multiple_of(k)));
            factors.write_divisors(number, &mut sieved);
            sieved.sort_unstable();
            assert_eq!(sieved, expected);
            assert_eq!(list_divisors(number).map(|(divisors, _)| divisors), Some(expected));
        }
    }

    #[test]
    fn a_large_number_is_factored_unless_it_has_two_large_factors() {
        let count_divisors = |number| list_divisors(number).map(|(divisors, _)| divisors.len());
        assert_eq!(count_divisors(10_u64.pow(18)), Some(19 * 19));
        assert_eq!(count_divisors(2 * ((1 << 61) - 1)), Some(4));
        assert_eq!(count_divisors(1_000_000_007 * 998_244_353), None);
    }
}

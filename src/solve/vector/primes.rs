//! The primes as a bit set, which all evaluators share.

use std::sync::{Arc, Mutex};

use crate::base::memory;
use crate::expr::bounding_box::count_points;
use crate::expr::interval::{Interval, evaluate_over_box};
use crate::expr::{Expr, Function};

/// The sieve is not charged to any budget, so its size is limited: for each point that reads it, and in all.
const MAX_NUMBERS_PER_POINT: u64 = 16;
const MAX_NUMBER: usize = 1 << 28;

/// The largest set so far. It at least doubles when it grows.
static PRIMES: Mutex<Option<Arc<Vec<u64>>>> = Mutex::new(None);

/// A set that covers each argument of `prime` in `exprs`, if that is cheaper than a test at each point of `bounds`.
pub fn sieve_primes(exprs: &[Expr], bounds: &[Interval]) -> Option<Arc<Vec<u64>>> {
    let max_argument = exprs.iter().filter_map(|expr| bound_arguments(expr, bounds)).max()?;
    let max_argument = usize::try_from(max_argument).ok().filter(|&number| number < MAX_NUMBER)?;
    (max_argument as u64 / MAX_NUMBERS_PER_POINT <= count_points(bounds)).then_some(())?;
    let mut shared = PRIMES.lock().ok()?;
    let (old_length, min_length) =
        (shared.as_ref().map_or(0, |words| words.len()), max_argument / 64 + 1);
    if old_length < min_length {
        let mut words =
            memory::allocate_zeroed::<u64>((2 * old_length).clamp(min_length, MAX_NUMBER / 64))
                .ok()?;
        let end = 64 * words.len();
        for prime in primal_sieve::Sieve::new(end).primes_from(0).take_while(|&prime| prime < end) {
            words[prime / 64] |= 1 << (prime % 64);
        }
        *shared = Some(Arc::new(words));
    }
    shared.clone()
}

/// An upper bound on the arguments of `prime` in `expr`; `None` if it has none.
fn bound_arguments(expr: &Expr, bounds: &[Interval]) -> Option<i64> {
    let own = match expr {
        Expr::Call(Function::Prime, argument, _) => {
            Some(evaluate_over_box(argument, bounds, &[]).high)
        }
        _ => None,
    };
    expr.operands().iter().map(|part| bound_arguments(part, bounds)).fold(own, Option::max)
}

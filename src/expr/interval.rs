//! Interval arithmetic, the abstract domain of the static analyses. It is sound: a result
//! contains every value that the expression can take; a condition is 0, 1 or either.

use num_integer::Integer;

use crate::base::bits::WORD_BITS;
use crate::expr::{Comparison, Expr, Function, Operator};

/// The integers from `low` to `high`. `i64::MIN` as `low`, or `i64::MAX` as `high`, means no bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub low: i64,
    pub high: i64,
}

/// So large that it stays out of the range of `i64` after any one operation with a number.
const INFINITY: i128 = 1 << 126;

impl Interval {
    pub const UNBOUNDED: Self = Self::new(i64::MIN, i64::MAX);
    pub const FALSE: Self = Self::point(0);
    pub const TRUE: Self = Self::point(1);
    pub const MAYBE: Self = Self::new(0, 1);

    pub const fn new(low: i64, high: i64) -> Self {
        Self { low, high }
    }

    pub const fn point(value: i64) -> Self {
        Self::new(value, value)
    }

    /// The hull of `values`, with those outside 64 bits as infinite.
    pub fn from_wide_values<const N: usize>(values: [i128; N]) -> Self {
        let narrow = |value: i128| value.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        let values = values.map(narrow).map(Self::point);
        values.into_iter().reduce(Self::hull).unwrap_or(Self::UNBOUNDED)
    }

    pub fn to_wide_ends(self) -> [i128; 2] {
        [
            if self.low == i64::MIN { -INFINITY } else { self.low.into() },
            if self.high == i64::MAX { INFINITY } else { self.high.into() },
        ]
    }

    pub fn as_constant(self) -> Option<i64> {
        (self.low == self.high && self.is_finite()).then_some(self.low)
    }

    pub fn is_finite(self) -> bool {
        self.low != i64::MIN && self.high != i64::MAX
    }

    /// How many integers there are, or `u64::MAX` for infinitely many.
    pub fn len(self) -> u64 {
        if self.is_finite() { self.high.abs_diff(self.low) + 1 } else { u64::MAX }
    }

    pub fn contains(self, value: i64) -> bool {
        self.low <= value && value <= self.high
    }

    pub fn contains_interval(self, other: Self) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    /// A bit for each of the `WORD_BITS` values from `start` that lies within the interval.
    #[inline(always)]
    pub fn to_bits(self, start: i64) -> u64 {
        let before = (self.low - start).clamp(0, WORD_BITS) as u32;
        let after = (start + WORD_BITS - 1 - self.high).clamp(0, WORD_BITS) as u32;
        if before | after == 0 {
            u64::MAX
        } else {
            u64::MAX.unbounded_shl(before) & u64::MAX.unbounded_shr(after)
        }
    }

    /// [`Self::to_bits`] for each of `words`, from `start`. The interval has a value in each of them.
    #[inline(always)]
    pub fn write_bits(self, start: i64, words: &mut [u64]) {
        let last = words.len() - 1;
        words.fill(u64::MAX);
        words[0] = self.to_bits(start);
        words[last] = self.to_bits(start + last as i64 * WORD_BITS);
    }

    pub fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    /// The part that lies within other bounds, if there is one.
    #[inline]
    pub fn intersect(self, other: Self) -> Option<Self> {
        Some(Self::new(self.low.max(other.low), self.high.min(other.high)))
            .filter(|overlap| overlap.low <= overlap.high)
    }

    /// The part that is not negative, if there is one.
    pub fn clamp_to_non_negative(self) -> Option<Self> {
        self.intersect(Self::new(0, i64::MAX))
    }

    pub fn and(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.min(other.high))
    }

    pub fn or(self, other: Self) -> Self {
        Self::new(self.low.max(other.low), self.high.max(other.high))
    }

    pub fn negate_condition(self) -> Self {
        Self::new(1 - self.high, 1 - self.low)
    }

    pub fn compare(self, comparison: Comparison, other: Self) -> Self {
        let ([low, high], [other_low, other_high]) = (self.to_wide_ends(), other.to_wide_ends());
        let (min_order, max_order) = (low.cmp(&other_high), high.cmp(&other_low));
        let orderings = [min_order, 0.cmp(&0).clamp(min_order, max_order), max_order];
        Self::from_wide_values(orderings.map(|order| comparison.accepts(order).into()))
    }

    pub fn apply_operator(self, operator: Operator, other: Self) -> Self {
        if let (Some(left), Some(right)) = (self.as_constant(), other.as_constant())
            && let Ok(result) = operator.apply(left, right)
        {
            return Self::point(result);
        }
        let ([low, high], [other_low, other_high]) = (self.to_wide_ends(), other.to_wide_ends());
        let corners = |apply: fn(i128, i128) -> i128| {
            Self::from_wide_values([
                apply(low, other_low),
                apply(low, other_high),
                apply(high, other_low),
                apply(high, other_high),
            ])
        };
        match operator {
            Operator::Add => Self::from_wide_values([
                low.saturating_add(other_low),
                high.saturating_add(other_high),
            ]),
            Operator::Subtract => Self::from_wide_values([
                low.saturating_sub(other_high),
                high.saturating_sub(other_low),
            ]),
            Operator::Multiply => corners(i128::saturating_mul),
            Operator::Min => corners(i128::min),
            Operator::Max => corners(i128::max),
            Operator::Divide | Operator::DivideUp | Operator::Remainder if other.contains(0) => {
                Self::UNBOUNDED
            }
            Operator::Divide => corners(|left, right| Integer::div_floor(&left, &right)),
            Operator::DivideUp => corners(|left, right| Integer::div_ceil(&left, &right)),
            Operator::Remainder => {
                match (
                    self.apply_operator(Operator::Divide, other).as_constant(),
                    other.as_constant(),
                ) {
                    (Some(quotient), Some(divisor)) => Self::from_wide_values(
                        [low, high].map(|end| end - i128::from(quotient) * i128::from(divisor)),
                    ),
                    _ => Self::from_wide_values(
                        [0, other_low + 1, other_high - 1]
                            .map(|end| end.clamp(other_low.min(-1) + 1, other_high.max(1) - 1)),
                    ),
                }
            }
            Operator::Power if other.low < 0 => Self::UNBOUNDED,
            Operator::Power => match other.as_constant() {
                Some(exponent) if exponent % 2 == 0 && self.low < 0 => {
                    self.apply_function(Function::Abs).apply_operator(operator, other)
                }
                Some(_) => corners(saturating_power),
                None if self.low >= 1 => corners(saturating_power),
                None => Self::UNBOUNDED,
            },
            Operator::Gcd => {
                let sizes = [self, other].map(|side| side.apply_function(Function::Abs));
                // It divides each operand, so one that is not 0 bounds it.
                let nonzero = sizes.iter().filter(|size| size.low > 0).map(|size| size.high).min();
                nonzero.map_or(Self::new(0, sizes[0].high.max(sizes[1].high)), |high| {
                    Self::new(1, high)
                })
            }
            Operator::Xor => self.hull(other).widen_to_bit_length(),
            Operator::HasDigit if other.intersect(Self::new(0, 9)).is_none() => Self::FALSE,
            Operator::HasDigit => Self::MAYBE,
        }
    }

    /// All the numbers that have no more bits than some of these. They are closed under `xor`.
    fn widen_to_bit_length(self) -> Self {
        let magnitude = self.high.max(!self.low).max(0);
        let mask = i64::MAX >> (magnitude.leading_zeros() - 1);
        Self::new(if self.low < 0 { !mask } else { 0 }, mask)
    }

    pub fn apply_function(self, function: Function) -> Self {
        if let Some(Ok(result)) = self.as_constant().map(|argument| function.apply(argument)) {
            return Self::point(result);
        }
        let [low, high] = self.to_wide_ends();
        match function {
            Function::Abs => Self::from_wide_values([low, high, 0.clamp(low, high)].map(i128::abs)),
            Function::Isqrt if low >= 0 => Self::from_wide_values([low, high].map(i128::isqrt)),
            Function::DigitSum if self.is_finite() => Self::new(0, 9 * 19),
            Function::DigitSum => Self::new(0, i64::MAX),
            Function::Prime => Self::MAYBE,
            Function::Isqrt | Function::CheckedCounterIndex => Self::UNBOUNDED,
        }
    }
}

fn saturating_power(base: i128, exponent: i128) -> i128 {
    base.saturating_pow(exponent.min(128 + exponent % 2) as u32)
}

/// The bounds of an expression, given those of its variables and of its parts about play.
pub fn evaluate_interval(expr: &Expr, leaf: &impl Fn(&Expr) -> Interval) -> Interval {
    let evaluate = |part| evaluate_interval(part, leaf);
    match expr {
        Expr::Number(value) => Interval::point(*value),
        Expr::Binary(operator, pair, _) => {
            evaluate(&pair[0]).apply_operator(*operator, evaluate(&pair[1]))
        }
        Expr::Call(function, argument, _) => evaluate(argument).apply_function(*function),
        Expr::Compare(comparison, pair) => {
            evaluate(&pair[0]).compare(*comparison, evaluate(&pair[1]))
        }
        Expr::Conditional(parts) => match evaluate(&parts[0]) {
            Interval::TRUE => evaluate(&parts[1]),
            Interval::FALSE => evaluate(&parts[2]),
            _ => evaluate(&parts[1]).hull(evaluate(&parts[2])),
        },
        Expr::Not(inner) => evaluate(inner).negate_condition(),
        Expr::All(conditions) => {
            conditions.iter().map(evaluate).fold(Interval::TRUE, Interval::and)
        }
        Expr::Any(conditions) => {
            conditions.iter().map(evaluate).fold(Interval::FALSE, Interval::or)
        }
        _ => leaf(expr),
    }
}

/// The bounds of an expression over a box of positions and locals. Parts about play are unbounded.
pub fn evaluate_over_box(expr: &Expr, position: &[Interval], locals: &[Interval]) -> Interval {
    evaluate_interval(expr, &|leaf| match leaf {
        Expr::Coordinate(index) => position[*index],
        Expr::Counter(index) | Expr::Unknown(index) => locals[*index],
        _ => Interval::UNBOUNDED,
    })
}

/// The condition that `number` is in `low..=high`. `i64::MIN` and `i64::MAX` mean unbounded.
pub fn build_range_condition(number: &Expr, Interval { low, high }: Interval) -> Expr {
    let bounds = [(Comparison::AtLeast, low, i64::MIN), (Comparison::AtMost, high, i64::MAX)];
    let finite = bounds.into_iter().filter(|(_, bound, infinity)| bound != infinity);
    Expr::all(finite.map(|(comparison, bound, _)| {
        Expr::compare(comparison, number.clone(), Expr::Number(bound))
    }))
}

/// Whether some operation in an expression may have no result somewhere in a box.
pub fn may_fail(expr: &Expr, position: &[Interval], locals: &[Interval]) -> bool {
    expr.contains(&|part| {
        matches!(part, Expr::Binary(..) | Expr::Call(..))
            && !evaluate_over_box(part, position, locals).is_finite()
    })
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;

    use super::*;

    /// Every interval between two of some values, among them both infinite ends.
    fn list_intervals() -> Vec<Interval> {
        let ends = [i64::MIN, -7, -2, -1, 0, 1, 2, 3, 8, 1 << 40, i64::MAX];
        let intervals = iproduct!(ends, ends).map(|(low, high)| Interval::new(low, high));
        intervals
            .filter(|interval| interval.low < interval.high || interval.as_constant().is_some())
            .collect()
    }

    fn sample_values(interval: Interval) -> Vec<i64> {
        let values = (-8..=8).chain([i64::MIN + 1, -(1 << 33), 1 << 40, i64::MAX - 1]);
        values.filter(|value| (interval.low..=interval.high).contains(value)).collect()
    }

    #[test]
    fn a_binary_operation_contains_every_concrete_result() {
        use Operator::*;
        let operators = [
            Add, Subtract, Multiply, Divide, DivideUp, Remainder, Power, Min, Max, Gcd, Xor,
            HasDigit,
        ];
        for (operator, left, right) in iproduct!(operators, list_intervals(), list_intervals()) {
            let bounds = left.apply_operator(operator, right);
            for (x, y) in iproduct!(sample_values(left), sample_values(right)) {
                let is_inside = |value| bounds.contains_interval(Interval::point(value));
                assert!(
                    operator.apply(x, y).map_or(true, is_inside),
                    "{operator:?}({x}, {y}) {left:?} {right:?}"
                );
            }
        }
    }

    #[test]
    fn a_function_contains_every_concrete_result() {
        use Function::*;
        for (function, argument) in
            iproduct!([Abs, Isqrt, DigitSum, Prime, CheckedCounterIndex], list_intervals())
        {
            for value in sample_values(argument).into_iter().filter_map(|x| function.apply(x).ok())
            {
                assert!(
                    argument.apply_function(function).contains_interval(Interval::point(value))
                );
            }
        }
    }

    #[test]
    fn a_comparison_of_small_intervals_is_exact() {
        use Comparison::*;
        let small = || list_intervals().into_iter().filter(|interval| interval.len() <= 16);
        for (comparison, left, right) in
            iproduct!([Equal, NotEqual, Less, AtMost, Greater, AtLeast], small(), small())
        {
            let results = iproduct!(left.low..=left.high, right.low..=right.high)
                .map(|(x, y)| Interval::point(comparison.accepts(x.cmp(&y)).into()));
            assert_eq!(Some(left.compare(comparison, right)), results.reduce(Interval::hull));
        }
    }
}

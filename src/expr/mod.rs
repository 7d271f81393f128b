//! Checked expressions, shared by the HIR and the IR.
//!
//! Names are resolved and types are gone: a condition is 0 or 1, an outcome is its rank, and a
//! tuple is several expressions. The constructors fold constants.

pub mod affine;
mod algebra;
pub mod bounding_box;
mod evaluate;
pub mod interval;
mod operator;
mod print;

pub use evaluate::{Arithmetic, ConcreteArithmetic, EvalError, Evaluator, RuleEvaluator};
pub use operator::{Comparison, EvalErrorKind, Function, Operator};
pub use print::{ExprFormatter, Precedence, format_numbered_heap};

use crate::base::outcome::RankSet;
use crate::base::span::Span;

/// An expression. Operations keep their spans, for errors at run time.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Expr {
    Number(i64),
    /// A coordinate of the position.
    Coordinate(usize),
    /// In a move, the counter of the `for` with this index.
    Counter(usize),
    /// In a question, the unknown with this index. Counters and unknowns are the *locals*; no
    /// expression has both.
    Unknown(usize),
    /// `it` in a move on a heap of the player's choice. Lowering replaces it by a coordinate.
    ChosenHeap,
    /// `other` in such a move.
    OtherHeap,
    /// In a game with `split`, the operator folded over the heaps that are not empty, however many
    /// they are; 0 if there is none.
    Aggregate(Operator, Span),
    Binary(Operator, Box<[Expr; 2]>, Span),
    Call(Function, Box<Expr>, Span),
    Compare(Comparison, Box<[Expr; 2]>),
    /// A condition, the value where it holds, and the value elsewhere. Only one value is evaluated.
    Conditional(Box<[Expr; 3]>),
    Not(Box<Expr>),
    All(Vec<Expr>),
    Any(Vec<Expr>),
    /// A query about play from the position. Only questions have these.
    SolverQuery(SolverQuery),
    SomeMove(Box<Expr>),
    EveryMove(Box<Expr>),
}

/// What a question can ask of one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SolverQuery {
    /// The rank of the outcome.
    Outcome,
    /// The index of the player who can force a win, or [`NO_WINNER`].
    Winner {
        mover: usize,
    },
    /// Best play ends with one of these ranks.
    Wins(RankSet),
    /// Some play ends with one of these ranks.
    MightWin(RankSet),
    Over,
    /// The Sprague-Grundy value.
    Grundy,
}

impl SolverQuery {
    pub fn is_condition(self) -> bool {
        matches!(self, Self::Wins(_) | Self::MightWin(_) | Self::Over)
    }

    /// Whether the Grundy value of a position does not determine it.
    pub fn counts_moves(self) -> bool {
        match self {
            Self::Outcome | Self::MightWin(_) => true,
            Self::Wins(ranks) => !ranks.is_whole_side(),
            Self::Winner { .. } | Self::Over | Self::Grundy => false,
        }
    }
}

/// The winner of a drawn game. The players are 0 and 1.
pub const NO_WINNER: i64 = 2;

/// In a game with `split`, the value of a coordinate past the last heap of a position.
pub const ABSENT_HEAP: i64 = i64::MIN;

impl From<i64> for Expr {
    fn from(number: i64) -> Self {
        Self::Number(number)
    }
}

impl Expr {
    pub const TRUE: Self = Self::Number(1);
    pub const FALSE: Self = Self::Number(0);

    pub fn binary(operator: Operator, left: Self, right: Self, span: Span) -> Self {
        // A constant operation that fails stays as it is: `and` or `if` may keep it from ever being read.
        if let (Self::Number(left), Self::Number(right)) = (&left, &right)
            && let Ok(result) = operator.apply(*left, *right)
        {
            return Self::Number(result);
        }
        Self::Binary(operator, Box::new([left, right]), span)
    }

    pub fn call(function: Function, argument: Self, span: Span) -> Self {
        match argument.as_constant().map(|number| function.apply(number)) {
            Some(Ok(result)) => Self::Number(result),
            _ => Self::Call(function, Box::new(argument), span),
        }
    }

    pub fn compare(comparison: Comparison, left: Self, right: Self) -> Self {
        match (left.as_constant(), right.as_constant()) {
            (Some(left), Some(right)) => Self::Number(comparison.accepts(left.cmp(&right)).into()),
            _ => Self::Compare(comparison, Box::new([left, right])),
        }
    }

    pub fn conditional(condition: Self, if_true: Self, if_false: Self) -> Self {
        match condition {
            Self::Number(0) => if_false,
            Self::Number(_) => if_true,
            _ => Self::Conditional(Box::new([condition, if_true, if_false])),
        }
    }

    pub fn negate_condition(self) -> Self {
        match self {
            Self::Number(truth) => Self::Number((truth == 0).into()),
            Self::Not(inner) => *inner,
            _ => Self::Not(Box::new(self)),
        }
    }

    /// The opposite comparison of the same sides; `None` unless this is a comparison.
    pub fn negate_comparison(&self) -> Option<Self> {
        let Self::Compare(comparison, sides) = self else { return None };
        Some(Self::Compare(comparison.negate(), sides.clone()))
    }

    pub fn all(conditions: impl IntoIterator<Item = Self>) -> Self {
        Self::build_connective(conditions, Self::TRUE, Self::All)
    }

    pub fn any(conditions: impl IntoIterator<Item = Self>) -> Self {
        Self::build_connective(conditions, Self::FALSE, Self::Any)
    }

    fn build_connective(
        conditions: impl IntoIterator<Item = Self>,
        neutral: Self,
        connective: fn(Vec<Self>) -> Self,
    ) -> Self {
        let mut kept: Vec<_> =
            conditions.into_iter().filter(|condition| *condition != neutral).collect();
        match kept.as_slice() {
            [] => neutral,
            [_] | [Self::Number(_), ..] => kept.swap_remove(0),
            _ => connective(kept),
        }
    }

    pub fn as_constant(&self) -> Option<i64> {
        match self {
            Self::Number(number) => Some(*number),
            _ => None,
        }
    }

    pub fn operands(&self) -> &[Self] {
        match self {
            Self::Binary(_, pair, _) | Self::Compare(_, pair) => &pair[..],
            Self::Conditional(parts) => &parts[..],
            Self::All(conditions) | Self::Any(conditions) => conditions,
            Self::Call(_, inner, _)
            | Self::Not(inner)
            | Self::SomeMove(inner)
            | Self::EveryMove(inner) => std::slice::from_ref(inner),
            _ => &[],
        }
    }

    /// The conditions that must all hold for this one to.
    pub fn list_conjuncts(&self) -> Vec<&Self> {
        match self {
            Self::All(conditions) => conditions.iter().flat_map(Self::list_conjuncts).collect(),
            Self::Number(1) => Vec::new(),
            _ => vec![self],
        }
    }

    /// How this condition compares a variable with a constant, if that is what it does.
    pub fn get_constant_bound(&self, variable: &Self) -> Option<(Comparison, i64)> {
        match (self, self.operands()) {
            (Self::Compare(comparison, _), [left, Self::Number(bound)]) if left == variable => {
                Some((*comparison, *bound))
            }
            (Self::Compare(comparison, _), [Self::Number(bound), right]) if right == variable => {
                Some((comparison.swap_sides(), *bound))
            }
            _ => None,
        }
    }

    /// Whether this expression or any part of it satisfies `predicate`.
    pub fn contains(&self, predicate: &impl Fn(&Self) -> bool) -> bool {
        predicate(self) || self.operands().iter().any(|operand| operand.contains(predicate))
    }

    pub fn reads_coordinate(&self, index: usize) -> bool {
        self.contains(&|part| *part == Self::Coordinate(index))
    }

    pub fn reads_any_coordinate(&self, indices: &[usize]) -> bool {
        self.contains(&|part| matches!(part, Self::Coordinate(index) if indices.contains(index)))
    }

    pub fn reads_local(&self) -> bool {
        self.contains(&|part| matches!(part, Self::Counter(_) | Self::Unknown(_)))
    }

    pub fn reads_position(&self) -> bool {
        self.contains(&|part| {
            matches!(part, Self::Coordinate(_) | Self::Aggregate(..)) || part.is_about_play()
        })
    }

    pub fn is_about_play(&self) -> bool {
        matches!(self, Self::SolverQuery(_) | Self::SomeMove(_) | Self::EveryMove(_))
    }

    /// A copy in which each outermost part for which `replacement` returns `Some` is replaced.
    pub fn replace_parts(&self, replacement: &mut impl FnMut(&Self) -> Option<Self>) -> Self {
        if let Some(replaced) = replacement(self) {
            return replaced;
        }
        let mut copy = |part: &Self| part.replace_parts(replacement);
        match self {
            Self::Binary(operator, pair, span) => {
                Self::binary(*operator, copy(&pair[0]), copy(&pair[1]), *span)
            }
            Self::Call(function, argument, span) => Self::call(*function, copy(argument), *span),
            Self::Compare(comparison, pair) => {
                Self::compare(*comparison, copy(&pair[0]), copy(&pair[1]))
            }
            Self::Conditional(parts) => {
                Self::conditional(copy(&parts[0]), copy(&parts[1]), copy(&parts[2]))
            }
            Self::Not(inner) => copy(inner).negate_condition(),
            Self::All(conditions) => Self::all(conditions.iter().map(copy)),
            Self::Any(conditions) => Self::any(conditions.iter().map(copy)),
            Self::SomeMove(inner) => Self::SomeMove(Box::new(copy(inner))),
            Self::EveryMove(inner) => Self::EveryMove(Box::new(copy(inner))),
            leaf => leaf.clone(),
        }
    }

    /// A copy with `values[i]` in place of each local `i`.
    pub fn substitute_locals(&self, values: &[Self]) -> Self {
        self.replace_parts(&mut |part| match part {
            Self::Counter(index) | Self::Unknown(index) => Some(values[*index].clone()),
            _ => None,
        })
    }

    /// A copy with the coordinates `chosen` and `other` in place of `it` and `other`.
    pub fn substitute_heaps(&self, chosen: usize, other: usize) -> Self {
        self.replace_parts(&mut |part| match part {
            Self::ChosenHeap => Some(Self::Coordinate(chosen)),
            Self::OtherHeap => Some(Self::Coordinate(other)),
            _ => None,
        })
    }

    /// A copy with `position[i]` in place of each coordinate `i`. Not for use across a move.
    pub fn substitute_position(&self, position: &[Self]) -> Self {
        self.replace_parts(&mut |part| match part {
            Self::Coordinate(index) => Some(position[*index].clone()),
            _ => None,
        })
    }

    /// A copy that equals any other that reads the same, wherever that is written.
    pub fn without_spans(&self) -> Self {
        self.replace_parts(&mut |part| match part {
            Self::Binary(operator, pair, _) => Some(Self::Binary(
                *operator,
                Box::new(pair.each_ref().map(Self::without_spans)),
                Span::default(),
            )),
            Self::Call(function, argument, _) => {
                Some(Self::call(*function, argument.without_spans(), Span::default()))
            }
            Self::Aggregate(operator, _) => Some(Self::Aggregate(*operator, Span::default())),
            _ => None,
        })
    }

    pub fn count_nodes(&self) -> usize {
        1 + self.operands().iter().map(Self::count_nodes).sum::<usize>()
    }

    /// About how many budget steps one evaluation takes.
    pub fn estimate_cost(&self) -> u64 {
        let own_cost = match self {
            Self::Call(function, ..) => function.estimate_cost(),
            Self::Binary(operator, ..) => operator.estimate_cost(),
            Self::Aggregate(..) => 20,
            _ => 2,
        };
        own_cost + self.operands().iter().map(Self::estimate_cost).sum::<u64>()
    }
}

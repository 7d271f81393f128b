//! What the phrases of a statement mean, before they are related to each other.

use crate::base::span::Span;

/// A meaning with the text that it came from. Two phrases are equal if their meanings are.
#[derive(Clone, Debug)]
pub struct Phrase<T> {
    pub value: T,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Clause {
    /// The label of the next question, or of a part of it if `is_part`.
    Heading {
        label: Option<String>,
        is_part: bool,
    },
    /// Text that states no rule and no question.
    Remark,
    Example,
    Rule(Rule),
    /// One or more alternative starts, each with a formula for each heap.
    Start(Vec<Vec<String>>),
    /// A condition on the unknowns, as source text.
    Range(String),
    Question(QuestionPart),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Rule {
    FirstPlayer(usize),
    HeapCount(usize),
    /// The values may be negative, and have the names `x` and `y`.
    Plane,
    /// An unknown may be 0.
    NonNegative,
    /// `is_complete` if the phrase says that these are all the moves.
    Moves {
        moves: Vec<Phrase<Move>>,
        is_complete: bool,
    },
    MoveCount(usize),
    /// A story mentions adding or taking, so a complete list of moves must follow.
    AnnouncedMoves,
    /// The only limited move can be made once, by either player.
    SharedLimit,
    /// More about the moves that are already listed.
    MoveNote(MoveReference, Annotation),
    /// No move changes this heap.
    Unchanged(Target),
    NoRepeat(Repetition),
    PermittedRepeat(Repetition),
    Requirement(Condition),
    Ending(Condition),
    /// Whether the player who makes the last move wins, and what makes a move the last.
    Result {
        is_win: bool,
        ending: Option<Condition>,
    },
    /// A player with no move loses.
    NoMove,
    /// The game ends where no move is left. It does not say who wins.
    Exhaustion,
    /// Whether the player who makes the last move wins where `condition` holds.
    ConditionalResult {
        condition: Condition,
        is_win: bool,
    },
    /// Where the last conditional result does not apply, the opponent wins.
    Otherwise,
    /// The opponent's win counts as one more move of his.
    ExtraMove,
    /// The ending has a word such as `суммарное`, and not only `в кучах`.
    ExplicitTotal,
    /// The ending in other words.
    Restatement {
        quantity: Quantity,
        /// Whether its words for one heap may stand for an explicit total.
        allows_total: bool,
        predicates: Vec<Predicate>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Player {
    /// By the order of first mention.
    Named(usize),
    /// By the order of moves.
    Numbered(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Repetition {
    Own,
    Opponent,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Move {
    pub effect: Effect,
    pub annotations: Vec<Annotation>,
    /// Its letter or number in a list.
    pub marker: Option<String>,
    pub player: Option<Player>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    /// Changes that are made together.
    Changes(Vec<(Target, Operation)>),
    /// Source text.
    Formula(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    /// `в куче`, or no heap at all.
    Unspecified,
    Any,
    Each,
    Other,
    Larger,
    Smaller,
    Heap(usize),
}

/// Each operand is source text, such as `2`, `1.5`, `1..3`, `other`, or `2+1` for a factor
/// with a further step.
#[derive(Clone, Debug, PartialEq)]
pub enum Operation {
    Add(String),
    Subtract(String),
    Multiply(String),
    Divide(String),
    /// Adds what the other change of the move removes.
    AddRemoved,
    /// Adds `addend`, then multiplies or divides the result.
    AddThenScale {
        addend: u64,
        scaling: Box<Operation>,
    },
    /// Adds or removes this part of the heap.
    Fraction {
        is_added: bool,
        numerator: i64,
        denominator: i64,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Annotation {
    Condition(Condition),
    /// `is_of_remainder` if the phrase is about what stays in the heap.
    Rounding {
        is_up: bool,
        is_of_remainder: bool,
        /// The only divisor that the phrase covers, such as 2 for `если число нечётно`.
        divisor: Option<i64>,
    },
    Limit {
        count: i64,
        is_per_player: bool,
    },
    /// Either of two equal heaps counts as the larger and the smaller.
    IncludesTie,
}

#[derive(Clone, Debug, PartialEq)]
pub enum MoveReference {
    All,
    Marker(String),
    /// The moves with this operation; an empty operand stands for any.
    Operation(Operation),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    /// Source text.
    Formula(String),
    Test(Quantity, Predicate),
    /// Tests that must all hold or, unless `is_conjunction`, of which one must.
    Compound {
        tests: Vec<Condition>,
        is_conjunction: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quantity {
    /// `в куче`, or no heap at all.
    Unspecified,
    Total,
    Product,
    /// The absolute difference of two heaps.
    Difference,
    Distance,
    SomeHeap,
    EveryHeap,
    Heap(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Predicate {
    Bound(Bound),
    /// The quantity gets as far as this value, in the direction of the moves.
    Reaches(i64),
    Property {
        property: Property,
        is_negated: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bound {
    pub value: i64,
    pub is_lower: bool,
    pub is_strict: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Property {
    Equal(i64),
    Between(i64, i64),
    Multiple(i64),
    LastDigit(i64),
    Prime,
    EqualHeaps,
    AboveOtherHeap,
    BelowOtherHeap,
}

#[derive(Clone, Debug)]
pub enum QuestionPart {
    /// `Известно, что`: the claims come before the request.
    Known,
    Request(Request),
    /// The number of claims that follow.
    ConditionCount(usize),
    Claim(Claim),
    /// Asks how long the winner's strategy takes.
    Duration,
    /// How to write the answer down. `is_ascending` is `None` if no order is named.
    AnswerFormat {
        selectors: Vec<Selector>,
        is_ascending: Option<bool>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    /// `subject` is source text; `None` stands for the only unknown.
    Values {
        selectors: Vec<Selector>,
        subject: Option<String>,
    },
    Winner,
    FirstMove,
}

/// Source text, such as `min` or `smallest 2`.
pub type Selector = String;

#[derive(Clone, Debug)]
pub enum Claim {
    Win(WinClaim),
    /// `chooser` decides whether `winner` wins with his first move or his second.
    Choice {
        chooser: Player,
        winner: Player,
    },
    Draw,
}

#[derive(Clone, Debug)]
pub struct WinClaim {
    /// `None` for the player of the previous claim.
    pub player: Option<Player>,
    /// The players whom the phrase names as his opponent.
    pub opponents: Vec<Player>,
    pub is_negated: bool,
    pub modality: Modality,
    pub deadline: Option<Deadline>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Modality {
    /// `при любой игре`, or a strategy.
    Forced,
    /// `после неудачного хода`.
    SomePlay,
    /// `выиграл`, with neither.
    Past,
    /// `выигрывает` or `может выиграть`, with neither.
    Unqualified,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Deadline {
    /// `вторым ходом`
    Exactly(i64),
    /// `первым или вторым ходом`
    Within(i64),
    /// `за два хода` or `вторым или третьим ходом`, which may mean either.
    Count(i64),
}

impl<T: PartialEq> PartialEq for Phrase<T> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl Annotation {
    /// Integer division.
    pub const FLOOR: Self = Self::Rounding { is_up: false, is_of_remainder: false, divisor: None };
}

impl Claim {
    /// Reads a win with no word about the opponent's play as a forced one.
    pub fn assume_strategy(&mut self) {
        if let Self::Win(WinClaim { modality: modality @ Modality::Unqualified, .. }) = self {
            *modality = Modality::Forced;
        }
    }
}

impl Deadline {
    pub fn move_count(self) -> i64 {
        let (Self::Exactly(count) | Self::Within(count) | Self::Count(count)) = self;
        count
    }
}

impl Bound {
    /// The nearest value that meets the bound.
    pub fn to_inclusive(self) -> i64 {
        let step = if self.is_lower { 1 } else { -1 };
        self.value.saturating_add(if self.is_strict { step } else { 0 })
    }
}

impl Predicate {
    /// Returns `None` for `Reaches`, whose direction is not known.
    pub fn negate(self) -> Option<Self> {
        match self {
            Self::Bound(Bound { value, is_lower, is_strict }) => {
                Some(Self::Bound(Bound { value, is_lower: !is_lower, is_strict: !is_strict }))
            }
            Self::Property { property, is_negated } => {
                Some(Self::Property { property, is_negated: !is_negated })
            }
            Self::Reaches(_) => None,
        }
    }
}

impl From<Property> for Predicate {
    fn from(property: Property) -> Self {
        Self::Property { property, is_negated: false }
    }
}

impl Condition {
    /// Whether it stays the same when the heaps are reordered.
    pub fn is_symmetric(&self) -> bool {
        match self {
            Self::Formula(_) | Self::Test(Quantity::Heap(_), _) => false,
            Self::Test(..) => true,
            Self::Compound { tests, .. } => tests.iter().all(Self::is_symmetric),
        }
    }

    pub fn negate(&self) -> Option<Self> {
        Some(match *self {
            Self::Formula(ref text) => Self::Formula(format!("not {text}")),
            Self::Test(Quantity::SomeHeap, predicate) => {
                Self::Test(Quantity::EveryHeap, predicate.negate()?)
            }
            Self::Test(Quantity::EveryHeap, predicate) => {
                Self::Test(Quantity::SomeHeap, predicate.negate()?)
            }
            Self::Test(quantity, predicate) => Self::Test(quantity, predicate.negate()?),
            Self::Compound { ref tests, is_conjunction } => Self::Compound {
                tests: tests.iter().map(Self::negate).collect::<Option<_>>()?,
                is_conjunction: !is_conjunction,
            },
        })
    }
}

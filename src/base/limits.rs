//! The limits on input and on the solver. `docs/limits.md` states them for users.

/// The largest source file, in bytes.
pub const FILE_BYTES: usize = 256 * 1024;
/// The largest task statement, in bytes.
pub const STATEMENT_BYTES: usize = 64 * 1024;
/// How deep parentheses may nest.
pub const NESTING: usize = 50;
/// How many constants may each be defined by a later one.
pub const CONSTANT_CHAIN: usize = 200;
/// The most words, numbers and operators in one expression.
pub const EXPRESSION_LENGTH: usize = 1000;
/// The same with every entry of its tuples and lists. Only the longest counts towards the above.
pub const TUPLE_LENGTH: usize = 10_000;
/// The most operands and operations that lists, conditional values and many heaps may repeat in a file.
pub const REPEATED_NODES: usize = 1_000_000;
/// The most heaps and states, together: one for each letter.
pub const HEAPS: usize = 26;
/// The most heaps of a game whose heaps are independent.
pub const INDEPENDENT_HEAPS: usize = 1000;
/// The most moves that a file may list, counting each of a short range such as `+1..3`.
pub const WRITTEN_MOVES: usize = 2000;
/// The same, counting a move on any heap once for each heap.
pub const MOVE_RULES: usize = 200_000;
/// The most moves from one position that one range or `for` may make.
pub const MOVES: usize = 1_000_000;
/// The most different moves that `limit` can count.
pub const LIMITED_MOVES: usize = 256;
/// The largest count in `wins in N`, `limit N` and the like.
pub const COUNT: i64 = 1_000_000_000;
/// The most separate values in one answer. A range such as `28..54` counts as one.
pub const VALUES: usize = 2_000_000;
/// The most values and ranges in an answer to mark.
pub const ANSWER_ENTRIES: usize = 1000;
/// The most starts, positions or moves in the graph solver, whose indices are 32-bit.
pub const GRAPH_SIZE: usize = i32::MAX as usize;
/// The most moves in one play of a tree.
pub const TREE_DEPTH: u32 = 200;
/// The most positions in a tree.
pub const TREE_NODES: usize = 100_000;
/// The most combinations of constants for the variants of a task.
pub const COMBINATIONS: usize = 1_000_000;
/// The most messages about one file.
pub const MESSAGES: usize = 50;

/// What the solver may spend on one file.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Bytes of tables.
    pub memory: u64,
    /// Steps, each about a nanosecond. Steps are counted, not timed, so a file gives the
    /// same result on every machine.
    pub work: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { memory: 2 << 30, work: 5_000_000_000 }
    }
}

/// What the solver calls about every 10 ms, with the fraction of the step limit that it has used.
/// While it returns `Break`, the solver acts as if it had no steps left.
#[derive(Clone)]
pub struct Observer(pub std::sync::Arc<dyn Fn(f64) -> std::ops::ControlFlow<()> + Send + Sync>);

impl std::fmt::Debug for Observer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("Observer")
    }
}

//! Solvers that first find only who wins, in a game with no cycles. That lets them skip most moves: one
//! winning move decides a position, and only losing positions decide their parents.

mod counters;
mod mirror;
mod ranks;
mod shifts;
mod sieve;
mod subtraction;
mod windows;

pub use counters::{CounterTable, StartCells, stores_long_counter};
pub use ranks::MAX_EXACT_RANK;
pub use subtraction::SubtractionTable;
pub use windows::has_irregular_window;

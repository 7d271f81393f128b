//! Static analysis of the IR: abstract interpretation over boxes of positions, and the structure
//! that the theorems on sums and periods need.

pub mod clause;
pub mod decomposition;
pub mod forced_win;
pub mod guards;
pub mod heap_rule;
pub mod history;
pub mod infinite;
mod linear_bound;
pub mod linear_form;
pub mod periodicity;
pub mod potential;
pub mod reachability;
pub mod short_loops;
mod split_range;
pub mod start_domain;
pub mod subdivision;
pub mod symmetry;
pub mod totality;

//! Why a sweep stops.

use crate::base::budget::LimitError;
use crate::diagnostic::UnsupportedReason;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SweepError {
    Unsupported(UnsupportedReason),
    Limit(LimitError),
    /// The consumer of the matches needs no more of them.
    Aborted,
}

impl From<UnsupportedReason> for SweepError {
    fn from(reason: UnsupportedReason) -> Self {
        Self::Unsupported(reason)
    }
}

impl From<LimitError> for SweepError {
    fn from(error: LimitError) -> Self {
        Self::Limit(error)
    }
}

//! Cooperative cancellation of a solver whose result is no longer needed.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use gamec::{Limits, Observer, Options};

/// When dropped, cancels every solver that runs with options from [`Self::build_options`].
#[derive(Default)]
pub struct CancellationGuard(Arc<()>);

impl CancellationGuard {
    /// Builds options with `limits` and an observer that breaks once this guard is dropped.
    pub fn build_options(&self, limits: Limits) -> Options {
        let guard = Arc::downgrade(&self.0);
        let observer = move |_| if guard.strong_count() > 0 { Continue(()) } else { Break(()) };
        Options { limits, observer: Some(Observer(Arc::new(observer))), ..Options::default() }
    }
}

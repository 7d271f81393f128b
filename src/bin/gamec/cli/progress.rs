//! A progress indicator on stderr for long runs.

use std::io::{IsTerminal, Write};
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use gamec::Observer;

use super::texts::Texts;

const INITIAL_DELAY: Duration = Duration::from_secs(1);
const REDRAW_INTERVAL: Duration = Duration::from_millis(100);

pub struct ProgressLine {
    texts: &'static Texts,
    start_time: Instant,
    /// The number of files or combinations to process.
    total_count: usize,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    completed_count: usize,
    /// The time of the last draw since `start_time`, and its width in characters.
    last_draw: Option<(Duration, usize)>,
}

impl ProgressLine {
    pub fn new(texts: &'static Texts, total_count: usize) -> Arc<Self> {
        Arc::new(Self { texts, start_time: Instant::now(), total_count, state: Mutex::default() })
    }

    /// Builds an observer that redraws this line. Returns `None` if stderr is not a terminal.
    pub fn build_observer(self: &Arc<Self>) -> Option<Observer> {
        let line = Arc::clone(self);
        let observer = move |budget_fraction| {
            line.redraw(budget_fraction);
            ControlFlow::Continue(())
        };
        std::io::stderr().is_terminal().then(|| Observer(Arc::new(observer)))
    }

    /// Redraws the line if it is due. `budget_fraction` is the used fraction of the step budget.
    fn redraw(&self, budget_fraction: f64) {
        let (mut state, elapsed) = (self.lock_state(), self.start_time.elapsed());
        if elapsed < state.last_draw.map_or(INITIAL_DELAY, |(time, _)| time + REDRAW_INTERVAL) {
            return;
        }
        let Texts { progress_prefix, seconds_unit, budget_suffix, .. } = self.texts;
        let progress = match self.total_count {
            1 => format!("{:.0}% {budget_suffix}", 100.0 * budget_fraction.min(1.0)),
            total_count => format!("{}/{total_count}", state.completed_count),
        };
        let line = format!("{progress_prefix} {} {seconds_unit}, {progress}", elapsed.as_secs());
        let width = line.chars().count().max(state.last_draw.map_or(0, |(_, width)| width));
        _ = write!(std::io::stderr(), "\r{line:width$}");
        state.last_draw = Some((elapsed, width));
    }

    /// Counts `count` more items as completed.
    pub fn advance(&self, count: usize) {
        self.lock_state().completed_count += count;
        if std::io::stderr().is_terminal() {
            self.redraw(0.0);
        }
    }

    pub fn clear(&self) {
        self.finish_file(|| ());
    }

    /// Counts one file as completed, clears the line, and blocks redraws while `print` runs.
    pub fn finish_file<T>(&self, print: impl FnOnce() -> T) -> T {
        let mut state = self.lock_state();
        state.completed_count += 1;
        if let Some((_, width)) = state.last_draw.take() {
            _ = write!(std::io::stderr(), "\r{:width$}\r", "");
        }
        print()
    }

    fn lock_state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no thread panics while it holds the lock")
    }
}

//! Counts the solver's work, so that no file runs for ever.

use std::cell::Cell;

use crate::solve::Stop;
use crate::base::limits::{Limits, Observer};

/// How much work is done between two reports to the observer.
const REPORT_EVERY: u64 = 10_000_000;
/// The size of a 64-bit process's address space, which no memory limit can extend.
const ADDRESS_SPACE_BYTES: u64 = 1 << 47;

pub struct Budget {
    limits: Limits,
    observer: Option<Observer>,
    spent: Cell<u64>,
    /// The work at which the task in hand must stop.
    ceiling: Cell<u64>,
    next_report: Cell<u64>,
}

impl Budget {
    pub fn new(limits: Limits, observer: Option<Observer>) -> Self {
        let (ceiling, next_report) = (Cell::new(limits.work), Cell::new(REPORT_EVERY));
        Self { limits, observer, spent: Cell::new(0), ceiling, next_report }
    }

    #[inline]
    pub fn spend(&self, work: u64) -> Result<(), Stop> {
        self.spent.set(self.spent.get().saturating_add(work));
        if self.spent.get() > self.next_report.get() {
            self.report()?;
        }
        if self.spent.get() <= self.ceiling.get() { Ok(()) } else { Err(Stop::OutOfWork) }
    }

    /// Charges for `work` that is about to be done. If it exceeds what is left, nothing is charged.
    #[inline]
    pub fn prepay(&self, work: u64) -> Result<(), Stop> {
        if work <= self.left() { self.spend(work) } else { Err(Stop::OutOfWork) }
    }

    #[cold]
    fn report(&self) -> Result<(), Stop> {
        let share = self.spent.get() as f64 / self.limits.work as f64;
        if self.observer.as_ref().is_some_and(|Observer(observer)| observer(share).is_break()) {
            return Err(Stop::OutOfWork);
        }
        self.next_report.set(self.spent.get().saturating_add(REPORT_EVERY));
        Ok(())
    }

    pub fn left(&self) -> u64 {
        self.ceiling.get().saturating_sub(self.spent.get())
    }

    /// The work allowed for the whole file.
    pub fn work_limit(&self) -> u64 {
        self.limits.work
    }

    /// The most bytes that tables may take.
    pub fn memory(&self) -> u64 {
        self.limits.memory
    }

    /// Makes sure that tables of this size are allowed.
    pub fn hold(&self, bytes: usize) -> Result<(), Stop> {
        self.get_memory_left(bytes as u64).map(drop)
    }

    /// The bytes that remain within the memory limit once `used_bytes` are taken.
    pub fn get_memory_left(&self, used_bytes: u64) -> Result<u64, Stop> {
        if used_bytes > ADDRESS_SPACE_BYTES {
            return Err(Stop::ExceedsAddressSpace);
        }
        self.limits.memory.checked_sub(used_bytes).ok_or(Stop::OutOfMemory)
    }

    /// Runs a task that may do this much work, whatever is left.
    pub fn allowing<T>(&self, work: u64, task: impl FnOnce() -> T) -> T {
        let outer = self.ceiling.replace(self.spent.get().saturating_add(work));
        let result = task();
        self.ceiling.set(outer);
        result
    }
}

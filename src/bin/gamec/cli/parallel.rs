//! A parallel map that streams its results in input order.

use std::sync::mpsc;
use std::{io, iter};

use rayon::iter::{ParallelBridge, ParallelIterator};

/// Applies `process` to `items` in parallel. Passes each result to `consume`, on the calling
/// thread, as soon as all earlier results are consumed. A single item starts no thread.
///
/// Returns the first error of `consume`, after which the remaining items are skipped.
pub fn map_in_order<T: Sync, R: Send>(
    items: &[T],
    process: impl Fn(&T) -> R + Sync,
    mut consume: impl FnMut(R) -> io::Result<()>,
) -> io::Result<()> {
    if let [item] = items {
        return consume(process(item));
    }
    let (senders, receivers): (Vec<_>, Vec<_>) =
        items.iter().map(|_| mpsc::sync_channel(1)).unzip();
    rayon::in_place_scope(|scope| {
        // `par_bridge` starts the items in order, whereas `par_iter` would split the slice.
        let jobs = iter::zip(items, senders).par_bridge();
        scope.spawn(|_| _ = jobs.try_for_each(|(item, sender)| sender.send(process(item))));
        receivers.into_iter().flatten().try_for_each(consume)
    })
}

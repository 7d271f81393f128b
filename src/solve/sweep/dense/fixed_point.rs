//! Fixed-point iteration over a chunk: one vector of cells per plane, which may depend on each
//! other.
//!
//! All cells are recomputed from their children until none changes. If every child precedes its
//! parent the fixed point is unique, so the iteration may start from any seed. Most chunks converge
//! in a few rounds; a slow one is seeded with the cached result of a similar chunk.
//!
//! Where a cell may be its own child (`pass`, or `/2` at 0), the iteration starts from draws. Like
//! retrograde analysis, it then finds exactly the wins that can be forced.

use fearless_simd::prelude::*;

use super::buffer::RowBuffer;
use super::indexed::IndexedChunks;
use super::plane_state::PlaneState;
use super::relaxation::{BlockRelaxer, MAX_BLOCK_VECTORS};
use super::saturated::SaturatedSolver;
use crate::expr::interval::Interval;
use crate::solve::sweep::cell::{Cell, RankCap, match_code_range};

/// The rounds before a cached seed is tried.
const MAX_UNSEEDED_ITERATIONS: u64 = 6;
const SEED_HASH_BITS: u32 = 10;

pub struct FixedPointSolver<'a, S: Simd, C: Cell> {
    pub simd: S,
    pub cap: RankCap,
    pub may_loop: bool,
    pub indexed: &'a IndexedChunks<S, C>,
    pub next_change: i64,
    pub relaxer: &'a mut BlockRelaxer<S, C>,
    pub saturated: &'a mut SaturatedSolver,
    pub seeds: &'a mut Vec<C::Vector<S>>,
    pub use_seed: bool,
}

impl<S: Simd, C: Cell> FixedPointSolver<'_, S, C> {
    #[inline(always)]
    pub fn solve_chunks<const SINGLE_READ: bool>(
        &mut self,
        planes: &mut [PlaneState<S>],
        best: &mut [C::Vector<S>],
        cells: &mut [C::Vector<S>],
        row: &mut RowBuffer<S, C>,
        segment: Interval,
    ) {
        let lanes = C::Vector::<S>::LEN as i64;
        let (mut start, mut next_change) = (segment.low, self.next_change);
        let has_only_near_reads = !self.may_loop
            && matches!(&*planes, [plane] if plane.inner_reads.len() == plane.near_reads.len());
        for (plane, cells) in cells.iter_mut().enumerate() {
            *cells = row.load_vector(plane, start - lanes);
        }
        while start <= segment.high {
            if !SINGLE_READ && has_only_near_reads {
                let reads =
                    planes[0].near_reads.iter().map(|read| (read.parents, read.distance as u32));
                start = self.saturated.solve_words(
                    row,
                    reads,
                    Interval::new(start, segment.high),
                    self.cap,
                );
                cells[0] = row.load_vector(0, start - lanes);
                if start > segment.high {
                    break;
                }
            }
            if start >= next_change {
                next_change = i64::MAX;
                for plane in &mut *planes {
                    next_change =
                        next_change.min(plane.update_shuffles::<C>(self.simd, row.masks, start));
                }
            }
            // All chunks of a block have the same shuffles.
            let end = next_change.clamp(start + lanes, start + lanes * MAX_BLOCK_VECTORS as i64);
            let block = Interval::new(start, segment.high.min(end - 1));
            if has_only_near_reads && self.relax_block(&planes[0], row, block) {
                (cells[0], start) = (row.load_vector(0, block.high & -lanes), end);
            }
            while start <= block.high {
                let (outside, previous) = (row.load_vector(0, start), cells[0]);
                self.solve_chunk::<SINGLE_READ>(planes, best, cells, row, start);
                start += lanes;
                // A chunk with the inputs of the previous one has its cells too.
                if has_only_near_reads && self.use_seed && previous.simd_eq(cells[0]).all_true() {
                    let last = segment.high.min(next_change - 1);
                    while start <= last && row.load_vector(0, start).simd_eq(outside).all_true() {
                        row.store_vector(0, start, previous);
                        start += lanes;
                    }
                }
            }
        }
        self.next_change = next_change;
        for plane in planes {
            plane.inner_reads.truncate(plane.near_reads.len());
            plane.indexed_reads.clear();
        }
    }

    /// Tries to solve `block` of the only `plane` at once. Each near read covers all of it or none.
    #[inline(always)]
    fn relax_block(
        &mut self,
        plane: &PlaneState<S>,
        row: &mut RowBuffer<S, C>,
        block: Interval,
    ) -> bool {
        let vector_count = (block.high - block.low) as usize / C::Vector::<S>::LEN + 1;
        self.relaxer.accepts_block(vector_count) && {
            let reads =
                plane.near_reads.iter().filter(|read| read.parents.cells.contains(block.low));
            self.relaxer.distances.clear();
            self.relaxer.distances.extend(reads.map(|read| read.distance));
            self.relaxer.solve_block(row, block.low, vector_count, self.cap)
        }
    }

    /// Solves the chunk at `start`. `cells` holds the previous chunk, and then this one.
    #[inline(always)]
    fn solve_chunk<const SINGLE_READ: bool>(
        &mut self,
        planes: &mut [PlaneState<S>],
        best: &mut [C::Vector<S>],
        cells: &mut [C::Vector<S>],
        row: &mut RowBuffer<S, C>,
        start: i64,
    ) {
        for (index, (plane, best)) in planes.iter_mut().zip(&mut *best).enumerate() {
            *best = row.load_vector(index, start);
            for near_read in specialize_length::<_, SINGLE_READ>(&plane.near_reads) {
                *best = best.max(
                    select_plane(cells, near_read.plane).swizzle_dyn_precise(near_read.previous),
                );
            }
            for (inner_read, chunk) in plane.indexed_reads.iter_mut().filter(|_| !SINGLE_READ) {
                let (to, shuffle) = &mut plane.inner_reads[*inner_read];
                let earlier;
                (earlier, *shuffle) = self.indexed.load_children(*chunk, row, *to);
                (*best, *chunk) = (best.max(earlier), *chunk + 1);
            }
        }
        self.solve_fixed_point::<SINGLE_READ>(planes, best, cells);
        for (plane, &cells) in cells.iter().enumerate() {
            row.store_vector(plane, start, cells);
        }
    }

    /// Computes `cells` from `best`, their best children outside the chunk.
    #[inline(always)]
    fn solve_fixed_point<const SINGLE_READ: bool>(
        &mut self,
        planes: &[PlaneState<S>],
        best: &[C::Vector<S>],
        cells: &mut [C::Vector<S>],
    ) {
        if self.may_loop {
            cells.fill(C::Vector::<S>::splat(self.simd, C::DRAW));
            self.iterate_planes::<SINGLE_READ>(planes, best, cells, u64::MAX);
            return;
        }
        if !self.use_seed {
            for ((cells, &best), plane) in cells.iter_mut().zip(best).zip(planes) {
                *cells =
                    if plane.is_range_max { best } else { self.cap.negamax_vector::<S, C>(best) };
            }
            if self.iterate_planes::<SINGLE_READ>(planes, best, cells, MAX_UNSEEDED_ITERATIONS)
                < MAX_UNSEEDED_ITERATIONS
            {
                self.saturated.record_chunk(false);
                return;
            }
        }
        if self.seeds.is_empty() {
            *self.seeds = vec![best[0]; (1 << SEED_HASH_BITS) + best.len()];
        }
        // Chunks are similar if the same lanes win by a move out of the chunk.
        let mut hash = 0_u64;
        for &best in best {
            let wins = match_code_range::<S, C>(best, &(C::DRAW..=C::truncate_from(-1)));
            hash = (hash.rotate_left(29) ^ wins).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        }
        let first = (hash >> (u64::BITS - SEED_HASH_BITS)) as usize;
        let seed = first..first + cells.len();
        cells.copy_from_slice(&self.seeds[seed.clone()]);
        let rounds = self.iterate_planes::<SINGLE_READ>(planes, best, cells, u64::MAX);
        self.use_seed = rounds == 0;
        self.saturated.record_chunk(rounds > 0);
        if rounds > 0 {
            self.seeds[seed].copy_from_slice(cells);
        }
    }

    /// Iterates to a fixed point, or for `max_rounds`. Returns how many rounds changed a cell.
    #[inline(always)]
    fn iterate_planes<const SINGLE_READ: bool>(
        &self,
        planes: &[PlaneState<S>],
        best: &[C::Vector<S>],
        cells: &mut [C::Vector<S>],
        max_rounds: u64,
    ) -> u64 {
        let mut rounds = 0;
        while rounds < max_rounds {
            let mut changes = C::Vector::<S>::splat(self.simd, C::truncate_from(0));
            for (index, (plane, &(mut best))) in planes.iter().zip(best).enumerate() {
                for &(to, shuffle) in specialize_length::<_, SINGLE_READ>(&plane.inner_reads) {
                    best = best.max(select_plane(cells, to).swizzle_dyn_precise(shuffle));
                }
                let is_range_max = planes.len() > 1 && plane.is_range_max;
                let new = if is_range_max { best } else { self.cap.negamax_vector::<S, C>(best) };
                // Keeping the old cells lets the next chunk start without waiting for the new.
                if planes.len() == 1 && new.simd_eq(cells[0]).all_true() {
                    return rounds;
                }
                changes |= new ^ std::mem::replace(&mut cells[index], new);
            }
            if planes.len() > 1 && changes.simd_eq(C::truncate_from(0)).all_true() {
                break;
            }
            rounds += 1;
        }
        rounds
    }
}

/// Returns `reads`, with a length known at compile time if `SINGLE_READ`.
#[inline(always)]
fn specialize_length<T, const SINGLE_READ: bool>(reads: &[T]) -> &[T] {
    if SINGLE_READ { &reads[..1] } else { reads }
}

#[inline(always)]
fn select_plane<V: Copy>(cells: &[V], plane: usize) -> V {
    if let [only] = cells { *only } else { cells[plane] }
}

//! Fills one row, a strip at a time.
//!
//! Each cell first takes the maximum of its children in other rows, one dependency at a time. The
//! strip is then solved from its start, in segments so short that a dependency within the row either
//! reads only cells before the segment, and is merged likewise, or is left to [`ChunkSolver`].

use fearless_simd::prelude::*;
use foldhash::HashMap;

use super::WORD_CELLS;
use super::access::{AffineRead, CellRange};
use super::buffer::RowBuffer;
use super::chunk::ChunkSolver;
use super::cost::{ChainSampler, estimate_row_steps};
use super::gather::{RowContext, gather_segment};
use super::program::RowProgram;
use super::reads::RowReads;
use super::shuffle::{ShuffleTable, load_vector};
use super::store::{RowStore, compute_stride};
use super::tile::Tile;
use crate::base::budget::Budget;
use crate::base::outcome::Outcome;
use crate::base::page_buffer::PageBuffer;
use crate::expr::interval::Interval;
use crate::solve::sweep::SweepError;
use crate::solve::sweep::cell::{Cell, RankCap};
use crate::solve::sweep::layout::Layout;

/// The most cells whose scattered children are located before any of them is solved.
const MAX_SCATTERED_SEGMENT_LENGTH: i64 = 1024;

/// The buffer and scratch state with which each row is filled.
pub struct RowFiller<'a, S: Simd, C: Cell> {
    layout: &'a Layout,
    budget: &'a Budget,
    shuffles: ShuffleTable<S, C>,
    reads: RowReads<C>,
    /// The far reads of the strip, each with the parents whose children are not yet merged.
    unmerged: Vec<(CellRange, AffineRead)>,
    chunk: ChunkSolver<S, C>,
    sampler: ChainSampler<C>,
    /// One for each scattered dependency.
    tiles: HashMap<usize, Tile<C>>,
    simd: S,
    /// The planes, concatenated, with a word of padding at each end.
    buffer: PageBuffer<C>,
}

impl<'a, S: Simd, C: Cell> RowFiller<'a, S, C> {
    pub fn new(
        simd: S,
        layout: &'a Layout,
        program: &RowProgram,
        cap: RankCap,
        budget: &'a Budget,
    ) -> Result<Self, SweepError> {
        let max_row_length =
            layout.plane_count() * compute_stride(layout.bounds[layout.bounds.len() - 1]);
        Ok(Self {
            simd,
            layout,
            budget,
            shuffles: ShuffleTable::new(
                simd,
                program.dependencies.iter().map(|dependency| dependency.source.ratio()),
            ),
            reads: RowReads::new(layout, program, C::Vector::<S>::LEN, budget)?,
            unmerged: Vec::new(),
            tiles: HashMap::default(),
            chunk: ChunkSolver::new(simd, layout, cap),
            sampler: ChainSampler::new(cap),
            buffer: PageBuffer::new((max_row_length + 2 * WORD_CELLS) as u64)?,
        })
    }

    /// The planes, after a word of padding.
    #[inline(always)]
    pub fn cells(&self) -> &[C] {
        &self.buffer
    }

    /// Copies `span` of `column` from the transposed table `source`.
    pub fn copy_column(
        &mut self,
        source: &RowStore<C>,
        column: i64,
        span: Interval,
    ) -> Result<(), SweepError> {
        let planes = self.buffer[WORD_CELLS..]
            .chunks_exact_mut(compute_stride(span))
            .take(self.layout.plane_count());
        for (plane, cells) in planes.enumerate() {
            cells.fill(C::from_outcome(Outcome::W1));
            for (first, output) in
                (span.low..).step_by(WORD_CELLS).zip(cells.as_chunks_mut::<WORD_CELLS>().0)
            {
                let rows: [_; WORD_CELLS] =
                    std::array::from_fn(|lane| source.get_row_index_at(first + lane as i64));
                source.gather_cells(
                    plane,
                    &rows,
                    &[column - source.origin; WORD_CELLS],
                    source.row_count(),
                    output,
                );
            }
        }
        Ok(self.budget.charge(2 * (self.layout.plane_count() * compute_stride(span)) as u64)?)
    }

    /// Fills `strip` of the row at `point`, which is row `lane` of the batch. The cells before it are
    /// solved.
    #[inline(always)]
    pub fn fill_strip(
        &mut self,
        program: &mut RowProgram,
        lane: usize,
        point: &[i64],
        strip: Interval,
        store: &RowStore<C>,
    ) -> Result<(), SweepError> {
        let Self { simd, budget, .. } = *self;
        self.reads.resolve_strip(program, lane, strip, store, budget)?;
        self.chunk.start_row();
        for &(parents, read) in &self.reads.near {
            self.chunk.add_near_read(parents, read);
        }
        let (span, lanes) = (program.get_span(lane), C::Vector::<S>::LEN as i64);
        budget.charge_in_advance(
            program.dependencies.len() as u64
                + estimate_row_steps(self.layout, &self.reads, compute_stride(strip)),
        )?;
        let RowReads { lower_bounds, constant, stored, far, scattered, masks, .. } =
            &mut self.reads;
        let masks = &masks[..];
        let mut row =
            RowBuffer { simd, cells: &mut self.buffer, stride: compute_stride(span), masks };
        for (plane, lower_bound) in lower_bounds.iter().enumerate() {
            row.fill_strip(plane, strip, lower_bound.child);
        }
        for &(parents, child) in
            constant.iter().filter(|(parents, child)| *child > lower_bounds[parents.plane].child)
        {
            row.gather_children(
                parents,
                #[inline(always)]
                |_, _| C::Vector::<S>::splat(simd, child),
            );
        }
        for &(parents, read) in &*stored {
            row.gather_affine(parents, read, &self.shuffles, Some(&store.arena.cells));
        }
        let context = RowContext { store, point, span, row: program.get_row_index(lane), lane };
        for index in 0..scattered.len() {
            let (parents, dependency) = scattered[index];
            let scatter = program.get_scatter(dependency);
            budget.charge_in_advance(scatter.estimate_steps(parents.cells.len()))?;
            if scatter.is_in_row {
                continue;
            }
            let tile = self.tiles.entry(dependency).or_default();
            let (first, children) = tile.get_children(program, dependency, &context, budget)?;
            if let Some(cells) = parents.cells.intersect(Interval::new(
                first + WORD_CELLS as i64,
                first + (children.len() - WORD_CELLS) as i64 - 1,
            )) {
                row.gather_children(
                    CellRange { cells, ..parents },
                    #[inline(always)]
                    |_, start| load_vector::<S, C>(simd, children, start - first),
                );
                scattered[index].0.cells.low = cells.high + 1;
                let cells = Interval::new(parents.cells.low, cells.low - 1);
                scattered.push((CellRange { cells, ..parents }, dependency));
            }
        }
        let (mut start, strip_end) = (strip.low, strip.high + 1);
        let is_sampled = self.sampler.record_strip(self.layout, row.cells, strip, row.stride);
        self.unmerged.clear();
        far.iter().for_each(|&read| self.unmerged.push(read));
        while start < strip_end {
            let mut end = strip_end;
            for (parents, read) in &self.unmerged {
                if parents.cells.low >= end {
                    continue;
                }
                let first_blocked =
                    read.ratio.find_first_parent(read.offset, start).max(parents.cells.low);
                end = if first_blocked <= parents.cells.high {
                    end.min(first_blocked / lanes * lanes)
                } else {
                    end
                };
            }
            for (parents, _) in scattered
                .iter()
                .filter(|(parents, _)| start.max(parents.cells.low) <= parents.cells.high)
            {
                let [first, last] =
                    [parents.cells.low, parents.cells.high].map(|cell| cell & -lanes);
                let run_end = (last + lanes).min(start + MAX_SCATTERED_SEGMENT_LENGTH);
                end = end.min(if start < first { first } else { run_end });
            }
            let segment = Interval::new(start, end.max(start + lanes) - 1);
            // A read is merged as far ahead as its children are solved, so a distant one is seldom visited.
            for (remaining, read) in
                self.unmerged.iter_mut().filter(|(parents, _)| parents.cells.low <= segment.high)
            {
                let (parents, read) = (*remaining, *read);
                let first_blocked = read.ratio.find_first_parent(read.offset, start);
                let last = segment.high.max((first_blocked & -lanes) - 1).min(first_blocked - 1);
                if let Some(cells) = parents.cells.intersect(Interval::new(start, last)) {
                    row.gather_affine(CellRange { cells, ..parents }, read, &self.shuffles, None);
                }
                remaining.cells.low = parents.cells.low.max(last + 1);
                if first_blocked <= segment.high
                    && let Some(cells) = parents
                        .cells
                        .intersect(Interval::new(first_blocked.max(start), segment.high))
                {
                    let (child, remainder) = read.ratio.locate_child(read.offset, start);
                    let children = self.shuffles.get_patterns(read.dependency)[remainder].distances
                        + C::truncate_from(child - start);
                    self.chunk.add_inner_read(
                        parents.plane,
                        read.plane,
                        children,
                        CellRange { cells, ..parents }.get_mask_bits(masks, start),
                    );
                }
            }
            for &(parents, dependency) in
                scattered.iter().filter(|(parents, _)| parents.cells.intersect(segment).is_some())
            {
                gather_segment(
                    program.get_scatter(dependency),
                    &mut row,
                    parents,
                    &context,
                    segment,
                    &mut self.chunk,
                )?;
            }
            self.chunk.solve_segment(&mut row, segment);
            start = segment.high + 1;
        }
        if is_sampled {
            budget.charge(self.sampler.estimate_steps(&self.reads, &self.buffer))?;
        }
        Ok(())
    }
}

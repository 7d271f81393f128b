//! Sets of small integers as the bits of a word.

/// The number of bits in a word.
pub const WORD_BITS: i64 = u64::BITS as i64;

/// The indices of the bits that are set in `word`, from the lowest.
pub fn iter_set_bits(word: u64) -> impl Iterator<Item = u64> + Clone {
    let remainders = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
    remainders.take(word.count_ones() as usize).map(|rest| rest.trailing_zeros().into())
}

#[inline(always)]
pub fn count_set_bits(words: &[u64]) -> u64 {
    words.iter().map(|word| u64::from(word.count_ones())).sum()
}

#[inline(always)]
pub fn set_bit(word: &mut u64, index: usize, value: bool) {
    *word = *word & !(1 << index) | u64::from(value) << index;
}

/// The bits of `word` whose indices satisfy `predicate`.
#[inline(always)]
pub fn filter_bits(word: u64, mut predicate: impl FnMut(i64) -> bool) -> u64 {
    let (mut rest, mut kept) = (word, 0);
    while rest != 0 {
        let index = rest.trailing_zeros();
        kept |= u64::from(predicate(index.into())) << index;
        rest &= rest - 1;
    }
    kept
}

/// The word of bits from index `first`, in a bit set whose words `get_word` returns by index.
#[inline(always)]
pub fn read_unaligned(first: i64, get_word: impl Fn(i64) -> u64) -> u64 {
    let (index, shift) = (first.div_euclid(WORD_BITS), first.rem_euclid(WORD_BITS));
    ((u128::from(get_word(index + 1)) << WORD_BITS | u128::from(get_word(index))) >> shift) as u64
}

/// Reverses the first `bit_count` bits of `words`, and clears the rest of their last word.
pub fn reverse_bits(words: &mut [u64], bit_count: usize) {
    let words = &mut words[..bit_count.div_ceil(WORD_BITS as usize)];
    let padding = words.len() as i64 * WORD_BITS - bit_count as i64;
    words.reverse();
    for index in 0..words.len() {
        let get_word =
            |word: i64| words.get(index + word as usize).map_or(0, |word| word.reverse_bits());
        words[index] = read_unaligned(padding, get_word);
    }
}

/// A set of integers, as the bits of `words` from `first` on.
#[derive(Clone, Copy)]
pub struct BitSlice<'a> {
    pub first: i64,
    pub words: &'a [u64],
}

impl BitSlice<'_> {
    #[inline(always)]
    pub fn contains(self, value: i64) -> bool {
        let index = value - self.first;
        self.get_word(index.div_euclid(WORD_BITS)) >> index.rem_euclid(WORD_BITS) & 1 == 1
    }

    /// The least and the greatest value; `None` if there is none.
    #[inline(always)]
    pub fn find_extremes(self) -> Option<(i64, i64)> {
        let first = self.words.iter().position(|&word| word != 0)?;
        let last = self.words.iter().rposition(|&word| word != 0)?;
        let to_value =
            |word: usize, bit: u32| self.first + word as i64 * WORD_BITS + i64::from(bit);
        Some((
            to_value(first, self.words[first].lowest_one()?),
            to_value(last, self.words[last].highest_one()?),
        ))
    }

    /// A bit for each of the 64 values from `start`.
    #[inline(always)]
    pub fn read_word(self, start: i64) -> u64 {
        read_unaligned(start - self.first, |index| self.get_word(index))
    }

    /// A bit for each of the 64 values `start`, `start + step`, ….
    #[inline(always)]
    pub fn read_spaced_word(self, start: i64, step: i64) -> u64 {
        let low = start.min(start + step * (WORD_BITS - 1));
        let ascending = match step.abs() {
            1 => self.read_word(low),
            2 => pack_even_pair([self.read_word(low), self.read_word(low + WORD_BITS)]),
            step => filter_bits(u64::MAX, |index| self.contains(low + step * index)),
        };
        if step < 0 { ascending.reverse_bits() } else { ascending }
    }

    /// Replaces each of `words`, which stand for the values from `start`, with what `merge` makes of it
    /// and of this set's bits for those values.
    #[inline(always)]
    pub fn merge_into(self, start: i64, words: &mut [u64], merge: impl Fn(u64, u64) -> u64) {
        let (index, shift) = (
            (start - self.first).div_euclid(WORD_BITS),
            (start - self.first).rem_euclid(WORD_BITS),
        );
        // The words that lie between two of the set's take a loop without bounds checks.
        let [low, high] = [0, self.words.len().saturating_sub(1) as i64]
            .map(|end| (end - index).clamp(0, words.len() as i64) as usize);
        let source = self.words.get((index + low as i64) as usize..).unwrap_or_default();
        for (word, [low, high]) in words[low..high].iter_mut().zip(source.array_windows()) {
            *word = merge(*word, low >> shift | high << 1 << (WORD_BITS - 1 - shift));
        }
        for outer in (0..low).chain(high..words.len()) {
            words[outer] = merge(words[outer], self.read_word(start + outer as i64 * WORD_BITS));
        }
    }

    #[inline(always)]
    fn get_word(self, index: i64) -> u64 {
        usize::try_from(index).ok().and_then(|index| self.words.get(index)).map_or(0, |&word| word)
    }
}

/// The even bits of two consecutive words.
#[inline(always)]
pub fn pack_even_pair([low, high]: [u64; 2]) -> u64 {
    pack_even_bits(low) | pack_even_bits(high) << (WORD_BITS / 2)
}

/// The even bits of `word`, packed into its low half.
#[inline(always)]
fn pack_even_bits(word: u64) -> u64 {
    // Each round closes the gap between neighbouring groups of `width` bits.
    [1, 2, 4, 8, 16].into_iter().fold(word & (u64::MAX / 3), |bits, width| {
        (bits | bits >> width) & (u64::MAX / ((1 << (2 * width)) + 1))
    })
}

/// Swaps bit `j` of word `i` with bit `i` of word `j`, by exchanging ever smaller blocks.
#[inline(always)]
pub fn transpose_bits(words: &mut [u64; WORD_BITS as usize]) {
    for width in [32, 16, 8, 4, 2, 1] {
        let low_columns = u64::MAX / ((1 << width) + 1);
        for block in words.chunks_exact_mut(2 * width) {
            let (upper, lower) = block.split_at_mut(width);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let changes = (*upper >> width ^ *lower) & low_columns;
                (*upper, *lower) = (*upper ^ changes << width, *lower ^ changes);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;

    use super::*;

    #[test]
    fn merged_words_have_the_bits_of_the_set_at_any_offset() {
        let mut random = fastrand::Rng::with_seed(1);
        let source: [u64; 4] = std::array::from_fn(|_| random.u64(..));
        for (length, start) in iproduct!(0..=source.len(), -300..400) {
            let (set, mut words) = (BitSlice { first: 5, words: &source[..length] }, [u64::MAX; 3]);
            set.merge_into(start, &mut words, |word, bits| word & bits);
            let expected = [0, 1, 2]
                .map(|index| filter_bits(u64::MAX, |bit| set.contains(start + 64 * index + bit)));
            assert_eq!(words, expected, "{length} words from {start}");
        }
    }

    #[test]
    fn a_spaced_word_has_the_bits_of_the_set_at_each_step() {
        let mut random = fastrand::Rng::with_seed(2);
        let set =
            BitSlice { first: -7, words: &std::array::from_fn::<_, 4, _>(|_| random.u64(..)) };
        for (start, step) in iproduct!(-80..300, -3..=3) {
            let expected = filter_bits(u64::MAX, |index| set.contains(start + step * index));
            assert_eq!(set.read_spaced_word(start, step), expected, "{start} + {step} * n");
        }
    }

    #[test]
    fn transposition_swaps_the_indices_of_each_bit() {
        let mut random = fastrand::Rng::with_seed(3);
        let words: [u64; 64] = std::array::from_fn(|_| random.u64(..));
        let mut transposed = words;
        transpose_bits(&mut transposed);
        for (row, column) in iproduct!(0..64, 0..64) {
            assert_eq!(transposed[row] >> column & 1, words[column] >> row & 1);
        }
    }

    #[test]
    fn even_bits_keep_their_order() {
        for bit in 0..WORD_BITS {
            assert_eq!(pack_even_bits(1 << bit), u64::from(bit % 2 == 0) << (bit / 2));
        }
    }
}

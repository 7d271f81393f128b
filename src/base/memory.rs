//! Fallible allocation, for every buffer whose size grows with the game.
//!
//! Small allocations stay infallible. So that they cannot be the ones to fail, a large allocation
//! succeeds only if it leaves [`HEADROOM_BYTES`] available.

use bytemuck::Zeroable;

use super::budget::LimitError;

/// The memory that must remain available after a large allocation.
const HEADROOM_BYTES: usize = 8 << 20;
/// Allocations below this size are not followed by a headroom check.
const LARGE_ALLOCATION_BYTES: usize = 1 << 18;

/// Reserves capacity for `additional` more elements, with amortized growth.
#[inline]
pub fn reserve<T>(vector: &mut Vec<T>, additional: usize) -> Result<(), LimitError> {
    if additional <= vector.capacity() - vector.len() {
        Ok(())
    } else {
        grow_capacity(vector, additional)
    }
}

#[cold]
fn grow_capacity<T>(vector: &mut Vec<T>, additional: usize) -> Result<(), LimitError> {
    // Where doubling fails, an eighth more may still fit.
    vector
        .try_reserve(additional)
        .or_else(|_| vector.try_reserve_exact(additional.max(vector.len() / 8)))?;
    check_headroom(vector.capacity() * size_of::<T>())
}

/// The fallible form of `Vec::push`.
#[inline]
pub fn push<T>(vector: &mut Vec<T>, value: T) -> Result<(), LimitError> {
    reserve(vector, 1).map(|()| vector.push(value))
}

/// The fallible form of `Vec::resize`.
#[inline]
pub fn resize<T: Clone>(vector: &mut Vec<T>, length: usize, value: T) -> Result<(), LimitError> {
    reserve(vector, length.saturating_sub(vector.len())).map(|()| vector.resize(length, value))
}

/// The fallible form of `Vec::extend_from_slice`.
#[inline]
pub fn extend<T: Copy>(vector: &mut Vec<T>, values: &[T]) -> Result<(), LimitError> {
    reserve(vector, values.len()).map(|()| vector.extend(values.iter().copied()))
}

/// The fallible form of `vec![value; length]`.
pub fn allocate_filled<T: Clone>(value: T, length: usize) -> Result<Vec<T>, LimitError> {
    let mut vector = Vec::new();
    resize(&mut vector, length, value).map(|()| vector)
}

/// Allocates `length` zeroed elements, whose pages are committed only when they are written.
pub fn allocate_zeroed<T: Zeroable>(length: usize) -> Result<Vec<T>, LimitError> {
    let vector = bytemuck::try_zeroed_vec(length).map_err(|()| LimitError::Allocation)?;
    check_headroom(size_of_val(&vector[..])).map(|()| vector)
}

/// Checks that infallible allocations of `bytes` in total would succeed now.
pub fn check_available(bytes: usize) -> Result<(), LimitError> {
    if bytes < LARGE_ALLOCATION_BYTES { Ok(()) } else { probe_allocation(bytes) }
}

/// Checks the headroom after an allocation of `allocated_bytes`.
pub fn check_headroom(allocated_bytes: usize) -> Result<(), LimitError> {
    if allocated_bytes < LARGE_ALLOCATION_BYTES { Ok(()) } else { probe_allocation(0) }
}

/// Allocates and frees `bytes` plus the headroom, without touching them.
fn probe_allocation(bytes: usize) -> Result<(), LimitError> {
    let mut buffer = Vec::<u8>::new();
    buffer.try_reserve_exact(bytes.saturating_add(HEADROOM_BYTES))?;
    // The optimizer would otherwise remove the unused allocation.
    std::hint::black_box(&mut buffer);
    Ok(())
}

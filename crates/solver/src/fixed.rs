//! Fixed-size storage for the inner loops of solvers.

use std::ops::{Index, IndexMut};

/// An array on the heap. `N` is a power of two, so that a mask stands in for each bounds check.
pub struct FixedArray<T, const N: usize>(Box<[T; N]>);

impl<T: Clone + Default, const N: usize> Default for FixedArray<T, N> {
    fn default() -> Self {
        const { assert!(N.is_power_of_two()) };
        let items = vec![T::default(); N].try_into();
        Self(items.unwrap_or_else(|_| unreachable!("it has N items")))
    }
}

impl<T, const N: usize> FixedArray<T, N> {
    #[inline(always)]
    pub fn as_slice(&self) -> &[T] {
        &self.0[..]
    }

    #[inline(always)]
    pub fn as_mut_slice(&mut self) -> &mut [T] {
        &mut self.0[..]
    }
}

impl<T, const N: usize> Index<usize> for FixedArray<T, N> {
    type Output = T;

    #[inline(always)]
    fn index(&self, at: usize) -> &T {
        &self.0[at % N]
    }
}

impl<T, const N: usize> IndexMut<usize> for FixedArray<T, N> {
    #[inline(always)]
    fn index_mut(&mut self, at: usize) -> &mut T {
        &mut self.0[at % N]
    }
}

/// First in, first out. It holds fewer than `N` numbers, each under 65,536.
#[derive(Default)]
pub struct Queue<const N: usize> {
    items: FixedArray<u16, N>,
    start: usize,
    end: usize,
}

impl<const N: usize> Queue<N> {
    /// With no jump, for a condition that is hard to predict.
    #[inline(always)]
    pub fn push_if(&mut self, condition: bool, item: usize) {
        self.items[self.end] = item as u16;
        self.end += usize::from(condition);
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<usize> {
        let item = (self.start != self.end).then(|| self.items[self.start])?;
        self.start += 1;
        Some(item.into())
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        (self.start, self.end) = (0, 0);
    }
}

//! A short list that can be pushed to without a branch.

use std::ops::{Deref, DerefMut};

/// Up to `N - 1` items, and a spare place for one that is not kept.
#[derive(Debug)]
#[repr(C)]
pub(super) struct Stack<T, const N: usize> {
    len: usize,
    items: [T; N],
}

impl<T: Copy + Default, const N: usize> Default for Stack<T, N> {
    fn default() -> Self {
        Self { len: 0, items: [T::default(); N] }
    }
}

impl<T, const N: usize> Stack<T, N> {
    #[inline(always)]
    pub fn push_if(&mut self, is_kept: bool, item: T) {
        // A bounds check here would part the callers' loads from the vector code that uses them.
        debug_assert!(self.len < N);
        self.items[self.len.min(N - 1)] = item;
        self.len += usize::from(is_kept);
    }

    #[inline(always)]
    pub fn truncate(&mut self, len: usize) {
        self.len = len;
    }

    /// How many more places there are.
    #[inline(always)]
    pub fn room(&self) -> usize {
        N - self.len
    }
}

impl<T, const N: usize> Deref for Stack<T, N> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items[..self.len]
    }
}

impl<T, const N: usize> DerefMut for Stack<T, N> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[..self.len]
    }
}

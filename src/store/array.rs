//! A read-only array that either owns its values or points into an open model file.
//!
//! Training makes an [`Array`] from a `Vec`, and opening a model makes one over the file's bytes without
//! copying them. Both dereference to a slice, so the code that uses a model need not know which it has.

use std::marker::PhantomData;

use bytemuck::Pod;
use bytes::Bytes;

/// An immutable array of values, such as numbers, that are read straight from their bytes. Its clones share
/// their memory.
#[derive(Clone, Debug, PartialEq)]
pub struct Array<T> {
    bytes: Bytes,
    element: PhantomData<T>,
}

impl<T: Pod> Array<T> {
    /// Views bytes as an array. It is `None` unless they are a whole number of aligned elements.
    pub(super) fn from_bytes(bytes: Bytes) -> Option<Self> {
        bytemuck::try_cast_slice::<u8, T>(&bytes).is_ok().then(|| Self { bytes, element: PhantomData })
    }
}

impl<T: Pod> std::ops::Deref for Array<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.bytes)
    }
}

impl<T: Pod + Send> From<Vec<T>> for Array<T> {
    #[inline(never)]
    fn from(values: Vec<T>) -> Self {
        /// Lends the values to `Bytes`, and keeps them alive and aligned.
        struct Owner<T>(Vec<T>);
        impl<T: Pod> AsRef<[u8]> for Owner<T> {
            fn as_ref(&self) -> &[u8] {
                bytemuck::cast_slice(&self.0)
            }
        }
        Self { bytes: Bytes::from_owner(Owner(values)), element: PhantomData }
    }
}

impl<T: Pod + Send> FromIterator<T> for Array<T> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        Vec::from_iter(values).into()
    }
}

impl<T: Pod + Send> Default for Array<T> {
    fn default() -> Self {
        Vec::new().into()
    }
}

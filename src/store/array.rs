//! Numbers that read the same whether they were computed or lie in a mapped file.

use std::marker::PhantomData;

use bytemuck::Pod;
use bytes::Bytes;

#[derive(Clone, Debug, PartialEq)]
pub struct Array<T> {
    bytes: Bytes,
    element: PhantomData<T>,
}

impl<T: Pod> Array<T> {
    /// `None` unless the bytes are whole, aligned elements.
    pub fn over(bytes: Bytes) -> Option<Self> {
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
    fn from(values: Vec<T>) -> Self {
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

//! Values that are kept as sections under one name, and used from the mapped file as they lie.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Element, Sections, Store};
use crate::support::array::Array;
use crate::support::error::Result;
use crate::support::words::{Strings, Words};

pub trait Stored {
    fn save<'a>(&'a self, name: &str, sections: &mut Sections<'a>);

    fn load(name: &str, store: &Store) -> Result<Self>
    where
        Self: Sized;
}

/// Stores a struct field by field, each under its own name. A loaded one must pass the check.
macro_rules! stored {
    ($type:ty { $($field:ident),* } $(, $check:expr)?) => {
        impl $crate::support::store::Stored for $type {
            fn save<'a>(&'a self, _name: &str, _sections: &mut $crate::support::store::Sections<'a>) {
                $(self.$field.save(&format!("{_name}.{}", stringify!($field)), _sections);)*
            }

            fn load(_name: &str, _store: &$crate::support::store::Store) -> $crate::Result<Self> {
                let loaded = Self { $($field: _store.load(&format!("{_name}.{}", stringify!($field)))?),* };
                $(_store.ensure(($check as fn(&Self) -> bool)(&loaded))?;)?
                Ok(loaded)
            }
        }
    };
}
pub(crate) use stored;

impl<T: Element> Stored for Array<T> {
    fn save<'a>(&'a self, name: &str, sections: &mut Sections<'a>) {
        sections.add(name, 1, self);
    }

    fn load(name: &str, store: &Store) -> Result<Self> {
        let array: Self = store.array::<T, T>(name)?;
        store.ensure(array.iter().fold(true, |all, value| all & value.is_sound())).map(|()| array)
    }
}

impl Stored for Strings {
    fn save<'a>(&'a self, name: &str, sections: &mut Sections<'a>) {
        sections.add_strings(name, self, &[]);
    }

    fn load(name: &str, store: &Store) -> Result<Self> {
        store.strings(name)
    }
}

impl Stored for Words {
    fn save<'a>(&'a self, name: &str, sections: &mut Sections<'a>) {
        sections.add_words(name, self);
    }

    fn load(name: &str, store: &Store) -> Result<Self> {
        store.words(name)
    }
}

/// A value that is small enough to be parsed at every start.
#[derive(Clone, Default)]
pub struct Json<T>(pub T);

impl<T> std::ops::Deref for Json<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Serialize + DeserializeOwned> Stored for Json<T> {
    fn save<'a>(&'a self, name: &str, sections: &mut Sections<'a>) {
        sections.add_json(name, &self.0);
    }

    fn load(name: &str, store: &Store) -> Result<Self> {
        store.json(name).map(Self)
    }
}

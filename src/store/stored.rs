//! Values that are kept as sections under one name, and used from the mapped file as they lie.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Element, Sections, Store};
use crate::error::Result;
use crate::store::array::Array;
use crate::store::words::{Strings, Words};

pub trait Stored {
    fn save<'a>(&'a self, name: &str, sections: &mut Sections<'a>);

    fn load(name: &str, store: &Store) -> Result<Self>
    where
        Self: Sized;
}

/// Stores a struct field by field, each under its own name. A loaded one must pass the check.
///
/// Models that users have stored must keep opening when the struct changes:
///
/// - A field that is added after a release is listed as `optional`. Where a file lacks it, it gets
///   its default value.
/// - A field that is renamed keeps its section's name, which follows `as`.
/// - A field that is removed is listed as `retired`. Where a file has it, it is passed over.
///
/// ```text
/// stored!(Endings { pairs as "rules", counts } optional { weights } retired { total }, |endings| ...);
/// ```
macro_rules! stored {
    (
        $type:ty { $($field:ident $(as $section:literal)?),* }
        $(optional { $($optional:ident),* })?
        $(retired { $($retired:ident),* })?
        $(, $check:expr)?
    ) => {
        impl $crate::store::Stored for $type {
            fn save<'a>(&'a self, _name: &str, _sections: &mut $crate::store::Sections<'a>) {
                $(self.$field.save(&format!("{_name}.{}", [$($section,)? stringify!($field)][0]), _sections);)*
                $($(self.$optional.save(&format!("{_name}.{}", stringify!($optional)), _sections);)*)?
            }

            fn load(_name: &str, _store: &$crate::store::Store) -> $crate::Result<Self> {
                let _part = |field: &str| format!("{_name}.{field}");
                let loaded = Self {
                    $($field: _store.load(&_part([$($section,)? stringify!($field)][0]))?,)*
                    $($($optional: _store.optional(&_part(stringify!($optional)))?.unwrap_or_default(),)*)?
                };
                $($(_store.pass_over(&_part(stringify!($retired)));)*)?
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assert_fails, file};

    struct Released {
        count: Array<u32>,
        counts: Array<u32>,
    }
    stored!(Released { count, counts });

    struct Later {
        counts: Array<u32>,
        weights: Array<f32>,
    }
    stored!(Later { counts } optional { weights } retired { count });

    fn reopened<T: Stored>(value: &impl Stored) -> Result<T> {
        let mut sections = Sections::default();
        value.save("part", &mut sections);
        let mut bytes = Vec::new();
        sections.write(&mut bytes).unwrap();

        let store = Store::open(file(bytes).path())?;
        let loaded = store.load("part")?;
        store.ensure_all_read()?;
        Ok(loaded)
    }

    #[test]
    fn an_old_file_may_lack_optional_fields_and_hold_retired_ones() {
        let later: Later = reopened(&Released { count: vec![1].into(), counts: vec![2, 3].into() }).unwrap();
        assert_eq!(later.counts[..], [2, 3]);
        assert!(later.weights.is_empty());
    }

    #[test]
    fn an_optional_field_is_stored_and_a_required_one_is_still_required() {
        let later = Later { counts: vec![2].into(), weights: vec![0.5].into() };
        assert_eq!(reopened::<Later>(&later).unwrap().weights[..], [0.5]);
        assert_fails(reopened::<Released>(&later), "damaged");
    }
}

//! The [`Stored`] trait, by which a value saves itself in a model file and loads itself again.
//!
//! A value is stored under a name. A struct stores each field under that name, a dot and the field's
//! name, and so on down to arrays, strings and JSON, which become sections. The `stored!` macro writes
//! that code for a struct.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::array::Array;
use super::layout::Element;
use super::reader::Store;
use super::words::{Strings, Words};
use super::writer::Sections;
use crate::error::Result;

/// A value that can be kept in a model file.
pub trait Stored {
    /// Adds the value as the section `name`, or as sections whose names begin with `name` and a dot.
    fn save<'a>(&'a self, name: &str, sections: &mut Sections<'a>);

    /// Reads what [`Stored::save`] added under `name`.
    fn load(name: &str, store: &Store) -> Result<Self>
    where
        Self: Sized;
}

/// Implements [`Stored`] for a struct whose fields all implement it.
///
/// ```text
/// stored!(Endings { pairs as "rules", counts } optional { weights } retired { total }, |endings| ...);
/// ```
///
/// The closure at the end may be left out. It says whether a loaded value is consistent; if not, the
/// model counts as damaged.
///
/// Models that users have stored must keep opening when the struct changes:
///
/// - A field that is added after a release is listed as `optional`. Where a file lacks it, it gets
///   its default value.
/// - A field that is renamed keeps its section's name, which follows `as`.
/// - A field that is removed is listed as `retired`. Where a file has it, it is skipped.
macro_rules! stored {
    (
        $type:ty { $($field:ident $(as $section:literal)?),* }
        $(optional { $($optional:ident),* })?
        $(retired { $($retired:ident),* })?
        $(, $is_consistent:expr)?
    ) => {
        // `[section, field][0]` is the name after `as` if there is one, and otherwise the field's name.
        // The parameters have underscores because a struct without fields does not use them.
        impl $crate::store::Stored for $type {
            fn save<'a>(&'a self, _name: &str, _sections: &mut $crate::store::Sections<'a>) {
                $(_sections.add_field(_name, [$($section,)? stringify!($field)][0], &self.$field);)*
                $($(_sections.add_field(_name, stringify!($optional), &self.$optional);)*)?
            }

            fn load(_name: &str, _store: &$crate::store::Store) -> $crate::Result<Self> {
                let loaded = Self {
                    $($field: _store.load_field(_name, [$($section,)? stringify!($field)][0])?,)*
                    $($($optional: _store.load_field_or_default(_name, stringify!($optional))?,)*)?
                };
                $($(_store.skip_field(_name, stringify!($retired));)*)?
                $(_store.ensure(($is_consistent as fn(&Self) -> bool)(&loaded))?;)?
                Ok(loaded)
            }
        }
    };
}
pub(crate) use stored;

impl Store {
    /// Loads the value that is stored under `name`.
    pub fn load<T: Stored>(&self, name: &str) -> Result<T> {
        T::load(name, self)
    }

    /// Loads the value that is stored under `name`, or gives `None` if no section has that name or begins
    /// with it and a dot.
    pub fn optional<T: Stored>(&self, name: &str) -> Result<Option<T>> {
        if self.has_below(name) { self.load(name).map(Some) } else { Ok(None) }
    }

    /// Loads a field of the struct that is stored under `name`. The methods that load and add a field are
    /// never inlined, so that `stored!` generates only one call for each field, which keeps the build quick.
    #[inline(never)]
    pub fn load_field<T: Stored>(&self, name: &str, field: &str) -> Result<T> {
        self.load(&field_name(name, field))
    }

    /// Loads a field that `stored!` lists as `optional`, or gives its default if the file lacks it.
    #[inline(never)]
    #[allow(dead_code, reason = "`stored!` calls this only while some field is optional")]
    pub fn load_field_or_default<T: Stored + Default>(&self, name: &str, field: &str) -> Result<T> {
        Ok(self.optional(&field_name(name, field))?.unwrap_or_default())
    }

    /// Accepts a field that `stored!` lists as `retired`: earlier releases wrote it, and nothing reads it.
    /// Its sections count as read, so that [`Store::ensure_all_read`] does not take them for damage.
    #[allow(dead_code, reason = "`stored!` calls this only while some field is retired")]
    pub fn skip_field(&self, name: &str, field: &str) {
        self.skip(&field_name(name, field));
    }
}

impl<'a> Sections<'a> {
    /// Adds a field of the struct that is stored under `name`.
    #[inline(never)]
    pub fn add_field(&mut self, name: &str, field: &str, value: &'a dyn Stored) {
        value.save(&field_name(name, field), self);
    }
}

fn field_name(name: &str, field: &str) -> String {
    format!("{name}.{field}")
}

impl<T: Element> Stored for Array<T> {
    fn save<'a>(&'a self, name: &str, sections: &mut Sections<'a>) {
        // One value in each row makes a plain list.
        let width = 1;
        sections.add(name, width, self);
    }

    fn load(name: &str, store: &Store) -> Result<Self> {
        store.array(name)
    }
}

impl Stored for Strings {
    fn save<'a>(&'a self, name: &str, sections: &mut Sections<'a>) {
        let no_search_index = &[];
        sections.add_strings(name, self, no_search_index);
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

/// Stores any serde value as JSON. It must be small, because it is parsed whenever the model is opened.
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
        // `Released` requires the field `count`, which `Later` does not write.
        assert_fails(reopened::<Released>(&later), "damaged");
    }
}

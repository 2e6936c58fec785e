//! A list of words, most frequent first, that can be searched by spelling.

use arrayvec::ArrayString;
use bytes::Bytes;
use bytestring::ByteString;
use rayon::prelude::*;

use super::array::Array;
use super::buckets::Buckets;
use crate::text::{fold, fold_turkic};

/// Strings laid end to end, as a model file holds them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Strings {
    text: ByteString,
    ends: Array<u64>,
}

impl Strings {
    /// The reverse of [`Strings::parts`]; `None` if the parts do not fit together.
    pub fn from_parts(text: Bytes, ends: Array<u64>) -> Option<Self> {
        let text = ByteString::try_from(text).ok()?;
        let fits = ends.is_sorted()
            && ends.last().map_or(0, |&end| end as usize) == text.len()
            && ends.iter().all(|&end| text.is_char_boundary(end as usize));
        fits.then_some(Self { text, ends })
    }

    pub fn parts(&self) -> (&[u8], &[u64]) {
        (self.text.as_bytes().as_ref(), &self.ends)
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    #[inline]
    pub fn get(&self, row: usize) -> &str {
        let start = row.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start as usize..self.ends[row] as usize]
    }

    /// Even lower-cased text has a few placeholders such as NUM.
    pub fn are_lower_case(&self) -> bool {
        let with_capitals = self.iter().filter(|word| word.contains(char::is_uppercase));
        with_capitals.take(self.len() / 1000 + 1).count() * 1000 < self.len()
    }

    /// As a slice's, for strings that are sorted.
    pub fn partition_point(&self, is_before: impl Fn(&str) -> bool) -> usize {
        self.ends.partition_point(|end| is_before(self.get(self.ends.element_offset(end).unwrap_or(0))))
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        (0..self.len()).map(|row| self.get(row))
    }
}

impl<S: AsRef<str>> FromIterator<S> for Strings {
    fn from_iter<I: IntoIterator<Item = S>>(items: I) -> Self {
        let (mut text, mut ends) = (String::new(), Vec::new());
        for item in items {
            text.push_str(item.as_ref());
            ends.push(text.len() as u64);
        }
        Self { text: text.into(), ends: ends.into() }
    }
}

/// Flat arrays rather than a hash map, so that a model file holds the index ready for use.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Words {
    strings: Strings,
    /// Sorted. The high half is the hash of a folded word, the low half its row.
    index: Array<u64>,
    buckets: Buckets,
}

impl std::ops::Deref for Words {
    type Target = Strings;

    fn deref(&self) -> &Strings {
        &self.strings
    }
}

impl Words {
    /// `None` if the index does not fit the strings.
    pub fn from_parts(strings: Strings, index: Array<u64>) -> Option<Self> {
        let fits = index.len() == strings.len()
            && index.is_sorted()
            && index.iter().all(|&key| (key as u32 as usize) < strings.len());
        // An index that was made for other words is wrong nearly everywhere.
        let is_own = |key: &u64| hash(&fold(strings.get(*key as u32 as usize))) == key >> 32;
        let fits = fits && index.iter().step_by(index.len() / 64 + 1).all(is_own);
        fits.then(|| Self::indexed(strings, index))
    }

    pub fn index(&self) -> &[u64] {
        &self.index
    }

    /// The row of exactly this spelling.
    pub fn exact(&self, word: &str) -> Option<usize> {
        self.alike(word).find(|&row| self.get(row) == word)
    }

    /// Like [`Self::exact`] for a word that is folded already, and quicker.
    pub fn folded(&self, word: &str) -> Option<usize> {
        self.with_hash(hash(word)).find(|&row| self.get(row) == word)
    }

    /// The row of the word's most frequent spelling, in any case.
    pub fn commonest(&self, word: &str) -> Option<usize> {
        self.commonest_of(self.alike(word), word)
    }

    /// The exact spelling or, failing that, the most frequent one.
    pub fn find(&self, word: &str) -> Option<usize> {
        let alike = self.alike(word);
        alike.clone().find(|&row| self.get(row) == word).or_else(|| self.commonest_of(alike, word))
    }

    fn commonest_of(&self, mut alike: impl Iterator<Item = usize>, word: &str) -> Option<usize> {
        let is_same = |own: &str| own.eq_ignore_ascii_case(word) || fold(own) == fold(word);
        // Only a Turkic list can have the word that this second folding gives.
        let as_turkic = || {
            let folded = word.contains(['I', 'İ']).then(|| fold_turkic(word))?;
            self.with_hash(hash(&folded)).find(|&row| fold(self.get(row)) == folded)
        };
        alike.find(|&row| is_same(self.get(row))).or_else(as_turkic)
    }

    fn indexed(strings: Strings, index: Array<u64>) -> Self {
        Self { strings, buckets: Buckets::new(&index), index }
    }

    /// The rows that may be spellings of this word.
    fn alike(&self, word: &str) -> impl Iterator<Item = usize> + Clone + use<'_> {
        self.with_hash(hash_of_folded(word))
    }

    #[inline]
    fn with_hash(&self, hash: u64) -> impl Iterator<Item = usize> + Clone + use<'_> {
        self.index[self.buckets.places(hash as u32)]
            .iter()
            .filter(move |&&key| key >> 32 == hash)
            .map(|&key| key as u32 as usize)
    }
}

/// Where each of some runs ends, when they are laid end to end.
pub fn ends(lengths: impl Iterator<Item = usize>) -> Array<u32> {
    let run_end = |end: &mut u32, length: usize| {
        *end += length as u32;
        Some(*end)
    };
    lengths.scan(0, run_end).collect()
}

pub fn are_ends(ends: &[u32], runs: usize, items: usize) -> bool {
    ends.len() == runs && ends.is_sorted() && ends.last().map_or(0, |&end| end as usize) == items
}

/// The run that belongs to a word's row.
pub fn run(ends: &[u32], row: usize) -> std::ops::Range<usize> {
    row.checked_sub(1).map_or(0, |before| ends[before]) as usize..ends[row] as usize
}

/// Model files hold these hashes, so the function must never change.
fn hash(folded: &str) -> u64 {
    crc32fast::hash(folded.as_bytes()).into()
}

/// Most words can be folded on the stack.
fn hash_of_folded(word: &str) -> u64 {
    match ArrayString::<32>::from(word) {
        Ok(mut folded) if word.is_ascii() => {
            folded.make_ascii_lowercase();
            hash(&folded)
        }
        _ => hash(&fold(word)),
    }
}

impl<S: AsRef<str>> FromIterator<S> for Words {
    fn from_iter<I: IntoIterator<Item = S>>(items: I) -> Self {
        let words: Strings = items.into_iter().collect();
        let key = |row: usize| hash_of_folded(words.get(row)) << 32 | row as u64;
        let mut index: Vec<u64> = (0..words.len()).into_par_iter().map(key).collect();
        index.par_sort_unstable();
        Self::indexed(words, index.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exact_spelling_comes_before_the_most_frequent() {
        let words: Words = ["Essen", "und", "essen", "Caf\u{e9}"].into_iter().collect();
        assert_eq!(words.find("essen"), Some(2));
        assert_eq!(words.find("ESSEN"), Some(0));
        assert_eq!(words.commonest("essen"), Some(0));
        assert_eq!(words.find("cafe\u{301}"), Some(3));
        assert_eq!(words.exact("Und"), None);
        assert_eq!(words.find("oder"), None);
        let turkish: Words = ["ilaç", "ışık"].into_iter().collect();
        assert_eq!(["İlaç", "Işık"].map(|word| turkish.find(word)), [Some(0), Some(1)]);
    }

    #[test]
    fn words_with_one_hash_stay_apart() {
        assert_eq!(hash("plumless"), hash("buckeroo"));
        let words: Words = ["plumless"].into_iter().collect();
        assert_eq!(words.find("buckeroo"), None);
    }

    #[test]
    fn parts_that_split_a_character_are_refused() {
        assert_eq!(Strings::from_parts("é".into(), vec![1, 2].into()), None);
    }
}

//! Lists of strings in a form that a model file holds ready for use.
//!
//! [`Strings`] is a plain list, which gives the string in a *row* (an index). [`Words`] adds the reverse: it
//! finds a word's row, by its exact spelling or in any case. A `Words` list has its most frequent word first,
//! so among "Essen" and "essen" the earlier row is the more frequent spelling.

use arrayvec::ArrayString;
use bytes::Bytes;
use bytestring::ByteString;

use super::array::Array;
use super::buckets::Buckets;
use crate::parallel;
use crate::text::{fold, fold_turkic};

/// A list counts as lower case if fewer than one in this many strings has a capital.
const STRINGS_PER_CAPITALISED: usize = 1000;
/// About this many keys of a loaded index are checked against their words' hashes.
const SAMPLED_KEYS: usize = 64;
/// One parallel task hashes this many words.
const WORDS_PER_TASK: usize = 4096;
/// An ASCII word up to this length is folded without an allocation.
const SHORT_WORD_BYTES: usize = 32;

/// A list of strings that lie end to end in one text.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Strings {
    text: ByteString,
    /// The offset in `text` at which each string ends.
    ends: Array<u32>,
}

impl Strings {
    /// Puts a stored list together. It is `None` if the text is not UTF-8 or the ends do not fit it.
    pub(super) fn from_parts(text: Bytes, ends: Array<u32>) -> Option<Self> {
        let text = ByteString::try_from(text).ok()?;
        let fits = ends.is_sorted()
            && ends.last().map_or(0, |&end| end as usize) == text.len()
            && ends.iter().all(|&end| text.is_char_boundary(end as usize));
        fits.then_some(Self { text, ends })
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn ends(&self) -> &[u32] {
        &self.ends
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    #[inline]
    pub fn get(&self, row: usize) -> &str {
        let start = row.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.text[start as usize..self.ends[row] as usize]
    }

    /// Whether the strings come from lower-cased text. A few capitals are tolerated, because even such text
    /// has placeholders like NUM. An empty list gives false.
    pub fn are_lower_case(&self) -> bool {
        let with_capitals = self.iter().filter(|word| word.contains(char::is_uppercase));
        let enough_to_decide = self.len() / STRINGS_PER_CAPITALISED + 1;
        with_capitals.take(enough_to_decide).count() * STRINGS_PER_CAPITALISED < self.len()
    }

    /// In a sorted list, finds the first row for which `is_before` is false, by binary search.
    pub fn partition_point(&self, is_before: impl Fn(&str) -> bool) -> usize {
        self.ends.partition_point(|end| {
            let row = self.ends.element_offset(end).unwrap_or(0);
            is_before(self.get(row))
        })
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        (0..self.len()).map(|row| self.get(row))
    }
}

impl<S: AsRef<str>> FromIterator<S> for Strings {
    fn from_iter<I: IntoIterator<Item = S>>(items: I) -> Self {
        let mut builder = StringsBuilder::default();
        for item in items {
            builder.push(item.as_ref());
        }
        builder.finish()
    }
}

/// Does the work of collecting [`Strings`], so that it is not compiled again for each type of iterator.
#[derive(Default)]
struct StringsBuilder {
    text: String,
    ends: Vec<u32>,
}

impl StringsBuilder {
    #[inline(never)]
    fn push(&mut self, string: &str) {
        self.text.push_str(string);
        self.ends.push(u32::try_from(self.text.len()).expect("a vocabulary has under 4 GB of text"));
    }

    #[inline(never)]
    fn finish(self) -> Strings {
        Strings { text: self.text.into(), ends: self.ends.into() }
    }
}

/// A list of words, most frequent first, that can be searched by spelling.
///
/// Its index is a sorted array and not a hash map, so that it need not be rebuilt when a model is opened.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Words {
    strings: Strings,
    /// A key for each word, in ascending order. Its high half is the hash of the folded word, and its
    /// low half is the word's row. So a word's spellings lie together, the most frequent first.
    index: Array<u64>,
    /// Narrows down where in `index` the keys with a given hash lie.
    buckets: Buckets,
}

impl std::ops::Deref for Words {
    type Target = Strings;

    fn deref(&self) -> &Strings {
        &self.strings
    }
}

impl<S: AsRef<str>> FromIterator<S> for Words {
    fn from_iter<I: IntoIterator<Item = S>>(items: I) -> Self {
        Self::new(Strings::from_iter(items))
    }
}

impl Words {
    /// Builds the index for a list of words.
    #[inline(never)]
    fn new(strings: Strings) -> Self {
        let mut index = vec![0; strings.len()];
        parallel::for_each(index.chunks_mut(WORDS_PER_TASK).enumerate(), |(task, keys)| {
            for (row, key) in (task * WORDS_PER_TASK..).zip(keys) {
                *key = u64::from(fold_and_hash(strings.get(row))) << 32 | row as u64;
            }
        });
        index.sort_unstable();
        Self::with_index(strings, index.into())
    }

    /// Puts a stored list together. It is `None` if the index does not fit the strings.
    pub(super) fn from_parts(strings: Strings, index: Array<u64>) -> Option<Self> {
        let is_well_formed = index.len() == strings.len()
            && index.is_sorted()
            && index.iter().all(|&key| row_in(key) < strings.len());
        if !is_well_formed {
            return None;
        }

        // An index that was made for other words is wrong nearly everywhere, so a sample shows it.
        let mut sample = index.iter().step_by(index.len() / SAMPLED_KEYS + 1);
        let fits_words = sample.all(|&key| hash(&fold(strings.get(row_in(key)))) == hash_in(key));
        fits_words.then(|| Self::with_index(strings, index))
    }

    fn with_index(strings: Strings, index: Array<u64>) -> Self {
        Self { strings, buckets: Buckets::new(&index), index }
    }

    pub(super) fn index(&self) -> &[u64] {
        &self.index
    }

    /// Finds the row of exactly this spelling.
    pub fn exact(&self, word: &str) -> Option<usize> {
        self.rows_with_hash(fold_and_hash(word)).find(|&row| self.get(row) == word)
    }

    /// Like [`Self::exact`], but quicker, for a word that is folded already.
    pub fn folded(&self, word: &str) -> Option<usize> {
        self.rows_with_hash(hash(word)).find(|&row| self.get(row) == word)
    }

    /// Finds the row of the word's most frequent spelling, ignoring case.
    pub fn commonest(&self, word: &str) -> Option<usize> {
        self.first_spelling(self.rows_with_hash(fold_and_hash(word)), word)
    }

    /// Finds the row of exactly this spelling or, failing that, of the word's most frequent spelling.
    pub fn find(&self, word: &str) -> Option<usize> {
        let rows = self.rows_with_hash(fold_and_hash(word));
        rows.clone().find(|&row| self.get(row) == word).or_else(|| self.first_spelling(rows, word))
    }

    /// The first of `rows` that holds the word in any case. Failing that, it tries [`Self::turkic_spelling`],
    /// whose row is not among `rows` because it has another hash.
    fn first_spelling(&self, mut rows: impl Iterator<Item = usize>, word: &str) -> Option<usize> {
        let is_same_word = |listed: &str| listed.eq_ignore_ascii_case(word) || fold(listed) == fold(word);
        rows.find(|&row| is_same_word(self.get(row))).or_else(|| self.turkic_spelling(word))
    }

    /// Finds the first row whose folded word is `word` folded by the Turkic rules, in which "I" becomes "ı"
    /// and "İ" becomes "i". So it finds "ışık" for "Işık". The language need not be known: only a Turkish or
    /// Azerbaijani list is likely to have the spelling that this looks for.
    fn turkic_spelling(&self, word: &str) -> Option<usize> {
        if !word.contains(['I', 'İ']) {
            return None;
        }
        let folded = fold_turkic(word);
        self.rows_with_hash(hash(&folded)).find(|&row| fold(self.get(row)) == folded)
    }

    /// The rows whose folded words have this hash, in ascending order.
    #[inline]
    fn rows_with_hash(&self, hash: u32) -> impl Iterator<Item = usize> + Clone + use<'_> {
        let keys = &self.index[self.buckets.places(hash)];
        keys.iter().filter(move |&&key| hash_in(key) == hash).map(|&key| row_in(key))
    }
}

fn hash_in(key: u64) -> u32 {
    (key >> 32) as u32
}

fn row_in(key: u64) -> usize {
    key as u32 as usize
}

/// Hashes a folded word. Model files hold these hashes, so the function must never change.
fn hash(folded: &str) -> u32 {
    crc32fast::hash(folded.as_bytes())
}

fn fold_and_hash(word: &str) -> u32 {
    match ArrayString::<SHORT_WORD_BYTES>::from(word) {
        Ok(mut folded) if word.is_ascii() => {
            folded.make_ascii_lowercase();
            hash(&folded)
        }
        _ => hash(&fold(word)),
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
        // Folding also joins a letter with its combining accent.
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

//! What a model keeps of the phrase table that it was trained on: the lines with short sources.
//!
//! Rare words, frames and spans get their options from the table's entries for a text's words and short
//! phrases. A binarised table cannot be read, and reading a large one takes minutes. So the model keeps those
//! lines, compressed in packs of a few kilobytes, and an index that finds a source's packs by its hash. The
//! lines stay as the table has them, and `moses/` parses them.

use std::sync::Arc;

use super::vocabulary::SystemVocabulary;
use crate::error::Result;
use crate::io::Digest;
use crate::store::array::Array;
use crate::store::packs::{Packs, PacksWriter};
use crate::store::{Sections, Store, Stored};
use crate::{parallel, sort};

/// A pack is closed once it has this many bytes. Smaller packs are quicker to look into, and compress worse.
const PACK_BYTES: usize = 8 << 10;
/// A key of the index has a pack's number in this many low bits, and the high bits of a source's hash above.
const PACK_BITS: u32 = 24;
const PACK_MASK: u64 = (1 << PACK_BITS) - 1;
/// The index is sorted, and cut into pages of this many keys, which are packs too.
const KEYS_PER_PAGE: usize = 512;

/// The lines of a table whose sources are short, with what else a survey of that table has found.
pub struct TableExcerpt {
    /// The digests of the text table, and of the binarised table that was made from it, if there is one.
    pub digests: Vec<Digest>,
    /// The format of the table's lines, which only `moses/` can interpret.
    pub format: serde_json::Value,
    /// The table's own vocabulary, without the senses that a domain adds to the candidate model's. It is
    /// `None` if the candidate model's has only more words from dictionaries.
    pub vocabulary: Option<Arc<SystemVocabulary>>,
    pub lines: IndexedLines,
}

impl TableExcerpt {
    /// Keeps the source side of the table's `vocabulary`, unless the excerpt has one. The candidate model
    /// stores the target words.
    pub fn keep_vocabulary(&mut self, vocabulary: &SystemVocabulary) {
        let source_side = || SystemVocabulary { targets: Default::default(), ..vocabulary.clone() };
        self.vocabulary.get_or_insert_with(|| Arc::new(source_side()));
    }
}

/// Lines that can be found by the hashes of their sources.
pub struct IndexedLines {
    /// The packs of lines, and after them the pages of the index.
    packs: Packs,
    /// The last key on each page.
    last_keys: Array<u64>,
    /// The index in `packs` of the first page.
    first_page: usize,
}

/// Collects [`IndexedLines`], in any order.
pub struct LinesWriter {
    packs: PacksWriter,
    /// The lines of the pack that is still open.
    open_pack: Vec<u8>,
    keys: Vec<u64>,
}

impl LinesWriter {
    pub fn new() -> Result<Self> {
        Ok(Self { packs: PacksWriter::new()?, open_pack: Vec::new(), keys: Vec::new() })
    }

    /// Adds a line, which has no line end, under the hash of its source.
    pub fn add(&mut self, source_hash: u64, line: &[u8]) -> Result<()> {
        let key = source_hash & !PACK_MASK | self.packs.len() as u64;
        if self.keys.last() != Some(&key) {
            self.keys.push(key);
        }
        self.open_pack.extend_from_slice(line);
        self.open_pack.push(b'\n');

        // Should the numbers for packs run short, after 60 GB, the later packs are made far larger.
        let limit = if self.packs.len() as u64 > PACK_MASK / 2 { 256 * PACK_BYTES } else { PACK_BYTES };
        if self.open_pack.len() >= limit {
            self.packs.push(&self.open_pack)?;
            self.open_pack.clear();
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<IndexedLines> {
        self.packs.push(&self.open_pack)?;
        let first_page = self.packs.len();

        self.keys.sort_unstable();
        let mut last_keys = Vec::new();
        for page in self.keys.chunks(KEYS_PER_PAGE) {
            self.packs.push(bytemuck::cast_slice(page))?;
            last_keys.extend(page.last());
        }
        Ok(IndexedLines { packs: self.packs.finish()?, last_keys: last_keys.into(), first_page })
    }
}

impl IndexedLines {
    /// Returns the numbers of the packs that hold the lines with these source hashes, in the table's order.
    /// The packs hold other lines too.
    pub fn packs_with(&self, source_hashes: impl Iterator<Item = u64>) -> Result<Vec<usize>> {
        let mut hashes_by_page = Vec::new();
        for hash in source_hashes.map(|hash| hash & !PACK_MASK) {
            // The keys of a source with very many lines may go on over several pages.
            let first = self.last_keys.partition_point(|&last| last < hash);
            let continued = self.last_keys[first..].iter().take_while(|&&last| last & !PACK_MASK == hash);
            let end = self.last_keys.len().min(first + continued.count() + 1);
            hashes_by_page.extend((first..end).map(|page| (page, hash)));
        }
        hashes_by_page.sort_unstable();

        let found = parallel::map(hashes_by_page.chunk_by(|a, b| a.0 == b.0), |hashes| -> Result<_> {
            let keys: Vec<u64> =
                bytemuck::pod_collect_to_vec(&self.packs.get(self.first_page + hashes[0].0)?);
            let mut packs = Vec::new();
            for &(_, hash) in hashes {
                let from_first = &keys[keys.partition_point(|&key| key < hash)..];
                let matching = from_first.iter().take_while(|&&key| key & !PACK_MASK == hash);
                packs.extend(matching.map(|key| (key & PACK_MASK) as usize));
            }
            Ok(packs)
        });
        let mut packs = found.into_iter().collect::<Result<Vec<_>>>()?.concat();
        sort::ascending(&mut packs);
        packs.dedup();
        Ok(packs)
    }

    /// The lines of a pack, each with a line feed.
    pub fn pack(&self, number: usize) -> Result<Vec<u8>> {
        self.packs.get(number)
    }
}

impl Stored for TableExcerpt {
    fn save<'a>(&'a self, name: &str, sections: &mut Sections<'a>) {
        let lines = &self.lines;
        sections.add_json(&format!("{name}.facts"), &(&self.digests, &self.format, lines.first_page));
        sections.add_field(name, "packs", &lines.packs);
        sections.add_field(name, "last_keys", &lines.last_keys);
        if let Some(vocabulary) = &self.vocabulary {
            sections.add_field(name, "vocabulary", &**vocabulary);
        }
    }

    fn load(name: &str, store: &Store) -> Result<Self> {
        let (digests, format, first_page): (_, _, u32) = store.json(&format!("{name}.facts"))?;
        let lines = IndexedLines {
            packs: store.load_field(name, "packs")?,
            last_keys: store.load_field(name, "last_keys")?,
            first_page: first_page as usize,
        };
        let vocabulary = store.optional(&format!("{name}.vocabulary"))?.map(Arc::new);
        Ok(Self { digests, format, vocabulary, lines })
    }
}

#[cfg(test)]
mod tests {
    use bstr::ByteSlice;

    use super::*;
    use crate::learn::sparse::feature;

    #[test]
    fn all_lines_of_a_source_are_found_in_any_order_and_number() {
        // Source 0 has every tenth line, so its keys fill more than a page.
        let source_of = |line: usize| if line.is_multiple_of(10) { 0 } else { line % 4999 + 1 };
        let hash = |source: usize| feature(0, &source.to_string());
        let mut writer = LinesWriter::new().unwrap();
        for line in 0..50_000 {
            writer
                .add(hash(source_of(line)), format!("{} {:100}", source_of(line), line).as_bytes())
                .unwrap();
        }
        let lines = writer.finish().unwrap();

        for source in [0, 1, 77, 4999, 5000] {
            let packs = lines.packs_with([hash(source)].into_iter()).unwrap();
            let text: Vec<u8> = packs.iter().flat_map(|&pack| lines.pack(pack).unwrap()).collect();
            let found = text.lines().filter(|line| line.starts_with(format!("{source} ").as_bytes())).count();
            assert_eq!(found, (0..50_000).filter(|&line| source_of(line) == source).count());
            assert!(packs.len() <= found);
        }
    }
}

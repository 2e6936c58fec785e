//! KenLM's trie data structure: a sorted array of records for each order, packed bit by bit.
//!
//! A record holds the n-gram's first word, its probability and back-off weight, and a pointer. The records of
//! the n-grams that end with it lie in the next order's array, from that pointer up to the next record's.
//!
//! Two options make the file smaller. With *quantisation*, a record holds indices into tables of values. With
//! *compressed pointers*, it holds only a pointer's low bits. Pointers never decrease, so a short array can
//! list the records at which the high bits go up.

use std::ops::Range;

use bytes::Bytes;

use super::header::{Cursor, DAMAGED, Fault, Header, UNKNOWN_VERSION, number_at};
use super::ngram::{Found, Search, WordId};
use super::vocabulary::find_evenly_spread;

const FLOAT_BYTES: u64 = size_of::<f32>() as u64;
const U64_BYTES: u64 = size_of::<u64>() as u64;
/// A unigram has a probability, a back-off weight and a 64-bit pointer.
const UNIGRAM_BYTES: usize = 16;
/// A log probability is never positive, so it is stored without its sign.
const PROBABILITY_BITS: u32 = 31;
const QUANTISER_VERSION: u8 = 2;
const MAX_QUANTISED_BITS: u8 = 25;

pub struct Trie {
    unigrams: Bytes,
    /// The bigrams, the trigrams and so on.
    levels: Vec<Level>,
    /// No word has a higher id.
    highest_word: u64,
}

/// The n-grams of one order above the first.
struct Level {
    records: Bytes,
    count: u64,
    record_bits: u64,
    word: Field,
    probability: Value,
    /// The back-off weight and the pointer, which the highest order lacks.
    as_context: Option<(Value, Pointer)>,
}

/// Some consecutive bits of each record.
#[derive(Clone, Copy)]
struct Field {
    start: u32,
    bits: u32,
}

/// A float in each record.
struct Value {
    field: Field,
    /// With quantisation, the floats among which the field chooses.
    table: Option<Bytes>,
}

/// The pointer in each record.
struct Pointer {
    low_bits: Field,
    /// For each value of the high bits, the first record that has it. It is empty without compression.
    first_records: Bytes,
}

/// The tables of one order's quantised probabilities and back-off weights.
#[derive(Default)]
struct ValueTables {
    probabilities: Option<Bytes>,
    backoffs: Option<Bytes>,
}

impl Trie {
    pub fn read(
        cursor: &mut Cursor,
        header: &Header,
        is_quantised: bool,
        has_compressed_pointers: bool,
    ) -> Result<Self, Fault> {
        let counts = &header.counts;
        let mut tables = if is_quantised { read_quantiser(cursor, counts.len())? } else { Vec::new() };
        tables.resize_with(counts.len() - 1, ValueTables::default);
        // There is room for `<unk>`, and for a last pointer that ends the last word's range.
        let unigrams = cursor.take((counts[0] + 2) * UNIGRAM_BYTES as u64)?;

        // Only the bigrams' array is sure to start with the version and the user's limit on the high bits.
        let mut max_high_bits = None;
        if has_compressed_pointers && counts.len() > 2 {
            match cursor.rest()[..] {
                [0, limit, ..] => max_high_bits = Some(u32::from(limit)),
                _ => return Err(UNKNOWN_VERSION),
            }
        }

        let mut levels = Vec::new();
        for (index, tables) in (1..).zip(tables) {
            levels.push(Level::read(cursor, counts, index, tables, max_high_bits)?);
        }
        Ok(Self { unigrams, levels, highest_word: counts[0] })
    }

    /// Whether the last of `word_count` words' bigrams end where the header says that all bigrams do.
    pub fn is_consistent(&self, word_count: WordId) -> bool {
        self.bigrams_ending_in(word_count - 1).end == self.levels[0].count
    }

    /// Visits the first word, the second word and the log₁₀ probability of each bigram.
    pub fn for_each_bigram(&self, word_count: WordId, visit: &mut dyn FnMut(WordId, WordId, f32)) {
        let bigrams = &self.levels[0];
        // The pointers of a damaged file may go backwards, which must not make records count many times.
        let mut end = 0;
        for second in 0..word_count {
            let records = self.bigrams_ending_in(second);
            for record in records.start.max(end)..records.end.min(bigrams.count) {
                let first = bigrams.get(record, bigrams.word);
                if first < word_count.into() {
                    visit(first as WordId, second, -bigrams.value(record, &bigrams.probability).abs());
                }
                end = record + 1;
            }
        }
    }

    #[inline]
    fn bigrams_ending_in(&self, word: WordId) -> Range<u64> {
        let pointer_of =
            |word: usize| number_at(&self.unigrams, word * UNIGRAM_BYTES + size_of::<[f32; 2]>());
        pointer_of(word as usize)..pointer_of(word as usize + 1)
    }
}

impl Search for Trie {
    /// The records of the next order that end with an n-gram.
    type Node = Range<u64>;

    #[inline]
    fn unigram(&self, word: WordId) -> Found<Range<u64>> {
        let [log10_probability, log10_backoff] = number_at(&self.unigrams, word as usize * UNIGRAM_BYTES);
        let longer = self.bigrams_ending_in(word);
        Found { log10_probability, log10_backoff, longer: (!longer.is_empty()).then_some(longer) }
    }

    #[inline]
    fn extend(&self, records: Range<u64>, length: usize, before: WordId) -> Option<Found<Range<u64>>> {
        let level = self.levels.get(length - 1)?;
        // Words are numbered in the order of their hashes, so the ids in a range are spread evenly.
        let records = records.start..records.end.min(level.count);
        let word_at = |record: u64| level.get(record, level.word);
        let record = find_evenly_spread(before.into(), records, self.highest_word, word_at)?;

        let log10_probability = -level.value(record, &level.probability).abs();
        let Some((backoff, pointer)) = &level.as_context else {
            return Some(Found { log10_probability, log10_backoff: -0.0, longer: None });
        };
        let longer = level.range(record, pointer);
        Some(Found {
            log10_probability,
            log10_backoff: level.value(record, backoff),
            longer: (!longer.is_empty()).then_some(longer),
        })
    }
}

impl Level {
    /// Takes the n-grams whose number is `counts[index]`. Pointers are compressed if there is a limit on
    /// their high bits.
    fn read(
        cursor: &mut Cursor,
        counts: &[u64],
        index: usize,
        tables: ValueTables,
        max_high_bits: Option<u32>,
    ) -> Result<Self, Fault> {
        let mut record_bits = 0;
        let mut next_field = |bits: u32| {
            record_bits += bits;
            Field { start: record_bits - bits, bits }
        };
        let word = next_field(bits_for(counts[0]));
        let mut next_value = |table: Option<Bytes>, unquantised_bits: u32| {
            let bits = table.as_ref().map(|table| (table.len() / size_of::<f32>()).ilog2());
            Value { field: next_field(bits.unwrap_or(unquantised_bits)), table }
        };

        let count = counts[index];
        let mut as_context = None;
        let probability;
        if let Some(&next_count) = counts.get(index + 1) {
            // The back-off weight comes first if it is quantised, and second if not.
            let backoff;
            if tables.backoffs.is_some() {
                backoff = next_value(tables.backoffs, u32::BITS);
                probability = next_value(tables.probabilities, PROBABILITY_BITS);
            } else {
                probability = next_value(None, PROBABILITY_BITS);
                backoff = next_value(None, u32::BITS);
            }

            let mut low_bits = bits_for(next_count);
            let mut first_records = Bytes::new();
            if let Some(limit) = max_high_bits {
                low_bits -= best_high_bits(count + 1, next_count, limit);
                first_records = read_first_records(cursor, (next_count >> low_bits) + 1)?;
            }
            as_context = Some((backoff, Pointer { low_bits: next_field(low_bits), first_records }));
        } else {
            probability = next_value(tables.probabilities, PROBABILITY_BITS);
        }

        // One more record holds the last pointer, and padding lets any field be read as a whole `u64`.
        let record_bits = u64::from(record_bits);
        let records = cursor.take(((count + 1) * record_bits).div_ceil(8) + U64_BYTES)?;
        Ok(Self { records, count, record_bits, word, probability, as_context })
    }

    #[inline]
    fn get(&self, record: u64, field: Field) -> u64 {
        let bit = record * self.record_bits + u64::from(field.start);
        let around: u64 = number_at(&self.records, (bit / 8) as usize);
        around >> (bit % 8) & ((1 << field.bits) - 1)
    }

    #[inline]
    fn value(&self, record: u64, value: &Value) -> f32 {
        let bits = self.get(record, value.field);
        match &value.table {
            Some(table) => number_at(table, bits as usize * size_of::<f32>()),
            None => f32::from_bits(bits as u32),
        }
    }

    /// The range from a record's pointer to the next record's.
    #[inline]
    fn range(&self, record: u64, pointer: &Pointer) -> Range<u64> {
        let first_records: &[[u8; 8]] = pointer.first_records.as_chunks().0;
        let is_reached = |first: &[u8; 8], record: u64| u64::from_le_bytes(*first) <= record;
        let reached = first_records.partition_point(|first| is_reached(first, record));
        let also_reached = first_records[reached..].iter().take_while(|first| is_reached(first, record + 1));

        let whole = |record: u64, reached: usize| {
            (reached.saturating_sub(1) as u64) << pointer.low_bits.bits | self.get(record, pointer.low_bits)
        };
        whole(record, reached)..whole(record + 1, reached + also_reached.count())
    }
}

/// Takes the tables of quantised values for each order from 2 to `order`.
fn read_quantiser(cursor: &mut Cursor, order: usize) -> Result<Vec<ValueTables>, Fault> {
    let [version, probability_bits, backoff_bits] = number_at(&cursor.take(U64_BYTES)?, 0);
    if version != QUANTISER_VERSION {
        return Err(UNKNOWN_VERSION);
    }
    let mut take_table = |bits: u8| {
        if (1..=MAX_QUANTISED_BITS).contains(&bits) { cursor.take(FLOAT_BYTES << bits) } else { Err(DAMAGED) }
    };

    let mut tables = Vec::new();
    for current in 2..=order {
        let probabilities = Some(take_table(probability_bits)?);
        let backoffs = if current < order { Some(take_table(backoff_bits)?) } else { None };
        tables.push(ValueTables { probabilities, backoffs });
    }
    Ok(tables)
}

/// Takes the array of a compressed pointer's high bits. It is aligned to eight bytes, follows a header of
/// that size, and always has seven bytes of padding around it.
fn read_first_records(cursor: &mut Cursor, count: u64) -> Result<Bytes, Fault> {
    let padding = cursor.padding();
    cursor.take(padding + U64_BYTES)?;
    let first_records = cursor.take(count * U64_BYTES)?;
    cursor.take(U64_BYTES - 1 - padding)?;
    Ok(first_records)
}

/// How many of a pointer's bits KenLM moves into the array: the number that makes the file smallest.
fn best_high_bits(record_count: u64, highest_pointer: u64, limit: u32) -> u32 {
    let all_bits = bits_for(highest_pointer);
    let change_in_bits = |high_bits: &u32| {
        let array_bits = (highest_pointer >> (all_bits - high_bits)) * u64::from(u64::BITS);
        array_bits as i64 - (record_count * u64::from(*high_bits)) as i64
    };
    (0..=all_bits.min(limit)).min_by_key(change_in_bits).unwrap_or(0)
}

/// The number of bits that hold every number up to `highest`.
fn bits_for(highest: u64) -> u32 {
    u64::BITS - highest.leading_zeros()
}

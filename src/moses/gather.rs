//! What a scan keeps of a table for phrases, in memory that does not grow with the table.

use compact_str::CompactString;
use foldhash::{HashMap, HashSet};

use super::table::Entry;
use crate::learn::sparse::feature;
use crate::lexicon::entries::{AlignedPair, EntriesBySource, TableEntries, count_or_guess};
use crate::text::byte_tokens;

/// How many options are held for a word, and for a longer source.
const OPTIONS: (usize, usize) = (32, 8);
/// Of a source, so many lines are kept whole.
const WHOLE_LINES: usize = 24;
/// A sample has between half as many sightings and so many.
const MOST_SIGHTINGS: usize = 600_000;

/// Whether the entries of a source, as the table spells it, are wanted.
pub type Wanted<'a> = &'a (dyn Fn(&str) -> bool + Sync);

/// What a survey gathers beside the vocabulary.
#[derive(Clone, Copy, Default)]
pub struct Gathering<'a> {
    pub wanted: Option<Wanted<'a>>,
    /// The sources whose best lines are kept whole, so that those which obey a term can be copied.
    pub kept_whole: Option<Wanted<'a>>,
    pub samples: bool,
    /// Every word that has an entry, for a text that is yet to come.
    pub lists_words: bool,
}

/// One line of a wanted source.
pub struct HeldLine {
    pub source: CompactString,
    pub target: CompactString,
    pub score: f32,
    pub probability: f32,
    pub count: f32,
}

/// A line as the table has it, and what it weighs.
pub struct WholeLine {
    pub bytes: Box<[u8]>,
    pub score: f32,
}

#[derive(Default)]
pub struct Gathered {
    /// By their sources as the table spells them, best first.
    pub whole_lines: HashMap<CompactString, Vec<WholeLine>>,
    pub holdings: EntriesBySource,
    /// As a text spells them.
    pub words: HashSet<CompactString>,
    /// Those of one source lie together.
    pub sightings: Vec<AlignedPair>,
    /// Only sources whose hash starts with so many zeros are sampled.
    pub(super) zeros: u32,
    pub has_counts: bool,
}

impl Gathered {
    pub(super) fn hold(&mut self, lines: &[HeldLine]) {
        for same in lines.chunk_by(|a, b| a.source == b.source) {
            let (TableEntries { count, options }, first) =
                (self.holdings.entry(same[0].source.clone()).or_default(), &same[0]);
            self.has_counts |= first.count > 0.0;
            *count = count.max(count_or_guess(
                first.count,
                same.iter().map(|line| line.probability).fold(1.0, f32::min),
            ));
            options.extend(same.iter().map(|line| (line.target.clone(), line.score)));
            options.sort_by(|a, b| b.1.total_cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
            options.truncate(if first.source.contains(' ') { OPTIONS.1 } else { OPTIONS.0 });
            options.shrink_to_fit();
        }
    }

    pub(super) fn keep_whole(&mut self, source: CompactString, lines: Vec<WholeLine>) {
        let kept = self.whole_lines.entry(source).or_default();
        kept.extend(lines);
        kept.sort_by(|a, b| b.score.total_cmp(&a.score));
        kept.truncate(WHOLE_LINES);
        kept.shrink_to_fit();
    }

    pub(super) fn sample(&mut self, sightings: Vec<AlignedPair>) {
        self.sightings
            .extend(sightings.into_iter().filter(|sighting| is_sampled(&sighting.source, self.zeros)));
        while self.sightings.len() > MOST_SIGHTINGS {
            self.zeros += 1;
            self.sightings.retain(|sighting| is_sampled(&sighting.source, self.zeros));
        }
    }

    pub(super) fn finish(mut self) -> Self {
        rayon::slice::ParallelSliceMut::par_sort_by(&mut self.sightings[..], |a, b| a.source.cmp(&b.source));
        self
    }
}

pub(super) fn is_sampled(source: &str, zeros: u32) -> bool {
    feature(0, source).leading_zeros() >= zeros
}

/// As a [`AlignedPair`] has them. A target too long for that has none.
pub(super) fn links(entry: &Entry<'_>) -> [u16; 2] {
    let add = |mut links: [u16; 2], link: &[u8]| {
        let (source, target) = str::from_utf8(link).ok()?.split_once('-')?;
        *links.get_mut(source.parse::<usize>().ok()?)? |= 1_u16.checked_shl(target.parse().ok()?)?;
        Some(links)
    };
    byte_tokens(entry.later_fields().next().unwrap_or_default()).try_fold([0; 2], add).unwrap_or_default()
}

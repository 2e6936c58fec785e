//! The likeliest ways to cut a word into known parts.

use compact_str::CompactString;

use super::compound_patterns::SHORTEST_PART;
use crate::propose::resources::Resources;
use crate::text::{fold, is_capitalised};

const MOST_PARTS: usize = 4;
const SPLITS_KEPT: usize = 3;
/// Scores are logarithms of counts. This is what one more part costs.
const PART_COST: f32 = 5.0;
/// The score of a name or a number between hyphens.
const UNKNOWN_STRETCH: f32 = -3.0;
/// What the shortest parts cost, and those a letter longer, unless they were seen in compounds.
const SHORTNESS: [f32; 2] = [2.5, 0.8];
/// How much less a part counts that is only a linked or an inflected form of a known word.
const LINKED: f32 = 0.5;
const INFLECTED: f32 = 0.05;
/// Being seen in compounds tells more than being frequent, which short function words are. So a
/// count is capped, and each of the first sightings inside a compound adds much.
const HIGHEST_COUNT: f32 = 60.0;
const PER_SIGHTING: f32 = 8.0;
const MOST_SIGHTINGS: f32 = 30.0;
/// The chance that a compound's case is not that of its last part.
const OTHER_CASE: f32 = 0.05;
/// A word at rank r among the vectors counts as if the table had seen it the first number over r
/// plus the second. Past the third, a word must be a letter longer to count.
const VECTOR_COUNT: (f32, f32, usize) = (30_000.0, 1000.0, 30_000);

#[derive(Clone)]
pub struct CompoundPart {
    /// As it stands in the word.
    pub text: CompactString,
    /// The word that it is a form of, in lower case.
    pub base: CompactString,
    /// The logarithm of how often it was seen, less what its link and its shortness cost.
    pub score: f32,
    pub follows_hyphen: bool,
}

#[derive(Clone, Default)]
pub struct Split {
    pub parts: Vec<CompoundPart>,
    pub score: f32,
}

/// Best first. Every hyphen is a cut, and the stretches between may be cut further.
pub fn splits(word: &str, resources: &Resources) -> Vec<Split> {
    let stretches: Vec<&str> = word.split('-').filter(|stretch| !stretch.is_empty()).collect();
    if stretches.len() > MOST_PARTS {
        return Vec::new();
    }
    let mut splits = vec![Split::default()];
    for (at, &stretch) in stretches.iter().enumerate() {
        let is_last = at + 1 == stretches.len();
        let mut own = cuts(stretch, is_last, resources);
        if word.contains('-') {
            let unknown = || CompoundPart {
                text: stretch.into(),
                base: fold(stretch).into(),
                score: UNKNOWN_STRETCH,
                follows_hyphen: false,
            };
            let whole = part(stretch, is_last, resources).unwrap_or_else(unknown);
            own.push(Split { score: whole.score - PART_COST, parts: vec![whole] });
        }
        own.iter_mut().for_each(|split| split.parts[0].follows_hyphen = at > 0);
        splits = best(
            splits.iter().flat_map(|start| own.iter().map(|end| start.then(&end.parts, end.score))).collect(),
        );
    }
    splits.retain(|split| !split.parts.is_empty() && split.parts.len() <= MOST_PARTS + 1);
    splits
}

/// The best ways to cut a stretch into two parts or more.
fn cuts(stretch: &str, ends_word: bool, resources: &Resources) -> Vec<Split> {
    let bounds: Vec<usize> = stretch.char_indices().map(|(at, _)| at).chain([stretch.len()]).collect();
    let letters = bounds.len() - 1;
    let mut up_to: Vec<Vec<Split>> = vec![Vec::new(); bounds.len()];
    up_to[0].push(Split::default());
    for end in (SHORTEST_PART..=letters).filter(|&end| end == letters || end + SHORTEST_PART <= letters) {
        let mut found = Vec::new();
        for start in
            (0..=end - SHORTEST_PART).filter(|&start| !up_to[start].is_empty() && end - start < letters)
        {
            let Some(part) =
                part(&stretch[bounds[start]..bounds[end]], ends_word && end == letters, resources)
            else {
                continue;
            };
            let cost =
                PART_COST + if end == letters { case_mismatch(stretch, &part, resources) } else { 0.0 };
            let short = up_to[start].iter().filter(|split| split.parts.len() < MOST_PARTS);
            found.extend(short.map(|split| split.then(std::slice::from_ref(&part), part.score - cost)));
        }
        up_to[end] = best(found);
    }
    up_to.swap_remove(letters).into_iter().filter(|split| split.parts.len() > 1).collect()
}

fn part(text: &str, is_last: bool, resources: &Resources) -> Option<CompoundPart> {
    let folded = fold(text);
    let sightings =
        resources.compound_patterns.inside(&folded, is_last).map_or(0.0, |translations| translations.total());
    let counted = bases(&folded, is_last, resources)
        .into_iter()
        .map(|(base, weight)| (weight * count(&base, resources), base));
    let (count, base) = counted.max_by(|a, b| a.0.total_cmp(&b.0))?;
    let count = count.min(HIGHEST_COUNT)
        + if count > 0.0 || sightings > 1.0 { PER_SIGHTING * sightings.min(MOST_SIGHTINGS) } else { 0.0 };
    let shortness = SHORTNESS
        .get(text.chars().count().saturating_sub(SHORTEST_PART))
        .filter(|_| sightings < 2.0)
        .unwrap_or(&0.0);
    (count > 0.0).then(|| CompoundPart {
        text: text.into(),
        base,
        score: count.ln() - shortness,
        follows_hyphen: false,
    })
}

/// The words that a part may be a form of, with their weights.
fn bases(folded: &str, is_last: bool, resources: &Resources) -> Vec<(CompactString, f32)> {
    let (mut bases, links) = (vec![(folded.into(), 1.0)], &resources.compound_patterns.links);
    if !is_last {
        let usual = links.first().map_or(1.0, |link| link.2);
        let linked = links.iter().filter_map(|(lost, gained, share)| {
            Some((CompactString::from_iter([folded.strip_suffix(lost)?, gained]), LINKED * share / usual))
        });
        bases.extend(linked.filter(|(base, _)| base.chars().count() >= SHORTEST_PART));
    } else if count(folded, resources) == 0.0 && folded.chars().count() > SHORTEST_PART + 1 {
        let known =
            resources.inflections.forms(folded).filter(|form| resources.word_table.get(&form.word).is_some());
        bases.extend(known.map(|form| (form.word.clone(), INFLECTED * form.trust())));
    }
    bases
}

/// A compound has its last part's case: "Zwangsehen" ends in "Ehen", not in "sehen".
fn case_mismatch(stretch: &str, last: &CompoundPart, resources: &Resources) -> f32 {
    let in_vectors = || {
        let words = &resources.vector_model.as_ref()?.space().source.words;
        Some(f32::from(is_capitalised(words.get(words.commonest(&last.base)?))))
    };
    let capital_share =
        resources.word_table.get(&last.base).map(|entry| entry.capital_share).or_else(in_vectors);
    capital_share
        .map_or(0.0, |share| -(OTHER_CASE + if is_capitalised(stretch) { share } else { 1.0 - share }).ln())
}

/// Nearly any short string has a vector, so only longer ones count.
fn count(word: &str, resources: &Resources) -> f32 {
    let (count, offset, rare) = VECTOR_COUNT;
    let rank = resources
        .vector_rank(word)
        .filter(|&rank| word.chars().count() > SHORTEST_PART + usize::from(rank > rare));
    resources
        .word_table
        .get(word)
        .map_or(0.0, |entry| entry.count)
        .max(rank.map_or(0.0, |rank| count / (rank as f32 + offset)))
}

impl Split {
    fn then(&self, parts: &[CompoundPart], score: f32) -> Self {
        Self { parts: [&self.parts, parts].concat(), score: self.score + score }
    }
}

fn best(mut splits: Vec<Split>) -> Vec<Split> {
    splits.sort_by(|a, b| b.score.total_cmp(&a.score));
    splits.truncate(SPLITS_KEPT);
    splits
}

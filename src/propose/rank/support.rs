//! What speaks for a candidate's meaning, whatever its form: other sources, and the table's words
//! that it translates already.

use compact_str::CompactString;
use foldhash::HashMap;

use crate::error::Result;
use crate::learn::spelling::stem;
use crate::learn::weighted_texts::WeightedTexts;
use crate::linalg::dot;
use crate::propose::query::Query;
use crate::propose::resources::Resources;
use crate::propose::sources::RawCandidate;
use crate::text::fold;

/// A source that believes less has not spoken.
const VOICE: f32 = 0.02;
/// So many of a target's source words are compared by their vectors.
const COMPARED: usize = 5;
const SHORTEST_STEM: usize = 3;

/// What is known for one stem of the target.
#[derive(Default)]
struct Support {
    /// Each source's belief in candidates that have it.
    priors: WeightedTexts,
    /// Of the source words that it translates: the greatest share of one that is in the word, the
    /// greatest share of the word that one covers, and the best cosine.
    related_words: f32,
    cover: f32,
    cosine: Option<f32>,
}

pub fn describe(query: &Query<'_>, drafts: &mut [RawCandidate], resources: &Resources) -> Result<()> {
    let stems_of = |draft: &RawCandidate| {
        let content =
            draft.target.split([' ', '-']).filter(|word| !resources.targets().is_function_word(word));
        content.map(|word| stem(&fold(word)).into()).collect::<Vec<_>>()
    };
    let stems: Vec<Vec<CompactString>> = drafts.iter().map(stems_of).collect();
    let mut supports = HashMap::<&str, Support>::default();
    for (draft, stems) in drafts.iter().zip(&stems).skip(1) {
        for stem in stems {
            if !supports.contains_key(stem.as_str()) {
                supports.insert(stem, Support::by_table(stem, query, resources)?);
            }
            supports.entry(stem).or_default().priors.mix(draft.sources.iter().copied(), 1.0);
        }
    }
    let strongest = supports.values().map(|support| support.priors.total()).fold(0.0, f32::max);
    for (draft, stems) in drafts.iter_mut().zip(&stems).skip(1) {
        let own = || stems.iter().map(|stem| &supports[stem.as_str()]);
        let mean = |of: &dyn Fn(&Support) -> f32| own().map(of).sum::<f32>() / stems.len() as f32;
        let of_source = |support: &Support, wanted: &dyn Fn(&str) -> bool| {
            support
                .priors
                .iter()
                .filter(|(name, _)| wanted(name))
                .fold(0.0, |sum, (_, prior)| sum + prior)
                .sqrt()
        };
        let (signal, total) = (draft.signal(), mean(&|support| support.priors.total()));
        let features = &mut draft.features;
        features
            .set("support.total", total.sqrt())
            .set("support.lead", (total / strongest).sqrt())
            .set("support.own", (draft.prior / total).sqrt());
        features.set("support.others", mean(&|support| of_source(support, &|name| name != signal)));
        features.set("support.vectors", mean(&|support| of_source(support, &|name| name == "neighbour")));
        features.set(
            "support.forms",
            mean(&|support| of_source(support, &|name| ["variant", "relative", "affix"].contains(&name))),
        );
        features.set(
            "support.sources",
            mean(&|support| support.priors.iter().filter(|&(_, prior)| prior > VOICE).count() as f32),
        );
        features
            .set("back.kin", mean(&|support| support.related_words))
            .set("back.cover", own().map(|support| support.cover).sum::<f32>().min(1.0));
        features.set("back.cosine", mean(&|support| support.cosine.unwrap_or(f32::NAN)));
    }
    Ok(())
}

impl Support {
    fn by_table(stem: &str, query: &Query<'_>, resources: &Resources) -> Result<Self> {
        let (mut support, word) = (Self::default(), query.folded.as_str());
        let vector = query.vector.as_ref().or(query.relative.as_ref().map(|relative| &relative.vector));
        for (nth, (source, row)) in resources.related_words.sources_of(stem).enumerate() {
            let starts = source.char_indices().map(|(at, _)| at).chain([source.len()]).skip(SHORTEST_STEM);
            let inside = starts.take_while(|&end| word.contains(&source[..end])).last().unwrap_or(0) as f32;
            support.related_words = support.related_words.max(inside / source.len() as f32);
            support.cover = support.cover.max(inside / word.len() as f32);
            if let Some((vector, vector_model)) =
                vector.zip(resources.vector_model.as_ref()).filter(|_| nth < COMPARED)
                && let Some(row) = row
            {
                let cosine = dot(vector, &vector_model.space().source.scattered_vector(row)?);
                support.cosine = Some(support.cosine.map_or(cosine, |best| best.max(cosine)));
            }
        }
        Ok(support)
    }
}

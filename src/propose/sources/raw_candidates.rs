//! One word's candidates while the sources are still adding to them.

use compact_str::CompactString;
use foldhash::{HashMap, HashMapExt};

use crate::learn::ranker::Features;
use crate::lexicon::{COPY, fault_of_form};
use crate::linalg::dot;

pub struct RawCandidate {
    pub target: CompactString,
    /// The source that believes in it most, and how much; `None` for the copy.
    pub origin: Option<(&'static str, f32)>,
    /// The sum of the sources' own rough probabilities.
    pub prior: f32,
    /// Each source that proposed it, with its belief.
    pub sources: Vec<(&'static str, f32)>,
    pub features: Features,
    /// Of its words' vectors, once all sources have spoken.
    pub direction: Option<Vec<f32>>,
}

impl RawCandidate {
    /// Its cosine with a source vector of unit length.
    pub fn closeness(&self, vector: &[f32]) -> Option<f32> {
        self.direction.as_ref().map(|direction| dot(vector, direction))
    }
    pub fn signal(&self) -> &'static str {
        self.origin.map_or(COPY, |(source, _)| source)
    }
}

pub struct RawCandidates {
    /// The first is always the copy.
    drafts: Vec<RawCandidate>,
    places: HashMap<CompactString, usize>,
    /// The source whose turn it is.
    source: &'static str,
}

impl RawCandidates {
    pub(super) fn new(word: &str, prior: f32) -> Self {
        let copy = RawCandidate {
            target: word.into(),
            origin: None,
            prior,
            sources: Vec::new(),
            features: Features::default(),
            direction: None,
        };
        const USUAL_COUNT: usize = 64;
        let (mut drafts, mut places) = (Vec::with_capacity(USUAL_COUNT), HashMap::with_capacity(USUAL_COUNT));
        drafts.push(copy);
        places.insert(word.into(), 0);
        Self { drafts, places, source: COPY }
    }

    pub(super) fn crediting(&mut self, source: &'static str) -> &mut Self {
        self.source = source;
        self
    }

    /// `prior` is a rough probability. Returns the candidate's features for the source to describe
    /// it, or `None` if the source has proposed it already or it may not be offered.
    pub fn add(&mut self, target: &str, prior: f32) -> Option<&mut Features> {
        if fault_of_form(&self.drafts[0].target, target).is_some() {
            return None;
        }
        let source = self.source;
        let at = *self.places.entry(target.into()).or_insert_with(|| {
            let origin = Some((source, prior));
            self.drafts.push(RawCandidate {
                target: target.into(),
                origin,
                prior: 0.0,
                sources: Vec::new(),
                features: Features::default(),
                direction: None,
            });
            self.drafts.len() - 1
        });
        let draft = &mut self.drafts[at];
        draft.prior += prior;
        draft.sources.push((source, prior));
        draft.origin = draft.origin.map(|held| if prior > held.1 { (source, prior) } else { held });
        draft.features.get(source).is_none().then(|| draft.features.flag(source, true))
    }

    pub fn into_vec(self) -> Vec<RawCandidate> {
        self.drafts
    }
}

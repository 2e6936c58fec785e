//! Texts with weights, as the candidate sources pass them around.

use compact_str::CompactString;

/// In order of arrival until [`WeightedTexts::best`] sorts them, so that ties fall the same way every time.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct WeightedTexts(pub Vec<(CompactString, f32)>);

impl WeightedTexts {
    pub fn add(&mut self, text: &str, weight: f32) {
        match self.0.iter_mut().find(|(known, _)| known == text) {
            Some((_, sum)) => *sum += weight,
            None => self.0.push((text.into(), weight)),
        }
    }

    /// Adds all of `other`, scaled by `weight`.
    pub fn mix<'a>(&mut self, other: impl Iterator<Item = (&'a str, f32)>, weight: f32) {
        other.for_each(|(text, share)| self.add(text, share * weight));
    }

    pub fn best(mut self, count: usize) -> Self {
        self.0.sort_by(|a, b| b.1.total_cmp(&a.1));
        self.0.truncate(count);
        self
    }

    /// Divides by the total plus `doubt`, the weight of everything unseen.
    pub fn normalised(mut self, doubt: f32) -> Self {
        let total = (self.total() + doubt).max(1e-30);
        self.0.iter_mut().for_each(|(_, weight)| *weight /= total);
        self
    }

    pub fn total(&self) -> f32 {
        self.iter().map(|(_, weight)| weight).sum()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, f32)> + Clone {
        self.0.iter().map(|(text, weight)| (text.as_str(), *weight))
    }
}

/// Like [`WeightedTexts::add`], for more texts than a search among them can bear.
impl<S: Into<CompactString>> FromIterator<(S, f32)> for WeightedTexts {
    fn from_iter<I: IntoIterator<Item = (S, f32)>>(weights: I) -> Self {
        let mut sums = indexmap::IndexMap::<CompactString, f32, foldhash::fast::RandomState>::default();
        weights.into_iter().for_each(|(text, weight)| *sums.entry(text.into()).or_default() += weight);
        Self(sums.into_iter().collect())
    }
}

//! What the ranker is given: the named features of an item, and for training, lists of judged items.
//!
//! An *item* is one of the choices that the ranker weighs, usually a candidate translation. A feature's name
//! reads `signal.detail`, as in `spelling.similarity`, or just `signal`. Here a *signal* is the name of a
//! group of related features, which can be explained or left out together.

/// Room for this many features spares most items a second allocation.
const USUAL_FEATURE_COUNT: usize = 64;
/// A lower logarithm is raised to this, so that probabilities too small to matter all look alike.
const LOWEST_LOGARITHM: f32 = -12.0;

/// One item's features, each a name with a value. The ranker's networks standardise the values, so to them a
/// missing feature is like one with its mean value in the training data. The exception is a *flag*, a feature
/// that is either 1 or left out. A feature whose value never varied in training is taken for a flag and is
/// not standardised, so a missing one counts as zero.
#[derive(Clone, Debug)]
pub struct Features(pub(super) Vec<(&'static str, f32)>);

impl Default for Features {
    fn default() -> Self {
        Self(Vec::with_capacity(USUAL_FEATURE_COUNT))
    }
}

impl Features {
    /// Sets a feature, which must not be set already. A value that is infinite or NaN is left out.
    #[inline]
    pub fn set(&mut self, name: &'static str, value: f32) -> &mut Self {
        assert!(!cfg!(test) || self.get(name).is_none(), "{name} is set twice");
        if value.is_finite() {
            self.0.push((name, value));
        }
        self
    }

    /// Sets a feature to the natural logarithm of a probability, but to at least [`LOWEST_LOGARITHM`]. So the
    /// probability may be zero.
    pub fn set_logarithm(&mut self, name: &'static str, probability: f32) -> &mut Self {
        self.set(name, probability.ln().max(LOWEST_LOGARITHM))
    }

    /// Sets a feature to ln(1 + rank), because the first few ranks differ more than later ones.
    pub fn set_rank(&mut self, name: &'static str, rank: usize) -> &mut Self {
        self.set(name, (rank as f32).ln_1p())
    }

    /// Sets a feature to 1 if `is_set`, and otherwise leaves it out.
    pub fn flag(&mut self, name: &'static str, is_set: bool) -> &mut Self {
        if is_set { self.set(name, 1.0) } else { self }
    }

    pub fn get(&self, name: &str) -> Option<f32> {
        self.0.iter().find(|(known, _)| *known == name).map(|&(_, value)| value)
    }

    /// Appends all features of `other`, none of which may be set already.
    pub fn extend(&mut self, other: &Self) {
        self.0.extend(&other.0);
    }

    /// A copy that lacks the features of one signal.
    pub(super) fn without_signal(&self, signal: &str) -> Self {
        Self(self.0.iter().copied().filter(|&(name, _)| signal_of(name) != signal).collect())
    }
}

/// The part of a feature's name before the first dot, or the whole name if it has none.
pub(super) fn signal_of(name: &str) -> &str {
    name.split('.').next().unwrap_or(name)
}

/// A training example: one list of items that compete, and how right each is.
pub struct Example {
    pub items: Vec<Features>,
    /// For each item, a number from 0 if it is wrong to 1 if it is right.
    pub rewards: Vec<f32>,
    /// How much the example counts in the loss.
    pub weight: f32,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unset_flags_and_nan_are_left_out_but_the_logarithm_of_zero_is_kept() {
        let mut features = Features::default();
        features.flag("a.flag", false).set("a.nan", f32::NAN).set_logarithm("a.log", 0.0).flag("b", true);
        assert_eq!(features.0, [("a.log", LOWEST_LOGARITHM), ("b", 1.0)]);
        assert_eq!(features.without_signal("a").0, [("b", 1.0)]);
    }
}

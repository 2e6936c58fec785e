//! Translates a span by joining the parts of its two halves.
//!
//! Every way to cut the span in two is tried, so the *halves* may differ in length. Each pair of the halves'
//! parts is joined by every likely template. For "red wine", that gives "vino tinto", "vino rojo" and "rojo
//! vino", among others, and the decoder's estimate decides which are kept. If the target language writes
//! compounds as one word, a span of two words also gets such *closed* compounds.

use super::chart::{Cell, Chart, PARTS_PER_SPAN, Part, cell_of_span, count_of_rarest_word};
use super::composer::Composer;
use super::compounds::compound;
use super::steps::{JoinStep, Step};
use super::target_phrase::{Combination, ESTIMATE_BEAM, TargetPhrase};
use crate::scoring::{Feature, Features, above_typical};
use crate::text::is_capitalised;

/// Compounds are made only from this many of each word's best parts.
const PARTS_PER_COMPOUND: usize = 4;
/// A span gets at most this many compounds, beside its joined translations.
const COMPOUNDS_PER_SPAN: usize = 3;
/// A template is tried only if it is likelier than this.
const LEAST_TEMPLATE_PROBABILITY: f32 = 0.02;

impl Composer<'_> {
    /// Returns a span's new parts: its best joined translations, wherever it is cut, followed by any closed
    /// compounds. The `chart` must have a cell, which is a list of parts, for every shorter piece of the
    /// span.
    pub(super) fn composed_cell<'w>(&self, span: &[&'w str], chart: &Chart<'_, 'w>) -> Cell<'w> {
        let halves: Vec<[&Cell<'w>; 2]> =
            (1..span.len()).map(|cut| [&chart[&span[..cut]], &chart[&span[cut..]]]).collect();
        // A stop word, such as a determiner or an auxiliary, marks the edge of a noun phrase. Across it,
        // another order gives the words other roles: "fight other charges" is not "otros cargos de lucha".
        let may_swap = !span.iter().any(|word| self.stop_words.contains(word));
        let count = count_of_rarest_word(span, chart);

        let mut combinations = Vec::new();
        for [first_half, second_half] in &halves {
            for first in &first_half.parts {
                for second in &second_half.parts {
                    self.join([first, second], may_swap, count, span.len(), &mut combinations);
                }
            }
        }
        let mut phrases =
            self.estimator.best_combinations(&combinations, PARTS_PER_SPAN, ESTIMATE_BEAM, &|_| true);

        if let [first_word, _] = span
            && self.model.compounds.joins_words()
        {
            phrases.extend(self.compounds(first_word, halves[0]));
        }

        // Finds the source word whose translation comes first in a text, since its ending decides which
        // frames may stand before the text. The span's first word is taken if the text does not start with a
        // half's part and a space, as in a closed compound.
        let leading_word = |text: &str| {
            let starts_text = |part: &&Part<'w>| {
                text.strip_prefix(&*part.phrase.text).is_some_and(|rest| rest.starts_with(' '))
            };
            let first_part = halves.iter().flatten().flat_map(|half| &half.parts).find(starts_text);
            first_part.map_or(span[0], |part| part.leading_word)
        };
        cell_of_span(span, phrases, chart, &leading_word)
    }

    /// Returns the best closed compounds for a span of two words. Only those that the language model or the
    /// target vectors have are made. A compound is a modifier that translates the first word, followed by a
    /// head that translates the second: "labour market" gives "Arbeits" and "markt".
    fn compounds(&self, first_word: &str, [first, second]: [&Cell<'_>; 2]) -> Vec<TargetPhrase> {
        // Each item is a modifier, its probability, and the translation that a link made it from ("Arbeit"
        // for "Arbeits"). The translation is `None` for a modifier that the table's own compounds have for
        // `first_word`, which the feature `CompoundOwnModifier` marks.
        let mut modifiers = Vec::new();
        for part in first.parts.iter().take(PARTS_PER_COMPOUND) {
            let linked = self.model.compounds.linked_modifiers(&part.phrase.text);
            modifiers
                .extend(linked.map(|(modifier, probability)| (modifier, probability, Some(&part.phrase))));
        }
        let seen_in_table = self.model.compounds.modifiers_seen_in_table(first_word);
        modifiers
            .extend(seen_in_table.map(|(modifier, probability)| (modifier.to_owned(), probability, None)));

        let mut compounds = Vec::new();
        for head in second.parts.iter().take(PARTS_PER_COMPOUND) {
            for (modifier, probability, made_from) in &modifiers {
                // `compound` joins the two and adjusts their case. It refuses a head that is too short, or
                // has anything but letters.
                let Some(text) = compound(modifier, &head.phrase.text) else { continue };
                let is_unseen = self.estimator.targets.score(&text).is_none();
                if is_unseen
                    && !self.vectors.has_target_word(&text)
                    && !self.vectors.has_target_word(&text.to_lowercase())
                {
                    continue;
                }
                let Some(phrase) = self.estimator.phrase(&text) else { continue };
                let mut features = Features::of(&[
                    (Feature::CompoundBias, 1.0),
                    (Feature::CompoundLogProbability, probability.ln()),
                    (Feature::CompoundOwnModifier, f32::from(made_from.is_none())),
                    (Feature::CompoundUnseen, f32::from(is_unseen)),
                    // This is the commonness less that of a typical content word, with a lower limit.
                    (Feature::CompoundCommonness, above_typical(phrase.commonness)),
                ]);
                for part in made_from.iter().copied().chain([&head.phrase]) {
                    features.add_all(&part.features);
                }
                compounds.push(self.estimator.with_features(phrase, features));
            }
        }
        self.estimator.best_phrases(&compounds, COMPOUNDS_PER_SPAN)
    }

    /// Adds a combination of two parts for each template that is likely enough. A template that puts the
    /// second part first is used only if `may_swap`. `count` is how often the table has seen the span's
    /// rarest word, and `source_words` is the span's length.
    fn join<'p>(
        &'p self,
        [first, second]: [&'p Part<'_>; 2],
        may_swap: bool,
        count: f32,
        source_words: usize,
        combinations: &mut Vec<Combination<'p>>,
    ) {
        // A part's `profile` is what the classifier of templates needs to know of it.
        let probabilities = self.model.templates.probabilities(&first.profile, &second.profile);
        let is_of_names = is_capitalised(&first.phrase.text) && is_capitalised(&second.phrase.text);
        for (index, template) in self.model.templates.templates().iter().enumerate() {
            let probability = probabilities[index];
            let is_swapped = template.is_swapped;
            if probability <= LEAST_TEMPLATE_PROBABILITY || (is_swapped && !may_swap) {
                continue;
            }
            let [left, right] = if is_swapped { [second, first] } else { [first, second] };
            // In the middle stand the template's function words, if it has any.
            let phrases = [Some(&left.phrase), self.template_words[index].as_ref(), Some(&right.phrase)];
            let step = JoinStep { probability, is_swapped, count, source_words, is_of_names };
            combinations.push(self.estimator.combine(phrases, Step::Join(step)));
        }
    }
}

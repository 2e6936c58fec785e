//! Makes the examples that the ranker of senses is fitted on, from a domain's dev set.
//!
//! A sense is right for a word in a sentence if the reference translates the word with it. That the reference
//! merely has it would not do, since a word's candidates include the translations of its usual neighbours. So
//! words and senses are linked one to one, the most plausible pair first (Melamed's competitive linking).

use foldhash::HashMap;

use super::contexts::Row;
use super::learner::{ROUNDS, SenseRanker, rank};
use super::state::Domain;
use super::targets::TargetId;
use crate::learn::ranker::Example;
use crate::sort;
use crate::text::fold;

/// A sense counts as at least this likely when pairs are linked, so that the dev set can overrule the ranker.
const LEAST_PLAUSIBILITY: f32 = 0.02;
/// A pair that is less plausible than this is not linked. It may meet in a single sentence by chance.
const LEAST_LINK_SCORE: f32 = 0.004;
/// Each word of a sense multiplies its pair's score by this, so that "cell range" is linked before "cell".
const FAVOUR_PER_WORD: f32 = 2.0;

/// A place in a reference where a candidate of one of the source sentence's words stands.
struct Meeting {
    source_position: usize,
    /// The word's index among the domain's sources.
    word: usize,
    target_position: usize,
    target: TargetId,
}

impl Domain<'_> {
    /// Runs the rounds with the `ranker`, and returns examples from the first and the last. `dev` has
    /// sentence pairs of plain words.
    pub fn examples(&self, ranker: &SenseRanker, dev: &[(Vec<String>, Vec<String>)]) -> Vec<Example> {
        let index_by_word: HashMap<&str, usize> =
            self.sources.words.iter().map(|word| self.source_text.word(word.id)).zip(0..).collect();
        let sources_of =
            |words: &[String]| words.iter().map(|word| index_by_word.get(&*fold(word)).copied()).collect();
        let sentences: Vec<Vec<Option<usize>>> = dev.iter().map(|(source, _)| sources_of(source)).collect();
        let mut is_in_dev = vec![false; self.sources.words.len()];
        for &word in sentences.iter().flatten().flatten() {
            is_in_dev[word] = true;
        }

        let mut belief = self.first_belief();
        let mut lists_by_round = Vec::new();
        for _ in 0..ROUNDS {
            let results =
                self.round(&belief, |word, list| (rank(ranker, &list), is_in_dev[word].then_some(list)));
            let (senses, lists): (Vec<Row>, Vec<_>) = results.into_iter().unzip();
            belief = self.belief_in(senses);
            lists_by_round.push(lists);
        }
        lists_by_round.drain(1..ROUNDS - 1);

        let candidates = |word: usize| lists_by_round[1][word].as_ref().map_or(&[][..], |list| &list.targets);
        let meetings: Vec<Vec<Meeting>> = sentences
            .iter()
            .zip(dev)
            .map(|(words, (_, reference))| self.meetings(words, reference, &candidates))
            .collect();
        let outcomes = self.link(&sentences, &meetings, &belief.senses);

        let mut examples = Vec::new();
        for (word, outcomes) in outcomes.iter().enumerate() {
            for list in lists_by_round.iter().filter_map(|lists| lists[word].as_ref()) {
                for same in outcomes.chunk_by(|one, other| one == other) {
                    let right = list.targets.iter().position(|&target| Some(target) == same[0]);
                    let mut rewards = vec![0.0; list.features.len()];
                    rewards[right.unwrap_or(list.targets.len())] = 1.0;
                    // A frequent word counts more than a rare one, but not in proportion.
                    let weight = same.len() as f32 / (outcomes.len() as f32).sqrt();
                    examples.push(Example { items: list.features.clone(), rewards, weight });
                }
            }
        }
        examples
    }

    fn meetings<'a>(
        &self,
        words: &[Option<usize>],
        reference: &[String],
        candidates: &dyn Fn(usize) -> &'a [TargetId],
    ) -> Vec<Meeting> {
        let reference: Vec<_> = reference.iter().map(|word| self.target_text.find(&fold(word))).collect();
        let mut meetings = Vec::new();
        for (source_position, word) in words.iter().enumerate() {
            let Some(word) = *word else { continue };
            for &target in candidates(word) {
                let wanted = &self.targets.get(target).words;
                for (target_position, found) in reference.windows(wanted.len()).enumerate() {
                    if found.iter().copied().eq(wanted.iter().copied().map(Some)) {
                        meetings.push(Meeting { source_position, word, target_position, target });
                    }
                }
            }
        }
        meetings
    }

    /// Returns for each source word the sorted targets that its occurrences are linked to, with `None` for an
    /// occurrence without a link.
    fn link(
        &self,
        sentences: &[Vec<Option<usize>>],
        meetings: &[Vec<Meeting>],
        senses: &[Row],
    ) -> Vec<Vec<Option<TargetId>>> {
        let mut occurrences = vec![0.0_f32; senses.len()];
        for &word in sentences.iter().flatten().flatten() {
            occurrences[word] += 1.0;
        }
        let mut times_met = HashMap::<(usize, TargetId), f32>::default();
        for meeting in meetings.iter().flatten() {
            *times_met.entry((meeting.word, meeting.target)).or_default() += 1.0;
        }
        // A pair is plausible if the ranker believes in it, and if the two meet far more often than by
        // chance.
        let score = |&Meeting { word, target: id, .. }: &Meeting| {
            let target = self.targets.get(id);
            let confidence = senses[word].iter().find(|(other, _)| *other == id).map_or(0.0, |sense| sense.1);
            let rate = target.count / self.target_text.count(super::text::LINE_BREAK) as f32;
            let dice =
                2.0 * times_met[&(word, id)] / (occurrences[word] + 1.0 + rate * sentences.len() as f32);
            (confidence + LEAST_PLAUSIBILITY)
                * dice.min(1.0).sqrt()
                * FAVOUR_PER_WORD.powi(target.words.len() as i32 - 1)
        };

        let mut outcomes = vec![Vec::new(); senses.len()];
        for (words, meetings) in sentences.iter().zip(meetings) {
            let mut ranked: Vec<(&Meeting, f32)> =
                meetings.iter().map(|meeting| (meeting, score(meeting))).collect();
            sort::best_first(&mut ranked, |&(_, score)| score);
            let mut links = vec![None; words.len()];
            let mut taken = Vec::new();
            for (meeting, _) in ranked.into_iter().take_while(|&(_, score)| score >= LEAST_LINK_SCORE) {
                let span = meeting.target_position
                    ..meeting.target_position + self.targets.get(meeting.target).words.len();
                if links[meeting.source_position].is_none()
                    && !taken.iter().any(|position| span.contains(position))
                {
                    links[meeting.source_position] = Some(meeting.target);
                    taken.extend(span);
                }
            }
            for (word, link) in words.iter().zip(links) {
                if let Some(word) = *word {
                    outcomes[word].push(link);
                }
            }
        }
        for outcomes in &mut outcomes {
            sort::ascending(outcomes);
        }
        outcomes
    }
}

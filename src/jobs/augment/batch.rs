//! Augments a system for whole texts, and writes the result into a folder.
//!
//! The steps are: check that the outputs can be written, read the texts, survey the table, build the lexicon,
//! refit the word penalty if there is a dev set, and write the lexicon with the tables or the markup, and the
//! ini. These files appear together or not at all. The review sheet, if one is asked for, appears just after
//! them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::builder::LexiconBuilder;
use super::built_lexicon::BuiltLexicon;
use super::scope::Scope;
use super::settings::{Augmentation, Augmenting};
use super::summary::Augmented;
use super::texts::{self, Texts};
use crate::error::{Error, Result, quoted};
use crate::formats::lexicon::LexiconFiles;
use crate::io::{Output, OutputFolder, require_files};
use crate::jobs::find::Extent;
use crate::jobs::remembered::open_model_for;
use crate::jobs::review::{Offers, Review};
use crate::lexicon::{Authority, ChangedWord, Lexicon};
use crate::moses::corpus::Corpus;
use crate::moses::gather::GatherPlan;
use crate::moses::segmentation::has_enriched_marks;
use crate::moses::write::{Destination, Form, FormReason, Layout, SystemWriter};
use crate::progress::{Progress, Silent};
use crate::scoring::Weights;
use crate::text::{counted, listed};

/// The file that lists the termbases' entries which are not used, if there are any.
const DROPPED_TERMS: &str = "dropped-terms.tsv";

/// What another job adds to a run of `augment`.
#[derive(Default)]
pub struct Extras<'a> {
    /// More files to publish with the result.
    pub outputs: Vec<Output>,
    /// The senses of a domain, which the review sheet shows too.
    pub senses: &'a [ChangedWord],
    /// Whether the caller makes a review sheet later, and so needs [`Outcome::offers`].
    pub reviews_later: bool,
    /// The weights that their fitter (`jobs/fit/`) wants to score with. The options then keep their features.
    pub trial_weights: Option<&'a Weights>,
}

/// All that a run of `augment` has made.
pub struct Outcome {
    pub summary: Augmented,
    pub lexicon: Lexicon,
    /// What was offered for each word. It is listed only for a review.
    pub offers: Option<Offers>,
}

/// Writes to `folder` a copy of the job's system, with new options for the gaps in `texts`.
pub fn augment(
    job: &Augmenting,
    texts: &[PathBuf],
    folder: &Path,
    seed: u64,
    progress: &dyn Progress,
) -> Result<Augmented> {
    // A job with a dev set needs no model or other source of translations: it can just refit the word
    // penalty.
    if job.dev.dev_source.is_none() {
        job.require_translations()?;
    }
    let augmentation =
        Augmentation { job, system: Arc::new(job.system.require()?), domain_model: None, seed, progress };
    Ok(augmentation.run(texts, folder, Extras::default())?.summary)
}

// `Augmenting` is the job's settings, an `Augmentation` one run of it on an opened system, and `Augmented`
// that run's summary.
impl Augmentation<'_> {
    /// Augments the system for the texts, and publishes the result in `folder`.
    pub fn run(&self, text_paths: &[PathBuf], folder: &Path, extras: Extras<'_>) -> Result<Outcome> {
        let (folder, destination) = self.claim_outputs(text_paths, folder)?;
        self.run_into(text_paths, folder, destination, extras)
    }

    /// Does what [`Self::run`] does for outputs that are claimed already.
    pub fn run_into(
        &self,
        text_paths: &[PathBuf],
        folder: OutputFolder,
        mut destination: Destination,
        extras: Extras<'_>,
    ) -> Result<Outcome> {
        let Self { job, ref system, progress, .. } = *self;
        let is_markup = destination.form == Form::Markup;
        let stored_model =
            job.model.as_deref().map(|path| open_model_for(system, path, progress)).transpose()?;
        let model = self.domain_model.cloned().or(stored_model);
        // The scope says whether rare words, frames and spans get options too, and whether from the model.
        let scope = match self.domain_model {
            Some(_) => Scope { uses_model: false, ..Scope::of(job, None, system, is_markup, &Silent) },
            None => Scope::of(job, model.as_ref(), system, is_markup, progress),
        };

        let Texts { lines_by_text, counts } = Texts::read(text_paths, system, is_markup, progress)?;
        let lines: Vec<&str> = lines_by_text.iter().flatten().map(String::as_str).collect();
        let token_count = counts.tokens();
        let translations = self.read_translations(lines.len())?;

        // The survey keeps the scores of the entries that the text can use (`wanted`), if the model is to
        // give options to rare words, frames and spans. It keeps their whole lines (`kept_whole`) if there
        // may be a term table, which needs copies of those entries that already obey a term. No entries are
        // copied for markup, without an ini, or for a system that can take no competing options. `corpus` is
        // the index of the text's phrases, which also serves to filter the written tables.
        let lexicons = LexiconFiles::open(&job.lexicon)?;
        let has_terms = !job.terms.is_empty() || lexicons.has_terms();
        let copies_entries =
            has_terms && !is_markup && system.ini.is_some() && system.why_no_competing_options().is_none();
        let needs_corpus = job.layout.filter || scope.uses_model || copies_entries;
        let corpus = needs_corpus.then(|| Corpus::new(&lines, &system.syntax));
        let is_in_text =
            |source: &str| corpus.as_ref().is_some_and(|corpus| corpus.can_use(source, &system.syntax));
        let mut sentences = Vec::new();
        if scope.uses_model || copies_entries {
            sentences.extend(lines.iter().map(|line| system.syntax.all_words(line)));
        }
        let gather_plan = GatherPlan {
            sentences: &sentences,
            wanted: scope.uses_model.then_some(&is_in_text),
            kept_whole: copies_entries.then_some(&is_in_text),
            ..GatherPlan::default()
        };

        // This runs the survey. `words` are the text's words, divided into unknown and known ones.
        let (mut builder, words) = LexiconBuilder::new(self, model, scope, counts, lexicons, gather_plan)?;
        if let Some(weights) = extras.trial_weights {
            builder.weights = weights.clone();
            builder.keeps_features = true;
        }
        let mut built = builder.build(&lines, words, progress)?;
        // Only merging takes entries out of a table, which is worth copying even a large one for.
        let forbids_entries = built.terms.only_forbidding().next().is_some();
        if forbids_entries && destination.form_reason == Some(FormReason::LargeTable) {
            let layout = Layout { form: Some(Form::Merged), ..job.layout.clone() };
            destination = Destination::new(&folder, &layout, system, text_paths)?;
            destination.form_reason = Some(FormReason::ForbiddenEntries);
        }
        self.check_forbidden(destination.form, &mut built)?;
        built.terms.give_notes(builder.proposer.user(), progress);
        self.note_unused_rows(&builder, &mut built);
        self.note_unused_words_to_keep(&builder, &built, &lines);
        let review_round = builder.last_review + 1;
        let (survey, dropped_terms) = builder.into_survey();
        // This gives the word penalty's old and new weight, if it could be refitted to the dev set's length.
        let word_penalty = self.refit_length(&survey.vocabulary)?;

        // `built.tokens` are the spellings for which the lexicon's entries are written. With tables, Moses
        // reads the user's own text, which may start with a byte-order mark. Moses takes that for a letter,
        // so a gap behind it needs entries in that spelling too. With markup, Moses reads a text that lexfill
        // writes without the mark.
        if !is_markup {
            built.tokens.extend(texts::gaps_after_byte_order_marks(
                text_paths,
                &built.gaps,
                system,
                progress,
            )?);
        }
        destination.plan_extra_tables(system, &built.lexicon);
        let writer = SystemWriter {
            system,
            survey: &survey,
            destination: &destination,
            texts: &lines_by_text,
            filter: if job.layout.filter { corpus.as_ref() } else { None },
            word_penalty: word_penalty.map(|[_, new]| new),
            progress,
        };
        let tokens: Vec<&str> = built.tokens.iter().map(String::as_str).collect();
        let (new_entry_count, mut outputs) = writer.write(&tokens, &built.lexicon)?;
        let dropped_terms_path = (!dropped_terms.is_empty()).then(|| folder.join(DROPPED_TERMS));
        if let Some(path) = &dropped_terms_path {
            outputs.insert(0, Output::filled(path, |output| dropped_terms.write(output))?);
        }

        outputs.splice(0..0, extras.outputs);

        // Each round of a review is meant to replace the last.
        if !extras.reviews_later {
            self.note_replaced_ini(&destination);
        }
        let mut offers = (job.review.is_some() || extras.reviews_later)
            .then(|| built.offers(&survey.gathered.entries_by_source, review_round));
        if let Some(offers) = &mut offers {
            offers.add_senses(extras.senses);
        }
        match job.review.as_ref().zip(offers.as_ref()) {
            Some((path, offers)) => Review::new(offers, &lines, translations.as_deref(), &system.syntax)
                .publish(path, || folder.publish(outputs))?,
            None => folder.publish(outputs)?,
        }
        let summary = Augmented {
            extent: Extent::of(&built.gaps, &built.proposals, token_count),
            entries: new_entry_count,
            word_penalty,
            form: destination.form,
            form_reason: destination.form_reason,
            files: destination.files().chain(&dropped_terms_path).chain(&job.review).cloned().collect(),
            marked: destination.marked,
            tally: built.tally,
        };
        Ok(Outcome { summary, lexicon: built.lexicon, offers })
    }

    /// Reads the translation that the review sheet is to show, if the job names one.
    fn read_translations(&self, line_count: usize) -> Result<Option<Vec<String>>> {
        let Some(path) = &self.job.translation else { return Ok(None) };
        let lines = self.system.syntax.read_lines(path, &Silent)?;
        if lines.len() != line_count {
            let problem = format!("it has {}, but the input has {line_count}", counted(lines.len(), "line"));
            return Err(Error::in_file(path, problem, "give the decoder's output for this input"));
        }
        if let Some(index) = lines.iter().position(|line| has_enriched_marks(line)) {
            let help = "decode with -t in place of -tt";
            return Err(Error::at_line(path, index + 1, "the phrases' marks have scores in them", help));
        }
        Ok(Some(lines))
    }

    /// Checks the job's input files, opens the output folder and names its files. If those or the review
    /// sheet could not be written, this fails before any work is done.
    pub fn claim_outputs(&self, texts: &[PathBuf], folder: &Path) -> Result<(OutputFolder, Destination)> {
        let Self { job, ref system, .. } = *self;
        let paths = job.paths();
        require_files(&paths)?;
        let inputs = [&paths, texts, &system.files()].concat();
        let folder = OutputFolder::open(folder, "augment", &inputs)?;
        let destination = Destination::new(&folder, &job.layout, system, texts)?;
        job.check_dev_set_and_review(&destination, &inputs)?;
        Ok((folder, destination))
    }

    /// Fails if a known word or span has a term with only forbidden targets, and their entries cannot be
    /// taken out of the table. They can if the output is a merged table and Moses consults no other. Such
    /// terms are then counted as enforced.
    fn check_forbidden(&self, form: Form, built: &mut BuiltLexicon) -> Result<()> {
        let terms: Vec<String> = built.terms.only_forbidding().map(quoted).collect();
        let can_remove_entries = form == Form::Merged && self.system.used_tables().count() <= 1;
        if !terms.is_empty() && !can_remove_entries {
            let problem = format!(
                "these terms have only forbidden targets, which can be taken only out of a single, merged table: {}",
                listed(terms.into_iter())
            );
            return Err(Error::job(
                problem,
                "give each a target too, or use --form merged with the text table",
            ));
        }
        built.terms.count_forbidding_as_enforced();
        Ok(())
    }

    /// Tells the user which rows of the lexicons, terms and corrections have no effect, and why.
    fn note_unused_rows(&self, builder: &LexiconBuilder, built: &mut BuiltLexicon) {
        for (reason, source, target) in
            builder.proposer.user().unused_rows(&built.gaps, &builder.survey.vocabulary)
        {
            built.unused_rows.add(reason, source, target);
        }
        for note in built.unused_rows.notes() {
            self.progress.note(&note);
        }
    }

    /// Tells the user if the list of words to keep matches nothing in the text, or if words of the text are
    /// translated because the list has them only inside phrases that the text lacks.
    fn note_unused_words_to_keep(&self, builder: &LexiconBuilder, built: &BuiltLexicon, lines: &[&str]) {
        let kept_gaps =
            built.proposed_gaps().filter(|(_, proposal)| proposal.authority == Authority::KeepList);
        let kept: Vec<&str> = kept_gaps.map(|(gap, _)| gap.word.as_str()).collect();
        if self.job.keep.is_some() && kept.is_empty() {
            self.progress.note("nothing in the text is on the list to keep");
        }

        let words = lines.iter().flat_map(|line| self.system.syntax.words(line));
        // The line "Apple Oracle" keeps only that phrase, although the user may have meant two names.
        let translated = builder.proposer.user().known_words_of_unused_phrases(&kept, words);
        if !translated.is_empty() {
            self.progress.note(&format!(
                "the list to keep has these known words only inside phrases, so they are translated; give each a line of its own: {}",
                listed(translated.into_iter().map(quoted))
            ));
        }
    }

    /// Warns if an earlier result's ini is replaced. An ini names its tables by absolute paths, so a copy of
    /// that result in another folder still points into this one.
    fn note_replaced_ini(&self, destination: &Destination) {
        if let Some(ini) = destination.ini.as_ref().filter(|ini| ini.exists()) {
            self.progress.note(&format!(
                "{} is replaced; if the earlier result was copied to another folder, correct the paths in the copy's ini, or Moses will run it with the new tables",
                ini.display()
            ));
        }
    }
}

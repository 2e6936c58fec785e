//! From a system and a text to an augmented system.

mod builder;
mod choosing;
mod competing;
mod length;
mod review;
mod scope;
mod stream;
mod summary;
mod terms;
mod texts;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use self::builder::{BuiltLexicon, LexiconBuilder};
pub use self::choosing::{Choosing, Fill, Selection};
use self::review::Review;
use self::scope::Scope;
pub use self::stream::{Marker, stream};
pub use self::summary::Augmented;
use super::dev::DevFiles;
use super::find::Extent;
use super::system_files::SystemFiles;
use crate::error::{Error, Result, quoted};
use crate::formats;
use crate::formats::lexicon::LexiconFiles;
use crate::formats::sheet::ColumnNames;
use crate::io::{Folder, Output, is_rereadable, protect_inputs, require_files};
use crate::language::Languages;
use crate::lexicon::Authority;
use crate::moses::corpus::Corpus;
use crate::moses::gather::Gathering;
use crate::moses::system::System;
use crate::moses::write::{Destination, Form, Layout, Writer};
use crate::progress::Progress;
use crate::propose::Model;
use crate::text::listed;

/// Lists the termbases' entries that are not used, if there are any.
const DROPPED_TERMS: &str = "dropped-terms.tsv";

/// The settings of [`augment`], and the keys of an experiment's `[[system]]`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Augmenting {
    /// A model that `train` wrote.
    pub model: Option<PathBuf>,
    /// Translations of your own, which win over the model's.
    pub lexicon: Vec<PathBuf>,
    /// Termbases, whose terms are forced on the system: TBX, TMX, MultiTerm XML, PO, xlsx or columns of text.
    pub terms: Vec<PathBuf>,
    /// The columns of a termbase whose header does not settle them.
    #[serde(flatten)]
    pub columns: ColumnNames,
    /// Where to write a sheet in which the choices can be corrected: an xlsx file, or else one with tabs.
    pub review: Option<PathBuf>,
    /// Words never to translate, one a line, in any case.
    pub keep: Option<PathBuf>,
    /// What the word penalty is refitted on. Without a reference, translations keep the baseline's length.
    #[serde(flatten)]
    pub dev: DevFiles,
    /// The files to write.
    #[serde(flatten)]
    pub layout: Layout,
    /// The two languages.
    #[serde(flatten)]
    pub languages: Languages,
    /// How a word's options are chosen.
    #[serde(flatten)]
    pub choosing: Choosing,
    /// The Moses system.
    #[serde(flatten)]
    pub system: SystemFiles,
}

/// Writes to `folder` a copy of a system that has options for the gaps that `texts` show in it.
pub fn augment(
    job: &Augmenting,
    texts: &[PathBuf],
    folder: &Path,
    seed: u64,
    progress: &dyn Progress,
) -> Result<Augmented> {
    if job.dev.dev_source.is_none() {
        job.require_translations()?;
    }
    Augmentation { job, system: Arc::new(job.system.require()?), seed, progress }.run(texts, folder)
}

impl Augmenting {
    /// Whether there is anything to translate with.
    pub fn has_translations(&self) -> bool {
        self.model.is_some() || !self.lexicon.is_empty() || !self.terms.is_empty() || self.keep.is_some()
    }

    fn require_translations(&self) -> Result<()> {
        self.has_translations().then_some(()).ok_or_else(|| {
            Error::call(
                "there is nothing to translate with",
                "give a --model, a --lexicon, --terms or --keep",
            )
        })
    }

    /// Every file that is read, apart from the texts.
    pub(crate) fn inputs(&self) -> Result<Vec<PathBuf>> {
        Ok([self.paths(), self.system.require()?.files()].concat())
    }

    fn paths(&self) -> Vec<PathBuf> {
        self.clone().paths_mut().map(std::mem::take).collect()
    }

    pub(crate) fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let lists =
            [&mut self.lexicon, &mut self.terms, &mut self.choosing.guarding.block].into_iter().flatten();
        self.model
            .iter_mut()
            .chain(&mut self.keep)
            .chain(lists)
            .chain(self.dev.paths_mut())
            .chain(self.system.paths_mut())
    }
}

/// The job, with its system open.
pub struct Augmentation<'a> {
    pub job: &'a Augmenting,
    pub system: Arc<System>,
    pub seed: u64,
    pub progress: &'a dyn Progress,
}

impl Augmentation<'_> {
    pub fn run(&self, texts: &[PathBuf], folder: &Path) -> Result<Augmented> {
        let Self { job, ref system, progress, .. } = *self;
        let (folder, mut destination) = self.claim(texts, folder)?;
        let (model, is_markup) =
            (job.model.as_deref().map(Model::open).transpose()?, destination.form == Form::Markup);
        let scope = Scope::of(job, model.as_ref(), system, is_markup, progress);
        let (by_text, counts) = texts::read(texts, system, is_markup, progress)?;
        let (lines, tokens): (Vec<&str>, _) =
            (by_text.iter().flatten().map(String::as_str).collect(), counts.tokens());
        let lexicons = LexiconFiles::open(&job.lexicon)?;
        let has_terms = !job.terms.is_empty() || lexicons.has_terms();
        let copies_entries =
            has_terms && !is_markup && system.ini.is_some() && system.lack_of_phrases().is_none();
        let corpus = (job.layout.filter || scope.is_built || copies_entries)
            .then(|| Corpus::new(&lines, &system.syntax));
        let is_in_text =
            |source: &str| corpus.as_ref().is_some_and(|corpus| corpus.can_use(source, &system.syntax));
        let gathering = Gathering {
            wanted: scope.is_built.then_some(&is_in_text),
            kept_whole: copies_entries.then_some(&is_in_text),
            ..Gathering::default()
        };
        let (mut builder, words) = LexiconBuilder::new(self, model, scope, counts, lexicons, gathering)?;
        let mut built = builder.supply(&lines, words, progress)?;
        self.check_forbidden(destination.form, &mut built)?;
        built.terms.tell(builder.proposer.user(), progress);
        self.note_unused(&builder, &mut built, &lines);
        let round = builder.last_review + 1;
        let (survey, dropped) = builder.into_survey();
        let word_penalty = self.refit_length(&survey.vocabulary)?;

        built.tokens.extend(texts::marked_gaps(
            if is_markup { &[] } else { texts },
            &built.gaps,
            system,
            progress,
        )?);
        destination.make_room(system, &built.lexicon);
        let writer = Writer {
            system,
            survey: &survey,
            destination: &destination,
            texts: &by_text,
            filter: corpus.as_ref().filter(|_| job.layout.filter),
            word_penalty: word_penalty.map(|[_, new]| new),
            progress,
        };
        let (entries, mut outputs) =
            writer.write(&built.tokens.iter().map(String::as_str).collect::<Vec<_>>(), &built.lexicon)?;
        let list_of_dropped = (!dropped.is_empty()).then(|| folder.join(DROPPED_TERMS));
        if let Some(path) = &list_of_dropped {
            outputs.insert(0, Output::filled(path, |output| dropped.write(output))?);
        }
        if let Some(ini) = destination.ini.as_ref().filter(|ini| ini.exists()) {
            progress.note(&format!(
                "{} is replaced; if the earlier result was copied to another folder, correct the paths in the copy's ini, or Moses will run it with the new tables",
                ini.display()
            ));
        }
        let sheet = job.review.as_ref().map(|path| Review::new(path, &built, &lines, &system.syntax, round));
        match sheet {
            Some(sheet) => sheet.publish_after(&folder, outputs)?,
            None => folder.publish(outputs)?,
        }
        Ok(Augmented {
            extent: Extent::of(&built.gaps, &built.proposals, tokens),
            entries,
            word_penalty,
            files: destination.files().chain(&list_of_dropped).chain(&job.review).cloned().collect(),
            marked: destination.marked,
            tally: built.tally,
        })
    }

    /// Fails now if the result could not be written.
    fn claim(&self, texts: &[PathBuf], folder: &Path) -> Result<(Folder, Destination)> {
        let Self { job, ref system, .. } = *self;
        require_files(job.paths())?;
        if job.dev.dev_source.is_none() && job.dev.dev_reference.is_some() {
            return Err(Error::call("a dev set's reference needs its source", "give --dev-source too"));
        }
        if let Some(pipe) =
            job.paths().iter().find(|path| job.dev.dev_source.is_some() && !is_rereadable(path))
        {
            return Err(Error::in_file(
                pipe,
                "this is a pipe, but refitting the length reads it twice",
                "name a file",
            ));
        }
        let inputs = [&job.paths(), texts, &system.files()].concat();
        let folder = Folder::open(folder, "augment", &inputs)?;
        let destination = Destination::new(&folder, &job.layout, system, texts)?;
        if let Some(path) = &job.review {
            if std::path::absolute(path).is_ok_and(|path| destination.files().any(|file| *file == path)) {
                return Err(Error::call(
                    format!("two files would be written to {}", path.display()),
                    "name another file for --review",
                ));
            }
            protect_inputs(path, &inputs).and_then(|()| formats::review::claim(path, &|_, _| true))?;
        }
        Ok((folder, destination))
    }

    /// Fails if a known word has only forbidden targets, and its entries cannot be taken away.
    fn check_forbidden(&self, form: Form, built: &mut BuiltLexicon) -> Result<()> {
        let terms: Vec<String> = built.terms.only_forbidding().map(quoted).collect();
        if !terms.is_empty() && (form != Form::Merged || self.system.used_tables().count() > 1) {
            let problem = format!(
                "these terms have only forbidden targets, which can be taken only out of a single, merged table: {}",
                listed(terms.into_iter())
            );
            return Err(Error::job(
                problem,
                "give each a target too, or use --form merged with the text table",
            ));
        }
        built.terms.enforce_forbidding();
        Ok(())
    }

    /// Tells of the user's rows that have no effect.
    fn note_unused(&self, builder: &LexiconBuilder, built: &mut BuiltLexicon, lines: &[&str]) {
        let user = builder.proposer.user();
        for (reason, source, target) in user.unmatched(&built.gaps, &builder.survey.vocabulary) {
            built.unused.add(reason, source, target);
        }
        built.unused.notes().for_each(|note| self.progress.note(&note));

        let kept = built
            .gaps
            .iter()
            .zip(&built.proposals)
            .filter(|(_, proposal)| proposal.authority == Authority::KeepList);
        let kept: Vec<&str> = kept.map(|(gap, _)| gap.word.as_str()).collect();
        if self.job.keep.is_some() && kept.is_empty() {
            self.progress.note("nothing in the text is on the list to keep");
        }
        let words = lines.iter().flat_map(|line| self.system.syntax.words(line));
        let translated = user.known_words_of_unused_phrases(&kept, words);
        if !translated.is_empty() {
            self.progress.note(&format!(
                "the list to keep has these known words only inside phrases, so they are translated; give each a line of its own: {}",
                listed(translated.into_iter().map(quoted))
            ));
        }
    }
}

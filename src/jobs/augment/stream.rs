//! Options as markup, a line at a time.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::sync::Arc;

use foldhash::HashSet;

use super::builder::{LexiconBuilder, Words};
use super::scope::Scope;
use super::terms::TermReport;
use super::{Augmentation, Augmenting};
use crate::error::{Error, Result, quoted};
use crate::formats::lexicon::LexiconFiles;
use crate::io::{Input, require_files};
use crate::jobs::find::take_gaps;
use crate::lexicon::GapKind;
use crate::moses::counts::WordCounts;
use crate::moses::gather::Gathering;
use crate::moses::ini::Ini;
use crate::moses::preparation::{Role, check_preparation};
use crate::moses::write::{Form, Markup};
use crate::progress::{Progress, Silent};
use crate::propose::Model;
use crate::text::escape::unescape;
use crate::text::tokens;

/// A longer line is no sentence, and passes through as it is.
const LONGEST_LINE: u64 = 1 << 16;
/// Longer spans would need most of the table at hand.
const LONGEST_STREAMED_SPAN: usize = 2;
/// Guesses for commoner words would make a line wait half as long again, and gain little.
const STREAMED_RARE_COUNT: f32 = 25.0;
const LINES_CHECKED: usize = 30;

/// Gives single lines their options, as Moses' XML markup.
///
/// ```
/// use lexfill::{Augmenting, Marker, Silent, SystemFiles};
///
/// # let scratch = tempfile::tempdir().unwrap();
/// # let terms = scratch.path().join("terms.tsv");
/// std::fs::write(&terms, "Haus\tvilla\n").unwrap();
/// let system = SystemFiles { ini: Some("testdata/demo/moses.ini".into()), ..Default::default() };
/// let mut marker = Marker::new(&Augmenting { terms: vec![terms], system, ..Default::default() }, 1, &Silent)?;
/// assert!(marker.mark("das Haus")?.starts_with("das <n translation=\"villa\""));
/// # Ok::<(), lexfill::Error>(())
/// ```
pub struct Marker {
    builder: LexiconBuilder,
    markup: Markup,
    /// How many pieces of a stream have passed, and whether the last ended inside a line.
    passed: (usize, bool),
    first_lines: Vec<String>,
    terms: TermReport,
    /// The notes that the caller has not taken yet.
    notes: Vec<String>,
    /// All notes so far, since each is given once.
    noted: HashSet<String>,
}

/// Writes each line of the file `text` to `out` with its options as Moses' XML markup, before the next is read.
pub fn stream(
    job: &Augmenting,
    text: &Path,
    out: &mut dyn Write,
    seed: u64,
    progress: &dyn Progress,
) -> Result<()> {
    require_files([text])?;
    let (mut marker, mut input) = (Marker::new(job, seed, progress)?, BufReader::new(Input::open(text)?));
    while let Some(piece) = Marker::read(&mut input)? {
        out.write_all(&marker.pass(&piece, progress)?)
            .and_then(|()| out.flush())
            .map_err(Error::standard_output)?;
    }
    marker.tell_terms(progress);
    Ok(())
}

impl Marker {
    /// Reads the system once. Its settings for files to write must be left unset. The notes
    /// tell how Moses must be run to read the markup.
    pub fn new(job: &Augmenting, seed: u64, progress: &dyn Progress) -> Result<Self> {
        let marker =
            Self::of(&Augmentation { job, system: Arc::new(job.system.require()?), seed, progress })?;
        Markup::advise(&marker.builder.system, marker.has_free_options(), progress);
        Ok(marker)
    }

    pub(crate) fn of(augmentation: &Augmentation<'_>) -> Result<Self> {
        let Augmentation { job, ref system, progress, .. } = *augmentation;
        job.require_translations().and_then(|()| require_files(job.paths()))?;
        if job.review.is_some()
            || job.dev.dev_source.is_some()
            || job.layout.binarize.is_some()
            || job.layout.form.is_some_and(|form| form != Form::Markup)
        {
            return Err(Error::call(
                "a stream is markup, and writes no files",
                "leave out --review, --dev-source, --binarize and --form",
            ));
        }
        Markup::check(system)?;
        let model = job.model.as_deref().map(Model::open).transpose()?;
        let (scope, priors) = (
            Scope::of(job, model.as_ref(), system, true, progress),
            model.as_ref().and_then(|model| model.candidate_model.clone()),
        );
        let scope = Scope {
            rare_count: STREAMED_RARE_COUNT,
            longest_span: scope.longest_span.min(LONGEST_STREAMED_SPAN),
            ..scope
        };
        let is_content = |word: &str| {
            let best = priors.iter().find_map(|candidate_model| {
                Some((
                    candidate_model
                        .vocabulary()
                        .translations(candidate_model.vocabulary().sources.exact(&unescape(word))?)
                        .next()?
                        .0,
                    &candidate_model.vocabulary().targets,
                ))
            });
            best.is_none_or(|(phrase, targets)| !tokens(phrase).all(|word| targets.is_function_word(word)))
        };
        let is_wanted = |source: &str| {
            tokens(source).count() <= if scope.phrases { LONGEST_STREAMED_SPAN } else { 1 }
                && tokens(source).all(is_content)
        };
        let gathering = Gathering {
            wanted: scope.is_built.then_some(&is_wanted),
            lists_words: true,
            ..Gathering::default()
        };
        let lexicons = LexiconFiles::open(&job.lexicon)?;
        let (mut builder, _) =
            LexiconBuilder::new(augmentation, model, scope, WordCounts::default(), lexicons, gathering)?;

        builder.check_stream()?;
        builder.prepare_for_terms()?;
        Ok(Self {
            markup: Markup::for_stream(system),
            builder,
            passed: (0, false),
            first_lines: Vec::new(),
            terms: TermReport::default(),
            notes: Vec::new(),
            noted: HashSet::default(),
        })
    }

    /// The line, tokenised and cased like the table, with tags around the words that have options.
    pub fn mark(&mut self, line: &str) -> Result<String> {
        let line = self.builder.system.syntax.defused(line.as_bytes(), true);
        let line = &*String::from_utf8_lossy(&line);
        let built = self.builder.supply(&[line], self.builder.words_of(&[line]), &Silent)?;
        let tokens: Vec<&str> = built.tokens.iter().map(String::as_str).collect();
        let (marked, mut notes) = self.markup.of_line(
            line,
            &tokens,
            &built.lexicon,
            &self.builder.system,
            &self.builder.survey.shape,
        );

        let forbidding = built.terms.only_forbidding();
        notes.extend(forbidding.map(|term| {
            format!(
                "{} is not enforced: it has only forbidden targets, which markup cannot rule out",
                quoted(term)
            )
        }));
        notes.extend(built.unused.notes());
        if Markup::loses_labels(&self.builder.system, line) {
            notes.push(
                "Moses ignores a parse tree's labels in a stream; use a merged or second table".to_owned(),
            );
        }
        self.notes.extend(notes.into_iter().filter(|note| self.noted.insert(note.clone())));
        self.terms.add(built.terms);
        Ok(marked)
    }

    /// What the user should know about the lines marked since the last call, such as a term that
    /// could not be enforced. Each note is given only once.
    pub fn take_notes(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notes)
    }

    /// Tells which terms were enforced in all lines so far.
    pub(crate) fn tell_terms(&self, progress: &dyn Progress) {
        self.terms.tell(self.builder.proposer.user(), progress);
    }

    /// Notes it if the first lines were not prepared like the table.
    fn watch(&mut self, line: &str, progress: &dyn Progress) -> Result<()> {
        if self.first_lines.len() == LINES_CHECKED {
            return Ok(());
        }
        self.first_lines.push(line.to_owned());
        if self.first_lines.len() < LINES_CHECKED {
            return Ok(());
        }
        let lines: Vec<&str> = self.first_lines.iter().map(String::as_str).collect();
        let Words { unknown, known } = self.builder.words_of(&lines);
        let length = lines.iter().map(|line| tokens(line).count()).sum();
        check_preparation(
            Role::Input,
            &unknown,
            &known,
            length,
            &self.builder.survey.vocabulary,
            true,
            progress,
        )
    }

    /// The next line, or the next part of a long one.
    pub(crate) fn read(input: &mut BufReader<Input>) -> Result<Option<Vec<u8>>> {
        let mut piece = Vec::new();
        let read = input.take(LONGEST_LINE).read_until(b'\n', &mut piece);
        read.map_err(Error::io(input.get_ref().path()))?;
        Ok((!piece.is_empty()).then_some(piece))
    }

    /// What [`Self::read`] gave, marked if it can be. No line ends a stream.
    pub(crate) fn pass(&mut self, piece: &[u8], progress: &dyn Progress) -> Result<Vec<u8>> {
        let (codec, is_cut) =
            (self.builder.system.syntax.codec, piece.len() as u64 == LONGEST_LINE && !piece.ends_with(b"\n"));
        let (earlier, was_cut) = self.passed;
        self.passed = (earlier + usize::from(!was_cut), is_cut);
        let piece =
            if earlier == 0 { piece.strip_prefix("\u{feff}".as_bytes()).unwrap_or(piece) } else { piece };
        let line = codec.decode(piece);
        let is_whole = !is_cut && !was_cut;
        let is_readable = is_whole && codec.encode(&line).is_some_and(|bytes| bytes == piece);
        let line = line.trim_end_matches(['\r', '\n']);
        let marked =
            is_readable.then(|| self.watch(line, progress).and_then(|()| self.mark(line))).transpose()?;
        for note in self.take_notes() {
            progress.note(&format!("line {}: {note}", self.passed.0));
        }
        if let Some(bytes) = marked.as_deref().and_then(|marked| codec.encode(marked)) {
            return Ok([&bytes, &b"\n"[..]].concat());
        }
        if !was_cut {
            let why = if is_cut { "is too long to be a sentence" } else { "is not in the system's encoding" };
            progress.note(&format!("line {} {why}, and gets no options and no terms", self.passed.0));
        }
        let mut safe = self.builder.system.syntax.defused(piece, is_whole);
        safe.extend((!is_cut && !piece.ends_with(b"\n")).then_some(b'\n'));
        Ok(safe)
    }

    /// The system's ini, made to read this markup.
    pub(crate) fn ini(&self, progress: &dyn Progress) -> Result<Option<Ini>> {
        self.markup.ini(&self.builder.system, self.has_free_options(), progress)
    }

    /// Whether any option may be left to the decoder's choice.
    fn has_free_options(&self) -> bool {
        self.builder.model.is_some() || self.builder.proposer.user().has_free_options()
    }
}

impl LexiconBuilder {
    fn words_of(&self, lines: &[&str]) -> Words {
        let mut known = WordCounts::of(lines, &self.system.syntax);
        let unknown: Vec<String> = known.0.keys().filter(|token| !self.knows(token)).cloned().collect();
        let unknown = take_gaps(unknown, GapKind::Unknown, &mut known, &self.system.syntax, &self.stop_words);
        Words { unknown, known }
    }
    /// Of a binarised table, only the model can tell.
    fn knows(&self, token: &str) -> bool {
        let by_model = || {
            self.model.iter().flat_map(|model| &model.candidate_model).any(|candidate_model| {
                candidate_model.vocabulary().is_in_table(&self.system.syntax.plain(token))
            })
        };
        self.survey.gathered.words.contains(token)
            || (self.system.used_tables().any(|table| !table.is_text) && by_model())
    }

    fn check_stream(&self) -> Result<()> {
        let has_table = self.model.as_ref().is_some_and(|model| model.candidate_model.is_some());
        if let Some(table) =
            self.system.used_tables().find(|table| !table.is_text && !has_table && self.model.is_some())
        {
            let problem = "a stream cannot ask which words this binarised table knows";
            return Err(Error::in_file(
                &table.path,
                problem,
                "train the model with the text table that it was made from",
            ));
        }
        Ok(())
    }
}

//! Augments one line at a time, by putting its options into it as Moses' XML markup.
//!
//! A server or a pipe cannot wait for the whole text. So the system is surveyed once, for all phrases that a
//! line might need, unless they can be looked up in a model's excerpt of the table. Each line then gets a
//! small lexicon of its own. A line that is too long or wrongly encoded is passed on without options, and
//! does not end the stream.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::sync::Arc;

use foldhash::HashSet;

use super::builder::{LexiconBuilder, TextWords};
use super::scope::Scope;
use super::settings::{Augmentation, Augmenting};
use super::term_report::TermReport;
use crate::error::{Error, Result, quoted};
use crate::formats::lexicon::LexiconFiles;
use crate::io::{Input, require_files};
use crate::jobs::find::take_gaps;
use crate::jobs::remembered::open_model_for;
use crate::lexicon::GapKind;
use crate::lexicon::entries::EntriesBySource;
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::moses::counts::WordCounts;
use crate::moses::gather::GatherPlan;
use crate::moses::ini::Ini;
use crate::moses::preparation::{TextRole, check_preparation};
use crate::moses::system::System;
use crate::moses::write::{Form, Markup};
use crate::progress::{Progress, Silent};
use crate::propose::Model;
use crate::text::escape::unescape;
use crate::text::tokens;

/// A line with more bytes than this, counting its line break, is no sentence. It is passed on in chunks of
/// this size, without options.
const LONGEST_LINE: u64 = 1 << 16;
/// A stream composes spans of at most this many words. Longer ones would need most of the table in memory.
const LONGEST_STREAMED_SPAN: usize = 2;
/// In a stream, a word counts as rare only if the table has seen it at most this often. The higher limit for
/// a whole text would make a line take about 50% longer, and gain little.
const HIGHEST_STREAMED_RARE_COUNT: f32 = 25.0;
/// After this many lines, the stream checks once whether they were tokenised and cased like the table. A
/// shorter stream is not checked.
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
    /// If a model's excerpt stands in for the main table, the entries of any other tables.
    other_entries: EntriesBySource,
    /// The number of the stream's current line, from 1.
    line_number: usize,
    /// Whether the last chunk ended inside an overlong line.
    is_inside_line: bool,
    /// The first [`LINES_CHECKED`] lines, which are kept to check their tokenisation and case.
    first_lines: Vec<String>,
    /// What became of the user's terms in all lines so far.
    terms: TermReport,
    /// The notes that the caller has not taken yet.
    notes: Vec<String>,
    /// All notes so far, since each is given once.
    given_notes: HashSet<String>,
}

/// Writes each line of the file `text` to `out` with its options as Moses' XML markup, before the next is
/// read. `seed` is the seed for random numbers.
pub fn stream(
    job: &Augmenting,
    text: &Path,
    out: &mut dyn Write,
    seed: u64,
    progress: &dyn Progress,
) -> Result<()> {
    require_files([text])?;
    let mut marker = Marker::new(job, seed, progress)?;
    let mut input = BufReader::new(Input::open(text)?);
    while let Some(chunk) = Marker::read(&mut input)? {
        let marked = marker.pass(&chunk, progress)?;
        out.write_all(&marked).and_then(|()| out.flush()).map_err(Error::standard_output)?;
    }
    marker.tell_terms(progress);
    Ok(())
}

impl Marker {
    /// Reads the system once, and tells `progress` in notes how Moses must be run to read the markup. It
    /// fails if the job asks for a review sheet, a dev set, binarised tables, or a form other than markup.
    pub fn new(job: &Augmenting, seed: u64, progress: &dyn Progress) -> Result<Self> {
        let marker = Self::of(&Augmentation {
            job,
            system: Arc::new(job.system.require()?),
            domain_model: None,
            seed,
            progress,
        })?;
        Markup::advise(&marker.builder.system, marker.has_free_options(), progress);
        Ok(marker)
    }

    /// Does what [`Self::new`] does, but without the notes on running Moses, for a caller that starts Moses
    /// itself. An [`Augmentation`] is the job's settings with its system already opened.
    pub(crate) fn of(augmentation: &Augmentation<'_>) -> Result<Self> {
        let Augmentation { job, ref system, progress, .. } = *augmentation;
        check_settings(job)?;
        // This fails if the system's decoder could not use options from markup.
        Markup::check(system)?;
        let model = job.model.as_deref().map(|path| open_model_for(system, path, progress)).transpose()?;
        let is_markup = true;
        let mut scope = Scope::of(job, model.as_ref(), system, is_markup, progress);
        scope.highest_rare_count = HIGHEST_STREAMED_RARE_COUNT;
        scope.longest_span = scope.longest_span.min(LONGEST_STREAMED_SPAN);

        // To propose options for rare words, frames and spans, the model needs the table's entries for the
        // text. The text is not known yet, so if the model is to propose them (`scope.uses_model`), the
        // survey keeps all entries that a line may need. It always lists the words that have entries, for
        // `is_known`.
        let stored_model = model.clone();
        let is_wanted = |source: &str| is_streamed_source(source, scope, stored_model.as_ref());
        let gather_plan = GatherPlan {
            wanted: scope.uses_model.then_some(&is_wanted),
            lists_words: true,
            ..GatherPlan::default()
        };
        let lexicons = LexiconFiles::open(&job.lexicon)?;
        let (mut builder, _) =
            LexiconBuilder::new(augmentation, model, scope, WordCounts::default(), lexicons, gather_plan)?;

        check_words_are_listed(system, builder.model.as_ref())?;
        // What terms need is set up now, so that no line has to wait for it.
        builder.prepare_for_terms()?;
        let survey = &mut builder.survey;
        let other_entries = if survey.stand_in.is_some() {
            std::mem::take(&mut survey.gathered.entries_by_source)
        } else {
            EntriesBySource::default()
        };
        Ok(Self {
            markup: Markup::for_stream(system),
            other_entries,
            builder,
            line_number: 0,
            is_inside_line: false,
            first_lines: Vec::new(),
            terms: TermReport::default(),
            notes: Vec::new(),
            given_notes: HashSet::default(),
        })
    }

    /// Returns the line with tags around the words that have options, and with any tokens escaped that Moses
    /// would misread. `line` must be tokenised and cased like the table. Notes wait for [`Self::take_notes`].
    pub fn mark(&mut self, line: &str) -> Result<String> {
        let is_whole_line = true;
        let safe_bytes = self.builder.system.syntax.sanitised(line.as_bytes(), is_whole_line);
        let line = &*String::from_utf8_lossy(&safe_bytes);
        self.look_up_entries(line)?;
        let built = self.builder.build(&[line], self.words_of(&[line]), &Silent)?;
        // `built.tokens` are the lexicon's sources as the line spells them.
        let tokens: Vec<&str> = built.tokens.iter().map(String::as_str).collect();
        let LexiconBuilder { system, survey, .. } = &self.builder;
        let (marked, mut notes) = self.markup.of_line(line, &tokens, &built.lexicon, system, &survey.shape);

        for term in built.terms.only_forbidding() {
            notes.push(format!(
                "{} is not enforced: it has only forbidden targets, which markup cannot rule out",
                quoted(term)
            ));
        }
        // These tell of rows in the user's files that had no effect.
        notes.extend(built.unused_rows.notes());
        if Markup::loses_labels(system, line) {
            notes.push(
                "Moses ignores a parse tree's labels in a stream; use a merged or second table".to_owned(),
            );
        }
        for note in notes {
            if self.given_notes.insert(note.clone()) {
                self.notes.push(note);
            }
        }
        self.terms.add(built.terms);
        Ok(marked)
    }

    /// Returns what the user should know about the lines marked since the last call, such as a term that
    /// could not be enforced. Each note is given only once.
    pub fn take_notes(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notes)
    }

    /// Gives notes on how many terms were enforced in all lines so far, and on the near matches.
    pub(crate) fn tell_terms(&self, progress: &dyn Progress) {
        self.terms.give_notes(self.builder.proposer.user(), progress);
    }

    /// Reads the next chunk of a stream: a whole line with its line break, if it has one, or a part of an
    /// overlong line. Returns `None` at the end of the stream.
    pub(crate) fn read(input: &mut BufReader<Input>) -> Result<Option<Vec<u8>>> {
        let mut chunk = Vec::new();
        let result = input.take(LONGEST_LINE).read_until(b'\n', &mut chunk);
        result.map_err(Error::io(input.get_ref().path()))?;
        Ok((!chunk.is_empty()).then_some(chunk))
    }

    /// Returns the bytes to pass on to Moses for a chunk from [`Self::read`]. They have markup if the chunk
    /// is a whole line in the system's encoding. Any other chunk is only made safe for Moses to read.
    pub(crate) fn pass(&mut self, mut chunk: &[u8], progress: &dyn Progress) -> Result<Vec<u8>> {
        let starts_line = !self.is_inside_line;
        let ends_line = (chunk.len() as u64) < LONGEST_LINE || chunk.ends_with(b"\n");
        let is_whole_line = starts_line && ends_line;
        // The stream may start with a byte-order mark, which Moses would take for a letter.
        if self.line_number == 0 {
            chunk = chunk.strip_prefix("\u{feff}".as_bytes()).unwrap_or(chunk);
        }
        self.line_number += usize::from(starts_line);
        self.is_inside_line = !ends_line;

        if is_whole_line && let Some(marked) = self.mark_bytes(chunk, progress)? {
            return Ok(marked);
        }
        if starts_line {
            let fault =
                if ends_line { "is not in the system's encoding" } else { "is too long to be a sentence" };
            progress.note(&format!("line {} {fault}, and gets no options and no terms", self.line_number));
        }
        // A part of a line may end inside a tag, so its tags are escaped too.
        let mut safe_bytes = self.builder.system.syntax.sanitised(chunk, is_whole_line);
        if ends_line && !chunk.ends_with(b"\n") {
            safe_bytes.push(b'\n');
        }
        Ok(safe_bytes)
    }

    /// Returns the system's ini, changed so that Moses reads this markup, or `None` if the system has no ini.
    pub(crate) fn ini(&self, progress: &dyn Progress) -> Result<Option<Ini>> {
        self.markup.ini(&self.builder.system, self.has_free_options(), progress)
    }

    /// Marks a line in the system's encoding, ends it with a line feed, and gives its notes. Returns `None`
    /// if the line is not in that encoding, or if the marked line cannot be written in it.
    fn mark_bytes(&mut self, bytes: &[u8], progress: &dyn Progress) -> Result<Option<Vec<u8>>> {
        let codec = self.builder.system.syntax.codec;
        let line = codec.decode(bytes);
        if codec.encode(&line).is_none_or(|encoded| encoded != bytes) {
            return Ok(None);
        }

        let line = line.trim_end_matches(['\r', '\n']);
        let marked = self.mark(line)?;
        self.check_first_lines(line, progress)?;
        for note in self.take_notes() {
            progress.note(&format!("line {}: {note}", self.line_number));
        }
        Ok(codec.encode(&marked).map(|encoded| [&encoded, &b"\n"[..]].concat()))
    }

    /// If a model's excerpt stands in for the main table, replaces the survey's entries by those for this
    /// line, and adds the line's known words to the survey's list.
    fn look_up_entries(&mut self, line: &str) -> Result<()> {
        let LexiconBuilder { system, survey, scope, model, .. } = &mut self.builder;
        let Some(stand_in) = &survey.stand_in else { return Ok(()) };
        let words = system.syntax.all_words(line);
        let is_wanted = |source: &str| is_streamed_source(source, *scope, model.as_ref());

        let entries = &mut survey.gathered.entries_by_source;
        entries.clear();
        let mut spans = Vec::new();
        for span in (1..=LONGEST_STREAMED_SPAN).flat_map(|length| words.windows(length)) {
            let source = span.join(" ");
            if scope.uses_model && is_wanted(&source) {
                let of_other_tables = self.other_entries.get_key_value(&*unescape(&source));
                entries.extend(of_other_tables.map(|(source, entries)| (source.clone(), entries.clone())));
                spans.push(span.to_vec());
            }
        }

        // Function words have thousands of entries, so a word that is known already is not looked up for
        // that.
        let unlisted: Vec<&str> =
            words.iter().copied().filter(|word| !survey.gathered.words.contains(*word)).collect();
        let gather_plan =
            GatherPlan { wanted: scope.uses_model.then_some(&is_wanted), ..GatherPlan::default() };
        stand_in.gather(system, unlisted.into_iter(), &spans, gather_plan, &mut survey.gathered)
    }

    /// Keeps the stream's first lines, and then gives a note if they were not prepared like the table.
    fn check_first_lines(&mut self, line: &str, progress: &dyn Progress) -> Result<()> {
        if self.first_lines.len() == LINES_CHECKED {
            return Ok(());
        }
        self.first_lines.push(line.to_owned());
        if self.first_lines.len() < LINES_CHECKED {
            return Ok(());
        }

        let lines: Vec<&str> = self.first_lines.iter().map(String::as_str).collect();
        let TextWords { unknown, known } = self.words_of(&lines);
        let length = lines.iter().map(|line| tokens(line).count()).sum();
        // A running stream must not fail, so badly prepared text gets only a note, as with `--as-is`.
        let as_is = true;
        check_preparation(
            TextRole::Input,
            &unknown,
            &known,
            length,
            &self.builder.survey.vocabulary,
            as_is,
            progress,
        )
    }

    /// Whether any option may be left to the decoder's choice, as opposed to being forced.
    fn has_free_options(&self) -> bool {
        self.builder.model.is_some() || self.builder.proposer.user().has_free_options()
    }

    /// Divides the words of the `lines` into gaps for the unknown ones, and counts of the known ones.
    fn words_of(&self, lines: &[&str]) -> TextWords {
        let syntax = &self.builder.system.syntax;
        let mut known = WordCounts::of(lines, syntax);
        let unknown_tokens: Vec<String> =
            known.0.keys().filter(|token| !self.is_known(token)).cloned().collect();
        let unknown =
            take_gaps(unknown_tokens, GapKind::Unknown, &mut known, syntax, &self.builder.stop_words);
        TextWords { unknown, known }
    }

    /// Whether a table has an entry for the token. The words of a binarised table whose entries are not at
    /// hand are known only from the candidate model, so without one they all count as unknown.
    fn is_known(&self, token: &str) -> bool {
        let LexiconBuilder { system, survey, model, .. } = &self.builder;
        if survey.gathered.words.contains(token) {
            return true;
        }
        let is_main_table_looked_up = survey.has_entries && !system.main_table().is_text;
        let candidate_model = model.as_ref().and_then(|model| model.candidate_model.as_ref());
        system.used_tables().filter(|table| !table.is_text).count() > usize::from(is_main_table_looked_up)
            && candidate_model
                .is_some_and(|model| model.vocabulary().is_in_table(&system.syntax.plain(token)))
    }
}

/// Fails if the job has nothing to translate with, names an input file that is missing, or has a setting that
/// makes sense only when files are written.
fn check_settings(job: &Augmenting) -> Result<()> {
    job.require_translations()?;
    require_files(job.paths())?;
    let writes_files = job.review.is_some()
        || job.dev.dev_source.is_some()
        || job.layout.binarize.is_some()
        || job.layout.form.is_some_and(|form| form != Form::Markup);
    if writes_files {
        return Err(Error::call(
            "a stream is markup, and writes no files",
            "leave out --review, --dev-source, --binarize and --form",
        ));
    }
    Ok(())
}

/// Fails if a model is to translate unknown words, but nothing lists the known ones: a table is binarised,
/// and the model has no candidate model, whose vocabulary would stand in for it.
fn check_words_are_listed(system: &System, model: Option<&Model>) -> Result<()> {
    if model.is_some_and(|model| model.candidate_model.is_none())
        && system.aids.text_table.is_none()
        && let Some(table) = system.used_tables().find(|table| !table.is_text)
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

/// Whether a stream needs the table's entries for a source. It does for every short phrase without a function
/// word, or only for such single words unless frames and spans are to get options.
fn is_streamed_source(source: &str, scope: Scope, model: Option<&Model>) -> bool {
    let candidate_model = model.and_then(|model| model.candidate_model.as_ref());
    let is_content =
        |token: &str| !candidate_model.is_some_and(|model| is_function_word(token, model.vocabulary()));
    let longest_source = if scope.phrases { LONGEST_STREAMED_SPAN } else { 1 };
    tokens(source).count() <= longest_source && tokens(source).all(is_content)
}

/// Whether a source token has a translation, and the best one consists of function words alone.
fn is_function_word(token: &str, vocabulary: &SystemVocabulary) -> bool {
    let best = vocabulary.sources.exact(&unescape(token)).and_then(|row| vocabulary.translations(row).next());
    best.is_some_and(|(target, _)| tokens(target).all(|word| vocabulary.targets.is_function_word(word)))
}

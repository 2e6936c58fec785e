//! The commands of the `lexfill` program: their arguments, the library call for each, and what they print.
//!
//! clap turns the doc comments on the arguments into `--help`, so those are written for users.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::num::NonZeroU16;
use std::path::PathBuf;

use clap::CommandFactory;
use lexfill::{Error, Format, Model, Result};
use serde_json::json;

use super::console::Console;
use super::flags::{adapting, augmenting, measuring, one_of, others, system, training};
use super::{references, sacrebleu};

/// Gives a Moses translation system options for unknown words, rare words, phrases and terms
///
/// `train` learns a model from a system's phrase table. `augment` then writes a copy of the system that
/// has new translation options for a given text, and `compare` shows what they gained. `adapt` fits a system
/// to a domain.
///
/// Any input may be gzipped, and `-` is standard input. Exit status 0 is success, 1 a failed job
/// and 2 a wrong call.
#[derive(clap::Parser)]
#[command(version, max_term_width = 100)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// How many threads to use; results do not depend on it [default: all cores]
    #[arg(long, global = true, value_name = "N", help_heading = "Global options")]
    pub threads: Option<NonZeroU16>,
    /// The seed of every random choice
    #[arg(long, global = true, value_name = "N", default_value_t = 1, help_heading = "Global options")]
    pub seed: u64,
}

#[derive(clap::Subcommand)]
pub enum Command {
    /// Learn a model from a system's phrase table, and from word vectors and dictionaries if given
    #[command(
        after_help = "Example:\n  lexfill train --ini moses.ini -o de-en.model\n\nWith word vectors:\n  lexfill train --ini moses.ini --source-vectors de.vec --target-vectors en.vec -o de-en.model"
    )]
    Train {
        /// The model file to write
        #[arg(short, long, value_name = "MODEL")]
        output: PathBuf,
        #[command(flatten)]
        job: Box<training::Training>,
    },
    /// Adapt a system to a domain, from texts in both languages that need not be translations of each other
    #[command(
        after_help = "Example:\n  lexfill adapt --ini moses.ini --source-text manuals.de --target-text manuals.en -o adapted\n  lexfill augment --model adapted/model --ini adapted/moses.ini --input test.de -o augmented"
    )]
    Adapt {
        /// The folder to write the adapted system and its model to
        #[arg(short, long, value_name = "DIR")]
        output: PathBuf,
        #[command(flatten)]
        job: Box<adapting::Adapting>,
    },
    /// List a text's unknown words, which the system cannot translate, each with its count and class
    #[command(after_help = "Example:\n  lexfill oov --ini moses.ini --class content test.de")]
    Oov {
        /// Text as Moses gets it: tokenised, escaped and cased like the table
        #[arg(required = true, value_name = "TEXT")]
        texts: Vec<PathBuf>,
        #[command(flatten)]
        job: others::Finding,
    },
    /// Propose translations for a list of words, and print them as the rows of a lexicon
    #[command(
        after_help = "Example:\n  lexfill oov --ini moses.ini --class content test.de | lexfill translate --model de-en.model -k 5"
    )]
    Translate {
        /// A model that `train` wrote
        #[arg(long)]
        model: PathBuf,
        /// A file with a word in the first column of each line
        #[arg(default_value = "-")]
        words: PathBuf,
        #[command(flatten)]
        job: others::Translating,
    },
    /// Measure the accuracy of a model's vectors on a test dictionary
    #[command(after_help = "Example:\n  lexfill evaluate --model de-en.model de-en.test.tsv")]
    Evaluate {
        /// A model that `train` wrote
        #[arg(long)]
        model: PathBuf,
        /// A dictionary whose words the model was not trained on
        test: PathBuf,
        /// Print JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        matching: others::Matching,
        #[command(flatten)]
        languages: system::Languages,
    },
    /// Write a copy of a system that has options for a text's unknown words, rare words, phrases and terms
    #[command(
        after_help = "Example:\n  lexfill augment --model de-en.model --ini moses.ini --input test.de -o augmented"
    )]
    Augment {
        /// Text as Moses gets it: tokenised, escaped and cased like the table; may be repeated
        #[arg(long, required_unless_present = "stream", value_name = "TEXT")]
        input: Vec<PathBuf>,
        /// The folder to write to
        #[arg(short, long, value_name = "DIR", required_unless_present = "stream")]
        output: Option<PathBuf>,
        /// Write no system, but print each line as it arrives, with its options as Moses' XML markup
        #[arg(long, conflicts_with_all = ["output", "filter"])]
        stream: bool,
        #[command(flatten)]
        job: Box<augmenting::Augmenting>,
    },
    /// Translate with the embedded phrase-based decoder, as Moses would
    #[command(after_help = include_str!("decode.txt"))]
    Decode {
        /// Moses' own flags, of which -f is required
        #[arg(required = true, allow_hyphen_values = true, trailing_var_arg = true, value_name = "FLAG")]
        flags: Vec<String>,
    },
    /// Score translations as sacreBLEU does, with its flags and its output
    #[command(
        args_override_self = true,
        infer_long_args = true,
        after_help = "Example:\n  lexfill score test.en -i after.out -m bleu chrf -f text"
    )]
    Score {
        /// A reference translation
        #[arg(required = true, value_name = "REF")]
        references: Vec<PathBuf>,
        /// Each system's translations [default: standard input, with tabs between systems]
        #[arg(short, long, num_args = 1.., action = clap::ArgAction::Set, value_name = "HYP")]
        input: Vec<PathBuf>,
        #[command(flatten)]
        job: Box<measuring::Measuring>,
        #[command(flatten)]
        ignored: sacrebleu::IgnoredFlags,
    },
    /// Compare systems' translations by BLEU, chrF, TER and METEOR, with significance tests
    #[command(
        after_help = "Example:\n  lexfill compare --reference test.en before.out after.out --tokenize none \\\n    --source test.de --lexicon augmented/lexicon.tsv --html report.html"
    )]
    Compare {
        /// The baseline's translations, and then those of other systems
        #[arg(required = true, value_name = "SYSTEM")]
        translations: Vec<PathBuf>,
        /// Print JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        job: others::Comparing,
    },
    /// Train, augment, decode and compare, as one TOML file says; finished steps are reused
    #[command(after_help = "Example:\n  lexfill run configs/demo.toml")]
    Run {
        /// The experiment's TOML file
        config: PathBuf,
        /// Print the names that --system takes, and stop
        #[arg(long)]
        list: bool,
        #[command(flatten)]
        job: others::Running,
    },
    /// Write a model's bilingual vectors as two word2vec files
    #[command(after_help = "Example:\n  lexfill export --model de-en.model -o vectors")]
    Export {
        /// A model that `train` wrote
        #[arg(long)]
        model: PathBuf,
        /// Whether to write word2vec's text or binary format
        #[arg(long, value_parser = one_of::<Format>(), default_value = "text")]
        format: Format,
        /// The folder to write to
        #[arg(short, long, value_name = "DIR")]
        output: PathBuf,
    },
    /// Print a shell's completion script
    #[command(
        after_help = "Example:\n  lexfill completions bash > ~/.local/share/bash-completion/completions/lexfill"
    )]
    Completions { shell: clap_complete::Shell },
}

impl Command {
    /// Calls the library, and prints the result. Results go to standard output (`console.print`), and
    /// summaries and the names of written files to standard error (`console.say`, `console.list_written`).
    pub fn run(self, seed: u64, console: &Console) -> Result<()> {
        match self {
            Self::Train { output, job } => {
                let summary = lexfill::train(&(*job).into(), &output, seed, console)?;
                console.say(&summary.to_string());
                console.list_written([output]);
            }
            Self::Adapt { output, job } => {
                let summary = lexfill::adapt(&(*job).into(), &output, seed, console)?;
                console.say(&summary.to_string());
                console.list_written(summary.files);
            }
            Self::Oov { texts, job } => {
                let found = lexfill::oov(&job.into(), &texts, seed, console)?;
                console.print(|out| {
                    found
                        .words
                        .iter()
                        .try_for_each(|word| writeln!(out, "{}\t{}\t{}", word.word, word.count, word.class))
                })?;
                // The extent says how much of the text is unknown.
                console.say(&found.extent.to_string());
            }
            Self::Translate { model, words, job } => {
                let model = Model::open(&model)?;
                lexfill::translate(&model, &job.into(), &words, &mut live_output(console), console)?;
            }
            Self::Evaluate { model, test, json, matching, languages } => {
                let model = Model::open(&model)?;
                let result = lexfill::evaluate(&model, &test, &matching.into(), &languages.into(), console)?;
                let text = if json { format!("{:#}", json!(result)) } else { result.to_string() };
                console.print(|out| writeln!(out, "{text}"))?;
            }
            // Only --stream lets the output folder be left out.
            Self::Augment { input, output: None, job, .. } => {
                if input.len() > 1 {
                    return Err(Error::call("a stream has one input", "give --input once, or not at all"));
                }
                let text = input.into_iter().next().unwrap_or_else(|| "-".into());
                console.hide_bar();
                lexfill::stream(&(*job).into(), &text, &mut io::stdout(), seed, console)?;
            }
            Self::Augment { input, output: Some(output), job, .. } => {
                let summary = lexfill::augment(&(*job).into(), &input, &output, seed, console)?;
                console.say(&summary.to_string());
                console.list_written(summary.files);
            }
            Self::Decode { flags } => lexfill::decode(&flags, &mut live_output(console), console)?,
            Self::Score { references, input, job, .. } => {
                let measures = lexfill::score(&(*job).into(), &references, &input, seed, console)?;
                console.print(|out| write!(out, "{measures}"))?;
            }
            Self::Compare { mut translations, json, job } => {
                let mut job: lexfill::Comparing = job.into();
                // The shell expands `--reference ref.*` to several names, of which the flag takes only the
                // first. The others land among the translations, and are recognised there by their names.
                references::reclaim_references(&mut job.reference, &mut translations, console);
                let result = lexfill::compare(&job, &translations, seed, console)?;
                // A comparison's alternate format, `{:#}`, adds the metrics' signatures to its tables.
                let text = if json { format!("{:#}\n", json!(result)) } else { format!("{result:#}") };
                console.print(|out| write!(out, "{text}"))?;
            }
            Self::Run { config, list: true, .. } => {
                let names = lexfill::experiment_names(&config)?;
                console.print(|out| names.iter().try_for_each(|name| writeln!(out, "{name}")))?;
            }
            Self::Run { config, job, .. } => {
                let results = lexfill::run(&job.into(), &config, seed, console)?;
                console.print(|out| write!(out, "{results}"))?;
                // `page` is the path of the HTML report, if one was written.
                console.list_written(results.sheets.into_iter().chain(results.page));
            }
            Self::Export { model, format, output } => {
                console.list_written(lexfill::export(&model, format, &output, console)?);
            }
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Arguments::command(), "lexfill", &mut script);
                console.print(|out| out.write_all(&script))?;
            }
        }
        Ok(())
    }

    /// The number of threads that `decode` is given with Moses' own flag. Any value but a positive number,
    /// such as Moses' `all`, gives `None`. Then `--threads` applies, or else all cores are used.
    pub fn moses_threads(&self) -> Option<NonZeroU16> {
        let Self::Decode { flags } = self else { return None };
        let position =
            flags.iter().position(|flag| ["-threads", "--threads", "-th"].contains(&flag.as_str()))?;
        flags.get(position + 1)?.parse().ok()
    }
}

/// Returns standard output for results that come while the job runs. If they go to the terminal, the
/// progress bar is hidden, since it would be drawn in the middle of their lines.
fn live_output(console: &Console) -> impl Write {
    if io::stdout().is_terminal() {
        console.hide_bar();
    }
    BufWriter::new(io::stdout())
}

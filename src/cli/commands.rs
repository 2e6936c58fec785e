//! Each command's own arguments, and what it prints.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;

use clap::CommandFactory;
use lexfill::{Format, Model, Result};
use serde_json::json;

use super::flags::{augmenting, measuring, one_of, others, system, training};
use super::{Arguments, Console, references, sacrebleu};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Learn translations from word vectors and seed pairs, and write a model
    #[command(
        after_help = "Example:\n  lexfill train --source-vectors de.vec --target-vectors en.vec --ini moses.ini -o de-en.model"
    )]
    Train {
        /// The model file to write
        #[arg(short, long, value_name = "MODEL")]
        output: PathBuf,
        #[command(flatten)]
        job: Box<training::Training>,
    },
    /// List the words of a text that a system cannot translate: word, count and class
    #[command(after_help = "Example:\n  lexfill oov --ini moses.ini --class content test.de")]
    Oov {
        /// Text as Moses gets it: tokenised, escaped and cased like the table
        #[arg(required = true, value_name = "TEXT")]
        texts: Vec<PathBuf>,
        #[command(flatten)]
        job: others::Finding,
    },
    /// Translate a list of words into a lexicon: source, target, probability, inverse and signal
    #[command(
        after_help = "Example:\n  lexfill oov --ini moses.ini --class content test.de | lexfill translate --model de-en.model -k 5"
    )]
    Translate {
        /// A model that `train` wrote
        #[arg(long)]
        model: PathBuf,
        /// A word in the first column of each line
        #[arg(default_value = "-")]
        words: PathBuf,
        #[command(flatten)]
        how: others::Translating,
    },
    /// Measure a model's accuracy on a test dictionary
    #[command(after_help = "Example:\n  lexfill evaluate --model de-en.model de-en.test.tsv")]
    Evaluate {
        /// A model that `train` wrote
        #[arg(long)]
        model: PathBuf,
        /// A dictionary whose words were not seeds
        test: PathBuf,
        /// Print JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        matching: others::Matching,
        #[command(flatten)]
        languages: system::Languages,
    },
    /// Write a copy of a system that has options for a text's unknown words, rare words and phrases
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
        /// Be a filter: print each line at once, with its options as Moses' XML markup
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
        ignored: sacrebleu::Ignored,
    },
    /// Score translations by BLEU, chrF, TER and METEOR, with intervals and significance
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
        /// The experiment's file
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
        /// Which of word2vec's formats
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
    pub fn run(self, seed: u64, console: &Console) -> Result<()> {
        match self {
            Self::Train { output, job } => {
                console.say(&lexfill::train(&(*job).into(), &output, seed, console)?.to_string());
                console.wrote([output])
            }
            Self::Oov { texts, job } => {
                let found = lexfill::oov(&job.into(), &texts, seed, console)?;
                console.print(|out| {
                    found
                        .words
                        .iter()
                        .try_for_each(|word| writeln!(out, "{}\t{}\t{}", word.word, word.count, word.class))
                })?;
                console.say(&found.extent.to_string());
                Ok(())
            }
            Self::Translate { model, words, how } => lexfill::translate(
                &Model::open(&model)?,
                &how.into(),
                &words,
                &mut running_output(console),
                console,
            ),
            Self::Evaluate { model, test, json, matching, languages } => {
                let result = lexfill::evaluate(
                    &Model::open(&model)?,
                    &test,
                    &matching.into(),
                    &languages.into(),
                    console,
                )?;
                console.print(|out| {
                    if json { writeln!(out, "{:#}", json!(result)) } else { writeln!(out, "{result}") }
                })
            }
            Self::Augment { input, output: None, job, .. } => {
                let [text] =
                    <[PathBuf; 1]>::try_from(if input.is_empty() { vec!["-".into()] } else { input })
                        .map_err(|_| {
                            lexfill::Error::call("a stream has one input", "give --input once, or not at all")
                        })?;
                console.hide_bar();
                lexfill::stream(&(*job).into(), &text, &mut io::stdout(), seed, console)
            }
            Self::Augment { input, output: Some(output), job, .. } => {
                let summary = lexfill::augment(&(*job).into(), &input, &output, seed, console)?;
                console.say(&summary.to_string());
                console.wrote(summary.files)
            }
            Self::Decode { flags } => lexfill::decode(&flags, &mut running_output(console), console),
            Self::Score { references, input, job, .. } => {
                let measures = lexfill::score(&(*job).into(), &references, &input, seed, console)?;
                console.print(|out| write!(out, "{measures}"))
            }
            Self::Compare { mut translations, json, job } => {
                let mut job: lexfill::Comparing = job.into();
                references::take_more(&mut job.reference, &mut translations, console);
                let result = lexfill::compare(&job, &translations, seed, console)?;
                console.print(|out| {
                    if json { writeln!(out, "{:#}", json!(result)) } else { write!(out, "{result:#}") }
                })
            }
            Self::Run { config, list: true, .. } => {
                let names = lexfill::experiment_names(&config)?;
                console.print(|out| names.iter().try_for_each(|name| writeln!(out, "{name}")))
            }
            Self::Run { config, job, .. } => {
                let results = lexfill::run(&job.into(), &config, seed, console)?;
                console.print(|out| write!(out, "{results}"))?;
                console.wrote(results.page)
            }
            Self::Export { model, format, output } => {
                console.wrote(lexfill::export(&model, format, &output, console)?)
            }
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Arguments::command(), "lexfill", &mut script);
                console.print(|out| out.write_all(&script))
            }
        }
    }

    /// Moses' own flag for it. Moses also takes `all`, which is lexfill's default.
    pub fn threads(&self) -> Option<std::num::NonZeroU16> {
        let Self::Decode { flags } = self else { return None };
        flags.windows(2).find(|pair| ["-threads", "--threads", "-th"].contains(&pair[0].as_str()))?[1]
            .parse()
            .ok()
    }
}

/// For results that come while the job runs. A bar would tear them if they go to the same screen.
fn running_output(console: &Console) -> impl Write {
    if io::stdout().is_terminal() {
        console.hide_bar();
    }
    BufWriter::new(io::stdout())
}

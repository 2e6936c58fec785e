use std::io::Write;
use std::path::PathBuf;

use lexfill::Result;
use lexfill::jobs::find::Finder;
use lexfill::jobs::model::Model;
use lexfill::jobs::system_files::SystemFiles;
use lexfill::moses::survey::Depth;
use lexfill::propose::gaps::{Class, WordCounts};
use lexfill::support::language::Languages;

use super::Console;

/// List the words of a text that a system cannot translate: word, count and class
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lexfill oov --ini moses.ini --class content test.de")]
pub struct Oov {
    /// A model, whose ranker tells names better than the table alone
    #[arg(long)]
    model: Option<PathBuf>,
    /// List only this class; may be repeated
    #[arg(long, value_enum, value_delimiter = ',')]
    class: Vec<Class>,
    #[command(flatten)]
    languages: Languages,
    /// Text as Moses gets it: tokenised, escaped and cased like the table
    #[arg(required = true, value_name = "TEXT")]
    texts: Vec<PathBuf>,
    #[command(flatten)]
    system: SystemFiles,
}

impl Oov {
    pub fn run(&self, seed: u64, console: &Console) -> Result<()> {
        let system = self.system.require()?;
        let model = self.model.as_deref().map(Model::open).transpose()?;
        let finder = Finder {
            system: &system,
            model: model.as_ref(),
            languages: &self.languages,
            scope: Default::default(),
            depth: Depth::Classes,
            as_is: self.system.as_is,
            seed,
            progress: console,
        };
        let findings = finder.find(WordCounts::read(&self.texts, &system.syntax, console)?)?;
        let mut wanted = findings
            .unknowns
            .iter()
            .filter(|unknown| self.class.is_empty() || self.class.contains(&unknown.class));
        console.print(|out| {
            wanted.try_for_each(|unknown| {
                writeln!(out, "{}\t{}\t{}", unknown.token, unknown.usage.count, unknown.class)
            })
        })?;
        console.say(&findings.extent().to_string());
        Ok(())
    }
}

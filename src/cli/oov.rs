use std::io::Write;
use std::path::PathBuf;

use lexfill::Result;
use lexfill::language::Languages;
use lexfill::pipeline::find::find;
use lexfill::pipeline::model::Model;
use lexfill::pipeline::system_files::SystemFiles;
use lexfill::unknowns::Class;

use super::Console;

/// List the words of a text that a system cannot translate: word, count and class
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lexfill oov --ini moses.ini --class content test.de")]
pub struct Oov {
    #[command(flatten)]
    system: SystemFiles,
    /// A model, which tells names better than a filtered table can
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
}

impl Oov {
    pub fn run(&self, console: &Console) -> Result<()> {
        let system = self.system.require()?;
        let model = self.model.as_deref().map(Model::open).transpose()?;
        let findings = find(&system, &self.texts, model.as_ref(), &self.languages, console)?;
        let mut wanted = findings
            .unknowns
            .iter()
            .filter(|unknown| self.class.is_empty() || self.class.contains(&unknown.class));
        console.print(|out| {
            wanted.try_for_each(|unknown| {
                writeln!(out, "{}\t{}\t{}", unknown.token, unknown.count, unknown.class)
            })
        })?;
        console.say(&findings.extent().to_string());
        Ok(())
    }
}

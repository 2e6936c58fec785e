use std::io::{self, BufWriter, IsTerminal, Write};
use std::num::NonZeroU16;
use std::path::Path;

use lexfill::jobs::decode::{configure, decode};
use lexfill::moses::flags::Flags;
use lexfill::support::progress::{Progress, Silent};
use lexfill::{Error, Result};

use super::Console;

const FLAGS: &str = "\
Flags, spelled as in Moses; each overrides the ini's section of its name:
  -f, -config INI
  -i, -input-file FILE                 [default: standard input]
  -s, -stack N                         [default: 200]
  -b, -beam-threshold P                [default: 0.00001]
  -dl, -distortion-limit N
  -max-phrase-length N                 [default: 20]
  -n-best-list FILE N [distinct]
  -include-segmentation-in-n-best
  -t, -report-segmentation
  -output-unknowns FILE
  -du, -drop-unknown
  -mu, -mark-unknown
  -weight-overwrite 'NAME= W ...'
  -show-weights
  -threads N

Example:
  lexfill decode -f augmented/moses.ini < test.de > test.out";

/// Translate with the embedded phrase-based decoder, as Moses would
#[derive(clap::Args)]
#[command(after_help = FLAGS)]
pub struct Decode {
    /// Moses' own flags, of which -f is required
    #[arg(required = true, allow_hyphen_values = true, trailing_var_arg = true, value_name = "FLAG")]
    flags: Vec<String>,
}

impl Decode {
    /// Moses also takes `all`, which is lexfill's default.
    pub fn threads(&self) -> Option<NonZeroU16> {
        Flags::parse(&self.flags).ok()?.take("threads")?.parse().ok()
    }

    pub fn run(&self, console: &Console) -> Result<()> {
        let mut flags = Flags::parse(&self.flags)?;
        let ini = flags.take("config").ok_or_else(|| Error::call("no ini is named", "give one with -f"))?;
        let source = flags.take("input-file").unwrap_or_else(|| "-".into());
        // Decoding makes no random choice.
        flags.take("seed");
        let config = configure(Path::new(&ini), &flags)?;
        if flags.get("show-weights").is_some() {
            return console.print(|out| config.shown_weights().try_for_each(|line| writeln!(out, "{line}")));
        }
        let progress: &dyn Progress = if io::stdout().is_terminal() { &Silent } else { console };
        decode(
            &config,
            Path::new(&source),
            &mut BufWriter::new(io::stdout()),
            Path::new("standard output"),
            progress,
        )
    }
}

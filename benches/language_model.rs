//! Does the jobs of KenLM's `query` and `lmplz`, for `benches/kenlm.sh` to time beside those.
//!
//! `cargo bench --features kernels --bench language_model -- MODEL TEXT` prints the text's total log₁₀
//! probability under a KenLM binary. With the text alone, it prints the text's 4-gram model as an ARPA file.

use std::io::{BufWriter, Write};
use std::path::Path;

use bstr::ByteSlice;
use lexfill::kernels::{BinaryModel, Context, estimate};

type Result = std::result::Result<(), Box<dyn std::error::Error>>;

fn main() -> Result {
    // Cargo adds the argument `--bench`.
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    match &arguments[..] {
        [model, text] => score(&BinaryModel::open(Path::new(model))?, &std::fs::read(text)?),
        [text] => print_model(&std::fs::read(text)?)?,
        _ => eprintln!("name a text, and before it a KenLM binary if the text is to be scored"),
    }
    Ok(())
}

fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(|&byte| byte == b' ').filter(|word| !word.is_empty())
}

fn print_model(text: &[u8]) -> Result {
    let mut out = BufWriter::new(std::io::stdout());
    estimate(text.lines().map(words), 4).write_arpa(&mut out)?;
    Ok(out.flush()?)
}

fn score(model: &BinaryModel, text: &[u8]) {
    let mut start = Context::default();
    model.advance(&mut start, model.id(b"<s>"));
    let end = model.id(b"</s>");
    let mut total = 0.0;
    for line in text.lines() {
        let mut context = start;
        for word in words(line).map(|word| model.id(word)).chain([end]) {
            total += f64::from(model.advance(&mut context, word).log10_probability);
        }
    }
    println!("{total:.0}");
}

//! Scores a text with a KenLM binary on one thread, for `benches/kenlm.sh` to set beside KenLM's `query`.
//!
//! Usage: `cargo bench --features kernels --bench language_model -- MODEL TEXT`. It prints the text's total
//! log₁₀ probability.

use std::path::Path;

use bstr::ByteSlice;
use lexfill::kernels::{BinaryModel, Context};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Cargo adds the argument `--bench`.
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let [model, text] = &arguments[..] else {
        eprintln!("name a KenLM binary and a text to time their look-ups");
        return Ok(());
    };
    let model = BinaryModel::open(Path::new(model))?;
    let text = std::fs::read(text)?;

    let mut start = Context::default();
    model.advance(&mut start, model.id(b"<s>"));
    let end = model.id(b"</s>");
    let mut total = 0.0;
    for line in text.lines() {
        let mut context = start;
        let words = line.split(|&byte| byte == b' ').filter(|word| !word.is_empty());
        for word in words.map(|word| model.id(word)).chain([end]) {
            total += f64::from(model.advance(&mut context, word).log10_probability);
        }
    }
    println!("{total:.0}");
    Ok(())
}

//! Training: fit on most of the seeds, judge on the rest, then fit on all of them.

use std::fmt;

use clap::ValueEnum;

use super::accuracy::Accuracy;
use super::embedding::{Embedding, encode};
use super::held_out::Trial;
use super::mapping::{Both, Projection};
use super::seeds::Seeds;
use super::settings::Settings;
use super::space::{Side, Space};
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::store::Section;
use crate::text::counted;
use crate::vectors::Vectors;

const MIN_SEEDS: usize = 10;
/// Accuracy levels off well before this many source words, and time does not.
const MAX_SEEDS: usize = 15_000;
const MAX_HELD_OUT: usize = 500;

pub struct Report {
    pub source_words: usize,
    pub target_words: usize,
    pub rank: usize,
    pub seed_words: usize,
    pub held_out_words: usize,
    /// How many targets the held-out words chose from.
    pub held_out_candidates: usize,
    pub held_out: Accuracy,
    /// BPR's loss on held-out triples, before and after training.
    pub triple_loss: Option<(f32, f32)>,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "{} source and {} target words, {} seed words, rank {}",
            self.source_words, self.target_words, self.seed_words, self.rank
        )?;
        let Accuracy { p1, p5, p10, .. } = self.held_out;
        write!(
            f,
            "{} held-out words among {} targets: P@1 {p1:.1}, P@5 {p5:.1}, P@10 {p10:.1}",
            self.held_out_words, self.held_out_candidates
        )?;
        self.triple_loss.map_or(Ok(()), |(before, after)| {
            write!(f, "\nloss on held-out triples: {before:.3} before, {after:.3} after")
        })
    }
}

pub fn train(
    mut source: Vectors,
    mut target: Vectors,
    seeds: &Seeds,
    settings: &Settings,
    seed: u64,
    progress: &dyn Progress,
) -> Result<(Space, Report)> {
    if seeds.len() < MIN_SEEDS {
        let problem = format!(
            "only {} and a translation have vectors; training needs {MIN_SEEDS}, and does well from 1,000",
            counted(seeds.len(), "seed word")
        );
        return Err(Error::job(
            problem,
            "check that the dictionary and the vectors are for the same two languages, in the same order",
        ));
    }
    let seeds = &seeds.most_frequent(MAX_SEEDS);
    Projection::prepare(&mut source.matrix);
    Projection::prepare(&mut target.matrix);
    let vectors = Both { source: &source.matrix, target: &target.matrix };

    let (held_out, rest) = seeds.split((seeds.len() / 5).min(MAX_HELD_OUT), seed);
    let embedding = Embedding::fit(vectors, &rest, settings, seed, progress)?;
    progress.begin("trying held-out seeds", 0);
    let trial = Trial::run(&embedding, vectors, &target.words, &held_out)?;
    trial.check()?;
    let mut report = Report {
        source_words: source.words.len(),
        target_words: target.words.len(),
        rank: 0,
        seed_words: seeds.len(),
        held_out_words: held_out.len(),
        held_out_candidates: trial.candidates,
        held_out: trial.accuracy(),
        triple_loss: embedding
            .auxiliary
            .map(|auxiliary| (super::bpr::loss(0.0), auxiliary.loss_on(vectors, &held_out))),
    };

    let embedding = Embedding::fit(vectors, seeds, settings, seed, progress)?;
    let source = Side {
        vectors: embedding.sources(&std::mem::take(&mut source.matrix), progress),
        words: source.words,
    };
    let target = Side {
        vectors: embedding.targets(&std::mem::take(&mut target.matrix), progress),
        words: target.words,
    };
    let codes = encode(&target.vectors, target.words.len())?;
    let space = Space {
        codes: Section::new(codes.bytes, 1),
        scales: codes.scales,
        bias: embedding.bias(&source.vectors, &target.vectors, progress)?,
        source,
        target,
        sharpness: trial.sharpness(),
        signal: settings
            .method
            .to_possible_value()
            .map(|value| value.get_name().to_owned())
            .unwrap_or_default(),
        seeded: seeds.iter().map(|(row, _)| row as u32).collect(),
    };
    report.rank = space.dimension();
    Ok((space, report))
}

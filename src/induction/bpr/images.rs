//! Translating by images: a word and its translation have pictures that look alike.
//!
//! A *feature file* has a vector for each image of a word, such as a convolutional network (CNN) gives. No
//! map between the languages is learned, so other vectors serve too if both languages' lie in one space. This
//! module has two ways to score a pair by them, both as in Wijaya et al. (2017): BPR's auxiliary model, which
//! learns a linear classifier for each target word, and the baseline CNN-AvgMax, which compares the images
//! directly.

use std::ops::Range;

use ndarray::{Axis, concatenate, s};

use super::auxiliary::{AuxiliaryModel, WORDS_PER_GROUP};
use crate::error::{Error, Result};
use crate::formats::vectors::Vectors;
use crate::induction::both::Both;
use crate::induction::embedded_words::EmbeddedWords;
use crate::induction::guess::ScoredTarget;
use crate::induction::space::Space;
use crate::linalg::{Matrix, normalise_rows, product, select};
use crate::store::array::Array;
use crate::store::runs::{ends_of_runs, run_range};
use crate::store::words::Words;
use crate::store::{Sections, Store};
use crate::{parallel, sort};

/// One language's feature file: words that have one or more images each.
pub struct ImageFeatures {
    words: Words,
    /// For each word, where its images end in `images`.
    ends: Array<u32>,
    /// A row of unit length for each image.
    images: Matrix,
}

impl ImageFeatures {
    /// Groups the file's rows by their word, ignoring case. Each word keeps the spelling of its first row.
    fn new(file: &Vectors) -> Self {
        // For each row, the first row that has the same word, ignoring case.
        let first_rows: Vec<usize> = (0..file.words.len())
            .map(|row| file.words.commonest(file.words.get(row)).unwrap_or(row))
            .collect();
        let mut order: Vec<usize> = (0..file.words.len()).collect();
        sort::by_key(&mut order, |&row| first_rows[row]);
        let groups = || order.chunk_by(|&a, &b| first_rows[a] == first_rows[b]);

        let mut images = select(&file.matrix, &order);
        normalise_rows(&mut images);
        Self {
            words: groups().map(|group| file.words.get(group[0])).collect(),
            ends: ends_of_runs(groups().map(<[usize]>::len)),
            images,
        }
    }

    /// The rows of the images of the word with this index.
    fn images_of(&self, word: usize) -> Range<usize> {
        run_range(&self.ends, word)
    }

    /// Takes a matrix with a row for each image, and gives the mean of each word's rows.
    fn mean_by_word(&self, by_image: &Matrix) -> Matrix {
        let mut means = Matrix::zeros((self.words.len(), by_image.ncols()));
        for (word, mut mean) in means.rows_mut().into_iter().enumerate() {
            let rows = by_image.slice(s![self.images_of(word), ..]);
            mean.assign(&rows.mean_axis(Axis(0)).expect("each word has a row"));
        }
        means
    }

    fn save<'a>(&'a self, name: &str, sections: &mut Sections<'a>) {
        sections.add_words(&format!("{name}.words"), &self.words);
        sections.add(&format!("{name}.ends"), 1, &self.ends);
        let values = self.images.as_slice().expect("matrices are row-major");
        sections.add(&format!("{name}.rows"), self.images.ncols(), values);
    }

    fn load(name: &str, store: &Store) -> Result<Self> {
        let words = store.words(&format!("{name}.words"))?;
        let images = store.matrix(&format!("{name}.rows"))?;
        let ends = store.run_ends(&format!("{name}.ends"), words.len(), images.nrows())?;
        Ok(Self { words, ends, images })
    }
}

impl Both<ImageFeatures> {
    /// Fails if the two feature files differ in their number of dimensions.
    pub fn from_files(files: &Both<Vectors>) -> Result<Self> {
        let source = files.source.matrix.ncols();
        let target = files.target.matrix.ncols();
        if source != target {
            return Err(Error::job(
                format!("the source's features have {source} dimensions, but the target's have {target}"),
                "both must come from the same extractor",
            ));
        }
        Ok(Self { source: ImageFeatures::new(&files.source), target: ImageFeatures::new(&files.target) })
    }

    /// Fits the auxiliary model to the images, which is the paper's AUX-VIS. A target word's vector is the
    /// classifier that it learns from its images, and a source word's is the mean of its images' vectors
    /// after `to_features`, which standardises each dimension and then the length. Both are scaled to unit
    /// length. `signal` is the name that the space's translations are credited to.
    pub fn auxiliary_space(&self, signal: &str, random_seed: u64) -> Result<Space> {
        let images = Both { source: &self.source.images, target: &self.target.images };
        let identity_maps = Both::default();
        let model = AuxiliaryModel::new(images, identity_maps, random_seed);

        let mut targets = self.target_classifiers(&model);
        let mut sources =
            self.source.mean_by_word(&model.to_features.source.apply(self.source.images.view()));
        normalise_rows(&mut sources);
        normalise_rows(&mut targets);
        // Hubs are not penalised, so a pair's score is its plain cosine.
        let hubness = None;
        Space::new(
            EmbeddedWords::new(self.source.words.clone(), &sources),
            EmbeddedWords::new(self.target.words.clone(), &targets),
            hubness,
            signal,
        )
    }

    /// Learns each target word's classifier, which tells its images from random ones of both languages. The
    /// word's images take turns as the positive example, one in each gradient step.
    fn target_classifiers(&self, model: &AuxiliaryModel) -> Matrix {
        let features = model.to_features.target.apply(self.target.images.view());
        let words: Vec<usize> = (0..self.target.words.len()).collect();
        let groups = parallel::map(words.chunks(WORDS_PER_GROUP).enumerate(), |(chunk_index, words)| {
            let positives_at_step = |step: usize| {
                let images = words.iter().map(|&word| self.target.images_of(word));
                let rows: Vec<usize> = images.map(|rows| rows.start + step % rows.len()).collect();
                select(&features, &rows)
            };
            // A group of words shares its random negative examples, and `chunk_index` seeds their choice.
            model.classifiers_by_turns(positives_at_step, chunk_index as u64)
        });
        let views: Vec<_> = groups.iter().map(|group| group.view()).collect();
        concatenate(Axis(0), &views).expect("the groups are equally wide")
    }

    /// A source word's `count` best targets by CNN-AvgMax (Bergsma and Van Durme 2011), or none if it has no
    /// images. The score is the mean, over the word's images, of the best cosine with any of the target's
    /// images.
    pub fn avgmax(&self, word: &str, count: usize) -> Vec<ScoredTarget<'_>> {
        let Some(source) = self.source.words.find(word) else { return Vec::new() };
        let cosines =
            product(self.source.images.slice(s![self.source.images_of(source), ..]), self.target.images.t());

        let mut scored = Vec::with_capacity(self.target.words.len());
        for (index, target) in self.target.words.iter().enumerate() {
            let with_target = cosines.slice(s![.., self.target.images_of(index)]);
            let best_cosines = with_target.fold_axis(Axis(1), f32::MIN, |best, &cosine| best.max(cosine));
            scored.push(ScoredTarget { target, score: best_cosines.mean().unwrap_or(0.0), signal: "avgmax" });
        }
        sort::best_first(&mut scored, |scored| scored.score);
        // A copy, so that the room for all targets is freed.
        scored[..count.min(scored.len())].to_vec()
    }

    pub fn save<'a>(&'a self, sections: &mut Sections<'a>) {
        self.source.save("avgmax.source", sections);
        self.target.save("avgmax.target", sections);
    }

    pub fn load(store: &Store) -> Result<Self> {
        let source = ImageFeatures::load("avgmax.source", store)?;
        let target = ImageFeatures::load("avgmax.target", store)?;
        store.ensure(source.images.ncols() == target.images.ncols())?;
        Ok(Self { source, target })
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn avgmax_by_arithmetic() {
        let features = |words: &[&str], matrix| {
            ImageFeatures::new(&Vectors { words: words.iter().collect(), matrix, subwords: None })
        };
        let source = features(&["s", "s"], array![[1.0, 0.0], [0.0, 2.0]]);
        let target = features(&["a", "b", "A"], array![[1.0, 0.0], [3.0, 4.0], [3.0, 4.0]]);
        // At unit length, "s" has the images (1, 0) and (0, 1). "a", which includes "A", has (1, 0) and (0.6,
        // 0.8), so it scores (1 + 0.8) / 2. "b" has only (0.6, 0.8), so it scores (0.6 + 0.8) / 2.
        let images = Both { source, target };

        let (words, scores): (Vec<_>, Vec<_>) =
            images.avgmax("s", 5).into_iter().map(|scored| (scored.target, scored.score)).unzip();
        assert_eq!(words, ["a", "b"]);
        crate::testing::assert_close(&scores, &[0.9, 0.7], 1e-6);
    }
}

//! One language's words with their vectors in the shared space.

use half::f16;

use crate::error::Result;
use crate::linalg::{Matrix, Packing, dot, dots, narrow, prefetch, rows_mut, widen};
use crate::parallel;
use crate::store::words::Words;
use crate::store::{Section, Sections, Store};

/// One parallel task packs this many vectors.
const ROWS_PER_TASK: usize = 1024;

/// One language's words, with their vectors in the shared space.
pub struct EmbeddedWords {
    pub words: Words,
    /// A row for each word.
    vectors: Rows,
}

enum Rows {
    Halves(Section<f16>),
    Packed(Section<u8>, Packing),
}

impl EmbeddedWords {
    pub fn new(words: Words, vectors: &Matrix) -> Self {
        let mut halves = vec![f16::ZERO; vectors.len()];
        narrow(vectors.as_slice().expect("matrices are row-major"), &mut halves);
        Self::of_halves(words, halves, vectors.ncols())
    }

    /// Takes vectors of `width` dimensions that lie one after another.
    pub fn of_halves(words: Words, halves: Vec<f16>, width: usize) -> Self {
        Self { words, vectors: Rows::Halves(Section::new(halves, width)) }
    }

    pub fn pack(&mut self, packing: Packing) -> Result<()> {
        let mut bytes = vec![0; self.words.len() * packing.bytes()];
        let tasks = bytes.chunks_mut(ROWS_PER_TASK * packing.bytes()).enumerate();
        let outcomes = parallel::map(tasks, |(task, bytes)| {
            let mut vector = vec![0.0; packing.dimensions];
            for (row, packed) in (task * ROWS_PER_TASK..).zip(bytes.chunks_mut(packing.bytes())) {
                self.read(row, &mut vector)?;
                packing.pack(&vector, packed);
            }
            Ok(())
        });
        outcomes.into_iter().collect::<Result<()>>()?;
        self.vectors = Rows::Packed(Section::new(bytes, packing.bytes()), packing);
        Ok(())
    }

    pub fn dimension(&self) -> usize {
        match &self.vectors {
            Rows::Halves(halves) => halves.width(),
            Rows::Packed(_, packing) => packing.dimensions,
        }
    }

    /// All vectors one after another, unless they are packed.
    pub(super) fn halves(&self) -> Result<Option<&[f16]>> {
        match &self.vectors {
            Rows::Halves(halves) => halves.all().map(Some),
            Rows::Packed(..) => Ok(None),
        }
    }

    fn read(&self, row: usize, vector: &mut [f32]) -> Result<()> {
        match &self.vectors {
            Rows::Halves(halves) => widen(halves.row(row)?, vector),
            Rows::Packed(bytes, packing) => packing.unpack(bytes.row(row)?, vector),
        }
        Ok(())
    }

    /// The vector in this row.
    pub fn vector(&self, row: usize) -> Result<Vec<f32>> {
        let mut vector = vec![0.0; self.dimension()];
        self.read(row, &mut vector)?;
        Ok(vector)
    }

    /// The vectors in these rows, as a matrix.
    pub fn select(&self, rows: impl ExactSizeIterator<Item = usize>) -> Result<Matrix> {
        let mut matrix = Matrix::zeros((rows.len(), self.dimension()));
        for (row, vector) in rows.zip(rows_mut(&mut matrix)) {
            self.read(row, vector)?;
        }
        Ok(matrix)
    }

    /// The dot product of `vector` with the vector in each of the `rows`.
    pub fn dots(&self, vector: &[f32], rows: &[usize]) -> Result<Vec<f32>> {
        match &self.vectors {
            Rows::Halves(halves) => {
                Ok(dots(vector, &rows.iter().map(|&row| halves.row(row)).collect::<Result<Vec<_>>>()?))
            }
            Rows::Packed(bytes, packing) => {
                let rows = rows.iter().map(|&row| bytes.row(row)).collect::<Result<Vec<_>>>()?;
                rows.iter().for_each(|packed| prefetch(packed));
                let mut unpacked = vec![0.0; packing.dimensions];
                let product = |packed: &[u8]| {
                    packing.unpack(packed, &mut unpacked);
                    dot(vector, &unpacked)
                };
                Ok(rows.into_iter().map(product).collect())
            }
        }
    }

    pub(super) fn save<'a>(&'a self, name: &str, sections: &mut Sections<'a>) -> Result<()> {
        sections.add_words(&format!("{name}.words"), &self.words);
        match &self.vectors {
            Rows::Halves(halves) => sections.add(&format!("{name}.vectors"), halves.width(), halves.all()?),
            Rows::Packed(bytes, packing) => {
                sections.add(&format!("{name}.packed"), bytes.width(), bytes.all()?);
                sections.add_json(&format!("{name}.dimensions"), &packing.dimensions);
            }
        }
        Ok(())
    }

    pub(super) fn load(name: &str, store: &Store) -> Result<Self> {
        let words = store.words(&format!("{name}.words"))?;
        if !store.has(&format!("{name}.packed")) {
            let halves: Section<f16> = store.section(&format!("{name}.vectors"))?;
            store.ensure(words.len() == halves.rows())?;
            return Ok(Self { words, vectors: Rows::Halves(halves) });
        }
        let bytes: Section<u8> = store.section(&format!("{name}.packed"))?;
        let dimensions = store.json::<u32>(&format!("{name}.dimensions"))? as usize;
        let packings = [Packing::new(dimensions), Packing::all_fine(dimensions)];
        let packing = packings
            .into_iter()
            .find(|packing| packing.bytes() == bytes.width())
            .ok_or_else(|| store.damaged())?;
        store.ensure(words.len() == bytes.rows())?;
        Ok(Self { words, vectors: Rows::Packed(bytes, packing) })
    }
}

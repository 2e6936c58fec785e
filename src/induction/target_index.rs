//! The first stage of a search for a word's best targets, which runs over quantised copies of their vectors.
//!
//! A large index is divided into *cells*. The first has the most frequent targets, and each other cell has
//! targets that are similar to each other, the most frequent first. A quick search looks only into the first
//! cell and into those that are nearest to the query. Each cell is padded to whole panels, so a target's
//! *place* in the index is not its row.

use std::ops::Range;

use half::f16;

use crate::error::Result;
use crate::linalg::{
    Cells, Codes, Hit, Matrix, OwnedCodes, PANEL_ROWS, Sketch, nearest, nearest_in_cells, widen,
};
use crate::store::array::Array;
use crate::store::runs::run_range;
use crate::store::{Section, Sections, Store};

/// Fewer targets than this are quick enough to search without cells.
const LEAST_ROWS_FOR_CELLS: usize = 50_000;
/// The first cell has this many of the most frequent targets.
const FREQUENT_ROWS: usize = 192 * PANEL_ROWS;
/// The other cells have this many targets on average, unless that would make too many cells.
const ROWS_PER_CELL: usize = 6 * PANEL_ROWS;
const MAX_CELLS: usize = 1024;
/// A quick search looks into one in this many cells. Looking into more gains no BLEU on the dev sets.
const CELLS_PER_SEARCHED_CELL: usize = 8;
/// The row of a place that pads a cell.
const NO_ROW: u32 = u32::MAX;

/// The target vectors as [`Codes`], with each target's bias.
pub struct TargetIndex {
    codes: Section<u8>,
    /// For each place, the factor that its codes are scaled by.
    scales: Array<f32>,
    /// For each place, the target's bias. That of padding is so low that it never makes a hit.
    bias: Vec<f32>,
    /// How many of the leading dimensions the codes hold.
    pub dimensions: usize,
    /// Without cells, each target's place is its row.
    cells: Option<CellLayout>,
}

struct CellLayout {
    /// The target row at each place, or [`NO_ROW`].
    rows: Array<u32>,
    /// The panel at which each cell ends.
    panel_ends: Array<u32>,
    /// The centre of each cell but the first.
    centres: Matrix,
    centre_codes: OwnedCodes,
}

/// Which targets a search looks at.
#[derive(Clone, Copy)]
pub enum Reach {
    All,
    /// Only those among this many of the most frequent targets, and only in the cells near the query.
    Quick(usize),
}

impl Reach {
    /// Only this many of the most frequent targets can be found.
    pub fn limit(self) -> usize {
        match self {
            Self::All => usize::MAX,
            Self::Quick(limit) => limit,
        }
    }
}

impl TargetIndex {
    /// Indexes vectors of `width` dimensions, which lie one after another. Cells take time to make, so there
    /// are none unless the index `is_stored`.
    pub fn new(halves: &[f16], width: usize, bias: &[f32], is_stored: bool) -> Self {
        let row_count = bias.len();
        let read_row = |row: usize, vector: &mut [f32]| widen(&halves[row * width..][..vector.len()], vector);
        // A fine sketch keeps enough leading dimensions to find nearly all of a word's best targets.
        let dimensions = Sketch::Fine.dimensions(row_count, width, &read_row);

        let has_cells = is_stored && row_count >= LEAST_ROWS_FOR_CELLS;
        let cells = has_cells.then(|| {
            let rows = Vec::from_iter(FREQUENT_ROWS..row_count);
            CellLayout::of(Cells::new(
                &rows,
                MAX_CELLS.min(rows.len() / ROWS_PER_CELL),
                dimensions,
                &read_row,
            ))
        });
        let OwnedCodes { bytes, scales, .. } = match &cells {
            None => OwnedCodes::of_leading(row_count, width, dimensions, &read_row),
            Some(CellLayout { rows, .. }) => {
                let read_place = |place: usize, vector: &mut [f32]| match rows[place] {
                    NO_ROW => vector.fill(0.0),
                    row => read_row(row as usize, vector),
                };
                OwnedCodes::of_leading(rows.len(), width, dimensions, &read_place)
            }
        };
        let codes = Section::new(bytes, 1);
        let mut index = Self { codes, scales: scales.into(), bias: Vec::new(), dimensions, cells };
        index.set_bias(bias);
        index
    }

    /// Takes the bias of each target row.
    pub fn set_bias(&mut self, bias: &[f32]) {
        let of_row = |&row: &u32| bias.get(row as usize).copied().unwrap_or(f32::MIN);
        self.bias = self
            .cells
            .as_ref()
            .map_or_else(|| bias.to_vec(), |cells| cells.rows.iter().map(of_row).collect());
    }

    /// Finds the rows of about `count` targets with the highest approximate scores for each query.
    pub fn nearest(&self, queries: &Matrix, count: usize, reach: Reach) -> Result<Vec<Vec<usize>>> {
        let mut codes = Codes { bytes: self.codes.all()?, scales: &self.scales, dimensions: self.dimensions };
        let hits = match (&self.cells, reach) {
            (Some(cells), Reach::Quick(limit)) => {
                let (panels, near) = (cells.panels_within(limit), cells.near(queries));
                nearest_in_cells(queries, codes, &self.bias, count, &panels, &near)
            }
            _ => {
                codes.scales = &codes.scales[..reach.limit().min(self.scales.len())];
                nearest(queries, codes, &self.bias[..codes.scales.len()], count)
            }
        };

        let row_of = |hit: &Hit| match &self.cells {
            Some(cells) => Some(cells.rows[hit.row]).filter(|&row| row != NO_ROW).map(|row| row as usize),
            None => Some(hit.row),
        };
        let rows_of =
            |hits: &Vec<Hit>| hits.iter().filter_map(row_of).filter(|&row| row < reach.limit()).collect();
        Ok(hits.iter().map(rows_of).collect())
    }

    /// Frees the memory that the map of the whole model file has taken so far.
    pub fn release_pages(&self) {
        self.codes.release_pages();
    }

    pub fn save<'a>(&'a self, name: &str, sections: &mut Sections<'a>) -> Result<()> {
        sections.add(&format!("{name}.codes"), 1, self.codes.all()?);
        sections.add(&format!("{name}.scales"), 1, &self.scales);
        if let Some(cells) = &self.cells {
            sections.add(&format!("{name}.cells.rows"), 1, &cells.rows);
            sections.add(&format!("{name}.cells.ends"), 1, &cells.panel_ends);
            sections.add_matrix(&format!("{name}.cells.centres"), &cells.centres);
        }
        Ok(())
    }

    /// Loads the index of targets with this `bias`, whose vectors have `width` dimensions.
    pub fn load(name: &str, store: &Store, bias: &[f32], width: usize) -> Result<Self> {
        let codes: Section<u8> = store.section(&format!("{name}.codes"))?;
        let scales: Array<f32> = store.load(&format!("{name}.scales"))?;
        // The number of coded dimensions is not stored, but follows from the codes' size. The section has one
        // byte in each row.
        let dimensions =
            Codes::dimensions_in(codes.rows(), scales.len(), width).ok_or_else(|| store.damaged())?;

        let mut cells = None;
        if let Some(rows) = store.optional::<Array<u32>>(&format!("{name}.cells.rows"))? {
            let centres = store.matrix(&format!("{name}.cells.centres"))?;
            let panel_ends = store.run_ends(
                &format!("{name}.cells.ends"),
                centres.nrows() + 1,
                rows.len() / PANEL_ROWS,
            )?;
            store.ensure(!centres.is_empty() && centres.ncols() <= width)?;
            store.ensure(rows.iter().all(|&row| row == NO_ROW || (row as usize) < bias.len()))?;
            cells = Some(CellLayout::new(rows, panel_ends, centres));
        }
        let mut index = Self { codes, scales, bias: Vec::new(), dimensions, cells };
        index.set_bias(bias);
        store.ensure(index.bias.len() == index.scales.len())?;
        Ok(index)
    }
}

impl CellLayout {
    fn new(rows: Array<u32>, panel_ends: Array<u32>, centres: Matrix) -> Self {
        Self { rows, panel_ends, centre_codes: OwnedCodes::of(&centres, Sketch::Whole), centres }
    }

    /// Lays the cells out after that of the most frequent targets.
    fn of(Cells { centres, members }: Cells) -> Self {
        let mut rows = Vec::new();
        let mut panel_ends = Vec::new();
        for cell in [Vec::from_iter(0..FREQUENT_ROWS)].into_iter().chain(members) {
            rows.extend(cell.into_iter().map(|row| row as u32));
            rows.resize(rows.len().next_multiple_of(PANEL_ROWS), NO_ROW);
            panel_ends.push((rows.len() / PANEL_ROWS) as u32);
        }
        Self::new(rows.into(), panel_ends.into(), centres)
    }

    /// For each cell, its panels that have any of the `limit` most frequent targets.
    fn panels_within(&self, limit: usize) -> Vec<Range<usize>> {
        let within = |cell: usize| {
            let panels = run_range(&self.panel_ends, cell);
            let count =
                panels.clone().take_while(|panel| (self.rows[panel * PANEL_ROWS] as usize) < limit).count();
            panels.start..panels.start + count
        };
        (0..self.panel_ends.len()).map(within).collect()
    }

    /// The cells that a quick search looks into for each query.
    fn near(&self, queries: &Matrix) -> Vec<Vec<usize>> {
        let no_bias = vec![0.0; self.centres.nrows()];
        let count = self.centres.nrows().div_ceil(CELLS_PER_SEARCHED_CELL);
        let hits = nearest(queries, self.centre_codes.view(), &no_bias, count);
        // The first cell has no centre.
        hits.iter().map(|hits| hits.iter().map(|hit| hit.row + 1).chain([0]).collect()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::linalg::{narrow, normalise_rows, select};
    use crate::testing::{file, random_matrix};

    #[test]
    fn a_stored_index_with_cells_finds_each_target_from_its_own_vector() {
        let mut vectors = random_matrix(LEAST_ROWS_FOR_CELLS, 16, 1);
        normalise_rows(&mut vectors);
        let mut halves = vec![f16::ZERO; vectors.len()];
        narrow(vectors.as_slice().unwrap(), &mut halves);
        let bias = vec![0.0; LEAST_ROWS_FOR_CELLS];
        let built = TargetIndex::new(&halves, 16, &bias, true);

        let mut sections = Sections::default();
        built.save("space", &mut sections).unwrap();
        let mut bytes = Vec::new();
        sections.write(&mut bytes).unwrap();
        let index = TargetIndex::load("space", &Store::open(file(bytes).path()).unwrap(), &bias, 16).unwrap();
        assert!(index.cells.is_some());

        let rows = Vec::from_iter((0..LEAST_ROWS_FOR_CELLS).step_by(101));
        for reach in [Reach::All, Reach::Quick(usize::MAX), Reach::Quick(20_000)] {
            for (&row, found) in rows.iter().zip(index.nearest(&select(&vectors, &rows), 3, reach).unwrap()) {
                assert_eq!(found.contains(&row), row < reach.limit(), "row {row}");
            }
        }
    }
}

//! Packs a vector into about a third of the bytes of half precision, for a model's file.
//!
//! Mapped word vectors have most of their length in their first dimensions (see `sketch.rs`). So those get 8
//! bits each, and the others 4. The dot product of two packed unit vectors is off by about 0.003. A vector
//! whose dimensions all matter alike, as after `--rank`, gets 8 bits for each.
//!
//! A packed vector holds the scales of its two parts as 16-bit floats, then a signed byte for each *fine*
//! dimension, and then the *coarse* ones: their first half in the low four bits of each byte, and their second
//! half in the high four bits. Model files store this layout, so it must not change.

use half::f16;

use super::simd::{ROUNDER, vectorised};
use super::vector::largest_magnitude;

const SCALE_BYTES: usize = 2 * size_of::<f16>();
/// A fine value's code stays within ± this.
const MAX_FINE_CODE: f32 = 127.0;
/// A coarse value's code runs from 0 to 15, and stands for itself less this, times the scale.
const COARSE_OFFSET: f32 = 7.5;

/// How vectors with some number of dimensions are packed.
#[derive(Clone, Copy)]
pub struct Packing {
    pub dimensions: usize,
    /// The number of fine dimensions.
    fine: usize,
    /// The number of bytes for the coarse dimensions.
    coarse_bytes: usize,
}

impl Packing {
    /// For vectors that have most of their length in their first dimensions.
    pub fn new(dimensions: usize) -> Self {
        // About three in eight dimensions are fine, and the others fill whole bytes.
        let coarse_bytes = (dimensions * 5).div_ceil(16).min(dimensions / 2);
        Self { dimensions, fine: dimensions - 2 * coarse_bytes, coarse_bytes }
    }

    /// For any other vectors.
    pub fn all_fine(dimensions: usize) -> Self {
        Self { dimensions, fine: dimensions, coarse_bytes: 0 }
    }

    /// The number of bytes in a packed vector.
    pub fn bytes(self) -> usize {
        SCALE_BYTES + self.fine + self.coarse_bytes
    }

    pub fn pack(self, vector: &[f32], packed: &mut [u8]) {
        let (fine, coarse) = vector.split_at(self.fine);
        let (low, high) = coarse.split_at(self.coarse_bytes);
        let scales = [largest_magnitude(fine) / MAX_FINE_CODE, largest_magnitude(coarse) / COARSE_OFFSET]
            .map(|scale| f16::from_f32(scale).max(f16::MIN_POSITIVE_SUBNORMAL));
        let [fine_factor, coarse_factor] = scales.map(|scale| 1.0 / scale.to_f32());

        let (scale_bytes, codes) = packed.split_at_mut(SCALE_BYTES);
        scale_bytes.copy_from_slice(bytemuck::cast_slice(&scales));
        let (fine_codes, coarse_codes) = codes.split_at_mut(self.fine);
        // Adding `ROUNDER` rounds a value, and leaves the integer in the float's lowest bits.
        let rounded = |value: f32| (value + ROUNDER).to_bits() as u8;
        for (code, value) in fine_codes.iter_mut().zip(fine) {
            *code = rounded((value * fine_factor).clamp(-MAX_FINE_CODE, MAX_FINE_CODE));
        }
        let nibble =
            |value: f32| rounded((value * coarse_factor + COARSE_OFFSET).clamp(0.0, 2.0 * COARSE_OFFSET));
        for (code, (&low, &high)) in coarse_codes.iter_mut().zip(low.iter().zip(high)) {
            *code = nibble(low) | nibble(high) << 4;
        }
    }

    pub fn unpack(self, packed: &[u8], vector: &mut [f32]) {
        let scale = |at: usize| f16::from_le_bytes([packed[at], packed[at + 1]]).to_f32();
        let (fine_scale, coarse_scale) = (scale(0), scale(size_of::<f16>()));
        let (fine_codes, coarse_codes) = packed[SCALE_BYTES..].split_at(self.fine);
        let (fine, coarse) = vector.split_at_mut(self.fine);
        let (low, high) = coarse.split_at_mut(self.coarse_bytes);
        vectorised(
            #[inline(always)]
            || {
                for (value, &code) in fine.iter_mut().zip(fine_codes) {
                    *value = f32::from(code as i8) * fine_scale;
                }
                for (&code, (low, high)) in coarse_codes.iter().zip(low.iter_mut().zip(high)) {
                    *low = (f32::from(code & 15) - COARSE_OFFSET) * coarse_scale;
                    *high = (f32::from(code >> 4) - COARSE_OFFSET) * coarse_scale;
                }
            },
        );
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn the_layout_is_as_described() {
        // Six dimensions have two fine ones and four coarse ones. Both scales are 1, which is 0x3c00.
        let mut packed = [0; 8];
        Packing::new(6).pack(&[127.0, -2.0, 7.5, -7.5, 0.5, -0.5], &mut packed);
        assert_eq!(packed, [0, 0x3c, 0, 0x3c, 127, 254, 0x8f, 0x70]);
        assert_eq!(Packing::new(300).bytes(), 4 + 112 + 94);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn no_value_moves_by_more_than_half_a_step(vector in prop::collection::vec(-1f32..1.0, 1..80), is_fine: bool) {
            let packing = if is_fine { Packing::all_fine(vector.len()) } else { Packing::new(vector.len()) };
            let (mut packed, mut unpacked) = (vec![0; packing.bytes()], vec![0.0; vector.len()]);
            packing.pack(&vector, &mut packed);
            packing.unpack(&packed, &mut unpacked);
            for (index, (before, after)) in vector.iter().zip(unpacked).enumerate() {
                let half_step = if index < packing.fine { 0.5 / 127.0 } else { 0.5 / 7.5 };
                prop_assert!((before - after).abs() < 1.01 * half_step);
            }
        }
    }
}

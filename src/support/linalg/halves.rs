//! Half precision is ample for vectors of about unit length, and halves a model.

use half::f16;
use half::slice::HalfFloatSliceExt;

pub fn narrow(values: &[f32], halves: &mut [f16]) {
    halves.convert_from_f32_slice(values);
}

pub fn widen(halves: &[f16], values: &mut [f32]) {
    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code)]
    if is_x86_feature_detected!("f16c") {
        // `half` makes a call for each eight values, which takes three times as long.
        #[target_feature(enable = "f16c")]
        fn in_one_loop(halves: &[f16], values: &mut [f32]) {
            let ((halves, halves_left), (values, values_left)) =
                (halves.as_chunks::<8>(), values.as_chunks_mut::<8>());
            for (halves, values) in halves.iter().zip(values) {
                *values = bytemuck::cast(std::arch::x86_64::_mm256_cvtph_ps(bytemuck::cast(*halves)));
            }
            halves_left.convert_to_f32_slice(values_left);
        }
        // SAFETY: the instructions were just detected.
        return unsafe { in_one_loop(halves, values) };
    }
    halves.convert_to_f32_slice(values);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_finite_half_widens_to_its_value() {
        let halves: Vec<f16> = (1..=u16::MAX).map(f16::from_bits).filter(|half| half.is_finite()).collect();
        let mut values = vec![0.0; halves.len()];
        widen(&halves, &mut values);
        assert!(halves.iter().map(|half| half.to_f32_const()).eq(values));
    }
}

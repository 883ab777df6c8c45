//! Choosing a few colours to stand for many. Levels are from 0 to 255.

use glam::Vec3;

const ROUNDS: usize = 5;

/// The eye minds an error in green most, and in blue least.
#[inline]
fn difference(a: Vec3, b: Vec3) -> f32 {
    ((a - b) * (a - b)).dot(Vec3::new(3.0, 5.0, 2.0))
}

pub fn nearest(colors: &[Vec3], wanted: Vec3) -> usize {
    let closer = |best: (usize, f32), (place, &color)| match difference(color, wanted) {
        error if error < best.1 => (place, error),
        _ => best,
    };
    colors.iter().enumerate().fold((0, f32::MAX), closer).0
}

/// At most `count` colours for weighted samples: each new one where the error is worst, and then all
/// moved to the middle of the samples that they serve.
pub fn choose(samples: &[(Vec3, f32)], count: usize) -> Vec<Vec3> {
    let (mut chosen, mut errors) = (Vec::new(), vec![1e9f32; samples.len()]);
    while chosen.len() < count {
        let weighted = samples.iter().zip(&errors).map(|(&(color, weight), error)| (color, weight * error));
        let Some((worst, _)) = weighted.filter(|&(_, error)| error > 0.0).max_by(|a, b| a.1.total_cmp(&b.1))
        else {
            break;
        };
        errors
            .iter_mut()
            .zip(samples)
            .for_each(|(error, &(color, _))| *error = error.min(difference(color, worst)));
        chosen.push(worst);
    }
    for _ in 0..if chosen.len() == count { ROUNDS } else { 0 } {
        let mut sums = vec![(Vec3::ZERO, 0.0); count];
        for &(color, weight) in samples {
            let sum = &mut sums[nearest(&chosen, color)];
            *sum = (sum.0 + color * weight, sum.1 + weight);
        }
        chosen
            .iter_mut()
            .zip(sums)
            .filter(|(_, sum)| sum.1 > 0.0)
            .for_each(|(color, sum)| *color = sum.0 / sum.1);
    }
    chosen
}

pub fn levels(color: [u8; 3]) -> Vec3 {
    color.map(f32::from).into()
}

/// In the DAC's six bits.
pub fn to_dac(color: Vec3) -> [u8; 3] {
    color.to_array().map(|level| (level * 63.0 / 255.0).round() as u8)
}

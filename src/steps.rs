//! Band-limited resampling of anything that moves in steps.
//!
//! A DAC or a speaker holds a level and then jumps, at instants that have nothing to do with the host's
//! samples. Each jump is added as a low-pass filter's impulse response, placed between samples exactly,
//! and the running sum of those is the sound. No source needs a steady rate.

use std::collections::HashMap;
use std::f64::consts::PI;
use std::rc::Rc;

use wide::f32x4;

/// The filter spans this many of the source's samples, and is 70 dB down from half the source's rate on.
const SPAN: f64 = 32.0;
const CUTOFF: f64 = 0.43;
const KAISER_BETA: f64 = 7.0;
/// Positions between two samples for which the response is tabulated. The rest are interpolated.
const PHASES: usize = 64;
/// Filters are made for this many bandwidths in each octave.
const GRADES: f64 = 24.0;

/// Taps are added this many at a time, always on the same grid: the CPU then has each group at hand
/// from the jump before, which it would not if they overlapped.
const GROUP: usize = 4;

pub struct Kernel {
    taps: usize,
    /// `PHASES + 1` rows, each between groups of zeros.
    table: Vec<f32>,
}

fn bessel_i0(x: f64) -> f64 {
    (1..20).rev().fold(1.0, |sum, k| 1.0 + sum * (x / f64::from(2 * k)).powi(2))
}

impl Kernel {
    /// The samples over which a jump is spread. It is heard in the middle of them.
    pub fn taps(&self) -> usize {
        self.taps
    }

    /// `bandwidth` is the source's rate as a share of the host's.
    fn new(bandwidth: f64) -> Kernel {
        let taps = ((SPAN / bandwidth).ceil() as usize).next_multiple_of(GROUP);
        let response = |x: f64| {
            let (angle, edge) = (2.0 * PI * CUTOFF * bandwidth * x, 2.0 * x / taps as f64);
            let sinc = if angle == 0.0 { 1.0 } else { libm::sin(angle) / angle };
            sinc * bessel_i0(KAISER_BETA * (1.0 - edge * edge).max(0.0).sqrt())
        };
        let row = |phase: usize| {
            let first = 1.0 - phase as f64 / PHASES as f64 - taps as f64 / 2.0;
            let row: Vec<f64> = (0..taps).map(|tap| response(first + tap as f64)).collect();
            let sum: f64 = row.iter().sum();
            row.into_iter().map(move |tap| (tap / sum) as f32).chain([0.0; GROUP])
        };
        Kernel { taps, table: [0.0; GROUP].into_iter().chain((0..=PHASES).flat_map(row)).collect() }
    }
}

#[derive(Default)]
pub struct Steps {
    kernels: HashMap<u32, Rc<Kernel>>,
    /// Each sample less the one before, from the next to be taken on: the mean of left and right, and
    /// half their difference, which mono sources never touch.
    slopes: [Vec<f32>; 2],
    taken: u64,
}

impl Steps {
    pub fn kernel(&mut self, bandwidth: f64) -> Rc<Kernel> {
        let grade = (-GRADES * libm::log2(bandwidth.clamp(1.0 / 128.0, 1.0))).ceil();
        self.kernels
            .entry(grade as u32)
            .or_insert_with(|| Kernel::new(libm::exp2(-grade / GRADES)).into())
            .clone()
    }

    /// Adds a jump at a position in samples, which must not be before those that have been taken.
    pub fn add(&mut self, kernel: &Kernel, position: f64, heights: [f32; 2]) {
        let whole = position as i64;
        let phase = (position - whole as f64) * PHASES as f64;
        let (row, start) = (phase as i32, (whole as u64).saturating_sub(self.taken) as usize);
        let (blend, length, late) = ((phase - f64::from(row)) as f32, kernel.taps + GROUP, start % GROUP);
        let (before, after) =
            kernel.table[row as usize * length + GROUP - late..][..2 * length].split_at(length);
        self.reach(start + length);

        let [left, right] = heights;
        for (slopes, height) in self.slopes.iter_mut().zip([(left + right) / 2.0, (left - right) / 2.0]) {
            if height == 0.0 {
                continue;
            }
            let shares = (height - height * blend, height * blend);
            let rows = before.as_chunks::<GROUP>().0.iter().zip(after.as_chunks::<GROUP>().0);
            for (group, (before, after)) in
                slopes[start - late..].as_chunks_mut::<GROUP>().0.iter_mut().zip(rows)
            {
                *group = (f32x4::from(*group)
                    + (f32x4::from(*before) * shares.0 + f32x4::from(*after) * shares.1))
                    .to_array();
            }
        }
    }

    #[inline]
    fn reach(&mut self, length: usize) {
        if self.slopes[0].len() < length {
            self.slopes.iter_mut().for_each(|side| side.resize(length + 256, 0.0));
        }
    }

    /// Takes the slopes of the samples before `position`, which no later jump can touch.
    pub fn take_until(&mut self, position: f64) -> impl Iterator<Item = [f32; 2]> {
        let count = (position as u64).saturating_sub(self.taken) as usize;
        self.taken += count as u64;
        self.reach(count);
        let [mean, side] = &mut self.slopes;
        mean.drain(..count).zip(side.drain(..count)).map(|(mean, side)| [mean + side, mean - side])
    }
}

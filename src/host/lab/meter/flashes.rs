//! Large flashes, by the general flash threshold of WCAG 2 and the screen area of ITU-R BT.1702.

use std::collections::VecDeque;
use std::sync::LazyLock;

use super::tally::Curve;
use crate::lab::Flashes;
use crate::{Frame, Rgb, Time};

const GRID: (usize, usize) = (16, 12);
const CELLS: usize = GRID.0 * GRID.1;
/// Samples across a cell, and down it.
const SAMPLES: usize = 4;
/// The least change of relative luminance that counts, and the brightest that its darker side can be.
const LEAST_SWING: f32 = 0.1;
const BRIGHTEST_DARK: f32 = 0.8;
/// Cells that turn within this time of one another are seen as one change.
const TOGETHER: Time = Time::from_millis(50);
const MOST_SAFE: u64 = 3;

/// sRGB's levels as light.
static LIGHT: LazyLock<[f32; 256]> = LazyLock::new(|| {
    std::array::from_fn(|level| match level as f32 / 255.0 {
        value @ ..=0.04045 => value / 12.92,
        value => libm::powf((value + 0.055) / 1.055, 2.4),
    })
});

fn luminance(Rgb(red, green, blue): Rgb) -> f32 {
    let light = &*LIGHT;
    0.2126 * light[usize::from(red)] + 0.7152 * light[usize::from(green)] + 0.0722 * light[usize::from(blue)]
}

struct Cell {
    /// The darkest and brightest that it has been since it last turned.
    range: (f32, f32),
    is_rising: Option<bool>,
    /// When it turned, unless that is already part of a flash.
    turned: Option<Time>,
}

impl Cell {
    fn see(&mut self, now: Time, level: f32) {
        let (low, high) = (self.range.0.min(level), self.range.1.max(level));
        let rises = self.is_rising != Some(true) && level - low >= LEAST_SWING && low < BRIGHTEST_DARK;
        let falls = self.is_rising != Some(false) && high - level >= LEAST_SWING && level < BRIGHTEST_DARK;
        self.range = (low, high);
        if rises || falls {
            *self = Cell { range: (level, level), is_rising: Some(rises), turned: Some(now) };
        }
    }
}

#[derive(Default)]
pub struct Eye {
    cells: Vec<Cell>,
    /// Which way the screen last turned, how often it has, and when in the last second. Two turns are a flash.
    is_rising: Option<bool>,
    turns: u64,
    recent: VecDeque<Time>,
    /// The most flashes in a second, and when.
    peak: (u64, Time),
    pub brightness: Curve,
}

impl Eye {
    pub fn frame(&mut self, frame: &Frame) {
        let (now, levels) = (frame.time(), levels(frame));
        self.brightness.add(now, f64::from(levels.iter().sum::<f32>()) / CELLS as f64);
        if self.cells.is_empty() {
            self.cells =
                levels.map(|level| Cell { range: (level, level), is_rising: None, turned: None }).into();
        }
        self.cells.iter_mut().zip(levels).for_each(|(cell, level)| cell.see(now, level));
        let is_large = |way: &Option<bool>| {
            let has_turned = |cell: &&Cell| {
                cell.is_rising == *way && cell.turned.is_some_and(|then| now - then < TOGETHER)
            };
            self.cells.iter().filter(has_turned).count() >= CELLS / 4
        };
        let Some(way) =
            [Some(true), Some(false)].into_iter().filter(|&way| way != self.is_rising).find(is_large)
        else {
            return;
        };
        self.cells.iter_mut().for_each(|cell| cell.turned = None);
        (self.is_rising, self.turns) = (way, self.turns + 1);
        self.recent.retain(|&then| now - then < Time::from_secs(1));
        self.recent.push_back(now);
        if self.recent.len() as u64 / 2 > self.peak.0 {
            self.peak = (self.recent.len() as u64 / 2, now);
        }
    }

    pub fn figures(&self) -> Flashes {
        let (peak, at) = (self.peak.0, self.peak.1.as_secs_f64());
        Flashes {
            count: self.turns / 2,
            peak_per_second: peak,
            peak_at_seconds: at,
            warning: (peak > MOST_SAFE).then(|| {
                format!(
                    "much of the screen flashes {peak} times in the second before {at:.1} s. More than {MOST_SAFE} a \
                     second can make people ill, and can set off seizures."
                )
            }),
        }
    }
}

/// Each cell's mean luminance. The samples are staggered, so that fine stripes and dither average out.
fn levels(frame: &Frame) -> [f32; CELLS] {
    let ((width, height), mut color_at) = (frame.dots(), frame.sampler());
    let (across, down) = (GRID.0 * SAMPLES, GRID.1 * SAMPLES);
    let mut levels = [0.0; CELLS];
    for y in 0..down {
        for x in 0..across {
            let dot = (SAMPLES * x + y % SAMPLES) * width / (SAMPLES * across);
            let light = luminance(color_at((2 * y + 1) * height / (2 * down) * width + dot));
            levels[y / SAMPLES * GRID.0 + x / SAMPLES] += light / (SAMPLES * SAMPLES) as f32;
        }
    }
    levels
}

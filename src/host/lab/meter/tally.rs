//! Keeping any number of measurements in a bounded space.

use hdrhistogram::Histogram;

use crate::Time;
use crate::lab::{Spread, millis};

/// Lengths of time.
pub struct Tally {
    nanos: Histogram<u64>,
    sum: f64,
    min: Time,
    pub max: Time,
}

impl Default for Tally {
    fn default() -> Tally {
        let nanos = Histogram::new(3).expect("a histogram can have three digits");
        Tally { nanos, sum: 0.0, min: Time::NEVER, max: Time::ZERO }
    }
}

impl Tally {
    pub fn add(&mut self, time: Time) {
        self.nanos += time / Time::from_nanos(1);
        (self.sum, self.min, self.max) = (self.sum + millis(time), self.min.min(time), self.max.max(time));
    }

    pub fn spread(&self) -> Spread {
        let count = self.nanos.len();
        if count == 0 {
            return Spread::default();
        }
        let quantile = |share| {
            let nanos = self.nanos.median_equivalent(self.nanos.value_at_quantile(share));
            millis(Time::from_nanos(nanos).clamp(self.min, self.max))
        };
        Spread {
            count,
            min_ms: millis(self.min),
            median_ms: quantile(0.5),
            mean_ms: self.sum / count as f64,
            p99_ms: quantile(0.99),
            max_ms: millis(self.max),
        }
    }
}

/// How many a second, if `length` is from the first to the last.
pub fn rate(count: u64, length: Time) -> f64 {
    if length == Time::ZERO { 0.0 } else { (count - 1) as f64 / length.as_secs_f64() }
}

/// A value against time, for a plot. A long one keeps the lowest and highest point of each stretch.
#[derive(Default)]
pub struct Curve {
    stretches: Vec<[(f64, f64); 2]>,
    halvings: u32,
    count: u64,
}

impl Curve {
    const MOST_STRETCHES: usize = 1024;

    pub fn add(&mut self, time: Time, value: f64) {
        let widen = |[low, high]: [(f64, f64); 2], [lower, higher]: [(f64, f64); 2]| {
            [if lower.1 < low.1 { lower } else { low }, if higher.1 > high.1 { higher } else { high }]
        };
        if self.count >> self.halvings == Curve::MOST_STRETCHES as u64 {
            self.stretches =
                self.stretches.as_chunks().0.iter().map(|&[one, next]| widen(one, next)).collect();
            self.halvings += 1;
        }
        let point = [(time.as_secs_f64(), value); 2];
        match self.stretches.get_mut((self.count >> self.halvings) as usize) {
            Some(stretch) => *stretch = widen(*stretch, point),
            None => self.stretches.push(point),
        }
        self.count += 1;
    }

    pub fn points(&self) -> Vec<(f64, f64)> {
        let mut points = self.stretches.as_flattened().to_vec();
        points.sort_by(|one, other| one.0.total_cmp(&other.0));
        points.dedup();
        points
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_curve_stays_small_and_keeps_its_one_spike() {
        let mut curve = Curve::default();
        (0..300_000).for_each(|n| curve.add(Time::from_secs(n), if n == 123_456 { 9.0 } else { 1.0 }));
        assert!(
            curve.points().len() <= 2 * Curve::MOST_STRETCHES && curve.points().contains(&(123_456.0, 9.0))
        );
    }
}

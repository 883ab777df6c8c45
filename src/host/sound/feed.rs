//! The ring between the machine and the sound device, and the device's end of it.
//!
//! That end runs in the device's callback, so it neither locks nor allocates. Whatever happens, its
//! output never jumps: it fades in, and when the samples stop it fades out from the last one.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use ringbuf::traits::{Consumer, Observer, Producer, Split};
use ringbuf::{HeapCons, HeapProd, HeapRb};

/// How much is kept in the ring beyond what the device takes at a time, to ride out a late wake-up.
const CUSHION_SECONDS: f32 = 0.020;
const FADE_SECONDS: f32 = 0.005;
/// The most that the rate is nudged, and how much for each second that the ring is off its mark.
const MOST_NUDGE: f64 = 0.005;
const NUDGE_A_SECOND: f64 = 0.1;
/// The fill is averaged over about this long.
const SMOOTHING_SECONDS: f64 = 1.0;

/// What the two ends tell each other.
#[derive(Default)]
pub struct Gauges {
    /// The machine means to keep the samples coming.
    pub running: AtomicBool,
    /// The bits of an `f32`.
    gain: AtomicU32,
    /// The frames that the ring should hold.
    mark: AtomicU32,
    /// The ring has been cut to its mark, so how full it was before tells nothing of the clocks.
    was_cut: AtomicBool,
    pub underruns: AtomicU32,
}

pub fn ring(rate: u32) -> (Filler, Drain) {
    let (producer, consumer) = HeapRb::new(rate as usize).split();
    let gauges = Arc::new(Gauges::default());
    let drain = Drain {
        consumer,
        gauges: gauges.clone(),
        rate: rate as f32,
        request: 0.0,
        flowing: false,
        gain: 0.0,
        volume: 0.0,
        last: [0.0; 2],
    };
    (Filler { producer, gauges, rate: rate.into(), surplus: 0.0 }, drain)
}

pub struct Filler {
    producer: HeapProd<[f32; 2]>,
    pub gauges: Arc<Gauges>,
    rate: f64,
    /// The seconds by which the ring has lately been above its mark.
    surplus: f64,
}

impl Filler {
    pub fn set_gain(&self, gain: f32) {
        self.gauges.gain.store(gain.to_bits(), Relaxed);
    }

    /// Adds samples. Returns how much to stretch the next ones, so that the machine's clock and the
    /// device's can differ without the ring running dry or over.
    pub fn push(&mut self, samples: &[[f32; 2]]) -> f64 {
        if self.gauges.was_cut.swap(false, Relaxed) {
            self.surplus = 0.0;
        }
        let mean_fill = self.producer.occupied_len() as f64 + samples.len() as f64 / 2.0;
        let surplus = (mean_fill - f64::from(self.gauges.mark.load(Relaxed))) / self.rate;
        self.surplus +=
            (surplus - self.surplus) * (samples.len() as f64 / self.rate / SMOOTHING_SECONDS).min(1.0);
        self.producer.push_slice(samples);
        1.0 - (NUDGE_A_SECOND * self.surplus).clamp(-MOST_NUDGE, MOST_NUDGE)
    }

    /// How long a sample has lately been waiting in the ring.
    pub fn delay(&self) -> f64 {
        self.surplus + f64::from(self.gauges.mark.load(Relaxed)) / self.rate
    }
}

pub struct Drain {
    consumer: HeapCons<[f32; 2]>,
    pub gauges: Arc<Gauges>,
    rate: f32,
    /// The most frames that the device has lately asked for at once.
    request: f32,
    flowing: bool,
    /// From 0 to 1 as the sound fades in.
    gain: f32,
    volume: f32,
    last: [f32; 2],
}

impl Drain {
    /// Serves one request of the device's.
    pub fn frames(&mut self, count: usize) -> impl Iterator<Item = [f32; 2]> {
        self.request = (self.request * 0.9).max(count as f32);
        let mark = (CUSHION_SECONDS * self.rate + self.request) as usize;
        self.gauges.mark.store(mark as u32, Relaxed);
        let (running, fill) = (self.gauges.running.load(Relaxed), self.consumer.occupied_len());

        // A ring that is far too full means that the device has stalled. Stale sound is thrown away.
        self.flowing &= running && fill < 4 * mark;
        if !self.flowing && self.gain == 0.0 {
            // A full ring has been turning the newest samples away.
            let is_fresh = running && !self.consumer.is_full();
            self.flowing = is_fresh && fill >= mark;
            self.consumer.skip(if is_fresh { fill.saturating_sub(mark) } else { fill });
            self.gauges.was_cut.store(true, Relaxed);
        }
        let (wanted, glide) =
            (f32::from_bits(self.gauges.gain.load(Relaxed)), (FADE_SECONDS * self.rate).recip());
        (0..count).map(move |_| {
            if self.flowing || self.gain > 0.0 {
                match self.consumer.try_pop() {
                    Some(frame) => self.last = frame,
                    None if std::mem::take(&mut self.flowing) => {
                        _ = self.gauges.underruns.fetch_add(1, Relaxed)
                    }
                    None => {}
                }
            }
            self.gain = (self.gain + if self.flowing { glide } else { -glide }).clamp(0.0, 1.0);
            self.volume += (wanted - self.volume) * 2.0 * glide;
            self.volume = if (wanted - self.volume).abs() < 1e-5 { wanted } else { self.volume };
            self.last.map(|side| side * self.gain * self.volume)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RATE: u32 = 48_000;

    fn started() -> (Filler, Drain) {
        let (filler, drain) = ring(RATE);
        filler.set_gain(1.0);
        filler.gauges.running.store(true, Relaxed);
        (filler, drain)
    }

    #[test]
    fn drift_either_way_is_absorbed_without_an_underrun() {
        for drift in [-0.0005, 0.0, 0.0005] {
            let (mut filler, mut drain) = started();
            let (mut stretch, mut made, mut wanted) = (1.0, 0.0, 0.0);
            // Five minutes, in which the ring would otherwise gain or lose 150 ms.
            for _ in 0..40_000 {
                made += 360.0 * stretch;
                stretch = filler.push(&vec![[0.5; 2]; made as usize]);
                made = made.fract();
                wanted += 360.0 * (1.0 + drift);
                while wanted >= 256.0 {
                    drain.frames(256).for_each(drop);
                    wanted -= 256.0;
                }
            }
            assert_eq!(filler.gauges.underruns.load(Relaxed), 0);
            assert!(
                (stretch - 1.0 - drift).abs() < 0.000_05 && filler.delay() < 0.032,
                "{stretch} {}",
                filler.delay()
            );
        }
    }

    #[test]
    fn a_device_that_sleeps_and_wakes_hears_the_present_without_an_underrun() {
        // Steps of 5 ms. The sound is a ramp, so any sample that is lost shows as a jump.
        for asleep in [0..100, 0..400, 1000..1400] {
            let (mut filler, mut drain) = started();
            let (mut stretch, mut due, mut made, mut heard) = (1.0, 0.0, 0, vec![0.0]);
            for step in 0..3000 {
                due += 240.0 * stretch;
                let ramp: Vec<_> = (made..due as u32).map(|number| [number as f32 / 1e6; 2]).collect();
                (stretch, made) = (filler.push(&ramp), due as u32);
                if !asleep.contains(&step) {
                    heard.extend(drain.frames(240).map(|frame| frame[0]));
                    assert!(step < asleep.end + 20 || filler.delay() > 0.02 && (stretch - 1.0).abs() < 0.001);
                }
            }
            assert_eq!(filler.gauges.underruns.load(Relaxed), 0);
            assert!(heard.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.005));
        }
    }

    #[test]
    fn a_start_a_pause_an_underrun_and_a_flood_never_make_the_output_jump() {
        let (mut filler, mut drain) = started();
        let mut heard = vec![0.0];
        for (running, pushed, level) in
            [(true, 256, 1.0), (false, 0, 0.0), (true, 256, -1.0), (true, 0, 0.0), (true, 2000, 1.0)]
        {
            filler.gauges.running.store(running, Relaxed);
            for _ in 0..20 {
                filler.push(&vec![[level; 2]; pushed]);
                heard.extend(drain.frames(256).map(|frame| frame[0]));
            }
            assert!(pushed == 2000 || heard.last() == Some(&level));
        }
        assert!(heard.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.005));
        assert_eq!(filler.gauges.underruns.load(Relaxed), 1);
    }
}

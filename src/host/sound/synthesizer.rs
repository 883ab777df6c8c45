//! The analogue side: the DAC, the FM synthesiser and the speaker, summed at the host's rate.

use std::f32::consts::TAU;
use std::rc::Rc;

use super::fm::{self, Fm};
use crate::steps::{Kernel, Steps};
use crate::{Interest, Signal, SignalKind, Time};

/// What full scale on each source comes to. The DAC alone never reaches the limiter.
const DAC_LEVEL: f32 = 0.75 / 32_768.0;
const FM_LEVEL: f32 = 1.0 / 32_768.0;
const SPEAKER_LEVEL: f32 = 0.4;
/// A small cone passes about as much as a DAC at this rate, and so hides a pulse-width carrier.
const SPEAKER_RATE: f64 = 24_000.0;

const DC_CORNER_HZ: f32 = 8.0;
const CEILING: f32 = 0.98;
const RELEASE_SECONDS: f32 = 0.2;

/// One source's level, and the filter for its rate.
struct Source {
    levels: [f32; 2],
    gains: [f32; 2],
    heard: [f32; 2],
    rate: f64,
    kernel: Rc<Kernel>,
}

impl Source {
    #[inline]
    fn update(&mut self, steps: &mut Steps, position: f64) {
        let heard = [0, 1].map(|side| self.levels[side] * self.gains[side]);
        if heard != self.heard {
            steps.add(&self.kernel, position, [0, 1].map(|side| heard[side] - self.heard[side]));
            self.heard = heard;
        }
    }
}

/// Turns [`Signal`]s into stereo samples from -1 to 1: band-limited, with DC removed and peaks limited.
/// The samples do not depend on how the signals are cut into batches.
///
/// ```
/// use mode13::capture::Synthesizer;
/// use mode13::{Machine, Signal, Time, kit::sound::speaker};
///
/// let mut machine = Machine::with_guest(|pc| {
///     speaker::tone(pc, 440);
///     pc.wait_until(|_| false);
/// });
/// let (mut signals, mut samples) = (Vec::<Signal>::new(), Vec::new());
/// machine.step_observed(Time::from_secs(1), &mut signals)?;
/// Synthesizer::new(48_000).render(&signals, machine.time(), &mut samples);
/// assert_eq!(samples.len(), 48_000);
/// # Ok::<(), mode13::Error>(())
/// ```
pub struct Synthesizer {
    rate: f64,
    /// A time, the position in samples that it has, and samples a second from there on.
    origin: Option<(Time, f64)>,
    pace: f64,
    steps: Steps,
    dac: Source,
    /// When the CPU last wrote the DAC itself, and at what rate it seemed to be doing so.
    direct: (Time, f64),
    speaker: Source,
    fm: Source,
    chip: Fm,
    sums: [f32; 2],
    limiter: f32,
}

impl Synthesizer {
    /// Makes this many samples a second, starting from the first signal.
    pub fn new(rate: u32) -> Synthesizer {
        let (rate, mut steps) = (f64::from(rate.max(1)), Steps::default());
        let mut source = |gain, own_rate: f64| Source {
            levels: [0.0; 2],
            gains: [gain; 2],
            heard: [0.0; 2],
            rate: own_rate,
            kernel: steps.kernel(own_rate / rate),
        };
        Synthesizer {
            dac: source(DAC_LEVEL, SPEAKER_RATE),
            speaker: source(SPEAKER_LEVEL, SPEAKER_RATE),
            fm: source(FM_LEVEL, fm::RATE.into()),
            chip: Fm::new(),
            rate,
            origin: None,
            pace: rate,
            steps,
            direct: (Time::ZERO, 0.0),
            sums: [0.0; 2],
            limiter: 1.0,
        }
    }

    /// What an observer that feeds it has to ask for.
    pub(super) fn interest(&self) -> Interest {
        Interest { sound: true, sound_from_scratch: self.origin.is_none(), ..Interest::default() }
    }

    /// From `now` on, makes this many times as many samples in each virtual second.
    #[cfg(feature = "audio")]
    pub(super) fn set_stretch(&mut self, now: Time, stretch: f64) {
        self.origin = self.origin.map(|_| (now, self.position(now)));
        self.pace = self.rate * stretch;
    }

    #[inline]
    fn position(&self, time: Time) -> f64 {
        self.origin.map_or(0.0, |(then, position)| position + (time - then).as_secs_f64() * self.pace)
    }

    /// Adds to `samples` all that there are up to `until`.
    pub fn render(&mut self, signals: &[Signal], until: Time, samples: &mut Vec<[f32; 2]>) {
        self.origin.get_or_insert((signals.first().map_or(until, |first| first.time), 0.0));
        for signal in signals {
            self.run_fm(signal.time);
            self.take(signal);
        }
        self.run_fm(until);

        // Summing the slopes with a slight leak is also what blocks DC.
        let (leak, release) =
            (1.0 - TAU * DC_CORNER_HZ / self.rate as f32, (RELEASE_SECONDS * self.rate as f32).recip());
        let (mut sums, mut limiter, end) = (self.sums, self.limiter, self.position(until));
        samples.extend(self.steps.take_until(end).map(|slopes| {
            sums = [0, 1].map(|side| sums[side] * leak + slopes[side]);
            let peak = sums[0].abs().max(sums[1].abs());
            if peak < 1e-12 {
                sums = [0.0; 2];
            }
            limiter = (limiter + release).min(1.0);
            if peak * limiter > CEILING {
                limiter = CEILING / peak;
            }
            sums.map(|side| side * limiter)
        }));
        (self.sums, self.limiter) = (sums, limiter);
    }

    fn take(&mut self, &Signal { time, kind }: &Signal) {
        let position = self.position(time);
        match kind {
            SignalKind::Dac { levels, rate } => {
                let rate = rate.map_or_else(|| self.direct_rate(time), f64::from);
                if rate != self.dac.rate {
                    (self.dac.rate, self.dac.kernel) = (rate, self.steps.kernel(rate / self.rate));
                }
                self.dac.levels = levels.map(f32::from);
                self.dac.update(&mut self.steps, position);
            }
            SignalKind::Volume { dac, fm } => {
                for (source, level, decibels) in
                    [(&mut self.dac, DAC_LEVEL, dac), (&mut self.fm, FM_LEVEL, fm)]
                {
                    source.gains = decibels.map(|down| level * libm::exp10f(-f32::from(down) / 20.0));
                    source.update(&mut self.steps, position);
                }
            }
            SignalKind::Speaker(out) => {
                self.speaker.levels = [u8::from(out).into(); 2];
                self.speaker.update(&mut self.steps, position);
            }
            SignalKind::Fm { register, value } => self.chip.write(time, register, value),
        }
    }

    /// The card is not told the rate of direct output. Two intervals that agree with each other, and
    /// not with the filter, are taken for a new one; mere jitter is not.
    fn direct_rate(&mut self, time: Time) -> f64 {
        let seen = (time - self.direct.0).as_secs_f64().recip().clamp(1000.0, self.rate.max(1000.0));
        let (_, before) = std::mem::replace(&mut self.direct, (time, seen));
        let agree = |a: f64, b: f64, share: f64| (a - b).abs() < share * b;
        if seen > 1000.0 && agree(seen, before, 0.02) && !agree(seen, self.dac.rate, 0.1) {
            seen
        } else {
            self.dac.rate
        }
    }

    #[inline]
    fn run_fm(&mut self, until: Time) {
        while let Some((time, levels)) = self.chip.sample(until) {
            let position = self.position(time);
            self.fm.levels = levels;
            self.fm.update(&mut self.steps, position);
        }
    }
}

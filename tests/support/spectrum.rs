//! Measuring a tone.

use std::f64::consts::TAU;

#[derive(Debug)]
pub struct Tone {
    pub hertz: f64,
    pub amplitude: f64,
    /// Everything else together, in decibels against the tone.
    pub rest: f64,
}

/// The amplitude at one frequency, under a Hann window.
pub fn amplitude(samples: &[f64], rate: f64, hertz: f64) -> f64 {
    let count = samples.len() as f64;
    let (real, imaginary) =
        (0..).map(f64::from).zip(samples).fold((0.0, 0.0), |(real, imaginary), (at, sample)| {
            let (weighted, angle) = (sample * (1.0 - (TAU * at / count).cos()), TAU * hertz * at / rate);
            (real + weighted * angle.cos(), imaginary + weighted * angle.sin())
        });
    2.0 * real.hypot(imaginary) / count
}

/// The strongest tone within 1% of `near`.
pub fn tone(samples: &[f64], rate: f64, near: f64) -> Tone {
    let strongest = |(centre, step): (f64, f64), _| {
        let tried = (-10..=10).map(|place| centre + step * f64::from(place));
        let best =
            tried.map(|hertz| (amplitude(samples, rate, hertz), hertz)).max_by(|a, b| a.0.total_cmp(&b.0));
        (best.unwrap().1, step / 10.0)
    };
    let (hertz, _) = (0..6).fold((near, near / 1000.0), strongest);
    let (amplitude, count) = (amplitude(samples, rate, hertz), samples.len() as f64);
    let power: f64 = (0..)
        .map(f64::from)
        .zip(samples)
        .map(|(at, sample)| sample * sample * (1.0 - (TAU * at / count).cos()))
        .sum();
    let rest = (2.0 * power / count / (amplitude * amplitude) - 1.0).max(1e-12);
    Tone { hertz, amplitude, rest: 10.0 * rest.log10() }
}

/// A 16-bit WAV file of a sine at half of full scale.
pub fn sine_file(path: &std::path::Path, rate: u32, hertz: f64, seconds: u32) {
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: rate,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut writer = hound::WavWriter::create(path, spec).unwrap();
    for at in 0..seconds * rate {
        writer
            .write_sample((16_384.0 * (TAU * hertz * f64::from(at) / f64::from(rate)).sin()).round() as i16)
            .unwrap();
    }
    writer.finalize().unwrap();
}

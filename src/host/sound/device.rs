//! The host's sound device, through cpal.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, OnceLock};

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{BufferSize, ErrorKind, FromSample, SampleFormat, SizedSample, StreamConfig, SupportedBufferSize};

use super::feed::{self, Drain, Filler};

/// What the device is asked to take at a time. Its own choice can be seconds.
const PERIODS_A_SECOND: u32 = 200;

/// What the device's threads report.
#[derive(Default)]
pub struct Reports {
    /// Why it stopped, once it has.
    pub lost: OnceLock<cpal::Error>,
    /// From a callback to the sound, as the device tells it.
    pub delay_micros: AtomicU32,
}

pub struct Device {
    /// The stream ends when this is dropped.
    _keep_open: Sender<()>,
    pub filler: Filler,
    pub rate: u32,
    pub reports: Arc<Reports>,
}

fn default_output() -> Result<(cpal::Device, cpal::SupportedStreamConfig), cpal::Error> {
    let device = cpal::default_host().default_output_device().ok_or(ErrorKind::DeviceNotAvailable)?;
    let config = device.default_output_config()?;
    Ok((device, config))
}

/// ALSA prints a page of its own about a missing card, unless it is given somewhere else to put it.
fn quietly<T>(attempt: impl FnOnce() -> T) -> T {
    #[cfg(target_os = "linux")]
    let _diversion = alsa::Output::local_error_handler();
    attempt()
}

pub fn describe() -> String {
    match quietly(default_output) {
        Ok((device, config)) => format!("{device}, {} Hz", config.sample_rate()),
        Err(error) => format!("none ({error})"),
    }
}

impl Device {
    /// Opens and later closes the device on a thread of its own, since a sound server may never answer.
    pub fn open() -> Receiver<Result<Device, String>> {
        static IS_FIRST: AtomicBool = AtomicBool::new(true);
        let ((opened, opening), is_first) = (mpsc::channel(), IS_FIRST.swap(false, Relaxed));
        std::thread::spawn(move || {
            let (keep_open, closed) = mpsc::channel();
            match Device::start(keep_open) {
                Ok((device, _stream)) => {
                    _ = opened.send(Ok(device));
                    _ = closed.recv();
                }
                Err(error) => _ = opened.send(Err(error.to_string())),
            }
            drop(opened);
            // On Windows, cpal goes on using a COM object of the first thread that called it.
            if cfg!(windows) && is_first {
                loop {
                    std::thread::park();
                }
            }
        });
        opening
    }

    fn start(keep_open: Sender<()>) -> Result<(Device, cpal::Stream), cpal::Error> {
        quietly(|| {
            let (device, supported) = default_output()?;
            let rate = supported.sample_rate();
            let period = match *supported.buffer_size() {
                SupportedBufferSize::Range { min, max } => (rate / PERIODS_A_SECOND).max(min).min(max),
                SupportedBufferSize::Unknown => rate / PERIODS_A_SECOND,
            };
            let config = StreamConfig { buffer_size: BufferSize::Fixed(period), ..supported.config() };
            let ((filler, drain), reports) = (feed::ring(rate), Arc::<Reports>::default());
            let build = match supported.sample_format() {
                SampleFormat::U8 => build::<u8>,
                SampleFormat::I16 => build::<i16>,
                SampleFormat::U16 => build::<u16>,
                SampleFormat::I24 => build::<cpal::I24>,
                SampleFormat::I32 => build::<i32>,
                SampleFormat::F64 => build::<f64>,
                _ => build::<f32>,
            };
            let stream = build(&device, config, drain, reports.clone())?;
            stream.play()?;
            Ok((Device { _keep_open: keep_open, filler, rate, reports }, stream))
        })
    }
}

fn build<T: SizedSample + FromSample<f32>>(
    device: &cpal::Device,
    config: StreamConfig,
    mut drain: Drain,
    reports: Arc<Reports>,
) -> Result<cpal::Stream, cpal::Error> {
    let (channels, errors, gauges) = (usize::from(config.channels), reports.clone(), drain.gauges.clone());
    let fill = move |output: &mut [T], info: &cpal::OutputCallbackInfo| {
        let delay = info.timestamp().playback.duration_since(info.timestamp().callback);
        reports.delay_micros.store(delay.as_micros() as u32, Relaxed);
        for ([left, right], frame) in drain.frames(output.len() / channels).zip(output.chunks_mut(channels)) {
            let front = if channels == 1 { [left.midpoint(right), 0.0] } else { [left, right] };
            let levels = front.into_iter().chain(std::iter::repeat(0.0));
            frame.iter_mut().zip(levels).for_each(|(sample, level)| *sample = T::from_sample(level));
        }
    };
    let on_error = move |error: cpal::Error| match error.kind() {
        ErrorKind::Xrun => _ = gauges.underruns.fetch_add(1, Relaxed),
        ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied => {}
        _ => _ = errors.lost.set(error),
    };
    device.build_output_stream(config, fill, on_error, None)
}

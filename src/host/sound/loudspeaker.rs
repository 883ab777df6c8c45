//! Playing a machine's sound as it is made.

use std::io;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

pub use super::device::{Device, describe};
use super::synthesizer::Synthesizer;
use crate::{Interest, Observer, Signal, Time};

/// Long enough for the fade to be made and to get through the device.
const LAST_FADE: Duration = Duration::from_millis(50);

pub struct Loudspeaker {
    device: Device,
    synthesizer: Synthesizer,
    samples: Vec<[f32; 2]>,
}

impl Loudspeaker {
    pub fn new(device: Device) -> Loudspeaker {
        Loudspeaker { synthesizer: Synthesizer::new(device.rate), device, samples: Vec::new() }
    }

    /// From 0 to 100. The square makes the steps sound about even.
    pub fn set_volume(&self, volume: u8) {
        self.device.filler.set_gain((f32::from(volume.min(100)) / 100.0).powi(2));
    }

    /// Sound is played only while the machine keeps real time.
    pub fn set_running(&self, running: bool) {
        self.device.filler.gauges.running.store(running, Relaxed);
    }

    /// Why the device has stopped, if it has.
    pub fn lost(&self) -> Option<String> {
        self.device.reports.lost.get().map(ToString::to_string)
    }

    pub fn underruns(&self) -> u32 {
        self.device.filler.gauges.underruns.load(Relaxed)
    }

    /// From a sample's being made to its being heard.
    pub fn latency(&self) -> Duration {
        let device = Duration::from_micros(self.device.reports.delay_micros.load(Relaxed).into());
        device + Duration::from_secs_f64(self.device.filler.delay().max(0.0))
    }
}

impl Observer for Loudspeaker {
    fn interest(&self) -> Interest {
        self.synthesizer.interest()
    }

    fn sound(&mut self, signals: &[Signal], until: Time) -> io::Result<()> {
        self.samples.clear();
        self.synthesizer.render(signals, until, &mut self.samples);
        if self.device.filler.gauges.running.load(Relaxed) {
            self.synthesizer.set_stretch(until, self.device.filler.push(&self.samples));
        }
        Ok(())
    }
}

impl Drop for Loudspeaker {
    fn drop(&mut self) {
        self.set_running(false);
        if self.lost().is_none() {
            std::thread::sleep(LAST_FADE);
        }
    }
}

//! The window's sound: its volume, and carrying on without it.

use crate::Observer;
#[cfg(feature = "audio")]
use crate::host::sound::loudspeaker::{self, Loudspeaker};

const VOLUME_STEP: u8 = 10;

pub struct Speakers {
    #[cfg(feature = "audio")]
    device: Option<Loudspeaker>,
    volume: u8,
    muted: bool,
    #[cfg(feature = "audio")]
    report: fn(&str),
}

impl Speakers {
    /// Each of these returns what to show.
    pub fn louder(&mut self) -> String {
        self.set(self.volume.saturating_add(VOLUME_STEP), false)
    }

    pub fn quieter(&mut self) -> String {
        self.set(self.volume.saturating_sub(VOLUME_STEP), false)
    }

    pub fn toggle_mute(&mut self) -> String {
        self.set(self.volume, !self.muted)
    }

    fn set(&mut self, volume: u8, muted: bool) -> String {
        (self.volume, self.muted) = (volume.min(100), muted);
        if muted { "muted".into() } else { format!("volume {}", self.volume) }
    }
}

#[cfg(feature = "audio")]
impl Speakers {
    pub fn open(volume: u8, report: fn(&str)) -> Speakers {
        let device =
            Loudspeaker::open().inspect_err(|cause| report(&format!("running without sound: {cause}")));
        Speakers { device: device.ok(), volume, muted: false, report }
    }

    /// Who should hear the next step, which is in real time or not.
    pub fn listener(&mut self, real_time: bool) -> Option<&mut dyn Observer> {
        if let Some(cause) = self.device.as_ref().and_then(Loudspeaker::lost) {
            (self.report)(&format!("the sound device has gone, so the run goes on without it: {cause}"));
            self.device = None;
        }
        let device = self.device.as_mut()?;
        device.set_volume(if self.muted { 0 } else { self.volume });
        device.set_running(real_time);
        Some(device)
    }

    /// What the title says of the sound.
    pub fn status(&self) -> String {
        let Some(device) = &self.device else { return "no sound".into() };
        let underruns =
            Some(device.underruns()).filter(|&count| count > 0).map(|count| format!(", underruns: {count}"));
        format!("sound {} ms late{}", device.latency().as_millis(), underruns.unwrap_or_default())
    }

    pub fn close(&mut self) {
        if let Some(count @ 1..) = self.device.take().as_ref().map(Loudspeaker::underruns) {
            (self.report)(&format!("the sound ran dry while the host was busy (underruns: {count})"));
        }
    }

    pub fn describe() -> String {
        loudspeaker::describe()
    }
}

#[cfg(not(feature = "audio"))]
impl Speakers {
    pub fn open(volume: u8, _report: fn(&str)) -> Speakers {
        Speakers { volume, muted: false }
    }

    pub fn listener(&mut self, _real_time: bool) -> Option<&mut dyn Observer> {
        None
    }

    pub fn status(&self) -> String {
        "no sound".into()
    }

    pub fn close(&mut self) {}

    pub fn describe() -> String {
        "none (this build has no audio)".into()
    }
}

//! The window's sound: its volume, and carrying on without it.

use std::sync::mpsc::{Receiver, TryRecvError};
use std::time::{Duration, Instant};

use crate::Observer;
use crate::host::sound::loudspeaker::{self, Device, Loudspeaker};

/// How long the run waits for a device at its start, and between tries to get a lost one back.
const PATIENCE: Duration = Duration::from_secs(2);
const VOLUME_STEP: u8 = 10;

pub struct Speakers {
    device: Option<Loudspeaker>,
    /// A try to get a lost device back, and when it began.
    reopening: Option<(Receiver<Result<Device, String>>, Instant)>,
    volume: u8,
    muted: bool,
    report: fn(&str),
    /// Why the device went, until that has been said.
    loss: Option<String>,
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

    pub fn open(volume: u8, report: fn(&str)) -> Speakers {
        let device = Device::open()
            .recv_timeout(PATIENCE)
            .unwrap_or_else(|_| Err("the device does not answer".into()));
        let device = device.inspect_err(|cause| report(&format!("running without sound: {cause}")));
        Speakers {
            device: device.ok().map(Loudspeaker::new),
            reopening: None,
            volume,
            muted: false,
            report,
            loss: None,
        }
    }

    /// A stream also breaks when the program is stopped and continued, so only a second failure is news.
    fn reconnect(&mut self) {
        if let Some(cause) = self.device.as_ref().and_then(Loudspeaker::lost) {
            (self.device, self.loss, self.reopening) =
                (None, Some(cause), Some((Device::open(), Instant::now())));
        }
        let Some((opening, since)) = &mut self.reopening else { return };
        match opening.try_recv() {
            Ok(Ok(device)) => {
                (self.device, self.loss, self.reopening) = (Some(Loudspeaker::new(device)), None, None)
            }
            Ok(Err(_)) => self.loss.take().iter().for_each(|cause| {
                (self.report)(&format!("the sound device has gone, so the run goes on without it: {cause}"));
            }),
            Err(TryRecvError::Disconnected) if since.elapsed() > PATIENCE => {
                (*opening, *since) = (Device::open(), Instant::now())
            }
            Err(_) => {}
        }
    }

    /// Who should hear the next step, which is in real time or not.
    pub fn listener(&mut self, real_time: bool) -> Option<&mut dyn Observer> {
        self.reconnect();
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
        let muted = if self.muted { " (muted)" } else { "" };
        format!("sound latency {} ms{}{muted}", device.latency().as_millis(), underruns.unwrap_or_default())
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

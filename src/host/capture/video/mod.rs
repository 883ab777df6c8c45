//! Video files: one size and one rate, whatever modes the guest goes through.

mod apng;
mod gif;
mod mp4;
mod patch;
mod y4m;

use std::io;
use std::path::Path;

use super::scaler::Size;
use super::{Camera, Output, Picture, Wav};
use crate::host::file_error;
use crate::{Frame, Interest, Observer, Signal, Span, Time};

/// The size is that of the mode after this many frames, when a guest has had time to set its own.
const OPENING_SLOTS: u16 = 16;
/// A picture that stays is written again after this many, so that the file grows as the run goes.
const LONGEST_HOLD: u16 = 256;

trait Encoder {
    fn longest_hold(&self) -> u16 {
        LONGEST_HOLD
    }

    /// Adds a picture that stays for `slots` periods of the format's rate.
    fn write(&mut self, picture: Picture, slots: u16) -> io::Result<()>;
    fn finish(self: Box<Self>) -> io::Result<()>;
}

type Opener = Box<dyn FnOnce(Output, Size) -> io::Result<Box<dyn Encoder>>>;

enum State {
    Opening(Option<(Output, Opener)>),
    Open(Box<dyn Encoder>, Size),
}

/// An [`Observer`] that streams the frames to a file. Call [`Video::finish`] at the end.
pub struct Video {
    /// For a format that has sound.
    sound: Option<Wav>,
    state: State,
    camera: Camera,
    period: Time,
    /// The slots that have been filled, counted from power-on.
    slots: Option<u64>,
    /// Frames that are not yet written, each with the slots that it fills.
    held: Vec<(Frame, u16)>,
}

impl Video {
    /// The name's ending picks the format: `.gif` at 50 frames a second, or at mode 13h's 70.086 `.png` (animated),
    /// `.y4m` (uncompressed), or `.mp4`, which has sound too and needs the `ffmpeg` command.
    pub fn create(path: impl AsRef<Path>, camera: Camera) -> io::Result<Video> {
        let (path, vga, mut sound) = (path.as_ref(), Span::Frames(1).nominal(), None);
        let (output, refused) = (Output::create(path)?, |error| file_error("write", path, error));
        let (period, open): (Time, Opener) =
            match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
                Some("gif") => (gif::PERIOD, Box::new(gif::open)),
                Some("png" | "apng") => (vga, Box::new(apng::open)),
                Some("y4m") => (vga, Box::new(y4m::open)),
                Some("mp4") => {
                    let (open, wav) = mp4::prepare(path).map_err(refused)?;
                    sound = Some(wav);
                    (vga, open)
                }
                _ => {
                    return Err(refused(io::Error::other("a video's name ends in .mp4, .gif, .png or .y4m")));
                }
            };
        Ok(Video {
            sound,
            state: State::Opening(Some((output, open))),
            camera,
            period,
            slots: None,
            held: Vec::new(),
        })
    }

    /// Whether it has been given no frame. Finishing it then writes no file.
    pub fn is_empty(&self) -> bool {
        self.slots.is_none()
    }

    /// Writes what is still held back, and ends the file.
    pub fn finish(mut self) -> io::Result<()> {
        self.write_held()?;
        self.sound.map_or(Ok(()), Wav::finish)?;
        if let State::Open(encoder, _) = self.state { encoder.finish() } else { Ok(()) }
    }

    fn write_held(&mut self) -> io::Result<()> {
        if let (State::Opening(opener), Some((latest, _))) = (&mut self.state, self.held.last())
            && let Some((output, open)) = opener.take()
        {
            let size = self.camera.size_of(latest);
            self.state = State::Open(open(output, size)?, size);
        }
        let State::Open(encoder, size) = &mut self.state else { return Ok(()) };
        self.held
            .drain(..)
            .try_for_each(|(frame, slots)| encoder.write(self.camera.take_at(&frame, *size), slots))
    }
}

impl Observer for Video {
    fn interest(&self) -> Interest {
        Interest { frames: true, ..self.sound.as_ref().map(Wav::interest).unwrap_or_default() }
    }

    fn sound(&mut self, signals: &[Signal], until: Time) -> io::Result<()> {
        self.sound.as_mut().map_or(Ok(()), |wav| wav.sound(signals, until))
    }

    fn frame(&mut self, frame: &Frame) -> io::Result<()> {
        let due = (frame.time() + Time::from_picos(self.period.as_picos() / 2)) / self.period;
        let slots = self
            .slots
            .replace(due)
            .map_or(1, |done| due.saturating_sub(done).min(LONGEST_HOLD.into()) as u16);
        let (opening, longest) = match &self.state {
            State::Opening(_) => (true, LONGEST_HOLD),
            State::Open(encoder, _) => (false, encoder.longest_hold()),
        };
        let held: u16 = self.held.iter().map(|(_, slots)| slots).sum();
        match self.held.last_mut() {
            _ if slots == 0 => {}
            Some((same, stays)) if held < longest && same.is_drawn_like(frame) => *stays += slots,
            _ => {
                if !opening || held >= OPENING_SLOTS {
                    self.write_held()?;
                }
                self.held.push((frame.clone(), slots));
            }
        }
        Ok(())
    }
}

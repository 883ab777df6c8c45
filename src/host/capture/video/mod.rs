//! Video files: one size and one rate, whatever modes the guest goes through.

mod apng;
mod gif;
mod patch;
mod y4m;

use std::io;
use std::path::Path;

use super::scaler::Size;
use super::{Camera, Output, Picture};
use crate::host::file_error;
use crate::{Frame, Interest, Observer, Span, Time};

/// The size is that of the mode after this many frames, when a guest has had time to set its own.
const OPENING_SLOTS: u16 = 16;
/// A picture that stays is written again after this many, so that the file grows as the run goes.
const LONGEST_HOLD: u16 = 256;

trait Encoder {
    /// Adds a picture that stays for `slots` periods of the format's rate.
    fn write(&mut self, picture: Picture, slots: u16) -> io::Result<()>;
    fn finish(self: Box<Self>) -> io::Result<()>;
}

type Opener = fn(Output, Size) -> io::Result<Box<dyn Encoder>>;

enum State {
    Opening(Option<Output>, Opener),
    Open(Box<dyn Encoder>, Size),
}

/// An [`Observer`] that streams the frames to a file. Call [`Video::finish`] at the end.
pub struct Video {
    state: State,
    camera: Camera,
    period: Time,
    /// The slots that have been filled, counted from power-on.
    slots: Option<u64>,
    /// Frames that are not yet written, each with the slots that it fills.
    held: Vec<(Frame, u16)>,
}

impl Video {
    /// The name's ending picks the format: `.gif` at 50 frames a second, or `.png` (animated) or
    /// `.y4m` (for ffmpeg) at mode 13h's 70.086.
    pub fn create(path: impl AsRef<Path>, camera: Camera) -> io::Result<Video> {
        let path = path.as_ref();
        let vga = Span::Frames(1).nominal();
        let (period, open): (Time, Opener) = match path.extension().map(|ending| ending.to_ascii_lowercase())
        {
            Some(ending) if ending == "gif" => (gif::PERIOD, gif::open),
            Some(ending) if ending == "png" || ending == "apng" => (vga, apng::open),
            Some(ending) if ending == "y4m" => (vga, y4m::open),
            _ => {
                return Err(file_error(
                    "write",
                    path,
                    io::Error::other("a video's name ends in .gif, .png or .y4m, which ffmpeg can convert"),
                ));
            }
        };
        let state = State::Opening(Some(Output::create(path)?), open);
        Ok(Video { state, camera, period, slots: None, held: Vec::new() })
    }

    /// Whether it has been given no frame. Finishing it then writes no file.
    pub fn is_empty(&self) -> bool {
        self.slots.is_none()
    }

    /// Writes what is still held back, and ends the file.
    pub fn finish(mut self) -> io::Result<()> {
        self.write_held()?;
        if let State::Open(encoder, _) = self.state { encoder.finish() } else { Ok(()) }
    }

    fn write_held(&mut self) -> io::Result<()> {
        if let (State::Opening(output, open), Some((latest, _))) = (&mut self.state, self.held.last())
            && let Some(output) = output.take()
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
        Interest { frames: true, ..Interest::default() }
    }

    fn frame(&mut self, frame: &Frame) -> io::Result<()> {
        let due = (frame.time() + Time::from_picos(self.period.as_picos() / 2)) / self.period;
        let slots = self
            .slots
            .replace(due)
            .map_or(1, |done| due.saturating_sub(done).min(LONGEST_HOLD.into()) as u16);
        let opening = matches!(self.state, State::Opening(..));
        let held: u16 = self.held.iter().map(|(_, slots)| slots).sum();
        match self.held.last_mut() {
            _ if slots == 0 => {}
            Some((same, stays)) if held < LONGEST_HOLD && same.is_drawn_like(frame) => *stays += slots,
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

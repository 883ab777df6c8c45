//! Animated GIF.

use std::io::{self, BufWriter, Write};

use super::Encoder;
use super::patch::Patch;
use crate::Time;
use crate::capture::picture::rgb_bytes;
use crate::capture::scaler::Size;
use crate::capture::{Output, Picture};

/// Delays are in hundredths of a second, and browsers slow down any that is shorter than two.
const DELAY: u16 = 2;
pub const PERIOD: Time = Time::from_millis(10 * DELAY as u64);
/// How coarsely a patch with more than 256 colours is sampled to choose them.
const QUANTISER_SPEED: i32 = 10;

struct Gif {
    encoder: gif::Encoder<BufWriter<Output>>,
    shown: Option<Picture>,
}

fn gif_error(error: gif::EncodingError) -> io::Error {
    match error {
        gif::EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}

pub fn open(output: BufWriter<Output>, size: Size) -> io::Result<Box<dyn Encoder>> {
    let mut encoder = gif::Encoder::new(output, size.0 as u16, size.1 as u16, &[]).map_err(gif_error)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(gif_error)?;
    Ok(Box::new(Gif { encoder, shown: None }))
}

impl Encoder for Gif {
    fn write(&mut self, picture: Picture, slots: u16) -> io::Result<()> {
        let patch = Patch::between(&mut self.shown, picture);
        let (width, height) = (patch.width as u16, patch.height as u16);
        let frame = gif::Frame {
            left: patch.left as u16,
            top: patch.top as u16,
            delay: DELAY * slots,
            dispose: gif::DisposalMethod::Keep,
            ..gif::Frame::from_rgb_speed(width, height, &rgb_bytes(&patch.colors), QUANTISER_SPEED)
        };
        self.encoder.write_frame(&frame).map_err(gif_error)
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        self.encoder.into_inner().map_err(gif_error)?.flush()
    }
}

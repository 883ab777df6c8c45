//! Animated PNG.
//!
//! The header counts the frames, so it is written with a number that cannot be reached and written
//! again at the end.

use std::io::{self, Seek, Write};

use super::Encoder;
use super::patch::Patch;
use crate::capture::picture::{png_error, rgb_bytes};
use crate::capture::scaler::Size;
use crate::capture::{Output, Picture};

/// Mode 13h's frame time in seconds, to two parts in a million, in the 16 bits that a delay has.
const PERIOD: (u16, u16) = (58, 4065);
const UNKNOWN_COUNT: u32 = i32::MAX as u32;
const END_CHUNK_BYTES: usize = 12;

struct Apng {
    writer: png::Writer<Output>,
    output: Output,
    size: Size,
    frames: u32,
    shown: Option<Picture>,
}

fn start<W: Write>(output: W, size: Size, frames: u32) -> Result<png::Writer<W>, png::EncodingError> {
    let mut encoder = png::Encoder::new(output, size.0 as u32, size.1 as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    encoder.set_animated(frames, 0)?;
    encoder.write_header()
}

pub fn open(output: Output, size: Size) -> io::Result<Box<dyn Encoder>> {
    let writer = start(output.clone(), size, UNKNOWN_COUNT).map_err(png_error)?;
    Ok(Box::new(Apng { writer, output, size, frames: 0, shown: None }))
}

impl Apng {
    fn write_patch(&mut self, patch: &Patch, slots: u16) -> Result<(), png::EncodingError> {
        self.writer.reset_frame_position()?;
        self.writer.set_frame_dimension(patch.width as u32, patch.height as u32)?;
        self.writer.set_frame_position(patch.left as u32, patch.top as u32)?;
        self.writer.set_frame_delay(PERIOD.0 * slots, PERIOD.1)?;
        self.writer.write_image_data(&rgb_bytes(&patch.colors))
    }
}

impl Encoder for Apng {
    fn write(&mut self, picture: Picture, slots: u16) -> io::Result<()> {
        self.frames += 1;
        let patch = Patch::between(&mut self.shown, picture);
        self.write_patch(&patch, slots).map_err(png_error)
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        self.writer.finish().map_err(png_error)?;
        let mut empty = Vec::new();
        start(&mut empty, self.size, self.frames).and_then(png::Writer::finish).map_err(png_error)?;
        let mut output = self.output;
        output.rewind()?;
        output.write_all(&empty[..empty.len() - END_CHUNK_BYTES])?;
        output.finish()
    }
}

//! Animated PNG.
//!
//! The header counts the frames, so it is written with a number that cannot be reached and written
//! again at the end.

use std::cell::RefCell;
use std::io::{self, BufWriter, Seek, Write};
use std::rc::Rc;

use super::Encoder;
use super::patch::Patch;
use crate::capture::picture::{png_error, rgb_bytes};
use crate::capture::scaler::Size;
use crate::capture::{Output, Picture};

/// Mode 13h's frame time in seconds, to two parts in a million, in the 16 bits that a delay has.
const PERIOD: (u16, u16) = (58, 4065);
const UNKNOWN_COUNT: u32 = i32::MAX as u32;
const END_CHUNK_BYTES: usize = 12;

/// The PNG writer never gives its output back, so it gets a share of it.
struct SharedOutput(Rc<RefCell<BufWriter<Output>>>);

impl Write for SharedOutput {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.borrow_mut().flush()
    }
}

struct Apng {
    writer: png::Writer<SharedOutput>,
    output: Rc<RefCell<BufWriter<Output>>>,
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

pub fn open(output: BufWriter<Output>, size: Size) -> io::Result<Box<dyn Encoder>> {
    let output = Rc::new(RefCell::new(output));
    let writer = start(SharedOutput(output.clone()), size, UNKNOWN_COUNT).map_err(png_error)?;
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
        let mut output = self.output.borrow_mut();
        output.rewind()?;
        output.write_all(&empty[..empty.len() - END_CHUNK_BYTES])?;
        output.flush()
    }
}

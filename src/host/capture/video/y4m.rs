//! YUV4MPEG2: uncompressed frames for ffmpeg, with full-size colour planes so that pixels stay sharp.

use std::io::{self, Write};

use super::Encoder;
use crate::Rgb;
use crate::capture::scaler::Size;
use crate::capture::{Output, Picture};

/// 25.175 MHz over 800 dots and 449 lines.
const RATE: &str = "125875:1796";
/// BT.601 in studio range: the shares of red, green and blue in 65,536ths, and the level of zero.
const PLANES: [[i32; 4]; 3] =
    [[16829, 33039, 6416, 16], [-9714, -19070, 28784, 128], [28784, -24103, -4681, 128]];

/// The stream, and room for a frame.
pub struct Y4m<W>(W, Vec<u8>);

pub fn open(output: Output, size: Size) -> io::Result<Box<dyn Encoder>> {
    Ok(Box::new(Y4m::new(output, size)?))
}

impl<W: Write> Y4m<W> {
    pub fn new(mut output: W, (width, height): Size) -> io::Result<Y4m<W>> {
        // The pixels have whatever shape makes the picture 4:3.
        writeln!(output, "YUV4MPEG2 W{width} H{height} F{RATE} Ip A{}:{} C444", 4 * height, 3 * width)?;
        Ok(Y4m(output, Vec::new()))
    }

    pub fn add(&mut self, picture: &Picture, slots: u16) -> io::Result<()> {
        let Y4m(output, bytes) = self;
        bytes.clear();
        bytes.extend(b"FRAME\n");
        for [r, g, b, zero] in PLANES {
            bytes.extend(picture.colors.iter().map(|&color| {
                let Rgb(red, green, blue) = Rgb::from_packed(color);
                (((r * i32::from(red) + g * i32::from(green) + b * i32::from(blue) + 0x8000) >> 16) + zero)
                    as u8
            }));
        }
        (0..slots).try_for_each(|_| output.write_all(bytes))
    }
}

impl Encoder for Y4m<Output> {
    fn write(&mut self, picture: Picture, slots: u16) -> io::Result<()> {
        self.add(&picture, slots)
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        self.0.finish()
    }
}

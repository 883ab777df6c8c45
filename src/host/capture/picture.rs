//! Still pictures, and PNG files of them.

use std::fs::File;
use std::io::{self, BufReader, Write};
use std::path::Path;

use super::Output;
use super::scaler::Size;
use crate::Rgb;
use crate::host::file_error;

/// The most pixels that a PNG may have: 8192x8192.
const MOST_PIXELS: u64 = 1 << 26;

/// A rectangle of colours, made by a [`Camera`](super::Camera) or read from a PNG.
#[derive(Clone, Default)]
pub struct Picture {
    pub(super) size: Size,
    /// `0x00RRGGBB`, row by row.
    pub(super) colors: Vec<u32>,
    /// The same picture as indices into a palette.
    pub(super) indexed: Option<(Vec<u8>, Vec<u32>)>,
    /// The colours that all of it is made or blended from, if one palette has them.
    pub(super) inks: Option<Vec<u32>>,
}

pub(super) fn rgb_bytes(colors: &[u32]) -> Vec<u8> {
    let triples: Vec<[u8; 3]> =
        colors.iter().map(|&color| Rgb::from_packed(color)).map(|Rgb(r, g, b)| [r, g, b]).collect();
    triples.into_flattened()
}

/// Keeps a failed write as the error that it was.
pub(super) fn png_error(error: png::EncodingError) -> io::Error {
    match error {
        png::EncodingError::IoError(error) => error,
        other => io::Error::other(other),
    }
}

impl Picture {
    /// A picture of whole rows of pixels, each `0x00RRGGBB`.
    pub fn new(width: usize, mut colors: Vec<u32>) -> Picture {
        let height = colors.len().checked_div(width).unwrap_or(0);
        colors.truncate(width * height);
        Picture { size: (width, height), colors, indexed: None, inks: None }
    }

    /// The width and height.
    pub fn size(&self) -> (usize, usize) {
        self.size
    }

    /// Every pixel as `0x00RRGGBB`, row by row.
    pub fn colors(&self) -> &[u32] {
        &self.colors
    }

    /// Reads a PNG of any colour type, up to 8192x8192 pixels. Transparency is ignored.
    pub fn load(path: impl AsRef<Path>) -> io::Result<Picture> {
        let path = path.as_ref();
        File::open(path).and_then(Picture::decode).map_err(|error| file_error("read", path, error))
    }

    fn decode(file: File) -> io::Result<Picture> {
        let mut decoder = png::Decoder::new(BufReader::new(file));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info()?;
        let (width, height) = reader.info().size();
        let length =
            reader.output_buffer_size().filter(|_| u64::from(width) * u64::from(height) <= MOST_PIXELS);
        let too_large =
            || io::Error::other(format!("{width}x{height} is more pixels than the limit of 8192x8192"));
        let mut bytes = vec![0; length.ok_or_else(too_large)?];
        let info = reader.next_frame(&mut bytes)?;
        let color = |samples: &[u8]| match *samples {
            [red, green, blue, ..] => Rgb(red, green, blue),
            _ => Rgb(samples[0], samples[0], samples[0]),
        };
        let colors = bytes[..info.buffer_size()]
            .chunks(info.color_type.samples())
            .map(|samples| color(samples).packed());
        Ok(Picture {
            size: (info.width as usize, info.height as usize),
            colors: colors.collect(),
            indexed: None,
            inks: None,
        })
    }

    /// Writes a PNG file.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        Output::create(path)?.fill(|output| self.write_png(output))
    }

    /// Writes a PNG, with a palette if the picture has one.
    pub fn write_png(&self, mut output: impl Write) -> io::Result<()> {
        let mut bytes = Vec::new();
        self.encode(&mut bytes).map_err(png_error)?;
        output.write_all(&bytes)
    }

    fn encode(&self, bytes: &mut Vec<u8>) -> Result<(), png::EncodingError> {
        let mut encoder = png::Encoder::new(bytes, self.size.0 as u32, self.size.1 as u32);
        if let Some((indices, palette)) = &self.indexed {
            encoder.set_color(png::ColorType::Indexed);
            encoder.set_palette(rgb_bytes(palette));
            encoder.write_header()?.write_image_data(indices)
        } else {
            encoder.set_color(png::ColorType::Rgb);
            encoder.write_header()?.write_image_data(&rgb_bytes(&self.colors))
        }
    }
}

impl std::fmt::Debug for Picture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Picture({}x{})", self.size.0, self.size.1)
    }
}

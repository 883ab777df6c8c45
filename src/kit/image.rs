//! Pictures from PCX, BMP, PNG and JPEG files.

use std::io::{self, Cursor};

use image::{ImageFormat, ImageReader, Limits, imageops};

use super::canvas::{Canvas, Xy};
use super::quantize::{choose, levels, nearest, to_dac};

const PCX_SIGNATURE: u8 = 0x0A;

/// A rectangle of red, green and blue, top row first.
#[derive(Clone, PartialEq, Eq)]
pub struct Image(pub(super) image::RgbImage);

/// Why a file is not an [`Image`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ImageError(String);

fn failed(cause: impl ToString) -> ImageError {
    ImageError(cause.to_string())
}

fn refused(error: image::ImageError) -> ImageError {
    match error {
        image::ImageError::Limits(_) => {
            failed("it is larger than the limit of 16,384 pixels a side or 512 MB")
        }
        other => failed(other),
    }
}

impl Image {
    /// The longest side.
    pub const MAX_SIDE: u32 = 16_384;

    /// From the colour at each place.
    pub fn from_fn(width: u32, height: u32, mut color: impl FnMut(u32, u32) -> [u8; 3]) -> Image {
        Image(image::RgbImage::from_fn(width.max(1), height.max(1), |x, y| color(x, y).into()))
    }

    /// Reads a file of any of the four kinds. The contents tell which. Transparency is ignored.
    pub fn decode(file: &[u8]) -> Result<Image, ImageError> {
        if file.first() == Some(&PCX_SIGNATURE) {
            return decode_pcx(file);
        }
        let format = image::guess_format(file).ok().filter(ImageFormat::reading_enabled);
        let mut reader = ImageReader::with_format(
            Cursor::new(file),
            format.ok_or(failed("it is not a PCX, BMP, PNG or JPEG file"))?,
        );
        reader.limits(limits());
        Ok(Image(reader.decode().map_err(refused)?.into_rgb8()))
    }

    /// The width and height.
    pub fn size(&self) -> (u32, u32) {
        self.0.dimensions()
    }

    /// Every pixel, row by row.
    pub fn pixels(&self) -> &[[u8; 3]] {
        self.0.as_raw().as_chunks().0
    }

    /// The middle of the picture, `shape` times as wide as it is tall, in `size` pixels and some palette entries.
    /// The colours for those come with it, in the DAC's six bits.
    pub fn indexed(&self, shape: f32, size: Xy, entries: std::ops::Range<u8>) -> (Canvas, Vec<[u8; 3]>) {
        let (width, height) = (self.0.width() as f32, self.0.height() as f32);
        let (kept_width, kept_height) =
            (width.min(height * shape).max(1.0), height.min(width / shape).max(1.0));
        let (left, top) = ((width - kept_width) / 2.0, (height - kept_height) / 2.0);
        let kept =
            imageops::crop_imm(&self.0, left as u32, top as u32, kept_width as u32, kept_height as u32);
        let small = imageops::resize(&*kept, size.0 as u32, size.1 as u32, imageops::FilterType::Triangle);
        let samples: Vec<_> = small.pixels().map(|pixel| (levels(pixel.0), 1.0)).collect();
        let colors = choose(&samples, entries.len());
        let entry = |x, y| entries.start + nearest(&colors, samples[(y * size.0 + x) as usize].0) as u8;
        (Canvas::from_fn(size.0, size.1, entry), colors.into_iter().map(to_dac).collect())
    }

    /// The picture as a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        let mut file = Cursor::new(Vec::new());
        self.0.write_to(&mut file, ImageFormat::Png).expect("any RGB picture can be a PNG in memory");
        file.into_inner()
    }
}

fn limits() -> Limits {
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(Image::MAX_SIDE), Some(Image::MAX_SIDE));
    limits
}

fn decode_pcx(file: &[u8]) -> Result<Image, ImageError> {
    let explain = |error: io::Error| match error.kind() {
        io::ErrorKind::UnexpectedEof => failed("it is cut off"),
        _ => failed(error),
    };
    let reader = pcx::Reader::from_mem(file).map_err(explain)?;
    let (width, height) = (u32::from(reader.width()), u32::from(reader.height()));
    // Two bytes make a run of at most 63, and a byte is at most eight pixels.
    if u64::from(width * height) > 252 * file.len() as u64 {
        return Err(failed(format!("{width}x{height} is more pixels than it can hold")));
    }
    limits().check_dimensions(width, height).map_err(refused)?;
    limits().reserve_buffer(width, height, image::ColorType::Rgb8).map_err(refused)?;
    pcx_pixels(reader).map(Image).map_err(explain)
}

fn pcx_pixels(mut reader: pcx::Reader<Cursor<&[u8]>>) -> io::Result<image::RgbImage> {
    let mut image = image::RgbImage::new(reader.width().into(), reader.height().into());
    if !reader.is_paletted() {
        return reader.read_rgb_pixels(&mut image).map(|()| image);
    }
    // With a palette, `read_rgb_pixels` would pass over the rows that the file lacks.
    let (mut palette, mut entries) = ([[0; 3]; 256], vec![0; reader.width().into()]);
    reader.get_palette(palette.as_flattened_mut())?;
    for row in image.rows_mut() {
        reader.next_row_paletted(&mut entries)?;
        row.zip(&entries).for_each(|(pixel, &entry)| pixel.0 = palette[usize::from(entry)]);
    }
    Ok(image)
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Image({}x{})", self.0.width(), self.0.height())
    }
}

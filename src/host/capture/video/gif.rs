//! Animated GIF.

use std::io;
use std::iter::repeat_n;

use foldhash::HashMap;

use super::Encoder;
use super::patch::Patch;
use crate::Time;
use crate::capture::picture::rgb_bytes;
use crate::capture::scaler::Size;
use crate::capture::{Output, Picture};

/// Delays are in hundredths of a second, and browsers slow down any that is shorter than two.
const DELAY: u16 = 2;
pub const PERIOD: Time = Time::from_millis(10 * DELAY as u64);
/// How coarsely a patch is sampled, if raster bars have given it more than 256 colours, to choose them.
const QUANTISER_SPEED: i32 = 10;

struct Gif {
    encoder: gif::Encoder<Output>,
    shown: Option<Picture>,
}

fn gif_error(error: gif::EncodingError) -> io::Error {
    match error {
        gif::EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}

pub fn open(output: Output, size: Size) -> io::Result<Box<dyn Encoder>> {
    let mut encoder = gif::Encoder::new(output, size.0 as u16, size.1 as u16, &[]).map_err(gif_error)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(gif_error)?;
    Ok(Box::new(Gif { encoder, shown: None }))
}

/// Pixels as indices into a palette. Where scaling has blended some inks into more than 256 colours, the inks
/// stay exact and each blend becomes the nearest of them. Gives nothing if there are more and no inks.
fn indexed(pixels: &[u32], inks: Option<Vec<u32>>) -> Option<(Vec<u8>, Vec<u32>)> {
    let (mut colors, mut numbers) = (Vec::new(), HashMap::default());
    let mut number_of = |color: u32| {
        *numbers.entry(color).or_insert_with(|| {
            colors.push(color);
            colors.len() - 1
        })
    };
    let runs: Vec<(usize, usize)> =
        pixels.chunk_by(u32::eq).map(|run| (number_of(run[0]), run.len())).collect();
    let (places, palette): (Vec<u8>, _) = match inks {
        _ if colors.len() <= 256 => ((0..=u8::MAX).collect(), colors),
        Some(inks) => (colors.iter().map(|&color| nearest(&inks, color)).collect(), inks),
        None => return None,
    };
    let mut indices = Vec::with_capacity(pixels.len());
    runs.into_iter().for_each(|(number, length)| indices.extend(repeat_n(places[number], length)));
    Some((indices, palette))
}

fn nearest(inks: &[u32], color: u32) -> u8 {
    let error = |ink: u32| {
        [0, 8, 16].map(|shift| u32::from(((ink >> shift) as u8).abs_diff((color >> shift) as u8)).pow(2))
    };
    // The index rides in the low byte, so that this is one search for the least number.
    (0..).zip(inks).map(|(index, &ink)| error(ink).iter().sum::<u32>() << 8 | index).min().unwrap_or(0) as u8
}

impl Encoder for Gif {
    fn write(&mut self, picture: Picture, slots: u16) -> io::Result<()> {
        let inks = picture.inks.clone();
        let patch = Patch::between(&mut self.shown, picture);
        let (width, height) = (patch.width as u16, patch.height as u16);
        let frame = gif::Frame {
            left: patch.left as u16,
            top: patch.top as u16,
            delay: DELAY * slots,
            dispose: gif::DisposalMethod::Keep,
            ..match indexed(&patch.colors, inks) {
                Some((indices, palette)) => {
                    gif::Frame::from_palette_pixels(width, height, indices, rgb_bytes(&palette), None)
                }
                None => gif::Frame::from_rgb_speed(width, height, &rgb_bytes(&patch.colors), QUANTISER_SPEED),
            }
        };
        self.encoder.write_frame(&frame).map_err(gif_error)
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        self.encoder.into_inner().map_err(gif_error)?.finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inks_stay_exact_among_too_many_blends() {
        let greys: Vec<u32> = (0..256).map(|level| level * 0x01_0101).collect();
        // Each of these is a grey with a little more blue.
        let pixels: Vec<u32> =
            greys.iter().copied().chain(greys[..255].iter().map(|grey| grey + 1)).collect();
        let (indices, palette) = indexed(&pixels, Some(greys.clone())).unwrap();
        let shown: Vec<u32> = indices.into_iter().map(|index| palette[usize::from(index)]).collect();
        assert_eq!(shown, [&greys[..], &greys[..255]].concat());
        assert_eq!(indexed(&pixels, None), None);
    }
}

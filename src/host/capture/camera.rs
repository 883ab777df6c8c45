//! From a frame to a picture.

use super::Picture;
use super::scaler::{Scaler, Size};
use crate::{Frame, Rgb};

/// A monitor picture at scale 1.
pub(in crate::host) const MONITOR: Size = (320, 240);

/// The three ways to see a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum PictureKind {
    /// 4:3, as the monitor shows it
    #[default]
    Monitor,
    /// One pixel for each dot and scan line: 640x400 in mode 13h
    Scan,
    /// The mode's own pixels, 320x200 in mode 13h, with a palette if one can hold the frame
    Indexed,
}

/// Makes pictures of one kind.
pub struct Camera {
    pub(super) kind: PictureKind,
    scale: usize,
    scaler: Scaler,
    dots: Vec<u32>,
}

impl Camera {
    /// The largest [scale](Camera::with_scale).
    pub const MAX_SCALE: u8 = 16;

    /// A camera whose monitor pictures are 640x480.
    pub fn new(kind: PictureKind) -> Camera {
        Camera { kind, scale: 2, scaler: Scaler::default(), dots: Vec::new() }
    }

    /// Makes monitor pictures `scale` times 320x240, from 1 to [`Camera::MAX_SCALE`].
    pub fn with_scale(self, scale: u8) -> Camera {
        Camera { scale: scale.clamp(1, Camera::MAX_SCALE).into(), ..self }
    }

    pub(super) fn size_of(&self, frame: &Frame) -> Size {
        match self.kind {
            PictureKind::Monitor => (MONITOR.0 * self.scale, MONITOR.1 * self.scale),
            PictureKind::Scan => frame.dots(),
            PictureKind::Indexed => frame.size(),
        }
    }

    /// The picture of a frame.
    pub fn take(&mut self, frame: &Frame) -> Picture {
        self.take_at(frame, self.size_of(frame))
    }

    /// The picture, stretched if need be to a size that some other mode set.
    pub(super) fn take_at(&mut self, frame: &Frame, size: Size) -> Picture {
        frame.render(&mut self.dots);
        if self.kind == PictureKind::Indexed && size == frame.size() {
            return self.own_pixels(frame);
        }
        let mut colors = vec![0; size.0 * size.1];
        self.scaler.scale(&self.dots, frame.dots(), colors.chunks_mut(size.0), size);
        let inks = frame.has_one_palette().then(|| frame.palette().map(Rgb::packed).into());
        Picture { size, colors, indexed: None, inks }
    }

    /// The palette serves unless the beam met one index with two colours.
    fn own_pixels(&self, frame: &Frame) -> Picture {
        let (colors, indices) = (frame.pixels_of(&self.dots), frame.indices());
        let mut palette = frame.palette().map(Rgb::packed).to_vec();
        indices.iter().zip(&colors).for_each(|(&index, &color)| palette[usize::from(index)] = color);
        let serves = indices.iter().zip(&colors).all(|(&index, &color)| palette[usize::from(index)] == color);
        Picture { size: frame.size(), colors, indexed: serves.then_some((indices, palette)), inks: None }
    }
}

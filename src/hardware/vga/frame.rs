//! A picture as the beam drew it.

use std::fmt;

use xxhash_rust::xxh3::Xxh3Default;

use super::raster::Timing;
use crate::time::Time;

/// A colour with eight bits each of red, green and blue.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rgb(pub u8, pub u8, pub u8);

impl Rgb {
    /// The colour that the DAC makes of three six-bit levels.
    ///
    /// ```
    /// use mode13::Rgb;
    /// assert_eq!(Rgb::from_dac([63, 21, 0]), Rgb(255, 85, 0));
    /// ```
    pub fn from_dac(levels: [u8; 3]) -> Rgb {
        let [red, green, blue] = levels.map(|level| ((u16::from(level & 63) * 255 + 31) / 63) as u8);
        Rgb(red, green, blue)
    }

    /// As `0x00RRGGBB`.
    pub const fn packed(self) -> u32 {
        u32::from_be_bytes([0, self.0, self.1, self.2])
    }

    /// From `0x00RRGGBB`.
    pub const fn from_packed(packed: u32) -> Rgb {
        let [_, red, green, blue] = packed.to_be_bytes();
        Rgb(red, green, blue)
    }
}

/// Everything between a DAC index and the colour on the glass.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Palette {
    pub colors: [Rgb; 256],
    pub mask: u8,
    pub blanked: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum PaletteChange {
    Color(u8, Rgb),
    Mask(u8),
    Blanked(bool),
}

impl Palette {
    fn color(&self, index: u8) -> Rgb {
        if self.blanked { Rgb::default() } else { self.colors[usize::from(index & self.mask)] }
    }

    fn table(&self) -> [u32; 256] {
        std::array::from_fn(|index| self.color(index as u8).packed())
    }

    fn apply(&mut self, change: PaletteChange) {
        match change {
            PaletteChange::Color(index, color) => self.colors[usize::from(index)] = color,
            PaletteChange::Mask(mask) => self.mask = mask,
            PaletteChange::Blanked(blanked) => self.blanked = blanked,
        }
    }
}

/// One whole sweep of the beam over the picture, with every change that was made on the way.
///
/// It has two grids. *Dots* are the beam's: 640x400 in mode 13h. *Pixels* are the mode's own: 320x200.
///
/// ```
/// use mode13::{Machine, Rgb, demos};
///
/// let mut machine = Machine::with_guest(demos::light::main);
/// machine.step_ticks(2)?;
/// let frame = machine.frame();
/// assert_eq!((frame.dots(), frame.size()), ((640, 400), (320, 200)));
/// assert_eq!((frame.index(160, 149), frame.color(160, 149)), (9, Rgb(85, 85, 255)));
/// # Ok::<(), mode13::Error>(())
/// ```
#[derive(Clone)]
pub struct Frame {
    pub(super) number: u64,
    pub(super) time: Time,
    /// As it was when the frame began.
    pub(crate) timing: Timing,
    pub(super) width: usize,
    pub(super) height: usize,
    /// Dots and lines to a pixel.
    pub(super) pixel: (usize, usize),
    /// The DAC index at each dot.
    pub(super) indices: Vec<u8>,
    /// The palette at the first dot, and then each change with the dot from which it shows.
    pub(super) palette: Palette,
    pub(super) changes: Vec<(usize, PaletteChange)>,
}

impl Frame {
    /// What a monitor shows before the first sweep.
    pub(super) fn dark() -> Frame {
        let (width, height) = (720, 400);
        Frame {
            number: 0,
            time: Time::ZERO,
            timing: Timing::TEXT,
            width,
            height,
            pixel: (1, 1),
            indices: vec![0; width * height],
            palette: Palette { colors: [Rgb::default(); 256], mask: 0xFF, blanked: false },
            changes: Vec::new(),
        }
    }

    /// Which frame this is. The first is 1; frame 0 is the dark screen at power-on.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// When the beam finished it.
    pub fn time(&self) -> Time {
        self.time
    }

    /// The width in dots and the height in scan lines.
    pub fn dots(&self) -> (usize, usize) {
        (self.width, self.height)
    }

    /// The width and height in the mode's own pixels.
    pub fn size(&self) -> (usize, usize) {
        (self.width.div_ceil(self.pixel.0), self.height.div_ceil(self.pixel.1))
    }

    /// The DAC index of a pixel: in mode 13h, the byte that was in video memory.
    ///
    /// # Panics
    /// If the pixel is outside [`Frame::size`].
    #[track_caller]
    pub fn index(&self, x: usize, y: usize) -> u8 {
        self.indices[self.position((x, y), self.pixel)]
    }

    /// The DAC index of every pixel, row by row.
    pub fn indices(&self) -> Vec<u8> {
        self.pixels_of(&self.indices)
    }

    /// Picks each pixel's first dot.
    pub(crate) fn pixels_of<T: Copy>(&self, dots: &[T]) -> Vec<T> {
        let mut pixels = Vec::with_capacity(self.size().0 * self.size().1);
        for line in dots.chunks(self.width).step_by(self.pixel.1) {
            pixels.extend(line.iter().step_by(self.pixel.0));
        }
        pixels
    }

    /// The colour of a pixel, at its first dot.
    ///
    /// # Panics
    /// If the pixel is outside [`Frame::size`].
    #[track_caller]
    pub fn color(&self, x: usize, y: usize) -> Rgb {
        self.color_at(self.position((x, y), self.pixel))
    }

    /// The colour at one dot of one scan line.
    ///
    /// # Panics
    /// If the dot is outside [`Frame::dots`].
    #[track_caller]
    pub fn color_at_dot(&self, dot: usize, line: usize) -> Rgb {
        self.color_at(self.position((dot, line), (1, 1)))
    }

    fn color_at(&self, position: usize) -> Rgb {
        self.sampler()(position)
    }

    /// Gives the colours of dots, which must be asked for in the beam's order.
    pub(crate) fn sampler(&self) -> impl FnMut(usize) -> Rgb {
        let (mut palette, mut changes) = (self.palette.clone(), self.changes.iter().peekable());
        move |position| {
            while let Some(&(_, change)) = changes.next_if(|&&(from, _)| from <= position) {
                palette.apply(change);
            }
            palette.color(self.indices[position])
        }
    }

    #[track_caller]
    fn position(&self, (x, y): (usize, usize), unit: (usize, usize)) -> usize {
        let (dot, line) = (x.saturating_mul(unit.0), y.saturating_mul(unit.1));
        assert!(dot < self.width && line < self.height, "({x}, {y}) is outside {self:?}");
        line * self.width + dot
    }

    /// Replaces the contents of `colors` with every dot as `0x00RRGGBB`, row by row.
    pub fn render(&self, colors: &mut Vec<u32>) {
        colors.resize(self.indices.len(), 0);
        let mut palette = self.palette.clone();
        let mut table = palette.table();
        let mut start = 0;
        for &(end, change) in &self.changes {
            self.render_run(start, &mut colors[start..end], &table);
            start = end;
            palette.apply(change);
            match change {
                PaletteChange::Color(index, _) if palette.mask == 0xFF => {
                    table[usize::from(index)] = palette.color(index).packed();
                }
                _ => table = palette.table(),
            }
        }
        self.render_run(start, &mut colors[start..], &table);
    }

    /// Renders dots that share a palette. Most modes show each line twice.
    fn render_run(&self, start: usize, colors: &mut [u32], table: &[u32; 256]) {
        let mut above: Option<(&[u8], &[u32])> = None;
        for (indices, row) in self.indices[start..].chunks(self.width).zip(colors.chunks_mut(self.width)) {
            match above {
                Some((same, rendered)) if same == indices => row.copy_from_slice(&rendered[..row.len()]),
                _ => {
                    row.iter_mut().zip(indices).for_each(|(color, &index)| *color = table[usize::from(index)])
                }
            }
            above = Some((indices, row));
        }
    }

    /// The colours of the DAC's entries as the beam started the frame.
    pub fn palette(&self) -> [Rgb; 256] {
        self.palette.table().map(Rgb::from_packed)
    }

    /// Whether no colour changed while the beam drew it.
    #[cfg(feature = "capture")]
    pub(crate) fn has_one_palette(&self) -> bool {
        self.changes.is_empty()
    }

    /// A hash of the size and of every dot's colour, the same on every host and in every release.
    pub fn hash(&self) -> u64 {
        let mut colors = Vec::new();
        self.render(&mut colors);
        let mut hasher = Xxh3Default::new();
        hasher.update(&(self.width as u32).to_le_bytes());
        for row in colors.chunks(self.width) {
            hasher.update(&row.iter().flat_map(|color| color.to_le_bytes()).collect::<Vec<u8>>());
        }
        hasher.digest()
    }

    /// Whether the two were drawn from the same indices and palettes. Much quicker than rendering both.
    #[cfg(feature = "capture")]
    pub(crate) fn is_drawn_like(&self, other: &Frame) -> bool {
        (self.width, self.pixel) == (other.width, other.pixel)
            && self.palette == other.palette
            && self.changes == other.changes
            && self.indices == other.indices
    }
}

impl fmt::Debug for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (width, height) = self.size();
        write!(f, "frame {} ({width}x{height} pixels, {}x{} dots)", self.number, self.width, self.height)
    }
}

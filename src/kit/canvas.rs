//! Pictures in the guest's own memory: back buffers, tiles and sprites.
//!
//! ```
//! use mode13::kit::canvas::Canvas;
//!
//! let arrow = Canvas::from_art(".#.\n###", &[('#', 14)]);
//! let mut buffer = Canvas::new(4, 2);
//! buffer.fill((0, 0), (4, 2), 1);
//! buffer.sprite((2, 0), &arrow);
//! assert_eq!(buffer.pixels(), [1, 1, 1, 14, 1, 1, 14, 14]);
//! ```

use std::ops::Range;

use super::graphics::points_between;

/// A place or a size: across, and down.
pub type Xy = (i32, i32);

// What drawing is declared to take. All are estimates.
const ROW_CLOCKS: u64 = 12;
const POINT_CLOCKS: u64 = 10;
const TESTED_PIXEL_CLOCKS: u64 = 4;

/// A rectangle of palette entries. Whatever is drawn outside it is left out.
#[derive(Clone, Debug)]
pub struct Canvas {
    size: Xy,
    pixels: Vec<u8>,
    clocks: u64,
    /// Nothing is drawn from this row down.
    limit: i32,
}

impl Canvas {
    /// The entry that a sprite leaves undrawn.
    pub const CLEAR: u8 = 0;

    /// A clear canvas.
    pub fn new(width: i32, height: i32) -> Canvas {
        Canvas::from_fn(width, height, |_, _| Canvas::CLEAR)
    }

    /// From the entry at each place.
    pub fn from_fn(width: i32, height: i32, mut entry: impl FnMut(i32, i32) -> u8) -> Canvas {
        let mut pixels = Vec::new();
        (0..height).for_each(|y| pixels.extend((0..width).map(|x| entry(x, y))));
        Canvas { size: (width.max(0), height.max(0)), pixels, clocks: 0, limit: height.max(0) }
    }

    /// From a word of text for each row. Characters that the legend lacks are clear.
    pub fn from_art(art: &str, legend: &[(char, u8)]) -> Canvas {
        let rows: Vec<Vec<char>> = art.split_whitespace().map(|row| row.chars().collect()).collect();
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        Canvas::from_fn(width as i32, rows.len() as i32, |x, y| {
            let known = legend.iter().find(|(sign, _)| rows[y as usize].get(x as usize) == Some(sign));
            known.map_or(Canvas::CLEAR, |&(_, entry)| entry)
        })
    }

    /// The width and height.
    pub fn size(&self) -> Xy {
        self.size
    }

    /// Every pixel, row by row.
    pub fn pixels(&self) -> &[u8] {
        &self.pixels
    }

    /// The same, to draw on at no declared cost.
    pub fn pixels_mut(&mut self) -> &mut [u8] {
        &mut self.pixels
    }

    /// The clocks that drawing has taken since the last call, for [`Pc::work`](crate::guest::Pc::work).
    pub fn take_clocks(&mut self) -> u64 {
        std::mem::take(&mut self.clocks)
    }

    /// Draws with the rows from `limit` down kept as they are, as for a view over an instrument panel.
    pub fn above(&mut self, limit: i32, draw: impl FnOnce(&mut Canvas)) {
        let before = self.limit;
        self.limit = limit.clamp(0, before);
        draw(self);
        self.limit = before;
    }

    fn index(&self, (x, y): Xy) -> Option<usize> {
        ((0..self.size.0).contains(&x) && (0..self.size.1).contains(&y))
            .then(|| (y * self.size.0 + x) as usize)
    }

    /// A pixel. Outside the canvas it is clear.
    pub fn get(&self, at: Xy) -> u8 {
        self.index(at).map_or(Canvas::CLEAR, |index| self.pixels[index])
    }

    /// Sets a pixel.
    pub fn plot(&mut self, at: Xy, entry: u8) {
        self.clocks += POINT_CLOCKS;
        if let Some(index) = self.index(at).filter(|_| at.1 < self.limit) {
            self.pixels[index] = entry;
        }
    }

    /// Draws a line, both ends included.
    pub fn line(&mut self, from: Xy, to: Xy, entry: u8) {
        points_between(from, to).for_each(|at| self.plot(at, entry));
    }

    /// Calls `draw` with each row of a rectangle that is on the canvas, and with where in the rectangle that is.
    fn rows(
        &mut self,
        at: Xy,
        size: Xy,
        clocks_for_four: u64,
        mut draw: impl FnMut(&mut [u8], usize, usize),
    ) {
        let inside = |start: i32, length: i32, limit: i32| -> Range<usize> {
            start.clamp(0, limit) as usize..start.saturating_add(length).clamp(0, limit) as usize
        };
        let columns = inside(at.0, size.0, self.size.0);
        for y in inside(at.1, size.1, self.limit).filter(|_| !columns.is_empty()) {
            let row = &mut self.pixels[y * self.size.0 as usize..][columns.clone()];
            draw(row, (columns.start as i32 - at.0) as usize, (y as i32 - at.1) as usize);
            self.clocks += ROW_CLOCKS + clocks_for_four * columns.len().div_ceil(4) as u64;
        }
    }

    /// Fills a rectangle.
    pub fn fill(&mut self, at: Xy, size: Xy, entry: u8) {
        self.rows(at, size, 2, |row, _, _| row.fill(entry));
    }

    /// Draws a rectangle's edge.
    pub fn outline(&mut self, (left, top): Xy, (width, height): Xy, entry: u8) {
        for (at, size) in [
            ((left, top), (width, 1)),
            ((left, top + height - 1), (width, 1)),
            ((left, top), (1, height)),
            ((left + width - 1, top), (1, height)),
        ] {
            self.fill(at, size, entry);
        }
    }

    /// Takes each pixel of a rectangle through a table, which is how a palette shows tinted glass.
    pub fn recolor(&mut self, at: Xy, size: Xy, table: &[u8; 256]) {
        self.rows(at, size, 4 * TESTED_PIXEL_CLOCKS, |row, _, _| {
            row.iter_mut().for_each(|pixel| *pixel = table[usize::from(*pixel)])
        });
    }

    fn row_from(&self, x: usize, y: usize) -> &[u8] {
        &self.pixels[y * self.size.0 as usize + x..]
    }

    /// Draws all of another canvas.
    pub fn copy(&mut self, at: Xy, picture: &Canvas) {
        self.rows(at, picture.size, 3, |row, x, y| row.copy_from_slice(&picture.row_from(x, y)[..row.len()]));
    }

    /// The same, with each pixel a whole number of times as wide and as tall.
    pub fn enlarge(&mut self, at: Xy, picture: &Canvas, (wide, tall): Xy) {
        self.rows(at, (picture.size.0 * wide, picture.size.1 * tall), 3, |row, left, y| {
            let source = picture.row_from(0, y / tall as usize);
            match wide {
                1 => row.copy_from_slice(&source[left..][..row.len()]),
                _ => (left as u32..)
                    .zip(row)
                    .for_each(|(x, pixel)| *pixel = source[(x / wide as u32) as usize]),
            }
        });
    }

    /// Draws another canvas, but for its clear pixels.
    pub fn sprite(&mut self, at: Xy, sprite: &Canvas) {
        self.rows(at, sprite.size, 4 * TESTED_PIXEL_CLOCKS, |row, x, y| {
            let pairs = row.iter_mut().zip(sprite.row_from(x, y));
            pairs.filter(|(_, entry)| **entry != Canvas::CLEAR).for_each(|(pixel, &entry)| *pixel = entry);
        });
    }
}

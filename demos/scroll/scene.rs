//! What one frame shows, in the world's coordinates. Both methods of scrolling draw from this.

use mode13::kit::canvas::{Canvas, Xy};
use mode13::kit::graphics;

use super::art::{Art, Look};
use super::land::Land;

/// The view's width.
pub const WIDTH: i32 = graphics::WIDTH;
/// The view's height, which leaves room for the status line.
pub const HEIGHT: i32 = graphics::HEIGHT - 12;

// What drawing is declared to take: starting a row, copying four pixels, and testing and storing one.
pub const ROW_CLOCKS: u64 = 12;
pub const COPY_CLOCKS: u64 = 3;
pub const TEST_CLOCKS: u64 = 4;

pub struct Scene<'a> {
    pub land: &'a Land,
    pub art: &'a Art,
    /// The view's top left corner.
    pub camera: Xy,
    /// Those that are at least partly in view, furthest first.
    pub figures: Vec<Figure>,
}

impl Scene<'_> {
    pub fn view(&self) -> Area {
        Area::new(self.camera, (WIDTH, HEIGHT))
    }

    /// A picture of any part of the scene.
    pub fn picture(&self, area: Area) -> (Canvas, u64) {
        let (width, height) = area.size();
        let (mut picture, mut clocks) = (Canvas::new(width, height), 0);
        for (y, mut row) in (area.top..).zip(picture.pixels_mut().chunks_mut(width as usize)) {
            while !row.is_empty() {
                let source = self.land.row(area.right - row.len() as i32, y);
                let (part, rest) = row.split_at_mut(source.len().min(row.len()));
                part.copy_from_slice(&source[..part.len()]);
                clocks += ROW_CLOCKS + COPY_CLOCKS * part.len().div_ceil(4) as u64;
                row = rest;
            }
        }
        for Figure { sprite, area: place } in &self.figures {
            picture.sprite((place.left - area.left, place.top - area.top), self.art.sprite(*sprite));
        }
        clocks += picture.take_clocks() + ROW_CLOCKS * self.figures.len() as u64;
        (picture, clocks)
    }
}

/// A sprite in its place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Figure {
    pub sprite: usize,
    pub area: Area,
}

impl Figure {
    pub fn standing(art: &Art, look: Look, (x, y): Xy) -> Figure {
        let sprite = art.find(look);
        let (width, height) = art.sprite(sprite).size();
        Figure { sprite, area: Area::new((x - width / 2, y + 2 - height), (width, height)) }
    }
}

/// A rectangle, which ends just before `right` and `bottom`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Area {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Area {
    pub fn new((left, top): Xy, (width, height): Xy) -> Area {
        Area { left, top, right: left + width, bottom: top + height }
    }

    pub fn size(self) -> Xy {
        (self.right - self.left, self.bottom - self.top)
    }

    pub fn pixels(self) -> i32 {
        self.size().0.max(0) * self.size().1.max(0)
    }

    pub fn overlaps(self, other: Area) -> bool {
        self.within(other).pixels() > 0
    }

    pub fn within(self, other: Area) -> Area {
        Area {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        }
    }

    /// The smallest area that holds both.
    pub fn joined(self, other: Area) -> Area {
        Area {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }
}

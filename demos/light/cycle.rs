//! How a light cycle moves.

use mode13::kit::graphics::{HEIGHT, WIDTH};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heading {
    North,
    East,
    South,
    West,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cycle {
    pub x: i32,
    pub y: i32,
    pub heading: Heading,
}

impl Cycle {
    pub fn turned_right(self) -> Cycle {
        let heading = match self.heading {
            Heading::North => Heading::East,
            Heading::East => Heading::South,
            Heading::South => Heading::West,
            Heading::West => Heading::North,
        };
        Cycle { heading, ..self }
    }

    pub fn turned_left(self) -> Cycle {
        self.turned_right().turned_right().turned_right()
    }

    /// One pixel on. Off one edge of the screen is on at the other.
    pub fn moved(self) -> Cycle {
        let (east, south) = match self.heading {
            Heading::North => (0, -1),
            Heading::East => (1, 0),
            Heading::South => (0, 1),
            Heading::West => (-1, 0),
        };
        Cycle { x: (self.x + east).rem_euclid(WIDTH), y: (self.y + south).rem_euclid(HEIGHT), ..self }
    }

    pub fn place(self) -> (i32, i32) {
        (self.x, self.y)
    }
}

//! Lettering that can be read over any picture.

use mode13::guest::Pc;
use mode13::kit::canvas::{Canvas, Xy};
use mode13::kit::font::Font;
use mode13::kit::graphics::WIDTH;

use crate::demos::flight::art::colors::BLACK;

pub struct Pen(Font);

pub struct Pens {
    pub large: Pen,
    pub tiny: Pen,
}

impl Pens {
    pub fn load(pc: &mut Pc) -> Pens {
        Pens { large: Pen(Font::load(pc)), tiny: Pen(Font::tiny()) }
    }
}

impl Pen {
    /// With a shadow.
    pub fn write(&self, screen: &mut Canvas, (x, y): Xy, color: u8, text: &str) {
        self.0.write(screen, (x + 1, y + 1), BLACK, text);
        self.0.write(screen, (x, y), color, text);
    }

    pub fn write_around(&self, screen: &mut Canvas, (middle, y): Xy, color: u8, text: &str) {
        self.write(screen, (middle - self.0.width(text) / 2, y), color, text);
    }

    pub fn centre(&self, screen: &mut Canvas, y: i32, color: u8, text: &str) {
        self.write_around(screen, (WIDTH / 2, y), color, text);
    }

    /// Lines as far as they have been typed after this many seconds.
    pub fn type_out(
        &self,
        screen: &mut Canvas,
        (x, top): Xy,
        color: u8,
        lines: &[impl AsRef<str>],
        seconds: f64,
    ) {
        const LETTERS_A_SECOND: f64 = 45.0;
        let mut left = (seconds * LETTERS_A_SECOND) as usize;
        for (y, line) in (top..).step_by(10).zip(lines) {
            let typed: String = line.as_ref().chars().take(left).collect();
            left -= typed.chars().count();
            self.write(screen, (x, y), color, &typed);
        }
    }
}

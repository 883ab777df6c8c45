//! The status line: the coins, the method, and what the method costs.

use mode13::guest::Pc;
use mode13::kit::canvas::Canvas;
use mode13::kit::font::Font;
use mode13::kit::graphics;

use super::art::{Art, Look};
use super::colors::{EDGE, Ramp, WHITE};
use super::scene::{HEIGHT, WIDTH};
use super::world::World;

/// What the frames since the last reading add up to.
#[derive(Default)]
struct Totals {
    frames: f64,
    seconds: f64,
    drawing: f64,
}

pub struct Status {
    font: Font,
    method: &'static str,
    totals: Totals,
    reading: String,
    /// The coins and the reading that are on the screen.
    shown: Option<(usize, String)>,
}

impl Status {
    pub fn new(pc: &mut Pc, method: &'static str) -> Status {
        Status {
            font: Font::load(pc),
            method,
            totals: Totals::default(),
            reading: String::new(),
            shown: None,
        }
    }

    /// Takes how long a frame lasted and how much of that went on drawing. The first has no length.
    pub fn count_frame(&mut self, seconds: f64, drawing: f64) {
        let totals = &mut self.totals;
        if seconds > 0.0 {
            totals.frames += 1.0;
            totals.seconds += seconds;
            totals.drawing += drawing;
        }
        if totals.seconds >= 1.0 {
            let Totals { frames, seconds, drawing } = std::mem::take(totals);
            self.reading = format!("{:2.0} fps {:2.0}% draw", frames / seconds, 100.0 * drawing / seconds);
        }
    }

    /// The line, if it has changed.
    pub fn redraw(&mut self, pc: &mut Pc, world: &World, art: &Art, paused: bool) -> Option<Canvas> {
        let reading = if paused { "PAUSED" } else { &self.reading };
        let news = Some((world.coins, reading.to_string()));
        if self.shown == news {
            return None;
        }
        self.shown = news;
        let coins = match world.coins == world.all_coins {
            true => "ALL!".to_string(),
            false => format!("{}/{}", world.coins, world.all_coins),
        };
        let mut line = Canvas::new(WIDTH, graphics::HEIGHT - HEIGHT);
        line.fill((0, 0), line.size(), EDGE);
        line.sprite((1, 1), art.sprite(art.find(Look::Coin(0))));
        self.font.write(&mut line, (13, 3), Ramp::Gold.shade(7), &coins);
        self.font.write(&mut line, (74, 3), Ramp::Blue.shade(7), self.method);
        self.font.write(&mut line, (146, 3), WHITE, reading);
        for (top, hint) in [(1, "ARROWS WALK"), (7, "H SWITCHES")] {
            Font::tiny().write(&mut line, (275, top), Ramp::Stone.shade(4), hint);
        }
        pc.work(line.take_clocks());
        Some(line)
    }
}

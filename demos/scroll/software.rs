//! Scrolling with no help from the card: draw the whole view in memory, and copy all of it.
//!
//! The buffer is larger than the view by one sprite each way, and the view is in its bottom right corner.
//! What sticks out on the right wraps into the next row's left margin, and what sticks out below wraps
//! into the top one. So one margin serves both sides, and nothing is ever clipped.

use mode13::guest::Pc;
use mode13::kit::canvas::{Canvas, Xy};
use mode13::kit::graphics::SCREEN;
use mode13::kit::video;

use super::Method;
use super::art::{TALLEST, WIDEST};
use super::land::TILE;
use super::scene::{COPY_CLOCKS, HEIGHT, ROW_CLOCKS, Scene, TEST_CLOCKS, WIDTH};

const STRIDE: i32 = WIDTH + WIDEST;
const ROWS: i32 = HEIGHT + TALLEST;

pub struct Software {
    buffer: Vec<u8>,
}

impl Software {
    pub fn open(pc: &mut Pc) -> Software {
        video::set_mode(pc, video::MODE_13H);
        // The last row needs one more to wrap into.
        Software { buffer: vec![0; (STRIDE * (ROWS + 1)) as usize] }
    }

    /// The buffer from a place in the view on. The place may be up to a sprite outside it.
    fn starting_at(&mut self, (x, y): Xy) -> &mut [u8] {
        &mut self.buffer[((y + TALLEST) % ROWS * STRIDE + x + WIDEST) as usize..]
    }
}

impl Method for Software {
    fn name(&self) -> &'static str {
        "SOFTWARE"
    }

    fn draw(&mut self, pc: &mut Pc, scene: &Scene) {
        let ((left, top), mut clocks) = (scene.camera, 0);
        for y in -(top % TILE)..HEIGHT {
            for x in (-(left % TILE)..WIDTH).step_by(TILE as usize) {
                self.starting_at((x, y))[..TILE as usize].copy_from_slice(scene.land.row(left + x, top + y));
                clocks += ROW_CLOCKS + COPY_CLOCKS * TILE as u64 / 4;
            }
        }
        for figure in &scene.figures {
            let sprite = scene.art.sprite(figure.sprite);
            for (y, row) in (figure.area.top - top..).zip(sprite.pixels().chunks(sprite.size().0 as usize)) {
                let pairs = self.starting_at((figure.area.left - left, y)).iter_mut().zip(row);
                pairs.filter(|(_, new)| **new != Canvas::CLEAR).for_each(|(pixel, &new)| *pixel = new);
                clocks += ROW_CLOCKS + TEST_CLOCKS * row.len() as u64;
            }
        }
        pc.work(clocks);
    }

    fn show(&mut self, pc: &mut Pc) {
        for y in 0..HEIGHT {
            pc.work(ROW_CLOCKS);
            pc.write_bytes(SCREEN + (y * WIDTH) as u32, &self.starting_at((0, y))[..WIDTH as usize]);
        }
    }

    fn show_status(&mut self, pc: &mut Pc, status: &Canvas) {
        pc.write_bytes(SCREEN + (HEIGHT * WIDTH) as u32, status.pixels());
    }
}

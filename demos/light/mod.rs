//! LIGHT, after listing 2-2 of André LaMothe's *Black Art of 3D Game Programming*: an event loop that
//! runs on whether there is input or not. A turns left, S turns right and Q quits.

mod cycle;
mod duel;
mod rival;
mod tally;

use cycle::{Cycle, Heading};
use mode13::guest::Pc;
use mode13::kit::{clock, graphics, keys, video};

use super::arguments::Syntax;

const SYNTAX: Syntax = Syntax { switches: &["--rival"], ..Syntax::new("light [--rival]") };
const WHITE: u8 = 15;
const LIGHT_BLUE: u8 = 9;
const GRID_STEP: usize = 20;
const START: Cycle = Cycle { x: 160, y: 150, heading: Heading::North };

/// Rides alone, or with `--rival` against the computer.
pub fn main(pc: &mut Pc) {
    let has_rival = SYNTAX.read_switches(pc);
    video::set_mode(pc, video::MODE_13H);
    if has_rival {
        duel::play(pc)
    } else {
        ride(pc)
    }
    video::set_mode(pc, video::TEXT);
}

fn ride(pc: &mut Pc) {
    draw_grid(pc, WHITE);
    let mut player = START;
    let mut done = false;
    while !done {
        done = !steer(pc, &mut player);
        player = player.moved();
        graphics::set_pixel(pc, player.x, player.y, LIGHT_BLUE);
        clock::delay(pc, 1);
    }
}

/// Acts on one key if there is one. Returns false if the player wants to quit.
fn steer(pc: &mut Pc, player: &mut Cycle) -> bool {
    match keys::poll(pc).map(|key| key.character().to_ascii_lowercase()) {
        Some('a') => *player = player.turned_left(),
        Some('s') => *player = player.turned_right(),
        Some('q') => return false,
        _ => {}
    }
    true
}

fn draw_grid(pc: &mut Pc, color: u8) {
    for x in (0..320).step_by(GRID_STEP) {
        graphics::line(pc, (x, 0), (x, 199), color);
    }
    for y in (0..200).step_by(GRID_STEP) {
        graphics::line(pc, (0, y), (319, y), color);
    }
}

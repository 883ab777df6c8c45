//! The computer's rider. It sees a short way along three lines, like a person in a hurry, so it can be
//! lured into a dead end.

use mode13::guest::Pc;
use mode13::kit::Rand;
use mode13::kit::graphics::{HEIGHT, WIDTH};

use super::cycle::Cycle;
use super::duel::is_trail;

const SIGHT: usize = 40;
/// It dodges when a trail is this close.
const NERVE: usize = 4;
/// On one tick in this many it thinks about cutting the player off.
const WHIM: u16 = 12;
/// It aims this far in front of the player.
const LEAD: usize = 24;

pub fn steer(pc: &mut Pc, rand: &mut Rand, rival: Cycle, player: Cycle) -> Cycle {
    let threatened = room(pc, rival) < NERVE;
    if !threatened && !rand.rand().is_multiple_of(WHIM) {
        return rival;
    }
    let target = ahead(player, LEAD);
    let choices = [rival, rival.turned_left(), rival.turned_right()];
    let merit = |choice: &Cycle| (room(pc, *choice), -distance(ahead(*choice, NERVE), target));
    choices.into_iter().max_by_key(merit).unwrap_or(rival)
}

/// How far a cycle can go before it meets a trail.
fn room(pc: &mut Pc, mut cycle: Cycle) -> usize {
    let clear = |_: &usize| {
        cycle = cycle.moved();
        !is_trail(pc, cycle)
    };
    (0..SIGHT).take_while(clear).count()
}

fn ahead(cycle: Cycle, pixels: usize) -> Cycle {
    (0..pixels).fold(cycle, |cycle, _| cycle.moved())
}

fn distance(a: Cycle, b: Cycle) -> i32 {
    let round = |apart: i32, size: i32| apart.abs().min(size - apart.abs());
    round(a.x - b.x, WIDTH) + round(a.y - b.y, HEIGHT)
}

//! A sprite that is meant to move 100 pixels a second, in a game that some machines cannot keep up with.

use super::findings::{Findings, Table, Verdict};
use super::{Experiment, measure, start};
use crate::guest::Pc;
use crate::kit::timer::Timer;
use crate::kit::{graphics, video};
use crate::lab::millis;
use crate::{Error, Machine, Profile};

pub const EXPERIMENT: Experiment = Experiment {
    name: "motion",
    claim: "Motion by elapsed time has the same speed at any frame rate, and motion by frames has not.",
    run,
};

const SPEED: u32 = 100;
const WORK: u64 = 1_000_000;
/// The game's clock, which each of the frame rates divides.
const CLOCK_HZ: u32 = 600;

fn game(pc: &mut Pc, rate: u32, by_time: bool) {
    video::set_mode(pc, video::MODE_13H);
    let clock = pc.share(0);
    Timer::install(pc).every(pc, CLOCK_HZ, move |pc| pc[clock] += 1);
    let mut x = 0;
    for frame in 1.. {
        let began = pc[clock];
        pc.work(WORK);
        graphics::set_pixel(pc, x, 0, 0);
        x = if by_time { SPEED * pc[clock] / CLOCK_HZ } else { SPEED * frame / rate } as i32;
        graphics::set_pixel(pc, x, 0, 15);
        pc.wait_until(|pc| pc[clock] - began >= CLOCK_HZ / rate);
    }
}

/// Runs until the sprite has just moved, and gives the time and its place on the screen.
fn sighting(machine: &mut Machine) -> Result<(f64, f64), Error> {
    let place = |machine: &mut Machine| machine.frame().indices().iter().position(|&color| color == 15);
    let before = place(machine);
    machine
        .step_until(crate::Time::from_secs(1), |machine| place(machine).is_some_and(|x| Some(x) != before))?;
    Ok((machine.time().as_secs_f64(), place(machine).unwrap_or(0) as f64))
}

fn run() -> Result<Findings, Error> {
    let mut table = Table::new(&[
        "machine",
        "method",
        "written for",
        "work in ms",
        "frames a second",
        "pixels a step",
        "pixels a second",
    ]);
    for profile in Profile::ALL {
        for rate in [12, 24, 50] {
            for (method, by_time) in [("by frames", false), ("by time", true)] {
                let mut machine = start(profile, move |pc| game(pc, rate, by_time))?;
                let first = sighting(&mut machine)?;
                let frames = measure(&mut machine, 2000)?.frames.guest_per_second;
                let last = sighting(&mut machine)?;
                let speed = (last.1 - first.1) / (last.0 - first.0);
                table.add(
                    &[&profile, &method, &format!("{rate} fps")],
                    &[millis(profile.costs().work * WORK), frames, speed / frames, speed],
                );
            }
        }
    }
    let [frames, time] = ["by frames", "by time"].map(|method| table.range(&[method], "pixels a second"));
    let steps = ["12 fps", "24 fps", "50 fps"]
        .map(|rate| table.most(&["486dx2-66", "by time", rate], "pixels a step"));
    Ok(Findings {
        result: format!(
            "Moved by frames, the sprite makes {:.0} to {:.0} pixels a second across machines and rates. Moved by time it \
             makes {:.0} to {:.0}, in steps of {:.1}, {:.1} and {:.1} pixels at 12, 24 and 50 frames a second.",
            frames.0, frames.1, time.0, time.1, steps[0], steps[1], steps[2]
        ),
        verdict: Verdict::of(&[time.0 > 0.95 * time.1, frames.0 < 0.95 * frames.1]),
        plot: table.plot(
            "A sprite that should move 100 pixels a second",
            &[&["by frames", "50 fps"], &["by frames", "24 fps"], &["by time", "50 fps"]],
            "work in ms",
            "pixels a second",
        ),
        table,
    })
}

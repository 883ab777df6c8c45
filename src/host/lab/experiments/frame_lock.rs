//! Two ways to hold a game to the BIOS's tick.

use super::findings::{Findings, Table, Verdict};
use super::{Experiment, measure, start};
use crate::guest::Pc;
use crate::kit::{clock, graphics, video};
use crate::{Error, Profile};

pub const EXPERIMENT: Experiment = Experiment {
    name: "frame-lock",
    claim: "Delay(1) after each frame's work halves 18 frames a second to 9. Waiting only for the rest of the tick \
            does not.",
    run,
};

/// In the machine's own clocks. At 33 and 66 MHz, some of these fall just short of a tick and some just beyond it.
const WORK: [u64; 5] = [850_000, 1_800_000, 1_870_000, 3_000_000, 3_740_000];
const TICK_MS: f64 = 54.925;

fn game(pc: &mut Pc, work: u64, always_delays: bool) {
    video::set_mode(pc, video::MODE_13H);
    for color in (1..=u8::MAX).cycle() {
        let began = clock::ticks(pc);
        pc.work(work);
        graphics::set_pixel(pc, 0, 0, color);
        if always_delays {
            clock::delay(pc, 1);
        } else {
            pc.wait_until(|pc| clock::ticks_since(pc, began) >= 1);
        }
    }
}

fn run() -> Result<Findings, Error> {
    let mut table = Table::new(&["machine", "method", "work", "work in ms", "frames a second"]);
    for profile in Profile::ALL {
        let costs = profile.costs();
        // Work is free on `turbo`, so one amount says it all.
        for &clocks in if profile == Profile::TURBO { &WORK[..1] } else { &WORK } {
            // A 386 spends the same time on less declared work.
            let work = costs.clock * clocks / costs.work.max(costs.clock);
            let work_ms = crate::lab::millis(costs.work * work);
            let length = if work_ms < TICK_MS { "under a tick" } else { "over a tick" };
            for (method, always_delays) in [("Delay(1)", true), ("rest of the tick", false)] {
                let stats = measure(&mut start(profile, move |pc| game(pc, work, always_delays))?, 1000)?;
                table.add(&[&profile, &method, &length], &[work_ms, 1e3 / stats.frames.time.median_ms]);
            }
        }
    }
    let rate = |method, work| table.most(&[method, work], "frames a second");
    let (under, over) = (rate("Delay(1)", "under a tick"), rate("Delay(1)", "over a tick"));
    let other = rate("rest of the tick", "over a tick");
    Ok(Findings {
        result: format!(
            "Delay(1) halves nothing while the work fits in a tick: that runs at {under:.1} frames a second, because the delay ends at the \
             next tick. Once the work is over {TICK_MS:.1} ms the rate drops to {over:.1}, where waiting for the rest \
             of the tick gives {other:.1}. That way can pass 18.2 for a while, as it does not wait if a tick has come meanwhile."
        ),
        verdict: Verdict::of(&[under < 10.0, over < 10.0, other > 17.0]),
        plot: table.plot(
            "Holding a game to the tick",
            &[&["Delay(1)"], &["rest of the tick"]],
            "work in ms",
            "frames a second",
        ),
        table,
    })
}

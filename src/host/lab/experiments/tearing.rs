//! Three ways to put a whole new picture on the screen.

use super::findings::{Findings, Table, Verdict};
use super::{Experiment, measure, start};
use crate::guest::Pc;
use crate::kit::{clock, video};
use crate::{Error, Profile};

pub const EXPERIMENT: Experiment = Experiment {
    name: "tearing",
    claim: "Writing to the screen while the beam draws it shears the picture. Updating at the vertical retrace \
            prevents that.",
    run,
};

const SCREEN: u32 = 0xA_0000;
const PAGE: u16 = 16_000;

fn copy(pc: &mut Pc, wait: fn(&mut Pc)) {
    video::set_mode(pc, video::MODE_13H);
    for color in (16..32).cycle() {
        wait(pc);
        pc.fill(SCREEN, 64_000, color);
    }
}

fn flip(pc: &mut Pc) {
    video::set_unchained_mode(pc, video::Unchained::Size320x200);
    for (color, page) in (16..32).zip([PAGE, 0].into_iter().cycle()).cycle() {
        for plane in 0..4 {
            video::select_planes(pc, 1 << plane);
            pc.fill(SCREEN + u32::from(page), PAGE.into(), color);
        }
        video::set_start_address(pc, page);
        video::wait_for_retrace(pc);
    }
}

fn run() -> Result<Findings, Error> {
    let methods = [
        ("copy at any time", (|pc| copy(pc, |pc| clock::delay(pc, 1))) as fn(&mut Pc)),
        ("copy at retrace", |pc| copy(pc, video::wait_for_retrace)),
        ("flip pages", flip),
    ];
    let mut table =
        Table::new(&["machine", "video bus", "method", "frames a second", "ms to copy", "% of frames torn"]);
    for profile in Profile::ALL {
        for (method, guest) in methods {
            let stats = measure(&mut start(profile, guest)?, 2000)?;
            let (frames, drawn) = (&stats.frames, stats.frames.guest as f64);
            let copy_ms = 1e3 * stats.time.video_bus * stats.seconds / drawn;
            // A slow copy can tear two of the monitor's frames, which counts once here.
            let torn = (100.0 * frames.torn as f64 / drawn).min(100.0);
            table.add(&[&profile, &profile.video_bus(), &method], &[frames.guest_per_second, copy_ms, torn]);
        }
    }
    let torn = |bus, method| table.most(&[bus, method], "% of frames torn");
    let [any_isa, any_local] = ["ISA", "local bus"].map(|bus| torn(bus, "copy at any time"));
    let [isa, local] = ["ISA", "local bus"].map(|bus| torn(bus, "copy at retrace"));
    let flipped = table.most(&["flip pages"], "% of frames torn");
    let lines = methods.each_ref().map(|(method, _)| std::slice::from_ref(method));
    Ok(Findings {
        result: format!(
            "Copying at any time tears {any_isa:.0}% of frames on ISA and {any_local:.0}% on the local bus. Starting at \
             the retrace leaves {local:.0}% on the local bus, but {isa:.0}% on ISA, where the beam overtakes the copy. \
             Flipping pages tears {flipped:.0}%. A copy at any time tears least when it is about as fast as the beam, for then the two seldom cross."
        ),
        verdict: Verdict::of(&[any_isa > 0.0, local == 0.0, isa == 0.0]),
        plot: table.plot(
            "Torn frames, by the speed of the video bus",
            &lines,
            "ms to copy",
            "% of frames torn",
        ),
        table,
    })
}

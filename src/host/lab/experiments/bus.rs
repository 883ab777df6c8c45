//! What 64,000 bytes cost, by where the beam is.

use super::findings::{Findings, Table, Verdict};
use super::{Experiment, measure, start};
use crate::guest::{Pc, port};
use crate::kit::{clock, video};
use crate::{Error, Profile};

pub const EXPERIMENT: Experiment = Experiment {
    name: "bus",
    claim: "Video memory is much faster to write during the retrace, so that is the time to update the screen.",
    run,
};

const BYTES: usize = 64_000;
/// So many pieces that each is over before the picture begins, or ends.
const PIECES: usize = 16;
/// From the start of the retrace to the top of the picture: 37 lines.
const ROOM_MS: f64 = 1.176;

fn copy(pc: &mut Pc, pieces: usize, in_picture: bool) {
    video::set_mode(pc, video::MODE_13H);
    clock::delay(pc, 3);
    for piece in 0..pieces {
        video::wait_for_retrace(pc);
        if in_picture {
            pc.wait_until(|pc| pc.read_port_bits(port::INPUT_STATUS, port::NO_PICTURE) == 0);
        }
        pc.fill(0xA_0000 + (piece * BYTES / pieces) as u32, BYTES / pieces, 15);
    }
}

fn run() -> Result<Findings, Error> {
    let ways = [
        ("all in blanking", PIECES, false),
        ("from the retrace on", 1, false),
        ("all in the picture", PIECES, true),
    ];
    let mut table = Table::new(&["machine", "video bus", "written", "MHz", "ms for 64,000 bytes"]);
    for profile in Profile::ALL {
        let time = |pieces, in_picture| -> Result<f64, Error> {
            let stats = measure(&mut start(profile, move |pc| copy(pc, pieces, in_picture))?, 400)?;
            Ok(1e3 * stats.time.video_bus * stats.seconds)
        };
        for (written, pieces, in_picture) in ways {
            table.add(
                &[&profile, &profile.video_bus(), &written],
                &[profile.mhz(), time(pieces, in_picture)?],
            );
        }
    }
    let ms = |bus, written| table.most(&[bus, written], "ms for 64,000 bytes");
    let [[blank, whole, shown], [local_blank, _, local_shown]] =
        ["ISA", "local bus"].map(|bus| ways.map(|(written, ..)| ms(bus, written)));
    Ok(Findings {
        result: format!(
            "On ISA a screen takes {blank:.1} ms in blanking and {shown:.1} ms in the picture. That is a calibration, \
             not a finding: the model is set to the published 10 to 19 ms. On the local bus it takes {local_blank:.1} and \
             {local_shown:.1} ms. Only {ROOM_MS:.1} ms lie between the retrace and the picture, so one copy that starts \
             there still takes {whole:.1} ms on ISA."
        ),
        verdict: Verdict::of(&[shown > 1.4 * blank, blank < ROOM_MS, local_blank < ROOM_MS]),
        plot: table.plot(
            "A screenful: ISA up to 33 MHz, the local bus at 66",
            &ways.each_ref().map(|(written, ..)| std::slice::from_ref(written)),
            "MHz",
            "ms for 64,000 bytes",
        ),
        table,
    })
}

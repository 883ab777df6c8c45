//! Flicker of known rates and sizes, as the flash measure sees it.

use super::findings::{Findings, Table, Verdict};
use super::{Experiment, measure, start};
use crate::guest::Pc;
use crate::kit::timer::Timer;
use crate::kit::video;
use crate::{Error, Profile};

pub const EXPERIMENT: Experiment =
    Experiment { name: "flash", claim: "Large flashes at 10 to 20 a second make people feel ill.", run };

fn flicker(pc: &mut Pc, hertz: u32, rows: usize) {
    video::set_mode(pc, video::MODE_13H);
    pc.fill(0xA_0000, 320 * rows, 1);
    let level = pc.share(0);
    Timer::install(pc).every(pc, 2 * hertz, move |pc| {
        pc[level] ^= 63;
        let grey = [pc[level]; 3];
        video::set_colors(pc, 1, &[grey]);
    });
}

fn run() -> Result<Findings, Error> {
    let mut table = Table::new(&["machine", "area", "warning", "flicker in Hz", "flashes a second"]);
    for profile in Profile::ALL {
        for (area, rows) in [("whole screen", 200), ("a tenth", 20)] {
            for hertz in [2, 5, 10, 15, 20, 25] {
                let flashes =
                    measure(&mut start(profile, move |pc| flicker(pc, hertz, rows))?, 1500)?.flashes;
                let warning = if flashes.warning.is_some() { "warned" } else { "none" };
                table.add(&[&profile, &area, &warning], &[hertz.into(), flashes.peak_per_second as f64]);
            }
        }
    }
    let points = table.points(&["whole screen"], "flicker in Hz", "flashes a second");
    let error = points.iter().map(|(made, seen)| (made - seen).abs()).fold(0.0, f64::max);
    let (warned, small) =
        (table.range(&["warned"], "flicker in Hz"), table.most(&["a tenth"], "flashes a second"));
    Ok(Findings {
        result: format!(
            "For flicker of the whole screen the measure's largest error is {error} Hz, and it warns from {} to {} Hz. That is wider \
             than the claim's range, because it follows WCAG's limit of three a second. In a tenth of the screen it counts \
             {small} flashes.",
            warned.0, warned.1
        ),
        verdict: Verdict::Untestable,
        plot: table.plot(
            "Flicker, as measured",
            &[&["whole screen"], &["a tenth"]],
            "flicker in Hz",
            "flashes a second",
        ),
        table,
    })
}

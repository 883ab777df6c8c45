//! Three ways to get keys into a game loop, and how fast a held key repeats.

use super::findings::{Findings, Table, Verdict};
use super::{Experiment, WARM_UP, measure, start};
use crate::guest::{Key, Pc, Regs, bda, port, vector};
use crate::kit::{console, graphics, keys, video};
use crate::lab::plot::{Plot, Style};
use crate::{Error, Profile, Time};

pub const EXPERIMENT: Experiment = Experiment {
    name: "input",
    claim: "A key can wait a whole frame for its answer, and a game at 10 frames a second that looks at the keys' \
            state can miss a tap. A held key repeats 18 times a second at most.",
    run,
};

const TAPS: u64 = 10;
const TAP: Time = Time::from_millis(50);
/// A little over the longest frame, so that the taps fall all across one.
const TAP_INTERVAL: Time = Time::from_millis(221);

/// Sets itself up, and gives what a frame calls to learn whether to fire.
type Method = fn(&mut Pc) -> Box<dyn Fn(&mut Pc) -> bool>;

fn polled(_: &mut Pc) -> Box<dyn Fn(&mut Pc) -> bool> {
    Box::new(|pc| {
        let tail: u16 = pc.read(bda::RING_TAIL);
        pc.write(bda::RING_HEAD, tail);
        pc.read_port(port::KEYBOARD_DATA) == Key::Space.scan_code()
    })
}

fn ring(_: &mut Pc) -> Box<dyn Fn(&mut Pc) -> bool> {
    Box::new(|pc| keys::poll(pc).is_some())
}

fn queue(pc: &mut Pc) -> Box<dyn Fn(&mut Pc) -> bool> {
    let presses = pc.share(0u32);
    pc.hook(vector::KEYBOARD, move |pc, _| {
        pc[presses] += u32::from(pc.read_port(port::KEYBOARD_DATA) == Key::Space.scan_code());
        pc.write_port(port::PIC1_COMMAND, port::END_OF_INTERRUPT);
    });
    Box::new(move |pc| std::mem::take(&mut pc[presses]) > 0)
}

fn game(pc: &mut Pc, method: Method, retraces: u32) {
    video::set_mode(pc, video::MODE_13H);
    let fires = method(pc);
    for color in (1..=u8::MAX).cycle() {
        (0..retraces).for_each(|_| video::wait_for_retrace(pc));
        if fires(pc) {
            graphics::set_pixel(pc, 160, 100, color);
        }
    }
}

/// Characters a second from a held key, as the BIOS left the keyboard or at its fastest.
fn repeat_rate(fastest: bool) -> Result<f64, Error> {
    const SECONDS: u64 = 50;
    let mut machine = start(Profile::default(), move |pc| {
        if fastest {
            pc.int(vector::KEYS, Regs::function(0x03, 0x05));
        }
        loop {
            keys::read(pc);
            console::print(pc, "x");
        }
    })?;
    machine.press(Key::X);
    machine.step(Time::from_secs(1))?;
    let before = machine.console().len();
    machine.step(Time::from_secs(SECONDS))?;
    Ok((machine.console().len() - before) as f64 / SECONDS as f64)
}

fn run() -> Result<Findings, Error> {
    let methods: [(&str, Method); 3] =
        [("polled state", polled), ("BIOS ring", ring), ("interrupt queue", queue)];
    let mut table = Table::new(&[
        "machine",
        "method",
        "frames a second",
        "% of taps lost",
        "mean lag in ms",
        "worst lag in ms",
    ]);
    for profile in Profile::ALL {
        for (name, method) in methods {
            for retraces in [14, 7, 4, 2, 1] {
                let mut machine = start(profile, move |pc| game(pc, method, retraces))?;
                for down in (0..TAPS).map(|tap| WARM_UP + TAP_INTERVAL * tap) {
                    machine.press_at(down, Key::Space);
                    machine.release_at(down + TAP, Key::Space);
                }
                let stats = measure(&mut machine, 2300)?;
                let (lag, rate) =
                    (stats.keys.to_screen, stats.frames.monitor_per_second / f64::from(retraces));
                let lost = 100.0 * (TAPS - lag.count) as f64 / TAPS as f64;
                table.add(&[&profile, &name], &[rate, lost, lag.mean_ms, lag.max_ms]);
            }
        }
    }
    let column = |method, heading| table.column(&["486dx2-66", method], heading);
    let (lost, lag) = (column("polled state", "% of taps lost"), column("BIOS ring", "worst lag in ms"));
    let queued = ["BIOS ring", "interrupt queue"].map(|method| table.most(&[method], "% of taps lost"));
    let (usual, fastest) = (repeat_rate(false)?, repeat_rate(true)?);
    let line =
        |name: &str, method, up| (name.into(), table.points(&["486dx2-66", method], "frames a second", up));
    let series = vec![
        line("polled: % of taps lost", "polled state", "% of taps lost"),
        line("queued: worst lag in ms", "BIOS ring", "worst lag in ms"),
    ];
    Ok(Findings {
        result: format!(
            "Polling the state misses {:.0}% of 50 ms taps at 10 frames a second, and {:.0}% at 35. The BIOS ring \
             misses {:.0}% and an interrupt's queue {:.0}% at any rate, but their lag reaches {:.0} ms at 10 frames a \
             second and {:.0} ms at 70. A held key repeats {usual:.1} times a second, or {fastest:.0} at the keyboard's \
             fastest: neither is 18.",
            lost[1], lost[3], queued[0], queued[1], lag[1], lag[4]
        ),
        verdict: Verdict::of(&[
            lost[1] > 0.0,
            lag[1] > 90.0,
            [usual, fastest].map(f64::round).contains(&18.0),
        ]),
        plot: Plot {
            title: "Taps of 50 ms: lost, or late".into(),
            axes: ["frames a second", "% or ms"],
            series,
            style: Style::Lines,
        },
        table,
    })
}

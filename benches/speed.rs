//! The speed targets, through the library, headless and in the window: `cargo bench`.
//!
//! The process figures need GNU time, and the window's need a display and a sound device.
//! Words after `--` pick cases.

mod process;

use std::hint::black_box;
use std::process::ExitCode;
use std::time::Instant;
use std::{env, io};

use mode13::capture::Synthesizer;
use mode13::guest::Pc;
use mode13::kit::{graphics, video};
use mode13::{Frame, Interest, Machine, Observer, Program, Signal, Span, Time, demos};
use process::Usage;

#[derive(Clone, Copy)]
enum Target {
    None,
    AtLeast(f64),
    AtMost(f64),
}

struct Case {
    name: &'static str,
    unit: &'static str,
    target: Target,
    measure: fn() -> Option<f64>,
}

const fn case(name: &'static str, unit: &'static str, target: Target, measure: fn() -> Option<f64>) -> Case {
    Case { name, unit, target, measure }
}

const TUNNEL: &[u8] = include_bytes!("../demos/dos/tunnel.com");
const REAL_TIME: &str = "times real time";
const FRAMES: &str = "frames a second";
const CORE: &str = "% of a core";

const CASES: &[Case] = &[
    case("library: build a machine and step a frame", "µs", Target::None, || {
        Some(1e6 / rate(1000, || (0..1000).for_each(|_| Machine::new().step_frames(1).unwrap())))
    }),
    case("library: one step of a scan line", "ns", Target::None, || {
        let mut machine = Machine::with_guest(demos::light::main);
        Some(1e9 / rate(1_000_000, || (0..1_000_000).for_each(|_| machine.step_lines(1).unwrap())))
    }),
    case("library: boot DOS and run a program to its end", "µs", Target::None, || {
        let run = |_| _ = Machine::with_program(com(&[0xC3])).step_until_exit(Time::from_secs(1)).unwrap();
        Some(1e6 / rate(200, || (0..200).for_each(run)))
    }),
    case("library: one step of a scan line of tunnel.com", "ns", Target::None, || {
        let mut machine = Machine::with_program(com(TUNNEL));
        Some(1e9 / rate(200_000, || (0..200_000).for_each(|_| machine.step_lines(1).unwrap())))
    }),
    case("library: tunnel.com, as RGB", FRAMES, Target::None, || {
        delivered(Machine::with_program(com(TUNNEL)))
    }),
    case("library: a snapshot and its restoring", "µs", Target::None, || {
        let mut machine = Machine::with_program(com(TUNNEL));
        let mut turn = |_| machine.snapshot().and_then(|snapshot| machine.restore(&snapshot)).unwrap();
        Some(1e6 / rate(200, || (0..200).for_each(&mut turn)))
    }),
    case("library: light, looking at every tick", REAL_TIME, Target::None, || {
        let mut machine = Machine::with_guest(demos::light::main);
        let mut tick = || {
            machine.step_ticks(1).unwrap();
            black_box(machine.frame());
        };
        Some(rate(1000, || (0..18_207).for_each(|_| tick())))
    }),
    case("library: mode 13h, every pixel new, as RGB", FRAMES, Target::AtLeast(5000.0), || {
        frames(0x13, 0xA0000, 64_000)
    }),
    case("library: mode 12h, every pixel new, as RGB", FRAMES, Target::None, || {
        frames(0x12, 0xA0000, 38_400)
    }),
    case("library: mode 4, every pixel new, as RGB", FRAMES, Target::None, || frames(0x04, 0xB8000, 16_384)),
    case("library: text, every cell new, as RGB", FRAMES, Target::None, || frames(0x03, 0xB8000, 4_000)),
    case("library: mode 13h, a byte at a time, as RGB", FRAMES, Target::None, || {
        delivered(Machine::with_guest(|pc| {
            video::set_mode(pc, video::MODE_13H);
            for at in 0..u32::MAX {
                pc.write(graphics::SCREEN + at % 64_000, (at / 64_000 + at) as u8);
            }
        }))
    }),
    case("headless: light", REAL_TIME, Target::AtLeast(2000.0), || {
        Some(36_000.0 / process("light --headless --for 10h")?.wall)
    }),
    case("headless: light, watching for text", REAL_TIME, Target::None, || {
        Some(600.0 / process("light --headless --for 10min --until-text absent")?.wall)
    }),
    case("headless: start and stop", "ms", Target::None, || {
        Some(1e3 * process("light --headless --for 1ms")?.wall)
    }),
    case("headless: flight, to its first frame", "ms", Target::None, || {
        Some(1e3 * process("flight --headless --for 300ms")?.wall)
    }),
    case("headless: flight", REAL_TIME, Target::None, || {
        Some(120.0 / process("flight --headless --for 2min -- --autopilot")?.wall)
    }),
    case("headless: scroll", REAL_TIME, Target::None, || {
        Some(60.0 / process("scroll --headless --for 1min")?.wall)
    }),
    case("headless: movie", REAL_TIME, Target::None, || {
        Some(60.0 / process("movie --headless --for 1min")?.wall)
    }),
    case("headless: tunnel.com to GIF", REAL_TIME, Target::None, || tunnel("--video a.gif")),
    case("headless: tunnel.com to APNG", REAL_TIME, Target::None, || tunnel("--video a.png")),
    case("headless: tunnel.com to Y4M", REAL_TIME, Target::None, || tunnel("--video a.y4m")),
    case("headless: tunnel.com to MP4", REAL_TIME, Target::None, || tunnel("--video a.mp4")),
    case("headless: tunnel.com to a report", REAL_TIME, Target::None, || tunnel("--report a.html")),
    case("headless: tunnel.com to a trace", REAL_TIME, Target::None, || tunnel("--trace a.json")),
    case("headless: rival to GIF", REAL_TIME, Target::None, || capture("gif")),
    case("headless: rival to APNG", REAL_TIME, Target::None, || capture("png")),
    case("headless: rival to Y4M", REAL_TIME, Target::None, || capture("y4m")),
    case("headless: rival to MP4", REAL_TIME, Target::None, || capture("mp4")),
    case("library: eight voices at 22 kHz as samples", REAL_TIME, Target::AtLeast(200.0), || {
        let mut machine = Machine::builder().guest(demos::mixer::main).args(["--tune", "off"]).build();
        let mut ear = Ear(Synthesizer::new(48_000), Vec::new());
        Some(rate(30, || machine.step_observed(Time::from_secs(30), &mut ear).unwrap()))
    }),
    case("headless: eight voices at 22 kHz to WAV", REAL_TIME, Target::AtLeast(200.0), || {
        to_wav("--tune off")
    }),
    case("headless: the same and the FM tune to WAV", REAL_TIME, Target::None, || to_wav("--tune on")),
    case("headless: 32 voices at 44 kHz and FM to WAV", REAL_TIME, Target::None, || {
        to_wav("--voices 32 --rate 44100")
    }),
    case("headless: mixing by timer and FM to WAV", REAL_TIME, Target::None, || to_wav("--method timer")),
    case("headless: mixer with nobody listening", REAL_TIME, Target::None, || {
        Some(300.0 / process("mixer --headless --for 5min")?.wall)
    }),
    case("memory: mixer for ten minutes, to WAV", "MB", Target::AtMost(30.0), || {
        Some(process("mixer --headless --for 10min --wav a.wav")?.megabytes)
    }),
    case("memory: light for a second", "MB", Target::AtMost(30.0), || {
        Some(process("light --headless --for 1s")?.megabytes)
    }),
    case("memory: light for an hour", "MB", Target::AtMost(30.0), || {
        Some(process("light --headless --for 1h")?.megabytes)
    }),
    case("memory: light for an hour, to GIF", "MB", Target::AtMost(30.0), || {
        Some(process("light --headless --for 1h --video a.gif")?.megabytes)
    }),
    case("window: light at 640x480", CORE, Target::AtMost(10.0), || Some(window("light --scale 2")?.share())),
    case("window: light on the full screen", CORE, Target::None, || {
        Some(window("light --fullscreen")?.share())
    }),
    case("window: mixer at 640x480", CORE, Target::None, || Some(window("mixer --scale 2")?.share())),
    case("window: tunnel.com at 960x720", CORE, Target::None, || Some(window("T.COM")?.share())),
    case("window: flight at 960x720", CORE, Target::None, || {
        Some(process("flight --save-dir . --for 20s -- --autopilot")?.share())
    }),
    case("window: underruns in a minute of mixer", "", Target::AtMost(0.0), || {
        let report = process("mixer --scale 2 --for 1min")?.report;
        let count =
            report.split_once("underruns: ").and_then(|(_, rest)| rest.split(')').next()?.parse().ok());
        (!report.contains("without")).then(|| count.unwrap_or(0.0))
    }),
    case("window: memory at 640x480", "MB", Target::AtMost(30.0), || {
        Some(window("light --scale 2")?.megabytes)
    }),
];

/// Units a second, from the best of three runs.
fn rate(units: u64, mut run: impl FnMut()) -> f64 {
    let mut once = || {
        let start = Instant::now();
        run();
        units as f64 / start.elapsed().as_secs_f64()
    };
    [once(), once(), once()].into_iter().fold(0.0, f64::max)
}

/// Turns every frame into colours, as a window or a video would.
#[derive(Default)]
struct Viewer(Vec<u32>);

impl Observer for Viewer {
    fn interest(&self) -> Interest {
        Interest { frames: true, ..Interest::default() }
    }

    fn frame(&mut self, frame: &Frame) -> io::Result<()> {
        frame.render(black_box(&mut self.0));
        Ok(())
    }
}

/// Turns the sound into samples, as a device or a file would.
struct Ear(Synthesizer, Vec<[f32; 2]>);

impl Observer for Ear {
    fn interest(&self) -> Interest {
        Interest { sound: true, ..Interest::default() }
    }

    fn sound(&mut self, signals: &[Signal], until: Time) -> io::Result<()> {
        self.1.clear();
        self.0.render(signals, until, black_box(&mut self.1));
        Ok(())
    }
}

fn delivered(mut machine: Machine) -> Option<f64> {
    Some(rate(1000, || machine.step_observed(Span::Frames(1000), &mut Viewer::default()).unwrap()))
}

/// A guest that copies a screenful of noise at every retrace, never the same twice running.
fn frames(mode: u8, address: u32, bytes: usize) -> Option<f64> {
    let mut machine = Machine::with_guest(move |pc: &mut Pc| {
        let noise: Vec<u8> =
            (0..bytes as u32).map(|at| (at.wrapping_mul(2_654_435_761) >> 13) as u8).collect();
        let screens = [noise.iter().map(|byte| !byte).collect(), noise];
        video::set_mode(pc, mode);
        for screen in screens.iter().cycle() {
            video::wait_for_retrace(pc);
            pc.write_bytes(address, screen);
        }
    });
    machine.step(Time::from_millis(100)).unwrap();
    delivered(machine)
}

impl Usage {
    fn share(&self) -> f64 {
        100.0 * self.cpu / self.wall
    }
}

/// What a whole `mode13 run` takes.
fn process(words: &str) -> Option<Usage> {
    let folder = tempfile::tempdir().ok()?;
    std::fs::write(folder.path().join("T.COM"), TUNNEL).ok()?;
    process::mode13(folder.path(), words)
}

fn com(bytes: &[u8]) -> Program {
    Program::from_bytes("A.COM", bytes).unwrap()
}

/// Every pixel of it changes in every frame.
fn tunnel(options: &str) -> Option<f64> {
    Some(5.0 / process(&format!("T.COM --headless --for 5s {options}"))?.wall)
}

fn capture(ending: &str) -> Option<f64> {
    Some(20.0 / process(&format!("light --headless --for 20s --video a.{ending} -- --rival"))?.wall)
}

fn to_wav(options: &str) -> Option<f64> {
    Some(120.0 / process(&format!("mixer --headless --for 2min --wav a.wav -- {options}"))?.wall)
}

/// Ten seconds, in all of which the picture is changing.
fn window(words: &str) -> Option<Usage> {
    process(&format!("{words} --for 10s"))
}

fn main() -> ExitCode {
    let picks: Vec<String> = env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    let mut all_met = true;
    for Case { name, unit, target, measure } in
        CASES.iter().filter(|case| picks.iter().all(|pick| case.name.contains(pick)))
    {
        let Some(figure) = measure() else {
            println!("{name:<48} could not be measured here");
            continue;
        };
        let (met, wanted) = match *target {
            Target::None => (true, String::new()),
            Target::AtLeast(least) => (figure >= least, format!("(target: at least {least})")),
            Target::AtMost(most) => (figure <= most, format!("(target: at most {most})")),
        };
        println!("{name:<48} {figure:>10.1} {unit} {wanted}{}", if met { "" } else { " MISSED" });
        all_met &= met;
    }
    if all_met { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

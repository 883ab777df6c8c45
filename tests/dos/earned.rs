//! The kit's inner loops in x86 assembly. Each must get the answer that floating point gets here, and the
//! clocks that the kit declares must be within 25% of those that it takes on a 486. For pixels and mixing, the
//! clocks that a 386 is charged must be within 30% of those that it takes there.

use std::ops::Range;

use mode13::kit::sound::Audio;
use mode13::{Breakpoint, Event, EventKind, Machine, Profile, Time};

use crate::com;
use crate::nasm::assemble;

/// The segment at DS. Those at FS and GS follow it.
const DATA: u32 = 0x3_0000;
const FRAMES: u32 = 256;
const PROFILES: [Profile; 3] = [Profile::I386SX_16, Profile::I386DX_33, Profile::I486DX_33];

/// A loop that has run.
struct Run {
    machine: Machine,
    /// On each of [`PROFILES`].
    clocks: [f64; 3],
}

impl Run {
    /// Runs it with these bytes at these offsets from [`DATA`].
    fn new(source: &str, inputs: &[(u32, Vec<u8>)]) -> Run {
        let code = assemble(&[include_str!("loops/timed.asm"), source].concat());
        let machines = PROFILES.map(|profile| {
            let mut machine = Machine::builder().profile(profile).program(com(code.clone())).build();
            machine.step_until_break(Time::from_secs(1), &[Breakpoint::Entry]).unwrap();
            inputs.iter().for_each(|(offset, bytes)| machine.write_bytes(DATA + offset, bytes));
            assert_eq!(machine.step_until_exit(Time::from_secs(1)).unwrap(), 0);
            machine
        });
        let clocks = machines.each_ref().map(|machine| machine.console().trim().parse().unwrap());
        let [.., machine] = machines;
        Run { machine, clocks }
    }

    fn word(&self, offset: u32) -> f64 {
        (self.machine.peek::<u16>(DATA + offset) as i16).into()
    }

    fn dword(&self, offset: u32) -> f64 {
        (self.machine.peek::<u32>(DATA + offset) as i32).into()
    }

    #[track_caller]
    fn earns(&self, what: &str, count: u32, declared: u64) {
        self.earns_on(&PROFILES, what, count, declared);
    }

    /// Prints the figures for every machine, and holds those for `checked` to the margin.
    #[track_caller]
    fn earns_on(&self, checked: &[Profile], what: &str, count: u32, declared: u64) {
        for (profile, clocks) in PROFILES.into_iter().zip(self.clocks) {
            let (charged, measured) = (charged(profile, declared), clocks / f64::from(count));
            println!("{what} on {profile}: {declared} declared, {charged:.1} charged, {measured:.1} timed");
            if checked.contains(&profile) {
                let margin = if profile == Profile::I486DX_33 { 0.25 } else { 0.3 };
                assert_near(charged, measured, measured * margin);
            }
        }
    }
}

/// The machine's own clocks that pass while a Rust guest declares this many.
fn charged(profile: Profile, declared: u64) -> f64 {
    let seconds = |clocks| {
        let mut machine = Machine::builder().profile(profile).guest(move |pc| pc.work(clocks)).build();
        let mut events: Vec<Event> = Vec::new();
        machine.step_observed(Time::from_secs(1), &mut events).unwrap();
        events.iter().find(|event| event.kind == EventKind::Exit(0)).unwrap().time.as_secs_f64()
    };
    (seconds(2 * declared) - seconds(declared)) * profile.mhz() * 1e6
}

#[track_caller]
fn assert_near(found: f64, expected: f64, margin: f64) {
    assert!((found - expected).abs() <= margin, "{found} is not within {margin} of {expected}");
}

fn bytes(indices: Range<u32>, value: impl Fn(u32) -> f64) -> Vec<u8> {
    indices.map(|at| value(at) as u8).collect()
}

fn dwords(values: impl IntoIterator<Item = f64>) -> Vec<u8> {
    values.into_iter().flat_map(|value| (value.round() as i32).to_le_bytes()).collect()
}

fn wave(at: u32) -> f64 {
    (f64::from(at) * 0.37).sin()
}

#[test]
#[ignore = "needs NASM"]
fn a_frame_of_a_voice() {
    let (step, volumes) = (0.73, [29.0, 12.0]);
    let sample = |at| (128.0 + 120.0 * wave(at)).floor();
    let before = |at| 1000.0 * f64::from(at);
    let fraction = |at: u32| (f64::from(at / 256) + 0.5) / 32.0;
    let run = Run::new(
        include_str!("loops/voice.asm"),
        &[
            (0, dwords([step * 65536.0, volumes[0], volumes[1]])),
            (0x100, bytes(0..FRAMES, sample)),
            (0x1000, dwords((0..2 * FRAMES).map(before))),
            (0x2000, bytes(0..32 * 256, |at| f64::from(at % 256) * (1.0 - fraction(at)) + 0.5)),
            (0x4000, bytes(0..32 * 256, |at| f64::from(at % 256) * fraction(at) + 0.5)),
            (0x6000, dwords((0..33 * 256).map(|at| f64::from((at % 256 - 128) * (at / 256) * 8)))),
        ],
    );
    for at in 0..2 * FRAMES {
        let (position, gain) = (f64::from(at / 2) * step, volumes[at as usize % 2] * 8.0);
        let [this, next] = [0, 1].map(|ahead| sample(position as u32 + ahead) - 128.0);
        let level = this + (next - this) * position.fract();
        assert_near(run.dword(0x1000 + 4 * at), before(at) + level * gain, 2.0 * gain);
    }
    let voice = |frames| Audio::mixing_clocks(1, frames) - Audio::mixing_clocks(0, frames);
    run.earns("a frame of a voice", FRAMES, voice(1) - voice(0));
}

#[test]
#[ignore = "needs NASM"]
fn a_clipped_frame() {
    // About one sample in eleven is too loud.
    let sum = |at| (33_100.0 * wave(at)).round();
    let run = Run::new(include_str!("loops/clip.asm"), &[(0x1000, dwords((0..2 * FRAMES).map(sum)))]);
    for at in 0..2 * FRAMES {
        assert_eq!(run.word(0x2000 + 2 * at), sum(at).clamp(-32768.0, 32767.0));
        assert_eq!(run.dword(0x1000 + 4 * at), 0.0);
    }
    run.earns("a clipped frame", FRAMES, Audio::mixing_clocks(0, 1) - Audio::mixing_clocks(0, 0));
}

#[cfg(feature = "3d")]
mod three_d {
    use std::array::from_fn;

    use mode13::kit::three_d::Work;

    use super::{DATA, Profile, Run, assert_near, bytes, dwords, wave};

    const ROWS: u32 = 64;
    const WIDTH: u32 = 32;
    /// A nearness of 1.
    const ONE: f64 = (1 << 30) as f64;

    // Planes: the value at the top left, and its change across and down.
    const NEARNESS: [f64; 3] = [0.25, 0.0005, 0.001];
    const SHADE: [f64; 3] = [5.0, 0.75, 0.5];
    const U_NEAR: [f64; 3] = [2.0, 0.4, 0.05];
    const V_NEAR: [f64; 3] = [3.0, -0.06, 0.4];

    fn declared(work: Work) -> u64 {
        work.clocks() - Work::default().clocks()
    }

    fn words(values: impl IntoIterator<Item = f64>) -> Vec<u8> {
        values.into_iter().flat_map(|value| (value.round() as i16).to_le_bytes()).collect()
    }

    fn on([first, across, down]: [f64; 3], pixel: u32) -> f64 {
        first + across * f64::from(pixel % WIDTH) + down * f64::from(pixel / WIDTH)
    }

    /// The place of a pixel's shade in a table of [row's parity][column's parity][64 shades].
    fn tone(pixel: u32) -> u32 {
        pixel / WIDTH % 2 * 128 + pixel % 2 * 64 + on(SHADE, pixel) as u32
    }

    /// Runs a loop over the spans and checks its use of the z-buffer. Returns each pixel that was drawn.
    fn fill(source: &str, tables: &[(u32, Vec<u8>)]) -> (Run, Vec<(u32, u8)>) {
        let is_hidden = |pixel: u32| pixel % 29 == 7;
        let span = |row: u32| {
            let [near, shade, u, v] = [NEARNESS, SHADE, U_NEAR, V_NEAR].map(|plane| on(plane, row * WIDTH));
            [near * ONE, shade * 256.0 + f64::from(row % 2 * 0x8000), u * 65536.0, v * 65536.0]
        };
        let run_of_16 = 16.0 * 65536.0;
        let inputs = [
            (0, dwords([NEARNESS[1] * ONE, SHADE[1] * 256.0, U_NEAR[1] * run_of_16, V_NEAR[1] * run_of_16])),
            (0x100, dwords((0..ROWS).flat_map(span))),
            (0x1000, bytes(0..ROWS * WIDTH, |_| 255.0)),
            (0x2000, dwords((0..ROWS * WIDTH).map(|pixel| if is_hidden(pixel) { ONE } else { ONE / 8.0 }))),
        ];
        let (run, mut drawn) = (Run::new(source, &[&inputs, tables].concat()), Vec::new());
        for pixel in 0..ROWS * WIDTH {
            let entry: u8 = run.machine.peek(DATA + 0x1000 + pixel);
            let nearness = run.dword(0x2000 + 4 * pixel) / ONE;
            if is_hidden(pixel) {
                assert_eq!((entry, nearness), (255, 1.0));
            } else {
                assert_near(nearness, on(NEARNESS, pixel), 1e-6);
                drawn.push((pixel, entry));
            }
        }
        (run, drawn)
    }

    #[test]
    #[ignore = "needs NASM"]
    fn a_shaded_pixel() {
        let ramp = |tone: u32| (tone * 7 % 251) as u8;
        let (run, drawn) = fill(include_str!("loops/shaded.asm"), &[(0x4000, (0..256).map(ramp).collect())]);
        for &(pixel, entry) in &drawn {
            assert_eq!(entry, ramp(tone(pixel)), "pixel {pixel}");
        }
        run.earns("a shaded pixel", drawn.len() as u32, declared(Work { pixels: 1, ..Work::default() }));
    }

    #[test]
    #[ignore = "needs NASM"]
    fn a_textured_pixel() {
        let ink = |u: u32, v: u32| v % 16 * 16 + u % 16;
        let lit = |tone: u32, ink: u32| (tone * 37 + ink) as u8;
        let (run, drawn) = fill(
            include_str!("loops/textured.asm"),
            &[
                (0x1_0000, (0..0x1_0000).map(|at| ink(at % 256, at / 256) as u8).collect()),
                (0x2_0000, (0..0x1_0000).map(|at| lit(at / 256, at % 256)).collect()),
            ],
        );
        for &(pixel, entry) in &drawn {
            // Between divisions, the place in the texture may be a quarter of a texel out.
            let [us, vs] = [U_NEAR, V_NEAR]
                .map(|plane| [-0.25, 0.25].map(|out| (on(plane, pixel) / on(NEARNESS, pixel) + out) as u32));
            let is_right = |u| vs.into_iter().any(|v| entry == lit(tone(pixel), ink(u, v)));
            assert!(us.into_iter().any(is_right), "pixel {pixel}");
        }
        let work = Work { pixels: 1, perspective_pixels: 1, ..Work::default() };
        run.earns("a textured pixel", drawn.len() as u32, declared(work));
    }

    #[test]
    #[ignore = "needs NASM"]
    fn a_vertex() {
        const COUNT: u32 = 256;
        let dot = |a: [f64; 3], b: [f64; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
        let rotation = [[0.8, 0.0, 0.6], [0.36, 0.8, -0.48], [-0.48, 0.6, 0.64]];
        let (offset, focal, light) = ([0.5, -0.25, -9.0], [240.0, -200.0], [0.48, 0.6, 0.64]);
        let diffuse = |cosine: f64| (0.2 + 0.9 * cosine).min(1.0) * 47.0;
        let shine = |cosine: f64| cosine.powi(16) * 0.9 * 16.0;

        // A sphere, but for one vertex behind the eye and one beyond the guard band.
        let normal = |at: u32| {
            let raw = [wave(at * 7), wave(at * 11 + 4), wave(at * 29 + 9)];
            raw.map(|axis| axis / dot(raw, raw).sqrt())
        };
        let position = |at: u32| match at {
            0 => rotation[2].map(|axis| axis * 12.0),
            1 => rotation[0].map(|axis| axis * 40.0),
            _ => normal(at).map(|axis| (axis * 4.0 * 256.0).round() / 256.0),
        };
        let row = |(axis, scale): (usize, f64)| {
            let factors = words(rotation[axis].map(|factor| factor * scale * 16384.0));
            [factors, dwords([offset[axis] * scale * f64::from(1 << 22)])].concat()
        };
        let own_light: [f64; 3] = from_fn(|axis| dot(light, rotation.map(|row| row[axis])));
        let vertex = |at| [position(at).map(|axis| axis * 256.0), normal(at).map(|axis| axis * 32767.0)];
        let run = Run::new(
            include_str!("loops/vertex.asm"),
            &[
                (
                    0,
                    [focal[0] / 256.0, focal[1] / 256.0, -1.0]
                        .into_iter()
                        .enumerate()
                        .flat_map(row)
                        .collect(),
                ),
                (0x20, words(own_light.into_iter().chain(rotation[2]).map(|axis| axis * 16384.0))),
                (0x2C, words([light[2] * 512.0])),
                (0x100, words((0..=256).map(|at| diffuse(f64::from(at) / 256.0) * 256.0))),
                (0x400, words((0..=513).map(|at| shine(f64::from(at) / 512.0) * 256.0))),
                (0x1000, words((0..COUNT).flat_map(vertex).flatten())),
            ],
        );
        for at in 0..COUNT {
            let [x, y, z] = from_fn(|axis| dot(rotation[axis], position(at)) + offset[axis]);
            let out = 0x2000 + 10 * at;
            if at < 2 {
                assert_eq!([run.word(out), run.word(out + 2)], [-32768.0; 2]);
            } else {
                assert_near(run.word(out) / 32.0, 160.0 + focal[0] * x / -z, 0.06);
                assert_near(run.word(out + 2) / 32.0, 100.0 + focal[1] * y / -z, 0.06);
                assert_near(run.dword(out + 4) / ONE, 1.0 / -z, 1e-4);
            }
            let normal = rotation.map(|row| dot(row, normal(at)));
            let facing = dot(normal, light).max(0.0);
            let highlight = shine((2.0 * facing * normal[2] - light[2]).max(0.0));
            assert_near(run.word(out + 8) / 256.0, diffuse(facing) + highlight, 1.0);
        }
        // A 386 multiplies as fast as a 486, so one factor for all work charges it too much here.
        let work = Work { vertices: 1, ..Work::default() };
        run.earns_on(&[Profile::I486DX_33], "a vertex", COUNT, declared(work));
    }
}

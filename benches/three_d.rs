//! The 3D engine beside llvmpipe, and loading large models: `cargo bench --bench three_d`.
//!
//! With `MODE13_SAMPLES` set, Keenan Crane's "Spot" from that folder is timed too.

mod peers;

use std::process::{Command, ExitCode};
use std::time::Instant;
use std::{env, fs};

use mode13::kit::three_d::{Renderer, Style};
use mode13::kit::video;
use mode13::{Machine, Profile, Time};
use peers::{Turntable, build_llvmpipe, knot, llvmpipe};

/// One whole turn.
const FRAMES: usize = 360;

/// Milliseconds for each frame that a guest draws and copies to video memory.
fn ours(obj: &str, textured: bool) -> f64 {
    let mut table = Turntable::new(obj, textured);
    let guest = move |pc: &mut mode13::guest::Pc| {
        video::set_mode(pc, video::MODE_13H);
        table.scene.set_palette(pc);
        let mut renderer = Renderer::new();
        for frame in 0..FRAMES {
            table.turn_to(frame);
            let work = renderer.draw(&table.scene, &table.camera, Style::default());
            pc.work(work.clocks());
            video::wait_for_retrace(pc);
            renderer.present(pc);
        }
    };
    let (mut machine, start) =
        (Machine::builder().profile(Profile::TURBO).guest(guest).build(), Instant::now());
    machine.step_until_exit(Time::from_secs(60)).unwrap();
    1000.0 * start.elapsed().as_secs_f64() / FRAMES as f64
}

fn main() -> ExitCode {
    let folder = tempfile::tempdir().unwrap();
    let peer = build_llvmpipe(folder.path());
    let spot = env::var("MODE13_SAMPLES")
        .ok()
        .and_then(|samples| fs::read_to_string(samples + "/models/spot/spot_triangulated.obj").ok());
    let mut cases = vec![
        ("knot, 174,400 triangles", knot(872, 100), false, 8.0),
        ("knot, 2,000 triangles", knot(100, 10), false, 2.0),
        ("the same, textured", knot(100, 10), true, 2.0),
    ];
    cases.extend(spot.into_iter().flat_map(|obj| {
        [("Spot, 5,856 triangles", obj.clone(), false, 2.0), ("the same, textured", obj, true, 2.0)]
    }));

    let mut all_met = true;
    for (name, obj, textured, target) in cases {
        let ours = (0..3).map(|_| ours(&obj, textured)).fold(f64::MAX, f64::min);
        let Some(peer) = &peer else {
            println!("{name:<26} {ours:.3} ms a frame; llvmpipe could not be built");
            continue;
        };
        let runs = if obj.len() < 1 << 20 { 3 } else { 1 };
        let theirs = (0..runs).map(|_| llvmpipe(peer, &obj, textured, FRAMES).0).fold(f64::MAX, f64::min);
        let (ratio, missed) = (theirs / ours, theirs / ours < target);
        println!(
            "{name:<26} {ours:.3} ms a frame, llvmpipe {theirs:.3}: {ratio:.1} times (target: {target}){}",
            if missed { " MISSED" } else { "" }
        );
        all_met &= !missed;
    }

    for rings in [500, 1000, 2000] {
        fs::write(folder.path().join("large.obj"), knot(rings, 500)).unwrap();
        let mut command = Command::new("time");
        command.args([
            "-f",
            "%e s, %M kB",
            env!("CARGO_BIN_EXE_mode13"),
            "run",
            "view",
            "--headless",
            "--for",
            "2frames",
            "--",
            "large.obj",
        ]);
        let report = command.current_dir(&folder).output().map(|output| output.stderr).unwrap_or_default();
        println!(
            "view of {} OBJ triangles, to its first frame: {}",
            1000 * rings,
            String::from_utf8_lossy(&report).trim()
        );
    }
    if all_met { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

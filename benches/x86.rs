//! x86 workloads beside DOSBox's interpreter: `cargo bench --bench x86`. It needs NASM, GNU time and DOSBox.

#[path = "../tests/support/nasm.rs"]
mod nasm;
mod process;

use std::fs;
use std::path::Path;
use std::process::ExitCode;

/// Each prints a hash of the screen that it drew. DOSBox, DOSBox Staging and QEMU agree on these.
const WORKLOADS: [(&str, &str); 6] = [
    ("plasma", "CAA148F9"),
    ("fire", "79D66F6B"),
    ("mandel", "A5FC7296"),
    ("tunnel", "8C5F22D2"),
    ("calls", "826CD000"),
    ("rotozoom", "459F3BB1"),
];
const LEAST_MEAN: f64 = 2.5;
const LEAST_IDLE_SPEED: f64 = 100.0;
const MOST_MEGABYTES: f64 = 40.0;

fn ours(folder: &Path, name: &str, hash: &str) -> process::Usage {
    fs::write(folder.join("P.COM"), nasm::assemble_file(&format!("benches/dos/{name}.asm"))).unwrap();
    let usage = process::mode13(folder, "P.COM --headless").expect("GNU time is installed");
    assert!(usage.report.starts_with(hash), "{name} printed {}", usage.report);
    usage
}

/// CPU seconds, flat out and with no window or sound.
fn dosbox(folder: &Path, hash: &str) -> Option<f64> {
    let settings = "[render]\nscaler=none\n[cpu]\ncore=normal\ncycles=fixed 2000000\n[mixer]\nnosound=true\n\
                    [serial]\nserial1=disabled\nserial2=disabled\n[midi]\nmpu401=none\n\
                    [autoexec]\nmount c .\nc:\nP.COM > OUT.TXT\nexit\n";
    fs::write(folder.join("conf"), settings).unwrap();
    let usage = process::measure(
        folder,
        "env HOME=. SDL_VIDEODRIVER=dummy SDL_AUDIODRIVER=dummy dosbox -conf conf -exit".split(' '),
    )?;
    fs::read_to_string(folder.join("OUT.TXT")).ok()?.starts_with(hash).then_some(usage.cpu)
}

fn main() -> ExitCode {
    let folder = tempfile::tempdir().unwrap();
    let (mut ratios, mut megabytes) = (Vec::new(), 0f64);
    println!("workload   mode13   DOSBox  times as fast");
    for (name, hash) in WORKLOADS {
        let (usage, theirs) =
            (ours(folder.path(), name, hash), dosbox(folder.path(), hash).unwrap_or(f64::NAN));
        println!("{name:<8} {:>7.2}s {theirs:>7.2}s {:>6.2}", usage.cpu, theirs / usage.cpu);
        ratios.push(theirs / usage.cpu);
        megabytes = megabytes.max(usage.megabytes);
    }
    let mean = ratios.iter().product::<f64>().powf(1.0 / ratios.len() as f64);
    let idle_speed = 700.0 / 70.086 / ours(folder.path(), "vsync", "0EB67D00").wall;
    println!("geometric mean: {mean:.2} times as fast (target: at least {LEAST_MEAN}, and ahead on each)");
    println!("vsync: {idle_speed:.0} times real time (target: at least {LEAST_IDLE_SPEED})");
    println!("memory: {megabytes:.1} MB (target: under {MOST_MEGABYTES})");
    let is_behind = mean < LEAST_MEAN || ratios.iter().any(|&ratio| ratio < 1.0);
    if is_behind || idle_speed < LEAST_IDLE_SPEED || megabytes >= MOST_MEGABYTES {
        ExitCode::FAILURE
    } else {
        ExitCode::SUCCESS
    }
}

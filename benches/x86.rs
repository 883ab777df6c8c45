//! x86 workloads beside DOSBox and QEMU: `cargo bench --bench x86`. It needs NASM and GNU time, and passes over
//! a peer that is not installed. `DOSBOX` names another build of DOSBox, and `MODE13_PROGRAMS` a folder with the
//! repositories of docs/programs.tsv. A word after `--` picks a part: compiler, interpreter, start or programs.

#[path = "../tests/support/nasm.rs"]
mod nasm;
mod process;

use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

/// Each prints a hash of the screen that it drew. DOSBox, DOSBox Staging and QEMU agree on these.
const WORKLOADS: [(&str, &str); 6] = [
    ("plasma", "CAA148F9"),
    ("fire", "79D66F6B"),
    ("mandel", "A5FC7296"),
    ("tunnel", "8C5F22D2"),
    ("calls", "826CD000"),
    ("rotozoom", "459F3BB1"),
];
/// Times as fast as DOSBox's dynamic core, and as its normal one.
const LEAST_COMPILED: f64 = 6.2;
const LEAST_INTERPRETED: f64 = 2.5;
const LEAST_IDLE_SPEED: f64 = 100.0;
const MOST_MEGABYTES: f64 = 40.0;

fn ours(folder: &Path, name: &str, hash: &str, compile: &str) -> process::Usage {
    fs::write(folder.join("P.COM"), nasm::assemble_file(&format!("benches/dos/{name}.asm"))).unwrap();
    let usage = process::mode13(folder, &format!("P.COM --headless --compile {compile}"))
        .expect("GNU time is installed");
    assert!(usage.report.starts_with(hash), "{name} printed {}", usage.report);
    usage
}

/// CPU seconds for P.COM, flat out and with no window or sound.
fn dosbox(folder: &Path, core: &str, hash: &str) -> Option<f64> {
    let settings = format!(
        "[render]\nscaler=none\n[cpu]\ncore={core}\ncycles=fixed 2000000\n[mixer]\nnosound=true\n\
         [serial]\nserial1=disabled\nserial2=disabled\n[midi]\nmpu401=none\n\
         [autoexec]\nmount c .\nc:\nP.COM > OUT.TXT\nexit\n"
    );
    fs::write(folder.join("conf"), settings).unwrap();
    let program = env::var("DOSBOX").unwrap_or("dosbox".into());
    let words = [
        "env",
        "HOME=.",
        "SDL_VIDEODRIVER=dummy",
        "SDL_AUDIODRIVER=dummy",
        &program,
        "-conf",
        "conf",
        "-exit",
    ];
    let usage = process::measure(folder, words)?;
    fs::read_to_string(folder.join("OUT.TXT")).ok()?.starts_with(hash).then_some(usage.cpu)
}

/// The same, from a boot sector that stands in for DOS.
fn qemu(folder: &Path, hash: &str) -> Option<f64> {
    let mut disk =
        [nasm::assemble_file("benches/peers/qemu-boot.asm"), fs::read(folder.join("P.COM")).unwrap()]
            .concat();
    disk.resize(1 << 20, 0);
    fs::write(folder.join("disk"), disk).unwrap();
    // The device that ends the run gives it an odd status.
    let words = "qemu-system-i386 -accel tcg -display none -nic none -monitor none -debugcon stdio \
                 -device isa-debug-exit,iobase=0xf4 -drive file=disk,format=raw; true";
    process::measure(folder, ["sh", "-c", words])
        .filter(|usage| usage.report.contains(hash))
        .map(|usage| usage.cpu)
}

fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}

/// Each part returns whether it missed a target. A peer that is absent gives NaN, which misses none.
fn compiler(folder: &Path) -> bool {
    let (mut ratios, mut is_behind, mut megabytes) = (Vec::new(), false, 0f64);
    println!("workload   mode13  dynamic     QEMU  times DOSBox  times the better");
    for (name, hash) in WORKLOADS {
        let usage = ours(folder, name, hash, "when-hot");
        let [dynamic, qemu] =
            [dosbox(folder, "dynamic", hash), qemu(folder, hash)].map(|cpu| cpu.unwrap_or(f64::NAN));
        let (ratio, lead) = (dynamic / usage.cpu, dynamic.min(qemu) / usage.cpu);
        println!("{name:<8} {:>7.2}s {dynamic:>7.2}s {qemu:>7.2}s {ratio:>13.1} {lead:>17.1}", usage.cpu);
        ratios.push(ratio);
        (is_behind, megabytes) = (is_behind || lead < 1.0, megabytes.max(usage.megabytes));
    }
    let mean = geometric_mean(&ratios);
    let idle_speed = 700.0 / 70.086 / ours(folder, "vsync", "0EB67D00", "when-hot").wall;
    println!(
        "geometric mean: {mean:.2} times the dynamic core (target: at least {LEAST_COMPILED}, and ahead on each)"
    );
    println!("vsync: {idle_speed:.0} times real time (target: at least {LEAST_IDLE_SPEED})");
    println!("memory: {megabytes:.1} MB (target: under {MOST_MEGABYTES})");
    is_behind || mean < LEAST_COMPILED || idle_speed < LEAST_IDLE_SPEED || megabytes >= MOST_MEGABYTES
}

fn interpreter(folder: &Path) -> bool {
    println!("workload   mode13   normal  times as fast");
    let ratios = WORKLOADS.map(|(name, hash)| {
        let (own, theirs) =
            (ours(folder, name, hash, "never").cpu, dosbox(folder, "normal", hash).unwrap_or(f64::NAN));
        println!("{name:<8} {own:>7.2}s {theirs:>7.2}s {:>14.1}", theirs / own);
        theirs / own
    });
    let mean = geometric_mean(&ratios);
    println!(
        "geometric mean: {mean:.2} times the normal core (target: at least {LEAST_INTERPRETED}, and ahead on each)"
    );
    mean < LEAST_INTERPRETED || ratios.iter().any(|&ratio| ratio < 1.0)
}

/// Short runs of a busy program, where compiling has least time to repay.
fn start(folder: &Path) -> bool {
    fs::write(folder.join("P.COM"), nasm::assemble_file("benches/dos/mandel.asm")).unwrap();
    for span in ["1ms", "10ms", "30ms", "100ms", "300ms"] {
        let [never, hot] = ["never", "when-hot"].map(|compile| {
            let words = format!("P.COM --headless --for {span} --compile {compile}");
            (0..20)
                .filter_map(|_| process::mode13(folder, &words))
                .map(|usage| 1000.0 * usage.wall)
                .fold(f64::MAX, f64::min)
        });
        println!("a run of {span}: {never:.1} ms interpreted, {hot:.1} ms with the compiler");
    }
    false
}

/// Ten seconds of each, or all of a demo. Those that leave the CPU all but idle are left out.
fn programs(folder: &Path) -> bool {
    let Ok(root) = env::var("MODE13_PROGRAMS") else { return false };
    let mut results: Vec<(String, f64, f64)> = Vec::new();
    for row in include_str!("../docs/programs.tsv").lines().skip(1) {
        let [kind @ ("demo" | "intro" | "book" | "more listings"), repository, path, arguments, _, input, ..] =
            row.split('\t').collect::<Vec<_>>()[..]
        else {
            continue;
        };
        fs::write(folder.join("keys"), input.replace(';', "\n")).unwrap();
        let (program, span) = (
            format!("{root}/{}/{path}", repository.split_once('/').unwrap().1),
            if kind == "demo" { "200s" } else { "10s" },
        );
        let time = |compile| {
            let words = [
                env!("CARGO_BIN_EXE_mode13"),
                "run",
                &program,
                "--headless",
                "--input",
                "keys",
                "--save-dir",
                "saves",
                "--for",
                span,
                "--compile",
                compile,
                "--",
            ];
            process::measure(folder, words.into_iter().chain(arguments.split_whitespace()))
                .map(|usage| usage.wall)
        };
        if let Some((never, hot)) =
            time("never").filter(|&seconds| seconds > 0.1).and_then(|never| Some((never, time("when-hot")?)))
        {
            println!("{path:<60} {never:>6.2}s interpreted, {hot:>6.2}s with the compiler");
            results.push((kind.into(), never, hot));
        }
    }
    for kind in ["demo", "intro", "book", "more listings"] {
        let ratios: Vec<f64> =
            results.iter().filter(|it| it.0 == kind).map(|(_, never, hot)| never / hot).collect();
        let (least, most) =
            ratios.iter().fold((f64::MAX, 0f64), |(least, most), &it| (least.min(it), most.max(it)));
        println!(
            "{kind}: {} programs, {:.1} times as fast, from {least:.1} to {most:.1}",
            ratios.len(),
            geometric_mean(&ratios)
        );
    }
    false
}

fn main() -> ExitCode {
    let (folder, pick) =
        (tempfile::tempdir().unwrap(), env::args().skip(1).find(|word| !word.starts_with("--")));
    let parts = [compiler, interpreter, start, programs].into_iter().zip([
        "compiler",
        "interpreter",
        "start",
        "programs",
    ]);
    let picked = parts.filter(|(_, name)| pick.as_ref().is_none_or(|pick| pick == name));
    let misses = picked.filter(|(part, _)| part(folder.path())).count();
    if misses > 0 { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}

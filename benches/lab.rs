//! What the timing lab costs. Fails if a target is missed.

mod process;

use std::process::ExitCode;

use process::{measure, mode13};

fn main() -> ExitCode {
    let scratch = tempfile::tempdir().expect("a temporary folder can be made");
    let run =
        |words: &str| mode13(scratch.path(), words).expect("GNU time is installed, and the run ends well");

    let lab = measure(scratch.path(), [env!("CARGO_BIN_EXE_mode13"), "lab"]).expect("the experiments run");
    println!("all experiments: {:.1} s (target: under 10)", lab.wall);
    let mut is_met = lab.wall < 10.0 && lab.report.contains("Verdict");

    for demo in ["guess", "light", "menu", "mixer"] {
        let [minute, hour] =
            ["1min", "60min"].map(|span| run(&format!("{demo} --headless --for {span} --stats")));
        let (speed, growth) = (3600.0 / hour.cpu, hour.megabytes - minute.megabytes);
        println!(
            "{demo} with --stats: {speed:.0} times real time (target: 20), {:.1} MB for a minute and {:.1} for an hour",
            minute.megabytes, hour.megabytes
        );
        is_met &= speed >= 20.0 && growth < 2.0;
    }
    for demo in ["bars", "fire", "tunnel"] {
        let source = format!("{}/demos/dos/{demo}.com", env!("CARGO_MANIFEST_DIR"));
        std::fs::copy(source, scratch.path().join("demo.com")).expect("the demo can be copied");
        let [plain, watched] =
            ["", " --stats"].map(|option| 20.0 / run(&format!("demo.com --headless --for 20s{option}")).cpu);
        println!("{demo}.com: {plain:.1} times real time, and {watched:.1} with --stats");
    }
    if is_met { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

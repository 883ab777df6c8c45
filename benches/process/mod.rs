//! Timing a whole process, with GNU time.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

pub struct Usage {
    pub wall: f64,
    pub cpu: f64,
    pub megabytes: f64,
    /// Standard output, and then standard error.
    pub report: String,
}

/// The words are a program and its arguments.
pub fn measure<'a>(folder: &Path, words: impl IntoIterator<Item = &'a str>) -> Option<Usage> {
    let start = Instant::now();
    let output =
        Command::new("time").args(["-f", "%U %S %M"]).args(words).current_dir(folder).output().ok()?;
    let wall = start.elapsed().as_secs_f64();
    let report = String::from_utf8([output.stdout, output.stderr].concat())
        .ok()
        .filter(|_| matches!(output.status.code(), Some(0 | 1)))?;
    let figures: Vec<f64> = report.lines().last()?.split(' ').flat_map(str::parse).collect();
    let [user, system, kilobytes] = figures[..] else { return None };
    Some(Usage { wall, cpu: user + system, megabytes: kilobytes / 1024.0, report })
}

pub fn mode13(folder: &Path, words: &str) -> Option<Usage> {
    measure(folder, [env!("CARGO_BIN_EXE_mode13"), "run"].into_iter().chain(words.split(' ')))
}

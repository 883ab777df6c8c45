//! Runs many DOS programs for nine seconds each. It draws three moments of each on one sheet, and prints a
//! table of how each ended, how loud it was and what it found missing.
//!
//! ```sh
//! cargo run --release --example contact_sheet -- FOLDER SHEET.png [LIST.tsv]
//! ```
//!
//! It runs every .COM and .EXE in and below the folder, or those of a list like `docs/programs.tsv`.

use std::collections::BTreeSet;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use mode13::capture::{Camera, Picture, PictureKind, Synthesizer};
use mode13::script::Script;
use mode13::{Event, EventKind, Interest, Machine, Observer, Program, Signal, Time, cp437};

const SECONDS: [u64; 3] = [2, 5, 9];
/// Of one moment, and of the name above a program's three.
const WIDTH: usize = 160;
const HEIGHT: usize = 120;
const LABEL: usize = 12;
const CELL: usize = SECONDS.len() * WIDTH + 8;
const COLUMNS: usize = 3;
const FONT: &[u8] = include_bytes!("../roms/cp437-8x8.bin");

/// Commands and a script's lines have `;` between them.
#[derive(Default)]
struct Trial {
    path: PathBuf,
    args: String,
    before: String,
    input: String,
}

struct Listener {
    synthesizer: Synthesizer,
    samples: Vec<[f32; 2]>,
    notices: BTreeSet<String>,
}

impl Observer for Listener {
    fn interest(&self) -> Interest {
        Interest { sound: true, ..Interest::default() }
    }

    fn event(&mut self, event: &Event) -> io::Result<()> {
        self.notices.extend(match &event.kind {
            EventKind::Unsupported(what) => Some(format!("uses {what}")),
            EventKind::DosNotice(notice) => Some(notice.clone()),
            EventKind::Exit(status) => Some(format!("ended with status {status}")),
            _ => None,
        });
        Ok(())
    }

    fn sound(&mut self, signals: &[Signal], until: Time) -> io::Result<()> {
        self.synthesizer.render(signals, until, &mut self.samples);
        Ok(())
    }
}

fn find(top: &Path, below: &Path, found: &mut Vec<Trial>) -> io::Result<()> {
    for entry in fs::read_dir(top.join(below))? {
        let entry = entry?;
        let path = below.join(entry.file_name());
        if entry.file_type()?.is_dir() {
            find(top, &path, found)?;
        } else if path
            .extension()
            .is_some_and(|ending| ending.eq_ignore_ascii_case("com") || ending.eq_ignore_ascii_case("exe"))
        {
            found.push(Trial { path, ..Trial::default() });
        }
    }
    Ok(())
}

/// A row's kind and result are for people. Its repository is a folder of that name.
fn listed(row: &str) -> Trial {
    let fields: Vec<&str> = row.split('\t').collect();
    let field = |place: usize| fields.get(place).copied().unwrap_or("").trim().to_string();
    let path = Path::new(field(1).rsplit('/').next().unwrap_or("")).join(field(2));
    Trial { path, args: field(3), before: field(4), input: field(5) }
}

fn run(
    folder: &Path,
    trial: &Trial,
    listener: &mut Listener,
    mut show: impl FnMut(usize, Picture),
) -> Result<(), Box<dyn Error>> {
    let program = trial.before.split(';').fold(Program::open(folder.join(&trial.path))?, Program::after);
    let mut machine = Machine::builder().program(program).args(trial.args.split_whitespace()).build();
    trial.input.replace(';', "\n").parse::<Script>()?.play(&mut machine);
    for (moment, seconds) in SECONDS.into_iter().enumerate() {
        machine.step_observed(Time::from_secs(seconds) - machine.time(), listener)?;
        show(moment, Camera::new(PictureKind::Monitor).with_scale(1).take(machine.frame()));
    }
    Ok(())
}

/// The mean of the two by two pixels that become the one at `x` and `y`.
fn halved(picture: &Picture, x: usize, y: usize) -> u32 {
    let pixel = |(right, down)| picture.colors()[(2 * y + down) * 2 * WIDTH + 2 * x + right];
    [(0, 0), (0, 1), (1, 0), (1, 1)].map(pixel).into_iter().map(|color| color >> 2 & 0x3F3F3F).sum()
}

fn main() -> Result<(), Box<dyn Error>> {
    let args: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    let [folder, output, list @ ..] = &args[..] else {
        return Err("give a folder and a PNG file to write".into());
    };
    let mut trials = Vec::new();
    match list.first() {
        Some(list) => trials.extend(
            fs::read_to_string(list)?.lines().skip(1).filter(|row| !row.trim().is_empty()).map(listed),
        ),
        None => find(folder, Path::new(""), &mut trials)
            .map(|()| trials.sort_by_key(|trial| trial.path.clone()))?,
    }

    let pitch = COLUMNS * CELL;
    let mut sheet = vec![0x30_3030; pitch * (LABEL + HEIGHT) * trials.len().div_ceil(COLUMNS).max(1)];
    println!("program\tsound\tnotes");
    for (number, trial) in trials.iter().enumerate() {
        let cell = &mut sheet[number / COLUMNS * (LABEL + HEIGHT) * pitch + number % COLUMNS * CELL..];
        let name = trial.path.display().to_string();
        for (column, character) in
            name.chars().skip(name.chars().count().saturating_sub(CELL / 8 - 1)).enumerate()
        {
            let glyph = &FONT[8 * usize::from(cp437::from_char_lossy(character))..];
            for (x, y) in (0..64).map(|dot| (dot % 8, dot / 8)).filter(|&(x, y)| glyph[y] << x >= 0x80) {
                cell[(y + 3) * pitch + 8 * column + x] = 0xFF_FFFF;
            }
        }
        let mut listener =
            Listener { synthesizer: Synthesizer::new(48_000), samples: Vec::new(), notices: BTreeSet::new() };
        let outcome = run(folder, trial, &mut listener, |moment, picture| {
            for (x, y) in (0..WIDTH * HEIGHT).map(|pixel| (pixel % WIDTH, pixel / WIDTH)) {
                cell[(LABEL + y) * pitch + moment * (WIDTH + 1) + x] = halved(&picture, x, y);
            }
        });
        let power = listener.samples.iter().map(|[left, _]| f64::from(left * left)).sum::<f64>()
            / listener.samples.len() as f64;
        let sound = if power > 1e-8 { format!("{:.0} dB", 10.0 * power.log10()) } else { "silent".into() };
        let notes: Vec<String> =
            outcome.err().iter().map(ToString::to_string).chain(listener.notices).take(4).collect();
        println!("{}\t{sound}\t{}", name.escape_debug(), notes.join("; ").escape_debug());
    }
    Ok(Picture::new(pitch, sheet).save(output)?)
}

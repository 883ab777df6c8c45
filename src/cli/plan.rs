//! From the options, and a recording if there is one, to the run that they describe.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use mode13::capture::{Lent, lend, read_beside};
use mode13::demos::{self, Demo, FileCheck};
use mode13::lab::Rewind;
use mode13::script::{End, Script, Setup, unescape};
use mode13::{Builder, Compiling, Disk, Machine, Profile, Program, ProgramError};
use xxhash_rust::xxh3::xxh3_64;

use crate::args::Run;
use crate::failure::{Failure, say};
use crate::saves::Saves;

/// Of saved files, into a recording or for stepping back. In Base64 this is all that a recording may hold.
const MOST_COPIED_BYTES: u64 = 96 << 20;

pub struct Plan {
    pub saves: Saves,
    /// What the user calls the program.
    pub name: String,
    pub setup: Setup,
    pub machine: Machine,
    pub replay: Option<Replay>,
    /// For the window.
    pub rewind: Option<Rewind>,
}

pub struct Replay {
    pub end: Option<End>,
    /// What the options have made different from the recording.
    pub overridden: Option<&'static str>,
    pub program_changed: bool,
}

enum Guest {
    Demo(&'static Demo),
    /// With its path, and its folder or archive.
    Dos(Program, PathBuf, PathBuf),
}

pub fn plan(args: &Run) -> Result<Plan, Failure> {
    let script =
        args.input.as_ref().map(Script::load).transpose().map_err(Failure::wrong_call)?.unwrap_or_default();
    let recorded = script.setup.as_ref();
    let guest = match (&args.program, recorded, &args.input) {
        (Some(name), ..) => find_guest(name, Path::new(""))?,
        (None, Some(setup), Some(path)) => find_guest(&setup.program, path.parent().unwrap_or(path))?,
        (None, _, Some(path)) => {
            return Err(Failure::wrong_call(format!(
                "{} is not a recording, so name the program to run",
                path.display()
            )));
        }
        (None, _, None) if matches!(args.stats, Some(Some(_))) => {
            return Err(Failure::wrong_call(
                "no program was named: the word after --stats is its file, so name the program first",
            ));
        }
        (None, _, None) => return Err(no_such_program("no program was named")),
    };
    let mut setup = setup(args, &guest, recorded)?;

    let home = if let Guest::Dos(.., home) = &guest { Some(home.as_path()) } else { None };
    let saves = Saves::choose(args, home, recorded.is_some())?;
    let rewind = if args.headless { None } else { rewind(&guest, &setup, &saves, args.compile) };
    let (name, builder) = match guest {
        Guest::Demo(demo) => {
            let on_folder =
                |builder: Builder, saved| builder.disk(Lent { files: setup.files.clone(), saved });
            (demo.name.into(), saves.folder().into_iter().fold(setup.builder(), on_folder).guest(demo.main))
        }
        Guest::Dos(program, path, _) => {
            let program = with_commands_before(program, &setup);
            let builder = saves
                .folder()
                .into_iter()
                .fold(setup.builder(), Builder::disk)
                .program(program)
                .compiling(args.compile);
            // A program can list its folder, so a recording holds every saved file.
            if let (Some(_), Some(saved)) = (&args.record, saves.folder()) {
                setup.files = saved.read_all(MOST_COPIED_BYTES).map_err(|error| {
                    Failure::cannot_go_on(format!("cannot record the saved files: {error}"))
                })?;
            }
            (path.display().to_string(), builder)
        }
    };
    let mut machine = builder.build();

    script.play(&mut machine);
    if let Some(text) = args.text.as_deref().filter(|&text| text != "-") {
        machine
            .type_text(&unescape(text).map_err(|cause| Failure::wrong_call(format!("--type: {cause}")))?)?;
    }
    let replay = recorded.map(|recorded| Replay {
        end: script.end,
        overridden: overridden(recorded, &setup, args.program.is_some()),
        program_changed: recorded.program_hash.is_some_and(|hash| Some(hash) != setup.program_hash),
    });
    Ok(Plan { saves, name, setup, machine, replay, rewind })
}

fn with_commands_before(program: Program, setup: &Setup) -> Program {
    setup.before.iter().fold(program, |program, command| program.after(command))
}

/// A twin runs on a copy of the saved files as they are now. If they cannot be copied, the run cannot step back.
fn rewind(guest: &Guest, setup: &Setup, saves: &Saves, compiling: Compiling) -> Option<Rewind> {
    let mut setup = setup.clone();
    let mut files =
        saves.folder().map(|saved| saved.read_all(MOST_COPIED_BYTES)).transpose().ok()?.unwrap_or_default();
    files.append(&mut setup.files);
    setup.files = files;
    Some(match guest {
        &Guest::Demo(demo) => Rewind::new(move || setup.builder().guest(demo.main).build()),
        Guest::Dos(program, ..) => {
            let program = with_commands_before(program.clone(), &setup);
            Rewind::new(move || setup.builder().program(program.clone()).compiling(compiling).build())
        }
    })
}

fn no_such_program(problem: &str) -> Failure {
    let names: Vec<&str> = demos::ALL.iter().map(|demo| demo.name).collect();
    Failure::wrong_call(format!("{problem}; the demos are {}", names.join(", ")))
}

/// A demo, or else what is at a path that counts from `folder`.
fn find_guest(name: &str, folder: &Path) -> Result<Guest, Failure> {
    if let Some(demo) = demos::find(name) {
        return Ok(Guest::Demo(demo));
    }
    let path = folder.join(name);
    let home = match Program::home_of(&path) {
        Ok((home, _)) => home,
        Err(_) if let Some(meant) = with_ending(&path) => {
            return Err(Failure::wrong_call(format!(
                "there is no {name}; did you mean {}?",
                meant.display()
            )));
        }
        Err(_) if !name.contains(['.', '/', '\\']) => {
            return Err(no_such_program(&format!("unknown demo {name:?}, and no such file")));
        }
        Err(error) => return Err(Failure::wrong_call(format!("cannot open {}: {error}", path.display()))),
    };
    match Program::open(&path) {
        Ok(program) => {
            let own = program.path().replace('\\', "/");
            if !program.others().is_empty() {
                say(format!(
                    "running {own} and not {}; to choose, add /NAME to the path",
                    program.others().join(", ")
                ));
            }
            Ok(Guest::Dos(program, path, home))
        }
        Err(ProgramError::Choices(choices)) => Err(Failure::wrong_call(format!(
            "{} has several programs: {}; name one, as in `mode13 run {:?}`",
            path.display(),
            choices.join(", ").replace('\\', "/"),
            path.join(choices[0].replace('\\', "/"))
        ))),
        Err(error @ ProgramError::NoProgram) => {
            Err(Failure::wrong_call(format!("cannot run {}: {error}", path.display())))
        }
        Err(_) if Script::is_recording(&path) => {
            Err(Failure::wrong_call(format!("{} is a recording: play it with --input", path.display())))
        }
        Err(error) => Err(Failure::wrong_call(error)),
    }
}

/// At DOS's prompt the ending can be left out.
fn with_ending(path: &Path) -> Option<PathBuf> {
    let mut paths = ["com", "exe", "bat"].map(|ending| path.with_added_extension(ending)).into_iter();
    paths.find(|path| Program::home_of(path).is_ok())
}

/// A recording names its program from its own folder, so that the two can be moved together.
fn path_in_recording(program: &Path, recording: Option<&Path>) -> Option<String> {
    let (home, inner) = Program::home_of(program).ok()?;
    let folder = std::path::absolute(recording?).ok()?.parent()?.canonicalize().ok()?;
    let path = pathdiff::diff_paths(home.join(inner), folder)?;
    // A bare name could be a demo's.
    let path = if path.starts_with("..") { path } else { Path::new(".").join(path) };
    Some(path.to_str()?.replace(std::path::MAIN_SEPARATOR, "/"))
}

/// Options outrank a recording, so that one run's keys can be tried on another machine.
fn setup(args: &Run, guest: &Guest, recorded: Option<&Setup>) -> Result<Setup, Failure> {
    let mut setup = recorded.cloned().unwrap_or_else(|| Setup::new(""));
    for (own, given) in [(&mut setup.args, &args.args), (&mut setup.before, &args.before)] {
        if !given.is_empty() {
            own.clone_from(given);
        }
    }
    let profile = match guest {
        Guest::Demo(_) if !args.before.is_empty() => {
            return Err(Failure::wrong_call("--before is for DOS programs, not for demos"));
        }
        Guest::Demo(demo) => {
            // A demo is part of mode13, and changes with it.
            let release = xxh3_64(env!("CARGO_PKG_VERSION").as_bytes());
            (setup.program, setup.program_hash) = (demo.name.into(), Some(release));
            for (place, check) in (demo.files)(&args.args) {
                setup.args[place] = lend_checked(&args.args[place], check, &mut setup.files)?;
            }
            demo.profile
        }
        Guest::Dos(program, path, _) => {
            setup.program =
                path_in_recording(path, args.record.as_deref()).unwrap_or_else(|| path.display().to_string());
            setup.program_hash = Some(program.hash());
            Profile::default()
        }
    };
    setup.profile = args.machine.unwrap_or(if recorded.is_some() { setup.profile } else { profile });
    setup.sound = args.sound.unwrap_or(setup.sound);
    if let Some(mhz) = args.mhz {
        setup.profile =
            setup.profile.with_mhz(mhz).map_err(|error| Failure::wrong_call(format!("--mhz: {error}")))?;
    }
    if recorded.is_none() && !args.headless {
        let now = jiff::ZonedDateTime::now();
        setup.clock = now.date().at(now.hour(), now.minute(), now.second(), 0);
    }
    if let Some((date, time)) = args.clock {
        setup.clock = date.unwrap_or(setup.clock.date()).to_datetime(time);
    }
    Ok(setup)
}

/// Lends the guest a file and all that it names, and returns the name by which the guest can read it.
fn lend_checked(
    path: &str,
    check: FileCheck,
    files: &mut BTreeMap<String, Vec<u8>>,
) -> Result<String, Failure> {
    let (name, mut linked) = (lend(path, files).map_err(Failure::wrong_call)?, BTreeMap::new());
    let mut fetch = |part: &str| {
        read_beside(path, part).inspect(|file| _ = linked.insert(demos::linked_name(part), file.clone()))
    };
    let warnings = check(path, &files[&name], &mut fetch)
        .map_err(|cause| Failure::wrong_call(format!("cannot use {path}: {cause}")))?;
    warnings.into_iter().for_each(say);
    files.append(&mut linked);
    Ok(name)
}

fn overridden(recorded: &Setup, now: &Setup, is_named: bool) -> Option<&'static str> {
    let [before, after] =
        [recorded, now].map(|setup| Path::new(&setup.program).file_name().unwrap_or_default());
    let is_another = !before.eq_ignore_ascii_case(after);
    [
        (is_named && is_another, "the program"),
        ((&recorded.args, &recorded.before) != (&now.args, &now.before), "the arguments"),
        (recorded.profile != now.profile, "the machine"),
        (recorded.sound != now.sound, "the sound card"),
        (recorded.clock != now.clock, "the clock"),
    ]
    .into_iter()
    .find_map(|(changed, what)| changed.then_some(what))
}

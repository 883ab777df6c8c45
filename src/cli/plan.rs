//! From the options, and a recording if there is one, to the run that they describe.

use std::collections::BTreeMap;
use std::path::PathBuf;

use mode13::capture::{Folder, Lent, lend, read_beside};
use mode13::demos::{self, Demo, FileCheck};
use mode13::script::{End, Script, Setup, unescape};
use mode13::{Builder, Machine};
use xxhash_rust::xxh3::xxh3_64;

use crate::args::Run;
use crate::failure::{Failure, say};

pub struct Plan {
    pub setup: Setup,
    pub machine: Machine,
    /// Whether the guest's files outlast the run.
    pub keeps_files: bool,
    pub replay: Option<Replay>,
}

pub struct Replay {
    pub end: Option<End>,
    /// What the options have made different from the recording.
    pub overridden: Option<&'static str>,
    pub program_changed: bool,
}

/// Where the demos keep their files when they run in a window.
pub fn default_save_dir() -> Option<PathBuf> {
    Some(dirs::data_dir()?.join("mode13").join("demos"))
}

pub fn plan(args: &Run) -> Result<Plan, Failure> {
    let script =
        args.input.as_ref().map(Script::load).transpose().map_err(Failure::wrong_call)?.unwrap_or_default();
    let recorded = script.setup.as_ref();
    if let (None, None, Some(path)) = (&args.program, recorded, &args.input) {
        return Err(Failure::wrong_call(format!(
            "{} is not a recording, so name the program to run",
            path.display()
        )));
    }
    let demo = find_demo(args.program.as_deref().or(recorded.map(|setup| &*setup.program)))?;
    let setup = setup(args, demo, recorded)?;

    let folder = match &args.save_dir {
        Some(_) if recorded.is_some() => {
            say("a replay runs on a scratch copy of its own files, so --save-dir is not used");
            None
        }
        Some(path) => Some(Folder::create(path).map_err(Failure::wrong_call)?),
        None => default_save_dir().filter(|_| !args.headless && recorded.is_none()).map(Folder::new),
    };
    let keeps_files = folder.is_some();
    let on_folder = |builder: Builder, saved| builder.disk(Lent { files: setup.files.clone(), saved });
    let mut machine = folder.into_iter().fold(setup.builder(), on_folder).guest(demo.main).build();

    script.play(&mut machine);
    if let Some(text) = args.text.as_deref().filter(|&text| text != "-") {
        machine
            .type_text(&unescape(text).map_err(|cause| Failure::wrong_call(format!("--type: {cause}")))?)?;
    }
    let replay = recorded.map(|recorded| Replay {
        end: script.end,
        overridden: overridden(recorded, &setup),
        program_changed: recorded.program_hash.is_some_and(|hash| Some(hash) != setup.program_hash),
    });
    Ok(Plan { setup, machine, keeps_files, replay })
}

fn find_demo(name: Option<&str>) -> Result<&'static Demo, Failure> {
    name.and_then(demos::find).ok_or_else(|| {
        let problem = name.map_or("no program was named".into(), |name| format!("unknown demo {name:?}"));
        let names: Vec<&str> = demos::ALL.iter().map(|demo| demo.name).collect();
        Failure::wrong_call(format!("{problem}; the demos are {}", names.join(", ")))
    })
}

/// Options outrank a recording, so that one run's keys can be tried on another machine.
fn setup(args: &Run, demo: &Demo, recorded: Option<&Setup>) -> Result<Setup, Failure> {
    let mut setup = recorded.cloned().unwrap_or_else(|| Setup::new(demo.name));
    setup.program = demo.name.into();
    setup.program_hash = Some(xxh3_64(demo.source.concat().as_bytes()));
    if !args.args.is_empty() {
        setup.args.clone_from(&args.args);
        for (place, check) in (demo.files)(&args.args) {
            setup.args[place] = lend_checked(&args.args[place], check, &mut setup.files)?;
        }
    }
    setup.profile = args.machine.unwrap_or(if recorded.is_some() { setup.profile } else { demo.profile });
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

fn overridden(recorded: &Setup, now: &Setup) -> Option<&'static str> {
    [
        (!recorded.program.eq_ignore_ascii_case(&now.program), "the program"),
        (recorded.args != now.args, "the arguments"),
        (recorded.profile != now.profile, "the machine"),
        (recorded.sound != now.sound, "the sound card"),
        (recorded.clock != now.clock, "the clock"),
    ]
    .into_iter()
    .find_map(|(changed, what)| changed.then_some(what))
}

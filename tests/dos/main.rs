//! x86 programs, through the library. Expected values are Intel's, MS-DOS's and those of the LIM and XMS
//! specifications, or come from the host's own CPU.

mod caller;
#[cfg(feature = "compiler")]
mod compiler;
mod debugging;
mod drivers;
mod earned;
mod files;
#[path = "../support/nasm.rs"]
mod nasm;
mod processes;
mod programs;
mod properties;
mod reference;

use std::collections::BTreeMap;

use mode13::{Event, EventKind, Machine, Program, Time};

type Files = BTreeMap<String, Vec<u8>>;

fn files(all: &[(&str, &[u8])]) -> Files {
    all.iter().map(|(path, contents)| (path.to_string(), contents.to_vec())).collect()
}

fn com(bytes: impl Into<Vec<u8>>) -> Program {
    Program::from_bytes("TEST.COM", bytes).unwrap()
}

/// The status and what was printed.
fn finish(mut machine: Machine) -> (u8, String) {
    (machine.step_until_exit(Time::from_secs(600)).unwrap(), machine.console().into())
}

/// What the user would be told in this much time.
fn notices(machine: &mut Machine, time: Time) -> Vec<String> {
    let mut events: Vec<Event> = Vec::new();
    machine.step_observed(time, &mut events).unwrap();
    let notice = |event: Event| match event.kind {
        EventKind::Unsupported(what) => Some(what.to_string()),
        EventKind::DosNotice(text) | EventKind::ReadFailed(text) | EventKind::SaveFailed(text) => Some(text),
        _ => None,
    };
    events.into_iter().filter_map(notice).collect()
}

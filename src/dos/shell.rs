//! COMMAND.COM: a real process, whose code is a loop in ROM that asks here for its next call of DOS.

use std::collections::{BTreeMap, VecDeque};

use super::batch::{self, Batch};
use super::call::{self, Call};
use super::drive;
use super::error::{Answer, DosError};
use super::handles::{self, IfFound, STANDARD_OUTPUT};
use super::process::{self, ENVIRONMENT, PREFIX_PARAGRAPHS, TAIL};
use super::{arena, commands, console, names, rom};
use crate::bios::regs::{FarPointer, Regs};
use crate::cpu::flags::Flag;
use crate::files::disk::split;
use crate::hardware::bus::linear;
use crate::hardware::event::EventKind;
use crate::hardware::sound_blaster::SoundCard;
use crate::time::Time;

pub const NAME: &str = "COMMAND.COM";
const LONGEST_TAIL: usize = 126;
/// The status of a run whose last command could not be started.
const NOT_STARTED: u8 = 2;
/// What reading and looking at a line takes.
const LINE_TIME: Time = Time::from_micros(20);

// What a shell keeps in its own memory, after its prefix.
const PATH: u16 = 0x100;
const CHILD_TAIL: u16 = 0x180;
const CHILD_FCBS: [u16; 2] = [0x200, 0x210];
const EXEC_BLOCK: u16 = 0x220;
const STACK: u16 = 0x500;
const VARIABLES: u16 = 0x500;
const PARAGRAPHS: u16 = 0x90;
/// Two zeros follow them.
pub const ENVIRONMENT_BYTES: usize = (16 * (PREFIX_PARAGRAPHS + PARAGRAPHS) - VARIABLES - 2) as usize;

#[derive(Clone, Default)]
pub struct Shell {
    pub prefix: u16,
    /// What is still to be run after the batch files, exactly as it is written.
    commands: VecDeque<String>,
    pub batches: Vec<Batch>,
    pub variables: BTreeMap<String, String>,
    pub is_quiet: bool,
    pub status: u8,
    /// The program that it has asked DOS to run.
    child: Option<String>,
    /// While standard output is redirected, a handle for what it was.
    own_output: Option<u16>,
}

impl Shell {
    pub fn environment(&self) -> Vec<u8> {
        self.variables.iter().flat_map(|(name, value)| call::bytes(&format!("{name}={value}\0"))).collect()
    }

    fn has_work(&self) -> bool {
        !self.commands.is_empty() || self.batches.iter().any(Batch::has_lines)
    }
}

/// It runs from every folder, and takes the place of any other of its name.
pub fn is_at(path: &str) -> bool {
    split(path).1 == NAME
}

/// A program that is a jump into ROM.
pub fn image() -> Vec<u8> {
    [&[rom::JMP_FAR][..], &u32::from(rom::SHELL).to_le_bytes()].concat()
}

pub fn start_first(call: &mut Call, commands: Vec<String>) {
    let prefix =
        arena::allocate(call, PREFIX_PARAGRAPHS + PARAGRAPHS, arena::SYSTEM).expect("memory is empty");
    _ = arena::set_owner(call, prefix, prefix);
    process::begin(call, prefix, prefix + PARAGRAPHS, prefix + VARIABLES / 16);
    let blaster = match call.bios.bus.sound_card() {
        SoundCard::None => None,
        SoundCard::Sb2 => Some("A220 I7 D1 T3"),
        SoundCard::SbPro => Some("A220 I7 D1 T4"),
        SoundCard::Sb16 => Some("A220 I7 D1 H5 P330 T6"),
    };
    let variables = [("COMSPEC", Some("C:\\COMMAND.COM")), ("PATH", Some("C:\\")), ("BLASTER", blaster)];
    let variables =
        variables.into_iter().filter_map(|(name, value)| Some((name.into(), value?.into()))).collect();
    call.dos.shells.push(Shell { prefix, commands: commands.into(), variables, ..Shell::default() });
    call.cpu.set_stack(FarPointer { segment: prefix, offset: STACK });
    call.cpu.flags.set(Flag::Interrupt, true);
    call.cpu.jump(rom::SHELL);
}

/// A shell that a program has started runs what follows its /C.
fn start_another(call: &mut Call, prefix: u16) {
    _ = arena::resize(call, prefix, PREFIX_PARAGRAPHS + PARAGRAPHS);
    call.cpu.set_stack(FarPointer { segment: prefix, offset: STACK });
    let tail = call::text(&call.bytes_before(prefix, TAIL + 1, b'\r', LONGEST_TAIL as u16));
    let command = tail.to_ascii_uppercase().find("/C").map(|place| &tail[place + 2..]);
    if command.is_none() {
        call.notice("the program asks for a DOS prompt, and there is none".into());
    }
    let environment = call.bios.read(linear(prefix, ENVIRONMENT));
    let variables = call::text(&process::variables(call, environment));
    let variables = variables.split('\0').filter_map(|variable| variable.split_once('='));
    let variables = variables.map(|(name, value)| (name.into(), value.into())).collect();
    let batches = vec![Batch::new(command.unwrap_or(""), Vec::new())];
    call.dos.shells.push(Shell { prefix, batches, variables, is_quiet: true, ..Shell::default() });
}

pub fn current<'a>(call: &'a mut Call) -> &'a mut Shell {
    call.dos.shells.last_mut().expect("a shell is running")
}

/// Whether the run is over once a program with this parent has ended.
pub fn is_finished(call: &Call, parent: u16) -> bool {
    match &call.dos.shells[..] {
        // A prefix that has been overwritten names no parent.
        [only] => {
            !only.has_work()
                && (parent == only.prefix || call.bios.bus.peek::<u16>(linear(parent, 0)) != 0x20CD)
        }
        shells => shells.is_empty(),
    }
}

/// The BIOS goes on ticking, as at the prompt, and so do resident programs.
pub fn end_run(call: &mut Call, status: u8) {
    handles::save_all(call);
    if let Some(first) = call.dos.shells.first() {
        call.cpu.set_stack(FarPointer { segment: first.prefix, offset: STACK });
    }
    call.cpu.flags.set(Flag::Trap, false);
    call.cpu.jump(rom::IDLE);
    if call.signs.ending.is_none() {
        call.signs.ending = Some(Ok(status));
        call.bios.bus.log(EventKind::Exit(status));
        call.bios.bus.stop_now();
    }
}

/// Deals with one line, and leaves the registers for the INT 21h that follows.
pub fn serve(call: &mut Call) {
    call.bios.bus.disturb();
    let prefix = call.dos.processes.current;
    if call.dos.shells.last().is_none_or(|shell| shell.prefix != prefix) {
        start_another(call, prefix);
    }
    tidy_up(call);
    let next = match batch::next_line(call) {
        Some(line) => batch::run(call, &line),
        None => match current(call).commands.pop_front() {
            Some(command) => commands::run(call, &command),
            None if call.dos.shells.len() == 1 => {
                let status = current(call).status;
                return end_run(call, status);
            }
            None => Some(Regs::function(0x4C, 0)),
        },
    };
    match next {
        Some(regs) => call.load_registers(regs),
        None => call.cpu.jump(rom::SHELL),
    }
    call.bios.cost += LINE_TIME;
}

/// Takes note of how the last command went.
fn tidy_up(call: &mut Call) {
    if let Some(own) = current(call).own_output.take() {
        _ = handles::duplicate(call, own, Some(STANDARD_OUTPUT));
        _ = handles::close(call, own);
    }
    match (current(call).child.take(), call.regs.carry) {
        (None, _) => {}
        (Some(_), false) => current(call).status = call.dos.processes.last_ending as u8,
        (Some(path), true) if call.regs.ax == DosError::OutOfMemory as u16 => {
            fail(call, &path, DosError::OutOfMemory)
        }
        // Whatever else has gone wrong, the user has been told.
        (Some(_), true) => give_up(call),
    }
}

pub fn fail(call: &mut Call, command: &str, cause: impl std::fmt::Display) {
    call.notice(format!("cannot run {command}: {cause}"));
    give_up(call);
}

/// A batch file goes on after a line that fails, but what the user has named does not.
fn give_up(call: &mut Call) {
    let shell = current(call);
    shell.status = NOT_STARTED;
    if shell.batches.is_empty() {
        shell.commands.clear();
    }
}

pub fn redirect_output(call: &mut Call, path: &str, appends: bool) -> Answer {
    let named = names::resolve(&call.dos.folders.current, path)?;
    let (file, _) = handles::open(
        call,
        named,
        handles::WRITE,
        if appends { IfFound::Open } else { IfFound::Empty },
        true,
    )?;
    handles::seek(call, file, 2, 0)?;
    current(call).own_output = Some(handles::duplicate(call, STANDARD_OUTPUT, None)?);
    handles::duplicate(call, file, Some(STANDARD_OUTPUT))?;
    handles::close(call, file)
}

/// Looks for a program in the current folder and then along PATH.
fn find(call: &mut Call, name: &str) -> Option<String> {
    let path = current(call).variables.get("PATH").cloned().unwrap_or_default();
    let folders = [String::new()].into_iter().chain(path.split(';').map(|folder| format!("{folder}\\")));
    let places: Vec<_> = folders
        .filter_map(|folder| names::resolve(&call.dos.folders.current, &(folder + name)).ok())
        .collect();
    places.into_iter().find_map(|(folder, name)| {
        let endings = if name.contains('.') { &[""][..] } else { &[".COM", ".EXE", ".BAT"] };
        endings.iter().find_map(|ending| {
            let path = names::file(call, (folder.clone(), format!("{name}{ending}"))).ok()?;
            (is_at(&path) || drive::exists(call, &path).ok()?).then_some(path)
        })
    })
}

/// Starts a program or a batch file. Without `returns`, that takes the place of the one that is running.
pub fn start(call: &mut Call, name: &str, tail: &str, returns: bool) -> Option<Regs> {
    let name = name.trim_matches('"');
    let Some(path) = find(call, name) else {
        console::print(call, b"Bad command or file name\r\n");
        fail(call, name, "it is neither a program on C: nor a command that this DOS has");
        return None;
    };
    // A long name is cut to eight characters, which may have led to another program with the same eight.
    let stem = name.rsplit(['\\', '/']).next().and_then(|name| name.split('.').next()).unwrap_or("");
    if let (9.., Some((before, ending))) = (stem.chars().count(), path.rsplit_once('.')) {
        let twin = format!(
            "{}~1.{ending}",
            before.chars().take(before.chars().count().saturating_sub(2)).collect::<String>()
        );
        if drive::exists(call, &twin) == Ok(true) {
            fail(call, name, format!("in 8.3 it may be {path} or {twin}; use one of those"));
            return None;
        }
    }
    if path.ends_with(".BAT") {
        batch::start(call, &path, tail, returns);
        return None;
    }
    if tail.chars().count() > LONGEST_TAIL {
        fail(call, &path, format!("DOS passes on at most {LONGEST_TAIL} characters of arguments"));
        return None;
    }
    let (shell, tail) = (current(call), call::bytes(tail));
    let prefix = shell.prefix;
    // Only one that a program has made for this shell can be longer.
    let mut variables = shell.environment();
    variables.truncate(ENVIRONMENT_BYTES);
    shell.child = Some(path.clone());

    let at = |offset| FarPointer { segment: prefix, offset };
    call.bios.write_bytes(at(VARIABLES).linear(), &[&variables[..], &[0, 0]].concat());
    call.write_text(at(PATH).linear(), &format!("C:\\{path}"));
    let mut padded = [&[tail.len() as u8], &tail[..], b"\r"].concat();
    padded.resize(128, 0);
    call.bios.write_bytes(at(CHILD_TAIL).linear(), &padded);
    let (first, used) = names::parse_fcb(&tail);
    for (offset, fcb) in CHILD_FCBS.into_iter().zip([first, names::parse_fcb(&tail[used..]).0]) {
        call.bios.write_bytes(at(offset).linear(), &fcb);
    }
    let pointers =
        [CHILD_TAIL, CHILD_FCBS[0], CHILD_FCBS[1]].map(|offset| u32::from(at(offset)).to_le_bytes());
    call.bios.write_bytes(
        at(EXEC_BLOCK).linear(),
        &[&prefix.wrapping_add(VARIABLES / 16).to_le_bytes(), pointers.as_flattened()].concat(),
    );
    Some(Regs { ds: prefix, dx: PATH, es: prefix, bx: EXEC_BLOCK, ..Regs::function(0x4B, 0) })
}

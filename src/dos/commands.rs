//! The commands that the shell has built in.

use super::batch::{self, END_OF_FILE, first_word};
use super::call::{self, Call};
use super::error::{Answer, DosError};
use super::shell::{self, current};
use super::{ansi, console, drive, folders, names};
use crate::bios::regs::Regs;
use crate::files::disk::{is_folder, split};

const MOST_VARIABLES: usize = 256;

pub fn say(call: &mut Call, text: &str) {
    console::echo(call, &call::bytes(&format!("{text}\r\n")));
}

/// The paths of the files that a name with wildcards stands for. There is at least one.
pub fn files(call: &mut Call, name: &str) -> Answer<Vec<String>> {
    let named = names::resolve(&call.dos.folders.current, name)?;
    let found = folders::matching(call, &named)?.into_iter().filter(|(name, _)| !is_folder(name));
    let paths: Vec<String> = found.map(|(name, _)| format!("{}{name}", named.0)).collect();
    if paths.is_empty() { Err(DosError::FileNotFound) } else { Ok(paths) }
}

fn copy(call: &mut Call, operands: &str) -> Answer {
    let mut words = operands.split_whitespace().filter(|word| !word.starts_with('/'));
    let (sources, target) = (files(call, words.next().unwrap_or(""))?, words.next().unwrap_or("."));
    let (folder, name) = names::resolve(&call.dos.folders.current, target)?;
    for source in sources {
        let own_name = split(&source).1.to_string();
        let named = match format!("{folder}{name}\\") {
            _ if name.is_empty() => (folder.clone(), own_name),
            inner if drive::exists(call, &inner)? => (inner, own_name),
            _ => (folder.clone(), name.clone()),
        };
        let (path, contents) = (names::file(call, named)?, drive::read(call, &source)?);
        drive::save(call, &path, Some(&contents))?;
    }
    Ok(())
}

fn set(call: &mut Call, name: &str, value: &str) {
    let (name, variables) = (name.trim().to_ascii_uppercase(), &mut current(call).variables);
    variables.remove(&name);
    if !value.is_empty() && variables.len() < MOST_VARIABLES {
        variables.insert(name, value.into());
    }
}

/// Runs a command exactly as it is written. Gives the call of DOS that it comes to, if any.
pub fn run(call: &mut Call, command: &str) -> Option<Regs> {
    let (mut word, mut tail) = first_word(command);
    let starts_with =
        |name: &str| word.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name));
    if let Some(name) = ["cd.", "cd\\", "echo."].into_iter().find(|name| starts_with(name)) {
        (word, tail) = command.trim_start().split_at(name.len() - 1);
    }
    let operand = tail.trim_start_matches([' ', '\t', '=']).trim_end();
    match word.to_ascii_lowercase().as_str() {
        "" | "c:" | "break" | "prompt" | "verify" => {}
        "call" | "lh" | "loadhigh" | "loadfix" => {
            let (name, tail) = first_word(tail);
            return shell::start(call, name, tail, true);
        }
        "pause" => {
            say(call, "Press any key to continue . . .");
            return Some(Regs::function(0x07, 0));
        }
        "echo" if operand.eq_ignore_ascii_case("on") => current(call).is_quiet = false,
        "echo" if operand.eq_ignore_ascii_case("off") => current(call).is_quiet = true,
        "echo" => say(call, tail.get(1..).unwrap_or("")),
        "cls" => ansi::clear_screen(call),
        "exit" => current(call).batches.clear(),
        "goto" => batch::go_to(call, operand),
        "shift" => batch::shift(call),
        "set" => operand.split_once('=').into_iter().for_each(|(name, value)| set(call, name, value)),
        "path" => set(call, "PATH", operand),
        lower => match on_files(call, lower, operand) {
            Ok(true) => {}
            Ok(false) => return shell::start(call, word, tail, false),
            Err(error) => call.notice(format!("{}: {error}", command.trim())),
        },
    }
    None
}

/// Says whether the word is a command for files or folders.
fn on_files(call: &mut Call, word: &str, operand: &str) -> Answer<bool> {
    let named = names::resolve(&call.dos.folders.current, operand);
    match word {
        "cd" | "chdir" => folders::change(call, named?)?,
        "md" | "mkdir" => folders::make(call, named?)?,
        "copy" => copy(call, operand)?,
        "del" | "erase" => files(call, operand)?.iter().try_for_each(|path| folders::delete(call, path))?,
        "type" => {
            let file = files(call, operand).and_then(|paths| drive::read(call, &paths[0]))?;
            console::echo(call, file.split(|&byte| byte == END_OF_FILE as u8).next().unwrap_or(&[]));
        }
        _ => return Ok(false),
    }
    Ok(true)
}

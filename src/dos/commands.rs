//! The commands that the shell has built in.

use std::collections::BTreeMap;

use super::batch::{self, END_OF_FILE, first_word};
use super::call::{self, Call};
use super::error::{Answer, DosError};
use super::shell::{self, current};
use super::{ansi, console, drive, folders, names};
use crate::bios::regs::Regs;
use crate::files::disk::{is_folder, split};

/// A command takes effect at one instant, and each character that it prints is an event.
const LONGEST_TEXT: usize = 1 << 20;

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

/// Sources that go to one file are joined.
fn copy(call: &mut Call, operands: &str) -> Answer {
    let spaced = operands.replace('+', " + ");
    let words: Vec<&str> = spaced
        .split_whitespace()
        .map(without_switches)
        .filter(|word| !word.is_empty() && !word.starts_with('/'))
        .collect();
    let operands = words.join(" ").replace(" + ", "+");
    let (sources, target) = first_word(&operands);
    // With no target, sources that are joined take the first one's name.
    let target = Some(target.trim()).filter(|target| !target.is_empty());
    let (folder, name) = inside_if_folder(
        call,
        target
            .or(sources.split_once('+').and_then(|(first, _)| first.rsplit(['\\', '/']).next()))
            .unwrap_or("."),
    )?;
    let sources: Answer<Vec<_>> = sources.split('+').map(|name| files(call, name)).collect();
    let mut targets = BTreeMap::<String, Vec<u8>>::new();
    for source in sources?.concat() {
        let (own_name, mut contents) = (names::fill_in(&name, split(&source).1), drive::read(call, &source)?);
        match names::device(&own_name) {
            Some("CON") => show(call, &contents, console::print),
            Some(_) => {}
            None => {
                let path = names::file(call, (folder.clone(), own_name))?;
                let joined = targets.entry(path.clone()).or_default();
                drive::claim(call, &path, joined.len() + contents.len())?;
                joined.append(&mut contents);
            }
        }
    }
    targets.iter().try_for_each(|(path, contents)| drive::save(call, path, Some(contents)))
}

/// A slash and one of COPY's letters, after a name or by themselves. None of them changes anything here.
fn without_switches(mut word: &str) -> &str {
    while let Some((rest, "a" | "A" | "b" | "B" | "v" | "V" | "y" | "Y" | "-y" | "-Y")) =
        word.rsplit_once('/')
    {
        word = rest;
    }
    word
}

fn show(call: &mut Call, text: &[u8], print: fn(&mut Call, &[u8])) {
    match text.len() {
        ..=LONGEST_TEXT => print(call, text),
        _ => call.notice("a command shows a file that is larger than the limit of 1 MB".into()),
    }
}

/// A folder's name stands for all that is in it.
fn inside_if_folder(call: &mut Call, path: &str) -> Answer<(String, String)> {
    let (folder, name) = names::resolve(&call.dos.folders.current, path)?;
    let inner = if name.is_empty() { folder.clone() } else { format!("{folder}{name}\\") };
    Ok(if drive::exists(call, &inner)? { (inner, "*.*".into()) } else { (folder, name) })
}

fn set(call: &mut Call, name: &str, value: &str) {
    let (name, variables) = (name.trim().to_ascii_uppercase(), &mut current(call).variables);
    variables.remove(&name);
    variables.extend((!value.is_empty()).then(|| (name.clone(), value.into())));
    if current(call).environment().len() > shell::ENVIRONMENT_BYTES {
        current(call).variables.remove(&name);
        call.notice(format!("cannot set {name}: the environment holds {} bytes", shell::ENVIRONMENT_BYTES));
    }
}

/// Runs a command exactly as it is written. Gives the call of DOS that it comes to, if any.
pub fn run(call: &mut Call, command: &str) -> Option<Regs> {
    let (mut word, mut tail) = first_word(command);
    let starts_with =
        |name: &str| word.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name));
    if let Some(name) = ["cd.", "cd\\", "copy/", "echo."].into_iter().find(|name| starts_with(name)) {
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
        "exit" => {
            let (shell, number) =
                (current(call), operand.rsplit(' ').next().and_then(|number| number.parse().ok()));
            let is_local = operand.get(..2).is_some_and(|switch| switch.eq_ignore_ascii_case("/b"));
            shell.batches.truncate(if is_local { shell.batches.len().saturating_sub(1) } else { 0 });
            shell.status = number.unwrap_or(shell.status);
        }
        "cd" | "chdir" if operand.is_empty() => {
            say(call, &format!("C:\\{}", call.dos.folders.current.trim_end_matches('\\')))
        }
        lower @ ("set" | "path") if operand.is_empty() => {
            let variables = current(call)
                .variables
                .clone()
                .into_iter()
                .filter(|(name, _)| lower == "set" || name == "PATH");
            variables.for_each(|(name, value)| say(call, &format!("{name}={value}")));
        }
        "goto" => batch::go_to(call, operand),
        "shift" => batch::shift(call),
        "set" => operand.split_once('=').into_iter().for_each(|(name, value)| set(call, name, value)),
        "path" => set(call, "PATH", operand),
        lower => match on_files(call, lower, operand) {
            Ok(true) => {}
            // A slash begins a switch, unless what comes before it is a folder.
            Ok(false)
                if let Some((name, _)) = word.split_once('/')
                    && inside_if_folder(call, name).is_ok_and(|(_, name)| name != "*.*") =>
            {
                return shell::start(call, name, &command.trim_start()[name.len()..], false);
            }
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
        "rd" | "rmdir" => folders::remove(call, named?)?,
        "del" | "erase" => {
            let (folder, name) = inside_if_folder(call, operand)?;
            files(call, &format!("\\{folder}{name}"))?
                .iter()
                .try_for_each(|path| folders::delete(call, path))?;
        }
        "ren" | "rename" => {
            let (old, new) = first_word(operand);
            for path in files(call, old)? {
                let (folder, name) = split(&path);
                folders::rename(
                    call,
                    (folder.into(), name.into()),
                    (folder.into(), names::fill_in(new.trim(), name)),
                )?;
            }
        }
        "type" => {
            let file = files(call, operand).and_then(|paths| drive::read(call, &paths[0]))?;
            show(call, file.split(|&byte| byte == END_OF_FILE as u8).next().unwrap_or(&[]), console::echo);
        }
        _ => return Ok(false),
    }
    Ok(true)
}

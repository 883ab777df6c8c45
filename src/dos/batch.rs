//! Batch files: their lines, parameters, conditions and labels.

use std::rc::Rc;

use super::call::{self, Call};
use super::commands::{self, files, say};
use super::shell::{self, current};
use super::{drive, names};
use crate::bios::regs::Regs;

pub const END_OF_FILE: char = '\x1A';
/// Beyond these, a batch file is calling itself or doubling a variable for ever.
const DEEPEST_CALLS: usize = 64;
const LONGEST_LINE: usize = 1024;
const LARGEST_FILE: usize = 1 << 20;

#[derive(Clone)]
pub struct Batch {
    lines: Rc<[String]>,
    next: usize,
    /// From %0 on.
    parameters: Vec<String>,
}

impl Batch {
    pub fn new(text: &str, parameters: Vec<String>) -> Batch {
        let lines = text.split(END_OF_FILE).next().unwrap_or("").split(['\r', '\n']);
        let lines = lines
            .filter(|line| !line.trim().is_empty())
            .map(|line| line.chars().take(LONGEST_LINE).collect());
        Batch { lines: lines.collect(), next: 0, parameters }
    }

    pub fn has_lines(&self) -> bool {
        self.next < self.lines.len()
    }
}

/// A line's first word, and the rest with the blank or the sign that ended the word.
pub fn first_word(line: &str) -> (&str, &str) {
    let line = line.trim_start();
    line.split_at(line.find([' ', '\t', '=', ',', ';']).unwrap_or(line.len()))
}

pub fn start(call: &mut Call, path: &str, tail: &str, returns: bool) {
    let file = match drive::read(call, path) {
        Ok(file) if file.len() > LARGEST_FILE => {
            return shell::fail(call, path, "it is larger than the limit of 1 MB");
        }
        Ok(_) if current(call).batches.len() == DEEPEST_CALLS => {
            return shell::fail(call, path, "calls are nested too deeply");
        }
        Ok(file) => file,
        Err(error) => return shell::fail(call, path, error),
    };
    // Today's editors may put a byte order mark first, and their UTF-16 has a zero in each ASCII character.
    let file = [&b"\xEF\xBB\xBF"[..], b"\xFF\xFE", b"\xFE\xFF"]
        .iter()
        .find_map(|mark| file.strip_prefix(*mark))
        .unwrap_or(&file);
    let parameters =
        [path].into_iter().chain(tail.split([' ', '\t', ',', ';']).filter(|word| !word.is_empty()));
    let (batch, batches) = (
        Batch::new(&call::text(file).replace('\0', ""), parameters.map(String::from).collect()),
        &mut current(call).batches,
    );
    batches.pop_if(|_| !returns);
    batches.push(batch);
}

/// With its parameters and variables filled in.
pub fn next_line(call: &mut Call) -> Option<String> {
    let shell = current(call);
    while shell.batches.pop_if(|batch| !batch.has_lines()).is_some() {}
    let batch = shell.batches.last_mut()?;
    batch.next += 1;
    let (mut line, mut rest) = (String::new(), &batch.lines[batch.next - 1][..]);
    while let Some((before, after)) = rest.split_once('%') {
        let (value, length) = match (after.as_bytes().first(), after.split_once('%')) {
            (Some(digit @ b'0'..=b'9'), _) => {
                (batch.parameters.get(usize::from(digit - b'0')).map(String::as_str), 1)
            }
            (_, Some(("", _))) => (Some("%"), 1),
            (_, Some((name, _))) => {
                (shell.variables.get(&name.to_ascii_uppercase()).map(String::as_str), name.len() + 1)
            }
            (_, None) => (None, 0),
        };
        line.extend([before, value.unwrap_or("")]);
        rest = &after[length..];
    }
    Some(line.chars().chain(rest.chars()).take(LONGEST_LINE).collect::<String>().trim_start().into())
}

/// Runs a batch file's line. Gives the call of DOS that it comes to, if any.
pub fn run(call: &mut Call, line: &str) -> Option<Regs> {
    if !current(call).is_quiet && !line.starts_with(['@', ':']) {
        let prompt = format!("\r\nC:\\{}>{line}", call.dos.folders.current.trim_end_matches('\\'));
        say(call, &prompt);
    }
    let mut line = line.trim_start_matches(['@', ' ']);
    while let (word, condition) = first_word(line)
        && word.eq_ignore_ascii_case("if")
    {
        line = command_if(call, condition)?;
    }
    if line.starts_with(':') || first_word(line).0.eq_ignore_ascii_case("rem") {
        return None;
    }
    if line.contains(['<', '|']) {
        shell::fail(call, line, "this DOS has no pipes, and redirects only output");
        return None;
    }
    // Of several redirections the last counts. Windows's `2>&1` has nothing to do here.
    let (mut command, mut target) = (line.replace("2>&1", ""), None);
    while let Some((before, rest)) = command.split_once('>') {
        let (path, after) = first_word(rest.trim_start_matches('>'));
        let (path, next) = path.split_at(path.find('>').unwrap_or(path.len()));
        target = Some((path.to_string(), rest.starts_with('>')));
        command = format!("{before}{}", format!("{next}{after}").trim_end());
    }
    if let Some(Err(error)) = target.map(|(path, appends)| shell::redirect_output(call, &path, appends)) {
        shell::fail(call, line, error);
        return None;
    }
    commands::run(call, &command)
}

/// What follows an IF's condition, if that holds.
fn command_if<'a>(call: &mut Call, text: &'a str) -> Option<&'a str> {
    let (word, rest) = first_word(text);
    let is_negated = word.eq_ignore_ascii_case("not");
    let (word, rest) = if is_negated { first_word(rest) } else { (word, rest) };
    let (operand, command) = first_word(rest.trim_start_matches([' ', '\t', '=']));
    let holds = match word.to_ascii_lowercase().as_str() {
        "errorlevel" => operand.parse().is_ok_and(|least: u8| current(call).status >= least),
        // A device is in every folder, so `DIR\NUL` asks for the folder.
        "exist" => match names::resolve(&call.dos.folders.current, operand) {
            Ok((folder, name)) if names::device(&name).is_some() => drive::exists(call, &folder) == Ok(true),
            _ => files(call, operand).is_ok(),
        },
        _ => word == operand,
    };
    (holds != is_negated).then_some(command.trim_start())
}

pub fn go_to(call: &mut Call, label: &str) {
    let key = |label: &str| first_word(label.trim_start_matches([':', ' '])).0.to_ascii_uppercase();
    let Some(batch) = current(call).batches.last_mut() else { return };
    let place =
        batch.lines.iter().position(|line| line.trim_start().starts_with(':') && key(line) == key(label));
    batch.next = place.unwrap_or(batch.lines.len());
    if place.is_none() && key(label) != "EOF" {
        shell::fail(call, &format!("GOTO {label}"), "the batch file has no such label");
    }
}

pub fn shift(call: &mut Call) {
    if let Some(batch) = current(call).batches.last_mut().filter(|batch| !batch.parameters.is_empty()) {
        batch.parameters.remove(0);
    }
}

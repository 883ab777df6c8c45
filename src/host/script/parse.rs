//! The text of a script.

use std::error::Error;
use std::str::FromStr;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::{End, SIGNATURE, Script, Setup, VERSION, unescape};
use crate::files::disk::dos_path;
use crate::hardware::bus::{Action, Input};
use crate::machine::typist::{self, Stroke, Typist};
use crate::{Button, JoystickAction, MouseAction, Span, Time};

/// A cause that quotes more than this is quoting a file that is no script.
const LONGEST_CAUSE: usize = 200;
/// More than a day of typing without a break.
const MOST_STROKES: usize = 1_000_000;

/// What is wrong with a script, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct ScriptError {
    /// The line's number, from 1.
    pub line: usize,
    /// What is wrong with it.
    pub cause: String,
}

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

#[derive(Default)]
struct Parser {
    script: Script,
    strokes: Vec<(Time, Stroke)>,
}

impl FromStr for Script {
    type Err = ScriptError;

    fn from_str(text: &str) -> Result<Script, ScriptError> {
        let mut parser = Parser::default();
        let lines = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
        for (line, text) in (1..).zip(lines) {
            let cause = |error: Box<dyn Error>| error.to_string().chars().take(LONGEST_CAUSE).collect();
            parser
                .line(without_comment(text).trim())
                .map_err(|error| ScriptError { line, cause: cause(error) })?;
        }
        let Parser { mut script, mut strokes } = parser;
        let mut typist = Typist::default();
        strokes.sort_by_key(|&(time, _)| time);
        script.inputs.extend(strokes.into_iter().flat_map(|(time, stroke)| typist.plan(time, stroke)));
        script.inputs.sort_by_key(|input| input.time);
        Ok(script)
    }
}

/// A comment is a line that starts with `#`, or what follows a `#` that has a blank on each side.
fn without_comment(line: &str) -> &str {
    let is_comment = |&at: &usize| {
        let (before, after) = (&line[..at], &line[at + 1..]);
        before.trim_start().is_empty()
            || before.ends_with(char::is_whitespace) && after.starts_with(char::is_whitespace)
    };
    &line[..line.match_indices('#').map(|(at, _)| at).find(is_comment).unwrap_or(line.len())]
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// Only typed text can contain a `#`, so elsewhere any starts a comment.
fn operand(text: &str) -> &str {
    text.split('#').next().unwrap_or(text).trim_end()
}

fn hash(text: &str) -> Outcome<u64> {
    Ok(u64::from_str_radix(text, 16)
        .map_err(|_| format!("{text:?} is not a hash of 16 hexadecimal digits"))?)
}

impl Parser {
    fn line(&mut self, line: &str) -> Outcome {
        let (word, rest) = first_word(line);
        match &mut self.script.setup {
            _ if line.is_empty() => Ok(()),
            None if word.eq_ignore_ascii_case(SIGNATURE) => {
                if operand(rest).parse() != Ok(VERSION) {
                    return Err(format!(
                        "this is a recording of version {rest:?}, and this mode13 reads version {VERSION}"
                    )
                    .into());
                }
                self.script.setup = Some(Setup::new(""));
                Ok(())
            }
            Some(setup) if word.starts_with(char::is_alphabetic) => setting(setup, word, rest),
            _ => self.timed(line),
        }
    }

    fn timed(&mut self, line: &str) -> Outcome {
        let (mut when, mut rest) = first_word(line);
        // A unit may stand apart from its number.
        let (_, after_unit) = first_word(rest);
        if line[..line.len() - after_unit.len()].parse::<Span>().is_ok() {
            (when, rest) = (&line[..line.len() - after_unit.len()], after_unit);
        }
        let time = when.parse::<Span>()?.nominal();
        let (action, rest) = first_word(rest);
        if let Some(action) = pointing(&action.to_ascii_lowercase(), operand(rest))? {
            self.script.inputs.push(Input { time, action });
            return Ok(());
        }
        match action.to_ascii_lowercase().as_str() {
            "press" => self.script.inputs.push(Input::key(time, operand(rest).parse()?, true)),
            "release" => self.script.inputs.push(Input::key(time, operand(rest).parse()?, false)),
            "tap" => self.strokes.push((time, typist::tap(operand(rest).parse()?))),
            "type" if rest.is_empty() => return Err("there is no text to type; a space is \\s".into()),
            "type" if self.strokes.len() + rest.len() > MOST_STROKES => {
                return Err("the script types more than the limit of a million characters".into());
            }
            "type" => self
                .strokes
                .extend(typist::strokes(&unescape(rest)?)?.into_iter().map(|stroke| (time, stroke))),
            "end" if self.script.setup.is_some() => {
                self.script.end = Some(End { time, frame_hash: hash(operand(rest))? })
            }
            _ => {
                return Err(format!(
                    "unknown action {action:?}; the actions are press, release, tap, type, move, wheel and stick"
                )
                .into());
            }
        }
        Ok(())
    }
}

/// What is done to the mouse or the joystick.
fn pointing(action: &str, operand: &str) -> Outcome<Option<Action>> {
    let places: Result<Vec<i8>, _> = operand.split_whitespace().map(str::parse).collect();
    Ok(Some(Action::Joystick(match (action, operand.to_ascii_lowercase().as_str(), places.as_deref()) {
        ("press" | "release", "button1", _) => JoystickAction::Button1(action == "press"),
        ("press" | "release", "button2", _) => JoystickAction::Button2(action == "press"),
        ("stick", _, Ok(&[right @ -100..=100, down @ -100..=100])) => JoystickAction::Stick(right, down),
        ("stick", ..) => {
            return Err(format!("stick takes two numbers from -100 to 100, not {operand:?}").into());
        }
        _ => return Ok(mouse_action(action, operand)?.map(Action::Mouse)),
    })))
}

fn mouse_action(action: &str, operand: &str) -> Outcome<Option<MouseAction>> {
    let button = Button::ALL.into_iter().find(|button| button.name().eq_ignore_ascii_case(operand));
    let numbers: Result<Vec<i16>, _> = operand.split_whitespace().map(str::parse).collect();
    Ok(match (action, numbers.as_deref()) {
        ("press", _) => button.map(MouseAction::Press),
        ("release", _) => button.map(MouseAction::Release),
        ("move", Ok(&[right, down])) => Some(MouseAction::Move(right, down)),
        ("move", _) => {
            return Err(format!("move takes two whole numbers, right and down, not {operand:?}").into());
        }
        ("wheel", Ok(&[notches])) => Some(MouseAction::Wheel(notches)),
        ("wheel", _) => return Err(format!("wheel takes a whole number of notches, not {operand:?}").into()),
        _ => None,
    })
}

fn setting(setup: &mut Setup, name: &str, value: &str) -> Outcome {
    match name.to_ascii_lowercase().as_str() {
        "program" => setup.program = unescape(value)?,
        "program-hash" => setup.program_hash = Some(hash(operand(value))?),
        "argument" => setup.args.push(unescape(value)?),
        "before" => setup.before.push(unescape(value)?),
        "machine" => {
            let (profile, mhz) = first_word(operand(value));
            setup.profile = profile.parse()?;
            if !mhz.is_empty() {
                setup.profile = setup
                    .profile
                    .with_mhz(mhz.parse().map_err(|_| format!("{mhz:?} is not a number of MHz"))?)?;
            }
        }
        "sound" => setup.sound = operand(value).parse()?,
        "clock" => {
            setup.clock = operand(value).parse().map_err(|_| format!("{value:?} is not a date and time"))?
        }
        "file" => {
            let (name, contents) = first_word(value);
            let contents =
                BASE64_STANDARD.decode(contents).map_err(|error| format!("{name} is damaged: {error}"))?;
            setup.files.insert(dos_path(name)?, contents);
        }
        _ => return Err(format!("{name:?} is neither a time nor a setting of a recording").into()),
    }
    Ok(())
}

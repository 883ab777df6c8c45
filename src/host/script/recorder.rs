//! Writing a run down as it goes.

use std::io::{self, Write};
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::escapes::escape;
use super::{MAX_SCRIPT_BYTES, SIGNATURE, Script, Setup, VERSION};
use crate::capture::Output;
use crate::host::file_error;
use crate::{Event, EventKind, JoystickAction, Machine, MouseAction, Observer};

/// An [`Observer`] that writes a recording. It must watch the run from power-on.
///
/// Each line goes to disk at once, so a run that is killed still leaves a script that plays.
#[derive(Debug)]
pub struct Recorder {
    output: Output,
    /// Lines that are not yet written: at first, the header.
    pending: String,
    /// The files in the header.
    noted: Vec<String>,
    bytes: u64,
}

impl Recorder {
    /// Records a run that starts from `setup`. Saved files that it lacks are noted as a Rust guest reads them.
    ///
    /// It replaces an earlier recording, and no other kind of file.
    pub fn create(path: impl AsRef<Path>, setup: &Setup) -> io::Result<Recorder> {
        let path = path.as_ref();
        let has_contents = path.metadata().is_ok_and(|about| about.is_file() && about.len() > 0);
        if has_contents && !Script::is_recording(path) {
            return Err(file_error(
                "write",
                path,
                io::Error::other("it is there already, and is not a recording"),
            ));
        }
        let mut lines = vec![format!("{SIGNATURE} {VERSION}"), format!("program {}", escape(&setup.program))];
        lines.extend(setup.program_hash.map(|hash| format!("program-hash {hash:016x}")));
        lines.extend(setup.args.iter().map(|argument| format!("argument {}", escape(argument))));
        lines.extend(setup.before.iter().map(|command| format!("before {}", escape(command))));
        lines.push(match setup.profile {
            stock if stock.is_at_stock_clock() => format!("machine {}", stock.name()),
            other => format!("machine {} {}", other.name(), other.mhz()),
        });
        lines.push(format!("sound {}", setup.sound));
        lines.push(format!("clock {}\n\n", setup.clock));
        let files = setup.files.iter().map(|(path, contents)| file_line(path, contents));
        let (pending, noted) =
            ([lines.join("\n")].into_iter().chain(files).collect(), setup.files.keys().cloned().collect());
        Ok(Recorder { output: Output::create(path)?, pending, noted, bytes: 0 })
    }

    /// Ends the recording with the machine's time and a hash of its last frame.
    pub fn finish(mut self, machine: &mut Machine) -> io::Result<()> {
        self.write(&format!("{:<10} end {:016x}\n", machine.time(), machine.frame().hash()))?;
        self.output.finish()
    }

    fn write(&mut self, line: &str) -> io::Result<()> {
        let text = std::mem::take(&mut self.pending) + line;
        self.bytes += text.len() as u64;
        if self.bytes > MAX_SCRIPT_BYTES {
            return Err(io::Error::other(
                "the recording, with the files that it holds, is over the limit of 128 MB",
            ));
        }
        self.output.write_all(text.as_bytes())?;
        self.output.flush()
    }
}

fn file_line(path: &str, contents: &[u8]) -> String {
    format!("file {path} {}\n", BASE64_STANDARD.encode(contents))
}

impl Observer for Recorder {
    fn event(&mut self, event: &Event) -> io::Result<()> {
        self.write(&match &event.kind {
            EventKind::KeyDown(key) => format!("{:<10} press {key}\n", event.time),
            EventKind::KeyUp(key) => format!("{:<10} release {key}\n", event.time),
            EventKind::Mouse(action) => {
                let action = match action {
                    MouseAction::Move(right, down) => format!("move {right} {down}"),
                    MouseAction::Press(button) => format!("press {}", button.name()),
                    MouseAction::Release(button) => format!("release {}", button.name()),
                    MouseAction::Wheel(notches) => format!("wheel {notches}"),
                };
                format!("{:<10} {action}\n", event.time)
            }
            EventKind::Joystick(action) => {
                let verb = |down: &bool| if *down { "press" } else { "release" };
                let action = match action {
                    JoystickAction::Stick(right, down) => {
                        format!("stick {} {}", right.clamp(&-100, &100), down.clamp(&-100, &100))
                    }
                    JoystickAction::Button1(down) => format!("{} button1", verb(down)),
                    JoystickAction::Button2(down) => format!("{} button2", verb(down)),
                };
                format!("{:<10} {action}\n", event.time)
            }
            EventKind::FileFound { name, contents } if !self.noted.contains(name) => {
                file_line(name, contents)
            }
            _ => return Ok(()),
        })
    }
}

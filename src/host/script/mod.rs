//! Input scripts, and the recordings that repeat a run.
//!
//! ```
//! use mode13::script::Script;
//! use mode13::{Machine, Time, demos};
//!
//! let script: Script = "0.5s type 100\\n".parse()?;
//! let mut machine = Machine::with_guest(demos::guess::main);
//! script.play(&mut machine);
//! machine.step_until_text(Time::from_secs(2), "Too big!")?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod escapes;
mod parse;
mod recorder;

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

pub use escapes::unescape;
pub use parse::ScriptError;
pub use recorder::Recorder;

use super::{file_error, read_at_most};
use crate::hardware::bus::Input;
use crate::{Builder, DateTime, Machine, Profile, SoundCard, Time};

/// The first word of a recording, and the version of the format that follows it.
const SIGNATURE: &str = "mode13-recording";
const VERSION: u32 = 1;
/// Room for a few million keystrokes, or the largest saved file.
const MAX_SCRIPT_BYTES: u64 = 128 << 20;

/// Keys that go down and up at set times. It parses from text.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Script {
    inputs: Vec<Input>,
    /// What the run depended on, if this is a recording.
    pub setup: Option<Setup>,
    /// How the run ended, if this is a recording that was finished.
    pub end: Option<End>,
}

/// Everything but the keys that a recorded run depended on.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Setup {
    /// A demo's name, or a DOS program's path from the recording's folder.
    pub program: String,
    /// A hash of the program, if one is known.
    pub program_hash: Option<u64>,
    /// Its arguments.
    pub args: Vec<String>,
    /// The DOS commands that run before it.
    pub before: Vec<String>,
    /// The machine.
    pub profile: Profile,
    /// Its sound card.
    pub sound: SoundCard,
    /// The date and time at power-on.
    pub clock: DateTime,
    /// The saved files that the run began with. Those that a Rust guest never read may be left out.
    pub files: BTreeMap<String, Vec<u8>>,
}

/// Where a recorded run stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct End {
    /// The time.
    pub time: Time,
    /// The [hash](crate::Frame::hash) of the last whole frame.
    pub frame_hash: u64,
}

impl Setup {
    /// A program on the default machine.
    pub fn new(program: &str) -> Setup {
        Setup {
            program: program.into(),
            program_hash: None,
            args: Vec::new(),
            before: Vec::new(),
            profile: Profile::default(),
            sound: SoundCard::default(),
            clock: Builder::DEFAULT_CLOCK,
            files: BTreeMap::new(),
        }
    }

    /// This machine with a scratch copy of the files. It still needs its guest.
    pub fn builder(&self) -> Builder {
        Machine::builder()
            .profile(self.profile)
            .sound(self.sound)
            .clock(self.clock)
            .args(&self.args)
            .disk(self.files.clone())
    }
}

impl Script {
    /// Reads a script of up to 128 MB, in UTF-8 or, after a byte order mark, UTF-16.
    pub fn load(path: impl AsRef<Path>) -> io::Result<Script> {
        let path = path.as_ref();
        let bytes = read_at_most(path, MAX_SCRIPT_BYTES).map_err(|error| file_error("read", path, error))?;
        let parsed = encoding_rs::UTF_8.decode(&bytes).0.parse();
        parsed.map_err(|error| {
            io::Error::new(io::ErrorKind::InvalidData, format!("{}, {error}", path.display()))
        })
    }

    /// Whether the file is a recording that can be played, and not a plain script or anything else.
    pub fn is_recording(path: impl AsRef<Path>) -> bool {
        Script::load(path).is_ok_and(|script| script.setup.is_some())
    }

    /// Queues the keys. The times count from power-on.
    pub fn play(&self, machine: &mut Machine) {
        self.inputs.iter().for_each(|&input| machine.queue(input));
    }
}

//! The guest programs that come with mode13. They use nothing that your own guest cannot.

#[cfg(feature = "3d")]
pub mod flight;
pub mod guess;
pub mod light;
pub mod menu;
pub mod mixer;
pub mod movie;
pub mod scroll;
#[cfg(feature = "3d")]
pub mod view;

use std::error::Error;
use std::io;

use mode13::Profile;
use mode13::guest::Pc;

/// Takes a file's name and contents, and a way to read the files that it names. Returns warnings, or
/// why the demo cannot use it.
pub type FileCheck =
    fn(&str, &[u8], &mut dyn FnMut(&str) -> io::Result<Vec<u8>>) -> Result<Vec<String>, String>;

/// A guest that can be run by name.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Demo {
    /// The name that `mode13 run` takes.
    pub name: &'static str,
    /// What it is, in a line.
    pub summary: &'static str,
    /// The program.
    pub main: fn(&mut Pc),
    /// The machine that it runs on unless another is asked for.
    pub profile: Profile,
    /// Which of its arguments are paths on the host, and what to ask about each before the run starts.
    pub files: fn(&[String]) -> Vec<(usize, FileCheck)>,
}

/// Every demo.
pub const ALL: &[Demo] = &[
    Demo {
        name: "guess",
        summary: "Guess the number: an event loop that waits for input",
        main: guess::main,
        profile: Profile::I486DX2_66,
        files: |_| Vec::new(),
    },
    Demo {
        name: "light",
        summary: "A light cycle: a real-time loop. With -- --rival, a duel",
        main: light::main,
        profile: Profile::I486DX2_66,
        files: |_| Vec::new(),
    },
    Demo {
        name: "mixer",
        summary: "Sound Blaster mixing and what it costs. With -- FILE, a WAV, VOC or MP3",
        main: mixer::main,
        profile: Profile::I486DX2_66,
        files: mixer::files,
    },
    #[cfg(feature = "3d")]
    Demo {
        name: "view",
        summary: "A jet fighter in software 3D. With -- MODEL, an OBJ, glTF, 3DS, PLG or SZM",
        main: view::main,
        profile: Profile::TURBO,
        files: view::files,
    },
    Demo {
        name: "movie",
        summary: "A ray-traced loop. With -- FILE, an FLI or FLC movie at its own rate",
        main: movie::main,
        profile: Profile::I486DX2_66,
        files: movie::files,
    },
    Demo {
        name: "scroll",
        summary: "An island to walk about, scrolled in software or by the card",
        main: scroll::main,
        profile: Profile::I486DX2_66,
        files: |_| Vec::new(),
    },
    #[cfg(feature = "3d")]
    Demo {
        name: "flight",
        summary: "A whole game: a jet against an island fortress, from setup to high scores",
        main: flight::main,
        profile: Profile::I486DX2_66,
        files: flight::files,
    },
    Demo {
        name: "menu",
        summary: "The menu that bare `mode13` shows",
        main: menu::main,
        profile: Profile::I486DX2_66,
        files: |_| Vec::new(),
    },
];

/// The demo with this name, in any letter case.
pub fn find(name: &str) -> Option<&'static Demo> {
    ALL.iter().find(|demo| demo.name.eq_ignore_ascii_case(name))
}

/// Whether an argument is neither an option nor an option's value. Where a demo takes files, all its
/// options have values.
fn names_file(args: &[String], place: usize) -> bool {
    let wants_value = |option: &String| option.starts_with('-') && !option.contains('=');
    !args[place].starts_with('-') && !args[..place].last().is_some_and(wants_value)
}

/// The 8.3 name under which a guest finds a file that one of its files names, such as a model's texture.
pub fn linked_name(name: &str) -> String {
    format!("{:08X}.LNK", xxhash_rust::xxh3::xxh3_64(name.as_bytes()) as u32)
}

/// Reads and decodes a file, or ends the demo with why it cannot `verb` it.
fn load<T>(
    pc: &mut Pc,
    verb: &str,
    name: &str,
    decode: impl FnOnce(&mut Pc, Vec<u8>) -> Result<T, Box<dyn Error>>,
) -> T {
    let decoded = pc.read_file(name).map_err(Box::from).and_then(|file| decode(pc, file));
    decoded.unwrap_or_else(|cause| fail(pc, 2, &format!("Cannot {verb} {name}: {cause}")))
}

/// Ends a demo that was given an argument it does not know, or was asked for help.
fn refuse_argument(pc: &mut Pc, argument: &str, usage: &str) -> ! {
    if matches!(argument.trim(), "--help" | "-h") {
        fail(pc, 0, &format!("Usage: {usage}"));
    }
    fail(pc, 2, &format!("Cannot use {argument:?}. Usage: {usage}"))
}

fn fail(pc: &mut Pc, status: u8, cause: &str) -> ! {
    mode13::kit::console::print(pc, &format!("{cause}\n"));
    pc.exit(status)
}

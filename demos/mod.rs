//! The guest programs that come with mode13. They use nothing that your own guest cannot.

pub mod guess;
pub mod light;
pub mod menu;
pub mod mixer;

use mode13::guest::Pc;

/// Takes a file's contents, and says why the demo cannot use them if it cannot.
pub type FileCheck = fn(&[u8]) -> Result<(), String>;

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
    /// If the arguments that [`names_file`] picks are paths on the host, what to ask about each file
    /// before the run starts.
    pub check_file: Option<FileCheck>,
    /// Its source code. A recording notes a hash of this, to tell a changed program from a bad replay.
    pub source: &'static [&'static str],
}

/// Every demo.
pub const ALL: &[Demo] = &[
    Demo {
        name: "guess",
        summary: "Guess the number: an event loop that waits for input",
        main: guess::main,
        check_file: None,
        source: &[include_str!("guess.rs")],
    },
    Demo {
        name: "light",
        summary: "A light cycle: a real-time loop. With -- --rival, a duel",
        main: light::main,
        check_file: None,
        source: &[
            include_str!("light/mod.rs"),
            include_str!("light/cycle.rs"),
            include_str!("light/duel.rs"),
            include_str!("light/rival.rs"),
            include_str!("light/tally.rs"),
        ],
    },
    Demo {
        name: "mixer",
        summary: "Sound Blaster mixing and what it costs. With -- FILE, a WAV, VOC or MP3",
        main: mixer::main,
        check_file: Some(mixer::check_file),
        source: &[
            include_str!("mixer/mod.rs"),
            include_str!("mixer/band.rs"),
            include_str!("mixer/load.rs"),
            include_str!("mixer/options.rs"),
            include_str!("mixer/screen.rs"),
            include_str!("mixer/tune.rs"),
        ],
    },
    Demo {
        name: "menu",
        summary: "The menu that bare `mode13` shows",
        main: menu::main,
        check_file: None,
        source: &[include_str!("menu.rs")],
    },
];

/// The demo with this name, in any letter case.
pub fn find(name: &str) -> Option<&'static Demo> {
    ALL.iter().find(|demo| demo.name.eq_ignore_ascii_case(name))
}

/// Whether an argument is neither an option nor an option's value. Where a demo takes files, all its
/// options have values.
pub fn names_file(args: &[String], place: usize) -> bool {
    let wants_value = |option: &String| option.starts_with('-') && !option.contains('=');
    !args[place].starts_with('-') && !args[..place].last().is_some_and(wants_value)
}

/// Ends a demo that was given an argument it does not know.
fn refuse_argument(pc: &mut Pc, argument: &str, usage: &str) -> ! {
    mode13::kit::console::print(pc, &format!("Cannot use {argument:?}. Usage: {usage}\n"));
    pc.exit(2)
}

//! The guest programs that come with mode13. They use nothing that your own guest cannot.

pub mod guess;
pub mod light;
pub mod menu;

use mode13::guest::Pc;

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
    /// Its source code. A recording notes a hash of this, to tell a changed program from a bad replay.
    pub source: &'static [&'static str],
}

/// Every demo.
pub const ALL: &[Demo] = &[
    Demo {
        name: "guess",
        summary: "Guess the number: an event loop that waits for input",
        main: guess::main,
        source: &[include_str!("guess.rs")],
    },
    Demo {
        name: "light",
        summary: "A light cycle: a real-time loop. With -- --rival, a duel",
        main: light::main,
        source: &[
            include_str!("light/mod.rs"),
            include_str!("light/cycle.rs"),
            include_str!("light/duel.rs"),
            include_str!("light/rival.rs"),
            include_str!("light/tally.rs"),
        ],
    },
    Demo {
        name: "menu",
        summary: "The menu that bare `mode13` shows",
        main: menu::main,
        source: &[include_str!("menu.rs")],
    },
];

/// The demo with this name, in any letter case.
pub fn find(name: &str) -> Option<&'static Demo> {
    ALL.iter().find(|demo| demo.name.eq_ignore_ascii_case(name))
}

/// Ends a demo that was given an argument it does not know.
fn refuse_argument(pc: &mut Pc, argument: &str, usage: &str) -> ! {
    mode13::kit::console::print(pc, &format!("Unknown argument {argument:?}. Usage: {usage}\n"));
    pc.exit(2)
}

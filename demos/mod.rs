//! The guest programs that come with mode13. They use nothing that your own guest cannot.

mod arguments;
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

pub use arguments::{FileCheck, linked_name};
use mode13::Profile;
use mode13::guest::{Key, Pc};
use mode13::kit::keys::Keystroke;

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
        files: |args| mixer::SYNTAX.files(args),
    },
    #[cfg(feature = "3d")]
    Demo {
        name: "view",
        summary: "A jet fighter in software 3D. With -- MODEL, an OBJ, glTF, 3DS, PLG or SZM",
        main: view::main,
        profile: Profile::TURBO,
        files: |args| view::SYNTAX.files(args),
    },
    Demo {
        name: "movie",
        summary: "A ray-traced loop. With -- FILE, an FLI or FLC movie at its own rate",
        main: movie::main,
        profile: Profile::I486DX2_66,
        files: |args| movie::SYNTAX.files(args),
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
        files: |args| flight::SYNTAX.files(args),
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

fn quits(key: Keystroke) -> bool {
    key.is(Key::Q) || key.is(Key::Escape)
}

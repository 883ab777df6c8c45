//! Everything that a run depends on, apart from its input.

use std::collections::BTreeMap;

use jiff::civil::{self, DateTime};

use super::Machine;
use super::runner::Runner;
use crate::bios;
use crate::board::Board;
use crate::cpu::Compiling;
use crate::dos::{Computer, Program};
use crate::files::overlay::Overlay;
use crate::files::{Disk, Files};
use crate::guest::Pc;
use crate::guest::process::{Main, Process};
use crate::hardware::profile::Profile;
use crate::hardware::sound_blaster::SoundCard;

/// Describes a [`Machine`].
///
/// ```
/// use mode13::{Machine, Profile, demos, guest::bda};
///
/// let mut machine = Machine::builder()
///     .profile(Profile::I386SX_16)
///     .clock("1995-06-01 12:00".parse()?)
///     .guest(demos::light::main)
///     .args(["--rival"])
///     .build();
/// assert_eq!(machine.read::<u32>(bda::TICKS), bda::TICKS_PER_DAY / 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct Builder {
    profile: Profile,
    card: SoundCard,
    clock: DateTime,
    guest: Guest,
    args: Vec<String>,
    disk: Box<dyn Disk>,
    skip_idle: bool,
    compiling: Compiling,
}

enum Guest {
    Rust(Option<Main>),
    Dos(Program),
}

impl Default for Builder {
    fn default() -> Builder {
        Builder {
            profile: Profile::default(),
            card: SoundCard::default(),
            clock: Builder::DEFAULT_CLOCK,
            guest: Guest::Rust(None),
            args: Vec::new(),
            disk: Box::new(BTreeMap::new()),
            skip_idle: true,
            compiling: Compiling::default(),
        }
    }
}

impl Builder {
    /// Midnight at the start of 1995.
    pub const DEFAULT_CLOCK: DateTime = civil::datetime(1995, 1, 1, 0, 0, 0, 0);

    /// Which machine to build. The default is the 486DX2-66.
    pub fn profile(self, profile: Profile) -> Builder {
        Builder { profile, ..self }
    }

    /// Which sound card to fit. The default is a Sound Blaster 16.
    pub fn sound(self, card: SoundCard) -> Builder {
        Builder { card, ..self }
    }

    /// The date and time at power-on, to the second.
    pub fn clock(self, clock: DateTime) -> Builder {
        Builder { clock, ..self }
    }

    /// The program to run. It starts with the first step.
    pub fn guest(self, main: impl FnOnce(&mut Pc) + 'static) -> Builder {
        Builder { guest: Guest::Rust(Some(Box::new(main))), ..self }
    }

    /// The DOS program to run, in place of a Rust guest. What it writes goes to the [disk](Builder::disk).
    pub fn program(self, program: Program) -> Builder {
        Builder { guest: Guest::Dos(program), ..self }
    }

    /// The guest's arguments.
    pub fn args(self, args: impl IntoIterator<Item = impl Into<String>>) -> Builder {
        Builder { args: args.into_iter().map(Into::into).collect(), ..self }
    }

    /// Where the guest's saved files are. The default is an empty disk in memory.
    pub fn disk(self, disk: impl Disk + 'static) -> Builder {
        Builder { disk: Box::new(disk), ..self }
    }

    /// With `false`, every turn of a polling loop is taken. The run is the same, only slower.
    pub fn skip_idle(self, skip_idle: bool) -> Builder {
        Builder { skip_idle, ..self }
    }

    /// When a DOS program's code is compiled for the host. The default is when it is hot.
    pub fn compiling(self, compiling: Compiling) -> Builder {
        Builder { compiling, ..self }
    }

    /// Switches the machine on.
    pub fn build(self) -> Machine {
        let bus = bios::power_on(self.profile, self.card, self.clock);
        let board = |disk| Board {
            bus,
            files: Files::new(disk),
            skip_idle: self.skip_idle,
            signs: Default::default(),
        };
        let runner = match self.guest {
            Guest::Rust(main) => Runner::Rust(Process::new(board(self.disk), main, self.args)),
            Guest::Dos(program) => {
                let mut board =
                    Box::new(board(Box::new(Overlay { folder: program.folder.clone(), saved: self.disk })));
                Runner::Dos(
                    Box::new(Computer::boot(&mut board, program.commands(&self.args), self.compiling)),
                    board,
                )
            }
        };
        Machine {
            runner,
            profile: self.profile,
            console: Default::default(),
            undelivered: Vec::new(),
            signals: Vec::new(),
            screen_text: Default::default(),
            typist: Default::default(),
            stage: Default::default(),
        }
    }
}

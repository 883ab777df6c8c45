//! The named machines, and what each kind of access costs on them.

use std::fmt;
use std::str::FromStr;

use crate::time::Time;

/// Whose instruction clocks a CPU has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    I386,
    I486,
    /// One clock for anything.
    Ideal,
}

/// What a CPU's basic operations cost, in its own clocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Cpu {
    family: Family,
    /// Clocks charged for every ten that a guest declares, which are a 486's. The 386s' figures are
    /// rounded from the pixel and mixing loops that `tests/dos/earned.rs` times.
    work_tenths: u64,
    load: u64,
    store: u64,
    /// One element of REP MOVS.
    copy: u64,
    /// Bytes that one memory access can move.
    bus_width: u64,
    port: u64,
    interrupt: u64,
    interrupt_return: u64,
}

const I386DX: Cpu = Cpu {
    family: Family::I386,
    work_tenths: 25,
    load: 4,
    store: 2,
    copy: 4,
    bus_width: 4,
    port: 13,
    interrupt: 37,
    interrupt_return: 22,
};
const I386SX: Cpu = Cpu { work_tenths: 30, bus_width: 2, ..I386DX };
const I486: Cpu = Cpu {
    family: Family::I486,
    work_tenths: 10,
    load: 1,
    store: 1,
    copy: 3,
    bus_width: 4,
    port: 16,
    interrupt: 30,
    interrupt_return: 15,
};
const IDEAL: Cpu = Cpu {
    family: Family::Ideal,
    work_tenths: 0,
    load: 1,
    store: 1,
    copy: 1,
    bus_width: 4,
    port: 1,
    interrupt: 1,
    interrupt_return: 1,
};

/// What one transfer to or from video memory costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct VideoBus {
    name: &'static str,
    /// Bytes a transfer.
    width: u64,
    /// While the card is fetching the picture, the CPU waits its turn.
    write_shown: Time,
    write_blank: Time,
    read: Time,
}

const ISA: VideoBus = VideoBus {
    name: "ISA",
    width: 2,
    write_shown: Time::from_nanos(540),
    write_blank: Time::from_nanos(315),
    read: Time::from_nanos(1000),
};
const LOCAL_BUS: VideoBus = VideoBus {
    name: "local bus",
    width: 4,
    write_shown: Time::from_nanos(180),
    write_blank: Time::from_nanos(120),
    read: Time::from_nanos(300),
};
const NO_WAIT: VideoBus = VideoBus {
    name: "no-wait",
    width: 4,
    write_shown: Time::ZERO,
    write_blank: Time::ZERO,
    read: Time::ZERO,
};

// Ports are on the ISA bus in every machine.
const PORT_READ: Time = Time::from_nanos(1000);
const PORT_WRITE: Time = Time::from_nanos(810);
const PORT_WRITE_WORD: Time = Time::from_nanos(1070);

/// A machine: its CPU, its clock and its video bus.
///
/// ```
/// use mode13::Profile;
/// let overclocked = "386dx-33".parse::<Profile>()?.with_mhz(40.0)?;
/// assert_eq!(overclocked.to_string(), "386dx-33 at 40 MHz");
/// # Ok::<(), mode13::ProfileError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Profile {
    name: &'static str,
    cpu: Cpu,
    video: VideoBus,
    stock_clock: Time,
    clock: Time,
}

/// Why there is no such [`Profile`].
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ProfileError {
    /// No profile has this name.
    #[error("unknown machine {0:?}; the machines are {names}", names = Profile::ALL.map(|p| p.name).join(", "))]
    Name(String),
    /// The clock is out of range.
    #[error("a clock of {0} MHz is outside 1 to 10000")]
    Mhz(f64),
}

impl Profile {
    /// `386sx-16`: a 16-bit memory bus and ISA video.
    pub const I386SX_16: Profile = Profile::new("386sx-16", I386SX, 62_500, ISA);
    /// `386dx-33`, with ISA video.
    pub const I386DX_33: Profile = Profile::new("386dx-33", I386DX, 30_000, ISA);
    /// `486dx-33`, with ISA video.
    pub const I486DX_33: Profile = Profile::new("486dx-33", I486, 30_000, ISA);
    /// `486dx2-66`, with local-bus video. The default.
    pub const I486DX2_66: Profile = Profile::new("486dx2-66", I486, 15_000, LOCAL_BUS);
    /// `turbo`: declared work is free and a memory access takes 5 ns. Ports keep their cost.
    pub const TURBO: Profile = Profile::new("turbo", IDEAL, 5_000, NO_WAIT);
    /// Every profile, slowest first.
    pub const ALL: [Profile; 5] =
        [Self::I386SX_16, Self::I386DX_33, Self::I486DX_33, Self::I486DX2_66, Self::TURBO];

    const fn new(name: &'static str, cpu: Cpu, clock_picos: u64, video: VideoBus) -> Profile {
        let clock = Time::from_picos(clock_picos);
        Profile { name, cpu, video, stock_clock: clock, clock }
    }

    /// The same machine with another CPU clock. The buses keep their speed.
    pub fn with_mhz(self, mhz: f64) -> Result<Profile, ProfileError> {
        if !(1.0..=10_000.0).contains(&mhz) {
            return Err(ProfileError::Mhz(mhz));
        }
        Ok(Profile { clock: Time::from_picos((1e6 / mhz).round() as u64), ..self })
    }

    /// The name that `--machine` takes.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The CPU clock. Its period is a whole number of picoseconds.
    pub fn mhz(&self) -> f64 {
        1e6 / self.clock.as_picos() as f64
    }

    /// The name of the bus that the VGA is on.
    pub fn video_bus(&self) -> &'static str {
        self.video.name
    }

    pub(crate) fn is_at_stock_clock(&self) -> bool {
        self.clock == self.stock_clock
    }

    pub(crate) fn costs(&self) -> Costs {
        let Profile { cpu, video, clock, .. } = *self;
        let by_size = |width: u64, transfer: Time| [1u64, 2, 4].map(|bytes| transfer * bytes.div_ceil(width));
        // The CPU's own clocks overlap the bus cycle, so the slower of the two sets the pace.
        let memory = |load_or_store: u64, transfer: Time| {
            let ram = by_size(cpu.bus_width, clock * load_or_store);
            let card = by_size(video.width, transfer);
            [0, 1, 2].map(|size| ram[size].max(card[size]))
        };
        let port = |cycle: Time| cycle.max(clock * cpu.port);
        Costs {
            family: cpu.family,
            clock,
            work: Time::from_picos(clock.as_picos() * cpu.work_tenths / 10),
            ram_read: memory(cpu.load, Time::ZERO),
            ram_write: memory(cpu.store, Time::ZERO),
            video_read: memory(cpu.load, video.read),
            video_write_shown: memory(cpu.store, video.write_shown),
            video_write_blank: memory(cpu.store, video.write_blank),
            copy: memory(cpu.copy, Time::ZERO)[2],
            port_read: port(PORT_READ),
            port_write: port(PORT_WRITE),
            port_write_word: port(PORT_WRITE_WORD),
            interrupt: clock * cpu.interrupt,
            interrupt_return: clock * cpu.interrupt_return,
        }
    }
}

impl Default for Profile {
    fn default() -> Profile {
        Profile::I486DX2_66
    }
}

impl FromStr for Profile {
    type Err = ProfileError;

    fn from_str(name: &str) -> Result<Profile, ProfileError> {
        let known = Profile::ALL.into_iter().find(|profile| profile.name.eq_ignore_ascii_case(name));
        known.ok_or_else(|| ProfileError::Name(name.into()))
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.is_at_stock_clock() {
            true => f.write_str(self.name),
            false => write!(f, "{} at {} MHz", self.name, (self.mhz() * 100.0).round() / 100.0),
        }
    }
}

/// A profile worked out in time. Memory costs are for a byte, a word and a doubleword.
#[derive(Clone, Debug)]
pub(crate) struct Costs {
    pub family: Family,
    pub clock: Time,
    /// One clock of declared computing. It is whole picoseconds, so work costs the same however it is divided.
    pub work: Time,
    pub ram_read: [Time; 3],
    pub ram_write: [Time; 3],
    pub video_read: [Time; 3],
    pub video_write_shown: [Time; 3],
    pub video_write_blank: [Time; 3],
    /// The least that a doubleword of a string instruction takes.
    pub copy: Time,
    pub port_read: Time,
    pub port_write: Time,
    pub port_write_word: Time,
    pub interrupt: Time,
    pub interrupt_return: Time,
}

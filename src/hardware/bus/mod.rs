//! The motherboard: the clock, and the one place where chips meet ports, memory and IRQ lines.
//!
//! An access here takes effect at the present instant and costs nothing. Whoever plays the CPU asks
//! what it costs and moves the clock.

mod direct;
mod ledger;
mod memory;
mod polls;
mod ports;
mod schedule;
mod sound;
mod vigil;

use std::collections::{BTreeSet, VecDeque};
use std::ops::Range;

use jiff::civil::DateTime;

use super::dma::Dma;
use super::event::{Event, EventKind, Unsupported};
use super::game_port::{GamePort, JoystickAction};
use super::high_memory::HighMemory;
use super::keyboard::{Key, Keyboard};
use super::mouse::{Mouse, MouseAction};
use super::mpu401::Mpu401;
use super::opl::Opl;
use super::pic::Pic;
use super::pit::Pit;
use super::profile::{Costs, Profile};
use super::ram::Ram;
use super::rtc::Rtc;
use super::signal::Signals;
use super::sound_blaster::{SoundBlaster, SoundCard};
use super::vga::{Frame, Raster, Vga};
use crate::time::{Goal, Time};
pub use direct::{Direct, VideoPath};
use ledger::Ledger;
pub use memory::{Value, linear};
use schedule::Schedule;

/// The machine stops to hand its events over when this many have gathered.
const EVENT_BATCH: usize = 4096;

/// Something that the user does, at a set time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Input {
    pub time: Time,
    pub action: Action,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Down, or up.
    Key(Key, bool),
    Mouse(MouseAction),
    Joystick(JoystickAction),
}

impl Input {
    pub fn key(time: Time, key: Key, down: bool) -> Input {
        Input { time, action: Action::Key(key, down) }
    }

    pub fn mouse(time: Time, action: MouseAction) -> Input {
        Input { time, action: Action::Mouse(action) }
    }

    pub fn joystick(time: Time, action: JoystickAction) -> Input {
        Input { time, action: Action::Joystick(action) }
    }
}

#[derive(Clone)]
pub struct Bus {
    now: Time,
    schedule: Schedule,
    /// What is still to come from outside, soonest first.
    inputs: VecDeque<Input>,
    pub costs: Costs,

    pub ram: Ram,
    high: HighMemory,
    /// Bit 1 of port 92h, which opens the A20 gate whatever the 8042 says.
    fast_a20: bool,
    vga: Vga,
    /// Whether the beam is below the picture, and until when that holds.
    below_picture: (bool, Time),
    pit: Pit,
    pic: Pic,
    rtc: Rtc,
    keyboard: Keyboard,
    mouse: Mouse,
    pub game_port: GamePort,
    mpu401: Mpu401,
    /// The writable bits of port 61h.
    system_control: u8,
    dma: [Dma; 2],
    blaster: SoundBlaster,
    opl: Opl,
    /// The memory that the card may be playing from.
    played: Range<u32>,
    signals: Signals,

    events: Vec<Event>,
    /// Whether anybody wants to hear of every write and interrupt.
    pub log_traffic: bool,
    /// CS:IP of the x86 instruction that is using the bus, for the log.
    pub instruction: Option<u32>,
    ledger: Ledger,
    reported: BTreeSet<Unsupported>,
    /// Until when the accesses since [`Bus::begin_poll`] would give the same again and change nothing.
    steady_until: Time,
    /// How often the VGA's status has been read since then, and what it last said.
    status_reads: (u32, u8),
}

impl Bus {
    pub fn new(profile: Profile, card: SoundCard, power_on: DateTime) -> Bus {
        let mut bus = Bus {
            now: Time::ZERO,
            schedule: Schedule::new(),
            inputs: VecDeque::new(),
            costs: profile.costs(),
            ram: Ram::new(),
            high: HighMemory::new(),
            fast_a20: false,
            vga: Vga::new(),
            below_picture: (false, Time::ZERO),
            pit: Pit::new(),
            pic: Pic::default(),
            rtc: Rtc::new(power_on),
            keyboard: Keyboard::new(),
            mouse: Mouse::default(),
            game_port: GamePort::default(),
            mpu401: Mpu401::default(),
            system_control: 0,
            dma: [Dma::new(false), Dma::new(true)],
            blaster: SoundBlaster::new(card),
            opl: Opl::new(card >= SoundCard::SbPro),
            played: 0..0,
            signals: Signals::default(),
            events: Vec::new(),
            log_traffic: false,
            instruction: None,
            ledger: Ledger::default(),
            reported: BTreeSet::new(),
            steady_until: Time::ZERO,
            status_reads: (0, 0),
        };
        bus.rewire_timer();
        bus
    }

    #[inline]
    pub fn now(&self) -> Time {
        self.now
    }

    pub fn vga(&self) -> &Vga {
        &self.vga
    }

    pub fn mouse(&self) -> &Mouse {
        &self.mouse
    }

    pub fn change_mouse<T>(&mut self, change: impl FnOnce(&mut Mouse) -> T) -> T {
        let before = self.mouse;
        let result = change(&mut self.mouse);
        if self.mouse != before {
            self.disturb();
        }
        result
    }

    pub fn sound_card(&self) -> SoundCard {
        self.blaster.model()
    }

    pub fn switch_on_monitor(&mut self) {
        self.vga.switch_on();
    }

    /// Promises that [`Bus::frame`] is not called before `goal`.
    pub fn set_next_look(&mut self, goal: Goal) {
        self.vga.set_next_look(goal);
    }

    pub fn frame(&mut self) -> &Frame {
        self.vga.frame(self.now)
    }

    #[cfg(feature = "lab")]
    pub fn unfinished_frame(&mut self) -> (Frame, usize) {
        self.vga.unfinished_frame(self.now)
    }

    /// The 8259s' requests, IRQs in service and masks, with the slave's in the high bytes.
    #[cfg(feature = "lab")]
    pub fn pic_registers(&self) -> [u16; 3] {
        self.pic.registers()
    }

    pub fn raster(&self) -> Raster {
        self.vga.raster(self.now)
    }

    #[inline]
    pub fn is_interrupting(&self) -> bool {
        self.pic.is_interrupting()
    }

    /// The CPU takes the interrupt. Returns its vector.
    pub fn acknowledge_interrupt(&mut self) -> u8 {
        let vector = self.pic.acknowledge();
        self.rewire_timer();
        self.enter_handler(vector);
        self.disturb();
        vector
    }

    pub fn queue_input(&mut self, input: Input) {
        let place = self.inputs.partition_point(|earlier| earlier.time <= input.time);
        self.inputs.insert(place, input);
        self.reschedule();
    }

    #[cfg(feature = "lab")]
    pub fn drop_queued_input(&mut self) {
        self.inputs.clear();
        self.reschedule();
    }

    pub fn has_queued_input(&self) -> bool {
        !self.inputs.is_empty()
    }

    /// Whether a key is on its way: still to be pressed, held so that it repeats, or in the cable.
    pub fn expects_input(&self) -> bool {
        self.has_queued_input() || self.keyboard.next_event() != Time::NEVER || self.keyboard.irq()
    }

    pub fn log(&mut self, kind: EventKind) {
        self.disturb();
        self.record(kind);
    }

    fn record(&mut self, kind: EventKind) {
        self.events.push(Event { time: self.now, beam: self.raster().beam(), kind });
        if self.events.len() == EVENT_BATCH {
            self.stop_now();
        }
    }

    #[inline]
    pub fn log_if_traced(&mut self, kind: EventKind) {
        if self.log_traffic {
            self.log(kind);
        }
    }

    pub fn report(&mut self, missing: Unsupported) {
        if self.reported.insert(missing) {
            self.log(EventKind::Unsupported(missing));
        }
    }

    pub fn drain_events(&mut self) -> impl Iterator<Item = Event> {
        self.events.drain(..)
    }
}

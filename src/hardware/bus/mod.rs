//! The motherboard: the clock, and the one place where chips meet ports, memory and IRQ lines.
//!
//! An access here takes effect at the present instant and costs nothing. Whoever plays the CPU asks
//! what it costs and moves the clock.

mod memory;
mod ports;
mod schedule;
mod sound;

use std::collections::{BTreeSet, VecDeque};
use std::ops::Range;

use jiff::civil::DateTime;

use super::dma::Dma;
use super::event::{Event, EventKind, Unsupported};
use super::keyboard::{Key, Keyboard};
use super::mouse::{Mouse, MouseAction};
use super::opl::Opl;
use super::pic::Pic;
use super::pit::Pit;
use super::profile::{Costs, Profile};
use super::rtc::Rtc;
use super::signal::Signals;
use super::sound_blaster::{SoundBlaster, SoundCard};
use super::vga::{Frame, Raster, Vga};
use crate::time::{Goal, Time};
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
}

impl Input {
    pub fn key(time: Time, key: Key, down: bool) -> Input {
        Input { time, action: Action::Key(key, down) }
    }

    pub fn mouse(time: Time, action: MouseAction) -> Input {
        Input { time, action: Action::Mouse(action) }
    }
}

#[derive(Clone)]
pub struct Bus {
    now: Time,
    schedule: Schedule,
    /// What is still to come from outside, soonest first.
    inputs: VecDeque<Input>,
    pub costs: Costs,

    /// The first megabyte. The video window's part of it is unused.
    memory: Box<[u8; memory::SIZE]>,
    vga: Vga,
    /// Whether the beam is below the picture, and until when that holds.
    below_picture: (bool, Time),
    pit: Pit,
    pic: Pic,
    rtc: Rtc,
    keyboard: Keyboard,
    mouse: Mouse,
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
    reported: BTreeSet<Unsupported>,
    /// Until when the accesses since [`Bus::begin_poll`] would give the same again and change nothing.
    steady_until: Time,
}

impl Bus {
    pub fn new(profile: Profile, card: SoundCard, power_on: DateTime) -> Bus {
        let mut bus = Bus {
            now: Time::ZERO,
            schedule: Schedule::new(),
            inputs: VecDeque::new(),
            costs: profile.costs(),
            memory: vec![0; memory::SIZE].try_into().expect("the lengths match"),
            vga: Vga::new(),
            below_picture: (false, Time::ZERO),
            pit: Pit::new(),
            pic: Pic::default(),
            rtc: Rtc::new(power_on),
            keyboard: Keyboard::new(),
            mouse: Mouse::default(),
            system_control: 0,
            dma: [Dma::new(false), Dma::new(true)],
            blaster: SoundBlaster::new(card),
            opl: Opl::new(card >= SoundCard::SbPro),
            played: 0..0,
            signals: Signals::default(),
            events: Vec::new(),
            log_traffic: false,
            reported: BTreeSet::new(),
            steady_until: Time::ZERO,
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

    pub fn mouse(&mut self) -> &mut Mouse {
        self.disturb();
        &mut self.mouse
    }

    pub fn mouse_is_in_use(&self) -> bool {
        self.mouse.in_use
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
        self.log_if_traced(EventKind::Interrupt(vector));
        self.disturb();
        vector
    }

    pub fn queue_input(&mut self, input: Input) {
        let place = self.inputs.partition_point(|earlier| earlier.time <= input.time);
        self.inputs.insert(place, input);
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
        self.events.push(Event { time: self.now, kind });
        self.disturb();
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

    /// Starts to watch one turn of a polling loop.
    pub fn begin_poll(&mut self) {
        self.steady_until = self.schedule.horizon;
    }

    /// Something has happened that another turn of a polling loop would not simply repeat.
    #[inline]
    pub fn disturb(&mut self) {
        self.steady_until = Time::ZERO;
    }

    /// Jumps over all the turns that are bound to go like the one that began at `began`.
    pub fn skip_polls(&mut self, began: Time) {
        if self.now < self.steady_until {
            let (turn, last_instant) = (self.now - began, self.steady_until - Time::from_picos(1));
            self.now += turn * ((last_instant - self.now) / turn);
        }
    }
}

//! Whose each instant of the CPU was, and how the IRQs were served.

use std::collections::BTreeMap;

use super::tally::{Tally, rate};
use crate::lab::{Irq, Shares, irq_of};
use crate::{Event, EventKind, Time};

/// A wait that ends a frame. It is longer than the waits for a scan line that raster bars make.
pub const REST: Time = Time::from_micros(100);

/// Two stopwatches that run only while no IRQ handler does, and a count of the retraces that the guest has caught.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clocks {
    pub working: Time,
    waiting: Time,
    retraces: u64,
}

impl Clocks {
    pub fn has_rested_since(self, then: Clocks) -> bool {
        self.waiting - then.waiting >= REST || self.retraces > then.retraces
    }
}

#[derive(Default)]
struct Line {
    raised: Option<Time>,
    count: u64,
    /// When it was first and last taken.
    taken: Option<(Time, Time)>,
    time: Time,
    latency: Tally,
}

#[derive(Default)]
pub struct Cpu {
    now: Time,
    is_waiting: bool,
    /// The IRQs whose handlers are running, innermost last.
    handlers: Vec<u8>,
    clocks: Clocks,
    video: Time,
    ports: Time,
    lines: BTreeMap<u8, Line>,
}

impl Cpu {
    pub fn new(now: Time) -> Cpu {
        Cpu { now, ..Cpu::default() }
    }

    pub fn clocks(&self) -> Clocks {
        self.clocks
    }

    pub fn catch_up(&mut self, now: Time) {
        let passed = now - std::mem::replace(&mut self.now, now);
        *match self.handlers.last() {
            Some(&irq) => &mut self.lines.entry(irq).or_default().time,
            None if self.is_waiting => &mut self.clocks.waiting,
            None => &mut self.clocks.working,
        } += passed;
    }

    pub fn event(&mut self, event: &Event) {
        let now = event.time.max(self.now);
        self.catch_up(now);
        match event.kind {
            EventKind::Waiting(waiting) => self.is_waiting = waiting,
            EventKind::RetraceCaught { .. } => self.clocks.retraces += 1,
            EventKind::Spent { video, ports } => {
                (self.video, self.ports) = (self.video + video, self.ports + ports)
            }
            EventKind::IrqRaised(irq) => _ = self.lines.entry(irq).or_default().raised.get_or_insert(now),
            EventKind::Interrupt(vector) => {
                let line = self.lines.entry(irq_of(vector)).or_default();
                line.count += 1;
                line.taken.get_or_insert((now, now)).1 = now;
                if let Some(raised) = line.raised.take() {
                    line.latency.add(now - raised);
                }
                self.handlers.push(irq_of(vector));
            }
            EventKind::InterruptReturn(_) => _ = self.handlers.pop(),
            _ => {}
        }
    }

    pub fn figures(&self, whole: Time) -> (Shares, Vec<Irq>) {
        let share = |time: Time| time.as_picos() as f64 / whole.as_picos().max(1) as f64;
        let served = self.lines.iter().filter_map(|(&irq, line)| {
            let (first, last) = line.taken?;
            let (count, latency) = (line.count, line.latency.spread());
            Some(Irq { irq, count, per_second: rate(count, last - first), share: share(line.time), latency })
        });
        // An access is booked as it starts, so the last one can reach past the end.
        let Clocks { working, waiting, .. } = self.clocks;
        let video = self.video.min(working);
        let ports = self.ports.min(working - video);
        let shares = Shares {
            computing: share(working - video - ports),
            video_bus: share(video),
            ports: share(ports),
            interrupts: share(whole - working - waiting),
            waiting: share(waiting),
        };
        (shares, served.collect())
    }
}

//! Running a machine to its end, headless or for a window.
//!
//! ```
//! use mode13::session::{Ending, Session};
//! use mode13::{Machine, demos};
//!
//! let mut machine = Machine::with_guest(demos::guess::main);
//! assert_eq!(Session::new(&mut machine).run_headless(|_| {})?, Ending::Starved);
//! # Ok::<(), mode13::Error>(())
//! ```

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use crate::time::Goal;
use crate::{Error, Machine, Observer, Span, Time};

/// How often a headless run looks up from its work. It is virtual time, so that a run ends at the
/// same instant on any host.
const SLICE: Time = Time::from_millis(100);
/// How often a headless run with no limit looks for something new, and how many looks may find nothing.
const LOOK_INTERVAL: Time = Time::from_secs(60);
const MOST_STALE_LOOKS: u32 = 60;

/// Why a session ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The guest ended with this status.
    Exited(u8),
    /// The [limit](Session::limit) ran out.
    Limit,
    /// The [text](Session::until_text) appeared.
    Text,
    /// The [flag](Session::stop_on) was set.
    Interrupted,
    /// The window was closed.
    Closed,
    /// Headless with no limit: the guest is waiting for a key, and none can come.
    Starved,
    /// Headless with no limit: no key can come, and the guest has shown nothing new for a virtual hour.
    Stale,
}

/// A machine, who is watching it, and when to stop.
#[must_use]
pub struct Session<'a> {
    pub(super) machine: &'a mut Machine,
    observers: Vec<&'a mut dyn Observer>,
    limit: Goal,
    text: Option<String>,
    stop: Option<&'a AtomicBool>,
    lines: Option<Receiver<String>>,
}

impl<'a> From<&'a mut Machine> for Session<'a> {
    fn from(machine: &'a mut Machine) -> Session<'a> {
        Session::new(machine)
    }
}

impl<'a> Session<'a> {
    /// Runs until the guest ends.
    pub fn new(machine: &'a mut Machine) -> Session<'a> {
        Session { machine, observers: Vec::new(), limit: Goal::NEVER, text: None, stop: None, lines: None }
    }

    /// Adds an observer.
    pub fn observe(&mut self, observer: &'a mut dyn Observer) -> &mut Self {
        self.observers.push(observer);
        self
    }

    /// Stops after this span at the latest.
    pub fn limit(&mut self, span: impl Into<Span>) -> &mut Self {
        self.limit = self.machine.goal_after(span.into());
        self
    }

    /// Stops once the machine [shows](Machine::shows) this text and the beam has drawn it.
    pub fn until_text(&mut self, text: &str) -> &mut Self {
        self.text = Some(text.into());
        self
    }

    /// Stops soon after the flag is set, as by a signal handler.
    pub fn stop_on(&mut self, flag: &'a AtomicBool) -> &mut Self {
        self.stop = Some(flag);
        self
    }

    /// Types the next piece of text from here whenever the guest [wants a key](Machine::wants_key).
    /// A headless run waits for it with the clock stopped.
    pub fn type_from(&mut self, lines: Receiver<String>) -> &mut Self {
        self.lines = Some(lines);
        self
    }

    /// Runs as fast as possible. `progress` is given the virtual time every tenth of a virtual second.
    pub fn run_headless(&mut self, mut progress: impl FnMut(Time)) -> Result<Ending, Error> {
        let endless = self.limit == Goal::NEVER;
        let mut novelty = Novelty::new(self.machine.time());
        loop {
            let next_look = if endless { Goal::time(novelty.next_look) } else { self.limit };
            let mut ending = self.advance(self.machine.goal_after(SLICE.into()), next_look, None)?;
            while ending.is_none() && self.type_line(Duration::from_millis(50))? {
                ending = self.is_interrupted().then_some(Ending::Interrupted);
            }
            if endless && ending.is_none() && self.lines.is_none() {
                ending = self.machine.is_starved().then_some(Ending::Starved);
            }
            if endless && novelty.is_stale(self.machine) {
                ending = ending.or(Some(Ending::Stale));
            }
            match ending {
                None => progress(self.machine.time()),
                Some(ending) => return self.conclude(ending),
            }
        }
    }

    /// An ending that nobody could foresee finds frames unpainted, so the beam draws one more.
    pub(super) fn conclude(&mut self, ending: Ending) -> Result<Ending, Error> {
        if !matches!(ending, Ending::Exited(_) | Ending::Limit | Ending::Closed) && !self.machine.has_ended()
        {
            let drawn = self.limit.or(self.machine.goal_when_drawn());
            self.machine.advance(drawn, drawn, &mut self.observers)?;
        }
        self.machine.save_open_files(&mut self.observers)?;
        Ok(ending)
    }

    pub(super) fn is_interrupted(&self) -> bool {
        is_set(self.stop)
    }

    /// Runs to `goal` or to an ending. The caller does not ask for the frame before `next_look`.
    pub(super) fn advance(
        &mut self,
        goal: Goal,
        next_look: Goal,
        extra: Option<&mut dyn Observer>,
    ) -> Result<Option<Ending>, Error> {
        let mut observers: Vec<&mut dyn Observer> = Vec::new();
        let observer: &mut dyn Observer = match extra {
            None => &mut self.observers,
            Some(extra) => {
                observers.extend([extra as &mut dyn Observer, &mut self.observers]);
                &mut observers
            }
        };
        let (goal, next_look) = (goal.or(self.limit), next_look.or(self.limit));
        loop {
            let step =
                if self.text.is_some() { goal.or(self.machine.goal_after(Span::Frames(1))) } else { goal };
            self.machine.advance(step, next_look, observer)?;
            let at_limit = self.machine.has_reached(self.limit);
            return Ok(Some(match self.machine.exit_status() {
                _ if self.text.as_ref().is_some_and(|text| self.machine.shows(text)) => Ending::Text,
                Some(status) if at_limit || self.machine.has_ended() => Ending::Exited(status),
                _ if at_limit => Ending::Limit,
                _ if is_set(self.stop) => Ending::Interrupted,
                _ if self.machine.has_reached(goal) => return Ok(None),
                _ => continue,
            }));
        }
    }

    /// Types a line if the guest wants one. Returns true if it still does, after waiting this long.
    pub(super) fn type_line(&mut self, patience: Duration) -> Result<bool, Error> {
        let Some(lines) = self.lines.as_ref().filter(|_| self.machine.wants_key()) else { return Ok(false) };
        self.observers.flush()?;
        match lines.recv_timeout(patience) {
            Ok(line) => self.machine.type_text(&line)?,
            Err(RecvTimeoutError::Disconnected) => self.lines = None,
            Err(RecvTimeoutError::Timeout) => return Ok(true),
        }
        Ok(false)
    }
}

fn is_set(flag: Option<&AtomicBool>) -> bool {
    flag.is_some_and(|flag| flag.load(Ordering::Relaxed))
}

/// Tells a guest that is only polling for a key from one that is getting somewhere.
struct Novelty {
    next_look: Time,
    /// The latest looks, by frame and printed text. A blinking screen makes several.
    seen: HashSet<(u64, usize)>,
    stale_looks: u32,
}

impl Novelty {
    const MEMORY: usize = 256;

    fn new(now: Time) -> Novelty {
        Novelty { next_look: now + LOOK_INTERVAL, seen: HashSet::new(), stale_looks: 0 }
    }

    fn is_stale(&mut self, machine: &mut Machine) -> bool {
        if machine.time() >= self.next_look {
            self.next_look += LOOK_INTERVAL;
            if self.seen.len() == Novelty::MEMORY {
                self.seen.clear();
            }
            let is_new = self.seen.insert((machine.frame().hash(), machine.console().len()));
            self.stale_looks = if is_new || machine.has_queued_input() { 0 } else { self.stale_looks + 1 };
        }
        self.stale_looks >= MOST_STALE_LOOKS
    }
}

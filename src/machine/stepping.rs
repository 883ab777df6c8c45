//! Running a machine for a while.

use super::{Error, Machine, Observer};
use crate::board::Crash;
use crate::hardware::event::EventKind;
use crate::hardware::pit;
use crate::span::Span;
use crate::time::{Goal, Time};

/// Sound is handed over at least this often, so that little of it is ever held.
const SOUND_SLICE: Time = Time::from_millis(20);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Stage {
    #[default]
    Running,
    /// The guest has ended, and the beam is drawing the screen that it left.
    Settling(Goal),
    Ended,
}

impl Machine {
    /// Runs for a span: a [`Span`], a [`Time`] or a [`std::time::Duration`].
    ///
    /// If the guest ends on the way, the step ends too, as soon as the beam has drawn a whole frame of
    /// the screen that it left. Later steps run on with no guest.
    pub fn step(&mut self, span: impl Into<Span>) -> Result<(), Error> {
        self.step_observed(span, &mut ())
    }

    /// Runs for this many periods of the BIOS's tick, 54.9 ms each.
    pub fn step_ticks(&mut self, ticks: u64) -> Result<(), Error> {
        self.step(Span::Ticks(ticks))
    }

    /// Runs until the beam has finished this many frames and is back at the top left.
    pub fn step_frames(&mut self, frames: u64) -> Result<(), Error> {
        self.step(Span::Frames(frames))
    }

    /// Runs until the beam has started this many scan lines.
    pub fn step_lines(&mut self, lines: u64) -> Result<(), Error> {
        self.step(Span::Lines(lines))
    }

    /// Like [`Machine::step`], telling `observer` what happens.
    pub fn step_observed(&mut self, span: impl Into<Span>, observer: &mut dyn Observer) -> Result<(), Error> {
        let goal = self.goal_after(span.into());
        self.advance(goal, goal, observer)
    }

    /// Runs until `condition` holds. It is tried now and after every frame.
    ///
    /// ```
    /// use mode13::{Machine, Time, demos};
    ///
    /// let mut machine = Machine::with_guest(demos::light::main);
    /// machine.step_until(Time::from_secs(5), |machine| machine.peek::<u8>(0xA0000 + 320 * 101 + 160) == 9)?;
    /// # Ok::<(), mode13::Error>(())
    /// ```
    pub fn step_until(
        &mut self,
        limit: impl Into<Span>,
        mut condition: impl FnMut(&mut Machine) -> bool,
    ) -> Result<(), Error> {
        let (limit, had_ended) = (self.goal_after(limit.into()), self.has_ended());
        while !condition(self) {
            if let Some(status) = self.exit_status().filter(|_| self.has_ended() && !had_ended) {
                return Err(Error::Exited(status));
            }
            if self.has_reached(limit) {
                return Err(Error::Timeout(self.time()));
            }
            let goal = limit.or(self.goal_after(Span::Frames(1)));
            self.advance(goal, goal, &mut ())?;
        }
        Ok(())
    }

    /// Runs until the machine [shows](Machine::shows) `text`.
    pub fn step_until_text(&mut self, limit: impl Into<Span>, text: &str) -> Result<(), Error> {
        match self.step_until(limit, |machine| machine.shows(text)) {
            Err(Error::Timeout(_) | Error::Exited(_)) => {
                Err(Error::TextNotShown { text: text.into(), time: self.time(), screen: self.screen_text() })
            }
            other => other,
        }
    }

    /// Runs until the guest ends, and returns its exit status.
    pub fn step_until_exit(&mut self, limit: impl Into<Span>) -> Result<u8, Error> {
        if !self.has_ended() {
            self.step(limit)?;
        }
        self.check_for_crash()?;
        self.exit_status().ok_or(Error::Timeout(self.time()))
    }

    /// Whether the guest has ended and its last screen has been drawn.
    pub(crate) fn has_ended(&self) -> bool {
        self.stage == Stage::Ended
    }

    pub(crate) fn goal_after(&self, span: Span) -> Goal {
        match span {
            Span::Time(time) => Goal::time(self.time() + time),
            Span::Lines(lines) => Goal::line(self.bus().raster().lines.saturating_add(lines)),
            Span::Frames(frames) => Goal::frame(self.bus().raster().frames.saturating_add(frames)),
            Span::Ticks(0) => Goal::time(self.time()),
            Span::Ticks(ticks) => {
                let clocks = ticks.saturating_mul(pit::CLOCKS_PER_TICK);
                Goal::time(pit::CLOCK.time_of(pit::CLOCK.count_at(self.time()).saturating_add(clocks)))
            }
        }
    }

    /// Where the beam will have drawn a whole frame of the screen as it is now.
    pub(crate) fn goal_when_drawn(&self) -> Goal {
        self.goal_after(Span::Frames(2))
    }

    /// When `goal` comes if the guest leaves the video timing alone.
    pub(crate) fn time_of(&self, goal: Goal) -> Time {
        self.bus().time_of(goal)
    }

    pub(crate) fn has_reached(&self, goal: Goal) -> bool {
        self.time_of(goal) <= self.time()
    }

    /// Runs to `goal`. The caller promises not to ask for the frame before `next_look`.
    pub(crate) fn advance(
        &mut self,
        goal: Goal,
        next_look: Goal,
        observer: &mut dyn Observer,
    ) -> Result<(), Error> {
        if self.has_ended() {
            self.check_for_crash()?;
        }
        let result = self.advance_in_slices(goal, next_look, observer);
        let now = Goal::time(self.time());
        self.bus_mut().set_next_look(now);
        result.and(self.check_for_crash())
    }

    fn advance_in_slices(
        &mut self,
        goal: Goal,
        next_look: Goal,
        observer: &mut dyn Observer,
    ) -> Result<(), Error> {
        let interest = observer.interest();
        self.bus_mut().log_traffic = interest.traffic;
        self.bus_mut().set_timing(interest.timing);
        self.bus_mut().set_listening(interest.sound, interest.sound_from_scratch);
        self.bus_mut().run_due_events();
        self.deliver_events(observer)?;
        while !self.has_reached(goal) {
            if self.time() >= Time::LIMIT {
                return Err(Error::ClockLimit);
            }
            let next_frame = interest.frames.then(|| self.goal_after(Span::Frames(1)));
            let settled = if let Stage::Settling(settled) = self.stage { Some(settled) } else { None };
            let pause = next_frame.into_iter().chain(settled).fold(Goal::time(Time::LIMIT), Goal::or);
            let next_sound = if interest.sound { Goal::time(self.time() + SOUND_SLICE) } else { Goal::NEVER };
            self.bus_mut().set_goal(goal.or(pause).or(next_sound));
            self.bus_mut().set_next_look(next_look.or(pause));
            self.runner.resume();
            self.bus_mut().report_spending();

            if self.stage == Stage::Running && self.runner.board().signs.ending.is_some() {
                self.stage = Stage::Settling(self.goal_when_drawn());
            }
            let ends = settled.is_some_and(|settled| self.has_reached(settled));
            if ends {
                self.stage = Stage::Ended;
            }
            self.deliver_events(observer)?;
            if interest.sound {
                self.runner.board_mut().bus.take_signals(&mut self.signals);
                observer.sound(&self.signals, self.time())?;
            }
            if next_frame.is_some_and(|next_frame| self.has_reached(next_frame)) {
                observer.frame(self.frame())?;
            }
            if ends || self.runner.is_at_breakpoint() {
                break;
            }
        }
        Ok(())
    }

    /// Saves what a DOS program has written to files that it has not closed. Dropping the machine does so too.
    /// It is for the end of a run: a file that is saved now takes the program less time to close.
    pub fn save_open_files(&mut self, observer: &mut dyn Observer) -> Result<(), Error> {
        self.runner.save_open_files();
        self.deliver_events(observer)
    }

    pub(super) fn collect_events(&mut self) {
        for event in self.runner.board_mut().bus.drain_events() {
            if let EventKind::Printed(code) = event.kind {
                self.console.push(code);
            }
            self.undelivered.push(event);
        }
    }

    fn deliver_events(&mut self, observer: &mut dyn Observer) -> Result<(), Error> {
        self.collect_events();
        let mut events = self.undelivered.iter();
        let outcome = events.try_for_each(|event| observer.event(event));
        // After an error, the rest wait for the next step.
        self.undelivered.drain(..self.undelivered.len() - events.len());
        Ok(outcome?)
    }

    fn check_for_crash(&self) -> Result<(), Error> {
        match &self.runner.board().signs.ending {
            Some(Err(Crash::Panic(message))) => Err(Error::GuestPanic(message.clone())),
            Some(Err(Crash::Halt(halt))) => Err(Error::Halted(halt.clone())),
            _ => Ok(()),
        }
    }
}

//! The one stream through which a run is watched.

use std::io;

use crate::hardware::event::Event;
use crate::hardware::signal::Signal;
use crate::hardware::vga::Frame;
use crate::time::Time;

/// The costly parts of the stream. They are made only for an [`Observer`] that asks for them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Interest {
    /// Every frame.
    pub frames: bool,
    /// The events that are marked as bus traffic: every port write, video write and interrupt.
    pub traffic: bool,
    /// The events that are marked as timing: waits, time on the buses, keys read and samples queued.
    pub timing: bool,
    /// Every sample and every other change on the way to the loudspeakers.
    pub sound: bool,
    /// It has heard none of the run yet, so the sound is to begin with how things stand, even if
    /// someone else was listening to the last step.
    pub sound_from_scratch: bool,
}

/// Gets a run's events, frames and sound in the order in which they happened. Watching never changes the run.
///
/// A `Vec<Event>` collects every event, a `Vec<Frame>` every frame and a `Vec<Signal>` all the sound:
///
/// ```
/// use mode13::{Event, EventKind, Machine, Span};
///
/// let mut events: Vec<Event> = Vec::new();
/// Machine::new().step_observed(Span::Ticks(18), &mut events)?;
/// assert_eq!(events.iter().filter(|event| event.kind == EventKind::IrqRaised(0)).count(), 18);
/// # Ok::<(), mode13::Error>(())
/// ```
pub trait Observer {
    /// What it wants beside the ordinary events. Asked at the start of each step.
    fn interest(&self) -> Interest {
        Interest::default()
    }

    /// Takes an event. An error ends the step.
    fn event(&mut self, _event: &Event) -> io::Result<()> {
        Ok(())
    }

    /// Takes a frame as the beam finishes it. An error ends the step.
    fn frame(&mut self, _frame: &Frame) -> io::Result<()> {
        Ok(())
    }

    /// Takes the sound up to `until`, at least every 20 ms. A listener who joins a run is first told
    /// how things stand. An error ends the step.
    fn sound(&mut self, _signals: &[Signal], _until: Time) -> io::Result<()> {
        Ok(())
    }

    /// The run is about to wait for a person, who should see whatever has been held back.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Watches nothing.
impl Observer for () {}

impl Observer for Vec<Event> {
    fn interest(&self) -> Interest {
        Interest { traffic: true, ..Interest::default() }
    }

    fn event(&mut self, event: &Event) -> io::Result<()> {
        self.push(event.clone());
        Ok(())
    }
}

impl Observer for Vec<Frame> {
    fn interest(&self) -> Interest {
        Interest { frames: true, ..Interest::default() }
    }

    fn frame(&mut self, frame: &Frame) -> io::Result<()> {
        self.push(frame.clone());
        Ok(())
    }
}

impl Observer for Vec<Signal> {
    fn interest(&self) -> Interest {
        Interest { sound: true, sound_from_scratch: self.is_empty(), ..Interest::default() }
    }

    fn sound(&mut self, signals: &[Signal], _until: Time) -> io::Result<()> {
        self.extend_from_slice(signals);
        Ok(())
    }
}

/// Several observers of one run. Each gets whatever any of them asks for.
impl Observer for Vec<&mut dyn Observer> {
    fn interest(&self) -> Interest {
        self.iter().map(|observer| observer.interest()).fold(Interest::default(), |all, one| Interest {
            frames: all.frames || one.frames,
            traffic: all.traffic || one.traffic,
            timing: all.timing || one.timing,
            sound: all.sound || one.sound,
            sound_from_scratch: all.sound_from_scratch || one.sound_from_scratch,
        })
    }

    fn event(&mut self, event: &Event) -> io::Result<()> {
        self.iter_mut().try_for_each(|observer| observer.event(event))
    }

    fn frame(&mut self, frame: &Frame) -> io::Result<()> {
        self.iter_mut().try_for_each(|observer| observer.frame(frame))
    }

    fn sound(&mut self, signals: &[Signal], until: Time) -> io::Result<()> {
        self.iter_mut().try_for_each(|observer| observer.sound(signals, until))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.iter_mut().try_for_each(|observer| observer.flush())
    }
}

//! Looking at a run's past, on a twin of its machine. The run itself is left alone.

use std::collections::VecDeque;
use std::io;

use crate::hardware::bus::{Action, Input};
use crate::time::Goal;
use crate::{Error, Event, EventKind, Machine, Observer, Snapshot, Time};

const SNAPSHOT_INTERVAL: Time = Time::from_secs(2);
const MOST_SNAPSHOTS: usize = 4;

/// An [`Observer`] that notes a run's input from power-on, so that any earlier frame can be had again.
///
/// ```
/// use mode13::lab::Rewind;
/// use mode13::{Key, Machine, Span, demos};
///
/// let build = || Machine::with_guest(demos::light::main);
/// let (mut machine, mut rewind) = (build(), Rewind::new(build));
/// machine.tap(Key::S);
/// machine.step_observed(Span::Frames(30), &mut rewind)?;
/// let then = machine.frame().hash();
/// machine.step_observed(Span::Frames(30), &mut rewind)?;
/// assert_eq!(rewind.after_frame(30, &mut ())?.frame().hash(), then);
/// # Ok::<(), mode13::Error>(())
/// ```
pub struct Rewind {
    build: Box<dyn Fn() -> Machine>,
    inputs: Vec<Input>,
    /// Each with the frames that had ended, and the inputs that had come.
    snapshots: VecDeque<(Snapshot, u64, usize)>,
    next_snapshot: Time,
}

impl Rewind {
    /// `build` makes the machine as it was at power-on, with no input and with files that it may change freely.
    pub fn new(build: impl Fn() -> Machine + 'static) -> Rewind {
        Rewind {
            build: Box::new(build),
            inputs: Vec::new(),
            snapshots: VecDeque::new(),
            next_snapshot: SNAPSHOT_INTERVAL,
        }
    }

    /// Call this between steps, and a DOS program's recent past is reached from a snapshot, not from power-on.
    pub fn keep_up(&mut self, machine: &mut Machine) {
        if machine.time() >= self.next_snapshot {
            self.next_snapshot = machine.time() + SNAPSHOT_INTERVAL;
            let snapshot =
                machine.snapshot().map(|snapshot| (snapshot, machine.beam().frame, self.inputs.len()));
            self.snapshots.extend(snapshot);
            self.snapshots.drain(..self.snapshots.len().saturating_sub(MOST_SNAPSHOTS));
        }
    }

    /// A twin that has just finished the frame with this number. `observer` watches that frame being drawn.
    pub fn after_frame(&self, number: u64, observer: &mut dyn Observer) -> Result<Machine, Error> {
        let (mut twin, mut played) = ((self.build)(), 0);
        if let Some((snapshot, _, inputs)) =
            self.snapshots.iter().rfind(|&&(_, frames, _)| frames + 1 < number)
        {
            twin.restore(snapshot)?;
            twin.bus_mut().drop_queued_input();
            played = *inputs;
        }
        self.inputs[played..].iter().for_each(|&input| twin.queue(input));
        let (start, end) = (Goal::frame(number.saturating_sub(1)), Goal::frame(number));
        // A step stops early once, when the guest ends.
        while !twin.has_reached(start) {
            twin.advance(start, start, &mut ())?;
        }
        twin.advance(end, end, observer)?;
        Ok(twin)
    }
}

impl Observer for Rewind {
    fn event(&mut self, event: &Event) -> io::Result<()> {
        let action = match event.kind {
            EventKind::KeyDown(key) => Action::Key(key, true),
            EventKind::KeyUp(key) => Action::Key(key, false),
            EventKind::Mouse(action) => Action::Mouse(action),
            EventKind::Joystick(action) => Action::Joystick(action),
            _ => return Ok(()),
        };
        self.inputs.push(Input { time: event.time, action });
        Ok(())
    }
}

impl std::fmt::Debug for Rewind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Rewind({} inputs, {} snapshots)", self.inputs.len(), self.snapshots.len())
    }
}

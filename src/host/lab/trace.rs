//! A run as a timeline, in the Trace Event Format that Perfetto opens.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, BufWriter, Write};
use std::ops::Range;

use serde_json::{Value, json};

use super::meter::Stream;
use super::{Stretch, irq_name, irq_of, loops};
use crate::{Event, EventKind, Frame, Interest, KeyBuffer, Machine, Observer, Signal, Time};

/// Writes that follow one another more closely than this are drawn as one slice.
const BURST_GAP: Time = Time::from_micros(50);
/// By this long after the span, the last frame that it touches has ended and watching can stop.
const AFTERMATH: Time = Time::from_secs(1);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Track {
    Cpu,
    Code,
    Beam,
    Video,
    Ports,
    Dma,
    Keys,
    Irq(u8),
}

impl Track {
    fn describe(self) -> (u8, String) {
        match self {
            Track::Cpu => (1, "CPU".into()),
            Track::Code => (2, "Code (sampled)".into()),
            Track::Beam => (3, "Beam".into()),
            Track::Video => (4, "Video memory".into()),
            Track::Ports => (5, "Ports".into()),
            Track::Dma => (6, "DMA".into()),
            Track::Keys => (7, "Keys".into()),
            Track::Irq(irq) => (10 + irq, irq_name(irq)),
        }
    }
}

/// An [`Observer`] that streams a trace. A file that is cut short still opens.
pub struct Trace<W: Write> {
    output: BufWriter<W>,
    /// Held back, so that a run which never starts leaves an old file alone.
    header: String,
    span: Range<Time>,
    now: Time,
    last_frame: Time,
    named: BTreeSet<Track>,
    /// The soonest that each track can take its next instant.
    free: BTreeMap<Track, Time>,
    /// Since when the main line has been as it is, and whether that is waiting.
    main: (Time, bool),
    handlers: Vec<(u8, Time)>,
    /// The loop or routine that the latest samples were in, and since when.
    code: Option<(Stretch, Time)>,
    /// The writes to video memory that are not yet a slice, and their bytes.
    burst: Option<(Range<Time>, u64)>,
    stream: Stream,
}

fn micros(time: Time) -> f64 {
    (time / Time::from_nanos(1)) as f64 / 1e3
}

impl<W: Write> Trace<W> {
    /// Traces `machine` from now on, but only within `span`, which counts from power-on.
    pub fn new(output: W, machine: &Machine, span: Range<Time>) -> Trace<W> {
        let (output, now) = (BufWriter::new(output), machine.time());
        let process = json!({"ph": "M", "pid": 1, "name": "process_name", "args": {"name": machine.profile().to_string()}});
        let (header, span) = (format!("[\n{process}"), span.start..span.end.max(span.start));
        let (named, free, handlers, stream) = Default::default();
        Trace {
            output,
            header,
            span,
            now,
            last_frame: now,
            named,
            free,
            main: (now, false),
            handlers,
            code: None,
            burst: None,
            stream,
        }
    }

    /// Ends whatever is under way, and gives the output back.
    pub fn finish(mut self) -> io::Result<W> {
        while !self.handlers.is_empty() {
            self.leave_handler(self.now)?;
        }
        self.turn_main_line(self.now, false)?;
        self.end_burst()?;
        if let Some(run) = self.stream.run.take() {
            self.slice(Track::Dma, "playing", run, json!({}))?;
        }
        write!(self.output, "{}\n]\n", self.header)?;
        Ok(self.output.into_inner()?)
    }

    fn write(&mut self, track: Track, mut record: Value) -> io::Result<()> {
        let (number, name) = track.describe();
        if self.named.insert(track) {
            let about =
                json!({"ph": "M", "pid": 1, "tid": number, "name": "thread_name", "args": {"name": name}});
            write!(self.output, "{},\n{about}", std::mem::take(&mut self.header))?;
        }
        (record["pid"], record["tid"]) = (1.into(), number.into());
        write!(self.output, ",\n{record}")
    }

    fn slice(&mut self, track: Track, name: &str, time: Range<Time>, args: Value) -> io::Result<()> {
        // Both ends are rounded first, so that neighbours never overlap.
        let round =
            |time: Time| Time::from_nanos(time.clamp(self.span.start, self.span.end) / Time::from_nanos(1));
        let (start, end) = (round(time.start), round(time.end));
        if start >= end {
            return Ok(());
        }
        self.write(
            track,
            json!({"ph": "X", "name": name, "ts": micros(start), "dur": micros(end - start), "args": args}),
        )
    }

    fn instant(&mut self, track: Track, event: &Event, name: impl FnOnce() -> String) -> io::Result<()> {
        if !self.span.contains(&event.time) {
            return Ok(());
        }
        // The BIOS makes hundreds of writes at one instant, which a viewer would pile up into as many rows.
        let free = self.free.entry(track).or_default();
        let time = event.time.max(*free);
        *free = time + Time::from_nanos(1);
        let args = json!({"line": event.beam.line, "dot": event.beam.dot});
        self.write(track, json!({"ph": "i", "s": "t", "name": name(), "ts": micros(time), "args": args}))
    }

    fn turn_main_line(&mut self, now: Time, waiting: bool) -> io::Result<()> {
        self.end_code(now)?;
        let (since, was_waiting) = std::mem::replace(&mut self.main, (now, waiting));
        self.slice(Track::Cpu, if was_waiting { "waiting" } else { "working" }, since..now, json!({}))
    }

    fn leave_handler(&mut self, now: Time) -> io::Result<()> {
        let Some((irq, since)) = self.handlers.pop() else { return Ok(()) };
        self.slice(Track::Cpu, &irq_name(irq), since..now, json!({}))?;
        self.slice(Track::Irq(irq), "handler", since..now, json!({}))
    }

    /// Samples come at scattered instants, so each stands for the time until the next, or until a wait.
    fn sample(&mut self, now: Time, code: Stretch) -> io::Result<()> {
        let is_same = |(old, _): &(Stretch, _)| (old.segment, old.last) == (code.segment, code.last);
        if !self.code.as_ref().is_some_and(is_same) {
            self.end_code(now)?;
            self.code = Some((code, now));
        }
        Ok(())
    }

    fn end_code(&mut self, now: Time) -> io::Result<()> {
        let Some((code, since)) = self.code.take() else { return Ok(()) };
        self.slice(Track::Code, &code.to_string(), since..now, json!({}))
    }

    fn end_burst(&mut self) -> io::Result<()> {
        let Some((time, bytes)) = self.burst.take() else { return Ok(()) };
        self.slice(
            Track::Video,
            "writes",
            time.start..time.end + Time::from_nanos(1),
            json!({"bytes": bytes}),
        )
    }
}

impl<W: Write> Observer for Trace<W> {
    fn interest(&self) -> Interest {
        let on = self.now < self.span.end + AFTERMATH;
        Interest { frames: on, traffic: on, timing: on, sound: on, ..Interest::default() }
    }

    fn event(&mut self, event: &Event) -> io::Result<()> {
        let now = event.time;
        match event.kind {
            EventKind::Waiting(waiting) => self.turn_main_line(now, waiting),
            EventKind::Running { instruction, ref code, .. } if now < self.span.end && !self.main.1 => {
                self.sample(now, loops::enclosing(code, instruction.into()))
            }
            EventKind::IrqRaised(irq) => self.instant(Track::Irq(irq), event, || "raised".into()),
            EventKind::Interrupt(vector) => {
                self.handlers.push((irq_of(vector), now));
                Ok(())
            }
            EventKind::InterruptReturn(_) => self.leave_handler(now),
            EventKind::VideoWrite { length, .. } => {
                if self.burst.as_ref().is_some_and(|(time, _)| now - time.end > BURST_GAP) {
                    self.end_burst()?;
                }
                let (time, bytes) = self.burst.get_or_insert((now..now, 0));
                (time.end, *bytes) = (now, *bytes + u64::from(length));
                Ok(())
            }
            EventKind::PortWrite { target, value, .. } => {
                self.instant(Track::Ports, event, || format!("{target} = {value:02X}h"))
            }
            EventKind::ModeSet(mode) => self.instant(Track::Video, event, || format!("mode {mode:X}h")),
            EventKind::KeyDown(key) => self.instant(Track::Keys, event, || format!("{key} down")),
            EventKind::KeyUp(key) => self.instant(Track::Keys, event, || format!("{key} up")),
            EventKind::KeyRead { scan_code, .. } => {
                self.instant(Track::Keys, event, || format!("read {scan_code:02X}h"))
            }
            EventKind::KeyLost(KeyBuffer::Bios) => {
                self.instant(Track::Keys, event, || "lost: ring full".into())
            }
            EventKind::KeyLost(_) => self.instant(Track::Keys, event, || "lost: keyboard full".into()),
            _ => Ok(()),
        }
    }

    fn frame(&mut self, frame: &Frame) -> io::Result<()> {
        let timing = frame.timing;
        let at = |line: u32| frame.time() - timing.time_for_lines(timing.total_lines.saturating_sub(line));
        for (name, from, to) in [
            ("picture", 0, timing.shown_lines),
            ("blanking", timing.shown_lines, timing.total_lines),
            ("retrace", timing.retrace.0, timing.retrace.1),
        ] {
            // A frame in which the timing changed was not as long as its first timing says.
            self.slice(
                Track::Beam,
                name,
                at(from).max(self.last_frame)..at(to),
                json!({"frame": frame.number()}),
            )?;
        }
        self.last_frame = frame.time();
        Ok(())
    }

    fn sound(&mut self, signals: &[Signal], until: Time) -> io::Result<()> {
        self.now = until;
        for signal in signals {
            if let Some(run) = self.stream.hear(signal) {
                self.slice(Track::Dma, "playing", run, json!({}))?;
            }
        }
        Ok(())
    }
}

impl<W: Write> std::fmt::Debug for Trace<W> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Trace({:?})", self.span)
    }
}

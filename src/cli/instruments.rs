//! The timing lab's files: like the captures, opened before a run and finished however it ends.

use std::io::{self, Write};

use mode13::capture::Output;
use mode13::lab::{BeamView, Meter, Trace};
use mode13::{Machine, Observer, Time};

use crate::args::Run;
use crate::captures::open_ending_in;
use crate::failure::say;

pub struct Instruments {
    meter: Option<Meter>,
    stats: Option<Output>,
    report: Option<Output>,
    trace: Option<Trace<Output>>,
    trace_start: Time,
    beam: Option<(Output, BeamView)>,
}

impl Instruments {
    pub fn open(args: &Run, machine: &Machine) -> io::Result<Instruments> {
        let open = |ending, path: Option<&_>| path.map(|path| open_ending_in(ending, path)).transpose();
        let span = args.trace_span.clone().unwrap_or(Time::ZERO..Time::LIMIT);
        Ok(Instruments {
            trace_start: span.start,
            meter: (args.stats.is_some() || args.report.is_some()).then(|| Meter::new(machine)),
            stats: open("json", args.stats.as_ref().and_then(Option::as_deref))?,
            report: open("html", args.report.as_deref())?,
            trace: open("json", args.trace.as_deref())?.map(|output| Trace::new(output, machine, span)),
            beam: open("png", args.beam.as_deref())?.map(|output| (output, BeamView::default())),
        })
    }

    pub fn observers(&mut self) -> impl Iterator<Item = &mut dyn Observer> {
        [
            self.meter.as_mut().map(|meter| meter as &mut dyn Observer),
            self.trace.as_mut().map(|trace| trace as _),
            self.beam.as_mut().map(|(_, view)| view as _),
        ]
        .into_iter()
        .flatten()
    }

    /// One that fails does not stop the others.
    pub fn finish(self, name: &str, machine: &mut Machine) -> io::Result<()> {
        if machine.time() < self.trace_start {
            say("the run ended before --trace-span began, so the trace is empty");
        }
        let stats = self.meter.as_ref().map(Meter::stats);
        if let Some(stats) = &stats {
            _ = write!(io::stderr(), "{stats}");
        }
        [
            self.stats.zip(stats).map(|(output, stats)| output.fill(|json| stats.write_json(json))),
            self.report
                .zip(self.meter)
                .map(|(output, meter)| output.fill(|html| meter.write_report(html, name, machine.console()))),
            self.trace.map(|trace| trace.finish()?.finish()),
            self.beam.map(|(output, mut view)| output.fill(|png| view.draw(machine).write_png(png))),
        ]
        .into_iter()
        .flatten()
        .collect()
    }
}

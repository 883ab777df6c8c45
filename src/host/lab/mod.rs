//! Seeing and measuring what a program does against the beam and the clock. Nothing here changes a run.
//!
//! ```
//! use mode13::lab::Meter;
//! use mode13::{Machine, Time, demos};
//!
//! let mut machine = Machine::with_guest(demos::light::main);
//! let mut meter = Meter::new(&machine);
//! machine.step_observed(Time::from_secs(2), &mut meter)?;
//! let stats = meter.stats();
//! assert!((stats.frames.time.median_ms - 54.9).abs() < 0.1);
//! # Ok::<(), mode13::Error>(())
//! ```

mod beam_view;
mod experiments;
mod loops;
mod marks;
mod meter;
mod plot;
mod report;
mod rewind;
mod stats;
mod summary;
mod trace;

pub use beam_view::BeamView;
pub use experiments::{EXPERIMENTS, Experiment, Findings, Verdict};
pub use meter::Meter;
pub use rewind::Rewind;
pub use stats::{Flashes, Frames, HotSpot, Irq, Keys, Late, Shares, Sound, Spread, Stats, Stretch, Tear};
pub use trace::Trace;

use crate::Time;

fn millis(time: Time) -> f64 {
    time.as_picos() as f64 / 1e9
}

/// The IRQ that comes through a vector. Only the BIOS's place for the slave 8259 is known.
fn irq_of(vector: u8) -> u8 {
    vector & 7 | if vector & !7 == 0x70 { 8 } else { 0 }
}

fn irq_name(irq: u8) -> String {
    let device = match irq {
        0 => " timer",
        1 => " keyboard",
        7 => " sound card",
        8 => " real-time clock",
        9 => " retrace",
        12 => " mouse",
        _ => "",
    };
    format!("IRQ {irq}{device}")
}

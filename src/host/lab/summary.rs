//! The figures in a few lines of words.

use std::fmt;

use super::{Spread, Stats, irq_name};

impl fmt::Display for Spread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.max_ms {
            ..1.0 => write!(f, "median {:.1} µs, worst {:.1} µs", 1e3 * self.median_ms, 1e3 * self.max_ms),
            _ => write!(f, "median {:.2} ms, worst {:.2} ms", self.median_ms, self.max_ms),
        }
    }
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// A clause about some times, if there were any.
fn clause(words: &str, spread: Spread) -> String {
    if spread.count == 0 { String::new() } else { format!("; {words} {spread}") }
}

impl Stats {
    pub(super) fn shares(&self) -> [(&'static str, f64); 5] {
        let time = self.time;
        [
            ("computing", time.computing),
            ("video bus", time.video_bus),
            ("ports", time.ports),
            ("interrupts", time.interrupts),
            ("waiting", time.waiting),
        ]
    }

    /// Each subject that the run gave something to say about.
    pub(super) fn lines(&self) -> Vec<(String, String)> {
        let Stats { frames, keys, sound, flashes, .. } = self;
        let mut lines = Vec::new();
        let mut add = |subject: &str, text: String| lines.push((subject.to_string(), text));
        add("run", format!("{:.2} s on {}", self.seconds, self.machine));
        add("monitor", format!("{} frames at {:.2} a second", frames.monitor, frames.monitor_per_second));
        let times = clause("frame time", frames.time);
        add("guest", format!("{} frames at {:.2} a second{times}", frames.guest, frames.guest_per_second));
        let first =
            frames.tears.first().map(|tear| format!("; first in frame {} at line {}", tear.frame, tear.line));
        add(
            "beam",
            format!(
                "{} missed retraces, {} torn frames{}",
                frames.missed_retraces,
                frames.torn,
                first.unwrap_or_default()
            ),
        );
        add("time", self.shares().map(|(name, share)| format!("{} {name}", percent(share))).join(", "));
        for irq in &self.interrupts {
            let (share, latency) = (percent(irq.share), clause("latency", irq.latency));
            add(
                &irq_name(irq.irq),
                format!(
                    "{} times at {:.1} a second, {share} of the time{latency}",
                    irq.count, irq.per_second
                ),
            );
        }
        if keys.pressed > 0 {
            add(
                "keys",
                format!(
                    "{} pressed, {} unread, {} lost to a full BIOS ring, {} to a full keyboard",
                    keys.pressed, keys.unread, keys.lost_in_bios, keys.lost_in_keyboard
                ),
            );
        }
        if keys.to_read.count > 0 {
            add(
                "input lag",
                format!("to the guest {}{}", keys.to_read, clause("to the screen", keys.to_screen)),
            );
        }
        if sound.samples > 0 {
            let (gaps, latency) = (clause("gaps", sound.gaps), clause("latency", sound.latency));
            add("sound", format!("{} DMA gaps{gaps}{latency}", sound.gaps.count));
        }
        add("flashes", format!("{}, at most {} in a second", flashes.count, flashes.peak_per_second));
        lines
    }
}

impl fmt::Display for Stats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = self.lines();
        let width = lines.iter().map(|(subject, _)| subject.len()).max().unwrap_or(0);
        lines.iter().try_for_each(|(subject, text)| writeln!(f, "{subject:width$}  {text}"))?;
        self.flashes.warning.iter().try_for_each(|warning| writeln!(f, "WARNING: {warning}"))
    }
}

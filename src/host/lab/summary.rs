//! The figures in a few lines of words.

use std::fmt;

use super::{HotSpot, Spread, Stats, Stretch, irq_name};

/// Of the hot spots, so many are told if each has this share.
const MOST_SPOTS: usize = 3;
const LEAST_SHARE: f64 = 0.05;

impl fmt::Display for Stretch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04X}:{:04X}", self.segment, self.first)?;
        if self.last == self.first { Ok(()) } else { write!(f, "..{:04X}", self.last) }
    }
}

impl fmt::Display for HotSpot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} in {}", percent(self.share), self.code)?;
        match self.code.first == self.code.last {
            true => write!(f, ", `{}`", self.instruction),
            false => write!(f, ", which has `{}` at {:04X}", self.instruction, self.offset),
        }
    }
}

impl fmt::Display for Spread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [median, worst] = [self.median_ms, self.max_ms].map(|millis| match millis {
            ..1.0 => format!("{:.1} µs", 1e3 * millis),
            _ => format!("{millis:.2} ms"),
        });
        write!(f, "median {median}, worst {worst}")
    }
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

fn counted(count: u64, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

fn at_rate(count: u64, thing: &str, rate: f64) -> String {
    counted(count, thing) + &if rate > 0.0 { format!(" at {rate:.2} a second") } else { String::new() }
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
        add("monitor", at_rate(frames.monitor, "frame", frames.monitor_per_second));
        add(
            "guest",
            at_rate(frames.guest, "frame", frames.guest_per_second) + &clause("frame time", frames.time),
        );
        let first = frames.tears.first().map(|tear| {
            let writer = tear.code.map(|code| format!(", by {code}")).unwrap_or_default();
            format!("; first in frame {} at line {}{writer}", tear.frame, tear.line)
        });
        let (missed, torn) =
            (counted(frames.missed_retraces, "missed retrace"), counted(frames.torn, "torn frame"));
        add("beam", format!("{missed}, {torn}{}", first.unwrap_or_default()));
        if let Some(late) = frames.longest_late {
            add(
                "longest work",
                format!("{:.2} ms, at {:.4}s..{:.4}s", late.millis(), late.start_seconds, late.end_seconds),
            );
        }
        add("time", self.shares().map(|(name, share)| format!("{} {name}", percent(share))).join(", "));
        for (subject, spots) in [("hot code", &self.hot_code), ("late code", &self.late_code)] {
            for (place, spot) in
                spots.iter().take(MOST_SPOTS).take_while(|spot| spot.share >= LEAST_SHARE).enumerate()
            {
                add(if place == 0 { subject } else { "" }, spot.to_string());
            }
        }
        if frames.time.count > 0 {
            let each = 1e3 * self.seconds * self.time.video_bus / frames.guest as f64;
            add("video bus", format!("{each:.2} ms for each of the guest's frames"));
        }
        for irq in &self.interrupts {
            let (share, latency) = (percent(irq.share), clause("latency", irq.latency));
            add(
                &irq_name(irq.irq),
                format!("{}, {share} of the time{latency}", at_rate(irq.count, "call", irq.per_second)),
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
            add("sound", counted(sound.gaps.count, "DMA gap") + &gaps + &latency);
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

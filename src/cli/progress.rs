//! Showing that a long headless run is getting on.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use mode13::{Span, Time};

const QUIET_START: Duration = Duration::from_secs(2);
const ON_TERMINAL: Duration = Duration::from_millis(250);
const IN_LOG: Duration = Duration::from_secs(10);
const CLEAR_LINE: &str = "\r\x1b[K";

pub struct Progress {
    total: Option<Time>,
    started: Instant,
    due: Duration,
    /// There is a line on the terminal that has to be wiped.
    showing: bool,
}

impl Progress {
    pub fn new(limit: Option<Span>) -> Progress {
        Progress {
            total: limit.map(Span::nominal),
            started: Instant::now(),
            due: QUIET_START,
            showing: false,
        }
    }

    pub fn update(&mut self, time: Time) {
        let elapsed = self.started.elapsed();
        if elapsed < self.due {
            return;
        }
        let seconds = time.as_secs_f64();
        let share = match self.total {
            Some(total) => format!("{:.0}%", (100.0 * seconds / total.as_secs_f64()).min(99.0)),
            None => "no --for, so Ctrl-C ends it".into(),
        };
        let line = format!(
            "mode13: {seconds:.0}s run ({share}), {:.1} times real time",
            seconds / elapsed.as_secs_f64()
        );
        self.showing = io::stderr().is_terminal();
        self.due = elapsed + if self.showing { ON_TERMINAL } else { IN_LOG };
        _ = if self.showing {
            write!(io::stderr(), "{CLEAR_LINE}{line}\r")
        } else {
            writeln!(io::stderr(), "{line}")
        };
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.showing {
            _ = write!(io::stderr(), "{CLEAR_LINE}");
        }
    }
}

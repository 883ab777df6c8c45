//! What the window says: its title, and short notices over the picture.

use std::time::{Duration, Instant};

use super::pace::Pace;
use super::speakers::Speakers;
use crate::{Machine, Time};

const MEASURING_TIME: Duration = Duration::from_secs(1);
const NOTICE_TIME: Duration = Duration::from_millis(1500);

pub struct Status {
    name: String,
    shown: String,
    /// Where the present measurement of the speed began, and what the last one found.
    since: Option<(Instant, Time)>,
    running: Option<String>,
    notice: (String, Instant),
}

impl Status {
    pub fn new(name: String) -> Status {
        Status {
            name,
            shown: String::new(),
            since: None,
            running: None,
            notice: (String::new(), Instant::now()),
        }
    }

    pub fn announce(&mut self, notice: String) {
        self.notice = (notice, Instant::now());
    }

    pub fn notice(&self) -> &str {
        if self.notice.1.elapsed() < NOTICE_TIME { &self.notice.0 } else { "" }
    }

    /// The title, if it has changed.
    pub fn title(&mut self, machine: &Machine, pace: &Pace, speakers: &Speakers) -> Option<String> {
        let now = (Instant::now(), machine.time());
        let since = *self.since.get_or_insert(now);
        if pace.paused {
            self.since = None;
        } else if now.0 - since.0 >= MEASURING_TIME {
            let speed = (now.1 - since.1).as_secs_f64() / (now.0 - since.0).as_secs_f64();
            self.running = Some(format!("{:.0}% of real time - {}", 100.0 * speed, speakers.status()));
            self.since = Some(now);
        }
        let state = match &self.running {
            _ if pace.paused => format!("paused at frame {}", machine.beam().frame),
            Some(running) => running.clone(),
            None => "starting".into(),
        };
        let title = format!("{} - {} - {state} - F12 for help", self.name, machine.profile());
        (title != self.shown).then(|| {
            self.shown.clone_from(&title);
            title
        })
    }
}

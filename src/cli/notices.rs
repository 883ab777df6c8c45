//! Telling the user of events that they would otherwise never hear of.

use std::collections::BTreeSet;
use std::io;

use mode13::{Event, EventKind, Observer, Unsupported};

use crate::failure::say;

/// A guest cannot flood the terminal.
const MOST_NOTICES: usize = 50;

pub struct Notices {
    /// The guest's files go to a disk in memory that nobody asked for.
    files_are_lost: bool,
    said: BTreeSet<String>,
    pub has_failed_to_save: bool,
}

impl Notices {
    pub fn new(files_are_lost: bool) -> Notices {
        Notices { files_are_lost, said: BTreeSet::new(), has_failed_to_save: false }
    }
}

impl Observer for Notices {
    fn event(&mut self, event: &Event) -> io::Result<()> {
        let notice = match &event.kind {
            // Its synthesiser is 100h above a base that can be set from 210h to 260h.
            EventKind::Unsupported(Unsupported::Port(port @ 0x310..0x370))
                if matches!(port & 15, 2..=5 | 7) =>
            {
                "the guest looks for a Gravis UltraSound; choose Sound Blaster, at 220h with IRQ 7 and DMA 1"
                    .into()
            }
            EventKind::Unsupported(what) => {
                format!("the guest uses {what}, which this machine does not have")
            }
            EventKind::ReadFailed(problem)
            | EventKind::SaveFailed(problem)
            | EventKind::DosNotice(problem) => problem.clone(),
            EventKind::FileWritten(name) if self.files_are_lost => {
                format!("the guest saved {name}; give --save-dir to keep it")
            }
            EventKind::KeyLost(_) => "keys came faster than the guest read them, and some were lost".into(),
            _ => return Ok(()),
        };
        // This is told however much has been said already.
        let is_first_failed_save = matches!(event.kind, EventKind::SaveFailed(_))
            && !std::mem::replace(&mut self.has_failed_to_save, true);
        let is_news = !self.said.contains(&notice) && self.said.len() < MOST_NOTICES;
        if is_first_failed_save || is_news {
            self.said.insert(notice.clone());
            say(notice);
        }
        Ok(())
    }
}

//! Passing on what a guest prints.

use std::io::{self, Write};

use crate::machine::console::Console;
use crate::{Event, EventKind, Observer};

/// A line is held back, so that Backspace can still correct it, until it is this long.
const LONGEST_LINE: usize = 4096;

/// An [`Observer`] that writes the guest's printed text as UTF-8, with no control characters but `\n`.
pub struct Printer<W> {
    output: W,
    line: Console,
}

impl<W: Write> Printer<W> {
    /// Prints to `output`.
    pub fn new(output: W) -> Printer<W> {
        Printer { output, line: Console::default() }
    }

    /// Writes the last line, and ends it if the guest did not.
    pub fn finish(mut self) -> io::Result<()> {
        if !self.line.text.is_empty() {
            self.line.push(b'\n');
        }
        self.flush()
    }
}

impl<W: Write> Observer for Printer<W> {
    fn event(&mut self, event: &Event) -> io::Result<()> {
        let EventKind::Printed(code) = event.kind else { return Ok(()) };
        self.line.push(code);
        if code == b'\n' || self.line.text.len() >= LONGEST_LINE { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        let text = std::mem::take(&mut self.line.text);
        match self.output.write_all(text.as_bytes()).and_then(|()| self.output.flush()) {
            // A reader that has seen enough is no reason to cut the run and its captures short.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            written => written,
        }
    }
}

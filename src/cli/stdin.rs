//! Standard input for `--type -`, read on a thread so that Ctrl-C and the window are still heard.

use std::io::{self, BufRead, Read};
use std::sync::mpsc::{self, Receiver};
use std::thread;

/// A longer line is typed in pieces.
const LONGEST_LINE: u64 = 1 << 16;

pub fn lines() -> Receiver<String> {
    let (sender, receiver) = mpsc::sync_channel(0);
    thread::spawn(move || {
        let mut input = io::stdin().lock();
        loop {
            let mut line = Vec::new();
            let Ok(1..) = input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line) else { break };
            // A file's last line counts as a line even if it has no line end.
            if !line.ends_with(b"\n") && (line.len() as u64) < LONGEST_LINE {
                line.push(b'\n');
            }
            if sender.send(encoding_rs::UTF_8.decode_with_bom_removal(&line).0.into_owned()).is_err() {
                break;
            }
        }
    });
    receiver
}

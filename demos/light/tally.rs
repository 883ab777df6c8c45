//! Matches won and lost, kept from one run to the next.

use std::io::ErrorKind;

use mode13::guest::Pc;

const FILE: &str = "RIVAL.SCO";

/// Adds a match to the file, and returns a line to show. A file that cannot be understood is left alone.
pub fn add(pc: &mut Pc, player_won: bool) -> String {
    let before = match pc.read_file(FILE) {
        Ok(bytes) => parse(&String::from_utf8_lossy(&bytes)),
        Err(error) => (error.kind() == ErrorKind::NotFound).then_some((0, 0)),
    };
    let Some((won, lost)) = before else { return format!("{FILE} cannot be read") };
    let (won, lost) = (won.saturating_add(player_won.into()), lost.saturating_add((!player_won).into()));
    match pc.write_file(FILE, format!("version 1\r\nwon {won}\r\nlost {lost}\r\n").as_bytes()) {
        Ok(()) => format!("Matches: {won} won, {lost} lost"),
        Err(_) => format!("{FILE} cannot be saved"),
    }
}

fn parse(text: &str) -> Option<(u32, u32)> {
    let text = text.trim_start_matches('\u{feff}').to_ascii_lowercase();
    match text.split_whitespace().collect::<Vec<_>>()[..] {
        ["version", "1", "won", won, "lost", lost] => Some((won.parse().ok()?, lost.parse().ok()?)),
        _ => None,
    }
}

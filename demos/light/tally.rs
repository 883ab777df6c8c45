//! Matches won and lost, kept from one run to the next.

use mode13::guest::Pc;
use mode13::kit::saved::{self, Saved, SavedError};

#[derive(Default)]
struct Tally {
    won: u32,
    lost: u32,
}

impl Saved for Tally {
    const FILE: &str = "RIVAL.SCO";
    const VERSION: u32 = 1;

    fn from_lines(lines: &[&str]) -> Result<Tally, String> {
        let count = |word: &str| word.parse().map_err(|_| format!("{word:?} is not a count"));
        match lines.join(" ").to_ascii_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
            ["won", won, "lost", lost] => Ok(Tally { won: count(won)?, lost: count(lost)? }),
            _ => Err("it does not say how many were won and lost".into()),
        }
    }

    fn to_lines(&self) -> Vec<String> {
        vec![format!("won {}", self.won), format!("lost {}", self.lost)]
    }
}

/// Adds a match to the file, and returns a line to show.
pub fn add(pc: &mut Pc, player_won: bool) -> String {
    let (mut tally, kept_as) = match saved::load(pc) {
        Ok(tally) => (tally.unwrap_or_default(), None),
        Err(SavedError::Damaged { kept_as, .. }) => (Tally::default(), Some(kept_as)),
        Err(_) => return format!("{} cannot be read", Tally::FILE),
    };
    let count = if player_won { &mut tally.won } else { &mut tally.lost };
    *count = count.saturating_add(1);
    match (saved::save(pc, &tally), kept_as) {
        (Err(_), _) => format!("{} cannot be saved", Tally::FILE),
        (Ok(()), Some(name)) => format!("Damaged tally kept as {name}"),
        (Ok(()), None) => format!("Matches: {} won, {} lost", tally.won, tally.lost),
    }
}

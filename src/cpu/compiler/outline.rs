//! Choosing the instructions of a region: all that the program has been seen to reach from its entries.

use std::collections::{BTreeSet, VecDeque};

use super::notes::{Notes, Spot};

/// Compiling takes more than its share longer for a larger region.
pub const MOST_INSTRUCTIONS: usize = 400;

#[derive(Default)]
pub struct Outline {
    pub spots: BTreeSet<Spot>,
    /// Where blocks begin.
    pub heads: BTreeSet<Spot>,
    /// There was more to reach than there was room for.
    pub is_cut: bool,
}

impl Outline {
    /// It does not go into the spots that `is_closed` names.
    pub fn from(entries: &[Spot], notes: &Notes, is_closed: impl Fn(Spot) -> bool) -> Outline {
        let mut outline = Outline { heads: entries.iter().copied().collect(), ..Outline::default() };
        let mut waiting: VecDeque<Spot> = entries.iter().copied().collect();
        while let Some(spot) = waiting.pop_front() {
            let Some(note) = notes.get(spot).filter(|note| note.is_compilable()) else { continue };
            if outline.spots.contains(&spot) || is_closed(spot) && !entries.contains(&spot) {
                continue;
            }
            if outline.spots.len() == MOST_INSTRUCTIONS {
                outline.is_cut = true;
                break;
            }
            outline.spots.insert(spot);
            outline.heads.extend(&note.targets);
            waiting.extend(&note.targets);
            if note.goes_on {
                waiting.push_front(note.next());
            }
        }
        outline
    }
}

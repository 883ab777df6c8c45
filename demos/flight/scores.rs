//! The ten best flights, and the file that keeps them.

use std::cmp::Reverse;

use mode13::kit::saved::Saved;

pub const PLACES: usize = 10;
pub const LONGEST_NAME: usize = 14;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Score {
    pub points: u32,
    pub sorties: u32,
    pub name: String,
}

/// Best first.
#[derive(Clone, Debug, Default)]
pub struct Scores(pub Vec<Score>);

impl Scores {
    /// The place that a score would take. Of two that are equal, the earlier stays ahead.
    pub fn place_for(&self, points: u32) -> Option<usize> {
        Some(self.0.partition_point(|score| score.points >= points))
            .filter(|&place| place < PLACES && points > 0)
    }

    pub fn add(&mut self, score: Score) -> Option<usize> {
        let place = self.place_for(score.points)?;
        // A file that has been given more lines by hand loses only its last.
        let kept = self.0.len().max(PLACES);
        self.0.insert(place, score);
        self.0.truncate(kept);
        Some(place)
    }
}

impl Saved for Scores {
    const FILE: &str = "FLIGHT.SCO";
    const VERSION: u32 = 1;

    fn from_lines(lines: &[&str]) -> Result<Scores, String> {
        let score = |line: &str| {
            let (points, rest) = line.split_once(char::is_whitespace)?;
            let (sorties, name) = rest.trim_start().split_once(char::is_whitespace)?;
            Some(Score {
                points: points.parse().ok()?,
                sorties: sorties.parse().ok()?,
                name: name.trim().into(),
            })
        };
        let scores = (1..).zip(lines).map(|(place, line)| {
            score(line).ok_or(format!("score {place} is not points, sorties and a name"))
        });
        let mut scores: Vec<Score> = scores.collect::<Result<_, _>>()?;
        scores.sort_by_key(|score| Reverse(score.points));
        Ok(Scores(scores))
    }

    fn to_lines(&self) -> Vec<String> {
        self.0.iter().map(|Score { points, sorties, name }| format!("{points} {sorties} {name}")).collect()
    }
}

//! What an experiment found: a table, a plot and a verdict.

use std::fmt;
use std::io::{self, Write};

use crate::lab::plot::{Plot, Style};

/// How a claim fared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Every part of it was borne out.
    Holds,
    /// Some parts were, or only on some machines.
    InPart,
    /// None was.
    Fails,
    /// It is about people, and no machine can say.
    Untestable,
}

impl Verdict {
    pub(super) fn of(parts: &[bool]) -> Verdict {
        match (parts.contains(&true), parts.contains(&false)) {
            (true, false) => Verdict::Holds,
            (true, true) => Verdict::InPart,
            (false, _) => Verdict::Fails,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Verdict::Holds => "holds",
            Verdict::InPart => "holds in part",
            Verdict::Fails => "does not hold",
            Verdict::Untestable => "is about people, so no machine can try it",
        })
    }
}

/// Rows that begin with names and go on with numbers.
#[derive(Clone, Debug)]
pub(super) struct Table {
    headings: &'static [&'static str],
    rows: Vec<(Vec<String>, Vec<f64>)>,
}

impl Table {
    pub fn new(headings: &'static [&'static str]) -> Table {
        Table { headings, rows: Vec::new() }
    }

    pub fn add(&mut self, names: &[&dyn fmt::Display], numbers: &[f64]) {
        self.rows.push((names.iter().map(ToString::to_string).collect(), numbers.to_vec()));
    }

    /// The numbers under a heading, in the rows that have all these names.
    pub fn column(&self, names: &[&str], heading: &str) -> Vec<f64> {
        let place = self.headings.iter().position(|&other| other == heading);
        let rows =
            self.rows.iter().filter(|(own, _)| names.iter().all(|name| own.iter().any(|it| it == name)));
        rows.filter_map(|(own, numbers)| numbers.get(place?.checked_sub(own.len())?).copied()).collect()
    }

    /// The least and the most of those.
    pub fn range(&self, names: &[&str], heading: &str) -> (f64, f64) {
        let column = self.column(names, heading).into_iter();
        column.fold((f64::NAN, f64::NAN), |(least, most), number| (least.min(number), most.max(number)))
    }

    pub fn most(&self, names: &[&str], heading: &str) -> f64 {
        self.range(names, heading).1
    }

    /// One column against another, in order.
    pub fn points(&self, names: &[&str], across: &str, up: &str) -> Vec<(f64, f64)> {
        let mut points: Vec<_> = self.column(names, across).into_iter().zip(self.column(names, up)).collect();
        points.sort_by(|one, other| one.0.total_cmp(&other.0));
        points
    }

    /// A line for each set of names.
    pub fn plot(&self, title: &str, lines: &[&[&str]], across: &'static str, up: &'static str) -> Plot {
        let series = lines.iter().map(|names| (names.join(", "), self.points(names, across, up))).collect();
        Plot { title: title.into(), axes: [across, up], series, style: Style::Lines }
    }

    fn cells(&self, decimals: i32) -> Vec<Vec<String>> {
        let scale = 10f64.powi(decimals);
        let text = |number: &f64| ((number * scale).round() / scale).to_string();
        let rows = self
            .rows
            .iter()
            .map(|(names, numbers)| names.iter().cloned().chain(numbers.iter().map(text)).collect());
        [self.headings.iter().map(ToString::to_string).collect()].into_iter().chain(rows).collect()
    }
}

/// An experiment's results. They print as a table.
#[derive(Clone, Debug)]
pub struct Findings {
    /// What was measured, in a few sentences.
    pub result: String,
    /// How the claim fared.
    pub verdict: Verdict,
    pub(super) table: Table,
    pub(super) plot: Plot,
}

impl Findings {
    /// The numbers under a heading of the table, in the rows that have all these names.
    pub fn column(&self, names: &[&str], heading: &str) -> Vec<f64> {
        self.table.column(names, heading)
    }

    /// Writes the table as CSV.
    pub fn write_csv(&self, output: impl Write) -> io::Result<()> {
        let mut writer = csv::Writer::from_writer(output);
        self.table.cells(4).iter().try_for_each(|row| writer.write_record(row))?;
        writer.flush()
    }

    /// Writes the plot as SVG.
    pub fn write_svg(&self, mut output: impl Write) -> io::Result<()> {
        output.write_all(self.plot.svg()?.as_bytes())
    }
}

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (cells, names) = (self.table.cells(1), self.table.rows.first().map_or(0, |row| row.0.len()));
        for row in &cells {
            for (place, cell) in row.iter().enumerate() {
                let width = cells.iter().map(|row| row[place].chars().count()).max().unwrap_or(0);
                if place < names { write!(f, "  {cell:width$}")? } else { write!(f, "  {cell:>width$}")? }
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

//! `mode13 lab`.

use std::fs;
use std::path::Path;

use mode13::capture::Output;
use mode13::lab::{EXPERIMENTS, Experiment};

use crate::failure::{Failure, say};
use crate::info::print;

const CAVEAT: &str = "These guests declare their work in a 486's clocks. A 386DX is charged 2.5 times as many and a \
 386SX 3 times, which is about what loops for pixels and mixing take there.";

pub fn find(name: &str) -> Result<&'static Experiment, String> {
    let names = || EXPERIMENTS.each_ref().map(|experiment| experiment.name).join(", ");
    let found = EXPERIMENTS.iter().find(|experiment| experiment.name.eq_ignore_ascii_case(name));
    found.ok_or_else(|| format!("the experiments are {}", names()))
}

pub fn run(chosen: Vec<&'static Experiment>, folder: &Path) -> Result<u8, Failure> {
    fs::create_dir_all(folder).map_err(|error| {
        Failure::wrong_call(format!("cannot make the folder {}: {error}", folder.display()))
    })?;
    let mut verdicts = String::new();
    for experiment in if chosen.is_empty() { EXPERIMENTS.iter().collect() } else { chosen } {
        let Experiment { name, claim, .. } = experiment;
        let open =
            |ending| Output::create(folder.join(name).with_extension(ending)).map_err(Failure::wrong_call);
        let (csv, svg, findings) = (open("csv")?, open("svg")?, (experiment.run)()?);
        csv.fill(|csv| findings.write_csv(csv))
            .and(svg.fill(|svg| findings.write_svg(svg)))
            .map_err(Failure::cannot_go_on)?;
        let (result, verdict) = (&findings.result, findings.verdict);
        print(&format!(
            "== {name} ==\n\n{findings}\nClaim: {claim}\nMeasured: {result}\nVerdict: it {verdict}.\n\n"
        ))?;
        verdicts += &format!("{name:12}{verdict}\n");
    }
    print(&format!("== verdicts ==\n\n{verdicts}\n{CAVEAT}\n"))?;
    say(format!("the tables and plots are in {}", folder.display()));
    Ok(0)
}

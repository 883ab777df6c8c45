//! What the arguments can set.

use mode13::guest::Pc;
use mode13::kit::image::Image;

use super::settings::{Choices, Setting};
use super::world::sorties::SORTIES;
use crate::demos::arguments::{Argument, FileCheck, Syntax, fail, load};

pub const SYNTAX: Syntax = Syntax {
    usage: "flight [--setup] [--portrait FILE] [--sortie 1..4] [--autopilot] [--tape] \
            [--detail|--input|--climb|--card|--rate|--voices|--volume CHOICE]",
    switches: &["--setup", "--autopilot", "--tape"],
    file: None,
    file_option: Some(("--portrait", PICTURE_CHECK)),
};
const PICTURE_CHECK: FileCheck = |_, file, _| {
    Image::decode(file)?;
    Ok(Vec::new())
};

#[derive(Default)]
pub struct Options {
    pub setup: bool,
    pub portrait: Option<Image>,
    /// Fly from this sortie on, at once, and then quit.
    pub first_sortie: Option<usize>,
    pub autopilot: bool,
    /// Save the stick of each flight's first sortie, for the attract mode.
    pub tape: bool,
    /// Settings for this run only.
    pub choices: Choices,
}

impl Options {
    pub fn read(pc: &mut Pc) -> Options {
        let mut options = Options::default();
        SYNTAX.read(pc, |pc, argument| options.take(pc, argument));
        options
    }

    fn take(&mut self, pc: &mut Pc, argument: Argument) -> Option<()> {
        match argument {
            Argument::Switch("--setup") => self.setup = true,
            Argument::Switch("--autopilot") => self.autopilot = true,
            Argument::Switch("--tape") => self.tape = true,
            Argument::Setting("--portrait", name) => {
                self.portrait = Some(load(pc, "use", name, |_, file| Ok(Image::decode(&file)?)));
            }
            Argument::Setting("--sortie", value) => {
                let number = value.parse().ok().filter(|number| (1..=SORTIES.len()).contains(number))?;
                self.first_sortie = Some(number - 1);
            }
            Argument::Setting(option, value) => {
                let setting = Setting::named(option.strip_prefix("--")?)?;
                if let Err(cause) = self.choices.choose(setting, value) {
                    fail(pc, 2, &format!("Cannot use {option} {value}: {cause}"));
                }
            }
            _ => return None,
        }
        Some(())
    }
}

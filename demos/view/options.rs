//! What the arguments can set.

use mode13::guest::Pc;
use mode13::kit::sound::Sound;
use mode13::kit::three_d::Model;

use crate::demos::arguments::{Argument, SOUND_CHECK, Syntax, linked_name, load};

const MOST_DETAIL: usize = 4_000_000;

pub const SYNTAX: Syntax = Syntax {
    file: Some(|name, file, fetch| Ok(Model::load(name, file, fetch)?.1)),
    file_option: Some(("--music", SOUND_CHECK)),
    ..Syntax::new("view [MODEL | --detail TRIANGLES (up to 4000000)] [--music FILE]")
};

#[derive(Default)]
pub struct Options {
    pub model: Option<Model>,
    /// The jet's triangles, where there is no model.
    pub detail: Option<usize>,
    pub music: Option<Sound>,
}

impl Options {
    pub fn read(pc: &mut Pc) -> Options {
        let mut options = Options::default();
        SYNTAX.read(pc, |pc, argument| options.take(pc, argument));
        options
    }

    fn take(&mut self, pc: &mut Pc, argument: Argument) -> Option<()> {
        match argument {
            Argument::File(name) if self.model.is_none() && self.detail.is_none() => {
                self.model = Some(load(pc, "use", name, |pc, file| {
                    Ok(Model::load(name, &file, &mut |part| pc.read_file(&linked_name(part)))?.0)
                }));
            }
            Argument::Setting("--detail", value) if self.model.is_none() => {
                self.detail = Some(value.parse().ok().filter(|&triangles| triangles <= MOST_DETAIL)?);
            }
            Argument::Setting("--music", name) => {
                self.music = Some(load(pc, "use", name, |_, file| Ok(Sound::decode(file)?)));
            }
            _ => return None,
        }
        Some(())
    }
}

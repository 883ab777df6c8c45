//! Reading a demo's arguments, and the files that they name.

use std::error::Error;
use std::{io, iter};

use mode13::guest::Pc;
use mode13::kit::console;
use mode13::kit::sound::Sound;

/// Takes a file's name and contents, and a way to read the files that it names. Returns warnings, or
/// why the demo cannot use it.
pub type FileCheck =
    fn(&str, &[u8], &mut dyn FnMut(&str) -> io::Result<Vec<u8>>) -> Result<Vec<String>, Box<dyn Error>>;

pub const SOUND_CHECK: FileCheck = |_, file, _| {
    Sound::decode(file.into())?;
    Ok(Vec::new())
};

#[derive(Clone, Copy)]
pub enum Argument<'a> {
    /// A word that is no option's value.
    File(&'a str),
    /// An option that has no value.
    Switch(&'a str),
    /// `--name VALUE`, or `--name=VALUE`.
    Setting(&'a str, &'a str),
}

/// What a demo's arguments look like.
pub struct Syntax {
    pub usage: &'static str,
    /// Every other option has a value.
    pub switches: &'static [&'static str],
    /// What to ask about an [`Argument::File`].
    pub file: Option<FileCheck>,
    /// The option whose value is a file, and what to ask about that.
    pub file_option: Option<(&'static str, FileCheck)>,
}

impl Syntax {
    pub const fn new(usage: &'static str) -> Syntax {
        Syntax { usage, switches: &[], file: None, file_option: None }
    }

    /// Offers each argument to `take`. Ends the demo if that returns `None`, or if help is asked for.
    pub fn read(&self, pc: &mut Pc, mut take: impl FnMut(&mut Pc, Argument) -> Option<()>) {
        let (args, mut first) = (pc.args().to_vec(), 0);
        if args.iter().any(|word| word == "--help" || word == "-h") {
            fail(pc, 0, &format!("Usage: {}", self.usage));
        }
        for (last, argument) in self.split(&args) {
            if take(pc, argument).is_none() {
                fail(pc, 2, &format!("Cannot use {:?}. Usage: {}", args[first..=last].join(" "), self.usage));
            }
            first = last + 1;
        }
    }

    /// For a demo that takes nothing but its switches. Returns whether any was given.
    pub fn read_switches(&self, pc: &mut Pc) -> bool {
        self.read(pc, |_, argument| match argument {
            Argument::Switch(word) if self.switches.contains(&word) => Some(()),
            _ => None,
        });
        !pc.args().is_empty()
    }

    /// Which words are paths on the host, and what to ask about each.
    pub fn files(&self, args: &[String]) -> Vec<(usize, FileCheck)> {
        let check = |argument| match argument {
            Argument::File(_) => self.file,
            Argument::Setting(name, _) => self.check_for(name),
            Argument::Switch(_) => None,
        };
        self.split(args).filter_map(|(place, argument)| Some((place, check(argument)?))).collect()
    }

    fn check_for(&self, name: &str) -> Option<FileCheck> {
        self.file_option.and_then(|(option, check)| (option == name).then_some(check))
    }

    /// Each argument, with the place of its last word.
    fn split<'a>(&self, args: &'a [String]) -> impl Iterator<Item = (usize, Argument<'a>)> {
        let mut words = args.iter().map(String::as_str).enumerate();
        iter::from_fn(move || {
            let (place, word) = words.next()?;
            let alone = (place, Argument::Switch(word));
            Some(match word.split_once('=') {
                _ if !word.starts_with('-') => (place, Argument::File(word)),
                // The host lends a file by replacing a whole word with the guest's name for it.
                Some((name, _)) if self.check_for(name).is_some() => alone,
                Some((name, value)) => (place, Argument::Setting(name, value)),
                None if self.switches.contains(&word) => alone,
                None => words.next().map_or(alone, |(place, value)| (place, Argument::Setting(word, value))),
            })
        })
    }
}

/// From `on` or `off`, in any letter case.
pub fn is_on(value: &str) -> Option<bool> {
    [("on", true), ("off", false)]
        .into_iter()
        .find_map(|(word, on)| value.eq_ignore_ascii_case(word).then_some(on))
}

/// The 8.3 name under which a guest finds a file that one of its files names, such as a model's texture.
pub fn linked_name(name: &str) -> String {
    format!("{:08X}.LNK", xxhash_rust::xxh3::xxh3_64(name.as_bytes()) as u32)
}

/// Reads and decodes a file, or ends the demo with why it cannot `verb` it.
pub fn load<T>(
    pc: &mut Pc,
    verb: &str,
    name: &str,
    decode: impl FnOnce(&mut Pc, Vec<u8>) -> Result<T, Box<dyn Error>>,
) -> T {
    let decoded = pc.read_file(name).map_err(Box::from).and_then(|file| decode(pc, file));
    decoded.unwrap_or_else(|cause| fail(pc, 2, &format!("Cannot {verb} {name}: {cause}")))
}

/// Ends the demo with a line of text.
pub fn fail(pc: &mut Pc, status: u8, cause: &str) -> ! {
    console::print(pc, &format!("{cause}\n"));
    pc.exit(status)
}

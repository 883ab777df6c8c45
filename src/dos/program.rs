//! A DOS program, with the files around it.

use std::collections::BTreeMap;
use std::io;
use std::rc::Rc;

use xxhash_rust::xxh3::xxh3_64;

use super::image::Image;
use crate::files::Disk;
use crate::files::disk::{capitals, dos_path, is_folder, is_legal, split};

const ENDINGS: [&str; 3] = [".BAT", ".COM", ".EXE"];
/// An .EXE can have any amount of data after its code.
const LARGEST_PROGRAM: u64 = 256 << 20;
/// Names that say that a program is the one to start, and that it is not.
const STARTERS: [&str; 5] = ["RUN", "RUNME", "START", "GO", "PLAY"];
const HELPERS: [&str; 9] =
    ["SETUP", "INSTALL", "CONFIG", "README", "HELP", "ORDER", "CATALOG", "UNINSTAL", "SETSOUND"];

fn is_program(name: &str) -> bool {
    ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// A .COM, .EXE or .BAT file and its drive C:, for [`Builder::program`](crate::Builder::program).
///
/// ```
/// use mode13::{Machine, Program, Time};
///
/// // mov ax, 0x4C07 and int 0x21
/// let program = Program::from_bytes("SEVEN.COM", [0xB8, 0x07, 0x4C, 0xCD, 0x21])?;
/// assert_eq!(Machine::with_program(program).step_until_exit(Time::from_secs(1))?, 7);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Program {
    pub(crate) folder: Rc<dyn Disk>,
    path: String,
    hash: u64,
    before: Vec<String>,
    others: Vec<String>,
}

/// Why there is no [`Program`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ProgramError {
    /// The file is something else, or is damaged.
    #[error("{name} is no DOS program: {cause}")]
    NotDos {
        /// The file.
        name: String,
        /// What it is.
        cause: String,
    },
    /// The folder has no programs.
    #[error("it has no .COM, .EXE or .BAT file")]
    NoProgram,
    /// The folder has these programs, and none is plainly the one to run.
    #[error("it has several programs: {}", .0.join(", "))]
    Choices(Vec<String>),
    /// A file could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Program {
    /// A program that is alone on its drive.
    pub fn from_bytes(name: &str, bytes: impl Into<Vec<u8>>) -> Result<Program, ProgramError> {
        Program::new(BTreeMap::from([(dos_path(name)?, bytes.into())]), name)
    }

    /// The program at `path` on a disk, which becomes drive C: and is never changed.
    pub fn new(folder: impl Disk + 'static, path: &str) -> Result<Program, ProgramError> {
        let path = dos_path(path)?;
        let not_dos = |cause: String| ProgramError::NotDos { name: path.clone(), cause };
        let unreadable =
            |error: io::Error| io::Error::new(error.kind(), format!("cannot read {path}: {error}"));
        if folder.size(&path).map_err(unreadable)?.is_some_and(|size| size > LARGEST_PROGRAM) {
            return Err(not_dos(format!("it is larger than the limit of {} MB", LARGEST_PROGRAM >> 20)));
        }
        let file = folder.read(&path).map_err(unreadable)?;
        match ENDINGS.iter().find(|&ending| path.ends_with(ending)) {
            None => return Err(not_dos("its name does not end in .COM, .EXE or .BAT".into())),
            Some(&".BAT") => {}
            Some(&".EXE")
                if !file.is_empty()
                    && !file.starts_with(b"MZ")
                    && str::from_utf8(&file).is_ok_and(|text| {
                        !text.contains(|it: char| it.is_control() && !it.is_whitespace())
                    }) =>
            {
                return Err(not_dos("it is text".into()));
            }
            Some(_) => _ = Image::parse(&file).map_err(|cause| not_dos(cause.to_string()))?,
        }
        Ok(Program {
            folder: Rc::new(folder),
            hash: xxh3_64(&file),
            path,
            before: Vec::new(),
            others: Vec::new(),
        })
    }

    /// The obvious program on a disk that is called `title`: the only one, the one of that name, one with a name
    /// like RUN or START, or the only one that is not called SETUP or the like. If there are none but just one folder, that is looked in.
    pub fn obvious(folder: impl Disk + 'static, title: &str) -> Result<Program, ProgramError> {
        Program::obvious_in(folder, String::new(), title)
    }

    pub(crate) fn obvious_in(
        folder: impl Disk + 'static,
        mut inside: String,
        title: &str,
    ) -> Result<Program, ProgramError> {
        let (programs, folders) = loop {
            let (folders, mut files): (Vec<_>, Vec<_>) =
                folder.list(&inside)?.into_keys().partition(|name| is_folder(name));
            files.retain(|name| is_program(name));
            match &folders[..] {
                [only] if files.is_empty() && inside.len() < 64 => inside += only,
                _ => break (files, folders),
            }
        };
        let stem = |name: &str| {
            capitals(name)
                .chars()
                .take_while(|&character| character != '.')
                .filter(|&character| is_legal(character))
                .take(8)
                .collect::<String>()
        };
        let rules: [&dyn Fn(&str) -> bool; 3] =
            [&|own| own == stem(title), &|own| STARTERS.contains(&own), &|own| {
                programs.len() == 1 || !HELPERS.contains(&own)
            }];
        for rule in rules {
            // Of two with one name, the batch file is there to start the other.
            let mut passed: Vec<&String> = programs.iter().filter(|name| rule(&stem(name))).collect();
            passed.dedup_by_key(|name| stem(name));
            if let [name] = passed[..] {
                let others = programs.iter().filter(|other| *other != name).cloned().collect();
                return Ok(Program { others, ..Program::new(folder, &format!("{inside}{name}"))? });
            }
        }
        let mut choices: Vec<String> = programs.iter().map(|name| format!("{inside}{name}")).collect();
        for path in folders.iter().filter(|_| programs.is_empty()).map(|name| format!("{inside}{name}")) {
            let names = folder.list(&path)?.into_keys().filter(|name| is_program(name));
            choices.extend(names.map(|name| format!("{path}{name}")));
        }
        match &choices[..] {
            [] => Err(ProgramError::NoProgram),
            [only] => Program::new(folder, only),
            _ => Err(ProgramError::Choices(choices)),
        }
    }

    /// Runs a DOS command first, such as a driver with its arguments. Commands run in the order in which they are added.
    pub fn after(mut self, command: &str) -> Program {
        self.before.push(command.into());
        self
    }

    /// Its path on drive C:.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// If it was picked as the obvious one, the programs beside it that were passed over.
    pub fn others(&self) -> &[String] {
        &self.others
    }

    /// XXH3-64 of its file.
    pub fn hash(&self) -> u64 {
        self.hash
    }

    /// The lines that run it, from its own folder.
    pub(crate) fn commands(&self, args: &[String]) -> Vec<String> {
        let tail: String = args.iter().map(|argument| format!(" {argument}")).collect();
        let enter = format!("cd \\{}", split(&self.path).0);
        [enter.clone()]
            .into_iter()
            .chain(self.before.clone())
            .chain([enter, format!("\\{}{tail}", self.path)])
            .collect()
    }
}

impl std::fmt::Debug for Program {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Program({})", self.path)
    }
}

//! Paths as programs write them, and the eleven characters in which DOS holds a name.

use super::call::{self, Call};
use super::drive;
use super::error::{Answer, DosError};
use crate::files::disk::{LONGEST_PATH, capitals, dos_name, is_device, split};
use crate::hardware::bus::linear;

/// Eight characters and three, filled up with blanks, and with `?` for any character.
pub type Pattern = [u8; 11];

pub fn pattern(name: &str) -> Pattern {
    let (stem, extension) =
        name.split_once('.').filter(|_| !matches!(name, "." | "..")).unwrap_or((name, ""));
    let mut pattern = [b' '; 11];
    let (first, second) = pattern.split_at_mut(8);
    for (field, text) in [(first, stem), (second, extension)] {
        let (given, any) = text.split_once('*').map_or((text, b' '), |(before, _)| (before, b'?'));
        let characters = call::bytes(&capitals(given)).into_iter().chain(std::iter::repeat(any));
        field.iter_mut().zip(characters).for_each(|(place, character)| *place = character);
    }
    pattern
}

pub fn matches(wanted: &Pattern, name: &str) -> bool {
    wanted.iter().zip(pattern(name)).all(|(&wanted, found)| wanted == b'?' || wanted == found)
}

/// DOS cuts a name that is too long down to size.
fn shorten(name: &str) -> String {
    name_of(pattern(name))
}

/// A name whose wildcards take the characters that another has in their places.
pub fn fill_in(wild: &str, other: &str) -> String {
    let (wild, other) = (pattern(wild), pattern(other));
    name_of(std::array::from_fn(|place| if wild[place] == b'?' { other[place] } else { wild[place] }))
}

fn name_of(pattern: Pattern) -> String {
    let [stem, extension] = [&pattern[..8], &pattern[8..]].map(|field| call::text(field.trim_ascii()));
    if extension.is_empty() { stem } else { format!("{stem}.{extension}") }
}

/// The folder on the disk that a path leads to, and its last name, shortened but not checked. Nothing leads
/// above the top of C:.
pub fn resolve(current: &str, path: &str) -> Answer<(String, String)> {
    let path = match path.trim().split_once(':') {
        Some(("C" | "c", path)) => path,
        Some((name, "")) if is_device(&capitals(name)) => name,
        Some(_) => return Err(DosError::PathNotFound),
        None => path.trim(),
    };
    let mut folder = if path.starts_with(['\\', '/']) { String::new() } else { current.to_string() };
    let mut names: Vec<&str> = path.split(['\\', '/']).collect();
    let last = names.pop_if(|last| !matches!(*last, "." | "..")).unwrap_or("");
    for name in names {
        match name {
            "" | "." => {}
            ".." if folder.is_empty() => return Err(DosError::PathNotFound),
            ".." => folder.truncate(split(&folder).0.len()),
            _ => folder += &(dos_name(&shorten(name)).or(Err(DosError::PathNotFound))? + "\\"),
        }
    }
    if folder.len() + 12 > LONGEST_PATH { Err(DosError::PathNotFound) } else { Ok((folder, shorten(last))) }
}

pub fn resolve_at(call: &mut Call, segment: u16, offset: u16) -> Answer<(String, String)> {
    let path = call.text_at(segment, offset);
    resolve(&call.dos.folders.current, &path)
}

/// A file's path on the disk, if the folder that it would be in is there.
pub fn file(call: &mut Call, (folder, name): (String, String)) -> Answer<String> {
    drive::exists(call, &folder)?.then_some(()).ok_or(DosError::PathNotFound)?;
    Ok(folder + &dos_name(&name).or(Err(DosError::FileNotFound))?)
}

pub fn file_at(call: &mut Call, segment: u16, offset: u16) -> Answer<String> {
    resolve_at(call, segment, offset).and_then(|parts| file(call, parts))
}

/// The device that a name stands for in any folder and with any extension.
pub fn device(name: &str) -> Option<&str> {
    name.split('.').next().filter(|&stem| is_device(stem) || stem == super::ems::DEVICE)
}

/// The drive and the name that start a file control block, and how much of the text they took.
pub fn parse_fcb(text: &[u8]) -> ([u8; 12], usize) {
    let blanks = text.iter().take_while(|byte| b" \t;,=+".contains(byte)).count();
    let (drive, start) = match text[blanks..] {
        [letter, b':', ..] if letter.is_ascii_alphabetic() => (letter & 31, blanks + 2),
        _ => (0, blanks),
    };
    let length =
        text[start..].iter().take_while(|&&byte| byte > b' ' && !b"\"/\\[]:|<>+=;,".contains(&byte)).count();
    let mut fcb = [drive; 12];
    fcb[1..].copy_from_slice(&pattern(&call::text(&text[start..start + length])));
    (fcb, start + length)
}

/// Function 29h. Bits 1 to 3 of AL keep the drive, the name and the extension where the text has none.
pub fn parse_into_fcb(call: &mut Call) {
    let regs = call.regs;
    let (fcb, length) = parse_fcb(&call.bytes_before(regs.ds, regs.si, b'\r', 128));
    for (bit, field, absent) in [(1, 0..1, 0), (2, 1..9, b' '), (3, 9..12, b' ')] {
        if regs.al() >> bit & 1 == 0 || fcb[field.start] != absent {
            call.bios.write_bytes(linear(regs.es, regs.di) + field.start as u32, &fcb[field]);
        }
    }
    call.regs.si = regs.si.wrapping_add(length as u16);
    call.regs.set_al(if drive::is_c(fcb[0]) { fcb.contains(&b'?').into() } else { 0xFF });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_resolve_as_in_dos() {
        let found = |path| resolve("GAME\\", path).map(|(folder, name)| folder + &name);
        for (path, expected) in [
            ("a.txt", "GAME\\A.TXT"),
            ("c:/data//longfilename.jpeg", "DATA\\LONGFILE.JPE"),
            ("..\\x\\.\\y  .z ", "X\\Y.Z"),
            ("maps\\..", "GAME\\"),
            ("*.c*", "GAME\\????????.C??"),
        ] {
            assert_eq!(found(path), Ok(expected.into()));
        }
        for path in ["..\\..\\etc", "d:\\x", "/../x", "a?\\b"] {
            assert_eq!(found(path), Err(DosError::PathNotFound), "{path}");
        }
    }
}

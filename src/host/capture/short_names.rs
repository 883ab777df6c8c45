//! 8.3 names for the host's long ones.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::files::disk::{capitals, dos_name, is_legal};

/// `Long name.wave` is `LONGNAME.WAV`, which is also what DOS makes of it, and then `LONGNA~1.WAV` and so on.
pub fn candidates(name: &Path, first: usize) -> impl Iterator<Item = (usize, String)> {
    let plain = |part: Option<&std::ffi::OsStr>, length| {
        let text = capitals(&part.unwrap_or_default().to_string_lossy());
        text.chars().filter(|&character| is_legal(character)).take(length).collect::<String>()
    };
    (first..).filter_map(move |number| {
        let tail = if number == 0 { String::new() } else { format!("~{number}") };
        let name =
            format!("{}{tail}.{}", plain(name.file_stem(), 8 - tail.len()), plain(name.extension(), 3));
        Some((number, dos_name(&name).ok()?))
    })
}

/// Gives each name in a folder a short one of its own. Those that are short already come first.
pub fn assign<T>(mut entries: Vec<(String, T)>) -> Vec<(String, T)> {
    entries.sort_by_cached_key(|(name, _)| (dos_name(name).is_err(), name.clone()));
    let (mut taken, mut numbers) = (BTreeSet::new(), BTreeMap::new());
    let shorten = |(name, entry): (String, T)| {
        let next = numbers.entry(candidates(name.as_ref(), 1).next()?.1).or_insert(1);
        let plain = candidates(name.as_ref(), 0).take(1);
        let (number, short) =
            plain.chain(candidates(name.as_ref(), *next)).find(|(_, short)| !taken.contains(short))?;
        *next = number.max(*next);
        taken.insert(short.clone());
        Some((short, entry))
    };
    entries.into_iter().filter_map(shorten).collect()
}

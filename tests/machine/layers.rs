//! Dependencies point one way, as docs/architecture.md draws them.

use std::fs;
use std::path::{Path, PathBuf};

/// Anything in the library may use these.
const BASICS: [&str; 4] = ["time", "cp437", "adpcm", "steps"];

/// Each layer, and the others that it may name.
const LAYERS: [(&str, &[&str]); 16] = [
    ("src/time.rs", &[]),
    ("src/cp437.rs", &[]),
    ("src/adpcm.rs", &[]),
    ("src/steps.rs", &[]),
    ("src/hardware", &[]),
    ("src/span.rs", &["hardware"]),
    ("src/bios", &["hardware"]),
    ("src/files", &["hardware"]),
    ("src/halt.rs", &["bios"]),
    ("src/board.rs", &["halt", "files", "hardware"]),
    ("src/cpu", &["halt", "bios", "hardware"]),
    ("src/dos", &["cpu", "board", "halt", "files", "bios", "hardware"]),
    ("src/guest", &["board", "files", "bios", "hardware"]),
    ("src/kit", &["guest"]),
    ("src/machine", &["dos", "cpu", "guest", "board", "halt", "files", "bios", "span", "hardware"]),
    ("demos", &[]),
];

/// The host is the library's top, and the command is a crate of its own above that.
#[test]
fn every_module_is_in_a_layer() {
    for path in fs::read_dir("src").unwrap().map(|entry| entry.unwrap().path()) {
        let is_listed = LAYERS.iter().any(|(layer, _)| path == Path::new(layer));
        assert!(
            is_listed || ["lib.rs", "cli", "host"].iter().any(|top| path.ends_with(top)),
            "{}",
            path.display()
        );
    }
}

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => {
            path.extension().is_some_and(|ending| ending == "rs").then(|| path.into()).into_iter().collect()
        }
    }
}

/// The first word of each path that follows `root`, outside comments. A brace can hold several.
fn named_after(root: &str, source: &str) -> Vec<String> {
    let code: String = source.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let first_word = |path: &str| {
        path.trim_start().chars().take_while(|&sign| sign.is_alphanumeric() || sign == '_').collect()
    };
    let paths = code.split(root).skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split('}').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    paths.map(first_word).collect()
}

#[test]
fn each_layer_names_only_those_below_it() {
    for (layer, below) in LAYERS {
        let files = sources(Path::new(layer));
        assert!(!files.is_empty(), "{layer} is gone");
        for file in files {
            for name in named_after("crate::", &fs::read_to_string(&file).unwrap()) {
                let is_allowed = layer.ends_with(&name)
                    || below.contains(&&*name)
                    || layer != "demos" && BASICS.contains(&&*name);
                assert!(is_allowed, "{} uses {name}", file.display());
            }
        }
    }
}

#[test]
fn the_demos_use_only_what_any_guest_can() {
    for file in sources(Path::new("demos")) {
        for name in named_after("mode13::", &fs::read_to_string(&file).unwrap()) {
            assert!(["guest", "kit", "demos", "Profile"].contains(&&*name), "{} uses {name}", file.display());
        }
    }
}

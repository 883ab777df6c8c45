//! Dependencies point one way, as docs/architecture.md draws them.

use std::fs;
use std::path::{Path, PathBuf};

/// Anything may use these, and they use nothing else.
const BASICS: [&str; 5] = ["time", "span", "cp437", "adpcm", "steps"];

/// Each layer, and the others that it may name.
const LAYERS: [(&str, &[&str]); 10] = [
    ("src/hardware", &[]),
    ("src/bios", &["hardware"]),
    ("src/files", &["hardware"]),
    ("src/cpu", &["bios", "hardware"]),
    ("src/dos", &["board", "cpu", "files", "bios", "hardware"]),
    ("src/guest", &["board", "files", "bios", "hardware"]),
    ("src/kit", &["guest"]),
    ("src/machine", &["dos", "cpu", "guest", "board", "files", "bios", "hardware"]),
    ("src/board.rs", &["cpu", "files", "hardware"]),
    ("demos", &[]),
];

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

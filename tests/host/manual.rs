//! The manual's commands and links. Its Rust examples are doctests.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::dos::zip;
use crate::support::Scratch;
use crate::support::spectrum::sine_file;

fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    let docs = fs::read_dir("docs").unwrap().map(|entry| entry.unwrap().path());
    let paths =
        docs.filter(|path| path.extension().is_some_and(|ending| ending == "md")).chain(["README.md".into()]);
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
}

/// Stand-ins for the files that the examples name.
fn readers_folder() -> Scratch {
    let (scratch, ends) = (Scratch::new(), &b"\xC3"[..]);
    let own = |path| fs::read(path).unwrap();
    for (name, contents) in [
        ("DEMO.EXE", ends.into()),
        ("GAME.EXE", ends.into()),
        ("INTRO.COM", ends.into()),
        ("drivers/sound.com", ends.into()),
        ("demo.zip", zip(&[("DEMO.COM", ends), ("SETUP.EXE", ends)])),
        ("game.asm", own("demos/dos/bars.asm")),
        ("INTRO.FLC", own("demos/movie/cradle.flc")),
        ("helmet.gltf", own("tests/fuzz/inputs/gltf/triangle.gltf")),
    ]
    .into_iter()
    .chain(["demos/dos/fire.com", "demos/dos/tunnel.com", "docs/tour.txt"].map(|path| (path, own(path))))
    {
        fs::create_dir_all(scratch.path(name).parent().unwrap()).unwrap();
        fs::write(scratch.path(name), contents).unwrap();
    }
    ["song.mp3", "tune.mp3"].into_iter().for_each(|name| sine_file(&scratch.path(name), 8000, 440.0, 1));
    scratch
}

/// What is meant for a window runs headless for a moment instead.
fn unattended(line: &str) -> String {
    let line = line.replace(" --joystick keys", "");
    match line.starts_with("mode13 run") && !line.contains("--headless") {
        true => line.replacen("mode13 run", "mode13 run --headless --for 300ms", 1),
        false => line,
    }
}

#[test]
#[ignore = "needs ffmpeg and nasm"]
fn the_manuals_commands_work() {
    let mut count = 0;
    for (path, text) in pages() {
        let scratch = readers_folder();
        let lines =
            text.split("```sh\n").skip(1).flat_map(|block| block.lines().take_while(|line| *line != "```"));
        let lines = lines.map(|line| line.replace("cargo run --release -- ", "mode13 "));
        for line in lines.filter(|line| line.starts_with("mode13 ") || line.starts_with("nasm ")) {
            let mut shell = Command::new("sh");
            shell.args([
                "-c",
                &format!("mode13() {{ \"$0\" \"$@\"; }}; {}", unattended(&line)),
                env!("CARGO_BIN_EXE_mode13"),
            ]);
            let outcome = shell.current_dir(scratch.path("")).env("MODE13_ACCEPT", "1").output().unwrap();
            assert!(
                outcome.status.success(),
                "{}: {line}\n{}",
                path.display(),
                String::from_utf8_lossy(&outcome.stderr)
            );
            count += 1;
        }
    }
    assert!(count > 20, "{count}");
}

#[test]
fn the_manuals_input_script_and_recording_can_be_read() {
    let text = fs::read_to_string("docs/formats.md").unwrap();
    let blocks = text.split("```text\n").skip(1).map(|block| block.split("```").next().unwrap());
    let scripts: Vec<mode13::script::Script> = blocks.map(|block| block.parse().unwrap()).collect();
    assert_eq!(scripts.iter().map(|script| script.end.is_some()).collect::<Vec<_>>(), [false, true]);
}

#[test]
fn every_link_leads_somewhere() {
    let anchor = |heading: &str| {
        heading
            .to_lowercase()
            .replace(' ', "-")
            .replace(|sign: char| !sign.is_alphanumeric() && sign != '-', "")
    };
    for (path, text) in pages() {
        let links = text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() {
                path.clone()
            } else {
                path.parent().unwrap_or(Path::new("")).join(file)
            };
            let has_heading = || {
                let page = fs::read_to_string(&target).unwrap();
                page.lines()
                    .filter_map(|line| line.split_once("# "))
                    .any(|(_, title)| anchor(title) == heading)
            };
            assert!(target.exists() && (heading.is_empty() || has_heading()), "{}: {link}", path.display());
        }
    }
}

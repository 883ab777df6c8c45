//! The files that a run writes: all opened before it starts, and all finished however it ends.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use mode13::Machine;
use mode13::capture::{Camera, Golden, Output, Video, Wav};
use mode13::script::{Recorder, Setup};

use crate::args::Run;
use crate::failure::say;

pub struct Captures {
    screenshot: Option<(Output, Camera)>,
    pub video: Option<Video>,
    pub recorder: Option<Recorder>,
    /// A WAV writer always leaves a header, so the file waits here until the run is sure to start.
    wav_file: Option<Output>,
    pub wav: Option<Wav>,
}

impl Captures {
    pub fn open(args: &Run, program: &str, setup: &Setup) -> io::Result<Captures> {
        let camera = || args.scale.into_iter().fold(Camera::new(args.picture), Camera::with_scale);
        if args.record.as_deref().is_some_and(is_video) {
            return Err(io::Error::other(
                "--record writes the input as text, as in run.txt; --video makes a video",
            ));
        }
        let captures = Captures {
            screenshot: args
                .screenshot
                .as_deref()
                .map(|path| open_ending_in("png", path))
                .transpose()?
                .map(|output| (output, camera())),
            video: args.video.as_ref().map(|path| Video::create(path, camera())).transpose()?,
            wav_file: args.wav.as_deref().map(|path| open_ending_in("wav", path)).transpose()?,
            wav: None,
            recorder: args.record.as_ref().map(|path| Recorder::create(path, setup)).transpose()?,
        };
        refuse_shared_files(args, program)?;
        Ok(captures)
    }

    pub fn start(&mut self) -> io::Result<()> {
        self.wav = self.wav_file.take().map(Wav::new).transpose()?;
        Ok(())
    }

    /// One that fails does not stop the others.
    pub fn finish(self, machine: &mut Machine) -> io::Result<()> {
        if self.video.as_ref().is_some_and(Video::is_empty) {
            say("the run ended before its first frame, so there is no video");
        }
        [
            self.recorder.map(|recorder| recorder.finish(machine)),
            self.screenshot
                .map(|(output, mut camera)| output.fill(|png| camera.take(machine.frame()).write_png(png))),
            self.video.map(Video::finish),
            self.wav.map(Wav::finish),
        ]
        .into_iter()
        .flatten()
        .collect()
    }
}

fn is_video(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default();
    ["mp4", "gif", "png", "y4m", "avi", "mkv", "mov", "webm"].iter().any(|it| ending.eq_ignore_ascii_case(it))
}

pub fn open_ending_in(wanted: &str, path: &Path) -> io::Result<Output> {
    match path.extension() {
        Some(ending) if !ending.eq_ignore_ascii_case(wanted) => {
            Err(io::Error::other(format!("cannot write {}: the name must end in .{wanted}", path.display())))
        }
        _ => Output::create(path),
    }
}

/// The one path of a plain file, however it is spelt.
pub fn real_file(path: &Path) -> Option<PathBuf> {
    fs::canonicalize(path).ok().filter(|file| file.is_file())
}

/// By now every file exists, so links and `..` can be seen through.
fn refuse_shared_files(args: &Run, program: &str) -> io::Result<()> {
    let options = [
        ("--input", &args.input),
        ("--expect", &args.expect),
        ("--record", &args.record),
        ("--screenshot", &args.screenshot),
        ("--video", &args.video),
        ("--wav", &args.wav),
        ("--stats", args.stats.as_ref().unwrap_or(&None)),
        ("--report", &args.report),
        ("--trace", &args.trace),
        ("--beam", &args.beam),
    ];
    let for_guest = args.args.iter().map(|argument| ("the guest's argument", Path::new(argument)));
    // The program may be inside an archive.
    let program = Path::new(program).ancestors().map(|path| ("the program", path));
    let beside: Vec<_> = args.expect.iter().flat_map(|path| Golden::files_beside(path)).collect();
    let beside = beside.iter().map(|path| ("what --expect writes", path.as_path()));
    let mut seen: Vec<_> = for_guest
        .chain(program)
        .chain(beside)
        .filter_map(|(what, path)| Some((what, real_file(path)?)))
        .collect();
    for (option, path) in options {
        let Some(file) = path.as_deref().and_then(real_file) else { continue };
        if let Some((other, _)) = seen.iter().find(|(_, earlier)| *earlier == file) {
            return Err(io::Error::other(format!("{other} and {option} both name {}", file.display())));
        }
        seen.push((option, file));
    }
    Ok(())
}

//! Comparing a frame with the picture that it should be.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use super::camera::MONITOR;
use super::{Camera, Picture, PictureKind};
use crate::host::file_error;
use crate::{Frame, Machine};

const ACCEPT: &str = "MODE13_ACCEPT";
const DIFFERENT: u32 = 0xFF_00FF;

/// A PNG that a frame is expected to match, of any [`PictureKind`]: its size tells which.
#[derive(Debug)]
pub struct Golden {
    path: PathBuf,
    picture: Option<Picture>,
}

/// How a frame differs from its [`Golden`] picture, and where to look.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Mismatch(String);

impl Golden {
    /// Reads the picture. One that is not there yet matches no frame.
    pub fn load(path: impl AsRef<Path>) -> io::Result<Golden> {
        let path = path.as_ref();
        // Accepting a frame replaces whatever is there.
        if !path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("png")) {
            return Err(file_error("use", path, io::Error::other("a golden picture's name ends in .png")));
        }
        let picture = match Picture::load(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound || is_accepting() => None,
            other => Some(other?),
        };
        Ok(Golden { picture, path: path.into() })
    }

    /// Compares every pixel's colour. If any differs, writes `NAME.actual.png` and `NAME.diff.png` beside the
    /// picture; the second has the differences in magenta. If none does, removes those.
    ///
    /// With `may_accept`, and `MODE13_ACCEPT=1` in the environment, a picture that is missing or different is replaced
    /// by the frame instead. Returns whether it was. Look at it before you commit it.
    pub fn check(&self, frame: &Frame, may_accept: bool) -> Result<bool, Mismatch> {
        let (actual, [actual_path, diff_path]) = (self.take(frame), Golden::files_beside(&self.path));
        [&actual_path, &diff_path].into_iter().for_each(|stale| _ = fs::remove_file(stale));
        let path = self.path.display();
        let (problem, diff) = match &self.picture {
            Some(golden) if (golden.size, &golden.colors) == (actual.size, &actual.colors) => {
                return Ok(false);
            }
            _ if may_accept && is_accepting() => {
                return save(&actual, &self.path).map(|_| true).map_err(Mismatch);
            }
            None => (format!("there is no {path}"), None),
            Some(Picture { size: (width, height), .. }) if (*width, *height) != actual.size => {
                let (own_width, own_height) = frame.size();
                let mode = format!("the screen's mode, which has {own_width}x{own_height} pixels");
                (format!("{path} is {width}x{height}, so it is not of {mode}"), None)
            }
            Some(golden) => {
                (format!("{path}: {}", describe(golden, &actual, frame)), Some(marked(golden, &actual)))
            }
        };
        let pictures = diff.iter().map(|diff| (diff, &diff_path)).chain([(&actual, &actual_path)]);
        let saved: Result<Vec<String>, String> =
            pictures.map(|(picture, path)| save(picture, path)).collect();
        let advice = saved.map_or_else(|error| error, |paths| format!("See {}", paths.join(" and ")));
        let how = if may_accept {
            format!("; to accept the frame, run again with {ACCEPT}=1")
        } else {
            String::new()
        };
        Err(Mismatch(format!("{problem}. {advice}{how}")))
    }

    /// The files that [`Golden::check`] writes or removes for the picture at `path`.
    pub fn files_beside(path: &Path) -> [PathBuf; 2] {
        ["actual.png", "diff.png"].map(|ending| path.with_extension(ending))
    }

    /// The frame as the same kind of picture, or else as the kind that loses nothing.
    fn take(&self, frame: &Frame) -> Picture {
        let nearest = self.picture.as_ref().and_then(|golden| {
            let scale = u8::try_from(golden.size.0 / MONITOR.0).unwrap_or(u8::MAX);
            let kinds = [PictureKind::Scan, PictureKind::Indexed, PictureKind::Monitor];
            let cameras = kinds.map(|kind| Camera::new(kind).with_scale(scale)).into_iter();
            let fitting = cameras.filter(|camera| camera.size_of(frame) == golden.size);
            fitting
                .map(|mut camera| camera.take(frame))
                .min_by_key(|actual| differences(golden, actual).count())
        });
        nearest.unwrap_or_else(|| Camera::new(PictureKind::Scan).take(frame))
    }
}

fn is_accepting() -> bool {
    env::var_os(ACCEPT).is_some_and(|value| value == "1")
}

/// The places at which two pictures of one size differ.
fn differences(golden: &Picture, actual: &Picture) -> impl Iterator<Item = usize> {
    (0..golden.colors.len()).filter(|&place| golden.colors[place] != actual.colors[place])
}

/// In the mode's own pixels, which are those that the program knows.
fn describe(golden: &Picture, actual: &Picture, frame: &Frame) -> String {
    let ((width, height), (own_width, own_height)) = (golden.size, frame.size());
    let own = |place: usize, size: usize, own_size: usize| (2 * place + 1) * own_size / (2 * size);
    let pixel = |place| (own(place % width, width, own_width), own(place / width, height, own_height));
    let pixels: BTreeSet<(usize, usize)> = differences(golden, actual).map(pixel).collect();
    let corner = |pick: fn(usize, usize) -> usize| {
        pixels.iter().copied().reduce(|a, b| (pick(a.0, b.0), pick(a.1, b.1))).unwrap_or_default()
    };
    let extent = match pixels.len() {
        1 => format!("1 pixel of {own_width}x{own_height} differs"),
        count => format!(
            "{count} pixels of {own_width}x{own_height} differ, from {:?} to {:?}",
            corner(usize::min),
            corner(usize::max)
        ),
    };
    let first = differences(golden, actual).next().unwrap_or_default();
    format!(
        "{extent}; {:?} is #{:06X}, not #{:06X}",
        pixel(first),
        actual.colors[first],
        golden.colors[first]
    )
}

fn marked(golden: &Picture, actual: &Picture) -> Picture {
    let mark = |(&a, &b): (&u32, &u32)| if a == b { a >> 2 & 0x3F_3F3F } else { DIFFERENT };
    Picture::new(golden.size.0, actual.colors.iter().zip(&golden.colors).map(mark).collect())
}

/// Returns what to tell the reader.
fn save(picture: &Picture, path: &Path) -> Result<String, String> {
    // If the folder cannot be made, saving says so.
    _ = path.parent().map(fs::create_dir_all);
    picture.save(path).map(|()| path.display().to_string()).map_err(|error| error.to_string())
}

impl Machine {
    /// Asserts that the last whole frame is the picture in a PNG file, as [`Golden::check`] does.
    ///
    /// ```
    /// # use mode13::{Machine, demos};
    /// let mut machine = Machine::with_guest(demos::light::main);
    /// machine.step_ticks(50)?;
    /// machine.assert_frame("tests/golden/light.png");
    /// # Ok::<(), mode13::Error>(())
    /// ```
    #[track_caller]
    pub fn assert_frame(&mut self, path: impl AsRef<Path>) {
        let golden = Golden::load(path).map_err(|error| Mismatch(error.to_string()));
        if let Err(mismatch) = golden.and_then(|golden| golden.check(self.frame(), true)) {
            panic!("{mismatch}");
        }
    }
}

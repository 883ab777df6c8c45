//! Comparing a frame with the picture that it should be.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use super::camera::MONITOR;
use super::{Camera, Picture, PictureKind};
use crate::{Frame, Machine};

const ACCEPT: &str = "MODE13_ACCEPT";
const DIFFERENT: u32 = 0xFF_00FF;

/// A PNG that a frame is expected to match, of any [`PictureKind`]: its size tells which.
#[derive(Debug)]
pub struct Golden {
    path: PathBuf,
    picture: Picture,
}

/// How a frame differs from its [`Golden`] picture, and where to look.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Mismatch(String);

impl Golden {
    /// Reads the picture.
    pub fn load(path: impl AsRef<Path>) -> io::Result<Golden> {
        Ok(Golden { picture: Picture::load(&path)?, path: path.as_ref().into() })
    }

    /// Compares every pixel's colour. If any differs, writes `NAME.actual.png` and `NAME.diff.png`
    /// beside the picture; the second has the differences in magenta.
    pub fn compare(&self, frame: &Frame) -> Result<(), Mismatch> {
        let (golden, path) = (&self.picture, self.path.display());
        let scale = u8::try_from(golden.size.0 / MONITOR.0).unwrap_or(u8::MAX);
        let cameras = [PictureKind::Scan, PictureKind::Indexed, PictureKind::Monitor]
            .map(|kind| Camera::new(kind).with_scale(scale));
        let differences =
            |actual: &Picture| actual.colors.iter().zip(&golden.colors).filter(|(a, b)| a != b).count();
        let fitting = cameras.into_iter().filter(|camera| camera.size_of(frame) == golden.size);
        let Some(actual) = fitting.map(|mut camera| camera.take(frame)).min_by_key(differences) else {
            let (width, height) = golden.size;
            let saved = save_beside(&self.path, "actual", &Camera::new(PictureKind::Scan).take(frame));
            return Err(Mismatch(format!(
                "{path} is {width}x{height}, which is no picture of {frame:?}; {saved}"
            )));
        };

        let Some(first) = actual.colors.iter().zip(&golden.colors).position(|(a, b)| a != b) else {
            return Ok(());
        };
        let marked = |(&a, &b): (&u32, &u32)| if a == b { a >> 2 & 0x3F_3F3F } else { DIFFERENT };
        let colors = actual.colors.iter().zip(&golden.colors).map(marked).collect();
        let diff = save_beside(&self.path, "diff", &Picture::new(golden.size.0, colors));
        Err(Mismatch(format!(
            "{} pixels differ from {path}, the first at ({}, {}); {diff}; {}",
            differences(&actual),
            first % golden.size.0,
            first / golden.size.0,
            save_beside(&self.path, "actual", &actual),
        )))
    }
}

fn beside(golden: &Path, what: &str) -> PathBuf {
    golden.with_extension(format!("{what}.png"))
}

/// Returns what to tell the reader.
fn save_beside(golden: &Path, what: &str, picture: &Picture) -> String {
    let path = beside(golden, what);
    picture.save(&path).map_or_else(|error| error.to_string(), |()| format!("see {}", path.display()))
}

impl Machine {
    /// Asserts that the last whole frame is the picture in a PNG file, as [`Golden::compare`] does.
    ///
    /// With `MODE13_ACCEPT=1` in the environment, a picture that is missing or different is replaced
    /// by the frame instead. Look at it before you commit it.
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
        let (path, frame) = (path.as_ref(), self.frame());
        let actual = || Camera::new(PictureKind::Scan).take(frame);
        let folder = || path.parent().map_or(Ok(()), fs::create_dir_all);
        let outcome = match Golden::load(path) {
            Ok(golden) => golden.compare(frame).map_err(|mismatch| mismatch.0),
            Err(error) => {
                _ = folder();
                Err(format!("{error}; {}", save_beside(path, "actual", &actual())))
            }
        };
        match outcome {
            Ok(()) => {}
            Err(_) if env::var_os(ACCEPT).is_some_and(|value| value == "1") => {
                actual().save(path).unwrap_or_else(|error| panic!("{error}"));
            }
            Err(problem) => panic!("{problem}. To accept the frame, run again with {ACCEPT}=1"),
        }
        ["actual", "diff"].into_iter().for_each(|stale| _ = fs::remove_file(beside(path, stale)));
    }
}

//! MP4 with sound, through ffmpeg.
//!
//! One pipe cannot carry both, so the picture is compressed as the run goes while the sound waits in a WAV file. They
//! are joined at the end.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};

use tempfile::TempDir;

use super::y4m::Y4m;
use super::{Encoder, Opener};
use crate::capture::{Output, Picture, Wav};

/// 4:2:0 and even sizes are what players can show.
const COMPRESS: &str = "-f yuv4mpegpipe -i - -vf pad=ceil(iw/2)*2:ceil(ih/2)*2 -pix_fmt yuv420p -colorspace smpte170m \
                        -c:v h264 -preset veryfast -crf 18 picture.nut";
const JOIN: &str = "-i picture.nut -i sound.wav -c:v copy -c:a aac -b:a 192k -movflags +faststart whole.mp4";
const LOG: &str = "log.txt";

struct Mp4 {
    picture: Y4m<ChildStdin>,
    ffmpeg: Ffmpeg,
    folder: TempDir,
    output: Output,
}

struct Ffmpeg(Child);

impl Ffmpeg {
    fn start(folder: &Path, options: &str) -> io::Result<Ffmpeg> {
        let mut command = Command::new("ffmpeg");
        command.args(["-v", "error"]).args(options.split_whitespace()).current_dir(folder);
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(File::create(folder.join(LOG))?);
        // Ctrl-C is for the run, which then ends the file.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        command.spawn().map(Ffmpeg).map_err(|error| {
            io::Error::other(format!(
                "it needs ffmpeg, which cannot be run ({error}); .gif, .png and .y4m do not"
            ))
        })
    }

    fn wait(&mut self, folder: &Path) -> io::Result<()> {
        let (status, log) = (self.0.wait()?, fs::read_to_string(folder.join(LOG))?);
        // Some versions report a full disk and still end with 0.
        match log.lines().next() {
            None if status.success() => Ok(()),
            cause => Err(io::Error::other(format!(
                "ffmpeg failed to make the MP4: {}",
                cause.map_or(status.to_string(), String::from)
            ))),
        }
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// The parts go into a folder beside `path`, since they can be too large for the usual temporary one.
pub fn prepare(path: &Path) -> io::Result<(Opener, Wav)> {
    let name = path.file_stem().unwrap_or_default().display();
    let folder =
        TempDir::with_prefix_in(format!("{name:.50}.part-"), std::path::absolute(path)?.with_file_name(""))?;
    Ffmpeg::start(folder.path(), "-version")?.wait(folder.path())?;
    let sound = Wav::create(folder.path().join("sound.wav"))?;
    let open: Opener = Box::new(|output, size| {
        let mut ffmpeg = Ffmpeg::start(folder.path(), COMPRESS)?;
        let picture = Y4m::new(ffmpeg.0.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?, size)?;
        Ok(Box::new(Mp4 { picture, ffmpeg, folder, output }))
    });
    Ok((open, sound))
}

impl Encoder for Mp4 {
    fn write(&mut self, picture: Picture, slots: u16) -> io::Result<()> {
        // The pipe breaks only when ffmpeg has ended, and it will have said why.
        self.picture
            .add(&picture, slots)
            .or_else(|error| self.ffmpeg.wait(self.folder.path()).and(Err(error)))
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        let Mp4 { picture, mut ffmpeg, folder, output } = *self;
        drop(picture);
        ffmpeg.wait(folder.path())?;
        Ffmpeg::start(folder.path(), JOIN)?.wait(folder.path())?;
        output.fill(|mp4| io::copy(&mut File::open(folder.path().join("whole.mp4"))?, mp4).map(drop))
    }
}

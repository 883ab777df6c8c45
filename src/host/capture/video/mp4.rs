//! MP4 with sound, through ffmpeg.
//!
//! One pipe cannot carry both, so the picture is compressed as the run goes while the sound waits in a WAV file. They
//! are joined at the end.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, SyncSender};
use std::thread::{self, JoinHandle};

use tempfile::TempDir;

use super::y4m::Y4m;
use super::{Encoder, Opener};
use crate::capture::output::part_prefix;
use crate::capture::scaler::Size;
use crate::capture::{Output, Picture, Wav};

/// 4:2:0 and even sizes are what players can show.
const COMPRESS: &str = "-f yuv4mpegpipe -i - -vf pad=ceil(iw/2)*2:ceil(ih/2)*2 -pix_fmt yuv420p -colorspace smpte170m \
                        -c:v h264 -preset veryfast -crf 18 picture.nut";
const JOIN: &str = "-i picture.nut -i sound.wav -c:v copy -c:a aac -b:a 192k -movflags +faststart whole.mp4";

/// Pictures of so many pixels in all may wait for ffmpeg, which is most of a second at the usual size.
const BACKLOG: usize = 16 << 20;

struct Mp4 {
    /// To a thread that feeds ffmpeg, so that a window does not stall whenever that falls behind.
    pictures: SyncSender<(Picture, u16)>,
    ffmpeg: Ffmpeg,
    /// It stays if anything goes wrong, since a run in a window cannot be had again.
    folder: PathBuf,
    output: Output,
}

struct Ffmpeg {
    process: Child,
    /// In memory, since a full disk is what ffmpeg is likeliest to complain of.
    complaints: Option<JoinHandle<Vec<u8>>>,
}

impl Ffmpeg {
    fn start(folder: &Path, options: &str) -> io::Result<Ffmpeg> {
        let mut command = Command::new("ffmpeg");
        command.args(["-v", "error", "-xerror", "-y"]).args(options.split_whitespace()).current_dir(folder);
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
        // Ctrl-C is for the run, which then ends the file.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut process = command.spawn().map_err(|error| {
            io::Error::other(format!(
                "it needs ffmpeg, which cannot be run ({error}); .gif, .png and .y4m do not"
            ))
        })?;
        let complaints = process.stderr.take().map(|mut pipe| {
            thread::spawn(move || {
                let mut log = Vec::new();
                _ = pipe.read_to_end(&mut log);
                log
            })
        });
        Ok(Ffmpeg { process, complaints })
    }

    fn wait(&mut self) -> io::Result<()> {
        match self.process.wait()? {
            status if status.success() => Ok(()),
            status => {
                let log = self.complaints.take().and_then(|reader| reader.join().ok()).unwrap_or_default();
                let cause = String::from_utf8_lossy(&log).lines().take(3).collect::<Vec<_>>().join("; ");
                Err(io::Error::other(format!("ffmpeg cannot make the MP4 ({status}): {cause}")))
            }
        }
    }

    fn compress(folder: &Path, size: Size) -> io::Result<(Ffmpeg, Y4m<ChildStdin>)> {
        let mut ffmpeg = Ffmpeg::start(folder, COMPRESS)?;
        let picture = Y4m::new(ffmpeg.process.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?, size);
        picture.map_err(|error| ffmpeg.explain(error)).map(|picture| (ffmpeg, picture))
    }

    /// The pipe breaks only when ffmpeg has ended, and it will have said why.
    fn explain(&mut self, error: io::Error) -> io::Error {
        self.wait().err().unwrap_or(error)
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

/// The parts go into a folder beside `path`, since they can be too large for the usual temporary one.
pub fn prepare(path: &Path) -> io::Result<(Opener, Wav)> {
    let folder = TempDir::with_prefix_in(part_prefix(path), std::path::absolute(path)?.with_file_name(""))?;
    // Not every build of ffmpeg has the encoder, and that is better found out now.
    let (mut trial, mut picture) = Ffmpeg::compress(folder.path(), (16, 16))?;
    picture.add(&Picture::new(16, vec![0; 256]), 1).map_err(|error| trial.explain(error))?;
    drop(picture);
    trial.wait()?;

    let sound = Wav::create(folder.path().join("sound.wav"))?;
    let open: Opener = Box::new(|output, size| {
        let (ffmpeg, mut stream) = Ffmpeg::compress(folder.path(), size)?;
        let (pictures, backlog) = mpsc::sync_channel(BACKLOG / (size.0 * size.1));
        // It ends by closing the pipe, or because ffmpeg has, and either way ffmpeg's status tells the outcome.
        thread::Builder::new()
            .spawn(move || backlog.iter().try_for_each(|(picture, slots)| stream.add(&picture, slots)))?;
        Ok(Box::new(Mp4 { pictures, ffmpeg, folder: folder.keep(), output }))
    });
    Ok((open, sound))
}

fn with_parts(folder: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{error}; what was made is in {}", folder.display()))
}

impl Encoder for Mp4 {
    /// ffmpeg is given every frame, and keeps up best when they come evenly.
    fn longest_hold(&self) -> u16 {
        4
    }

    fn write(&mut self, picture: Picture, slots: u16) -> io::Result<()> {
        let sent = self.pictures.send((picture, slots));
        sent.map_err(|_| with_parts(&self.folder, self.ffmpeg.explain(io::ErrorKind::BrokenPipe.into())))
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        let Mp4 { pictures, mut ffmpeg, folder, output } = *self;
        drop(pictures);
        let join = || {
            ffmpeg.wait()?;
            Ffmpeg::start(&folder, JOIN)?.wait()?;
            ["picture.nut", "sound.wav"]
                .into_iter()
                .try_for_each(|part| fs::remove_file(folder.join(part)))?;
            output.fill(|mp4| io::copy(&mut File::open(folder.join("whole.mp4"))?, mp4).map(drop))
        };
        join().map_err(|error| with_parts(&folder, error))?;
        fs::remove_dir_all(&folder)
    }
}

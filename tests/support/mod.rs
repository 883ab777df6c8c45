//! Running the `mode13` command in a scratch folder.

#[cfg(feature = "sounds")]
pub mod spectrum;

use std::path::PathBuf;
use std::process::{Child, Command};
use std::time::{Duration, Instant};
use std::{fs, thread};

use tempfile::TempDir;

pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Scratch {
        Scratch(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// The command with these words as its arguments, with no display and with its home here.
    pub fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_mode13"));
        command.args(words.split_whitespace()).current_dir(self.0.path());
        // No test may reach the real display or loudspeakers.
        command.env("PULSE_SERVER", format!("unix:{}", self.path("pulse").display()));
        command.env("ALSA_CONFIG_PATH", "/dev/null");
        command.env_remove("DISPLAY").env_remove("XDG_DATA_HOME").env("HOME", self.0.path());
        command.env("TMPDIR", self.0.path()).env_remove("MODE13_ACCEPT");
        command
    }

    pub fn run(&self, words: &str) -> assert_cmd::assert::Assert {
        assert_cmd::Command::from_std(self.command(words)).assert()
    }
}

/// A process that is ended if the test fails before it does.
pub struct Running(pub Child);

impl Running {
    pub fn signal(&self, name: &str) {
        assert!(
            Command::new("sh")
                .args(["-c", &format!("kill -{name} {}", self.0.id())])
                .status()
                .unwrap()
                .success()
        );
    }

    pub fn status(&mut self) -> Option<i32> {
        eventually("the process to end", || self.0.try_wait().unwrap()).code()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// Waits for something that another process brings about. The limit is only there to end a failing test.
#[track_caller]
pub fn eventually<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(start.elapsed() < Duration::from_secs(60), "gave up waiting for {what}");
        thread::sleep(Duration::from_millis(20));
    }
}

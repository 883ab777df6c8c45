//! Files and the command line.

mod bad_input;
#[cfg(unix)]
mod breakage;
mod dos;
#[cfg(feature = "3d")]
mod flight;
#[cfg(all(unix, feature = "3d", feature = "sounds"))]
mod manual;
#[cfg(feature = "3d")]
mod models;
mod pictures;
mod runs;
mod scripts;
#[cfg(feature = "sounds")]
mod sound;
#[path = "../support/mod.rs"]
mod support;

use assert_cmd::assert::Assert;

fn stderr(assert: &Assert) -> String {
    String::from_utf8_lossy(&assert.get_output().stderr).into()
}

fn stdout(assert: &Assert) -> String {
    String::from_utf8_lossy(&assert.get_output().stdout).into()
}

/// Asserts the status, and one line on standard error that has each of `words` in it.
#[track_caller]
fn assert_fails(assert: Assert, status: i32, words: &[&str]) {
    let message = stderr(&assert);
    assert.code(status);
    assert_eq!(message.lines().count(), 1, "{message}");
    assert!(words.iter().all(|word| message.contains(word)), "{message} lacks one of {words:?}");
}

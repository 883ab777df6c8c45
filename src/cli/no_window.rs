//! What a build without the window says instead.

use std::convert::Infallible;

use mode13::lab::Rewind;
use mode13::session::{Ending, Session};

use crate::args::Run;
use crate::failure::Failure;

pub fn open(_: &Run, program: &str, _: bool) -> Result<Infallible, Failure> {
    Err(Failure::cannot_go_on(format!("this build has no window; use `mode13 run {program} --headless`")))
}

pub fn run(window: Infallible, _: Session, _: Option<Rewind>) -> Result<Ending, Failure> {
    match window {}
}

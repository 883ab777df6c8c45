//! What stands in for the compiler when that feature is off.

use std::ops::Range;

use super::cache::Cache;
use super::compiling::{Compiling, Worker};
use super::state::State;
use crate::hardware::bus::Direct;
use crate::hardware::profile::Costs;

pub type Emit = std::convert::Infallible;

#[allow(clippy::extra_unused_type_parameters)]
pub const fn emit<M>() -> Option<Emit> {
    None
}

#[allow(dead_code)]
pub struct Scene<'a, 'b> {
    pub state: &'a mut State,
    pub direct: &'a mut Direct<'b>,
    pub cache: &'a Cache,
    pub reaches_video: bool,
}

#[derive(Clone)]
pub struct Compiler {
    pub worker: Option<Worker>,
}

impl Compiler {
    pub fn new(_: Compiling, _: &Costs) -> Compiler {
        Compiler { worker: None }
    }

    pub fn is_available() -> bool {
        false
    }

    pub fn prepare(&mut self) {}

    pub fn notices(&mut self, _: &State) -> bool {
        false
    }

    pub fn run(&mut self, _: &mut Scene, time_left: i64) -> i64 {
        time_left
    }

    pub fn revise(&mut self, _: &Range<u32>) {}
}

//! What the host can say about compiling.

use std::rc::Rc;

/// When x86 code is compiled for the host. The run is the same in each case, but for its speed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Compiling {
    /// The interpreter runs everything.
    Never,
    /// Once it has run for long enough to repay that.
    #[default]
    WhenHot,
    /// As soon as it is reached. This is slow, and is for testing the compiler.
    AtOnce,
}

impl Compiling {
    /// Whether this build has the `compiler` feature, and Cranelift knows the host. If not, nothing is compiled.
    pub fn is_possible() -> bool {
        super::compiler::Compiler::is_available()
    }
}

/// Gets a job done, now or on another thread.
pub type Worker = Rc<dyn Fn(Box<dyn FnOnce() + Send>)>;

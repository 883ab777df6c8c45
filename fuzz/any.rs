//! Coverage-guided fuzzing of the target that `MODE13_TARGET` names.

#![no_main]

#[path = "../tests/fuzz/targets.rs"]
mod targets;

use std::sync::LazyLock;

use targets::{TARGETS, Target};

static TARGET: LazyLock<Target> = LazyLock::new(|| {
    let wanted = std::env::var("MODE13_TARGET").unwrap_or_default();
    let found = TARGETS.into_iter().find(|&(name, _)| name == wanted);
    found.unwrap_or_else(|| panic!("MODE13_TARGET must be one of {:?}", TARGETS.map(|(name, _)| name))).1
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TARGET(bytes));

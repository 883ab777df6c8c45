//! Damaged input. `inputs/` has a sound example for each target, and whatever the fuzzer has found.

mod targets;

use std::fs;
use std::panic::catch_unwind;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{RngSeed, TestRunner};

use targets::TARGETS;

fn inputs(target: &str) -> Vec<std::path::PathBuf> {
    let mut found: Vec<_> = fs::read_dir(format!("tests/fuzz/inputs/{target}"))
        .unwrap()
        .map(|file| file.unwrap().path())
        .collect();
    found.sort();
    found
}

#[test]
fn every_kept_input_passes() {
    for (name, target) in TARGETS {
        for path in inputs(name) {
            assert!(catch_unwind(|| target(&fs::read(&path).unwrap())).is_ok(), "{}", path.display());
        }
    }
}

#[test]
fn so_does_each_with_a_few_bytes_changed_or_its_end_cut_off() {
    for (name, target) in TARGETS {
        let config = ProptestConfig {
            rng_seed: RngSeed::Fixed(13),
            failure_persistence: None,
            ..ProptestConfig::with_cases(40)
        };
        let damage = (select(inputs(name)), vec(any::<(Index, u8)>(), 0..4), any::<Option<Index>>());
        let outcome = TestRunner::new(config).run(&damage, |(path, changes, cut)| {
            let mut file = fs::read(path).unwrap();
            changes.into_iter().for_each(|(place, byte)| *place.get_mut(&mut file) = byte);
            file.truncate(cut.map_or(file.len(), |cut| cut.index(file.len())));
            target(&file);
            Ok(())
        });
        assert!(outcome.is_ok(), "{name}: {outcome:?}");
    }
}

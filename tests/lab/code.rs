//! Where in a DOS program the time goes. On a 486, LOOP takes 7 clocks when it jumps, and a clock is 30 ns.

use mode13::lab::{Stretch, Trace};
use mode13::{Machine, Time};

use crate::{assert_near, dos, measure};

const MODE_13H: &[u8] = &[0xB8, 0x13, 0x00, 0xCD, 0x10, 0x68, 0x00, 0xA0, 0x07];
const WAIT_FOR_RETRACE: &[u8] =
    &[0xBA, 0xDA, 0x03, 0xEC, 0xA8, 0x08, 0x75, 0xFB, 0xEC, 0xA8, 0x08, 0x74, 0xFB];

fn offsets(code: Stretch) -> (u16, u16) {
    (code.first, code.last)
}

#[test]
fn a_routine_that_makes_every_eighth_frame_late_is_found() {
    let mut machine = dos(&[
        MODE_13H,
        WAIT_FOR_RETRACE,
        // 116h: changes a pixel, and spends 16,384 turns of 8 clocks, 3.93 ms, at 11Dh.
        &[0x26, 0xFE, 0x07, 0x45, 0xB5, 0x40, 0x90, 0x40, 0xE2, 0xFD],
        // 120h: in seven frames of eight, goes round again. Otherwise it spends 65,536 such turns at 126h.
        &[0xF7, 0xC5, 0x07, 0x00, 0x75, 0xE3, 0x40, 0xE2, 0xFD, 0xEB, 0xDE],
    ]);
    let stats = measure(&mut machine, 5000);
    let (hot, late) = ([&stats.hot_code[0], &stats.hot_code[1]], &stats.late_code);
    assert_eq!(hot.map(|spot| offsets(spot.code)), [(0x11D, 0x11E), (0x126, 0x127)]);
    assert_near(hot[0].share, 8.0 / 12.0, 0.02);
    assert_eq!(offsets(late[0].code), (0x126, 0x127));
    assert_near(late[0].share, 1.0, 0.02);
    assert_near(stats.frames.longest_late.unwrap().millis(), 5.0 * 3.93, 0.2);
    assert_eq!(stats.frames.late.len() as u64, stats.frames.missed_retraces);
}

/// Each frame changes a pixel and spends so many turns of 7 clocks at 11Dh. Every eighth then spends `more` at 128h.
fn steady_and_rare(steady: u16, more: u16) -> Machine {
    let [[a, b], [c, d]] = [steady, more].map(u16::to_le_bytes);
    dos(&[
        MODE_13H,
        WAIT_FOR_RETRACE,
        &[0x26, 0xFE, 0x07, 0x45, 0xB9, a, b, 0xE2, 0xFE],
        &[0xF7, 0xC5, 0x07, 0x00, 0x75, 0xE4, 0xB9, c, d, 0xE2, 0xFE, 0xEB, 0xDD],
    ])
}

#[test]
fn the_last_straw_is_blamed_and_not_the_load() {
    // 11.6 ms and 4.2 ms.
    let stats = measure(&mut steady_and_rare(55_000, 20_000), 5000);
    assert_eq!([stats.hot_code[0].code.first, stats.late_code[0].code.first], [0x11D, 0x128]);
    assert_near(stats.late_code[0].share, 1.0, 0.05);
}

#[test]
fn a_trace_says_which_loop_ran_when() {
    let (mut machine, mut bytes) = (steady_and_rare(55_000, 20_000), Vec::new());
    let mut trace = Trace::new(&mut bytes, &machine, Time::ZERO..Time::LIMIT);
    machine.step_observed(Time::from_millis(200), &mut trace).unwrap();
    trace.finish().unwrap();
    let records: Vec<serde_json::Value> = serde_json::from_slice(&bytes).unwrap();
    for (offset, millis) in [(":011D", 11.55), (":0128", 4.2)] {
        let slice = records.iter().find(|record| record["name"].as_str().unwrap().ends_with(offset));
        assert_near(slice.unwrap()["dur"].as_f64().unwrap() / 1e3, millis, 0.3);
    }
}

#[test]
fn a_tear_names_the_copy_that_made_it_and_a_service_its_caller() {
    // 109h: fills the screen with the next colour, by the REP STOSW at 112h, and never waits.
    let fill = [0x05, 0x01, 0x01, 0x31, 0xFF, 0xB9, 0x00, 0x7D, 0x90, 0xF3, 0xAB, 0xEB, 0xF3];
    let stats = measure(&mut dos(&[MODE_13H, &fill]), 1000);
    assert_eq!(offsets(stats.frames.tears[0].code.unwrap()), (0x112, 0x112));
    assert!(stats.hot_code[0].instruction == "rep stosw" && stats.hot_code[0].share > 0.98, "{stats}");

    let stats = measure(&mut dos(&[&MODE_13H[..5], &[0xEB, 0xF9]]), 1000);
    assert_eq!(
        (offsets(stats.hot_code[0].code), &*stats.hot_code[0].instruction),
        ((0x103, 0x103), "int 0x10")
    );
}

#[test]
fn short_loops_get_their_true_shares() {
    // REP STOSW takes 7 + 4 clocks a word, here 807. Then two loops of 211 turns of 8 clocks, at 10Bh and 111h.
    let turns = [0xB9, 211, 0, 0x40, 0xE2, 0xFD];
    let stats =
        measure(&mut dos(&[&[0xBF, 0, 0x10, 0xB9, 200, 0, 0xF3, 0xAB], &turns, &turns, &[0xEB, 0xEA]]), 2000);
    let share = |first| stats.hot_code.iter().find(|spot| spot.code.first == first).unwrap().share;
    [(0x106, 807.0), (0x10B, 1688.0), (0x111, 1688.0)]
        .into_iter()
        .for_each(|(first, clocks)| assert_near(share(first), clocks / (807.0 + 2.0 * 1688.0), 0.02));
}

#[test]
fn a_tear_names_the_store_and_not_the_loop_that_takes_the_time() {
    // 109h: spends 30 turns on nothing, and then stores at 10Eh. The colour changes at each wrap.
    let slow = [0xB9, 30, 0, 0xE2, 0xFE, 0xAA, 0x83, 0xFF, 0x01, 0x14, 0x00, 0xEB, 0xF3];
    let stats = measure(&mut dos(&[MODE_13H, &slow]), 2000);
    assert!(stats.frames.torn > 0 && stats.frames.tears.iter().all(|tear| tear.code.unwrap().first == 0x10E));
}

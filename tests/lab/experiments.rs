//! The experiments, against figures that can be worked out from the hardware.

use mode13::lab::{EXPERIMENTS, Findings, Verdict};

use crate::assert_near;

fn run(name: &str) -> Findings {
    (EXPERIMENTS.iter().find(|experiment| experiment.name == name).unwrap().run)().unwrap()
}

#[track_caller]
fn assert_all(column: Vec<f64>, expected: f64, slack: f64) {
    assert!(!column.is_empty());
    column.into_iter().for_each(|found| assert_near(found, expected, slack));
}

#[test]
fn a_delay_rounds_each_frame_up_to_whole_ticks() {
    let findings = run("frame-lock");
    let [work, rates] =
        ["work in ms", "frames a second"].map(|heading| findings.column(&["Delay(1)"], heading));
    assert_eq!(rates.len(), 21);
    work.into_iter()
        .zip(rates)
        .for_each(|(work, rate)| assert_near(rate, 18.2065 / ((work / 54.925).floor() + 1.0), 0.05));
    assert_eq!(findings.verdict, Verdict::InPart);
}

#[test]
fn a_copy_at_any_time_tears_as_often_as_it_crosses_the_beam() {
    let findings = run("tearing");
    let torn = |names: &[&str]| findings.column(names, "% of frames torn");
    // The beam takes 12.7 of a frame's 14.3 ms to cross the picture.
    assert_all(torn(&["local bus", "copy at any time"]), 100.0 * (12.7 - 2.8) / 14.27, 8.0);
    assert_all(torn(&["ISA", "copy at retrace"]), 100.0, 2.0);
    assert_all(torn(&["flip pages"]), 0.0, 0.0);
}

#[test]
fn a_screen_on_isa_is_32_000_transfers() {
    let findings = run("bus");
    assert_all(findings.column(&["ISA", "all in blanking"], "ms for 64,000 bytes"), 32_000.0 * 315e-6, 0.01);
    assert_all(
        findings.column(&["ISA", "all in the picture"], "ms for 64,000 bytes"),
        32_000.0 * 540e-6,
        0.01,
    );
}

#[test]
fn polling_misses_the_taps_that_fall_between_frames_and_queues_miss_none() {
    let findings = run("input");
    let [rates, lost] =
        ["frames a second", "% of taps lost"].map(|heading| findings.column(&["polled state"], heading));
    rates
        .into_iter()
        .zip(lost)
        .for_each(|(rate, lost)| assert_near(lost, (100.0 - 5.0 * rate).max(0.0), 15.0));
    assert_all(findings.column(&["BIOS ring"], "% of taps lost"), 0.0, 0.0);
    assert!(findings.result.contains("10.9 times a second, or 30 "));
}

#[test]
fn a_sprite_that_moves_by_frames_is_as_slow_as_its_machine() {
    let findings = run("motion");
    assert_all(findings.column(&["by time"], "pixels a second"), 100.0, 1.5);
    // A million of a 486's clocks are three million at 16 MHz, which allow 16/3 of the 50 frames.
    assert_all(findings.column(&["386sx-16", "by frames", "50 fps"], "pixels a second"), 32.0 / 3.0, 0.5);
}

#[test]
fn mixing_takes_an_interrupt_for_each_sample_or_block() {
    let findings = run("mixing");
    for (method, samples) in [("timer", 1.0), ("blocks of 100", 100.0)] {
        let [khz, rates] =
            ["kHz", "interrupts a second"].map(|heading| findings.column(&["486dx-33", method], heading));
        assert_eq!(rates.len(), 4);
        khz.into_iter().zip(rates).for_each(|(khz, rate)| assert_near(rate * samples / 1e3, khz, 0.01));
    }
}

#[test]
fn a_click_is_as_large_as_the_level_that_is_cut() {
    let findings = run("clicks");
    let jumps = |names: &[&str]| findings.column(names, "largest jump in %");
    assert_all(jumps(&["single-cycle", "falls"]), 80.0, 1.0);
    assert_all(jumps(&["no fades"]), 80.0, 1.0);
    // The steepest step of a tone of 50 samples.
    assert_all(jumps(&["auto-init"]), 80.0 * std::f64::consts::TAU / 50.0, 1.0);
}

#[test]
fn flicker_reads_as_its_own_rate() {
    let findings = run("flash");
    let [made, seen] =
        ["flicker in Hz", "flashes a second"].map(|heading| findings.column(&["whole screen"], heading));
    assert_eq!((made.len(), &made), (30, &seen));
}

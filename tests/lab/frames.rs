//! The guest's frames, missed retraces and tears.

use mode13::guest::{Pc, port};
use mode13::kit::{clock, graphics, video};
use mode13::lab::Meter;
use mode13::{Frame, Observer, Time};

use crate::{FRAME_MS, LINE_MS, SCREEN, assert_near, dos, in_mode_13h, measure, work_ms};

fn colors() -> impl Iterator<Item = u8> {
    (1..=u8::MAX).cycle()
}

#[test]
fn work_that_overruns_a_retrace_halves_the_rate() {
    for (work, sweeps) in [(5.0, 1), (20.0, 2), (35.0, 3)] {
        let mut machine = in_mode_13h(move |pc| {
            for color in colors() {
                work_ms(pc, work);
                video::wait_for_retrace(pc);
                graphics::set_pixel(pc, 10, 10, color);
            }
        });
        let frames = measure(&mut machine, 1000).frames;
        assert_near(frames.monitor_per_second, 70.086, 0.001);
        assert_near(frames.guest_per_second, 70.086 / sweeps as f64, 0.01);
        assert_near(frames.time.max_ms, FRAME_MS * sweeps as f64, 0.02);
        assert_eq!((frames.missed_retraces, frames.torn), ((sweeps - 1) * frames.time.count, 0));
    }
}

#[test]
fn a_guest_that_never_waits_is_counted_by_its_sweeps_or_its_pauses() {
    let sweeping = in_mode_13h(|pc| {
        for (color, row) in colors().flat_map(|color| (0..200).map(move |row| (color, row))) {
            work_ms(pc, 0.2);
            pc.write(SCREEN + 320 * row, color);
            pc.fill(SCREEN + 320 * row + 4, 100, color);
        }
    });
    let pausing = in_mode_13h(|pc| {
        for color in colors() {
            work_ms(pc, 4.0);
            graphics::set_pixel(pc, 0, 0, color);
        }
    });
    // Each row is 0.2 ms of work and 51 transfers of 315 to 540 ns.
    for (mut machine, millis, slack) in [(sweeping, 44.4, 1.2), (pausing, 4.0, 0.02)] {
        assert_near(measure(&mut machine, 1000).frames.time.median_ms, millis, slack);
    }
}

#[test]
fn a_flip_with_its_panning_is_one_frame_and_a_hidden_page_never_tears() {
    let mut machine = in_mode_13h(|pc| {
        video::set_unchained_mode(pc, video::Unchained::Size320x240);
        for (color, page) in colors().zip([19_200, 0].into_iter().cycle()) {
            pc.fill(SCREEN + u32::from(page), 19_200, color);
            video::set_start_address(pc, page);
            video::wait_for_retrace(pc);
            video::set_colors(pc, 0, &[[color & 1; 3]]);
        }
    });
    let frames = measure(&mut machine, 1000).frames;
    assert_near(frames.guest_per_second, frames.monitor_per_second, 0.5);
    assert_eq!(frames.torn, 0);
}

#[test]
fn raster_bars_are_one_frame_a_sweep() {
    let mut machine = in_mode_13h(|pc| {
        loop {
            video::wait_for_retrace(pc);
            for level in [20, 40, 0] {
                for wanted in [0, port::NO_PICTURE].repeat(100) {
                    pc.wait_until(|pc| pc.read_port_bits(port::INPUT_STATUS, port::NO_PICTURE) == wanted);
                }
                video::set_colors(pc, 0, &[[level; 3]]);
            }
        }
    });
    assert_near(measure(&mut machine, 1000).frames.guest_per_second, 70.086, 0.05);
}

#[test]
fn a_slow_copy_tears_where_the_beam_overtakes_it() {
    let mut machine = in_mode_13h(|pc| {
        clock::delay(pc, 3);
        video::wait_for_retrace(pc);
        pc.fill(SCREEN, 64_000, 15);
    });
    // The copy has 37 lines of blanking at 315 ns a word, and then takes 540. A row is 160 words and two lines.
    let (ahead, rows_a_line) = (37.0 * LINE_MS / (160.0 * 315e-6), LINE_MS / (160.0 * 540e-6));
    let frames = measure(&mut machine, 300).frames;
    assert_eq!((frames.guest, frames.torn), (1, 1));
    // A row must be whole before its first line is drawn.
    assert_near(frames.tears[0].line.into(), (ahead - 1.0) / (0.5 - rows_a_line), 3.0);
}

#[test]
fn the_frames_that_are_called_torn_are_those_that_show_two_colours() {
    let copy_at_each_tick = |pc: &mut Pc| {
        video::set_colors(pc, 0, &[[1; 3]]);
        for color in colors() {
            clock::delay(pc, 1);
            pc.fill(SCREEN, 16_000, color);
        }
    };
    let mut machine = in_mode_13h(copy_at_each_tick);
    let (mut meter, mut frames) = (Meter::new(&machine), Vec::<Frame>::new());
    machine
        .step_observed(Time::from_secs(6), &mut vec![&mut meter as &mut dyn Observer, &mut frames])
        .unwrap();
    let seam = |frame: &Frame| {
        (1..50).find(|&y| frame.index(319, y) != frame.index(0, 0)).map(|y| (frame.number(), 2 * y))
    };
    let (seams, tears): (Vec<_>, _) =
        (frames[1..].iter().filter_map(seam).collect(), meter.stats().frames.tears);
    assert!(seams.len() > 3);
    for (number, line) in &seams {
        let tear = tears.iter().find(|tear| tear.frame == *number).unwrap();
        assert_near(tear.line.into(), *line as f64, 10.0);
    }
    assert!(tears.len() <= seams.len() + 1, "{tears:?} {seams:?}");
}

#[test]
fn an_x86_program_that_waits_for_every_other_retrace_has_half_the_rate() {
    let wait: &[u8] = &[0xEC, 0xA8, 0x08, 0x75, 0xFB, 0xEC, 0xA8, 0x08, 0x74, 0xFB];
    let mut machine = dos(&[
        &[0xB8, 0x13, 0x00, 0xCD, 0x10],             // mode 13h
        &[0x68, 0x00, 0xA0, 0x1F, 0xBA, 0xDA, 0x03], // DS = A000h, DX = 3DAh
        wait,
        wait,
        &[0xFE, 0x06, 0x00, 0x00, 0xEB, 0xE6], // inc byte [0], and wait again
    ]);
    let stats = measure(&mut machine, 1000);
    assert_near(stats.frames.guest_per_second, 70.086 / 2.0, 0.01);
    assert_near(stats.time.waiting, 1.0, 0.02);
    assert_eq!((stats.frames.missed_retraces, stats.frames.torn), (0, 0));
}

#[test]
fn a_guest_that_only_just_fits_a_frame_misses_no_retrace() {
    for spare_ms in [0.02, 0.05, 0.09, 0.15] {
        // Two LOOPs of 7 clocks a turn, between the waits.
        let [low, high] = (((FRAME_MS - spare_ms) / (2.0 * 7.0 * 30e-6)) as u16).to_le_bytes();
        let spin: &[u8] = &[0xB9, low, high, 0xE2, 0xFE];
        let x86 = dos(&[
            &[0xFA, 0xB8, 0x13, 0x00, 0xCD, 0x10, 0xFA, 0x68, 0x00, 0xA0, 0x1F, 0xBA, 0xDA, 0x03],
            &[0xEC, 0xA8, 0x08, 0x75, 0xFB, 0xEC, 0xA8, 0x08, 0x74, 0xFB, 0xFE, 0x07],
            spin,
            spin,
            &[0xEB, 0xE8],
        ]);
        let rust = in_mode_13h(move |pc| {
            for color in colors() {
                video::wait_for_retrace(pc);
                pc.write(SCREEN, color);
                work_ms(pc, FRAME_MS - spare_ms);
            }
        });
        for mut machine in [x86, rust] {
            let frames = measure(&mut machine, 1000).frames;
            assert_near(frames.time.max_ms, FRAME_MS, 0.07);
            assert_eq!(frames.missed_retraces, 0, "with {spare_ms} ms to spare");
        }
    }
}

#[test]
fn a_loop_that_counts_as_it_polls_for_the_retrace_still_ends_a_frame() {
    // A LOOP takes 0.21 ms for each 1,000 turns, and there are two.
    for (turns, sweeps) in [(10_000u16, 1), (50_000, 2)] {
        let [low, high] = turns.to_le_bytes();
        let spin: &[u8] = &[0xB9, low, high, 0xE2, 0xFE];
        let mut machine = dos(&[
            &[0xB8, 0x13, 0x00, 0xCD, 0x10, 0x68, 0x00, 0xA0, 0x1F, 0xBA, 0xDA, 0x03],
            &[0xEC, 0xA8, 0x08, 0x75, 0xFB, 0x45, 0xEC, 0xA8, 0x08, 0x74, 0xFA, 0xFE, 0x07], // with INC BP
            spin,
            spin,
            &[0xEB, 0xE7],
        ]);
        let frames = measure(&mut machine, 2000).frames;
        assert_near(frames.time.max_ms, FRAME_MS * sweeps as f64, 0.07);
        assert!(frames.missed_retraces.abs_diff((sweeps - 1) * 70) < sweeps, "{frames:?}");
    }
}

#[test]
fn a_still_picture_and_a_long_set_up_miss_no_retrace() {
    let mut machine = in_mode_13h(|pc| {
        pc.fill(SCREEN, 64_000, 1);
        work_ms(pc, 300.0);
        for color in colors() {
            for _ in 0..10 {
                work_ms(pc, 6.0);
                video::wait_for_retrace(pc);
            }
            graphics::set_pixel(pc, 0, 0, color + 1);
        }
    });
    let mut meter = Meter::new(&machine);
    machine.step_observed(Time::from_secs(2), &mut meter).unwrap();
    let frames = meter.stats().frames;
    assert_eq!((frames.missed_retraces, frames.torn), (0, 0));
    assert_near(frames.time.max_ms, 10.0 * FRAME_MS, 0.02);
}

#[test]
fn a_frame_is_one_sweep_however_slow_or_small() {
    for (rows, work) in [(200, 2.4), (20, 0.1)] {
        let mut machine = in_mode_13h(move |pc| {
            for (color, row) in colors().flat_map(|color| (0..rows).map(move |row| (color, row))) {
                work_ms(pc, work);
                pc.fill(SCREEN + 320 * row, 320, color);
            }
        });
        // A row's 160 transfers take 0.05 to 0.09 ms.
        let (rows, median) = (f64::from(rows), measure(&mut machine, 2000).frames.time.median_ms);
        assert_near(median / rows, work + 0.07, 0.02);
    }
}

//! Time, interrupts, keys, sound and flashes.

use mode13::guest::{Pc, port, vector};
use mode13::kit::sound::{Audio, Blaster, Format, Settings};
use mode13::kit::timer::Timer;
use mode13::kit::{clock, graphics, keys, video};
use mode13::{Key, Machine, Time};

use crate::{FRAME_MS, LINE_MS, SCREEN, assert_near, dos, in_mode_13h, measure, work_ms};

const TICK_MS: f64 = 65_536.0 / 1193.182;

#[test]
fn each_kind_of_time_is_charged_to_its_own_account() {
    let mut machine = in_mode_13h(|pc| {
        pc.hook(vector::USER_TICK, |pc, _| work_ms(pc, 2.0));
        loop {
            clock::delay(pc, 1);
            work_ms(pc, 10.0);
            // A read takes 1 µs, from video memory or from a port.
            (0..5000).for_each(|_| _ = pc.read::<u8>(SCREEN));
            (0..3000).for_each(|_| _ = pc.read_port(port::PIC1_DATA));
        }
    });
    let stats = measure(&mut machine, (20.0 * TICK_MS) as u64);
    let time = stats.time;
    for (share, millis) in [
        (time.computing, 10.0),
        (time.video_bus, 5.0),
        (time.ports, 3.0),
        (time.interrupts, 2.0),
        (time.waiting, TICK_MS - 20.0),
    ] {
        assert_near(share * TICK_MS, millis, 0.05);
    }
    assert_near(stats.irq(0).unwrap().share, time.interrupts, 1e-9);
}

#[test]
fn x86_code_is_waiting_while_it_halts_and_working_while_it_counts() {
    // hlt, and 20,000 turns of `in al, 21h` and `loop`.
    let time = measure(&mut dos(&[&[0xF4, 0xB9, 0x20, 0x4E, 0xE4, 0x21, 0xE2, 0xFC, 0xEB, 0xF6]]), 1098).time;
    assert_near(time.ports * TICK_MS, 20.0, 0.05);
    // A 486's LOOP takes 7 clocks.
    assert_near(time.computing * TICK_MS, 20_000.0 * 7.0 * 30e-6, 0.05);
    assert_near(time.waiting * TICK_MS, TICK_MS - 24.2, 0.1);
}

#[test]
fn an_interrupt_is_late_by_as_long_as_it_was_shut_out() {
    let mut machine = in_mode_13h(|pc| {
        loop {
            pc.halt();
            pc.without_interrupts(|pc| work_ms(pc, TICK_MS + 3.0));
        }
    });
    let stats = measure(&mut machine, 1000);
    let latency = stats.irq(0).unwrap().latency;
    assert_near(latency.max_ms, 3.0, 0.02);
    assert_near(latency.min_ms, 0.0, 0.001);
}

#[test]
fn a_keys_lag_is_the_cable_the_guest_and_the_beam() {
    let mut machine = in_mode_13h(|pc| {
        keys::read(pc);
        video::wait_for_retrace(pc);
        graphics::set_pixel(pc, 0, 100, 15);
    });
    machine.step_frames(10).unwrap();
    machine.press(Key::A);
    let mut meter = mode13::lab::Meter::new(&machine);
    machine.step_observed(Time::from_millis(100), &mut meter).unwrap();
    let keys = meter.stats().keys;
    assert_eq!((keys.pressed, keys.unread, keys.to_screen.count), (1, 0, 1));
    assert_near(keys.to_read.max_ms, 1.0, 0.05);
    assert_near(keys.to_screen.max_ms, FRAME_MS + 200.0 * LINE_MS, LINE_MS);
}

#[test]
fn lost_keys_are_told_apart_by_their_cause() {
    let fate = |guest: fn(&mut Pc)| {
        let mut machine = in_mode_13h(guest);
        for down in (0..20).map(|tap| Time::from_millis(200 + 20 * tap)) {
            machine.press_at(down, Key::A);
            machine.release_at(down + Time::from_millis(10), Key::A);
        }
        let keys = measure(&mut machine, 700).keys;
        [keys.to_read.count, keys.lost_in_bios, keys.lost_in_keyboard, keys.unread]
    };
    assert_eq!(fate(|pc| (0..20).for_each(|_| _ = keys::read(pc))), [20, 0, 0, 0]);
    assert_eq!(fate(|_| {}), [0, 5, 0, 15]);
    let [read, in_bios, in_keyboard, unread] = fate(|pc| pc.write_port(port::PIC1_DATA, 0x02));
    // The keyboard holds 16 bytes and its controller one more, at two bytes a tap.
    assert!(
        matches!(unread, 8 | 9) && [read, in_bios, in_keyboard] == [0, 0, 20 - unread],
        "{unread} {in_keyboard}"
    );
}

#[test]
fn blocks_of_100_at_8_khz_are_mixed_a_block_ahead_80_times_a_second() {
    let mut machine = in_mode_13h(|pc| {
        let (card, timer) = (Blaster::detect(pc).unwrap(), Timer::install(pc));
        Audio::start(pc, card, timer, Settings { rate: 8000, block: 100, ..Settings::default() });
    });
    let stats = measure(&mut machine, 1000);
    assert_near(stats.irq(7).unwrap().per_second, 80.0, 0.01);
    assert_near(stats.sound.latency.min_ms, 12.5, 0.2);
    assert_eq!((stats.sound.samples, stats.sound.gaps.count), (8000, 0));
}

#[test]
fn a_pause_of_the_card_is_a_gap_of_that_length() {
    let mut machine = in_mode_13h(|pc| {
        clock::delay(pc, 3);
        let format = Format { rate: 20_000, stereo: false, wide: false };
        Blaster::detect(pc).unwrap().start_blocks(pc, format, Audio::BUFFER, 4000);
        work_ms(pc, 10.0);
        pc.write_port(port::SB_WRITE, 0xD0);
        work_ms(pc, 5.0);
        pc.write_port(port::SB_WRITE, 0xD4);
    });
    let gaps = measure(&mut machine, 200).sound.gaps;
    assert_eq!(gaps.count, 1);
    assert_near(gaps.max_ms, 5.0, 0.06);
}

/// The top rows change between black and a grey, after this many retraces.
fn blinking(retraces: usize, rows: usize, grey: u8) -> Machine {
    in_mode_13h(move |pc| {
        pc.fill(SCREEN, 320 * rows, 1);
        for level in [0, grey].into_iter().cycle() {
            (0..retraces).for_each(|_| video::wait_for_retrace(pc));
            video::set_colors(pc, 1, &[[level; 3]]);
        }
    })
}

#[test]
fn only_flashes_that_are_fast_large_and_bright_bring_a_warning() {
    // A grey of 16 in 63 has a luminance of 0.05, and one of 32 has 0.22.
    for (retraces, rows, grey, rate) in
        [(5, 200, 63, 7), (5, 70, 32, 7), (12, 200, 63, 3), (5, 30, 63, 0), (5, 200, 16, 0)]
    {
        let flashes = measure(&mut blinking(retraces, rows, grey), 2000).flashes;
        assert_eq!((flashes.peak_per_second, flashes.warning.is_some()), (rate, rate > 3));
    }
}

#[test]
fn a_key_that_was_read_is_not_lost_with_its_repeats_or_for_staying_in_the_ring() {
    let read_and_lost = |guest: fn(&mut Pc)| {
        let mut machine = in_mode_13h(guest);
        machine.press_at(Time::from_millis(200), Key::A);
        machine.release_at(Time::from_secs(3), Key::A);
        let keys = measure(&mut machine, 4000).keys;
        (keys.to_read.count, keys.unread, keys.lost_in_bios > 0)
    };
    let reads_late = |pc: &mut Pc| {
        clock::delay(pc, 60);
        keys::read(pc);
    };
    let chains = |pc: &mut Pc| {
        let bios = pc.vector(vector::KEYBOARD);
        pc.hook(vector::KEYBOARD, move |pc, regs| {
            pc.read_port(port::KEYBOARD_DATA);
            pc.call(bios, regs);
        });
    };
    assert_eq!(read_and_lost(reads_late), (1, 0, true));
    assert_eq!(read_and_lost(|pc| pc.wait_until(keys::hit)), (1, 0, true));
    assert_eq!(read_and_lost(chains), (1, 0, false));
}

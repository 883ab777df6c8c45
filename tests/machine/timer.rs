//! The 8254, the BIOS's tick and the calendar.

use mode13::guest::{Regs, bda, port, vector};
use mode13::{Event, EventKind, Machine, Time};

use crate::*;

/// Counter 2, with its gate under our hand, stepped from the middle of one clock to the next.
struct Bench {
    machine: Machine,
    clocks: u64,
}

impl Bench {
    fn new(mode: u8, count: u16, gate: bool) -> Bench {
        let mut bench = Bench { machine: Machine::new(), clocks: 0 };
        bench.gate(gate);
        bench.machine.write_port(port::PIT_CONTROL, 0xB0 | mode << 1);
        bench.load(count);
        bench
    }

    fn load(&mut self, count: u16) {
        count.to_le_bytes().into_iter().for_each(|byte| self.machine.write_port(port::PIT_COUNTER_2, byte));
    }

    fn gate(&mut self, high: bool) {
        self.machine.write_port(port::SYSTEM_CONTROL, high.into());
    }

    fn clock(&mut self) {
        self.clocks += 1;
        let until = Time::from_picos(((self.clocks as f64 + 0.5) * 1e12 / 1_193_182.0) as u64);
        self.machine.step(until - self.machine.time()).unwrap();
    }

    /// OUT after each of the next clocks.
    fn wave(&mut self, clocks: usize) -> String {
        let sample = |_| {
            self.clock();
            if self.machine.read_port(port::SYSTEM_CONTROL) & 0x20 != 0 { '-' } else { '_' }
        };
        (0..clocks).map(sample).collect()
    }

    fn read(&mut self) -> u16 {
        u16::from_le_bytes([(); 2].map(|()| self.machine.read_port(port::PIT_COUNTER_2)))
    }

    fn counts<const N: usize>(&mut self) -> [u16; N] {
        [(); N].map(|()| {
            self.clock();
            self.read()
        })
    }
}

#[test]
fn the_free_running_modes_draw_the_data_sheets_waves() {
    for (mode, count, wave) in [
        (0, 4, "____--------"),
        (2, 3, "--_--_--_--_"),
        (3, 4, "--__--__--__"),
        (3, 5, "---__---__--"),
        (4, 3, "---_--------"),
        (6, 3, "--_--_--_--_"),
        (7, 4, "--__--__--__"),
    ] {
        assert_eq!(Bench::new(mode, count, true).wave(12), wave, "mode {mode}");
    }
}

#[test]
fn the_triggered_modes_wait_for_the_gate_and_can_be_retriggered() {
    for (mode, begun, whole) in [(1, "__", "___----"), (5, "--", "---_---")] {
        let mut bench = Bench::new(mode, 3, false);
        assert_eq!(bench.wave(6), "------");
        for (clocks, wave) in [(2, begun), (7, whole)] {
            bench.gate(true);
            bench.gate(false);
            assert_eq!(bench.wave(clocks), wave, "mode {mode}");
        }
    }
}

#[test]
fn a_low_gate_holds_mode_0_and_restarts_mode_3() {
    for (mode, before, held, after) in [(0, "___", "___", "_---"), (3, "--_", "---", "--__")] {
        let mut bench = Bench::new(mode, 4, true);
        assert_eq!(bench.wave(3), before);
        bench.gate(false);
        assert_eq!(bench.wave(3), held);
        bench.gate(true);
        assert_eq!(bench.wave(4), after);
    }
}

#[test]
fn a_new_count_waits_for_the_period_or_the_half_period() {
    for (mode, wave) in [(2, "------_---_---_"), (3, "---__--__--__--")] {
        let mut bench = Bench::new(mode, 8, true);
        bench.clock();
        bench.load(4);
        assert_eq!(bench.wave(15), wave, "mode {mode}");
    }
}

#[test]
fn counts_read_as_the_data_sheet_has_them() {
    assert_eq!(Bench::new(0, 2, true).counts(), [2, 1, 0, 0xFFFF]);
    assert_eq!(Bench::new(2, 3, true).counts(), [3, 2, 1, 3]);
    assert_eq!(Bench::new(3, 4, true).counts(), [4, 2, 4, 2]);
    assert_eq!(Bench::new(3, 5, true).counts(), [4, 2, 0, 4, 2, 4]);
    let mut bcd = Bench::new(0, 0, true);
    bcd.machine.write_port(port::PIT_CONTROL, 0xB1);
    bcd.load(0);
    assert_eq!(bcd.counts(), [0, 0x9999, 0x9998]);
}

#[test]
fn a_latch_holds_until_it_is_read_and_read_back_gives_the_status_first() {
    let mut bench = Bench::new(2, 1000, true);
    bench.machine.write_port(port::PIT_CONTROL, 0xE8);
    assert_eq!(bench.machine.read_port(port::PIT_COUNTER_2), 0b1111_0100);
    for command in [0xC8, 0x80] {
        bench.wave(5);
        bench.machine.write_port(port::PIT_CONTROL, command);
    }
    assert_eq!(bench.machine.read_port(port::PIT_COUNTER_2), 0b1011_0100);
    assert_eq!([bench.read(), bench.read()], [996, 991]);
}

#[test]
fn the_tick_is_18_2065_hertz() {
    let mut machine = Machine::new();
    machine.step(Time::from_secs(10_000)).unwrap();
    assert_eq!(machine.read::<u32>(bda::TICKS), 182_065);
    (0..100).for_each(|_| machine.step_ticks(1).unwrap());
    assert_eq!(machine.read::<u32>(bda::TICKS), 182_165);
}

#[test]
fn a_reprogrammed_timer_interrupts_at_its_new_rate() {
    let mut machine = Machine::new();
    for (port, value) in [(port::PIT_CONTROL, 0x34), (port::PIT_COUNTER_0, 0xA9), (port::PIT_COUNTER_0, 0x04)]
    {
        machine.write_port(port, value);
    }
    machine.step(Time::from_micros(500)).unwrap();
    let mut events: Vec<Event> = Vec::new();
    machine.step_observed(Time::from_secs(1), &mut events).unwrap();
    assert_eq!(events.iter().filter(|event| event.kind == EventKind::Interrupt(vector::TIMER)).count(), 1000);
}

#[test]
fn midnight_resets_the_count_sets_the_flag_and_turns_the_calendar() {
    let mut machine = Machine::builder().clock("1999-12-31 23:59:59".parse().unwrap()).build();
    machine.step_ticks(18).unwrap();
    assert_eq!((machine.read::<u32>(bda::TICKS), machine.read::<u8>(bda::MIDNIGHT)), (0x1800AF, 0));
    machine.step_ticks(3).unwrap();
    let mut ask = |function| {
        let regs = machine.call_bios(vector::CLOCK, Regs::function(function, 0)).unwrap();
        (regs.al(), regs.cx, regs.dx)
    };
    assert_eq!([ask(0), ask(0), ask(2), ask(4)], [(1, 0, 2), (0, 0, 2), (0, 0, 0), (0, 0x2000, 0x0101)]);
}

#[test]
fn the_calendar_can_be_set_and_knows_leap_years() {
    let mut machine = Machine::new();
    for (function, cx, dx) in [(5, 0x1996, 0x0228), (3, 0x2359, 0x5800)] {
        machine.call_bios(vector::CLOCK, Regs { cx, dx, ..Regs::function(function, 0) }).unwrap();
    }
    machine.step(Time::from_secs(2)).unwrap();
    assert_eq!(machine.call_bios(vector::CLOCK, Regs::function(4, 0)).unwrap().dx, 0x0229);
}

#[test]
fn the_real_time_clock_interrupts_1024_times_a_second() {
    let mut machine = Machine::new();
    set_register(&mut machine, port::RTC_INDEX, 0x0B, 0x42);
    let mut events: Vec<Event> = Vec::new();
    machine.step_observed(Time::from_secs(1), &mut events).unwrap();
    assert_eq!(events.iter().filter(|event| event.kind == EventKind::IrqRaised(8)).count(), 1024);
}

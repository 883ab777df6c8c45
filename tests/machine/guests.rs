//! Guests: hooks, endings and mistakes.

use std::cell::Cell;
use std::rc::Rc;

use mode13::guest::{FarPointer, Pc, Regs, bda, port, vector};
use mode13::kit::{clock, console, graphics, keys, video};
use mode13::{Error, Machine, Profile, Span, Time};

use crate::*;

#[test]
fn hooks_chain_in_order_and_int_1c_runs_before_the_eoi() {
    let machine = Machine::with_guest(|pc| {
        for number in [1, 2] {
            let previous = pc.vector(vector::TIMER);
            pc.hook(vector::TIMER, move |pc, regs| {
                mark(pc, number);
                pc.call(previous, regs);
            });
        }
        pc.hook(vector::USER_TICK, |pc, _| {
            pc.write_port(port::PIC1_COMMAND, 0x0B);
            let in_service = pc.read_port(port::PIC1_COMMAND);
            mark(pc, 100 + in_service);
        });
        clock::delay(pc, 2);
    });
    let order: Vec<u8> = marks(machine, Time::from_secs(1)).into_iter().map(|(_, value)| value).collect();
    assert_eq!(order, [2, 1, 101, 2, 1, 101]);
}

#[test]
fn a_handler_that_forgets_its_eoi_gets_no_second_interrupt() {
    let machine = Machine::with_guest(|pc| {
        pc.hook(vector::TIMER, |pc, _| mark(pc, 0));
        pc.wait_until(|_| false);
    });
    assert_eq!(marks(machine, Time::from_secs(1)).len(), 1);
}

#[test]
fn ticks_are_lost_while_interrupts_are_off() {
    let mut machine = on(Profile::I486DX_33, |pc| {
        pc.without_interrupts(|pc| pc.work(33_000_000));
        let ticks = clock::ticks(pc);
        pc.exit(ticks as u8);
    });
    assert_eq!(machine.step_until_exit(Time::from_secs(2)).unwrap(), 1);
}

#[test]
fn a_long_copy_is_interrupted() {
    let mut machine = on(Profile::I386DX_33, |pc| {
        video::set_mode(pc, video::MODE_13H);
        clock::delay(pc, 1);
        pc.hook(vector::USER_TICK, |pc, _| {
            let ends = [SCREEN, SCREEN + 63_999].map(|address| pc.read::<u8>(address));
            pc.exit(ends[0] - ends[1]);
        });
        (1..=10).for_each(|color| pc.fill(SCREEN, 64_000, color));
    });
    assert_eq!(machine.step_until_exit(Time::from_secs(1)).unwrap(), 1);
}

#[test]
fn a_delay_across_midnight_is_as_long_as_any_other() {
    let mut machine = Machine::with_guest(|pc| clock::delay(pc, 10));
    machine.write(bda::TICKS, bda::TICKS_PER_DAY - 3);
    machine.step_ticks(9).unwrap();
    assert_eq!(machine.exit_status(), None);
    machine.step_ticks(1).unwrap();
    assert_eq!(machine.exit_status(), Some(0));
}

#[test]
fn the_last_screen_is_there_however_far_the_step_meant_to_go() {
    let mut machine = Machine::with_guest(|pc| {
        video::set_mode(pc, video::MODE_13H);
        clock::delay(pc, 5);
        graphics::line(pc, (0, 0), (4, 2), 9);
    });
    assert_eq!(machine.step_until_exit(Time::from_secs(1000)).unwrap(), 0);
    assert!(machine.time() < Time::from_millis(300));
    assert_eq!([(0, 0), (2, 1), (4, 2), (4, 0)].map(|(x, y)| machine.frame().index(x, y)), [9, 9, 9, 0]);
}

#[test]
fn a_mistake_comes_back_as_an_error() {
    type Guest = fn(&mut Pc);
    let mistakes: [(Guest, &str); 4] = [
        (|_| panic!("boom {}", 13), "boom 13"),
        (|pc| _ = pc.hook(vector::USER_TICK, |_, _| panic!("in a handler")), "in a handler"),
        (|pc| pc.set_vector(vector::TIMER, FarPointer { segment: 0x1234, offset: 0x5678 }), "1234:5678"),
        (|pc| _ = pc.hook(vector::TIMER, |pc, _| _ = pc.int(vector::TIMER, Regs::default())), "nested"),
    ];
    for (mistake, cause) in mistakes {
        let mut machine = Machine::with_guest(move |pc| {
            console::print(pc, "before");
            mistake(pc);
            keys::read(pc);
        });
        for _ in 0..2 {
            assert!(
                matches!(machine.step_ticks(100), Err(Error::GuestPanic(message)) if message.contains(cause))
            );
        }
        assert_eq!(machine.screen_text(), "before");
    }
}

#[test]
fn spinning_on_a_shared_value_is_an_error_not_a_hang() {
    let mut machine = Machine::with_guest(|pc| {
        let flag = pc.share(false);
        while !std::hint::black_box(&mut *pc)[flag] {}
    });
    assert!(machine.step_ticks(1).unwrap_err().to_string().contains("wait_until"));
}

#[test]
fn dropping_the_machine_runs_the_guests_destructors() {
    struct TextModeAfter<'a, 'host>(&'a mut Pc<'host>, Rc<Cell<bool>>);
    impl Drop for TextModeAfter<'_, '_> {
        fn drop(&mut self) {
            video::set_mode(self.0, video::TEXT);
            self.1.set(true);
        }
    }
    let dropped = Rc::new(Cell::new(false));
    let flag = dropped.clone();
    let mut machine = Machine::with_guest(move |pc| _ = keys::read(TextModeAfter(pc, flag).0));
    machine.step_ticks(1).unwrap();
    assert!(machine.is_waiting_for_key() && !dropped.get());
    drop(machine);
    assert!(dropped.get());
}

#[test]
fn a_machine_can_be_dropped_while_its_guest_is_in_a_destructor() {
    struct Last<'a, 'host>(&'a mut Pc<'host>, fn(&mut Pc), Rc<Cell<bool>>);
    impl Drop for Last<'_, '_> {
        fn drop(&mut self) {
            self.1(self.0);
            self.2.set(true);
        }
    }
    let chatter: fn(&mut Pc) = |pc| mode13::kit::console::print(pc, &"x".repeat(5000));
    // The one that waits for a key can never end.
    for (last, ends) in [(chatter, true), (|pc| _ = keys::read(pc), false), (chatter, true)] {
        let ended = Rc::new(Cell::new(false));
        let flag = ended.clone();
        let mut machine = Machine::with_guest(move |pc| Last(pc, last, flag).0.exit(0));
        machine.step(Time::from_micros(100)).unwrap();
        drop(machine);
        assert_eq!(ended.get(), ends);
    }
    let held = Rc::new(());
    let share = held.clone();
    Machine::with_guest(move |pc| _ = (share, keys::read(pc))).step_ticks(1).unwrap();
    assert_eq!(Rc::strong_count(&held), 1);
}

#[test]
fn what_a_child_program_shared_ends_with_it() {
    let mut machine = Machine::with_guest(|pc| {
        let value = Rc::new(());
        pc.run_program(Vec::new(), |pc| _ = pc.share(value.clone()));
        pc.exit(Rc::strong_count(&value) as u8);
    });
    assert_eq!(machine.step_until_exit(Time::from_secs(1)).unwrap(), 1);
}

#[test]
fn a_condition_that_never_holds_says_why() {
    assert!(matches!(Machine::new().step_until(Span::Ticks(2), |_| false), Err(Error::Timeout(_))));
    assert!(matches!(
        Machine::with_guest(|pc| pc.exit(3)).step_until(Span::Ticks(9), |_| false),
        Err(Error::Exited(3))
    ));
}

#[test]
fn the_clock_stops_at_its_limit() {
    let mut machine = Machine::with_guest(|pc| pc.without_interrupts(|pc| pc.halt()));
    assert!(matches!(machine.step(Span::Frames(u64::MAX)), Err(Error::ClockLimit)));
    assert_eq!(machine.time(), Time::LIMIT);
}

#[test]
fn backspace_goes_back_over_a_wrapped_line() {
    let mut machine = Machine::with_guest(|pc| _ = console::read_line(pc));
    machine.type_text(&format!("{}\x08\x08\x08b", "a".repeat(81))).unwrap();
    machine.step(Time::from_secs(10)).unwrap();
    let line = format!("{}b", "a".repeat(78));
    assert_eq!((machine.screen_text(), machine.console()), (line.clone(), &*line));
}

#[test]
fn an_exit_from_an_irq_handler_leaves_the_timer_running() {
    let mut machine = Machine::with_guest(|pc| {
        let status = pc.run_program(Vec::new(), |pc| {
            pc.hook(vector::USER_TICK, |pc, _| pc.exit(3));
            pc.wait_until(|_| false);
        });
        clock::delay(pc, 5);
        pc.exit(status);
    });
    assert_eq!(machine.step_until_exit(Span::Ticks(7)).unwrap(), 3);
}

#[test]
fn a_waiting_irq_is_taken_as_soon_as_the_bios_lets_it_in() {
    let machine = Machine::with_guest(|pc| {
        pc.hook(vector::USER_TICK, |pc, _| mark(pc, 1));
        pc.set_interrupts(false);
        pc.work(2_000_000);
        video::set_mode(pc, video::MODE_13H);
    });
    assert_near(marks(machine, Time::from_secs(1))[0].0.as_secs_f64(), 0.030, 0.000_01);
}

#[test]
fn the_bioss_irq_handlers_keep_the_callers_registers() {
    let regs = Regs { ax: 0x1111, bx: 0x2222, ..Regs::default() };
    for vector in [vector::TIMER, vector::KEYBOARD, vector::IRQ_9] {
        assert_eq!(Machine::new().call_bios(vector, regs).unwrap(), regs);
    }
}

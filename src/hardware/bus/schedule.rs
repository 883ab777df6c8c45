//! Moving the clock from one chip's event to the next, and carrying their IRQs to the 8259s.

use super::{Action, Bus};
use crate::hardware::event::{EventKind, KeyBuffer};
use crate::time::{Goal, Time};

const TIMER_IRQ: u8 = 0;
const KEYBOARD_IRQ: u8 = 1;
const CARD_IRQ: u8 = 7;
const RTC_IRQ: u8 = 8;
/// The slot's IRQ 2 pin, which the AT moved to the slave to make room for the cascade.
const VGA_IRQ: u8 = 9;
const MOUSE_IRQ: u8 = 12;

/// When each thing is next due.
#[derive(Clone)]
pub(super) struct Schedule {
    timer: Time,
    keyboard: Time,
    card: Time,
    rtc: Time,
    vga: Time,
    /// Where the host wants control back, and when that is under the present video timing.
    goal: Goal,
    deadline: Time,
    /// The soonest of all these and the next input. Until then the clock can simply be added to.
    horizon: Time,
}

impl Schedule {
    pub fn new() -> Schedule {
        let never = Time::NEVER;
        let (goal, deadline) = (Goal::time(Time::ZERO), Time::ZERO);
        Schedule {
            timer: never,
            keyboard: never,
            card: never,
            rtc: never,
            vga: never,
            goal,
            deadline,
            horizon: deadline,
        }
    }
}

impl Bus {
    pub fn time_of(&self, goal: Goal) -> Time {
        self.raster().time_of(goal)
    }

    pub fn set_goal(&mut self, goal: Goal) {
        self.schedule.goal = goal;
        self.schedule.deadline = self.time_of(goal);
        self.reschedule();
    }

    /// Hands control back to the host at the first chance.
    pub fn stop_now(&mut self) {
        self.set_goal(Goal::time(self.now));
    }

    #[inline]
    pub fn is_at_deadline(&self) -> bool {
        self.now >= self.schedule.deadline
    }

    #[inline]
    pub fn horizon(&self) -> Time {
        self.schedule.horizon
    }

    /// The next event that the chips have planned. Unlike the horizon, it does not depend on the host.
    pub fn next_chip_event(&self) -> Time {
        let due = &self.schedule;
        due.timer.min(due.keyboard).min(due.card).min(due.rtc).min(due.vga)
    }

    /// Moves the clock to `time` and returns true, or stops short at an event or at the deadline.
    #[inline]
    pub fn advance(&mut self, time: Time) -> bool {
        if time < self.schedule.horizon {
            self.now = time;
            return true;
        }
        self.now = self.now.max(self.schedule.horizon);
        self.run_due_events();
        false
    }

    pub fn run_due_events(&mut self) {
        let now = self.now;
        if self.schedule.timer <= now {
            self.raise_timer();
        }
        if self.schedule.keyboard <= now {
            self.keyboard.run_event(now);
            self.rewire_keyboard();
        }
        if self.schedule.card <= now {
            self.catch_up_card();
            self.rewire_card();
        }
        if self.schedule.rtc <= now {
            self.rtc.run_event();
            self.rewire_rtc();
        }
        if self.schedule.vga <= now {
            self.vga.run_event();
            self.rewire_vga();
        }
        while let Some(input) = self.inputs.pop_front_if(|input| input.time <= now) {
            match input.action {
                Action::Key(key, down) => {
                    self.log(if down { EventKind::KeyDown(key) } else { EventKind::KeyUp(key) });
                    if down {
                        self.forget_scan_code();
                    }
                    if !self.keyboard.set_key(now, key, down) {
                        self.log(EventKind::KeyLost(KeyBuffer::Keyboard));
                    }
                }
                Action::Mouse(action) => {
                    self.log(EventKind::Mouse(action));
                    self.mouse.act(action);
                    if self.mouse.interrupts {
                        self.drive(MOUSE_IRQ, false);
                        self.drive(MOUSE_IRQ, true);
                    }
                }
                Action::Joystick(action) => {
                    self.log(EventKind::Joystick(action));
                    self.game_port.act(action);
                }
            }
            self.rewire_keyboard();
        }
    }

    pub(super) fn reschedule(&mut self) {
        let input = self.inputs.front().map_or(Time::NEVER, |input| input.time);
        self.schedule.horizon = self.next_chip_event().min(input).min(self.schedule.deadline);
    }

    pub(super) fn raise_timer(&mut self) {
        self.pic.pulse(TIMER_IRQ);
        self.log_if_traced(EventKind::IrqRaised(TIMER_IRQ));
        self.rewire_timer();
    }

    /// While the 8259 still holds one request, further edges change nothing and are not planned.
    pub(super) fn rewire_timer(&mut self) {
        let held = self.pic.is_requested(TIMER_IRQ);
        self.schedule.timer = if held { Time::NEVER } else { self.pit.next_rise(self.now, 0) };
        self.reschedule();
    }

    pub(super) fn rewire_keyboard(&mut self) {
        self.schedule.keyboard = self.keyboard.next_event();
        self.drive(KEYBOARD_IRQ, self.keyboard.irq());
    }

    pub(super) fn rewire_card(&mut self) {
        self.schedule.card = self.blaster.next_event();
        self.watch_played_memory();
        self.drive(CARD_IRQ, self.blaster.irq());
    }

    pub(super) fn rewire_rtc(&mut self) {
        self.schedule.rtc = self.rtc.next_event(self.now);
        self.drive(RTC_IRQ, self.rtc.irq());
    }

    pub(super) fn rewire_vga(&mut self) {
        self.schedule.vga = self.vga.next_event(self.now);
        self.schedule.deadline = self.time_of(self.schedule.goal);
        self.below_picture.1 = Time::ZERO;
        self.drive(VGA_IRQ, self.vga.irq());
    }

    fn drive(&mut self, irq: u8, high: bool) {
        let was_requested = self.pic.is_requested(irq);
        self.pic.set_line(irq, high);
        if self.pic.is_requested(irq) && !was_requested {
            self.log_if_traced(EventKind::IrqRaised(irq));
        }
        self.reschedule();
    }
}

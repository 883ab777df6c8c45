//! The hands on the keyboard and the mouse.

use super::typist::{self, Stroke};
use super::{Error, Machine};
use crate::board::Appetite;
use crate::hardware::bus::Input;
use crate::hardware::game_port::JoystickAction;
use crate::hardware::keyboard::Key;
use crate::hardware::mouse::MouseAction;
use crate::time::Time;

impl Machine {
    /// Presses a key now and holds it. Its scan code reaches port 60h a millisecond later.
    pub fn press(&mut self, key: Key) {
        self.press_at(self.time(), key);
    }

    /// Lets go of a key now.
    pub fn release(&mut self, key: Key) {
        self.release_at(self.time(), key);
    }

    /// Presses a key when the clock reaches `time`, or now if it already has.
    pub fn press_at(&mut self, time: Time, key: Key) {
        self.queue(Input::key(time, key, true));
    }

    /// Lets go of a key when the clock reaches `time`, or now if it already has.
    pub fn release_at(&mut self, time: Time, key: Key) {
        self.queue(Input::key(time, key, false));
    }

    /// Presses a key and lets go 50 ms later. Taps and typed text follow one another, 100 ms apart.
    pub fn tap(&mut self, key: Key) {
        self.queue_stroke(typist::tap(key));
    }

    /// Types text at ten characters a second, as the machine is stepped. `\n` is Enter.
    ///
    /// ```
    /// use mode13::{Machine, Time, demos};
    ///
    /// let mut machine = Machine::with_guest(demos::guess::main);
    /// machine.type_text("100\n")?;
    /// machine.step_until_text(Time::from_secs(1), "Too big!")?;
    /// # Ok::<(), mode13::Error>(())
    /// ```
    pub fn type_text(&mut self, text: &str) -> Result<(), Error> {
        typist::strokes(text)?.into_iter().for_each(|stroke| self.queue_stroke(stroke));
        Ok(())
    }

    /// Does something to the mouse now.
    pub fn mouse(&mut self, action: MouseAction) {
        self.queue(Input::mouse(self.time(), action));
    }

    /// Does something to the joystick now.
    pub fn joystick(&mut self, action: JoystickAction) {
        self.queue(Input::joystick(self.time(), action));
    }

    /// Whether the guest has called the mouse driver.
    #[cfg(feature = "window")]
    pub(crate) fn uses_mouse(&self) -> bool {
        self.bus().mouse().in_use
    }

    /// Whether the guest is asleep in the BIOS until a key comes, with none on its way.
    pub fn is_waiting_for_key(&self) -> bool {
        self.runner.board().signs.appetite == Appetite::Waiting && !self.bus().expects_input()
    }

    /// Whether only a key can make anything more happen: it is waiting, and has no handler at work.
    #[cfg(feature = "capture")]
    pub(crate) fn is_starved(&self) -> bool {
        const SLOWEST_INTERRUPT: Time = Time::from_secs(20);
        let is_quiet = |last: Time| self.time() - last > SLOWEST_INTERRUPT;
        self.is_waiting_for_key() && self.runner.board().signs.last_handler.is_none_or(is_quiet)
    }

    /// Whether the guest is waiting for a key or has asked the BIOS for one in vain, with none on its way.
    pub fn wants_key(&self) -> bool {
        self.runner.board().signs.appetite >= Appetite::Polling && !self.bus().expects_input()
    }

    /// Whether any key is still to go down or up.
    pub fn has_queued_input(&self) -> bool {
        self.bus().has_queued_input()
    }

    pub(crate) fn queue(&mut self, input: Input) {
        let time = input.time.max(self.time());
        self.bus_mut().queue_input(Input { time, ..input });
    }

    fn queue_stroke(&mut self, stroke: Stroke) {
        for input in self.typist.plan(self.time(), stroke) {
            self.queue(input);
        }
    }
}

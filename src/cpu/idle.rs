//! Finding that a program is only polling, and jumping to where it can next find something new.
//!
//! No pattern of instructions is looked for. A loop is polling if a turn of it leaves the registers and
//! memory as it found them, and has read nothing that can change before some known time. When to look is
//! a matter of speed alone: the run is the same whether or not any turn is skipped.

use super::state::State;
use super::{Cpu, Firmware, Halt};
use crate::hardware::bus::Bus;
use crate::hardware::port::{NO_PICTURE, VERTICAL_RETRACE};
use crate::time::Time;

/// Most polling loops are short. In a program that has not been found polling for this many looks, only one in as many
/// follows a turn for longer.
const SHORT_TURN: usize = 24;
const LONGEST_TURN: usize = 300;
const LONG_LOOKS: u32 = 32;
const MOST_TURNS: usize = 12;
/// Skipping fewer turns than this saves less than finding them took.
const WORTHWHILE_SKIP: u64 = 40;
/// The CPU clocks from one look to the next: after one that found polling, and after many that did not.
pub const SHORTEST_PATIENCE: u64 = 256;
const LONGEST_PATIENCE: u64 = 1 << 17;
/// For an observer who times the waits, this is how late one can be found.
const TIMED_PATIENCE: Time = Time::from_micros(100);

/// The registers after a turn, and the bytes that are not as they were before the first.
type Outcome = (State, Vec<(u32, u8)>);

/// What is known of a loop that reads the VGA's status once a turn. Its picture bit changes twice a scan line,
/// and ends up in a register even if the loop only tests for the retrace.
#[derive(Default)]
struct StatusLoop {
    /// The length of a turn, and the retrace bit.
    constants: Option<(Time, u8)>,
    /// By the picture bit that was read.
    outcomes: [Option<Outcome>; 2],
    last_bit: Option<usize>,
    /// Which bit has followed which.
    seen: [[bool; 2]; 2],
}

impl StatusLoop {
    /// Says whether the picture bit is now proved not to matter: whatever it is, and whatever it was, the
    /// turn is as long and ends as that bit alone decides. Gives nothing if it is proved to matter.
    fn learn(&mut self, length: Time, status: u8, outcome: &Outcome) -> Option<bool> {
        let (constants, bit) = ((length, status & VERTICAL_RETRACE), usize::from(status & NO_PICTURE));
        if let Some(last) = self.last_bit.replace(bit) {
            self.seen[last][bit] = true;
        }
        let fits = *self.constants.get_or_insert(constants) == constants
            && self.outcomes[bit].get_or_insert_with(|| outcome.clone()) == outcome;
        fits.then_some(self.seen == [[true; 2]; 2])
    }
}

impl Cpu {
    /// Runs a few turns of whatever loop the program is in, and skips more of them if it can.
    pub(super) fn look_for_polling(
        &mut self,
        bus: &mut Bus,
        firmware: &mut dyn Firmware,
    ) -> Result<(), Halt> {
        let start = bus.now();
        bus.ram.journal = Some(Default::default());
        let skipped = self.skip_turns(bus, firmware);
        bus.ram.journal = None;
        bus.disturb();
        let longest = if bus.is_timed() { TIMED_PATIENCE / bus.costs.clock } else { LONGEST_PATIENCE };
        self.vain_looks = if matches!(skipped, Ok(true)) { 0 } else { self.vain_looks.wrapping_add(1) };
        self.patience = match skipped {
            Ok(true) => SHORTEST_PATIENCE,
            _ => (2 * self.patience).min(longest),
        };
        self.next_look = bus.now().max(start) + bus.costs.clock * self.patience;
        skipped.map(drop)
    }

    fn skip_turns(&mut self, bus: &mut Bus, firmware: &mut dyn Firmware) -> Result<bool, Halt> {
        let (mut before, mut status_loop) = ((self.state.clone(), Vec::new()), StatusLoop::default());
        let (mut skipped, mut misses) = (false, 0);
        let worthwhile = if bus.is_timed() { 0 } else { WORTHWHILE_SKIP };
        for _ in 0..MOST_TURNS {
            let began = bus.now();
            bus.begin_poll();
            if !self.take_turn(bus, firmware)? {
                // A turn that was only cut short proves nothing.
                if self.is_free(bus) && self.busy_until < bus.horizon() {
                    bus.set_waiting(false);
                }
                break;
            }
            let (ended, after) = (bus.now(), (self.state.clone(), bus.ram.differences()));
            let verdict = match bus.status_reads() {
                (1, status) => status_loop.learn(ended - began, status, &after),
                _ => None,
            };
            if verdict == Some(true) || after == before {
                bus.set_waiting(true);
            }
            match verdict {
                Some(true) => bus.skip_retrace_polls(began),
                _ if after == before => bus.skip_polls(began),
                _ => misses += usize::from(verdict.is_none()),
            }
            if verdict.is_none() {
                status_loop = StatusLoop::default();
            }
            (self.busy_until, before, skipped) =
                (bus.now(), after, skipped || bus.now() > ended + (ended - began) * worthwhile);
            if misses == 2 {
                bus.set_waiting(false);
                break;
            }
        }
        Ok(skipped)
    }

    fn longest_turn(&self, bus: &Bus) -> usize {
        let is_long =
            bus.is_timed() || self.vain_looks < LONG_LOOKS || self.vain_looks.is_multiple_of(LONG_LOOKS);
        if is_long { LONGEST_TURN } else { SHORT_TURN }
    }

    /// Runs until the same instruction is next, at the same depth of the stack. Says whether that came with no
    /// disturbance.
    fn take_turn(&mut self, bus: &mut Bus, firmware: &mut dyn Firmware) -> Result<bool, Halt> {
        let head = (self.state.code(), self.state.stack());
        for _ in 0..self.longest_turn(bus) {
            self.step(bus, firmware)?;
            if bus.is_disturbed() || !self.is_free(bus) || self.busy_until >= bus.horizon() {
                break;
            }
            bus.advance(self.busy_until);
            if (self.state.code(), self.state.stack()) == head {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

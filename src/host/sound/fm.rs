//! The FM synthesiser, which is the `oplon` crate's, and when it needs to run.

use crate::Time;
use crate::time::Clock;

pub const RATE: u32 = oplon::OPL_NATIVE_RATE;
const CLOCK: Clock = Clock::from_hz(RATE as u64);
/// How often, in its samples, the chip is asked whether it has fallen silent.
const DOZE: u64 = 256;
const FOUR_OPERATOR_PAIRS: u16 = 0x104;

pub struct Fm {
    chip: oplon::Opl3,
    /// A bit for each pair of channels that is joined into one voice.
    pairs: u8,
    /// The number of the next sample, while the chip is making any.
    next: Option<u64>,
    /// Whether it has made a sound since it was last asked.
    heard: bool,
}

impl Fm {
    pub fn new() -> Fm {
        Fm { chip: oplon::Opl3::new(RATE), pairs: 0, next: None, heard: false }
    }

    pub fn write(&mut self, time: Time, register: u16, value: u8) {
        self.next.get_or_insert(CLOCK.count_at(time) + 1);
        self.heard = true;
        if register == FOUR_OPERATOR_PAIRS {
            self.pairs = value;
        }
        let [bank, register] = register.to_be_bytes();
        // Outside OPL3 mode a channel goes to both sides, whatever its bits say.
        let value = if register & 0xF0 == 0xC0 && !self.chip.opl3_enabled() { value | 0x30 } else { value };
        // The first channel of a pair has the pitch and the key of both, which oplon leaves to its user.
        let channel = register & 15;
        let joined = self.chip.opl3_enabled() && self.pairs >> (3 * bank + channel % 3) & 1 != 0;
        let registers: &[u8] = match (register & 0xF0, channel) {
            (0xA0 | 0xB0, 0..3) if joined => &[register, register + 3],
            (0xA0 | 0xB0, 3..6) if joined => &[],
            _ => &[register],
        };
        for &register in registers {
            if bank == 0 {
                self.chip.write_reg(register, value)
            } else {
                self.chip.write_reg_high(register, value)
            }
        }
    }

    /// The next sample and its time, if it is due by `until`.
    #[inline]
    pub fn sample(&mut self, until: Time) -> Option<(Time, [f32; 2])> {
        let number = self.next?;
        let time = Some(CLOCK.time_of(number)).filter(|&time| time <= until)?;
        let (left, right) = self.chip.render_frame();
        // oplon does not count the hi-hat and the tom-tom as active, so the chip must be heard to be silent too.
        self.heard |= (left, right) != (0, 0);
        let dozes = number % DOZE == 0 && !std::mem::take(&mut self.heard) && !self.chip.any_active();
        self.next = (!dozes).then_some(number + 1);
        Some((time, [left as f32, right as f32]))
    }
}

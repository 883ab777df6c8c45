//! The AT's two Intel 8259A interrupt controllers, the slave on the master's IR2.
//!
//! Initialisation, every EOI and rotation command, special mask mode, polling and level triggering are
//! modelled. The cascade is fixed whatever ICW3 says, and 8080 and buffered modes are ignored.

use super::bit;

const CASCADE: u8 = 2;
/// What a chip answers when the request went away before it was acknowledged.
const SPURIOUS: u8 = 7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Chip {
    Master,
    Slave,
}

/// What the next write to the data port means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Expecting {
    #[default]
    Mask,
    Icw2,
    Icw3,
    Icw4,
}

#[derive(Clone, Debug, Default)]
struct I8259 {
    lines: u8,
    requests: u8,
    in_service: u8,
    mask: u8,
    icw1: u8,
    vector_base: u8,
    expecting: Expecting,
    /// The input with the highest priority.
    first: u8,
    auto_eoi: bool,
    rotate_on_auto_eoi: bool,
    special_nesting: bool,
    special_mask: bool,
    read_in_service: bool,
    poll: bool,
}

impl I8259 {
    fn level_triggered(&self) -> bool {
        bit(self.icw1, 3)
    }

    fn set_line(&mut self, input: u8, high: bool) {
        let line = 1 << input;
        if high {
            self.requests |= line & !self.lines;
            self.lines |= line;
        } else {
            self.requests &= !line;
            self.lines &= !line;
        }
    }

    /// The place in the priority order of the best of `inputs`; 8 if there is none.
    fn best(&self, inputs: u8) -> u8 {
        inputs.rotate_right(self.first.into()).trailing_zeros() as u8
    }

    fn input_at(&self, place: u8) -> Option<u8> {
        (place < 8).then_some((place + self.first) % 8)
    }

    fn blocking(&self) -> u8 {
        if self.special_mask { self.in_service & !self.mask } else { self.in_service }
    }

    /// The request that the chip is passing on.
    fn winner(&self) -> Option<u8> {
        let (request, served) = (self.best(self.requests & !self.mask), self.best(self.blocking()));
        let nests = |input: u8| self.special_nesting && request == served && input == CASCADE;
        self.input_at(request).filter(|&input| request < served || nests(input))
    }

    fn acknowledge(&mut self) -> Option<u8> {
        let input = self.winner()?;
        self.requests &= !(1 << input);
        if self.level_triggered() {
            self.requests |= self.lines;
        }
        if !self.auto_eoi {
            self.in_service |= 1 << input;
        } else if self.rotate_on_auto_eoi {
            self.first = (input + 1) % 8;
        }
        Some(input)
    }

    fn write_command(&mut self, value: u8) {
        if bit(value, 4) {
            let requests = if bit(value, 3) { self.lines } else { 0 };
            *self = I8259 {
                lines: self.lines,
                requests,
                icw1: value,
                expecting: Expecting::Icw2,
                ..I8259::default()
            };
        } else if bit(value, 3) {
            self.write_ocw3(value);
        } else {
            self.write_ocw2(value);
        }
    }

    fn write_ocw2(&mut self, value: u8) {
        let (rotate, specific, end) = (bit(value, 7), bit(value, 6), bit(value, 5));
        if !specific && !end {
            self.rotate_on_auto_eoi = rotate;
            return;
        }
        let input = if specific { Some(value & 7) } else { self.input_at(self.best(self.blocking())) };
        let Some(input) = input else { return };
        if end {
            self.in_service &= !(1 << input);
        }
        if rotate {
            self.first = (input + 1) % 8;
        }
    }

    fn write_ocw3(&mut self, value: u8) {
        if bit(value, 6) {
            self.special_mask = bit(value, 5);
        }
        if bit(value, 1) {
            self.read_in_service = bit(value, 0);
        }
        self.poll = bit(value, 2);
    }

    fn write_data(&mut self, value: u8) {
        let (single, wants_icw4) = (bit(self.icw1, 1), bit(self.icw1, 0));
        match self.expecting {
            Expecting::Mask => self.mask = value,
            Expecting::Icw2 => self.vector_base = value & 0xF8,
            Expecting::Icw3 => {}
            Expecting::Icw4 => (self.auto_eoi, self.special_nesting) = (bit(value, 1), bit(value, 4)),
        }
        self.expecting = match self.expecting {
            Expecting::Icw2 if !single => Expecting::Icw3,
            Expecting::Icw2 | Expecting::Icw3 if wants_icw4 => Expecting::Icw4,
            _ => Expecting::Mask,
        };
    }

    fn read_command(&mut self) -> u8 {
        if std::mem::take(&mut self.poll) {
            return self.acknowledge().map_or(0, |input| 0x80 | input);
        }
        if self.read_in_service { self.in_service } else { self.requests }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Pic {
    master: I8259,
    slave: I8259,
    /// The CPU's INTR pin, kept because it is looked at after every access.
    interrupting: bool,
}

impl Pic {
    /// Acts on one chip, then lets the change travel down the cascade to the CPU.
    fn with<T>(&mut self, chip: Chip, action: impl FnOnce(&mut I8259) -> T) -> T {
        let result = action(if chip == Chip::Master { &mut self.master } else { &mut self.slave });
        self.master.set_line(CASCADE, self.slave.winner().is_some());
        self.interrupting = self.master.winner().is_some();
        result
    }

    fn chip_of(irq: u8) -> Chip {
        if irq < 8 { Chip::Master } else { Chip::Slave }
    }

    /// Drives a line that its device holds high until it has been served.
    pub fn set_line(&mut self, irq: u8, high: bool) {
        self.with(Pic::chip_of(irq), |chip| chip.set_line(irq % 8, high));
    }

    /// Latches a rising edge on a line whose level nobody follows.
    pub fn pulse(&mut self, irq: u8) {
        self.with(Pic::chip_of(irq), |chip| chip.requests |= 1 << (irq % 8));
    }

    pub fn is_requested(&self, irq: u8) -> bool {
        bit(if irq < 8 { self.master.requests } else { self.slave.requests }, irq % 8)
    }

    #[cfg(feature = "lab")]
    pub fn registers(&self) -> [u16; 3] {
        let [master, slave] =
            [&self.master, &self.slave].map(|chip| [chip.requests, chip.in_service, chip.mask]);
        [0, 1, 2].map(|place| u16::from_le_bytes([master[place], slave[place]]))
    }

    #[inline]
    pub fn is_interrupting(&self) -> bool {
        self.interrupting
    }

    /// The CPU's acknowledge cycle. Returns the vector.
    pub fn acknowledge(&mut self) -> u8 {
        match self.with(Chip::Master, I8259::acknowledge).unwrap_or(SPURIOUS) {
            CASCADE => {
                // The slave drops its output during the cycle, so a second request is a new edge.
                self.master.set_line(CASCADE, false);
                self.with(Chip::Slave, I8259::acknowledge).unwrap_or(SPURIOUS) | self.slave.vector_base
            }
            input => input | self.master.vector_base,
        }
    }

    pub fn write_command(&mut self, chip: Chip, value: u8) {
        self.with(chip, |chip| chip.write_command(value));
    }

    pub fn write_data(&mut self, chip: Chip, value: u8) {
        self.with(chip, |chip| chip.write_data(value));
    }

    pub fn read_command(&mut self, chip: Chip) -> u8 {
        self.with(chip, I8259::read_command)
    }

    pub fn read_data(&mut self, chip: Chip) -> u8 {
        self.with(chip, |chip| chip.mask)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn initialised(icw4: u8) -> Pic {
        let mut pic = Pic::default();
        for (chip, base, cascade) in [(Chip::Master, 0x08, 4), (Chip::Slave, 0x70, 2)] {
            pic.write_command(chip, 0x11);
            [base, cascade, icw4].into_iter().for_each(|icw| pic.write_data(chip, icw));
        }
        pic
    }

    /// Takes and ends every pending interrupt.
    fn drain(pic: &mut Pic) -> Vec<u8> {
        let mut vectors = Vec::new();
        while pic.is_interrupting() {
            vectors.push(pic.acknowledge());
            pic.write_command(Chip::Slave, 0x20);
            pic.write_command(Chip::Master, 0x20);
        }
        vectors
    }

    #[test]
    fn the_slave_ranks_between_irq_1_and_irq_3() {
        let mut pic = initialised(1);
        [7, 3, 15, 8, 1, 0].into_iter().for_each(|irq| pic.pulse(irq));
        assert_eq!(drain(&mut pic), [0x08, 0x09, 0x70, 0x77, 0x0B, 0x0F]);
    }

    #[test]
    fn only_a_higher_priority_breaks_into_a_handler() {
        let mut pic = initialised(1);
        pic.pulse(3);
        pic.acknowledge();
        pic.pulse(3);
        pic.pulse(4);
        assert!(!pic.is_interrupting());
        pic.pulse(1);
        assert_eq!(pic.acknowledge(), 0x09);
        pic.write_command(Chip::Master, 0x0B);
        assert_eq!(pic.read_command(Chip::Master), 0b1010);
        pic.write_command(Chip::Master, 0x63);
        assert_eq!(pic.read_command(Chip::Master), 0b0010);
        pic.write_command(Chip::Master, 0x0A);
        assert_eq!(pic.read_command(Chip::Master), 0b1_1000);
    }

    #[test]
    fn a_masked_request_waits() {
        let mut pic = initialised(1);
        pic.write_data(Chip::Master, 0x01);
        pic.pulse(0);
        assert!(!pic.is_interrupting());
        pic.write_data(Chip::Master, 0x00);
        assert_eq!(drain(&mut pic), [0x08]);
    }

    #[test]
    fn a_held_line_is_one_request_and_a_withdrawn_one_is_irq_7() {
        let mut pic = initialised(1);
        pic.set_line(1, true);
        assert_eq!(drain(&mut pic), [0x09]);
        pic.set_line(4, true);
        pic.set_line(4, false);
        assert_eq!(pic.acknowledge(), 0x0F);
    }

    #[test]
    fn automatic_eoi_leaves_nothing_in_service() {
        let mut pic = initialised(3);
        [8, 9, 5].into_iter().for_each(|irq| pic.pulse(irq));
        assert_eq!([(); 3].map(|()| pic.acknowledge()), [0x70, 0x71, 0x0D]);
    }

    #[test]
    fn set_priority_special_mask_and_poll() {
        let mut pic = initialised(1);
        pic.write_command(Chip::Master, 0xC4);
        [0, 4, 5].into_iter().for_each(|irq| pic.pulse(irq));
        pic.write_command(Chip::Master, 0x0C);
        assert_eq!(pic.read_command(Chip::Master), 0x85);
        assert!(!pic.is_interrupting());
        pic.write_data(Chip::Master, 1 << 5);
        pic.write_command(Chip::Master, 0x68);
        assert_eq!(drain(&mut pic), [0x08, 0x0C]);
    }
}

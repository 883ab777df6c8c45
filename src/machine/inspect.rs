//! Looking at a machine and reaching into it between steps. None of this takes virtual time.

use super::{Error, Machine};
use crate::bios::regs::Regs;
use crate::bios::{self, Callee, Reply, Service, bda};
use crate::files::Disk;
use crate::hardware::bus::Value;
use crate::hardware::vga::{Beam, Frame};
use crate::time::Time;

impl Machine {
    /// The time since power-on.
    pub fn time(&self) -> Time {
        self.bus().now()
    }

    /// Where the beam is.
    ///
    /// ```
    /// let mut machine = mode13::Machine::new();
    /// machine.step_lines(412)?;
    /// assert!(machine.beam().in_retrace);
    /// # Ok::<(), mode13::Error>(())
    /// ```
    pub fn beam(&self) -> Beam {
        self.bus().raster().beam()
    }

    /// The last frame that the beam finished. A write shows in it only once the beam has passed over
    /// the spot and gone on to the end: two [frames](Machine::step_frames) are always enough.
    pub fn frame(&mut self) -> &Frame {
        self.bus_mut().frame()
    }

    /// The text on the screen now, a line for each row, without trailing blanks. In a graphics mode
    /// this is whatever stands in the BIOS's font on the BIOS's grid.
    pub fn screen_text(&mut self) -> String {
        let character_height = self.peek::<u8>(bda::CHARACTER_HEIGHT);
        self.screen_text.read(self.runner.board().bus.vga(), character_height).into()
    }

    /// What the guest has printed, including what has scrolled away: at least the last 500,000 bytes.
    pub fn console(&self) -> &str {
        &self.console.text
    }

    /// Whether the [screen](Machine::screen_text) or the [console](Machine::console) has this text.
    pub fn shows(&mut self, text: &str) -> bool {
        self.console().contains(text) || self.screen_text().contains(text)
    }

    /// The guest's exit status, once it has ended.
    pub fn exit_status(&self) -> Option<u8> {
        self.runner.board().signs.ending.clone()?.ok()
    }

    /// The guest's saved files; for a DOS program, its whole drive C:.
    pub fn disk(&self) -> &dyn Disk {
        &*self.runner.board().files.disk
    }

    /// What a read of memory would give. Unlike [`Machine::read`], it never changes the run.
    pub fn peek<T: Value>(&self, address: u32) -> T {
        self.bus().peek(address)
    }

    /// Reads memory as the CPU would, so a read of video memory loads the VGA's latches.
    pub fn read<T: Value>(&mut self, address: u32) -> T {
        self.bus_mut().read(address)
    }

    /// Writes memory as the CPU would.
    pub fn write<T: Value>(&mut self, address: u32, value: T) {
        self.bus_mut().write(address, value);
    }

    /// [Peeks](Machine::peek) at `length` bytes.
    pub fn peek_bytes(&self, address: u32, length: usize) -> Vec<u8> {
        let ram = self.bus().ram.bytes().get(address as usize..).unwrap_or_default();
        let mut bytes = ram[..length.min(ram.len())].to_vec();
        bytes.extend(
            (bytes.len()..length).map(|offset| self.bus().peek_byte(address.saturating_add(offset as u32))),
        );
        bytes
    }

    /// Writes bytes, one after another.
    pub fn write_bytes(&mut self, address: u32, bytes: &[u8]) {
        self.bus_mut().write_bytes(address, bytes);
    }

    /// Reads a port, with the side effects that a read has.
    pub fn read_port(&mut self, port: u16) -> u8 {
        self.bus_mut().read_port(port, 0xFF)
    }

    /// Writes a port.
    ///
    /// ```
    /// use mode13::{Machine, Rgb, guest::port};
    ///
    /// let mut machine = Machine::new();
    /// machine.step_lines(200)?;
    /// machine.write_port(port::DAC_WRITE_INDEX, 0);
    /// for level in [63, 0, 0] {
    ///     machine.write_port(port::DAC_DATA, level);
    /// }
    /// machine.step_frames(1)?;
    /// let frame = machine.frame();
    /// assert_eq!((frame.color(0, 199), frame.color(0, 200)), (Rgb(0, 0, 0), Rgb(255, 0, 0)));
    /// # Ok::<(), mode13::Error>(())
    /// ```
    pub fn write_port(&mut self, port: u16, value: u8) {
        self.bus_mut().write_port(port, value);
    }

    /// Writes the low byte to `port` and the high byte to the next: a VGA index and its value.
    pub fn write_port_word(&mut self, port: u16, value: u16) {
        self.bus_mut().write_port_word(port, value);
    }

    /// Calls the BIOS's own handler for a vector, past any hooks, and returns the registers.
    pub fn call_bios(&mut self, vector: u8, mut regs: Regs) -> Result<Regs, Error> {
        let outcome = self.run_service(Service::Entry(vector), &mut regs);
        self.collect_events();
        outcome.map(|()| regs)
    }

    fn run_service(&mut self, service: Service, regs: &mut Regs) -> Result<(), Error> {
        match bios::run(service, self.bus_mut(), regs).0 {
            Reply::Done | Reply::NoKey | Reply::Patient => Ok(()),
            Reply::WaitForKey(_) => Err(Error::WouldWait),
            Reply::Call { callee, mut with, then } => {
                if let Callee::Vector(vector) = callee {
                    self.run_service(Service::Entry(vector), &mut with)?;
                }
                self.run_service(then, &mut with)
            }
        }
    }
}

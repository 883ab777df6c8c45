//! The interrupt vectors, by name.

/// Called by the BIOS for the Print Screen key.
pub const PRINT_SCREEN: u8 = 0x05;
/// IRQ 0: the timer.
pub const TIMER: u8 = 0x08;
/// IRQ 1: the keyboard.
pub const KEYBOARD: u8 = 0x09;
/// IRQ 2 of the original PC. The BIOS passes the VGA's retrace interrupt on to here.
pub const RETRACE: u8 = 0x0A;
/// IRQ 7: the Sound Blaster.
pub const SOUND: u8 = 0x0F;
/// The video services.
pub const VIDEO: u8 = 0x10;
/// Returns the equipment list.
pub const EQUIPMENT: u8 = 0x11;
/// Returns the memory size.
pub const MEMORY_SIZE: u8 = 0x12;
/// The system services. Function 4Fh sees each scan code before the BIOS does.
pub const SYSTEM: u8 = 0x15;
/// The keyboard services.
pub const KEYS: u8 = 0x16;
/// The time-of-day services.
pub const CLOCK: u8 = 0x1A;
/// Called by the BIOS for Ctrl-Break.
pub const CTRL_BREAK: u8 = 0x1B;
/// Called by the BIOS on every tick.
pub const USER_TICK: u8 = 0x1C;
/// Not code: points at characters 80h to FFh for the CGA's graphics modes.
pub const UPPER_FONT: u8 = 0x1F;
/// DOS's services, which only an x86 program has.
pub const DOS: u8 = 0x21;
/// Where resident programs and drivers answer whether they are there.
pub const MULTIPLEX: u8 = 0x2F;
/// The mouse driver.
pub const MOUSE: u8 = 0x33;
/// Not code: points at the font for graphics modes.
pub const GRAPHICS_FONT: u8 = 0x43;
/// IRQ 8: the real-time clock.
pub const RTC: u8 = 0x70;
/// IRQ 9: where the AT wired the slot's IRQ 2.
pub const IRQ_9: u8 = 0x71;
/// IRQ 12: the mouse.
pub const MOUSE_IRQ: u8 = 0x74;

/// Where in memory a vector is kept.
pub const fn address(vector: u8) -> u32 {
    4 * vector as u32
}

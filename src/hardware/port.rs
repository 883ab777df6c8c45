//! The I/O ports, by name.

/// First 8237, channels 0 to 3: from here on, each channel's address and count, then its commands.
pub const DMA1_FIRST: u16 = 0x00;
/// The first 8237's last port.
pub const DMA1_LAST: u16 = 0x0F;
/// Second 8237, channels 4 to 7: the same registers, at every other port.
pub const DMA2_FIRST: u16 = 0xC0;
/// The second 8237's last port.
pub const DMA2_LAST: u16 = 0xDF;
/// For each DMA channel, the register that holds address bits 16 to 23.
pub const DMA_PAGES: [u16; 8] = [0x87, 0x83, 0x81, 0x82, 0x8F, 0x8B, 0x89, 0x8A];
pub(crate) const DMA_PAGES_FIRST: u16 = 0x81;
pub(crate) const DMA_PAGES_LAST: u16 = 0x8F;

/// Master 8259: ICW1, OCW2 and OCW3; reads the request or in-service register.
pub const PIC1_COMMAND: u16 = 0x20;
/// Master 8259: ICW2 to ICW4, then the mask of IRQ 0 to 7.
pub const PIC1_DATA: u16 = 0x21;
/// Slave 8259: as [`PIC1_COMMAND`].
pub const PIC2_COMMAND: u16 = 0xA0;
/// Slave 8259: as [`PIC1_DATA`], for IRQ 8 to 15.
pub const PIC2_DATA: u16 = 0xA1;
/// Written to either 8259's command port, ends the interrupt that is being served.
pub const END_OF_INTERRUPT: u8 = 0x20;

/// 8254 counter 0, which drives IRQ 0.
pub const PIT_COUNTER_0: u16 = 0x40;
/// 8254 counter 1, which paced memory refresh.
pub const PIT_COUNTER_1: u16 = 0x41;
/// 8254 counter 2, gated and read through [`SYSTEM_CONTROL`].
pub const PIT_COUNTER_2: u16 = 0x42;
/// 8254 control word, latch and read-back commands.
pub const PIT_CONTROL: u16 = 0x43;

/// 8042: scan codes and replies out, keyboard commands in.
pub const KEYBOARD_DATA: u16 = 0x60;
/// Bit 0 gates counter 2, bit 1 connects the speaker to it, bit 4 toggles with refresh, bit 5 is counter 2's output.
pub const SYSTEM_CONTROL: u16 = 0x61;
/// 8042: status out, controller commands in.
pub const KEYBOARD_STATUS: u16 = 0x64;

/// Real-time clock and CMOS memory: register number.
pub const RTC_INDEX: u16 = 0x70;
/// Real-time clock and CMOS memory: register value.
pub const RTC_DATA: u16 = 0x71;
/// Connected to nothing. Programs write to it to let a bus cycle pass.
pub const POST_CODE: u16 = 0x80;
/// Bit 1 opens the A20 gate.
pub const FAST_A20: u16 = 0x92;

/// A write starts the joystick's one-shots. Bits 0 and 1 read 1 while they run, and bits 4 and 5 are 0 for a button.
pub const GAME_PORT: u16 = 0x201;
/// MPU-401: MIDI bytes out, acknowledgements in.
pub const MPU_DATA: u16 = 0x330;
/// MPU-401: status out, commands in.
pub const MPU_STATUS: u16 = 0x331;

/// The Sound Blaster's base address. The FM chip answers here too.
pub const SB_FIRST: u16 = 0x220;
/// Mixer chip: register number.
pub const SB_MIXER_INDEX: u16 = 0x224;
/// Mixer chip: register value.
pub const SB_MIXER_DATA: u16 = 0x225;
/// Writing 1 and then 0 resets the DSP.
pub const SB_RESET: u16 = 0x226;
/// The DSP's replies.
pub const SB_READ: u16 = 0x22A;
/// Writes a DSP command or argument; reads with bit 7 set while the DSP is busy.
pub const SB_WRITE: u16 = 0x22C;
/// Bit 7 is set while a reply is waiting. Reading it acknowledges an 8-bit transfer's IRQ.
pub const SB_READ_STATUS: u16 = 0x22E;
/// Reading it acknowledges a 16-bit transfer's IRQ.
pub const SB_ACKNOWLEDGE_16: u16 = 0x22F;

/// FM chip: writes the register number; reads the status.
pub const FM_INDEX: u16 = 0x388;
/// FM chip: register value.
pub const FM_DATA: u16 = 0x389;
/// OPL3: register number in the second bank.
pub const FM_INDEX_2: u16 = 0x38A;
/// OPL3: register value.
pub const FM_DATA_2: u16 = 0x38B;

/// Attribute controller: index and data by turns.
pub const ATTRIBUTE_WRITE: u16 = 0x3C0;
/// Attribute controller: reads the indexed register.
pub const ATTRIBUTE_READ: u16 = 0x3C1;
/// Writes the miscellaneous output register; reads input status 0.
pub const MISC_WRITE: u16 = 0x3C2;
/// Bit 0 says that the VGA is switched on.
pub const VIDEO_ENABLE: u16 = 0x3C3;
/// Sequencer: register number.
pub const SEQUENCER_INDEX: u16 = 0x3C4;
/// Sequencer: register value.
pub const SEQUENCER_DATA: u16 = 0x3C5;
/// ANDed with every pixel on its way into the DAC.
pub const PEL_MASK: u16 = 0x3C6;
/// Writes the DAC entry to read from; reads the DAC's state.
pub const DAC_READ_INDEX: u16 = 0x3C7;
/// The DAC entry to write to.
pub const DAC_WRITE_INDEX: u16 = 0x3C8;
/// Red, green and blue by turns, six bits each.
pub const DAC_DATA: u16 = 0x3C9;
/// Reads the feature control register.
pub const FEATURE_READ: u16 = 0x3CA;
/// Reads the miscellaneous output register.
pub const MISC_READ: u16 = 0x3CC;
/// Graphics controller: register number.
pub const GRAPHICS_INDEX: u16 = 0x3CE;
/// Graphics controller: register value.
pub const GRAPHICS_DATA: u16 = 0x3CF;
/// CRT controller: register number.
pub const CRTC_INDEX: u16 = 0x3D4;
/// CRT controller: register value.
pub const CRTC_DATA: u16 = 0x3D5;
/// Reads input status 1 ([`NO_PICTURE`], [`VERTICAL_RETRACE`]); writes the feature control register.
pub const INPUT_STATUS: u16 = 0x3DA;
/// In [`INPUT_STATUS`]: the beam is outside the picture, horizontally or vertically.
pub const NO_PICTURE: u8 = 0x01;
/// In [`INPUT_STATUS`]: the beam is on its way back to the top.
pub const VERTICAL_RETRACE: u8 = 0x08;

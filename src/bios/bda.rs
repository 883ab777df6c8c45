//! The BIOS data area at segment 40h, as linear addresses. The BIOS keeps all its state here.

/// The start of the area. The keyboard ring's pointers are offsets from here.
pub const BASE: u32 = 0x400;
/// Word: the equipment list that INT 11h returns.
pub const EQUIPMENT: u32 = 0x410;
/// Word: kilobytes of memory.
pub const MEMORY_SIZE: u32 = 0x413;
/// Byte: from bit 0, right Shift, left Shift, Ctrl, Alt, then Scroll, Num and Caps Lock and Insert on.
pub const SHIFT_FLAGS: u32 = 0x417;
/// Byte: from bit 0, left Ctrl, left Alt, SysRq, paused, then the four lock keys held.
pub const KEYS_HELD: u32 = 0x418;
/// Byte: the number being typed on the keypad with Alt held.
pub const ALT_NUMBER: u32 = 0x419;
/// Word: the offset of the next key to be read.
pub const RING_HEAD: u32 = 0x41A;
/// Word: the offset at which the next key is stored.
pub const RING_TAIL: u32 = 0x41C;
/// Sixteen words: character low, scan code high.
pub const RING: u32 = 0x41E;
/// Byte: the video mode.
pub const VIDEO_MODE: u32 = 0x449;
/// Word: columns of text.
pub const COLUMNS: u32 = 0x44A;
/// Word: bytes in a video page.
pub const PAGE_SIZE: u32 = 0x44C;
/// Word: the offset of the page that is shown.
pub const PAGE_START: u32 = 0x44E;
/// Eight words: each page's cursor, column low and row high.
pub const CURSORS: u32 = 0x450;
/// Word: the cursor's last scan line low, its first high.
pub const CURSOR_SHAPE: u32 = 0x460;
/// Byte: the page that is shown.
pub const ACTIVE_PAGE: u32 = 0x462;
/// Word: the CRTC's index port.
pub const CRTC_PORT: u32 = 0x463;
/// Doubleword: 18.2 Hz ticks since midnight.
pub const TICKS: u32 = 0x46C;
/// Byte: 1 once midnight has passed, until INT 1Ah reads it.
pub const MIDNIGHT: u32 = 0x470;
/// Byte: bit 7 is set by Ctrl-Break.
pub const BREAK: u32 = 0x471;
/// Word: the offset of the ring's first slot.
pub const RING_START: u32 = 0x480;
/// Word: the offset just past the ring's last slot.
pub const RING_END: u32 = 0x482;
/// Byte: the number of the last row of text.
pub const LAST_ROW: u32 = 0x484;
/// Word: scan lines in a character.
pub const CHARACTER_HEIGHT: u32 = 0x485;
/// Byte: bit 7 says that the last mode set kept video memory; bits 6-5 give its size.
pub const VIDEO_CONTROL: u32 = 0x487;
/// Byte: bit 4 asks for 400 lines in the next text mode and bit 7 for 200; with neither it has 350.
pub const MODE_OPTIONS: u32 = 0x489;
/// Byte: from bit 0, E1h seen, E0h seen, right Ctrl, right Alt, 101-key keyboard.
pub const KEYBOARD_MODE: u32 = 0x496;
/// Far pointer: the byte whose top bit INT 15h is to set when its wait is over.
pub const WAIT_FLAG: u32 = 0x498;
/// Doubleword: the microseconds that are left of that wait.
pub const WAIT_TIME: u32 = 0x49C;
/// Byte: 1 while it goes on.
pub const WAITING: u32 = 0x4A0;

/// The count at which [`TICKS`] starts again from 0.
pub const TICKS_PER_DAY: u32 = 0x18_00B0;

//! All that lies above the video window: ROM, the EMS page frame and extended memory.
//!
//! Expanded memory is extended memory seen through the frame, as EMM386 made it.

pub const ROM: u32 = 0xC_0000;
pub const PAGE_FRAME: u32 = 0xE_0000;
pub const PAGE_BYTES: u32 = 0x4000;
pub const EXTENDED: u32 = 0x10_0000;
/// As much as the ISA bus can address.
pub const END: u32 = 0x100_0000;
const FRAME_END: u32 = PAGE_FRAME + 4 * PAGE_BYTES;

#[derive(Clone)]
pub struct HighMemory {
    rom: Box<[u8]>,
    /// As far up as has been written.
    extended: Vec<u8>,
    /// The address in extended memory that each of the frame's four pages shows.
    pub frame: [Option<u32>; 4],
}

impl HighMemory {
    pub fn new() -> HighMemory {
        let rom = vec![0; (EXTENDED - ROM) as usize].into();
        HighMemory { rom, extended: Vec::new(), frame: [None; 4] }
    }

    pub fn is_rom(address: u32) -> bool {
        matches!(address, ROM..PAGE_FRAME | FRAME_END..EXTENDED)
    }

    pub fn burn(&mut self, address: u32, bytes: &[u8]) {
        self.rom[(address - ROM) as usize..][..bytes.len()].copy_from_slice(bytes);
    }

    #[inline]
    fn place(&self, address: u32) -> Option<usize> {
        let extended = match address {
            PAGE_FRAME..FRAME_END => {
                self.frame[((address - PAGE_FRAME) / PAGE_BYTES) as usize]? + address % PAGE_BYTES
            }
            EXTENDED..END => address,
            _ => return None,
        };
        Some((extended - EXTENDED) as usize)
    }

    #[inline]
    pub fn read(&self, address: u32) -> u8 {
        match self.place(address) {
            Some(place) => self.extended.get(place).copied().unwrap_or(0),
            None if HighMemory::is_rom(address) => self.rom[(address - ROM) as usize],
            None => 0xFF,
        }
    }

    /// Whether some bytes are all in ROM or the EMS frame. There the A20 gate plays no part.
    #[inline(always)]
    pub fn is_upper(address: u64, length: u64) -> bool {
        address >= ROM.into() && address + length <= EXTENDED.into()
    }

    /// Up to eight bytes as a little-endian number.
    #[inline(never)]
    pub fn load(&self, address: u32, length: u32) -> u64 {
        (0..length.min(8))
            .map(|place| u64::from(self.read(address.saturating_add(place))) << (8 * place))
            .sum()
    }

    #[inline]
    pub fn write(&mut self, address: u32, byte: u8) {
        let Some(place) = self.place(address) else { return };
        if place >= self.extended.len() {
            self.extended.resize((place + 1).next_multiple_of(PAGE_BYTES as usize), 0);
        }
        self.extended[place] = byte;
    }
}

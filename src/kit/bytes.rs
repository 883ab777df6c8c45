//! Little-endian fields, taken from the front of what is left of a file.

/// What is left to read.
#[derive(Clone, Copy)]
pub struct Bytes<'a>(pub &'a [u8]);

/// There was less left than a field needs.
pub struct Short;

impl<'a> Bytes<'a> {
    /// From an offset on. Past the end there is nothing.
    pub fn at(bytes: &'a [u8], offset: usize) -> Bytes<'a> {
        Bytes(bytes.get(offset..).unwrap_or_default())
    }

    pub fn up_to(self, length: usize) -> Bytes<'a> {
        Bytes(self.0.get(..length).unwrap_or(self.0))
    }

    pub fn take(&mut self, length: usize) -> Result<&'a [u8], Short> {
        self.0.split_off(..length).ok_or(Short)
    }

    pub fn array<const LENGTH: usize>(&mut self) -> Result<[u8; LENGTH], Short> {
        let (&field, rest) = self.0.split_first_chunk().ok_or(Short)?;
        self.0 = rest;
        Ok(field)
    }

    pub fn u8(&mut self) -> Result<u8, Short> {
        self.array().map(u8::from_le_bytes)
    }

    pub fn u16(&mut self) -> Result<u16, Short> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn u32(&mut self) -> Result<u32, Short> {
        self.array().map(u32::from_le_bytes)
    }
}

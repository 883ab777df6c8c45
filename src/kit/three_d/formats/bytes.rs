//! Little-endian fields, taken from the front of what is left of a file.

use super::ModelError;

pub struct Bytes<'a>(pub &'a [u8]);

impl<'a> Bytes<'a> {
    pub fn take(&mut self, length: usize) -> Result<&'a [u8], ModelError> {
        self.0.split_off(..length).ok_or(ModelError::CutOff)
    }

    /// Nothing is allocated for a count until the file has proved to be that long.
    pub fn records<const SIZE: usize>(&mut self, count: usize) -> Result<&'a [[u8; SIZE]], ModelError> {
        Ok(self.take(count.saturating_mul(SIZE))?.as_chunks().0)
    }

    pub fn u16(&mut self) -> Result<u16, ModelError> {
        Ok(u16::from_le_bytes(self.records(1)?[0]))
    }

    pub fn u32(&mut self) -> Result<u32, ModelError> {
        Ok(u32::from_le_bytes(self.records(1)?[0]))
    }

    pub fn floats<const COUNT: usize>(&mut self) -> Result<[f32; COUNT], ModelError> {
        let fields = self.records::<4>(COUNT)?;
        Ok(std::array::from_fn(|place| f32::from_le_bytes(fields[place])))
    }

    /// Text that ends with a zero byte.
    pub fn name(&mut self) -> Result<String, ModelError> {
        let length = self.0.iter().position(|&byte| byte == 0).ok_or(ModelError::CutOff)?;
        Ok(String::from_utf8_lossy(&self.take(length + 1)?[..length]).into())
    }
}

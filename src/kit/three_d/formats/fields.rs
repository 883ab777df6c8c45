//! The fields that binary model files have beside whole numbers.

use super::ModelError;
use crate::kit::bytes::{Bytes, Short};

impl From<Short> for ModelError {
    fn from(_: Short) -> ModelError {
        ModelError::CutOff
    }
}

impl<'a> Bytes<'a> {
    /// Nothing is allocated for a count until the file has proved to be that long.
    pub fn records<const SIZE: usize>(&mut self, count: usize) -> Result<&'a [[u8; SIZE]], Short> {
        Ok(self.take(count.saturating_mul(SIZE))?.as_chunks().0)
    }

    pub fn floats<const COUNT: usize>(&mut self) -> Result<[f32; COUNT], Short> {
        let fields = self.records::<4>(COUNT)?;
        Ok(std::array::from_fn(|place| f32::from_le_bytes(fields[place])))
    }

    /// Text that ends with a zero byte.
    pub fn name(&mut self) -> Result<String, Short> {
        let length = self.0.iter().position(|&byte| byte == 0).ok_or(Short)?;
        Ok(String::from_utf8_lossy(&self.take(length + 1)?[..length]).into())
    }
}

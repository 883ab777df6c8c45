//! The random numbers of Microsoft C.

/// Microsoft C's `rand()`, number for number.
///
/// ```
/// let mut rand = mode13::kit::Rand::seeded(1);
/// assert_eq!([rand.rand(), rand.rand(), rand.rand()], [41, 18467, 6334]);
/// ```
#[derive(Clone, Debug)]
pub struct Rand(u32);

impl Rand {
    /// `srand(seed)`.
    pub fn seeded(seed: u16) -> Rand {
        Rand(seed.into())
    }

    /// The next number, from 0 to 32,767.
    pub fn rand(&mut self) -> u16 {
        self.0 = self.0.wrapping_mul(214_013).wrapping_add(2_531_011);
        (self.0 >> 16) as u16 & 0x7FFF
    }
}

//! The global variables that a C program's handlers and main line would share.

use std::any::Any;
use std::cell::Cell;
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use super::Pc;
use crate::time::Time;

/// So many reads with the clock standing still can only be a loop that will never end.
const SPIN_READS: u32 = 1 << 27;

/// The name of a value that handlers and the main line share: `pc[name]` is the value.
///
/// The name is `Copy`, so any number of closures can hold it. The value is borrowed through the
/// [`Pc`], so the compiler proves that no interrupt comes while it is in use.
pub struct Shared<T> {
    slot: usize,
    holds: PhantomData<fn() -> T>,
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Shared<T> {}

#[derive(Default)]
pub(super) struct Store {
    pub values: Vec<Box<dyn Any>>,
    /// The instant of the latest read, and how many reads it has had.
    reads: Cell<(Time, u32)>,
}

impl Pc<'_> {
    /// Makes a value that interrupt handlers can use too.
    pub fn share<T: 'static>(&mut self, value: T) -> Shared<T> {
        self.shared.values.push(Box::new(value));
        Shared { slot: self.shared.values.len() - 1, holds: PhantomData }
    }
}

const FOREIGN: &str = "a shared value belongs to the program that made it";

impl<T: 'static> Index<Shared<T>> for Pc<'_> {
    type Output = T;

    fn index(&self, name: Shared<T>) -> &T {
        let now = self.board.as_ref().map_or(Time::ZERO, |board| board.bus.now());
        let (then, reads) = self.shared.reads.get();
        assert!(
            reads < SPIN_READS,
            "no time passes in a loop that only reads shared values: use Pc::wait_until"
        );
        self.shared.reads.set((now, if now == then { reads + 1 } else { 0 }));
        self.shared.values.get(name.slot).and_then(|value| value.downcast_ref()).expect(FOREIGN)
    }
}

impl<T: 'static> IndexMut<Shared<T>> for Pc<'_> {
    fn index_mut(&mut self, name: Shared<T>) -> &mut T {
        self.bus().disturb();
        self.shared.values.get_mut(name.slot).and_then(|value| value.downcast_mut()).expect(FOREIGN)
    }
}

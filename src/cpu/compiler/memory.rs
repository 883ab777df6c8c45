//! Code for loads and stores. It reaches what the quick interpreter does, and gives up on all else.
//!
//! Every address that generated code forms from a guest's values is formed here.

use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData, Value, types};

use super::emitter::{Emitter, End, Step};
use super::frame::slot;
use super::native::load_upper;
use super::notes::Way;
use super::word::{Word, type_of};
use crate::cpu::instruction::{Constant, Segment, Size};
use crate::cpu::meaning::Int;
use crate::hardware::high_memory::{EXTENDED, ROM};
use crate::hardware::ram;
use crate::hardware::vga::Aperture;

/// The access cannot trap, and need not be aligned.
const PLAIN: MemFlagsData = MemFlagsData::new().with_notrap();

/// The two parts of a linear address. The base is often known.
#[derive(Clone, Copy)]
pub struct Address<'a, 'f> {
    base: Word<'a, 'f>,
    offset: Word<'a, 'f>,
}

impl<'a, 'f> Emitter<'a, 'f> {
    pub(super) fn base(&self, segment: Segment) -> Word<'a, 'f> {
        match self.now.slots[slot::BASES + segment as usize] {
            None if segment == Segment::Cs => (16 * u64::from(self.note.op.at.segment)).into(),
            _ => self.read(slot::BASES + segment as usize),
        }
    }

    fn peek(&self, array: Value, index: Word<'a, 'f>, size: Size) -> Word<'a, 'f> {
        let (pen, index) = (self.desk.pen, index.value(self.desk.pen));
        let address = pen.borrow_mut().ins().iadd(array, index);
        let value = pen.borrow_mut().ins().load(type_of(size), PLAIN, address, 0);
        Word::of(pen, value)
    }

    fn poke(&self, array: Value, index: Word<'a, 'f>, size: Size, value: Word<'a, 'f>) {
        let (index, value) = (index.value(self.desk.pen), value.narrowed(self.desk.pen, size));
        let code = &mut self.desk.pen.borrow_mut();
        let address = code.ins().iadd(array, index);
        code.ins().store(PLAIN, value, address, 0);
    }

    /// A constant that the program patches, from the instruction's own bytes.
    pub(super) fn patched(&self, constant: Constant) -> Option<Word<'a, 'f>> {
        let field = self.note.patched.contains(&constant).then(|| self.note.fields.field(constant))?;
        let address = u64::from(self.note.op.at.linear()) + u64::from(field.start);
        let size = [Size::Byte, Size::Word, Size::Dword]
            .into_iter()
            .find(|size| size.bytes() == u64::from(field.length));
        let size =
            size.filter(|size| address + size.bytes() <= ram::SIZE as u64).expect("only RAM can be patched");
        let value = self.peek(self.desk.cells, address.into(), size);
        Some(if size == Size::Byte && field.is_signed { value.signed(size) & 0xFFFF_FFFF } else { value })
    }

    fn require(&self, truth: Word<'a, 'f>, otherwise: Block) {
        if !matches!(truth, Word::Known(1)) {
            self.divert(truth, false, otherwise);
        }
    }

    /// Checks a segment's limit. The block that comes with the address leaves the instruction undone.
    pub(super) fn locate(
        &mut self,
        segment: Segment,
        offset: Word<'a, 'f>,
        size: Size,
    ) -> (Address<'a, 'f>, Block) {
        self.commit();
        let way_out = self.way_out();
        let fits = match offset.possible() {
            ..=0xFFFF => offset.is_below(0x1_0001 - size.bytes()),
            _ => (offset + (size.bytes() - 1)).is_below(self.read(slot::LIMITS + segment as usize) + 1),
        };
        self.require(fits, way_out);
        (Address { base: self.base(segment), offset }, way_out)
    }

    /// Returns the linear address, past a check that all of the access is in RAM, and unmarked if it `stores`.
    pub(super) fn require_ram(
        &self,
        Address { base, offset }: Address<'a, 'f>,
        size: Size,
        stores: bool,
        miss: Block,
    ) -> Word<'a, 'f> {
        let (end, address) = (ram::SIZE as u64 - size.bytes() + 1, base + offset);
        let is_inside = match base {
            Word::Known(base) => offset.is_below(end.saturating_sub(base)),
            _ => address.is_below(end),
        };
        self.require(is_inside, miss);
        if stores {
            self.require(self.peek(self.desk.cells, address + ram::SIZE as u64, size).equals(0), miss);
        }
        address
    }

    /// Stores a value if there is one, and otherwise loads. Each way that the instruction has been seen to take
    /// is tried in turn.
    pub(super) fn access(
        &mut self,
        segment: Segment,
        offset: Word<'a, 'f>,
        size: Size,
        value: Option<Word<'a, 'f>>,
    ) -> Step<'a, 'f, Word<'a, 'f>> {
        let (pen, (address, way_out)) = (self.desk.pen, self.locate(segment, offset, size));
        let ways = if value.is_some() { self.note.writes } else { self.note.reads }.quick();
        let (&last, others) = ways.split_last().ok_or(End::GiveUp)?;
        let is_video = matches!(last, Way::Chained | Way::Planar);
        if is_video {
            self.usage.needs.video = true;
            let costs = self.desk.costs;
            let slowest = [costs.video_read[2], costs.video_write_shown[2], costs.video_write_blank[2]];
            self.most_bus_time +=
                size.bytes().div_ceil(4) * slowest.map(|cost| cost.as_picos()).into_iter().fold(0, u64::max);
        }
        let [loaded, cost, latches] = if others.is_empty() {
            self.reach(last, address, size, value, way_out)
        } else {
            let done = pen.borrow_mut().create_block();
            for &way in &ways {
                let next = if way == last { way_out } else { pen.borrow_mut().create_block() };
                let results = self.reach(way, address, size, value, next).map(|word| word.value(pen).into());
                let code = &mut pen.borrow_mut();
                code.ins().jump(done, &results);
                let onward = if way == last { done } else { next };
                code.seal_block(onward);
                code.switch_to_block(onward);
            }
            let results = [(); 3].map(|()| pen.borrow_mut().append_block_param(done, types::I64));
            results.map(|result| Word::of(pen, result))
        };
        if is_video && value.is_none() {
            self.write(slot::LATCHES, latches & 0xFFFF_FFFF);
        }
        self.bus_time = self.bus_time + cost;
        Ok(loaded & size.mask())
    }

    /// Returns what was loaded, the picoseconds on the bus, and the VGA's latches after a load.
    fn reach(
        &self,
        way: Way,
        address: Address<'a, 'f>,
        size: Size,
        value: Option<Word<'a, 'f>>,
        miss: Block,
    ) -> [Word<'a, 'f>; 3] {
        let (cells, none) = (self.desk.cells, Word::Known(0));
        let latches =
            || if self.note.reads.quick().contains(&Way::Chained) { self.read(slot::LATCHES) } else { none };
        match way {
            Way::Ram => {}
            Way::Upper => {
                return [self.reach_upper(address.base + address.offset, size, miss), none, latches()];
            }
            _ => return self.reach_video(way, address, size, value, miss),
        }
        let address = self.require_ram(address, size, value.is_some(), miss);
        let Some(value) = value else {
            return [self.peek(cells, address, size), none, latches()];
        };
        self.poke(cells, address, size, value);
        [none; 3]
    }

    fn reach_upper(&self, address: Word<'a, 'f>, size: Size, miss: Block) -> Word<'a, 'f> {
        let (pen, starts) = (self.desk.pen, u64::from(EXTENDED - ROM) - size.bytes() + 1);
        self.require((address - u64::from(ROM)).is_below(starts), miss);
        let [address, length] = [address, size.bytes().into()].map(|word| word.value(pen));
        Word::of(pen, self.desk.call(load_upper as *const (), &[self.desk.high, address, length], types::I64))
    }

    fn reach_video(
        &self,
        way: Way,
        address: Address<'a, 'f>,
        size: Size,
        value: Option<Word<'a, 'f>>,
        miss: Block,
    ) -> [Word<'a, 'f>; 3] {
        let (planes, first, beyond) =
            (self.desk.planes, address.offset + (address.base - Aperture::START), size.bytes() - 1);
        self.require(first.is_below(Aperture::BYTES - beyond), miss);
        // A cell has a byte for each plane. Chained, the address's low bits choose the plane as well.
        let offset = |place: u64| (first + place) & 0xFFFF;
        let chained_cell = |place| (offset(place) & 0xFFFC) << 2;
        let chained = |place| {
            let group = offset(place) & 0xFFFC;
            offset(place) + (group + (group << 1))
        };

        let Some(value) = value else {
            self.divert(self.read(slot::UNREADABLE), true, miss);
            let byte = |place| self.peek(planes, chained(place), Size::Byte) << (8 * place);
            let loaded = (0..=beyond).map(byte).fold(Word::Known(0), |all, byte| all | byte);
            return [
                loaded,
                self.read(slot::READ_COSTS + size as usize),
                self.peek(planes, chained_cell(beyond), Size::Dword),
            ];
        };
        let barred = if way == Way::Chained { slot::BARRED_CHAINED } else { slot::BARRED_PLANAR };
        let past = first + beyond - self.read(barred);
        self.divert(past.is_below(self.read(barred + 1) + beyond), true, miss);
        for place in 0..=beyond {
            let byte = value >> (8 * place) & 0xFF;
            if way == Way::Chained {
                self.poke(planes, chained(place), Size::Byte, byte);
            } else {
                let (cell, reached) = (offset(place) << 2, self.read(slot::PLANES));
                let old = self.peek(planes, cell, Size::Dword);
                self.poke(planes, cell, Size::Dword, old ^ (old ^ (byte * 0x0101_0101)) & reached);
            }
        }
        [0.into(), self.read(slot::WRITE_COSTS + size as usize), 0.into()]
    }
}

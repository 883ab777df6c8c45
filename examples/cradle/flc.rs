//! Writing an FLC: a run-length coded first frame, then what changes from each frame to the next.

use crate::palette::Color;
use crate::{HEIGHT, MILLISECONDS, WIDTH};

const FLC: u16 = 0xAF12;
const FRAME: u16 = 0xF1FA;
const COLOR_256: u16 = 4;
const DELTA_FLC: u16 = 7;
const BYTE_RUN: u16 = 15;
const HEADER: usize = 128;
const LONGEST_PACKET: usize = 127;
/// The header's flags for a file that has its ring frame and was closed properly.
const FINISHED: u16 = 3;

pub fn encode(palette: &[Color], pictures: &[Vec<u8>]) -> Vec<u8> {
    // One packet, that skips no colours and sets all 256.
    let colors = chunk(COLOR_256, &[&[1, 0, 0, 0], palette.as_flattened()].concat());
    let first = frame(&[colors, byte_run(&pictures[0])]);
    // The last of these is the ring frame, which leads back to the first.
    let pairs = pictures.iter().zip(pictures.iter().cycle().skip(1));
    let deltas: Vec<u8> = pairs.flat_map(|(old, new)| frame(&[delta(old, new)])).collect();

    let mut header = [0; HEADER];
    let mut set = |at: usize, bytes: &[u8]| header[at..][..bytes.len()].copy_from_slice(bytes);
    let words = [FLC, pictures.len() as u16, WIDTH as u16, HEIGHT as u16, 8, FINISHED];
    set(0, &((HEADER + first.len() + deltas.len()) as u32).to_le_bytes());
    set(4, words.map(u16::to_le_bytes).as_flattened());
    set(16, &MILLISECONDS.to_le_bytes());
    // Mode 13h's aspect ratio, and where the first two frames are.
    set(38, &[6, 0, 5, 0]);
    set(80, [HEADER, HEADER + first.len()].map(|offset| (offset as u32).to_le_bytes()).as_flattened());
    [&header[..], &first, &deltas].concat()
}

fn chunk(kind: u16, body: &[u8]) -> Vec<u8> {
    let size = (6 + body.len()).next_multiple_of(2);
    let mut chunk = [&(size as u32).to_le_bytes()[..], &kind.to_le_bytes(), body].concat();
    chunk.resize(size, 0);
    chunk
}

fn frame(chunks: &[Vec<u8>]) -> Vec<u8> {
    chunk(FRAME, &[&(chunks.len() as u16).to_le_bytes()[..], &[0; 8], &chunks.concat()].concat())
}

fn byte_run(picture: &[u8]) -> Vec<u8> {
    let run = |pixels: &[u8]| pixels.iter().take(LONGEST_PACKET).take_while(|&&p| p == pixels[0]).count();
    let mut body = Vec::new();
    for mut row in picture.chunks(WIDTH) {
        let mut packets = Vec::new();
        while !row.is_empty() {
            let most = row.len().min(LONGEST_PACKET);
            let (length, packet) = match (0..most).find(|&x| run(&row[x..]) >= 3).unwrap_or(most) {
                0 => (run(row), vec![run(row) as u8, row[0]]),
                length => (length, [&[(length as u8).wrapping_neg()], &row[..length]].concat()),
            };
            packets.push(packet);
            row = &row[length..];
        }
        body.push(packets.len() as u8);
        body.extend(packets.concat());
    }
    chunk(BYTE_RUN, &body)
}

fn delta(old: &[u8], new: &[u8]) -> Vec<u8> {
    let (mut body, mut rows, mut skipped) = (Vec::new(), 0u16, 0i16);
    for (old, new) in old.chunks(WIDTH).zip(new.chunks(WIDTH)) {
        if old == new {
            skipped += 1;
            continue;
        }
        if skipped > 0 {
            body.extend((-std::mem::take(&mut skipped)).to_le_bytes());
        }
        let packets = delta_packets(old.as_chunks().0, new.as_chunks().0);
        body.extend((packets.len() as u16).to_le_bytes());
        body.extend(packets.concat());
        rows += 1;
    }
    chunk(DELTA_FLC, &[&rows.to_le_bytes()[..], &body].concat())
}

fn delta_packets(old: &[[u8; 2]], new: &[[u8; 2]]) -> Vec<Vec<u8>> {
    let differs = |word: &usize| old.get(*word) != new.get(*word);
    let (mut packets, mut done) = (Vec::new(), 0);
    while let Some(change) = (done..new.len()).find(differs) {
        // A skip has to fit in a byte, so a long one stops on the way to copy a word.
        let start = change.min(done + LONGEST_PACKET);
        let length = 1 + (start + 1..start + LONGEST_PACKET).take_while(differs).count();
        let counts = [2 * (start - done) as u8, length as u8];
        packets.push([&counts, new[start..][..length].as_flattened()].concat());
        done = start + length;
    }
    packets
}

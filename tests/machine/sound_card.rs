//! The DMA controllers, the Sound Blaster, the FM chip's timers and the speaker, at their ports.

use mode13::guest::port;
use mode13::{Event, EventKind, Machine, Observer, Signal, SignalKind, SoundCard, Time};

const BUFFER: u32 = 0x2_0000;
const SINGLE: u8 = 0x49;
const AUTO: u8 = 0x59;
/// The time constant of 8,000 Hz.
const RATE_8000: [u8; 2] = [0x40, 131];

struct Rig(Machine);

/// What came out of the DAC and when IRQ 7 was raised, in microseconds.
#[derive(Debug, Default)]
struct Heard {
    samples: Vec<(u64, [i16; 2])>,
    irqs: Vec<u64>,
}

impl Heard {
    fn bytes(&self) -> Vec<u8> {
        self.samples.iter().map(|(_, [left, _])| (left >> 8) as u8 ^ 0x80).collect()
    }

    fn times(&self) -> Vec<u64> {
        self.samples.iter().map(|&(time, _)| time).collect()
    }
}

impl Rig {
    fn new(card: SoundCard) -> Rig {
        let mut rig = Rig(Machine::builder().sound(card).build());
        rig.0.write_bytes(BUFFER, &[1, 2, 3, 4, 5, 6, 7, 8]);
        rig.dsp(&[0xD1]).dsp(&RATE_8000).listen(0);
        rig
    }

    fn out(&mut self, writes: &[(u16, u8)]) -> &mut Rig {
        writes.iter().for_each(|&(port, value)| self.0.write_port(port, value));
        self
    }

    fn dsp(&mut self, bytes: &[u8]) -> &mut Rig {
        bytes.iter().for_each(|&byte| self.0.write_port(port::SB_WRITE, byte));
        self
    }

    fn dma(&mut self, mode: u8, offset: u16, length: u16) -> &mut Rig {
        let ([a, b], [c, d]) = (offset.to_le_bytes(), (length - 1).to_le_bytes());
        self.out(&[
            (0x0A, 5),
            (0x0C, 0),
            (0x0B, mode),
            (0x02, a),
            (0x02, b),
            (0x83, 2),
            (0x03, c),
            (0x03, d),
            (0x0A, 1),
        ])
    }

    fn acknowledge(&mut self) -> &mut Rig {
        self.0.read_port(port::SB_READ_STATUS);
        self
    }

    fn listen(&mut self, micros: u64) -> Heard {
        // A list that is not empty is a listener who has been there all along.
        let earlier = Signal { time: Time::ZERO, kind: SignalKind::Speaker(false) };
        let (mut signals, mut events) = (vec![earlier], Vec::<Event>::new());
        self.0
            .step_observed(
                Time::from_micros(micros),
                &mut vec![&mut signals as &mut dyn Observer, &mut events],
            )
            .unwrap();
        let when = |time: Time| time / Time::from_micros(1);
        let sample = |signal: Signal| match signal.kind {
            SignalKind::Dac { levels, .. } => Some((when(signal.time), levels)),
            _ => None,
        };
        let irqs =
            events.iter().filter(|event| event.kind == EventKind::IrqRaised(7)).map(|event| when(event.time));
        Heard { samples: signals.into_iter().filter_map(sample).collect(), irqs: irqs.collect() }
    }

    fn replies(&mut self) -> Vec<u8> {
        let machine = &mut self.0;
        std::iter::from_fn(|| {
            (machine.read_port(port::SB_READ_STATUS) & 0x80 != 0).then(|| machine.read_port(port::SB_READ))
        })
        .collect()
    }

    fn mixer(&mut self, register: u8) -> u8 {
        self.out(&[(port::SB_MIXER_INDEX, register)]).0.read_port(port::SB_MIXER_DATA)
    }
}

#[test]
fn a_reset_is_answered_after_20_us_and_each_card_has_its_version() {
    for (card, version) in [(SoundCard::Sb2, [2, 1]), (SoundCard::SbPro, [3, 2]), (SoundCard::Sb16, [4, 5])] {
        let mut rig = Rig::new(card);
        rig.out(&[(port::SB_RESET, 1), (port::SB_RESET, 0)]).listen(19);
        assert!(rig.replies().is_empty());
        rig.listen(1);
        assert_eq!(
            [rig.replies(), rig.dsp(&[0xE1]).replies(), rig.dsp(&[0xE0, 0x0F]).replies()],
            [&[0xAA][..], &version, &[0xF0]]
        );
    }
    assert_eq!(
        [port::SB_READ, port::FM_INDEX].map(|port| Rig::new(SoundCard::None).0.read_port(port)),
        [0xFF; 2]
    );
}

#[test]
fn a_late_handler_leaves_a_gap_between_single_cycle_blocks() {
    let mut rig = Rig::new(SoundCard::Sb2);
    let first = rig.dma(SINGLE, 0, 8).dsp(&[0x14, 3, 0]).listen(800);
    assert_eq!(
        (first.bytes(), first.times(), first.irqs),
        (vec![1, 2, 3, 4], vec![125, 250, 375, 500], vec![500])
    );
    let second = rig.acknowledge().dsp(&[0x14, 3, 0]).listen(5000);
    assert_eq!((second.bytes(), second.times()[0], second.irqs), (vec![5, 6, 7, 8], 925, vec![1300]));
}

#[test]
fn auto_init_has_no_gap_and_ends_on_request() {
    let mut rig = Rig::new(SoundCard::Sb2);
    let heard = rig.dma(AUTO, 0, 4).dsp(&[0x48, 1, 0, 0x1C]).listen(1100);
    assert_eq!(
        (heard.bytes(), heard.times()),
        (vec![1, 2, 3, 4, 1, 2, 3, 4], (1..=8).map(|n| 125 * n).collect())
    );
    assert_eq!(rig.dsp(&[0xDA]).listen(5000).bytes(), [1, 2]);
}

#[test]
fn each_sample_is_read_when_it_is_due_whether_or_not_anyone_listens() {
    let mut rig = Rig::new(SoundCard::Sb16);
    rig.dma(AUTO, 0, 8).dsp(&[0xC6, 0x00, 15, 0]);
    rig.0.step(Time::from_micros(400)).unwrap();
    rig.0.write_bytes(BUFFER, &[9; 5]);
    // A listener is first told the level that the DAC is holding.
    assert_eq!(rig.listen(750).bytes(), [3, 9, 9, 6, 7, 8, 9]);
}

#[test]
fn a_guests_write_during_a_step_is_too_late_for_samples_that_were_due() {
    let guest = |pc: &mut mode13::guest::Pc| {
        pc.work(20_000);
        pc.write(BUFFER, 0x0909_0909u32);
        pc.halt();
    };
    let mut rig = Rig(Machine::with_guest(guest));
    rig.0.write_bytes(BUFFER, &[1, 2, 3, 4]);
    assert_eq!(rig.dsp(&RATE_8000).dma(SINGLE, 0, 4).dsp(&[0x14, 3, 0]).listen(1000).bytes(), [1, 2, 9, 9]);
}

#[test]
fn the_dma_count_runs_down_and_terminal_count_masks_the_channel() {
    let mut rig = Rig::new(SoundCard::Sb16);
    let registers = |rig: &mut Rig| {
        rig.out(&[(0x0C, 0)]);
        [0x02, 0x02, 0x03, 0x03, 0x08].map(|port| rig.0.read_port(port))
    };
    rig.dma(SINGLE, 0x01FF, 300).dsp(&[0x14, 0xFF, 0x7F]).0.step(Time::from_micros(260)).unwrap();
    assert_eq!(registers(&mut rig), [0x01, 0x02, 0x29, 0x01, 0]);
    rig.0.step(Time::from_millis(100)).unwrap();
    assert_eq!(registers(&mut rig), [0x2B, 0x03, 0xFF, 0xFF, 0b0010]);
    assert_eq!((rig.0.read_port(0x08), rig.0.read_port(0x0F) & 2), (0, 2));
}

#[test]
fn the_address_wraps_inside_its_page_and_can_count_down() {
    let mut rig = Rig::new(SoundCard::Sb2);
    rig.0.write_bytes(BUFFER + 0xFFFF, &[50, 60]);
    assert_eq!(rig.dma(SINGLE, 0xFFFF, 3).dsp(&[0x14, 2, 0]).listen(1000).bytes(), [50, 1, 2]);
    assert_eq!(rig.dma(SINGLE | 0x20, 1, 3).dsp(&[0x14, 2, 0]).listen(1000).bytes(), [2, 1, 50]);
}

#[test]
fn a_masked_channel_and_a_pause_both_hold_the_transfer() {
    for (hold, go) in [((0x0A, 5), (0x0A, 1)), ((port::SB_WRITE, 0xD0), (port::SB_WRITE, 0xD4))] {
        let mut rig = Rig::new(SoundCard::SbPro);
        assert_eq!(rig.dma(SINGLE, 0, 4).dsp(&[0x14, 3, 0]).listen(250).bytes(), [1, 2]);
        let held = rig.out(&[hold]).listen(1000);
        assert!(held.samples.is_empty() && held.irqs.is_empty());
        let rest = rig.out(&[go]).listen(1000);
        assert_eq!((rest.bytes(), rest.irqs), (vec![3, 4], vec![1500]));
    }
}

#[test]
fn the_sb16_plays_signed_16_bit_stereo_from_dma_5() {
    let mut rig = Rig::new(SoundCard::Sb16);
    rig.0.write_bytes(0x3_0002, &[0x34, 0x12, 0xFF, 0xFF, 0x00, 0x80, 0x01, 0x00]);
    // Word 8001h of the 128K page that starts at 20000h.
    rig.out(&[
        (0xD8, 0),
        (0xD6, SINGLE),
        (0xC4, 0x01),
        (0xC4, 0x80),
        (0x8B, 3),
        (0xC6, 3),
        (0xC6, 0),
        (0xD4, 1),
    ]);
    let heard = rig.dsp(&[0x41, 0x27, 0x10, 0xB0, 0x30, 3, 0]).listen(1000);
    assert_eq!((heard.samples, heard.irqs), (vec![(100, [0x1234, -1]), (200, [-0x8000, 1])], vec![200]));
    assert_eq!(rig.acknowledge().mixer(0x82), 2);
    rig.0.read_port(port::SB_ACKNOWLEDGE_16);
    assert_eq!([0x82, 0x80, 0x81].map(|register| rig.mixer(register)), [0, 0x04, 0x22]);
}

#[test]
fn only_the_sb16_stops_for_an_irq_that_is_never_acknowledged() {
    for (card, samples) in [(SoundCard::SbPro, 40), (SoundCard::Sb16, 8)] {
        let mut rig = Rig::new(card);
        assert_eq!(rig.dma(AUTO, 0, 8).dsp(&[0x48, 3, 0, 0x1C]).listen(5000).samples.len(), samples);
        assert_eq!(rig.acknowledge().listen(250).bytes(), [1, 2]);
    }
}

#[test]
fn the_pros_stereo_takes_two_bytes_a_frame_and_high_speed_shuts_its_ears() {
    let mut rig = Rig::new(SoundCard::SbPro);
    rig.out(&[(port::SB_MIXER_INDEX, 0x0E), (port::SB_MIXER_DATA, 2)])
        .dma(AUTO, 0, 8)
        .dsp(&[0x40, 233, 0x48, 7, 0, 0x90, 0xD0]);
    assert_eq!(rig.listen(100).samples, [(46, [-127 << 8, -126 << 8]), (92, [-125 << 8, -124 << 8])]);
    assert_eq!(rig.0.read_port(port::SB_WRITE) & 0x80, 0x80);
    assert_eq!(rig.out(&[(port::SB_RESET, 1), (port::SB_RESET, 0)]).listen(1000).samples, [(100, [0, 0])]);
    // Without high speed the same time constant is more than the DSP can do.
    let slow = Rig::new(SoundCard::Sb2).dma(SINGLE, 0, 2).dsp(&[0x40, 233, 0x14, 1, 0]).listen(100);
    assert_eq!(slow.times(), [44, 88]);
}

#[test]
fn direct_output_is_silent_on_the_older_cards_until_the_speaker_is_on() {
    for (card, heard) in [(SoundCard::SbPro, 0x80), (SoundCard::Sb16, 0xC0)] {
        assert_eq!(Rig::new(card).dsp(&[0xD3, 0x10, 0xC0]).listen(1).bytes().last(), Some(&heard));
    }
}

#[test]
fn an_irq_can_be_forced_or_timed_by_silence() {
    let mut rig = Rig::new(SoundCard::Sb2);
    rig.listen(1);
    assert_eq!(rig.dsp(&[0xF2]).listen(1).irqs, [1]);
    assert_eq!(rig.acknowledge().dsp(&[0x80, 79, 0]).listen(20_000).irqs, [10_002]);
}

/// The samples are those that DOSBox 0.74 played for the same bytes. The 2-bit run stops short of the
/// smallest code at the largest step, for which DOSBox falls by 16 but rises by 6.
#[test]
fn adpcm_decodes_in_all_three_packings() {
    for (command, expected) in [
        (0x75, &[147, 152, 167, 197, 153, 173, 113, 101, 105, 103, 98, 107, 116, 119][..]),
        (
            0x77,
            &[
                145, 144, 146, 149, 146, 141, 136, 135, 135, 132, 127, 132, 133, 135, 135, 134, 135, 135,
                137, 137, 139,
            ],
        ),
        (0x17, &[144, 143, 146, 152, 164, 140, 188, 140, 92, 140]),
    ] {
        let mut rig = Rig::new(SoundCard::Sb2);
        rig.0.write_bytes(BUFFER, &[0x90, 0x35, 0x77, 0xD2, 0xF9, 0x08, 0xA4, 0x41]);
        let heard = rig.dma(SINGLE, 0, 8).dsp(&[command, 7, 0]).listen(10_000);
        assert_eq!(heard.bytes()[..=expected.len()], [&[0x90], expected].concat(), "command {command:X}h");
        assert_eq!(heard.irqs, [125 * heard.samples.len() as u64]);
    }
}

#[test]
fn the_mixer_chips_keep_their_volumes() {
    for (card, read_back, decibels) in [(SoundCard::SbPro, 0xDF, [8, 0]), (SoundCard::Sb16, 0xCE, [12, 4])] {
        let (mut rig, mut signals) = (Rig::new(card), Vec::<Signal>::new());
        rig.out(&[(port::SB_MIXER_INDEX, 0x04), (port::SB_MIXER_DATA, 0xCE)])
            .0
            .step_observed(Time::from_micros(1), &mut signals)
            .unwrap();
        assert_eq!(rig.mixer(0x04), read_back);
        assert!(signals.iter().any(|signal| signal.kind == SignalKind::Volume { dac: decibels, fm: [0, 0] }));
    }
    assert_eq!(Rig::new(SoundCard::Sb2).mixer(0x04), 0xFF);
}

#[test]
fn the_fm_timers_step_every_80_and_320_us() {
    for (card, low_bits) in [(SoundCard::Sb2, 0x06), (SoundCard::Sb16, 0x00)] {
        for (preset, control, micros, flags) in
            [(2, 0x21, 160, 0xC0), (3, 0x42, 640, 0xA0), (2, 0x41, 160, 0x00)]
        {
            let mut rig = Rig::new(card);
            rig.out(&[(0x388, preset), (0x389, 0xFE), (0x228, 4), (0x229, control)]).listen(micros - 1);
            assert_eq!(rig.0.read_port(0x388), low_bits);
            rig.listen(1);
            assert_eq!(rig.0.read_port(0x220), flags | low_bits);
            assert_eq!(rig.out(&[(0x389, 0x80)]).0.read_port(0x388), low_bits);
        }
    }
}

#[test]
fn the_speaker_follows_counter_2_through_a_pulse_of_any_width() {
    let (mut rig, mut signals) = (Rig::new(SoundCard::None), Vec::<Signal>::new());
    rig.out(&[(port::PIT_CONTROL, 0x90), (port::SYSTEM_CONTROL, 3)]);
    for width in [20, 60] {
        rig.out(&[(port::PIT_COUNTER_2, width)])
            .0
            .step_observed(Time::from_micros(100), &mut signals)
            .unwrap();
    }
    let edges: Vec<_> = signals
        .iter()
        .filter(|signal| signal.time > Time::ZERO)
        .map(|signal| (signal.time / Time::from_micros(1), signal.kind))
        .collect();
    assert_eq!(
        edges,
        [(17, true), (100, false), (150, true)].map(|(time, out)| (time, SignalKind::Speaker(out)))
    );
}

#[test]
fn a_new_block_size_counts_from_the_next_block() {
    let mut rig = Rig::new(SoundCard::Sb2);
    assert_eq!(rig.dma(AUTO, 0, 8).dsp(&[0x48, 1, 0, 0x1C, 0x48, 7, 0]).listen(300).irqs, [250]);
    assert_eq!(rig.acknowledge().listen(1000).irqs, [1250]);
}

#[test]
fn the_argument_of_a_missing_command_is_not_taken_for_a_command() {
    assert_eq!(Rig::new(SoundCard::SbPro).dsp(&[0x38, 0x90, 0xE2, 0x40, 0xE1]).replies(), [3, 2]);
}

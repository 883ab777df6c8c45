//! The mixer, the two ways of feeding the card, music, and the `mixer` demo.

use mode13::guest::{bda, vector};
use mode13::kit::sound::{
    Audio, Blaster, Listener, Method, Mixer, Play, Settings, Song, SongError, Sound, SoundError, Source,
    Track,
};
use mode13::kit::timer::Timer;
use mode13::{Event, EventKind, Key, Machine, Profile, Signal, SignalKind, SoundCard, Time, demos};

use crate::*;

fn steady(frames: usize) -> Sound {
    Sound::new(8000, 1, vec![10_000; frames]).unwrap()
}

fn mixed(mixer: &mut Mixer, frames: usize) -> Vec<[i16; 2]> {
    let mut output = vec![[0; 2]; frames];
    mixer.mix(8000, &mut output);
    output
}

fn without_fades(voices: usize) -> Mixer {
    let mut mixer = Mixer::new(voices);
    mixer.fades = false;
    mixer
}

#[test]
fn voices_add_up_with_volume_pan_pitch_and_loops() {
    let mut mixer = without_fades(8);
    let ramp = Sound::new(8000, 1, vec![0, 100, 200, 300]).unwrap();
    mixer.play(&ramp, Play { pan: -1.0, pitch: 0.5, looping: true, ..Play::default() });
    mixer.play(&ramp, Play { pan: 1.0, pitch: 2.0, volume: 0.5, ..Play::default() });
    mixer.play(&Sound::new(8000, 2, vec![1, 2]).unwrap(), Play::default());
    let expected =
        [[1, 2], [50, 100], [100, 0], [150, 0], [200, 0], [250, 0], [300, 0], [150, 0], [0, 0], [50, 0]];
    assert_eq!((mixed(&mut mixer, 10), mixer.active()), (expected.into(), 1));
    (0..7).for_each(|_| _ = mixer.play(&steady(9), Play::default()));
    assert_eq!(mixed(&mut mixer, 1), [[i16::MAX; 2]]);
}

#[test]
fn with_fades_no_start_end_stop_or_stolen_voice_makes_a_step() {
    for (fades, largest_step) in [(true, 250), (false, 10_000)] {
        let (mut mixer, mut output) = (Mixer::new(1), vec![[0; 2]]);
        mixer.fades = fades;
        mixer.play(&steady(200), Play::default());
        output.extend(mixed(&mut mixer, 300));
        for volume in [1.0, 0.25] {
            mixer.play(&steady(10), Play { looping: true, volume, ..Play::default() });
            output.extend(mixed(&mut mixer, 100));
        }
        let voice = mixer.play(&steady(1000), Play::default());
        output.extend(mixed(&mut mixer, 100));
        mixer.stop(voice);
        output.extend(mixed(&mut mixer, 100));
        let step = output.windows(2).map(|pair| pair[0][0].abs_diff(pair[1][0])).max().unwrap();
        assert_near(step.into(), largest_step.into(), 1.0);
        assert_eq!((output.last(), mixer.active()), (Some(&[0; 2]), 0));
    }
}

#[test]
fn fewer_voices_drop_the_oldest_and_keep_a_loop() {
    let mut mixer = without_fades(99);
    let voices: Vec<_> = (0..32)
        .map(|number| mixer.play(&steady(99), Play { looping: number == 0, ..Play::default() }))
        .collect();
    assert_eq!((mixer.voices(), mixer.active()), (32, 32));
    mixer.set_voices(3);
    assert_eq!(
        (0..32).filter(|&number| mixer.progress(voices[number]).is_some()).collect::<Vec<_>>(),
        [0, 30, 31]
    );
}

#[test]
fn a_source_is_quieter_from_behind_and_a_moving_ear_has_its_own_doppler() {
    let ear = Listener { velocity: [0.0, 0.0, 34.3], ..Listener::default() };
    let facing = |z| {
        ear.hears(
            &Source { position: [0.0, 0.0, 2.0], direction: [0.0, 0.0, z], ..Source::default() },
            Play::default(),
        )
    };
    assert_eq!((facing(-1.0).volume, facing(1.0).volume, facing(1.0).pan), (0.5, 0.125, 0.0));
    assert_near(facing(1.0).pitch.into(), 1.1, 1e-6);
}

/// A machine that plays a slow ramp for ever.
fn playing(profile: Profile, card: SoundCard, settings: Settings, voices: usize) -> Machine {
    let guest = move |pc: &mut mode13::guest::Pc| {
        let (card, timer) = (Blaster::detect(pc).unwrap(), Timer::install(pc));
        let audio = Audio::start(pc, card, timer, settings);
        let ramp = Sound::new(audio.format(pc).rate, 1, (0..30_000).collect()).unwrap();
        pc[audio.mixer].set_voices(voices);
        for voice in 0..voices {
            pc[audio.mixer]
                .play(&ramp, Play { looping: true, volume: (voice == 0).into(), ..Play::default() });
        }
        pc.wait_until(|_| false);
    };
    let mut machine = Machine::builder().profile(profile).sound(card).guest(guest).build();
    machine.step(Time::from_millis(100)).unwrap();
    machine
}

fn dac(machine: &mut Machine, time: Time) -> Vec<(Time, i16)> {
    let mut signals: Vec<Signal> = Vec::new();
    machine.step_observed(time, &mut signals).unwrap();
    let sample = |signal: Signal| {
        if let SignalKind::Dac { levels, .. } = signal.kind { Some((signal.time, levels[0])) } else { None }
    };
    signals.into_iter().filter_map(sample).skip(1).collect()
}

#[test]
fn at_8000_hz_blocks_of_100_take_80_interrupts_a_second_and_single_samples_8000() {
    for card in [SoundCard::Sb2, SoundCard::Sb16] {
        for (method, vector, expected) in
            [(Method::Block, vector::SOUND, 800.0), (Method::Timer, vector::TIMER, 80_000.0)]
        {
            let mut machine =
                playing(Profile::I386DX_33, card, Settings { method, rate: 8000, block: 100 }, 1);
            let (mut events, ticks) = (Vec::<Event>::new(), machine.peek::<u32>(bda::TICKS));
            machine.step_observed(Time::from_secs(10), &mut events).unwrap();
            assert_near(
                events.iter().filter(|event| event.kind == EventKind::Interrupt(vector)).count() as f64,
                expected,
                1.0,
            );
            assert_near((machine.peek::<u32>(bda::TICKS) - ticks).into(), 182.065, 1.0);
        }
    }
}

#[test]
fn block_mixing_plays_every_sample_once_unless_the_mixer_is_late() {
    let settings = Settings { method: Method::Block, rate: 40_000, block: 100 };
    let out_of_order = |profile| {
        let samples = dac(&mut playing(profile, SoundCard::Sb16, settings, 32), Time::from_millis(400));
        assert!(samples.windows(2).all(|pair| pair[1].0 - pair[0].0 == Time::from_micros(25)));
        samples.windows(2).filter(|pair| pair[1].1 != pair[0].1 + 1).count()
    };
    assert_eq!(out_of_order(Profile::I486DX2_66), 0);
    assert!(out_of_order(Profile::I386SX_16) > 50);
}

fn demo(profile: Profile, args: &str) -> Machine {
    Machine::builder().profile(profile).guest(demos::mixer::main).args(args.split_whitespace()).build()
}

/// The first number on the line of the demo's screen that has this label.
fn shown(machine: &mut Machine, label: &str) -> f64 {
    let text = machine.screen_text();
    let line = text.lines().find(|line| line.contains(label)).unwrap();
    line.split([' ', '%']).find_map(|word| word.parse().ok()).unwrap()
}

#[test]
fn the_demo_shows_the_interrupt_rate_and_the_true_share_of_the_cpu() {
    let mut machine = demo(Profile::I386DX_33, "--rate 8000 --block=100");
    for (key, rate) in [(Key::X, 80.0), (Key::M, 8000.0)] {
        machine.tap(key);
        machine.step(Time::from_millis(1500)).unwrap();
        let (mut events, mut depth, mut since, mut in_handlers) =
            (Vec::<Event>::new(), 0, Time::ZERO, Time::ZERO);
        machine.step_observed(Time::from_secs(2), &mut events).unwrap();
        for event in events {
            match event.kind {
                EventKind::Interrupt(_) => {
                    (since, depth) = (if depth == 0 { event.time } else { since }, depth + 1)
                }
                EventKind::InterruptReturn(_) if depth > 0 => {
                    depth -= 1;
                    in_handlers += if depth == 0 { event.time - since } else { Time::ZERO };
                }
                _ => {}
            }
        }
        assert_near(shown(&mut machine, "Interrupts"), rate, 1.5);
        assert_near(shown(&mut machine, "CPU"), 50.0 * in_handlers.as_secs_f64(), 1.0);
    }
}

#[test]
fn a_swamped_demo_says_so_and_still_hears_its_keys_and_cleans_up() {
    // At 44,100 Hz the timer's interrupts alone leave this machine almost no time to draw.
    for (method, rate) in [("block", 44_100), ("timer", 22_050)] {
        let mut machine = demo(Profile::I386SX_16, &format!("--rate {rate} --voices 32 --method {method}"));
        machine.step_until_text(Time::from_secs(20), "missing some").unwrap();
        machine.tap(Key::Q);
        assert_eq!(machine.step_until_exit(Time::from_secs(10)).unwrap(), 0);
        let mut events: Vec<Event> = Vec::new();
        machine.step_observed(Time::from_secs(1), &mut events).unwrap();
        assert_near(
            events.iter().filter(|event| matches!(event.kind, EventKind::IrqRaised(_))).count() as f64,
            18.5,
            0.5,
        );
    }
}

#[test]
fn a_song_names_the_word_that_is_no_note() {
    let song = |notes| Song::new(8, &[Track { instrument: Default::default(), notes }]).map(drop);
    assert_eq!((song("C4 . | - f#3 Bb2"), song("C4 H2")), (Ok(()), Err(SongError::Note("H2".into()))));
}

fn voc(blocks: &[(u8, &[u8])]) -> Vec<u8> {
    let block = |&(kind, data): &(u8, &[u8])| [&[kind, data.len() as u8, 0, 0], data].concat();
    [
        b"Creative Voice File\x1a\x1a\x00\x0a\x01\x29\x11".to_vec(),
        blocks.iter().flat_map(block).collect(),
        vec![0],
    ]
    .concat()
}

#[test]
fn voc_blocks_of_every_kind_decode() {
    let decoded =
        |file| Sound::decode(file).map(|sound| (sound.rate(), sound.channels(), sound.samples().to_vec()));
    let pieces =
        voc(&[(5, b"hi\0"), (3, &[0, 0, 131]), (1, &[131, 0, 0x81]), (3, &[1, 0, 131]), (2, &[0x7F])]);
    assert_eq!(decoded(pieces.clone()), Ok((8000, 1, vec![0, 256, 0, 0, -256])));
    assert_eq!(
        decoded(voc(&[(8, &[0x00, 0xE7, 0, 1]), (1, &[0, 0, 0x80, 0x82])])),
        Ok((20_000, 2, vec![0, 512]))
    );
    assert_eq!(decoded(voc(&[(1, &[131, 1, 0x90, 0x35])])), Ok((8000, 1, vec![16 << 8, 19 << 8, 24 << 8])));
    let mut wide = voc(&[(9, &[0x44, 0xAC, 0, 0, 16, 1, 4, 0, 0, 0, 0, 0, 1, 0, 2, 0, 3, 0, 4, 0, 5, 0])]);
    assert_eq!(decoded(wide.clone()), Ok((44_100, 1, vec![1, 2, 3, 4, 5])));
    // As SoX writes it.
    wide[27] -= 8;
    assert_eq!(decoded(wide), Ok((44_100, 1, vec![1, 2, 3, 4, 5])));

    let repeated =
        |count: &[u8]| voc(&[(1, &[131, 0, 0x82]), (6, count), (2, &[0x81]), (3, &[0, 0, 131]), (7, &[])]);
    assert_eq!(decoded(repeated(&[2, 0])), Ok((8000, 1, vec![512, 256, 0, 256, 0, 256, 0])));
    assert_eq!(decoded(repeated(&[0xFF, 0xFF])), Ok((8000, 1, vec![512, 256, 0])));
    let mut padded = voc(&[(10, b"new"), (1, &[131, 0, 0x81])]);
    padded.splice(padded.len() - 1.., [0x1A; 9]);
    assert_eq!(decoded(padded), Ok((8000, 1, vec![256])));

    assert_eq!(decoded(pieces[..pieces.len() - 2].to_vec()), Err(SoundError::CutOff));
    assert!(matches!(decoded(voc(&[(1, &[131, 9, 0])])), Err(SoundError::Unsupported(_))));
    let ages = (3, &[0xFF, 0xFF, 0][..]);
    assert_eq!(
        decoded(voc(&[&[ages; 100][..], &[(1, &[255, 0, 0][..])]].concat())),
        Err(SoundError::TooLong)
    );
}

#[test]
fn a_quiet_voice_takes_as_long_to_fade_as_a_loud_one() {
    for volume in [1.0, 0.1] {
        let mut mixer = Mixer::new(1);
        mixer.play(&steady(1000), Play { volume, ..Play::default() });
        assert_near(mixed(&mut mixer, 20)[19][0].into(), 5000.0 * f64::from(volume), 1.0);
    }
}

#[test]
fn stopped_audio_keeps_no_sound() {
    let mut machine = Machine::with_guest(|pc| {
        let (card, timer) = (Blaster::detect(pc).unwrap(), Timer::install(pc));
        let audio = Audio::start(pc, card, timer, Settings::default());
        let mixer = audio.mixer;
        pc[mixer].play(&steady(1000), Play { looping: true, ..Play::default() });
        audio.stop(pc);
        assert_eq!(pc[mixer].active(), 0);
    });
    assert_eq!(machine.step_until_exit(Time::from_secs(1)).unwrap(), 0);
}

#[test]
fn things_can_be_stopped_in_any_order() {
    let mut machine = Machine::with_guest(|pc| {
        let (card, timer) = (Blaster::detect(pc).unwrap(), Timer::install(pc));
        let audio = Audio::start(pc, card, timer, Settings { method: Method::Timer, ..Settings::default() });
        let routine = timer.every(pc, 100, move |pc| timer.remove(pc));
        pc.wait_until(|pc| !timer.is_calling(pc, routine));
        timer.cancel(pc, routine);
        audio.stop(pc);
    });
    assert_eq!(machine.step_until_exit(Time::from_secs(1)).unwrap(), 0);
}

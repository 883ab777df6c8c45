//! A click is a jump in the DAC's level that the sound itself does not have.

use super::findings::{Findings, Table, Verdict};
use super::{Experiment, measure, start};
use crate::guest::{Pc, port, vector};
use crate::kit::clock;
use crate::kit::sound::{Audio, Blaster, Format, Play, Settings, Sound};
use crate::kit::timer::Timer;
use crate::lab::meter::Stream;
use crate::lab::millis;
use crate::lab::plot::{Plot, Style};
use crate::{Error, Machine, Profile, Signal, SignalKind, Time};

pub const EXPERIMENT: Experiment = Experiment {
    name: "clicks",
    claim: "Single-cycle DMA leaves a gap after each block, which clicks if the DAC falls to zero. Auto-init leaves none. \
            A sound that starts or ends away from zero clicks unless it fades.",
    run,
};

const FORMAT: Format = Format { rate: 8000, stereo: false, wide: false };
const BLOCK: usize = 250;
/// What the handler does before it starts the next block.
const HANDLER_CLOCKS: u64 = 1000;
const LEAVE_AUTO_INIT: u8 = 0xDA;
const PLAY_ONE_BLOCK: [u8; 3] = [0x14, BLOCK as u8 - 1, 0];

/// A tone at 80% of full level. It is at its peak as it starts and ends, and between blocks.
fn tone() -> Sound {
    Sound::from_fn(FORMAT.rate, 0.0625, |time| 0.8 * libm::cosf(std::f32::consts::TAU * 160.0 * time))
}

fn stream(pc: &mut Pc, single_cycle: bool) {
    let Some(card) = Blaster::detect(pc) else { return };
    let mut bytes = Vec::new();
    FORMAT.encode(&tone().samples().iter().map(|&sample| [sample; 2]).collect::<Vec<_>>(), &mut bytes);
    pc.write_bytes(Audio::BUFFER, &bytes);
    pc.hook(vector::SOUND, move |pc, _| {
        pc.work(HANDLER_CLOCKS);
        card.acknowledge(pc, FORMAT);
        if single_cycle {
            PLAY_ONE_BLOCK.into_iter().for_each(|byte| pc.write_port(port::SB_WRITE, byte));
        }
        pc.write_port(port::PIC1_COMMAND, port::END_OF_INTERRUPT);
    });
    let masks = pc.read_port(port::PIC1_DATA);
    pc.write_port(port::PIC1_DATA, masks & 0x7F);
    card.start_blocks(pc, FORMAT, Audio::BUFFER, BLOCK);
    if single_cycle {
        pc.write_port(port::SB_WRITE, LEAVE_AUTO_INIT);
    }
}

fn beeps(pc: &mut Pc, fades: bool) {
    let Some(card) = Blaster::detect(pc) else { return };
    let timer = Timer::install(pc);
    let audio = Audio::start(pc, card, timer, Settings { rate: FORMAT.rate, ..Settings::default() });
    pc[audio.mixer].fades = fades;
    loop {
        pc[audio.mixer].play(&tone(), Play::default());
        clock::delay(pc, 3);
    }
}

/// Milliseconds, and percent of full level.
type Wave = Vec<(f64, f64)>;

/// What comes out of our DAC, which holds its level in a gap, and of one that falls to zero.
fn waves(machine: &mut Machine) -> Result<[Wave; 2], Error> {
    let mut signals: Vec<Signal> = Vec::new();
    machine.step_observed(Time::from_millis(400), &mut signals)?;
    let (mut stream, mut held, mut fallen) = (Stream::default(), Wave::new(), Wave::new());
    for signal in &signals {
        let SignalKind::Dac { levels: [level, _], .. } = signal.kind else { continue };
        fallen.extend(stream.hear(signal).map(|run| (millis(run.end), 0.0)));
        [&mut held, &mut fallen]
            .into_iter()
            .for_each(|wave| wave.push((millis(signal.time), f64::from(level) / 327.68)));
    }
    Ok([held, fallen])
}

fn jumps(wave: &Wave) -> impl Iterator<Item = f64> {
    wave.windows(2).map(|pair| (pair[1].1 - pair[0].1).abs())
}

/// A few milliseconds round the first rise from zero after the wave's start.
fn onset(wave: &Wave) -> Wave {
    let rise = wave.windows(3).skip(50).find(|it| it[0].1 >= 0.0 && it[1].1 == 0.0 && it[2].1 > 0.0);
    let start = rise.map_or(0.0, |it| it[1].0 - 2.0);
    wave.iter()
        .map(|&(time, level)| (time - start, level))
        .filter(|(time, _)| (0.0..14.0).contains(time))
        .collect()
}

fn run() -> Result<Findings, Error> {
    let methods = [
        ("single-cycle", (|pc| stream(pc, true)) as fn(&mut Pc)),
        ("auto-init", |pc| stream(pc, false)),
        ("no fades", |pc| beeps(pc, false)),
        ("fades", |pc| beeps(pc, true)),
    ];
    let mut table = Table::new(&["machine", "method", "DAC", "gap in µs", "largest jump in %"]);
    let mut series = Vec::new();
    for profile in Profile::ALL {
        for (method, guest) in methods {
            let mut machine = start(profile, guest)?;
            let gap = 1e3 * measure(&mut machine, 200)?.sound.gaps.median_ms;
            for (dac, wave) in ["holds", "falls"].into_iter().zip(waves(&mut machine)?) {
                table.add(&[&profile, &method, &dac], &[gap, jumps(&wave).fold(0.0, f64::max)]);
                if profile == Profile::I386SX_16 && dac == "falls" && method != "auto-init" {
                    series.push((method.into(), onset(&wave)));
                }
            }
        }
    }
    let lines: [&[&str]; 5] = [
        &["auto-init", "falls"],
        &["single-cycle", "holds"],
        &["single-cycle", "falls"],
        &["no fades", "holds"],
        &["fades", "holds"],
    ];
    let [own, held, fallen, abrupt, faded] = lines.map(|names| table.most(names, "largest jump in %"));
    let (gaps, auto_gap) =
        (table.range(&["single-cycle"], "gap in µs"), table.most(&["auto-init"], "gap in µs"));
    Ok(Findings {
        result: format!(
            "Auto-init leaves gaps of {auto_gap:.0} µs, and the tone's own steps reach {own:.0}% of full level. Single-cycle \
             leaves {:.0} to {:.0} µs: a DAC that holds still jumps {held:.0}%, and one that falls to zero {fallen:.0}%. A sound \
             jumps {abrupt:.0}% at its ends without fades, and {faded:.0}% with them.",
            gaps.0, gaps.1
        ),
        verdict: Verdict::of(&[auto_gap == 0.0, gaps.0 > 0.0, fallen > 2.0 * own, abrupt > 2.0 * faded]),
        plot: Plot {
            title: "A gap on a DAC that falls to zero, and the start of a sound".into(),
            axes: ["ms", "% of full level"],
            series,
            style: Style::Lines,
        },
        table,
    })
}

//! Eight voices, mixed a sample at a time or a block at a time.

use super::findings::{Findings, Table, Verdict};
use super::{Experiment, measure, start};
use crate::guest::Pc;
use crate::kit::sound::{Audio, Blaster, Method, Play, Settings, Sound};
use crate::kit::timer::Timer;
use crate::{Error, Profile};

pub const EXPERIMENT: Experiment = Experiment {
    name: "mixing",
    claim: "At 8 kHz, mixing from the timer takes 8,000 interrupts a second, and blocks of 100 take 80. At 44 kHz the \
            timer's way takes nearly all of a plain 486. Below 30 blocks a second, sound falls behind 12-frame animation.",
    run,
};

const ANIMATION_FRAME_MS: f64 = 1000.0 / 12.0;

fn play(pc: &mut Pc, settings: Settings) {
    let Some(card) = Blaster::detect(pc) else { return };
    let timer = Timer::install(pc);
    let audio = Audio::start(pc, card, timer, settings);
    let hum = Sound::from_fn(8000, 0.1, |time| libm::sinf(std::f32::consts::TAU * 200.0 * time) / 8.0);
    for _ in 0..8 {
        pc[audio.mixer].play(&hum, Play { looping: true, ..Play::default() });
    }
}

fn run() -> Result<Findings, Error> {
    let mut table =
        Table::new(&["machine", "method", "kHz", "interrupts a second", "% of the CPU", "worst delay in ms"]);
    let mut add = |profile: Profile, method, rate: u32, block| -> Result<(), Error> {
        let stats = measure(&mut start(profile, move |pc| play(pc, Settings { method, rate, block }))?, 250)?;
        let (name, irq) = match method {
            Method::Timer => ("timer".into(), 0),
            Method::Block => (format!("blocks of {block}"), 7),
        };
        let interrupts = stats.irq(irq).map_or(0.0, |irq| irq.per_second);
        // A sound waits for the next mixing, and then for its turn: in the buffer, or at the next interrupt.
        let interval = 1e3 / interrupts;
        let delay = interval + if method == Method::Block { stats.sound.latency.min_ms } else { interval };
        table.add(
            &[&profile, &name],
            &[f64::from(rate) / 1e3, interrupts, 100.0 * stats.time.interrupts, delay],
        );
        Ok(())
    };
    for profile in Profile::ALL {
        for method in [Method::Timer, Method::Block] {
            [8000, 11_025, 22_050, 44_100]
                .into_iter()
                .try_for_each(|rate| add(profile, method, rate, 100))?;
        }
    }
    [267, 400].into_iter().try_for_each(|block| add(Profile::I486DX_33, Method::Block, 8000, block))?;

    let plain = |method, heading| table.column(&["486dx-33", method], heading);
    let [timer, blocks] = ["timer", "blocks of 100"].map(|method| plain(method, "interrupts a second")[0]);
    let [timer_cpu, blocks_cpu] = ["timer", "blocks of 100"].map(|method| plain(method, "% of the CPU")[3]);
    let [at_30, at_20] =
        ["blocks of 267", "blocks of 400"].map(|method| plain(method, "worst delay in ms")[0]);
    Ok(Findings {
        result: format!(
            "At 8 kHz there are {timer:.0} and {blocks:.0} interrupts a second. At 44 kHz eight voices take {timer_cpu:.0}% \
             of a 486DX-33 from the timer, and {blocks_cpu:.0}% in blocks. A sound can start {at_30:.0} ms late at 30 blocks \
             a second and {at_20:.0} ms late at 20, where a frame of the animation lasts {ANIMATION_FRAME_MS:.0} ms."
        ),
        verdict: Verdict::of(&[
            (timer / blocks - 100.0).abs() < 1.0,
            timer_cpu > 80.0,
            (at_30..at_20).contains(&ANIMATION_FRAME_MS),
        ]),
        plot: table.plot(
            "What eight voices cost",
            &[
                &["486dx-33", "timer"],
                &["486dx-33", "blocks of 100"],
                &["486dx2-66", "timer"],
                &["486dx2-66", "blocks of 100"],
            ],
            "kHz",
            "% of the CPU",
        ),
        table,
    })
}

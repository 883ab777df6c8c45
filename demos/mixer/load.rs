//! Measuring what the interrupts take, as a program of the period had to: by how much longer a fixed
//! job lasts than it does with interrupts off.

use mode13::guest::{Pc, Shared, port};
use mode13::kit::timer::{self, Timer};

const PIT_HZ: u64 = timer::PIT_HZ as u64;
/// Counter 2, both bytes, rate generator.
const FREE_RUNNING: u8 = 0xB4;
const LATCH: u8 = 0x80;
const GATE_ONLY: u8 = 0x01;

const JOB_CLOCKS: u64 = 8000;
/// 6 ms of each frame go on the job.
const SHIFT: u64 = PIT_HZ * 6 / 1000;

#[derive(Clone, Copy)]
pub struct Reading {
    pub interrupts_a_second: f64,
    /// From 0 to 1.
    pub cpu_share: f64,
}

/// Counter 2 of the 8254: its last count, and all the clocks that it has counted.
#[derive(Clone, Copy)]
struct Stopwatch(Shared<(u16, u64)>);

impl Stopwatch {
    fn start(pc: &mut Pc, timer: Timer) -> Stopwatch {
        pc.write_port(port::SYSTEM_CONTROL, GATE_ONLY);
        pc.write_port(port::PIT_CONTROL, FREE_RUNNING);
        [0, 0].into_iter().for_each(|byte| pc.write_port(port::PIT_COUNTER_2, byte));
        let stopwatch = Stopwatch(pc.share((0, 0)));
        // The counter goes round in 55 ms, and a swamped main line can be away for longer.
        timer.every(pc, 32, move |pc| _ = stopwatch.read(pc));
        stopwatch
    }

    fn read(self, pc: &mut Pc) -> u64 {
        pc.without_interrupts(|pc| {
            pc.write_port(port::PIT_CONTROL, LATCH);
            let count = u16::from_le_bytes([(); 2].map(|()| pc.read_port(port::PIT_COUNTER_2)));
            let (before, clocks) = pc[self.0];
            pc[self.0] = (count, clocks + u64::from(before.wrapping_sub(count)));
            pc[self.0].1
        })
    }

    /// Does the job over and over for a while. Returns how often, and how long that took.
    fn work_a_shift(self, pc: &mut Pc) -> (u64, u64) {
        let (start, mut jobs) = (self.read(pc), 0);
        loop {
            pc.work(JOB_CLOCKS);
            jobs += 1;
            if let time @ SHIFT.. = self.read(pc) - start {
                return (jobs, time);
            }
        }
    }
}

pub struct Meter {
    stopwatch: Stopwatch,
    /// What the job takes when nothing interrupts it.
    job_time: f64,
    /// The time and the interrupts when this reading began.
    began: Option<(u64, u64)>,
    jobs: u64,
    time_on_jobs: u64,
}

impl Meter {
    pub fn calibrate(pc: &mut Pc, timer: Timer) -> Meter {
        let stopwatch = Stopwatch::start(pc, timer);
        let (jobs, time) = pc.without_interrupts(|pc| stopwatch.work_a_shift(pc));
        Meter { stopwatch, job_time: time as f64 / jobs as f64, began: None, jobs: 0, time_on_jobs: 0 }
    }

    pub fn restart(&mut self) {
        self.began = None;
    }

    /// Call it once a frame, with the number of interrupts so far. It has a reading every second.
    pub fn measure(&mut self, pc: &mut Pc, interrupts: u64) -> Option<Reading> {
        let now = self.stopwatch.read(pc);
        let reading = self.began.filter(|&(then, _)| now - then >= PIT_HZ).map(|(then, before)| Reading {
            interrupts_a_second: ((interrupts - before) * PIT_HZ) as f64 / (now - then) as f64,
            cpu_share: (1.0 - self.job_time * self.jobs as f64 / self.time_on_jobs as f64).max(0.0),
        });
        if reading.is_some() || self.began.is_none() {
            (self.began, self.jobs, self.time_on_jobs) = (Some((now, interrupts)), 0, 0);
        }
        let (jobs, time) = self.stopwatch.work_a_shift(pc);
        (self.jobs, self.time_on_jobs) = (self.jobs + jobs, self.time_on_jobs + time);
        reading
    }
}

//! `mode13 list` and `mode13 info`.

use std::io::{self, Write};

use mode13::{Profile, demos};

use crate::failure::Failure;
use crate::saves::data_dir;

const HARDWARE: &str = "\
Hardware
  CPU        486 in real mode, with its x87
  video      VGA with 256K; BIOS modes 0-6, Dh, Eh and 10h-13h, and whatever its registers allow
  timers     8254 at 1,193,182 Hz, MC146818 real-time clock
  interrupts two 8259s
  keyboard   101 keys on an 8042
  sound      Sound Blaster 2.0, Pro or 16 at 220h, IRQ 7, DMA 1 and 5; OPL2 or OPL3; two 8237s; speaker
  mouse      three buttons and a wheel, through INT 33h
  ports      a game port, and an MPU-401 with no synthesiser
  memory     640K, 7 MB of EMS and 7.9 MB of XMS
  BIOS       INT 10h, 11h, 12h, 15h, 16h and 1Ah
  DOS        version 5.0, with the program's folder as drive C:";

pub fn print(text: &str) -> Result<u8, Failure> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Failure::cannot_go_on(error)),
        _ => Ok(0),
    }
}

pub fn list() -> String {
    demos::ALL.iter().map(|demo| format!("{:<8}{}\n", demo.name, demo.summary)).collect()
}

pub fn info() -> String {
    let machine = |profile: Profile| {
        let default = if profile == Profile::default() { " (the default)" } else { "" };
        format!(
            "  {:<10} {:>5.1} MHz, {} video{default}\n",
            profile.name(),
            profile.mhz(),
            profile.video_bus()
        )
    };
    #[cfg(feature = "window")]
    let (display, sound) = (mode13::window::describe_display(), mode13::window::describe_sound());
    #[cfg(not(feature = "window"))]
    let [display, sound] = ["none (this build has no window)"; 2];
    let engine = if mode13::Compiling::is_possible() { "compiled when hot" } else { "interpreted" };
    let saves =
        data_dir().map_or("nowhere: there is no home folder".into(), |path| path.display().to_string());
    format!(
        "mode13 {}\n\nMachines\n{}\n{HARDWARE}\n\nHost\n  system     {} on {}\n  x86 code   {engine}\n  display    {display}\n  sound      {sound}\n  saves      {saves}\n",
        env!("CARGO_PKG_VERSION"),
        Profile::ALL.map(machine).concat(),
        std::env::consts::OS,
        std::env::consts::ARCH,
    )
}

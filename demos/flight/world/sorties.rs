//! The four sorties. Places are metres along x and z, and what is built there goes on the nearest good ground.

use super::enemy::Kind::{self, *};
use super::land::CROWN;

pub type Place = [f64; 2];

pub struct Sortie {
    pub name: &'static str,
    pub briefing: [&'static str; 4],
    /// What the light of that time of day multiplies red, green and blue by.
    pub light: [f32; 3],
    pub start: Place,
    pub targets: &'static [(Kind, Place)],
    pub guards: &'static [(Kind, Place)],
    /// The aircraft that come, in order, and how many of them are up at once.
    pub flights: &'static [Kind],
    pub airborne: usize,
    /// Each second under this earns a bonus.
    pub par_seconds: u32,
}

#[rustfmt::skip]
pub const SORTIES: [Sortie; 4] = [
    Sortie {
        name: "EYES",
        briefing: [
            "The Warden sees by four radars on",
            "Gannet Island. Put them out.",
            "One missile is not enough, so follow",
            "it up with the gun, or with another.",
        ],
        light: [1.02, 0.99, 0.97],
        start: [900.0, 300.0],
        targets: &[(Radar, [2100.0, 2000.0]), (Radar, [4100.0, 1800.0]), (Radar, [3700.0, 3600.0]), (Radar, [2000.0, 3800.0])],
        guards: &[(Flak, [3900.0, 3300.0]), (Flak, [2300.0, 4000.0])],
        flights: &[Drone, Drone, Drone, Drone],
        airborne: 1,
        par_seconds: 150,
    },
    Sortie {
        name: "THIRST",
        briefing: [
            "Its drones drink from the tanks on",
            "Long Skua, and gunboats guard them.",
            "Burn the fuel and sink the boats.",
            "Flak leads you: do not fly straight.",
        ],
        light: [1.0, 1.0, 1.0],
        start: [4600.0, 4100.0],
        targets: &[
            (Ship, [6000.0, 4300.0]), (Ship, [9300.0, 2500.0]),
            (Tanks, [6400.0, 2400.0]), (Tanks, [7300.0, 1700.0]), (Tanks, [7700.0, 4500.0]), (Tanks, [8700.0, 3600.0]),
        ],
        guards: &[(Flak, [6800.0, 1900.0]), (Flak, [8300.0, 4600.0]), (Flak, [7700.0, 3100.0])],
        flights: &[Drone, Drone, Drone, Drone, Drone, Hunter],
        airborne: 2,
        par_seconds: 210,
    },
    Sortie {
        name: "TEETH",
        briefing: [
            "Five launchers on the Fulmars close",
            "the sky. They cannot see you below",
            "70 metres. If one fires, turn hard",
            "just before its missile arrives.",
        ],
        light: [1.06, 0.8, 0.64],
        start: [5600.0, 4500.0],
        targets: &[
            (Launcher, [3300.0, 6500.0]), (Launcher, [1700.0, 6200.0]), (Launcher, [1800.0, 7900.0]),
            (Launcher, [3500.0, 8900.0]), (Launcher, [4500.0, 7800.0]),
        ],
        guards: &[(Flak, [2400.0, 6000.0]), (Flak, [2800.0, 8300.0]), (Radar, [2400.0, 7000.0]), (Ship, [4700.0, 6100.0])],
        flights: &[Drone, Hunter, Drone, Drone, Hunter, Drone],
        airborne: 2,
        par_seconds: 210,
    },
    Sortie {
        name: "HEART",
        briefing: [
            "The Warden sits in the crater of the",
            "Crown, behind a shield. Break the",
            "three pylons that feed it, and then",
            "break the Warden. Then come home.",
        ],
        light: [0.74, 0.72, 0.94],
        start: [4800.0, 4300.0],
        targets: &[(Pylon, [7040.0, 7200.0]), (Pylon, [8000.0, 7200.0]), (Pylon, [7520.0, 8000.0]), (Core, CROWN)],
        guards: &[(Flak, [6200.0, 6500.0]), (Flak, [8900.0, 8300.0]), (Launcher, [8700.0, 6300.0]), (Flak, [6400.0, 8700.0])],
        flights: &[Hunter, Drone, Drone, Hunter, Drone, Drone, Hunter, Drone],
        airborne: 2,
        par_seconds: 240,
    },
];

//! The stick on tape, for the attract mode: four bytes a step.

use super::world::airframe::Stick;

/// The start of the first sortie. `flight --autopilot --tape` makes such a file.
const ATTRACT: &[u8] = include_bytes!("attract.tap");
pub const FILE: &str = "ATTRACT.TAP";

pub fn encode(Stick { right, up, throttle, gun, missile }: Stick) -> [u8; 4] {
    [right as u8, up as u8, throttle as u8, u8::from(gun) | u8::from(missile) << 1]
}

pub fn attract() -> impl Iterator<Item = Stick> {
    ATTRACT.as_chunks().0.iter().map(|&[right, up, throttle, buttons]| Stick {
        right: right as i8,
        up: up as i8,
        throttle: throttle as i8,
        gun: buttons & 1 != 0,
        missile: buttons & 2 != 0,
    })
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use crate::demos::flight::world::{World, jet::Record, land::Land, sorties::SORTIES};

    /// Any change to the rules sends the taped stick somewhere else. Then the tape has to be made again.
    #[test]
    fn the_tape_still_flies_well() {
        let mut world = World::new(Rc::new(Land::new()), &SORTIES[0], Record::default());
        super::attract().for_each(|stick| world.step(stick));
        let record = world.record;
        assert!(record.ground_targets >= 3 && record.jets_lost + record.scrapes == 0, "{record:?}");
    }
}

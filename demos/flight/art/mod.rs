//! Everything that is seen. It is all made by code when the game starts.

pub mod colors;
pub mod shapes;
pub mod sprites;
pub mod terrain;

use mode13::demos::view::jet;
use mode13::kit::canvas::Canvas;
use mode13::kit::image::Image;
use mode13::kit::three_d::{Backdrop, Light, Model, Object, Scene};
use sprites::{Portrait, Sprites};
use terrain::Tiles;

use super::world::enemy::Kind;
use super::world::land::Land;

const SKY: Backdrop = Backdrop { sky: [44, 92, 190], horizon: [178, 202, 222], ground: [178, 202, 222] };

/// The scene's objects that come before the enemies', in order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Prop {
    Terrain,
    Shadow,
    PlainJet,
    Jet,
    FineJet,
}

pub struct Art {
    pub scene: Scene,
    pub tiles: Tiles,
    pub sprites: Sprites,
    pub portrait: Portrait,
    pub logo: Canvas,
    /// The whole DAC, in daylight.
    pub colors: Vec<[u8; 3]>,
    /// Takes each entry to a darker one.
    pub smoked_glass: [u8; 256],
}

impl Art {
    pub fn new(land: &Land, photograph: Option<&Image>) -> Art {
        let (terrain, tiles) = terrain::build(land);
        let props = [terrain, shapes::shadow(), shapes::plain_jet(), jet::model(0), jet::model(2500)];
        let enemies = Kind::ALL.map(shapes::enemy);
        let models: Vec<Model> = props.into_iter().chain(enemies).collect();
        let mut scene = Scene::reserving(colors::RESERVED, &models, SKY);
        scene.lights = vec![Light::Ambient(0.56), Light::Directional { from: terrain::SUN, strength: 0.76 }];
        scene.outdoors = true;

        let portrait = Portrait::new(photograph);
        let colors = colors::palette(&portrait.colors, scene.colors());
        Art {
            smoked_glass: colors::smoked_glass(&colors),
            sprites: Sprites::new(),
            logo: sprites::logo(),
            scene,
            tiles,
            portrait,
            colors,
        }
    }

    pub fn prop(&self, prop: Prop) -> &Object {
        &self.scene.objects[prop as usize]
    }

    pub fn enemy(&self, kind: Kind) -> &Object {
        &self.scene.objects[Prop::FineJet as usize + 1 + kind as usize]
    }
}

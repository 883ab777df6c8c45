//! A software 3D engine for mode 13h, and the model files that it reads.
//!
//! ```
//! use mode13::kit::three_d::{Backdrop, Camera, Model, Renderer, Scene, Style};
//! use mode13::kit::video;
//!
//! let obj = b"v -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3";
//! let (model, _warnings) = Model::load("triangle.obj", obj, &mut |name| std::fs::read(name))?;
//! let scene = Scene::new(&[model], Backdrop::BLACK);
//! let mut machine = mode13::Machine::with_guest(move |pc| {
//!     video::set_mode(pc, video::MODE_13H);
//!     scene.set_palette(pc);
//!     let mut renderer = Renderer::new();
//!     let work = renderer.draw(&scene, &Camera::orbiting(0.0, 0.0, 3.0), Style::default());
//!     pc.work(work.clocks());
//!     renderer.present(pc);
//! });
//! machine.step_until_exit(mode13::Time::from_secs(1))?;
//! assert!(machine.frame().color(160, 100).0 > 100 && machine.frame().color(10, 10).0 == 0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod camera;
mod clip;
mod formats;
mod lighting;
mod model;
mod palette;
mod raster;
mod renderer;
mod scene;
mod shot;
mod skin;
mod surface;
mod triangles;
mod vertices;

pub use camera::Camera;
pub use formats::ModelError;
pub use glam;
pub use lighting::{Fog, Light};
pub use model::{Bounds, Material, Mesh, Model, Texture, Vertex};
pub use palette::Backdrop;
pub use renderer::{Renderer, Shading, Style, Work};
pub use scene::{Object, Part, Scene};
pub use shot::Shot;

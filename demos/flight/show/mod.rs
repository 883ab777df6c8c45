//! Drawing the world and the cockpit into a back buffer.

pub mod hud;
pub mod panel;
pub mod text;
pub mod view;

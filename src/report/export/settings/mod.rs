//! Settings for programs that bring their own limiter: one file for each.

pub mod bevy;
pub mod dxvk;
pub mod gamescope;
pub mod godot;
pub mod mangohud;
pub mod rtss;
pub mod sdl3;
pub mod unity;
pub mod unreal;

//! The list of targets.

use super::settings::{bevy, dxvk, gamescope, godot, mangohud, rtss, sdl3, unity, unreal};
use super::target::Target;
use super::{code, frames, reports};

impl Target {
    /// Every target, group by group.
    pub const ALL: &[Self] = &[
        mangohud::TARGET,
        dxvk::TARGET,
        gamescope::TARGET,
        rtss::TARGET,
        godot::TARGET,
        unity::TARGET,
        unreal::TARGET,
        bevy::TARGET,
        sdl3::TARGET,
        code::RUST,
        code::SPIN_SLEEP,
        code::PYTHON,
        code::C,
        code::C_LIBRARY,
        reports::MARKDOWN,
        reports::HTML,
        reports::REPLY,
        frames::TARGET,
    ];

    /// The summary to paste into an issue.
    pub const SUMMARY: &Self = &reports::MARKDOWN;

    /// The answer to whoever sent a preset.
    pub const REPLY: &Self = &reports::REPLY;

    /// The target with this id, in any case of letters.
    pub fn from_id(id: &str) -> Option<&'static Self> {
        Self::ALL.iter().find(|target| target.id.eq_ignore_ascii_case(id))
    }
}

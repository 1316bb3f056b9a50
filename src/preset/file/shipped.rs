//! The presets built into the program.

use super::{Preset, parse};

const FILES: [&str; 8] = [
    include_str!("../../../presets/desktop-60.json"),
    include_str!("../../../presets/desktop-144.json"),
    include_str!("../../../presets/vrr-144.json"),
    include_str!("../../../presets/competitive-240.json"),
    include_str!("../../../presets/battery-30.json"),
    include_str!("../../../presets/handheld-40.json"),
    include_str!("../../../presets/ntsc-emulator.json"),
    include_str!("../../../presets/legacy-ms-timer.json"),
];

/// Starting points. They hold settings alone: nothing in them was measured.
pub fn shipped() -> Vec<Preset> {
    let read = |file: &str| parse(file.as_bytes(), "a shipped preset").expect("a test reads each");
    FILES.into_iter().map(|file| read(file).preset).collect()
}

//! MangoHud's options. The player's line and the exported file are both made from them.

use crate::library::limiter::Placement;
use crate::library::time::Rate;

/// Each option as `key=value`. `vsync` is left to the game unless it was advised.
pub fn mangohud_options(cap: Rate, placement: Placement, vsync: Option<bool>) -> Vec<String> {
    // It cannot start a frame just in time. `early` keeps the presents as even as that would.
    let order = if placement == Placement::AfterPresent { "late" } else { "early" };
    let mut options =
        vec![format!("fps_limit={}", decimal(cap)), format!("fps_limit_method={order}")];
    // This key is for Vulkan, where 3 is on and 1 is off. OpenGL's `gl_vsync` is left out, because it
    // ends a game whose driver has no vsync.
    options.extend(vsync.map(|on| format!("vsync={}", if on { 3 } else { 1 })));
    options
}

/// A rate as a decimal: exact where it can be, and otherwise to six places.
pub fn decimal(rate: Rate) -> String {
    if rate.is_decimal() { rate.to_string() } else { format!("{:.6}", rate.as_f64()) }
}

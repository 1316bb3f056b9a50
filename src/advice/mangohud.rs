//! MangoHud's options. The player's line and the exported file are both made from them.

use crate::limiter::Placement;
use crate::time::Rate;

/// Each option as `key=value`. `vsync` is left to the game unless it was advised.
pub fn mangohud_options(
    cap: Rate,
    placement: Option<Placement>,
    vsync: Option<bool>,
) -> Vec<String> {
    // It cannot start a frame just in time. `early` keeps the presents as even as that would.
    let order = if placement == Some(Placement::AfterPresent) { "late" } else { "early" };
    let mut options =
        vec![format!("fps_limit={}", decimal(cap)), format!("fps_limit_method={order}")];
    if let Some(on) = vsync {
        // The two keys count differently: for Vulkan 1 is off, and for OpenGL it is on.
        let keys = if on { ["vsync=3", "gl_vsync=1"] } else { ["vsync=1", "gl_vsync=0"] };
        options.extend(keys.map(str::to_owned));
    }
    options
}

/// A rate as a decimal: exact where it can be, and otherwise to six places.
pub fn decimal(rate: Rate) -> String {
    if rate.is_decimal() { rate.to_string() } else { format!("{:.6}", rate.as_f64()) }
}

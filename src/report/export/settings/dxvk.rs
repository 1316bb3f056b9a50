//! A DXVK config file.

use crate::library::limiter::Method;
use crate::preset::file::Preset;
use crate::report::export::builder::ExportBuilder;
use crate::report::export::{Export, Group, Target};

pub const TARGET: Target = Target {
    id: "dxvk",
    title: "DXVK",
    group: Group::Tool,
    file_name: "dxvk.conf",
    place: "Add these lines to dxvk.conf in the game's working directory, or put the file's path \
            in DXVK_CONFIG_FILE. They cap Direct3D 9, 10 and 11. On a Steam Deck in Game Mode, \
            turn off the frame limit under Quick Access, Performance, so that only one limiter \
            runs.",
    render: |target, preset| Ok(render(target, preset)),
};

fn render(target: &Target, preset: &Preset) -> Export {
    let mut builder = ExportBuilder::with_own_limiter(target, preset, Some(Method::Hybrid));
    builder.qualify(
        "Both sleep once and then busy-wait until the deadline. But DXVK busy-waits for four \
         timer steps plus a sixth of the wait, so expect more CPU use.",
    );
    builder.warn(
        "DXVK's authors advise an outside limiter instead of this one. Use the `mangohud` \
         export if you can.",
    );
    let cap = builder.whole_cap();
    // These two keys work before and after 3.0, which dropped DXVK_FRAME_RATE.
    builder.finish("#", &format!("dxgi.maxFrameRate = {cap}\nd3d9.maxFrameRate = {cap}"))
}

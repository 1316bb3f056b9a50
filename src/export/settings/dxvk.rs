//! A DXVK config file.

use crate::export::builder::ExportBuilder;
use crate::export::{Export, Group, Target};
use crate::preset::Preset;

pub const TARGET: Target = Target {
    id: "dxvk",
    title: "DXVK",
    group: Group::Tool,
    file_name: "dxvk.conf",
    place: "Add it to dxvk.conf in the game's working directory, or name the file in \
            DXVK_CONFIG_FILE. It caps Direct3D 9, 10 and 11.",
    render: |target, preset| Ok(render(target, preset)),
};

fn render(target: &Target, preset: &Preset) -> Export {
    let mut builder = ExportBuilder::with_own_limiter(target, preset, None);
    let cap = builder.whole_cap();
    // These two keys work before and after 3.0, which dropped DXVK_FRAME_RATE.
    builder.finish("#", &format!("dxgi.maxFrameRate = {cap}\nd3d9.maxFrameRate = {cap}"))
}

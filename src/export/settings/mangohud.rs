//! A MangoHud config file.

use crate::export::builder::{ExportBuilder, decimal};
use crate::export::{Export, Group, Target};
use crate::limiter::Method;
use crate::preset::Preset;

pub const TARGET: Target = Target {
    id: "mangohud",
    title: "MangoHud",
    group: Group::Tool,
    file_name: "MangoHud.conf",
    place: "Add it to ~/.config/MangoHud/MangoHud.conf, or to a MangoHud.conf beside the game, \
            and start the game with `mangohud`.",
    render: |target, preset| Ok(render(target, preset)),
};

fn render(target: &Target, preset: &Preset) -> Export {
    let mut builder = ExportBuilder::with_own_limiter(target, preset, Some(Method::SleepCarry));
    let fps = builder.settings.fps;
    if fps.fraction().1 > 1 {
        let whole = fps.as_f64().floor();
        builder.warn(format!(
            "MangoHud reads decimals from 0.8.2 on. Older ones read {fps} as {whole}."
        ));
    }
    let wait = preset.recommendation().and_then(|advice| advice.present.as_ref());
    let order = if wait.is_some_and(|advice| advice.wait == "after") { "late" } else { "early" };
    // The two keys count differently: for Vulkan 1 is off, and for OpenGL it is on.
    let sync_keys = match builder.vsync() {
        Some(true) => "vsync=3\ngl_vsync=1",
        Some(false) => "vsync=1\ngl_vsync=0",
        None => "",
    };
    let body = format!(
        "fps_limit={}\n\
         # early gives the most even frames, and late the least lag.\n\
         fps_limit_method={order}\n\
         {sync_keys}",
        decimal(fps)
    );
    builder.finish("#", &body)
}

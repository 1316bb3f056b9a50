//! A MangoHud config file.

use crate::advice::mangohud_options;
use crate::export::builder::ExportBuilder;
use crate::export::{Export, Group, Target};
use crate::limiter::Method;
use crate::preset::Preset;

pub const TARGET: Target = Target {
    id: "mangohud",
    title: "MangoHud",
    group: Group::Tool,
    file_name: "MangoHud.conf",
    place: "Add it to ~/.config/MangoHud/MangoHud.conf and start the game with `mangohud`. For one \
            game, use NAME.conf in that folder, or wine-NAME.conf for NAME.exe under Proton or \
            Wine; MangoHud reads only one file. On a Steam Deck in Game Mode the overlay is \
            mangoapp, which cannot cap: set the frame limit under Quick Access, Performance instead.",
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
    if let Some(on) = builder.vsync() {
        let state = if on { "on" } else { "off" };
        builder.warn(format!(
            "`vsync` is for Vulkan and Proton. In an OpenGL game, turn vsync {state} yourself."
        ));
    }
    let options = mangohud_options(fps, builder.placement(), builder.vsync()).join("\n");
    builder.finish(
        "#",
        &format!(
            "# The method `early` gives the most even frames, and `late` the least lag.\n{options}"
        ),
    )
}

//! A MangoHud config file.

use crate::library::limiter::Method;
use crate::machine::advice::mangohud_options;
use crate::preset::file::Preset;
use crate::report::export::builder::ExportBuilder;
use crate::report::export::{Export, Group, Target};

pub const TARGET: Target = Target {
    id: "mangohud",
    title: "MangoHud",
    group: Group::Tool,
    file_name: "MangoHud.conf",
    place: "Add these lines to ~/.config/MangoHud/MangoHud.conf, and start the game with \
            `mangohud`. To cap only one game, use NAME.conf in that folder instead, or \
            wine-NAME.conf for NAME.exe under Proton or Wine. MangoHud reads only one of these \
            files. A Steam Deck in Game Mode uses mangoapp, which cannot cap, so there, set the \
            frame limit under Quick Access, Performance.",
    render: |target, preset| Ok(render(target, preset)),
};

fn render(target: &Target, preset: &Preset) -> Export {
    let mut builder = ExportBuilder::with_own_limiter(target, preset, Some(Method::SleepCarry));
    let fps = builder.settings.fps;
    if fps.fraction().1 > 1 {
        let whole = fps.as_f64().floor();
        builder.warn(format!(
            "This cap needs MangoHud 0.8.2 or later. Older versions read {fps} as {whole}."
        ));
    }
    if let Some(on) = builder.vsync() {
        let state = if on { "on" } else { "off" };
        builder.note(format!(
            "The `vsync` line works in Vulkan and Proton games. In an OpenGL game, turn vsync \
             {state} in the game's own settings."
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

//! Engine settings for Unreal.

use crate::export::builder::{ExportBuilder, decimal};
use crate::export::{Export, Group, Target};
use crate::preset::Preset;

pub const TARGET: Target = Target {
    id: "unreal",
    title: "Unreal",
    group: Group::Engine,
    file_name: "DefaultEngine.ini",
    place: "Merge it into the project's Config/DefaultEngine.ini. A player can put the \
            SystemSettings section in the game's Engine.ini.",
    render: |target, preset| Ok(render(target, preset)),
};

fn render(target: &Target, preset: &Preset) -> Export {
    let mut builder = ExportBuilder::with_own_limiter(target, preset, None);
    builder.check_mode(&["interpolated", "fixed"]);
    builder.warn("Unreal's fixed step is for physics alone. Actors still tick once a frame.");
    let vsync = builder.vsync().map(|on| format!("r.VSync={}\n", u8::from(on))).unwrap_or_default();
    // `bUseFixedFrameRate` would override the cap, and slow the game whenever a frame runs long.
    let body = format!(
        "[SystemSettings]
t.MaxFPS={}
{vsync}
[/Script/Engine.Engine]
bSmoothFrameRate=False
bUseFixedFrameRate=False

[/Script/Engine.PhysicsSettings]
bTickPhysicsAsync=True
AsyncFixedTimeStepSize={:.9}",
        decimal(builder.settings.fps),
        1.0 / builder.settings.timestep.logic_hz.as_f64()
    );
    builder.finish(";", &body)
}

//! Engine settings for Unreal.

use crate::machine::advice::decimal;
use crate::preset::file::Preset;
use crate::report::export::builder::ExportBuilder;
use crate::report::export::{Export, Group, Target};

pub const TARGET: Target = Target {
    id: "unreal",
    title: "Unreal",
    group: Group::Engine,
    file_name: "DefaultEngine.ini",
    place: "If you make the game, put the last section in Config/DefaultGameUserSettings.ini, \
            and the others in Config/DefaultEngine.ini. If you play it, put the first section in \
            the game's Engine.ini, and the last in its GameUserSettings.ini. The game may have \
            given that last section another name.",
    render: |target, preset| Ok(render(target, preset)),
};

fn render(target: &Target, preset: &Preset) -> Export {
    let mut builder = ExportBuilder::with_own_limiter(target, preset, None);
    builder.check_mode(&["interpolated", "fixed"]);
    builder.note("Unreal uses the fixed step only for physics. Actors still tick once a frame.");
    let vsync = builder.vsync().map(|on| format!("r.VSync={}\n", u8::from(on))).unwrap_or_default();
    let user_vsync =
        builder.vsync().map(|on| if on { "bUseVSync=True" } else { "bUseVSync=False" });
    let cap = decimal(builder.settings.fps);
    // `bUseFixedFrameRate` would override the cap, and slow the game whenever a frame runs long.
    let body = format!(
        "[SystemSettings]
t.MaxFPS={cap}
{vsync}
[/Script/Engine.Engine]
bSmoothFrameRate=False
bUseFixedFrameRate=False

[/Script/Engine.PhysicsSettings]
bTickPhysicsAsync=True
AsyncFixedTimeStepSize={:.9}

; For GameUserSettings.ini. Applying the user's settings sets t.MaxFPS from this.
[/Script/Engine.GameUserSettings]
FrameRateLimit={cap}
{}",
        1.0 / builder.settings.timestep.logic_hz.as_f64(),
        user_vsync.unwrap_or_default()
    );
    builder.finish(";", &body)
}

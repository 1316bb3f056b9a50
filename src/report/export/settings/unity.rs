//! A Unity script. The frame cap has no place in the project settings.

use crate::preset::file::Preset;
use crate::report::export::builder::ExportBuilder;
use crate::report::export::{Export, Group, Target};

pub const TARGET: Target = Target {
    id: "unity",
    title: "Unity",
    group: Group::Engine,
    file_name: "FramePacing.cs",
    place: "Save it as FramePacing.cs anywhere under Assets. It runs before the first scene.",
    render: |target, preset| Ok(render(target, preset)),
};

fn render(target: &Target, preset: &Preset) -> Export {
    let mut builder = ExportBuilder::with_own_limiter(target, preset, None);
    builder.check_mode(&["interpolated", "fixed"]);
    let refreshes = refreshes_per_frame(&builder);
    // Under vsync the cap is exact, and only phones read the rounded one.
    let cap = match refreshes {
        Some(_) => (builder.settings.fps.as_f64().round() as u64).max(1),
        None => builder.whole_cap(),
    };
    if builder.interpolates() {
        builder.warn(
            "Set Interpolate on each Rigidbody that moves. Unity has no setting for all of them.",
        );
    }
    if refreshes.is_some() {
        builder.note(
            "This caps the game with vsync, which counts the display's refreshes. On a display \
             with another refresh rate, the cap changes too.",
        );
    } else if builder.vsync() == Some(true) {
        builder.warn(
            "Vsync is off here, because Unity ignores a cap under it. Turn vsync on in the graphics \
             driver instead.",
        );
    }
    let refreshes = refreshes.unwrap_or(0);
    let (steps, seconds) = builder.settings.timestep.logic_hz.fraction();
    let body = format!(
        "using UnityEngine;

public static class FramePacing
{{
    [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.BeforeSceneLoad)]
    static void Apply()
    {{
        // On desktops targetFrameRate counts only while vSyncCount is 0.
        QualitySettings.vSyncCount = {refreshes};
        Application.targetFrameRate = {cap};
        Time.fixedDeltaTime = {seconds}f / {steps}f;
    }}
}}"
    );
    builder.finish("//", &body)
}

/// Unity's vsync holds a frame for 1 to 4 refreshes of a fixed display, and is its smoothest cap.
fn refreshes_per_frame(builder: &ExportBuilder) -> Option<u8> {
    let hz = builder.settings.display.as_ref()?.hz?;
    let ratio = hz.as_f64() / builder.settings.fps.as_f64();
    // 59.94 fps on a display that is called 60 Hz is one refresh.
    let fits = |count: &u8| (ratio / f64::from(*count) - 1.0).abs() < 0.002;
    (1..=4).find(fits).filter(|_| !builder.vrr() && builder.vsync() != Some(false))
}

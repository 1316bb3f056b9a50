//! A Unity script. The frame cap has no place in the project settings.

use crate::export::builder::ExportBuilder;
use crate::export::{Export, Group, Target};
use crate::preset::Preset;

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
    let cap = builder.whole_cap();
    if builder.interpolates() {
        builder
            .warn("Unity interpolates body by body: set Interpolate on each Rigidbody that moves.");
    }
    if builder.vsync() == Some(true) {
        builder
            .warn("The run advised vsync, which is off here because Unity ignores a cap under it.");
    }
    let (steps, seconds) = builder.settings.timestep.logic_hz.fraction();
    let body = format!(
        "using UnityEngine;

public static class FramePacing
{{
    [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.BeforeSceneLoad)]
    static void Apply()
    {{
        // On desktops the cap counts only while vSyncCount is 0.
        QualitySettings.vSyncCount = 0;
        Application.targetFrameRate = {cap};
        Time.fixedDeltaTime = {seconds}f / {steps}f;
    }}
}}"
    );
    builder.finish("//", &body)
}

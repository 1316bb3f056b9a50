//! A Bevy plugin, on `bevy_framepace`.

use crate::library::limiter::Method;
use crate::preset::file::Preset;
use crate::report::export::builder::ExportBuilder;
use crate::report::export::{Export, Group, Target};

pub const TARGET: Target = Target {
    id: "bevy",
    title: "Bevy",
    group: Group::Engine,
    file_name: "frame_pacing.rs",
    place: "Save it as src/frame_pacing.rs, add the bevy_framepace crate, and add \
            frame_pacing::plugin to the app after DefaultPlugins.",
    render: |target, preset| Ok(render(target, preset)),
};

fn render(target: &Target, preset: &Preset) -> Export {
    let mut builder = ExportBuilder::with_own_limiter(target, preset, Some(Method::SleepCarry));
    builder.qualify(
        "Both count from the last frame, and take the last oversleep off the next wait. But \
         bevy_framepace ends each sleep with a busy wait, so expect a smaller error and more \
         CPU use.",
    );
    builder.check_mode(&["interpolated", "fixed"]);
    if builder.interpolates() {
        builder.warn(
            "Bevy does not interpolate by itself. Blend the last two states, with \
             `overstep_fraction` of the fixed clock as the weight.",
        );
    }
    let body = format!(
        "use bevy::prelude::*;
use bevy_framepace::{{FramepacePlugin, FramepaceSettings, Limiter}};

pub fn plugin(app: &mut App) {{
    // The plugin brings settings of its own, so these come after it.
    app.add_plugins(FramepacePlugin)
        .insert_resource(FramepaceSettings {{ limiter: Limiter::from_framerate({:?}) }})
        .insert_resource(Time::<Fixed>::from_hz({:?}));
}}",
        builder.settings.fps.as_f64(),
        builder.settings.timestep.logic_hz.as_f64()
    );
    builder.finish("//", &body)
}

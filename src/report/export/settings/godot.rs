//! Project settings for Godot 4.

use crate::library::limiter::Method;
use crate::preset::file::Preset;
use crate::report::export::builder::ExportBuilder;
use crate::report::export::{Export, Group, Target};

pub const TARGET: Target = Target {
    id: "godot",
    title: "Godot 4",
    group: Group::Engine,
    file_name: "override.cfg",
    place: "Save it as override.cfg beside project.godot or the exported game, or merge it into \
            project.godot.",
    render: |target, preset| Ok(render(target, preset)),
};

fn render(target: &Target, preset: &Preset) -> Export {
    // On Windows it sleeps whole milliseconds and then spins, which no method here does.
    let on_windows = preset.host.as_ref().is_some_and(|host| host.family == "windows");
    let nearest = (!on_windows).then_some(Method::SleepDeadline);
    let mut builder = ExportBuilder::with_own_limiter(target, preset, nearest);
    builder.check_mode(&["interpolated", "fixed"]);
    let (cap, ticks) = (builder.whole_cap(), builder.whole_logic_rate());
    let mut lines = vec![format!("[application]\nrun/max_fps={cap}\n")];
    if let Some(vsync) = builder.vsync() {
        lines.push(format!("[display]\nwindow/vsync/vsync_mode={}\n", u8::from(vsync)));
    }
    lines.push(format!("[physics]\ncommon/physics_ticks_per_second={ticks}"));
    // The game slows down once a frame needs more steps than this. The default is 8.
    let steps = 2 * ticks.div_ceil(cap);
    if steps > 8 {
        lines.push(format!("common/max_physics_steps_per_frame={steps}"));
    }
    lines.push(format!("common/physics_interpolation={}", builder.interpolates()));
    if builder.interpolates() {
        lines.push("common/physics_jitter_fix=0.0".to_owned());
    }
    builder.finish(";", &lines.join("\n"))
}

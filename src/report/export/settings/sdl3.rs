//! The hint that paces SDL3's main callbacks.

use crate::library::limiter::Method;
use crate::machine::advice::decimal;
use crate::preset::file::Preset;
use crate::report::export::builder::ExportBuilder;
use crate::report::export::{Export, Group, Target};

pub const TARGET: Target = Target {
    id: "sdl3",
    title: "SDL3",
    group: Group::Engine,
    file_name: "frame_pacing.h",
    place: "Save it as frame_pacing.h, and call set_frame_pacing() in SDL_AppInit. It paces \
            SDL_AppIterate. If you write the main loop yourself, use the `c` export instead.",
    render: |target, preset| Ok(render(target, preset)),
};

fn render(target: &Target, preset: &Preset) -> Export {
    let mut builder = ExportBuilder::with_own_limiter(target, preset, Some(Method::Sliced));
    builder.qualify(
        "Both wait in the same way. But after a late frame, `sliced` catches up, and SDL3 \
         starts its schedule again. So late frames lower SDL3's average rate.",
    );
    let fps = builder.settings.fps;
    if fps.fraction().1 > 1 {
        let whole = fps.as_f64().floor();
        builder
            .warn(format!("Early releases of SDL3 take whole numbers, and read {fps} as {whole}."));
    }
    builder.note("SDL3 has no timestep setting. The `c` export shows how to write one.");
    let body = format!(
        "#include <SDL3/SDL.h>

static inline bool set_frame_pacing(void)
{{
    return SDL_SetHint(SDL_HINT_MAIN_CALLBACK_RATE, \"{}\");
}}",
        decimal(fps)
    );
    builder.finish("//", &body)
}

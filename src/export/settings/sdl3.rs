//! The hint that paces SDL3's main callbacks.

use crate::advice::decimal;
use crate::export::builder::ExportBuilder;
use crate::export::{Export, Group, Target};
use crate::limiter::Method;
use crate::preset::Preset;

pub const TARGET: Target = Target {
    id: "sdl3",
    title: "SDL3",
    group: Group::Engine,
    file_name: "frame_pacing.h",
    place: "Save it as frame_pacing.h, and call set_frame_pacing() in SDL_AppInit. It paces \
            SDL_AppIterate; for a main loop of your own, use the `c` export.",
    render: |target, preset| Ok(render(target, preset)),
};

fn render(target: &Target, preset: &Preset) -> Export {
    let mut builder = ExportBuilder::with_own_limiter(target, preset, Some(Method::Sliced));
    builder.qualify(
        "SDL3 waits in the same way, but it starts its schedule again after a late frame, where \
         `sliced` catches up. So late frames lower its average rate.",
    );
    let fps = builder.settings.fps;
    if fps.fraction().1 > 1 {
        let whole = fps.as_f64().floor();
        builder
            .warn(format!("Early releases of SDL3 take whole numbers, and read {fps} as {whole}."));
    }
    builder.warn("SDL3 has no fixed timestep, so none is exported. The `c` export has one.");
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

//! A gamescope command line. Launch options are one line, so it has no comments.

use crate::export::builder::ExportBuilder;
use crate::export::{Export, Group, Target};
use crate::preset::Preset;

pub const TARGET: Target = Target {
    id: "gamescope",
    title: "gamescope",
    group: Group::Tool,
    file_name: "gamescope.txt",
    place: "Paste it into the game's launch options in Steam. Elsewhere, put the game's command in \
            place of %command%.",
    render: |target, preset| Ok(render(target, preset)),
};

fn render(target: &Target, preset: &Preset) -> Export {
    let mut builder = ExportBuilder::with_own_limiter(target, preset, None);
    let cap = builder.whole_cap();
    let vrr = if builder.vrr() { " --adaptive-sync" } else { "" };
    builder.warn(
        "This sets the refresh rate that the game sees, so it caps the game only with vsync on.",
    );
    // `--framerate-limit` would round the cap to a divisor of the display's rate.
    builder.bare(format!("gamescope -r {cap}{vrr} -- %command%\n"))
}

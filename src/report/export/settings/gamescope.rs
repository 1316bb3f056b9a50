//! A gamescope command line. Launch options are one line, so it has no comments.

use crate::preset::file::Preset;
use crate::report::export::builder::ExportBuilder;
use crate::report::export::{Export, Group, Target};

pub const TARGET: Target = Target {
    id: "gamescope",
    title: "gamescope",
    group: Group::Tool,
    file_name: "gamescope.txt",
    place: "Paste this line into the game's launch options in Steam. Outside Steam, replace \
            %command% with the game's command. A Steam Deck in Game Mode already runs gamescope, \
            so there, set the frame limit under Quick Access, Performance instead.",
    render: |target, preset| Ok(render(target, preset)),
};

fn render(target: &Target, preset: &Preset) -> Export {
    let mut builder = ExportBuilder::with_own_limiter(target, preset, None);
    let cap = builder.whole_cap();
    // Without a size, gamescope gives the game 1280x720.
    let size =
        builder.settings.display.as_ref().and_then(|display| display.width.zip(display.height));
    let size = size.filter(|&(width, height)| width > 0 && height > 0).map_or_else(
        || {
            builder.warn(
                "This preset does not know your display's size. Put its width and height in pixels \
                 in place of WIDTH and HEIGHT, as in `-W 2560 -H 1440`.",
            );
            "-W WIDTH -H HEIGHT".to_owned()
        },
        |(width, height)| format!("-W {width} -H {height}"),
    );
    let vrr = if builder.vrr() { " --adaptive-sync" } else { "" };
    if builder.vrr() {
        builder.note(
            "`--adaptive-sync` turns on variable refresh. It does nothing on an X11 desktop.",
        );
    }
    builder.warn(
        "Turn vsync on in the game. This line sets the refresh rate that the game sees, so \
         without vsync there is no cap.",
    );
    // `--framerate-limit` would round the cap to a divisor of the display's rate.
    builder.bare(format!("gamescope -f {size} -r {cap}{vrr} -- %command%\n"))
}

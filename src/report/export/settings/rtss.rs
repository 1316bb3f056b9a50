//! A profile for RTSS.

use crate::preset::file::Preset;
use crate::report::export::builder::ExportBuilder;
use crate::report::export::{Export, Group, Target};

pub const TARGET: Target = Target {
    id: "rtss",
    title: "RTSS",
    group: Group::Tool,
    file_name: "Game.exe.cfg",
    place: "Add these lines to NAME.exe.cfg in the Profiles folder of RivaTuner Statistics \
            Server, where NAME.exe is the game's program. Then restart RivaTuner.",
    render: |target, preset| Ok(render(target, preset)),
};

fn render(target: &Target, preset: &Preset) -> Export {
    let mut builder = ExportBuilder::with_own_limiter(target, preset, None);
    let fps = builder.settings.fps;
    let (above, below) = fps.fraction();
    // Its own window writes decimals over a power of ten, and it keeps both parts in 32 bits.
    let (limit, denominator) = match [1, 10, 100, 1_000].into_iter().find(|ten| ten % below == 0) {
        Some(ten) => (above * (ten / below), ten),
        None if below <= 100_000 => (above, below),
        None => {
            let thousandths = (fps.as_f64() * 1e3).round();
            builder.warn(format!(
                "RTSS cannot store {fps} exactly, so it became {}.",
                thousandths / 1e3
            ));
            (thousandths as u64, 1_000)
        }
    };
    let export =
        builder.finish(";", &format!("[Framerate]\nLimit={limit}\nLimitDenominator={denominator}"));
    Export { text: export.text.replace('\n', "\r\n"), ..export }
}

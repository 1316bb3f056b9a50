//! Every measured frame, as CSV.

use super::{Export, Group, NoFrames, Target};
use crate::base::text::spreadsheet_cell;
use crate::preset::file::Preset;

const HEADER: [&str; 6] = ["method", "target_fps", "load_threads", "round", "frame", "interval_ns"];
const IN_MEMORY: &str = "memory takes any write";

pub const TARGET: Target = Target {
    id: "csv",
    title: "CSV of frames",
    group: Group::Report,
    file_name: "tickscope-frames.csv",
    place: "Open it in a spreadsheet, or read it back with `tickscope analyze`.",
    render,
};

fn render(_: &Target, preset: &Preset) -> Result<Export, NoFrames> {
    let has_frames = |run: &&crate::machine::measure::Measurements| {
        run.pacing.iter().any(|row| !row.intervals_ns.is_empty())
    };
    let run = preset.measurements.as_ref().filter(has_frames).ok_or(NoFrames)?;
    let mut csv = csv::Writer::from_writer(Vec::new());
    csv.write_record(HEADER).expect(IN_MEMORY);
    for row in &run.pacing {
        // The name is kept short, because it is repeated for every frame.
        let method: String = spreadsheet_cell(&row.method).chars().take(60).collect();
        let rate = row.target_fps.to_string();
        let rounds = (1_u32..).zip(row.by_round());
        let frames = rounds.flat_map(|(round, span)| span.iter().map(move |ns| (round, ns)));
        for (frame, (round, interval)) in (1_u32..).zip(frames) {
            csv.serialize((&method, &rate, row.load_threads, round, frame, interval))
                .expect(IN_MEMORY);
        }
    }
    let text = String::from_utf8_lossy(&csv.into_inner().expect(IN_MEMORY)).into_owned();
    let warnings = run.partial.then(|| "The run was stopped before its end.".to_owned());
    Ok(Export { text, warnings: warnings.into_iter().collect(), ..Export::default() })
}

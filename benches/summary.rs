//! `summarize` on 1,000 and 10,000 presets, beside a pass of `serde_json` that only parses them.
//!
//! The presets are copies of one run with different dates. Name the run's file, or leave the
//! benchmark to make one: `cargo bench --bench summary -- mine.json`.
#![expect(clippy::disallowed_methods, reason = "a benchmark reads the real clock")]

mod child;

use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode};

use serde_json::Value;
use tickscope::Rate;
use tickscope::internal::presets::{Question, Summary, gather, parse, to_json};

/// The most that 1,000 presets may take, and the most that 10,000 may, as a multiple of that.
const SECONDS: f64 = 5.0;
const MEGABYTES: f64 = 150.0;
const GROWTH: f64 = 12.0;

/// Gives the number of presets that the job counted.
fn work(job: &str, folder: &Path) -> usize {
    let sources = gather(&[folder.to_owned()]).unwrap();
    if job == "json" {
        let texts = sources.iter().map(|source| fs::read(source.path().unwrap()).unwrap());
        return texts.filter(|text| serde_json::from_slice::<Value>(text).is_ok()).count();
    }
    // No default run measures this rate, so replay fills every cell.
    let fps = (job == "replay").then(|| "75".parse::<Rate>().unwrap());
    Summary::of(&sources, Question { fps, ..Question::default() }).machines
}

fn main() -> ExitCode {
    let Some(args) = child::arguments(work) else { return ExitCode::SUCCESS };
    let own_run = || {
        let mut bench = Command::new(env!("CARGO_BIN_EXE_tickscope"));
        bench.args(["bench", "--json"]).output().unwrap().stdout
    };
    let text = args.first().map_or_else(own_run, |file| fs::read(file).unwrap());
    let mut preset = parse(&text, "the run").unwrap().preset;
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    println!("Each preset has {} KB.", text.len() / 1_000);
    println!("presets   job         seconds   peak MB   times serde_json");
    let (mut written, mut times) = (0, Vec::new());
    for count in [1_000, 10_000] {
        for number in written..count {
            let run = preset.measurements.as_mut().unwrap();
            // A disturbed run would be set aside, which is less work.
            (run.recorded, run.conditions) = (Some(number.to_string()), None);
            fs::write(folder.path().join(format!("{number}.json")), to_json(&preset)).unwrap();
        }
        written = count;

        let peer = child::measure("json", folder.path(), count, 3).0;
        for job in ["summarize", "replay"].into_iter().take(if count == 1_000 { 2 } else { 1 }) {
            let (seconds, megabytes) = child::measure(job, folder.path(), count, 3);
            println!(
                "{count:>7}   {job:<9} {seconds:>9.2} {megabytes:>9.0} {:>18.2}",
                seconds / peer
            );
            times.extend((job == "summarize").then_some((seconds, megabytes)));
        }
    }
    let ((seconds, megabytes), growth) = (times[0], times[1].0 / times[0].0);
    let met =
        seconds < SECONDS && (megabytes < MEGABYTES || megabytes.is_nan()) && growth <= GROWTH;
    println!(
        "Target {}: 1,000 in {SECONDS} s and {MEGABYTES} MB, and 10,000 in {GROWTH} times that time. They took {growth:.1} times.",
        if met { "met" } else { "MISSED" }
    );
    if met { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

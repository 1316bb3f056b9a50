//! Loading and analysing large captures, beside a pass of the `csv` crate that only splits the rows.
//!
//! Each measurement runs in a process of its own, so that its peak memory is its own. Arguments are
//! numbers of frames: `cargo bench --bench captures -- 1000000 10000000`.
#![expect(clippy::disallowed_methods, reason = "a benchmark reads the real clock")]

mod child;

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::ExitCode;

use tickscope::internal::captures::{Analysis, Input, Progress, Selection, read};

/// The most that a million frames may take, and the most that each further million may, as a
/// multiple of the first.
const SECONDS: f64 = 2.0;
const MEGABYTES: f64 = 150.0;
const GROWTH: f64 = 1.2;

/// PresentMon's current default columns, which at 270 bytes a row are the costliest usual layout.
const HEADER: &str = "Application,ProcessID,SwapChainAddress,PresentRuntime,SyncInterval,\
    PresentFlags,AllowsTearing,PresentMode,FrameType,TimeInQPC,MsBetweenSimulationStart,\
    MsBetweenPresents,MsBetweenDisplayChange,MsInPresentAPI,MsRenderPresentLatency,\
    MsUntilDisplayed,MsPCLatency,CPUStartQPC,MsBetweenAppStart,MsCPUBusy,MsCPUWait,MsGPULatency,\
    MsGPUTime,MsGPUBusy,MsGPUWait,MsVideoBusy,MsAnimationError,AnimationTime,MsFlipDelay,\
    MsAllInputToPhotonLatency,MsClickToPhotonLatency,MsInstrumentedLatency";

/// Writes a game at about 140 fps with a hitch in every 500 frames.
fn write_capture(path: &Path, frames: usize) -> std::io::Result<()> {
    let mut file = BufWriter::new(File::create(path)?);
    let mut rng = fastrand::Rng::with_seed(1);
    write!(file, "{HEADER}\r\n")?;
    for frame in 0..frames {
        let ticks = if frame % 500 == 499 { 400_000 } else { rng.u32(60_000..80_000) };
        let ms = format!("{}.{:04}", ticks / 10_000, ticks % 10_000);
        write!(
            file,
            "Game-Win64-Shipping.exe,24000,0x2A000000C00,DXGI,0,0,1,Hardware: Independent Flip,\
             Application,2400000000000,NA,{ms}0000000000,{ms}0000000000,0.50000000000000,\
             0.75000000000000,14.0000,NA,2400000000000,{ms},6.5000,0.5000,1.2000,6.1000,5.5000,\
             0.6000,0.0000,0.1000,1900.0000,NA,NA,NA,NA\r\n"
        )?;
    }
    file.into_inner()?.sync_all()
}

/// Does one job, and gives the frames that it read.
fn work(job: &str, path: &Path) -> usize {
    if job == "csv" {
        let (mut reader, mut row) = (csv::Reader::from_path(path).unwrap(), csv::ByteRecord::new());
        std::iter::from_fn(|| reader.read_byte_record(&mut row).unwrap().then_some(())).count()
    } else {
        let capture = read(Input::open(path, &Progress::default()).unwrap()).unwrap();
        let analysis = Analysis::of(&capture, Selection::default()).unwrap();
        assert!(analysis.judgement.findings.iter().any(|found| found.id == "periodic-stutter"));
        std::hint::black_box(analysis.picture(&capture));
        analysis.figures.frames as usize
    }
}

fn main() -> ExitCode {
    let Some(args) = child::arguments(work) else { return ExitCode::SUCCESS };
    let mut sizes: Vec<usize> = args.iter().filter_map(|arg| arg.parse().ok()).collect();
    if sizes.is_empty() {
        sizes = vec![1_000_000, 10_000_000];
    }
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let path = folder.path().join("capture.csv");
    let (mut million, mut met) = (None, true);
    println!("    frames   file MB   seconds   peak MB   csv pass s   times csv   times a million");
    for frames in sizes {
        write_capture(&path, frames).unwrap();
        let (peer, (seconds, megabytes)) = (
            child::measure("csv", &path, frames, 3).0,
            child::measure("analyze", &path, frames, 3),
        );
        if frames == 1_000_000 {
            million = Some((seconds, megabytes));
            met &= seconds < SECONDS && (megabytes < MEGABYTES || megabytes.is_nan());
        }
        let growth = million.map(|first| [seconds / first.0, megabytes / first.1]);
        met &= !growth.iter().flatten().any(|&times| times > GROWTH * frames as f64 / 1e6);
        println!(
            "{frames:>10} {:>9.0} {seconds:>9.2} {megabytes:>9.0} {peer:>12.2} {:>11.2}   {}",
            fs::metadata(&path).unwrap().len() as f64 / 1e6,
            seconds / peer,
            growth.map_or("-".to_owned(), |[time, memory]| format!(
                "{time:.1} time, {memory:.1} memory"
            )),
        );
    }
    println!(
        "Target {}: a million frames in {SECONDS} s and {MEGABYTES} MB, and at most {GROWTH} times \
         that for each million of a larger file.",
        if met { "met" } else { "MISSED" }
    );
    if met { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

//! The adaptive limiter beside its peers, on the real clock, in shuffled rounds of one run.
//! Each has a thread of its own, so that none pays the scheduler for another's spinning.
//!
//! `cargo bench --bench limiters -- --sdl3 LIBRARY` takes about 6 minutes, and prints the medians of
//! five runs as Markdown. With `--runs` and `--keep`, it can be run in pieces.
#![expect(clippy::disallowed_methods, reason = "the peers take an `Instant`")]

mod peers;
mod series;
mod tables;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Context;
use clap::Parser;
use peers::{Peer, Sdl3};
use series::Series;
use tickscope::Rate;
use tickscope::internal::{Load, PacingThread, activity};

/// Short enough that a disturbance of the machine falls on several waits.
const ROUND: Duration = Duration::from_millis(500);

#[derive(Parser)]
struct Args {
    #[arg(long, value_delimiter = ',', default_value = "60,144,240")]
    fps: Vec<Rate>,
    /// Busy threads in each condition [default: none, then one a core]
    #[arg(long, value_delimiter = ',')]
    load: Vec<u32>,
    /// How often each condition is measured; 0 only prints what was kept
    #[arg(long, default_value_t = 5)]
    runs: u32,
    /// The rounds of half a second that each wait has in one run
    #[arg(long, default_value_t = 8, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Also runs `spin_sleep` with these margins, in microseconds, and a pausing spin; 0 is its defaults
    #[arg(long, value_delimiter = ',')]
    margins: Vec<u32>,
    /// Adds each series to this file, and prints the medians of all that it holds
    #[arg(long)]
    keep: Option<PathBuf>,
    /// The SDL3 shared library, to measure the real SDL_DelayPrecise
    #[arg(long)]
    sdl3: Option<PathBuf>,
    /// Passed by cargo
    #[arg(long, hide = true)]
    bench: bool,
}

fn measure(mut peers: Vec<Peer>, rate: Rate, load: u32, rounds: u32) -> anyhow::Result<Series> {
    let _load = Load::start(load)?;
    let threads = peers.iter().map(|_| PacingThread::new()).collect::<Result<Vec<_>, _>>()?;
    let in_round = (ROUND.div_duration_f64(rate.period()).round() as u32).max(1);
    let mut order: Vec<usize> = (0..peers.len()).collect();
    let mut rng = fastrand::Rng::new();
    let (start, before) = (Instant::now(), activity());
    for _ in 0..rounds {
        rng.shuffle(&mut order);
        for &place in &order {
            let peer = peers.remove(place);
            peers.insert(place, threads[place].run(move || peer.round(rate.period(), in_round))?);
        }
    }
    let stolen_ns = activity().stolen.zip(before.stolen).map(|(after, before)| after - before);
    let peers = peers.into_iter().map(|peer| peer.counts).collect();
    Ok(Series { rate, load, peers, wall: start.elapsed(), stolen_ns })
}

fn main() -> anyhow::Result<()> {
    let args = Args::parse();
    let sdl3 = args.sdl3.as_deref().map(Sdl3::load).transpose();
    let sdl3 = sdl3.context("could not load SDL 3.2 or later")?;
    let loads = if args.load.is_empty() { vec![0, Load::every_core()] } else { args.load };
    let mut all = Vec::new();
    for run in 1..=args.runs {
        for (load, &rate) in
            loads.iter().flat_map(|&load| args.fps.iter().map(move |fps| (load, fps)))
        {
            eprintln!("Run {run}: measuring {rate} fps with {load} busy threads.");
            let series = measure(Peer::all(rate, sdl3, &args.margins), rate, load, args.rounds)?;
            match &args.keep {
                Some(path) => series.append_to(path).context("could not keep the series")?,
                None => all.push(series),
            }
        }
    }
    if let Some(path) = &args.keep {
        all = Series::read_all(path).context("could not read the kept series")?;
    }

    tables::print(&mut all);
    Ok(())
}

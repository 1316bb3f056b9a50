//! The results as Markdown. Each figure is worked out within a run, and the runs' median is shown.

use crate::series::{Counts, Role, Series};

/// The most of SDL3's extra CPU that `adaptive` may use, and the most points that it may be behind.
const MOST_EXTRA: f64 = 0.5;
const MOST_BEHIND: f64 = 1.0;

impl Series {
    /// What `adaptive` spends above a plain sleep, over what SDL3 spends above it.
    fn extra_cpu(&self) -> f64 {
        let [ours, sdl3, plain] =
            [Role::Ours, Role::Sdl3, Role::PlainSleep].map(|role| self.peer(role).cpu_percent());
        (ours - plain) / (sdl3 - plain)
    }

    fn points_ahead(&self, tolerance: usize) -> f64 {
        self.peer(Role::Ours).shares()[tolerance] - self.peer(Role::Sdl3).shares()[tolerance]
    }

    fn steal_percent(&self) -> Option<f64> {
        Some(self.stolen_ns? as f64 / self.wall.as_secs_f64() / 1e7)
    }
}

/// The least, the median and the greatest. They are NaN if no run has the figure.
fn spread(runs: &[Series], figure: impl Fn(&Series) -> Option<f64>) -> [f64; 3] {
    let mut values: Vec<f64> = runs.iter().filter_map(figure).collect();
    values.sort_by(f64::total_cmp);
    let last = values.len().saturating_sub(1);
    [0, last / 2, last].map(|place| values.get(place).copied().unwrap_or(f64::NAN))
}

fn judged(text: String, is_met: bool) -> String {
    if is_met { text } else { format!("**{text}**") }
}

fn wait_cell(runs: &[Series], name: &str) -> String {
    let median = |figure: &dyn Fn(&Counts, &Series) -> Option<f64>| {
        spread(runs, |run| figure(run.peers.iter().find(|peer| peer.name == name)?, run))[1]
    };
    format!(
        "{:.1} · {:.1} · {:.2} · {:.1}",
        median(&|peer, _| Some(peer.shares()[0])),
        median(&|peer, _| Some(peer.shares()[1])),
        median(&|peer, _| Some(peer.cpu_percent())),
        median(&|peer, run| peer.wakeups_per_frame(run.rate.period())),
    )
}

pub fn print(all: &mut [Series]) {
    all.sort_by_key(|series| (series.load, series.rate));
    let Some(first) = all.first() else { return };
    let names: Vec<&str> = first.peers.iter().map(|peer| peer.name.as_str()).collect();
    println!(
        "Measured. Each wait's cell is the percent of intervals within 250 µs · within 10 µs · CPU in \
         percent of a core · wake-ups a frame. A missed target is bold.\n"
    );
    println!(
        "| Busy threads | fps | {} | Extra CPU, of SDL3's (range) | Points ahead of SDL3 | Runs | Steal |",
        names.join(" | ")
    );
    println!("|{}", "--:|".repeat(names.len() + 6));
    for runs in all.chunk_by(|a, b| (a.load, a.rate) == (b.load, b.rate)) {
        let waits: Vec<String> = names.iter().map(|name| wait_cell(runs, name)).collect();
        let [least, extra, most] = spread(runs, |run| Some(run.extra_cpu()));
        let ahead = [0, 1].map(|tolerance| {
            let points = spread(runs, |run| Some(run.points_ahead(tolerance)))[1];
            judged(format!("{points:+.1}"), points >= -MOST_BEHIND)
        });
        println!(
            "| {} | {} | {} | {} ({least:.2} to {most:.2}) | {} | {} | {:.1}% |",
            runs[0].load,
            runs[0].rate,
            waits.join(" | "),
            judged(format!("{extra:.2}"), extra <= MOST_EXTRA),
            ahead.join(" · "),
            runs.len(),
            spread(runs, Series::steal_percent)[1],
        );
    }
}

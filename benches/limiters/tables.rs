//! The results as Markdown, with a verdict on each target.

use tickscope::Rate;

use crate::series::{Counts, Role, Series};

/// Whether a target holds in a condition, and the figures that say so.
type Verdict = (bool, String);
type Target = (&'static str, fn(&Series) -> Option<Verdict>);

const TARGETS: [Target; 6] = [
    ("Within 250 µs: at most 1 point behind SDL3", |all| Some(all.gap(Role::Sdl3, 0, -1.0))),
    ("Within 10 µs: at most 1 point behind SDL3", |all| Some(all.gap(Role::Sdl3, 1, -1.0))),
    ("Less CPU than SDL3", |all| Some(all.cpu_below(1.0))),
    ("At 60 fps, half of SDL3's CPU", |all| {
        (all.rate == Rate::whole(60)).then(|| all.cpu_below(0.5))
    }),
    ("Within 250 µs: not behind a plain sleep", |all| Some(all.gap(Role::PlainSleep, 0, 0.0))),
    ("No margin of spin_sleep is both more accurate and cheaper", Series::no_better_margin),
];

impl Series {
    fn peer(&self, role: Role) -> &Counts {
        self.peers.iter().find(|peer| peer.role == role).expect("it always runs")
    }

    fn gap(&self, rival: Role, tolerance: usize, least: f64) -> Verdict {
        let gap = self.peer(Role::Ours).shares()[tolerance] - self.peer(rival).shares()[tolerance];
        (gap >= least, format!("{gap:+.2}"))
    }

    fn cpu_below(&self, most: f64) -> Verdict {
        let ratio = self.peer(Role::Ours).cpu_percent() / self.peer(Role::Sdl3).cpu_percent();
        (ratio < most, format!("{ratio:.2} times"))
    }

    /// More accurate means ahead within 10 µs, which is what a margin is for.
    fn no_better_margin(&self) -> Option<Verdict> {
        let ours = self.peer(Role::Ours);
        let mut margins = self.peers.iter().filter(|peer| peer.role == Role::SpinSleep).peekable();
        margins.peek()?;
        let better = margins.find(|peer| {
            peer.shares()[1] > ours.shares()[1] && peer.cpu_percent() < ours.cpu_percent()
        });
        Some(better.map_or((true, "none".to_owned()), |peer| (false, peer.name.clone())))
    }
}

/// Prints the figures and the verdicts of one load, with a column for each rate.
pub fn print(title: &str, conditions: &[Series]) {
    let row = |name: &str, cell: &dyn Fn(&Series) -> String| {
        let cells: Vec<String> = conditions.iter().map(cell).collect();
        println!("| {name} | {} |", cells.join(" | "));
    };
    let head = |name: &str| {
        row(name, &|condition| format!("{} fps", condition.rate));
        println!("|---|{}", "--:|".repeat(conditions.len()));
    };

    println!("\n{title}:\n");
    head("Wait");
    let mut names: Vec<&str> = Vec::new();
    for peer in conditions.iter().flat_map(|condition| &condition.peers) {
        if !names.contains(&peer.name.as_str()) {
            names.push(&peer.name);
        }
    }
    for name in names {
        row(name, &|condition| {
            let Some(peer) = condition.peers.iter().find(|peer| peer.name == name) else {
                return "-".to_owned();
            };
            let [loose, tight] = peer.shares();
            let wakeups = peer.wakeups_per_frame(condition.rate.period());
            let wakeups = wakeups.map_or("-".to_owned(), |count| format!("{count:.1}"));
            format!("{loose:.1} · {tight:.1} · {:.2} · {wakeups}", peer.cpu_percent())
        });
    }
    row("Frames of each", &|condition| condition.peers[0].frames.to_string());
    row("Steal time", &|condition| {
        let percent = condition.stolen_ns.map(|ns| ns as f64 / condition.wall.as_secs_f64() / 1e7);
        percent.map_or("-".to_owned(), |percent| format!("{percent:.2}%"))
    });

    println!();
    head("Target");
    for (target, judge) in TARGETS {
        row(target, &|condition| match judge(condition) {
            Some((true, figure)) => format!("met: {figure}"),
            Some((false, figure)) => format!("**not met**: {figure}"),
            None => "-".to_owned(),
        });
    }
}

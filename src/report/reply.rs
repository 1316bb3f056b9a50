//! A maintainer's reply to whoever sent a preset: what is wrong, what to set, and what to send next.
//!
//! It judges the machine as a summary does, from its frames. The stored advice is not read.

use super::{Block, Report, Section, Tone};
use crate::base::finding::{Finding, Severity};
use crate::library::limiter::Method;
use crate::machine::advice;
use crate::preset::benchmark;
use crate::preset::file::Preset;
use crate::preset::fleet::{Reporter, Verdict};

/// With these, the reply fills its 15 lines.
const MOST_FAULTS: usize = 3;

const MEASURE: &str = "Close other programs, run `tickscope bench -o report.json` to its end, and \
    attach that file.";

pub fn report(stored: &Preset) -> Report {
    let mut preset = stored.clone();
    if benchmark::can_rank(&preset) {
        benchmark::rank(&mut preset);
    }
    let (bar, mut report) = (benchmark::bar(&preset.settings), Report::default());
    match Reporter::of(0, "", &preset, bar) {
        Ok(mut reporter) => {
            reporter.keep_rate(preset.recommendation().map(|advice| advice.target_fps));
            report.add(faults(&preset, Some(&reporter), late_sleeps(&reporter)));
            report.add(cap(&preset, Section::new("What to set").text(limiter(&reporter))));
            report.add(Section::new("If that does not help").text(next_step(&preset)));
        }
        Err(reason) => {
            let cause = format!("This file cannot show which limiter suits your machine. {reason}");
            report.add(faults(&preset, None, Some(cause)));
            // The cap that suits a display does not depend on the run.
            if preset.settings.display().is_known() {
                report.add(cap(&preset, Section::new("What to set")));
            }
            report.add(Section::new("What to send").text(MEASURE));
        }
    }
    report
}

fn limiter(reporter: &Reporter) -> String {
    match reporter.best() {
        Some(cell) => format!(
            "If the program lets you choose its limiter, choose `{}`. {}",
            cell.method,
            cell.describe_as("It")
        ),
        None => {
            "No limiter met the goal on your machine, so another one will not cure this.".to_owned()
        }
    }
}

fn cap(preset: &Preset, section: Section) -> Section {
    let Some(advice) = preset.recommendation() else { return section };
    let tips = advice::for_player(preset.host.as_ref(), advice, preset.settings.placement());
    let why = advice.display.as_ref().map_or("", |display| &display.reason);
    section
        .text(format!("{}. {why}", tips.headline).trim_end())
        .text(tips.place)
        .with(tips.config_line.map(Block::Paste))
}

/// `first` leads the findings of the machine, if it could be judged, and those of the game.
fn faults(preset: &Preset, reporter: Option<&Reporter>, first: Option<String>) -> Section {
    let of_captures = preset.captures.iter().flat_map(|capture| &capture.findings);
    let all = reporter.into_iter().flat_map(|reporter| &reporter.findings).chain(of_captures);
    let mut findings: Vec<&Finding> =
        all.filter(|finding| finding.severity() > Severity::Note).collect();
    findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity()));
    let told = findings.iter().map(|finding| format!("{} {}", finding.message, finding.advice));
    let mut lines: Vec<String> = first.into_iter().chain(told).collect();
    if lines.len() > MOST_FAULTS {
        let rest = lines.split_off(MOST_FAULTS - 1).len();
        lines.push(format!("There are {rest} more findings, which `tickscope show` lists."));
    } else if lines.is_empty() {
        lines.push(
            "The run found nothing wrong with your machine's timers. It did not test the GPU or \
             the game."
                .to_owned(),
        );
    }
    Section::new("What is wrong").say(Tone::Plain, lines)
}

/// Most programs just sleep, so it matters most whether that fails, even where no finding says why.
fn late_sleeps(reporter: &Reporter) -> Option<String> {
    let plain = reporter.measured(Method::SleepDeadline)?;
    let keeps = match plain.verdict {
        Verdict::Good => return None,
        Verdict::Unsure => "may not keep",
        Verdict::Uneven | Verdict::OffRate => "does not keep",
    };
    Some(format!("A plain sleep {keeps} frames steady on your machine. {}", plain.describe()))
}

fn next_step(preset: &Preset) -> &'static str {
    match preset.host.as_ref().map(|host| host.family.as_str()) {
        Some("linux" | "windows") => {
            "Start the game with `tickscope record -o game.csv -- PROGRAM`, where PROGRAM is the \
             game's command. Play until it stutters, then quit and attach `game.csv`."
        }
        _ => {
            "While you play, run `tickscope watch --add-to report.json`, where `report.json` is \
             the file that you sent. Then attach that file again."
        }
    }
}

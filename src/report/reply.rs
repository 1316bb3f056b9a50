//! A maintainer's reply to whoever sent a preset: what is wrong, what to set, and what to send next.

use super::{Block, Report, Section, Tone};
use crate::base::finding::{Finding, Severity};
use crate::library::limiter::Method;
use crate::machine::advice::{self, Recommendation};
use crate::machine::measure::Measurements;
use crate::machine::ranking::{Rank, is_disturbed};
use crate::preset::benchmark::{as_shown, stored_ranking};
use crate::preset::file::Preset;

/// With these, the reply fills its 15 lines.
const MOST_FAULTS: usize = 3;

const MEASURE: &str =
    "Close other programs, run `tickscope bench -o report.json`, and attach that file.";

pub fn report(preset: &Preset) -> Report {
    let preset = &*as_shown(preset);
    let mut report = Report::default();
    let (Some(run), Some(advice)) = (&preset.measurements, preset.recommendation()) else {
        let cause = "This preset has no benchmark result, so it does not show what is wrong.";
        report.add(Section::new("What is wrong").text(cause));
        report.add(Section::new("What to send").text(MEASURE));
        return report;
    };
    report.add(faults(preset, run, advice));
    let tips = advice::for_player(preset.host.as_ref(), advice, preset.placement());
    let limiter = format!(
        "If the program lets you choose its limiter, choose `{}`. {}",
        advice.method, advice.reason
    );
    report.add(
        Section::new("What to set")
            .text(limiter)
            .text(format!(
                "{}. {}",
                tips.headline,
                advice.display.as_ref().map_or("", |display| &display.reason)
            ))
            .text(tips.place)
            .with(tips.config_line.map(Block::Paste)),
    );
    report.add(Section::new("If that does not help").text(next_step(preset, run)));
    report
}

fn faults(preset: &Preset, run: &Measurements, advice: &Recommendation) -> Section {
    let of_captures = preset.captures.iter().flat_map(|capture| &capture.findings);
    let all = preset.findings.iter().chain(of_captures);
    let mut findings: Vec<&Finding> =
        all.filter(|finding| finding.severity() > Severity::Note).collect();
    findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity()));
    let told = findings.iter().map(|finding| format!("{} {}", finding.message, finding.advice));
    let mut lines: Vec<String> = late_sleeps(preset, advice).into_iter().chain(told).collect();
    if lines.len() > MOST_FAULTS {
        let rest = lines.split_off(MOST_FAULTS - 1).len();
        lines.push(format!("There are {rest} more findings, which `tickscope show` lists."));
    } else if lines.is_empty() && run.is_whole() {
        lines.push(
            "The run found nothing wrong with your machine's timers. It did not test the GPU or \
             the game."
                .to_owned(),
        );
    } else if lines.is_empty() {
        lines.push(
            "The run was stopped before its end, so it may have missed the cause.".to_owned(),
        );
    }
    Section::new("What is wrong").say(Tone::Plain, lines)
}

/// Most programs just sleep, so it matters most whether that fails, even where no finding says why.
fn late_sleeps(preset: &Preset, advice: &Recommendation) -> Option<String> {
    let ranking = stored_ranking(preset, advice.target_fps)?;
    let plain =
        ranking.methods.iter().find(|result| result.method == Method::SleepDeadline.id())?;
    let fails = matches!(ranking.rank(plain), Rank::Uneven | Rank::OffRate) || advice.nearest_only;
    fails.then(|| {
        format!(
            "A plain sleep does not keep frames steady on your machine. {}",
            advice::figures(plain, ranking.bar)
        )
    })
}

fn next_step(preset: &Preset, run: &Measurements) -> String {
    let more = match preset.host.as_ref().map(|host| host.family.as_str()) {
        Some("linux" | "windows") => {
            "Start the game with `tickscope record -o game.csv -- PROGRAM`, where PROGRAM is the \
             game's command. Play until it stutters, then quit and attach `game.csv`."
        }
        _ => {
            "While you play, run `tickscope watch --add-to report.json`, where `report.json` is \
             the file that you sent. Then attach that file again."
        }
    };
    if is_disturbed(run) || !run.is_whole() { format!("{MEASURE} {more}") } else { more.to_owned() }
}

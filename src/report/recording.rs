//! The sections that only our own recordings have: how the game waits, the caps that were tried,
//! and the line that keeps one.

use super::judgement::tone;
use super::{Anchor, Block, Cell, Report, Section, Table, Tone, Value};
use crate::base::duration::format_duration;
use crate::base::frames::total;
use crate::game::capture::{Capture, Stream};
use crate::game::record::{
    self, Cap, Instruction, Launch, MANGOHUD_LOGGING, Purpose, instructions,
};
use crate::game::verdict::{Analysis, Smoothness, Trials, Waits};
use crate::library::time::Rate;

/// The parts of a frame, in the order of `LiveFrame::parts`, each with its meaning.
pub const PARTS: [(&str, &str); 4] = [
    ("Work", "What the other parts leave. A wait that was not seen is in here too."),
    ("Present", "The present call, and the driver's waits for the GPU or the display."),
    ("Own wait", "The game's own sleeps and spins."),
    ("Our cap", "The time for which Tickscope's cap held the game."),
];

/// The verdict, under a heading that says which cap it is about where there were caps.
pub fn verdict(capture: &Capture, chosen: &Analysis) -> Section {
    let cap = |stream: &Stream| stream.recorded.as_ref()?.cap;
    let mut section = super::judgement::verdict(&chosen.judgement);
    if let Some(cap) = cap(&capture.streams[chosen.selection.stream]) {
        section.heading = format!("{} with a cap of {cap}", section.heading);
    } else if capture.streams.iter().any(|stream| cap(stream).is_some()) {
        section.heading += " with no cap";
    }
    section
}

/// The end of the sentence that says how many frames there are.
pub fn start_up(capture: &Capture, chosen: &Analysis) -> String {
    let Some(count @ 1..) = chosen.start_up_frames else { return String::new() };
    let time = total(&capture.streams[chosen.selection.stream].frames.intervals()[..count]);
    format!(", after {count} frames of start-up in {}, which are left out", format_duration(time))
}

pub fn waits(analysis: &Analysis) -> Section {
    let Some(waits) = &analysis.waits else { return Section::default() };
    Section::new("How the game waits").text(&waits.summary).say(Tone::Plain, &waits.advice)
}

/// Where the time of an average frame went, and what its sleeps asked for and got.
pub fn parts(analysis: &Analysis) -> Section {
    let Some(waits) = &analysis.waits else { return Section::default() };
    let Waits { work_percent, present_percent, sleep_percent, spin_percent, cap_percent, .. } =
        *waits;
    let rows = [
        (PARTS[0].0, work_percent),
        (PARTS[1].0, present_percent),
        ("Own sleep", sleep_percent),
        ("Own spin", spin_percent),
        (PARTS[3].0, cap_percent.filter(|&percent| percent > 0.0)),
    ];
    let table = Table::of(rows.into_iter().filter_map(|(name, percent)| Some((name, percent?))))
        .column("Part", "", |row| row.0)
        .column("Mean ms", "", |row| Value::Number(analysis.figures.mean_ms * row.1 / 100.0, 2))
        .column("Share", "", |row| Value::percent(row.1));
    let time = |ns: Option<f64>| Value::from(ns.map(Value::Time));
    let late = |us: Option<f64>| time(us.map(|us| us * 1e3));
    let sleeps = waits.requested_ms.p50.map(|ms| {
        format!(
            " It sleeps {:.1} times a frame. The median sleep asks for {} and ends {} late, with a p99 of {}.",
            waits.sleeps_per_frame.unwrap_or(0.0),
            time(Some(ms * 1e6)),
            late(waits.oversleep_us.p50),
            late(waits.oversleep_us.p99)
        )
    });
    Section::detail("The parts of a frame").table(table.build()).explained(format!(
        "Work is what the other parts leave, so a wait that was not seen is in it.{}",
        sleeps.unwrap_or_default()
    ))
}

pub fn trials(trials: &Trials) -> Section {
    let best = trials.best().map(|best| best.stream);
    let helped = trials.smoothness == Smoothness::Smoother
        && trials.best().is_some_and(|it| it.cap.is_some());
    let table = Table::of(&trials.all)
        .column("Cap", "", |trial| trial.cap.map_or("off".to_owned(), |cap| cap.to_string()))
        .column("Pacing", "", |trial| Cell::new(trial.pacing.to_string(), tone(trial.pacing), ""))
        .column("Frames", "", |trial| Value::Count(trial.frames))
        .column("fps", "Frames over total time.", |trial| {
            trial.average_fps.map(|fps| Value::Number(fps, 1))
        })
        .column("Step ms", "The mean difference between neighbouring frames.", |trial| {
            trial.step_ms.map(|ms| Value::Number(ms, 2))
        })
        .column("p99 ms", "One frame in a hundred is longer.", |trial| {
            Value::Number(trial.p99_ms, 2)
        })
        .column("Hitches", "No cap cures these, so they do not decide.", |trial| {
            Value::Count(trial.hitches as u64)
        })
        .keyed(|trial| (trial.stream.to_string(), Some(trial.stream) == best));
    Section::new("Did a cap help?")
        .say(if helped { Tone::Good } else { Tone::Plain }, [&trials.headline])
        .text(&trials.reason)
        .table(table.build())
}

/// The cap of the next step, and whether the game has run well under it.
pub fn cap_to_set(
    capture: &Capture,
    chosen: &Analysis,
    _: Option<&Trials>,
) -> Option<(Rate, bool)> {
    let step = &chosen.judgement.next_step;
    step.cap.filter(|_| capture.recording.is_some()).map(|cap| (cap, step.is_proven))
}

pub fn line(capture: &Capture, chosen: &Analysis, trials: Option<&Trials>) -> Section {
    let found = capture.recording.as_ref().zip(cap_to_set(capture, chosen, trials));
    let Some((notes, (cap, was_tried))) = found else { return Section::default() };
    let heading =
        if was_tried { format!("Keep the cap of {cap}") } else { format!("Try a cap of {cap}") };
    let method = notes.advised.filter(|_| !was_tried).map_or(notes.method, |advised| advised.0);
    let has_limiter = chosen.waits.as_ref().is_some_and(|waits| waits.nearest_method.is_some());
    let cap = Cap { rate: cap, method, placement: notes.placement };
    let purpose = if was_tried { Purpose::Keep(cap) } else { Purpose::Try(cap) };
    with_instructions(Section::new(heading).at(Anchor::Cap), purpose, &notes.launch)
        .say(
            Tone::Aside,
            has_limiter.then_some(
                "A cap from outside can only lower the rate. For a higher one, turn the game's own cap off and record again.",
            ),
        )
}

fn with_instructions(section: Section, purpose: Purpose, launch: &Launch) -> Section {
    let add = |section: Section, Instruction { say, paste }| {
        section.text(say).with([Block::Paste(paste)])
    };
    instructions(purpose, launch).into_iter().fold(section, add)
}

/// The report with the cap's line beside the words that lead to it. While the game runs, the page
/// has figures and plots of its own, and only the words are left.
pub fn for_the_window(capture: &Capture, streams: &[Analysis], is_running: bool) -> Report {
    let mut report = super::capture::report(capture.streams[0].name(), capture, streams, None);
    let sections = &mut report.sections;
    let has = |section: &Section, test: fn(&Block) -> bool| section.blocks.iter().any(test);
    let figures =
        sections.iter().position(|it| has(it, |block| matches!(block, Block::Figures(_))));
    let line = sections.pop_if(|section| section.anchor == Anchor::Cap);
    let figures = figures.unwrap_or(sections.len());
    if is_running {
        sections.truncate(figures);
    }
    let has_trials =
        sections.first().is_some_and(|it| has(it, |block| matches!(block, Block::Table(_))));
    let place = if has_trials { 1 } else { figures };
    sections.splice(place..place, line);
    report
}

/// What holds the running game now, among the `caps` that take turns.
pub fn caps_in_force(caps: &[Option<Rate>], now: Option<Rate>) -> String {
    let name = |cap: Option<Rate>| cap.map_or("no cap".to_owned(), |cap| format!("a cap of {cap}"));
    let all: Vec<String> = caps.iter().copied().map(name).collect();
    match all.len() {
        ..=1 => format!("The game runs with {}.", name(now)),
        _ => format!(
            "Play on while {} take turns. Now it runs with {}.",
            all.join(" and "),
            name(now)
        ),
    }
}

/// How to record a game that Steam starts, and one that is out of our reach.
pub fn other_ways(is_out_of_reach: bool) -> Report {
    let mut report = Report::default();
    if record::enters_games() && !is_out_of_reach {
        report.add(
            with_instructions(Section::new("A game in Steam"), Purpose::Record, &Launch::default())
                .text("Then play. The recording appears in the list at the left."),
        );
    }
    if record::enters_games() {
        report.add(
            Section::new("A game that Tickscope cannot enter")
                .at(Anchor::MangoHud)
                .text("MangoHud can log a 32-bit game, and with its Flatpak extension one in a sandbox. Its log gives the verdict, but not how the game waits. Outside Steam, put the game's command in place of %command%.")
                .with([Block::Paste(format!("{MANGOHUD_LOGGING} %command%"))]),
        );
    }
    report
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::capture::{Intent, RecordingNotes};
    use crate::game::record::tests::{read, recording};
    use crate::library::time::{Clock, MILLISECOND as MS};
    use crate::report::draw;

    #[test]
    fn a_good_just_in_time_loop_is_described_as_it_is_and_told_to_change_nothing() {
        let file = recording(&RecordingNotes::default(), |game, count| {
            for work in [5 * MS, 22_222] {
                game.sleep_to_deadline(911_111);
                game.clock.work(work + i64::from(count == 500) * 3 * MS);
            }
        });
        let capture = read(&file);
        let streams = Analysis::of_all(&capture, Intent::default());
        let found = &streams[0];
        let waits = found.waits.as_ref().unwrap();
        assert!(waits.summary.starts_with("This game sleeps 2 times a frame,"), "{waits:?}");
        assert_eq!(waits.nearest_method, Some("sleep-deadline"));
        assert_eq!(found.judgement.advised_cap_fps, None);
        let text = draw::markdown(&for_the_window(&capture, &streams, false));
        assert!(text.contains("Smooth at 144.0 fps"), "{text}");
        assert!(!text.contains("Try a cap") && !text.contains("Lower the"), "{text}");
    }
}

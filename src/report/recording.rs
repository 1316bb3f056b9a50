//! The sections that only our own recordings have: how the game waits, and how to set a cap.

use super::{Anchor, Block, Report, Section, Table, Tone, Value};
use crate::game::capture::Capture;
use crate::game::record::{
    self, Cap, Instruction, Launch, MANGOHUD_LOGGING, Purpose, instructions,
};
use crate::game::verdict::{Analysis, NextStep, Outcome, Waits};
use crate::library::time::Rate;

/// The parts of a frame, in the order of `LiveFrame::parts`, each with its meaning.
pub const PARTS: [(&str, &str); 4] = [
    ("Work", "What the other parts leave. A wait that was not seen is in here too."),
    ("Present", "The present call, and the driver's waits for the GPU or the display."),
    ("Own wait", "The game's own sleeps and spins."),
    ("Our cap", "The time for which Tickscope's cap held the game."),
];

pub fn waits(analysis: &Analysis) -> Section {
    let Some(waits) = &analysis.waits else { return Section::default() };
    Section::detail("How the game waits").text(&waits.summary).say(Tone::Plain, &waits.advice)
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

/// The next step's cap, if the game is one that Tickscope recorded and so can hold.
pub fn cap_to_set(capture: &Capture, step: &NextStep) -> Option<Cap> {
    let (notes, rate) = capture.recording.as_ref().zip(step.cap)?;
    let advised = notes.advised.filter(|_| !step.is_proven);
    let method = advised.map_or(notes.method, |advised| advised.0);
    Some(Cap { rate, method, placement: notes.placement })
}

/// Adds the lines that try or keep that cap to the next step's section.
pub fn how_to_set_the_cap(section: Section, capture: &Capture, outcome: &Outcome) -> Section {
    let step = outcome.next_step();
    let Some((notes, cap)) = capture.recording.as_ref().zip(cap_to_set(capture, step)) else {
        return section;
    };
    let purpose = if step.is_proven { Purpose::Keep(cap) } else { Purpose::Try(cap) };
    with_instructions(section, purpose, &notes.launch)
}

fn with_instructions(section: Section, purpose: Purpose, launch: &Launch) -> Section {
    let add = |section: Section, Instruction { say, paste }| {
        section.text(say).with([Block::Paste(paste)])
    };
    instructions(purpose, launch).into_iter().fold(section, add)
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
    use crate::game::capture::{RecordingNotes, Selection};
    use crate::game::record::tests::{read, recording};
    use crate::game::result::GameResult;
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
        let outcome = Outcome::of(&capture, Selection::default()).unwrap();
        let found = outcome.selected();
        let waits = found.waits.as_ref().unwrap();
        assert!(waits.summary.starts_with("This game sleeps 2 times a frame,"), "{waits:?}");
        assert_eq!(waits.nearest_method, Some("sleep-deadline"));
        assert_eq!(found.judgement.advised_cap_fps, None);
        let text = draw::markdown(&crate::report::capture::report(
            &GameResult::of(&capture, &outcome, ""),
            &capture,
            &outcome,
            None,
        ));
        assert!(text.contains("Smooth at 144.0 fps"), "{text}");
        assert!(!text.contains("Try a cap") && !text.contains("Lower the"), "{text}");
    }
}

//! The sections of a game's result. A recording, another tool's log and a bug report all share them.

use std::collections::BTreeSet;

use super::document::{Anchor, Section};
use super::picture::hitch_table;
use super::plot::Plot;
use super::table::{Cell, Table};
use super::tone::Tone;
use super::value::Value;
use crate::game::causes::Cause;
use crate::game::picture::Picture;
use crate::game::result::GameResult;

/// The answer lists this many hitches, so that it fits one screen, and the evidence lists more.
const FEW_HITCHES: usize = 5;
const MANY_HITCHES: usize = 100;

/// About one line of the window. It holds a count of hitches and their cause.
const HEADLINE_LENGTH: usize = 125;

/// What a maintainer asks about first.
const MAIN_FACTS: [&str; 6] = ["GPU", "Driver", "Display", "Display server", "Processor", "System"];

fn tone(pacing: &str) -> Tone {
    match pacing {
        "good" => Tone::Good,
        "poor" => Tone::Bad,
        _ => Tone::Caution,
    }
}

/// The picture that the next step is about.
fn picture(result: &GameResult) -> Option<&Picture> {
    result.timelines.last().map(|one| &one.picture)
}

/// The first sentence with any more that fit on its line, and then the rest.
fn split_headline(text: &str) -> (&str, &str) {
    let ends: Vec<usize> =
        text.match_indices(". ").map(|(at, _)| at + 1).chain([text.len()]).collect();
    text.split_at(*ends.iter().rfind(|&&end| end <= HEADLINE_LENGTH).unwrap_or(&ends[0]))
}

pub fn answer(result: &GameResult) -> Section {
    let (headline, rest) = split_headline(&result.headline);
    let pictures = result.timelines.iter().map(|one| (one.name.clone(), one.picture.clone()));
    Section::default()
        .at(Anchor::Answer)
        .say(tone(&result.pacing), [headline])
        .text(format!("{rest} {}", result.explanation).trim())
        .aside(&result.figures)
        .plot(Plot::of_game(pictures))
}

pub fn next_step(result: &GameResult) -> Section {
    let step = &result.next_step;
    Section::new(format!("Next step: {}", step.title)).at(Anchor::NextStep).text(&step.message)
}

/// The longest hitches. After a trial that ended well, the few that are left are only evidence.
pub fn hitches(result: &GameResult) -> Section {
    let is_cured = !result.trials.is_empty() && result.pacing == "good";
    let Some(picture) = picture(result).filter(|_| !is_cured) else { return Section::default() };
    let heading =
        if picture.hitches.len() > FEW_HITCHES { "The longest hitches" } else { "Hitches" };
    Section::new(heading).at(Anchor::Hitches).table(hitch_table(picture, FEW_HITCHES))
}

pub fn more_hitches(result: &GameResult) -> Section {
    let Some(picture) = picture(result) else { return Section::default() };
    let heading = match picture.hitches.len() {
        count if count <= FEW_HITCHES && !hitches(result).blocks.is_empty() => {
            return Section::default();
        }
        ..=MANY_HITCHES => "Every hitch".to_owned(),
        _ => format!("The {MANY_HITCHES} longest hitches"),
    };
    Section::detail(heading).table(hitch_table(picture, MANY_HITCHES))
}

pub fn trials(result: &GameResult) -> Section {
    let name = |cap: Option<_>| cap.map_or("none".to_owned(), |cap| format!("{cap}"));
    let table = Table::of(&result.trials)
        .column("Cap", "", |trial| name(trial.cap))
        .column("Pacing", "", |trial| Cell::new(&*trial.pacing, tone(&trial.pacing), ""))
        .column("Frames", "", |trial| Value::Count(trial.frames))
        .column("fps", "Frames over total time.", |trial| {
            trial.average_fps.map(|fps| Value::Number(fps, 1))
        })
        .column("Frame to frame", "How much neighbouring frames differ, on average.", |trial| {
            trial.step_ms.map(|ms| Value::Quantity(ms, 2, "ms"))
        })
        .column("p99", "One frame in a hundred is longer.", |trial| {
            Value::Quantity(trial.p99_ms, 2, "ms")
        })
        .column("Hitches", "No cap cures these, so they do not decide.", |trial| {
            Value::Count(trial.hitches)
        })
        .keyed(|trial| (name(trial.cap), trial.is_best));
    Section::new("The caps that were tried").table(table.build())
}

/// The main facts about the game's machine, or all the others as detail.
pub fn system(result: &GameResult, main: bool) -> Section {
    let mut facts: Vec<_> = result.system.iter().map(|it| (&*it.name, it.value.clone())).collect();
    let rank = |name: &str| MAIN_FACTS.iter().position(|main| *main == name);
    facts.retain(|fact| rank(fact.0).is_some() == main);
    facts.sort_by_key(|fact| rank(fact.0));
    let section = if main {
        Section::new("The game's machine")
    } else {
        Section::detail("More about that machine")
    };
    section.facts(facts)
}

/// What a programmer can do about each cause of hitches.
pub fn cures(result: &GameResult) -> Section {
    let marks = picture(result).into_iter().flat_map(|picture| &picture.hitches);
    let causes: BTreeSet<Cause> =
        marks.map(|mark| mark.cause).filter(|it| *it != Cause::Unknown).collect();
    Section::detail("How to remove these hitches")
        .at(Anchor::Developers)
        .facts(causes.into_iter().map(|cause| (cause.label(), cause.for_developers().to_owned())))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::preset::bug_report::tests::after_a_trial;
    use crate::report::draw;
    use crate::report::export::Target;
    use crate::report::preset::{Reader, report};

    #[test]
    fn a_long_headline_keeps_whole_sentences() {
        let (first, long) =
            ("7 hitches. All came from the disk.", " Word.".replace('W', &"w".repeat(120)));
        assert_eq!(split_headline(&format!("{first}{long}")), (first, &*long));
        assert_eq!(split_headline(&long).1, "");
    }

    #[test]
    fn a_bug_report_leads_with_the_game_and_has_the_trial_and_the_gpu_in_every_output() {
        let preset = after_a_trial();
        let report = report(&preset, Reader::default());
        let html = draw::html(&report);
        assert!(html.contains("With no cap: ") && html.contains("bar frames"), "{html}");
        for text in [draw::markdown(&report), draw::terminal_brief(&report, 80, ""), html] {
            let parts =
                ["quake", "Smoother with a cap of 80", "Keep the cap of 80", "Radeon 780M", "X11"];
            let places = parts.map(|part| text.find(part));
            assert!(places[0].is_some() && places.is_sorted(), "{text}");
        }
    }

    #[test]
    fn an_export_warns_where_the_result_advises_no_cap() {
        let mut preset = after_a_trial();
        let warnings = |preset: &_| {
            Target::from_id("mangohud").unwrap().export(preset).unwrap().warnings.concat()
        };
        assert!(!warnings(&preset).contains("advises"));
        preset.game.as_mut().unwrap().next_step.cap = None;
        assert!(warnings(&preset).contains("the game's result advises no cap"));
    }
}

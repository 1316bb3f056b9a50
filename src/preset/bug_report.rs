//! The preset that a player attaches to a bug report about a game.

use super::file::{MAX_NAME, Preset, Settings};
use crate::game::capture::Capture;
use crate::game::result::GameResult;
use crate::game::verdict::Outcome;
use crate::library::time::Rate;

/// A preset about the game alone. A benchmark is left out, because its cap is not this game's.
pub fn about(capture: &Capture, outcome: &Outcome, result: &GameResult) -> Result<Preset, String> {
    let (best, step) = (outcome.best(), &result.next_step);
    let mut settings = Settings::default();
    // With no cap to advise, the game's own rate is the nearest thing, and exports say so.
    let own = best.judgement.play.as_ref().and_then(|play| play.average_fps);
    let own = own.and_then(|fps| Rate::try_from(fps.round()).ok());
    settings.fps = step.cap.or(own).unwrap_or(settings.fps);
    settings.set_display(capture.excerpt(best.selection)?.intent.display);
    if let Some(notes) = capture.recording.as_ref().filter(|_| step.is_proven) {
        notes.method.id().clone_into(&mut settings.limiter.method);
        settings.placement = Some(notes.placement.to_string());
    }
    let what = match (step.cap, best.judgement.hitches.count) {
        (Some(cap), _) if step.is_proven => format!(", capped at {cap} fps"),
        (_, 0) => String::new(),
        (_, 1) => ", 1 hitch".to_owned(),
        (_, count) => format!(", {count} hitches"),
    };
    let game: String = result.name.chars().take(MAX_NAME - what.len()).collect();
    let mut preset = Preset::new(game + &what, settings);
    let tried = outcome.trials.iter().flat_map(|trials| &trials.all).map(|trial| trial.stream);
    let wanted: Vec<usize> = tried.chain([outcome.selected().selection.stream]).collect();
    for analysis in outcome.streams.iter().filter(|it| wanted.contains(&it.selection.stream)) {
        preset.captures.push(analysis.summary(capture)?);
    }
    preset.game = Some(result.thinned());
    Ok(preset)
}

/// Puts a report's game into another preset, whose name and settings stay as they are.
pub fn add_to(preset: &mut Preset, report: Preset) {
    report.captures.into_iter().for_each(|summary| summary.add_to(&mut preset.captures));
    preset.game = report.game;
}

#[cfg(test)]
pub mod tests {
    use super::*;
    use crate::game::capture::{RecordingNotes, Selection};
    use crate::game::record::Launch;
    use crate::game::record::tests::{read, recording, uneven};
    use crate::preset::file::{parse, to_json};

    /// The report of a game that was rough on its own, and smooth under a cap of 80.
    pub fn after_a_trial() -> Preset {
        let notes = RecordingNotes {
            caps: vec![None, Some(Rate::whole(80))],
            machine: vec![("GPU", "Radeon 780M".to_owned()), ("Display server", "X11".to_owned())],
            ..RecordingNotes::default()
        };
        let mut capture = read(&recording(&notes, uneven));
        capture.recording.as_mut().unwrap().launch = Launch::typed(vec!["/home/kim/quake".into()]);
        let outcome = Outcome::of(&capture, Selection::default()).unwrap();
        about(&capture, &outcome, &GameResult::of(&capture, &outcome, "kim.csv")).unwrap()
    }

    #[test]
    fn its_name_and_cap_follow_the_trial_and_it_opens_whole_with_nothing_personal() {
        let preset = after_a_trial();
        assert_eq!(
            (&*preset.name, preset.settings.fps),
            ("=quake, capped at 80 fps", Rate::whole(80))
        );
        let game = preset.game.as_ref().unwrap();
        let trials: Vec<_> = game.trials.iter().map(|it| (it.cap, &*it.pacing)).collect();
        assert_eq!(trials, [(None, "poor"), (Some(Rate::whole(80)), "good")]);
        assert_eq!(game.timelines[1].name, "With a cap of 80: 80 fps");
        let json = to_json(&preset);
        assert!(json.contains("Radeon 780M") && !json.contains("kim"), "{json}");
        let opened = parse(json.as_bytes(), "report").unwrap();
        assert_eq!((opened.preset, opened.warnings), (preset, Vec::new()));
    }
}

use super::*;
use crate::base::display::Display;
use crate::preset::fleet::tests::fifteen;
use crate::preset::fleet::{Question, Source};
use crate::report::tests::snapshot;
use crate::report::{draw, reply};

fn plain(report: &Report, width: usize) -> String {
    anstream::adapter::strip_str(&draw::terminal(report, width)).to_string()
}

#[test]
fn the_conclusion_comes_first_and_markdown_folds_the_rest() {
    let summary = Summary::of(&fifteen(), Question::default());
    let report = report(&summary, summary.reporters.last());
    let text = plain(&report, 80);
    assert!(text.starts_with("Summary of 15 machines at 59.94 fps\n\nShip `hybrid`"), "{text}");
    assert!(text.contains("Of the 14 other machines, 14 had more frames on time"), "{text}");
    let markdown = draw::markdown(&report);
    let (open, folded) = markdown.split_once("<details>").unwrap();
    assert!(
        open.contains("good on 14 of the 15")
            && !open.contains("| 3.json")
            && folded.contains("| 3.json")
    );
    assert!(plain(&report, 40).lines().all(|line| line.chars().count() <= 40));
}

#[test]
fn the_conclusion_says_why_a_method_that_is_good_on_more_machines_was_passed_over() {
    let mut summary = Summary::of(&fifteen(), Question::default());
    assert!(!plain(&report(&summary, None), 200).contains("is good on 15"));
    for (median_cpu_percent, reason) in
        [(99.0, "it usually costs 99%"), (3.0, "that lead is too small")]
    {
        let method = crate::library::limiter::Method::Spin;
        summary.methods[1] =
            MethodScore { method, good_on: 15, median_cpu_percent, ..summary.methods[0] };
        let text = plain(&report(&summary, None), 200);
        assert!(text.contains(&format!("`spin` is good on 15 machines, but {reason}")), "{text}");
    }
}

#[test]
fn a_strangers_text_stays_text_in_every_output() {
    let text = "=cmd|x;+1 <script>[a](http://b.example) @me \x1b[2J";
    let mut preset = (*fifteen()[14].open().unwrap()).clone();
    preset.host.as_mut().unwrap().os = text.to_owned();
    let summary = Summary::of(
        &[Source::of(text, preset.clone()), Source::of(text, preset)],
        Question::default(),
    );
    let report = report(&summary, summary.reporters.first());
    assert!(
        !draw::terminal(&report, 80).contains("\x1b[2J")
            && !draw::html(&report).contains("<script")
    );
    let markdown = draw::markdown(&report);
    assert!(
        ["<script", "[a](", "@me", "cmd|"].iter().all(|markup| !markdown.contains(markup)),
        "{markdown}"
    );
    let csv = draw::csv(&every_cell(&summary));
    assert_eq!(csv.matches("'=cmd|x,+1 <script>").count(), 3, "{csv}");
}

#[test]
fn a_reply_has_at_most_15_lines_however_much_is_wrong() {
    let mut preset = (*fifteen()[14].open().unwrap()).clone();
    let timers = &mut preset.host.as_mut().unwrap().timers;
    (timers.on_battery, timers.governor) = (Some(true), Some("powersave".to_owned()));
    preset.settings.set_display(Display::variable(Rate::whole(60)));
    let text = draw::markdown_brief(&reply::report(&preset));
    assert!(text.lines().count() <= 15 && text.contains("A plain sleep does not keep"), "{text}");
    assert!(text.contains("more findings") && !text.contains("choose `"), "{text}");
    let file = include_bytes!("../../../tests/fixtures/presets/every-section.json");
    let preset = crate::preset::file::parse(file, "fixture").unwrap().preset;
    snapshot("reply", &draw::markdown_brief(&reply::report(&preset)));
}

#[test]
fn a_reply_names_the_method_that_the_summary_finds_good_whatever_the_file_stores() {
    let sources = fifteen();
    let summary = Summary::of(&sources, Question::default());
    for reporter in &summary.reporters[..14] {
        let mut preset = (*sources[reporter.source].open().unwrap()).clone();
        preset.recommendations[0].method = "sleep".to_owned();
        let text = draw::markdown_brief(&reply::report(&preset));
        assert!(text.contains(&format!("choose `{}`", reporter.best().unwrap().method)), "{text}");
    }
}

#[test]
fn a_disturbed_run_gets_no_method_and_is_named_where_its_rate_is_asked_for() {
    let mut sources = fifteen();
    let mut preset = (*sources[0].open().unwrap()).clone();
    let run = preset.measurements.as_mut().unwrap();
    run.conditions.as_mut().unwrap().other_cpu_percent = Some(146.0);
    run.pacing.iter_mut().for_each(|row| row.target_fps = Rate::whole(144));
    preset.settings.set_display(Display::variable(Rate::whole(144)));
    let text = draw::markdown_brief(&reply::report(&preset));
    assert!(text.contains("was disturbed") && text.contains("tickscope bench -o"), "{text}");
    assert!(!text.contains("choose `") && text.matches("138 fps").count() == 1, "{text}");
    sources.push(Source::of("busy.json", preset));
    let question = Question { fps: Some(Rate::whole(144)), ..Question::default() };
    let text = plain(&report(&Summary::of(&sources, question), None), 200);
    assert!(text.contains("Every run at this rate was set aside"), "{text}");
    assert!(crate::preset::fleet::gather(&["no such folder".into()]).is_err());
}

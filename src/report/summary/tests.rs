use super::*;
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
    let finding = r#"{"id": "on-battery", "severity": "warning", "message": "One.\n\n# Two."}"#;
    preset.findings.extend(vec![serde_json::from_str(finding).unwrap(); 9]);
    let text = draw::markdown_brief(&reply::report(&preset));
    assert!(text.lines().count() <= 15 && text.contains("A plain sleep does not keep"), "{text}");
    let file = include_bytes!("../../../tests/fixtures/presets/every-section.json");
    let preset = crate::preset::file::parse(file, "fixture").unwrap().preset;
    snapshot("reply", &draw::markdown_brief(&reply::report(&preset)));
}

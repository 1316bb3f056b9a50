//! Each output draws all of a report. The window's turn is in `gui::report`.

use super::preset::{Reader, report};
use super::{Block, Report, Section, Table, Value, draw};

/// The report of a preset with made-up figures in every section.
pub fn every_section() -> Report {
    let file = include_bytes!("../../tests/fixtures/presets/every-section.json");
    report(&crate::preset::file::parse(file, "fixture").unwrap().preset, Reader::default())
}

/// Every word that a report says, apart from its plots and tooltips.
pub fn words(report: &Report) -> Vec<String> {
    let of_block = |block: &Block| match block {
        Block::Text(_, text) | Block::Paste(text) => vec![text.clone()],
        Block::Quote(lines) => lines.clone(),
        Block::Facts(facts) => {
            facts.iter().flat_map(|fact| [fact.0.clone(), fact.1.clone()]).collect()
        }
        Block::Figures(all) => {
            all.iter().flat_map(|one| [one.name.into(), one.value.to_string()]).collect()
        }
        Block::Findings(all) => {
            all.iter().flat_map(|one| [&one.title, &one.message, &one.advice]).cloned().collect()
        }
        Block::Table(table) => {
            let cells = table.rows.iter().flat_map(|row| &row.cells).map(ToString::to_string);
            table.columns.iter().map(|column| column.name.clone()).chain(cells).collect()
        }
        Block::Plot(_) => Vec::new(),
    };
    let texts = report.sections.iter().flat_map(|section| {
        section.blocks.iter().flat_map(of_block).chain([section.heading.clone()])
    });
    texts
        .flat_map(|text| text.replace('`', "").split(' ').map(String::from).collect::<Vec<_>>())
        .collect()
}

/// Compares `text` with the file of this name in `snapshots`.
pub fn snapshot(name: &str, text: &str) {
    insta::with_settings!({prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!(name, text);
    });
}

fn plain(styled: &str) -> String {
    anstream::adapter::strip_str(styled).to_string()
}

#[test]
fn every_word_of_a_report_reaches_the_terminal_markdown_and_html() {
    let report = every_section();
    let html =
        draw::html(&report).replace("&#39;", "'").replace("<code>", "").replace("</code>", "");
    for output in [plain(&draw::terminal(&report, 80)), draw::markdown(&report), html] {
        let output = output.replace(['`', '\\'], "");
        assert!(output.contains("fps_limit=59.94"), "{output}");
        for word in words(&report) {
            assert!(output.contains(&word), "`{word}` is not in:\n{output}");
        }
    }
}

#[test]
fn the_outputs_look_as_they_did() {
    let report = every_section();
    snapshot("terminal", &plain(&draw::terminal(&report, 80)));
    snapshot("terminal-brief", &plain(&draw::terminal_brief(&report, 80, "More.")));
    snapshot("markdown", &draw::markdown(&report));
    let html = draw::html(&report);
    snapshot("html", html.split_once("<body>").unwrap().1);
}

#[test]
fn a_narrow_terminal_stacks_columns_and_splits_no_word_or_number() {
    let table = (1..=6).fold(
        Table::of(["sleep-deadline", "waitable-timer"])
            .column("Method", "", |id| Value::code(id))
            .column("Why", "", |_| "It sleeps until each frame's deadline."),
        |table, number| {
            table.column(format!("Figure {number}"), "", |_| Value::Quantity(1234.5, 1, "fps"))
        },
    );
    let mut report = Report::default();
    report.add(Section::default().table(table.build()));
    for width in 40..100 {
        let text = plain(&draw::terminal(&report, width));
        assert!(text.lines().all(|line| line.chars().count() <= width), "{text}");
        assert_eq!(
            (text.matches("1234.5 fps").count(), text.matches("deadline.").count()),
            (12, 2),
            "{text}"
        );
        assert_eq!(text.matches("waitable-timer").count(), text.matches("Method").count());
    }
}

#[test]
fn an_interval_always_holds_its_share() {
    let share = |value, low, high| {
        Value::Share(crate::base::stats::Estimate { value, low, high }).to_string()
    };
    assert_eq!([share(99.7, 99.55, 99.8), share(0.0, 0.0, 0.0)], ["99.7 (99–100)", "0.0 (0–0)"]);
}

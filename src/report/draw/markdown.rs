//! A report as Markdown, in which no text from a file is markup, a link or a mention.

use super::emphasis::finding_heading;
use crate::base::finding::Finding;
use crate::base::text::one_line;
use crate::report::{Block, Cell, Report, Section, Table, Tone, Value, spans};

/// The detail is folded away, so that it does not bury the thread that it is pasted in.
pub fn markdown(report: &Report) -> String {
    let title = Some(&report.title).filter(|title| !title.is_empty());
    let mut parts: Vec<String> =
        title.iter().map(|title| format!("## {}", inline(title))).collect();
    parts.extend(report.part(false).flat_map(section));
    if report.part(true).next().is_some() {
        parts.push("<details><summary>The evidence</summary>".to_owned());
        parts.extend(report.part(true).flat_map(section));
        parts.push("</details>".to_owned());
    }
    parts.join("\n\n") + "\n"
}

/// A few lines for a comment in a thread: each sentence is a point under a bold heading.
pub fn markdown_brief(report: &Report) -> String {
    let section = |section: &Section| {
        let points = section.blocks.iter().filter_map(|one| match one {
            Block::Text(_, text) => Some(format!("- {}\n", line(text))),
            _ => Some(block(one)? + "\n"),
        });
        format!("**{}**\n{}", inline(&section.heading), points.collect::<String>())
    };
    report.sections.iter().map(section).collect::<Vec<_>>().join("\n")
}

fn section(section: &Section) -> Vec<String> {
    let mut parts: Vec<String> = section.blocks.iter().filter_map(block).collect();
    if !parts.is_empty() && !section.heading.is_empty() {
        parts.insert(0, format!("### {}", inline(&section.heading)));
    }
    parts
}

fn block(block: &Block) -> Option<String> {
    let point = |lead: &str, text: &str| format!("- **{}:** {}", inline(lead.trim()), inline(text));
    let lines: Vec<String> = match block {
        Block::Text(Tone::Caution | Tone::Bad, text) => {
            vec![format!("**{}**", inline(text.trim()))]
        }
        Block::Text(_, text) => vec![line(text)],
        // Two spaces at the end keep a line break.
        Block::Quote(lines) => lines.iter().map(|text| format!("> {}  ", line(text))).collect(),
        Block::Paste(text) => vec![format!("```\n{}\n```", one_line(text).replace('`', "'"))],
        Block::Facts(facts) => facts.iter().map(|(label, value)| point(label, value)).collect(),
        Block::Figures(figures) => {
            figures.iter().map(|figure| point(figure.name, &figure.value.to_string())).collect()
        }
        Block::Findings(findings) => findings.iter().map(finding).collect(),
        Block::Table(rows) => table(rows),
        Block::Plot(_) => return None,
    };
    Some(lines.join("\n").trim_end().to_owned())
}

fn finding(finding: &Finding) -> String {
    let next = if finding.advice.is_empty() { "" } else { " What to do: " };
    let text = inline(&[&finding.message, next, &finding.advice].concat());
    format!("- **{}.** {text}", inline(&finding_heading(finding)))
}

fn table(table: &Table) -> Vec<String> {
    let row = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let cell = |cell: &Cell| match &cell.value {
        Value::Code(id) => inline(&format!("`{id}`")),
        _ => inline(&cell.to_string()),
    };
    let columns = table.columns.iter();
    let rules = columns.clone().map(|column| if column.holds_figures { "--:" } else { "---" });
    let mut lines = vec![
        row(columns.map(|column| inline(&column.name)).collect()),
        row(rules.map(String::from).collect()),
    ];
    lines.extend(table.rows.iter().map(|one| row(one.cells.iter().map(cell).collect())));
    lines
}

/// Text that starts a line, where it could also open a list or underline a heading.
fn line(text: &str) -> String {
    let mut line = inline(text.trim());
    let digits = line.len() - line.trim_start_matches(|c: char| c.is_ascii_digit()).len();
    let markers: &[char] = if digits == 0 { &['-', '+', '=', ':'] } else { &['.', ')'] };
    if line[digits..].starts_with(markers) {
        line.insert(digits, '\\');
    }
    line
}

fn inline(text: &str) -> String {
    let mut out = String::new();
    for span in spans(text) {
        if span.is_id {
            out.extend(["`", &span.text, "`"]);
            continue;
        }
        for (at, c) in span.text.char_indices() {
            let follows = |word: &str| {
                let before = span.text.get(at.saturating_sub(word.len())..at);
                before.is_some_and(|before| before.eq_ignore_ascii_case(word))
            };
            let opens_emoji = || {
                let name = |c: char| c.is_ascii_alphanumeric() || "_+-".contains(c);
                let rest = &span.text[at + 1..];
                let after = rest.trim_start_matches(name);
                after.starts_with(':')
                    && rest[..rest.len() - after.len()].contains(|c: char| !c.is_ascii_digit())
            };
            match c {
                '<' => out.push_str("&lt;"),
                '>' => out.push_str("&gt;"),
                '&' => out.push_str("&amp;"),
                // Trackers find mentions and issue numbers after unescaping; a word joiner hides them.
                '@' => out.push_str("@\u{2060}"),
                '#' => out.push_str("\\#\u{2060}"),
                '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' => out.extend(['\\', c]),
                ':' if span.text[at..].starts_with("://") => out.push_str("\\:"),
                ':' if opens_emoji() => out.push_str(":\u{2060}"),
                '-' if follows("gh")
                    && span.text[at + 1..].starts_with(|c: char| c.is_ascii_digit()) =>
                {
                    out.push_str("-\u{2060}");
                }
                '.' if follows("www") => out.push_str("\\."),
                _ => out.push(c),
            }
        }
    }
    out
}

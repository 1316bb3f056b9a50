//! An outline as Markdown, in which no text from a preset is markup, a link or a mention.

use super::outline::{Block, Outline, spans};
use super::tables::Table;

pub fn render(outline: &Outline) -> String {
    let blocks = outline.blocks.iter().filter_map(|block| {
        Some(match block {
            Block::Heading(text) => format!("### {}", inline(text)),
            Block::Paragraph(text) => line(text),
            Block::Caution(text) => format!("**{}**", inline(text)),
            Block::Quote(lines) => {
                // Two spaces at the end keep a line break.
                lines
                    .iter()
                    .map(|text| format!("> {}", line(text)))
                    .collect::<Vec<_>>()
                    .join("  \n")
            }
            Block::Points(points) => {
                let point = |(lead, text): &(String, String)| {
                    format!("- **{}:** {}", inline(lead.trim()), inline(text))
                };
                points.iter().map(point).collect::<Vec<_>>().join("\n")
            }
            Block::Table(rows) => table(rows),
            Block::Figure(_) => return None,
        })
    });
    let title = format!("## {}", inline(&outline.title));
    std::iter::once(title).chain(blocks).collect::<Vec<_>>().join("\n\n") + "\n"
}

fn table(table: &Table) -> String {
    let row = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let rule = |column| if column < table.text_columns { "---" } else { "--:" }.to_owned();
    let mut lines = vec![
        row(table.header.iter().map(|&cell| cell.to_owned()).collect()),
        row((0..table.header.len()).map(rule).collect()),
    ];
    lines.extend(table.rows.iter().map(|cells| row(cells.iter().map(|c| inline(c)).collect())));
    lines.join("\n")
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

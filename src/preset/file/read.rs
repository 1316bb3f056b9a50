//! From bytes to a preset, wherever in the text it is and however it was saved.

use std::path::PathBuf;

use jsonc_parser::ast::Value as Node;
use jsonc_parser::common::Ranged;
use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::{CollectOptions, ParseOptions};

use super::document::{FORMAT, VERSION};
use super::error::{Error, Remark, excerpt};
use super::limits::{self, MAX_BYTES, MAX_VALUES};
use super::{Preset, migration, review, validate};
use crate::base::text::{decode, one_line};

/// How many objects in the prose before a preset are looked at.
const MAX_CANDIDATES: usize = 50;

/// Near the top of a report that was made from a preset. Markdown and HTML both hide it.
pub const REPORT_MARK: &str = "<!-- tickscope-report -->";

const ASK_FOR_JSON: &str = "A report has none of the measured frames, so ask its author for the \
    JSON file, which `tickscope bench -o FILE` and the Share page save";

/// A preset that was read, and what its reader should be told.
#[derive(Debug, Clone, PartialEq)]
pub struct Opened {
    pub preset: Preset,
    /// Each names its file.
    pub warnings: Vec<String>,
    pub origin: Origin,
}

/// Where a preset came from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Origin {
    Shipped,
    Saved,
    File(PathBuf),
    /// From standard input or the clipboard.
    Pasted,
}

/// Whether a file that starts with `head` is for the preset reader, and so is no capture. Pass
/// 64 KB or more, since prose or sorted keys may come first.
pub fn looks_like_preset(head: &[u8]) -> bool {
    let text = decode::text(head).0;
    let names_itself = |(at, _): (usize, &str)| {
        let before = text[..at].trim_end_matches(|c: char| !c.is_alphanumeric());
        before.ends_with("format") || text[..at].ends_with('"') && text[..at].contains('{')
    };
    // A preset that lacks its `format`, and a report of one, should get the preset reader's message.
    text.match_indices(FORMAT).any(names_itself)
        || text.contains("\"settings\"") && text.contains("\"limiter\"")
        || text.contains(REPORT_MARK)
}

/// Reads the preset in `bytes`. Messages call it `source_name`.
pub fn parse(bytes: &[u8], source_name: &str) -> Result<Opened, Error> {
    let file = one_line(source_name);
    if bytes.len() > MAX_BYTES || bytes.split(|&byte| byte == b',').count() > MAX_VALUES {
        return Err(Error::TooLarge { file });
    }
    let (text, lossy) = decode::text(bytes);
    let text = unquoted(&text);
    let (start, root) = find(&text, &file)?;
    let (mut preset, unknown_keys) = validate::to_preset(&root)
        .map_err(|remark| Error::Invalid(remark.message(&file, &text, start)))?;
    migration::complete(&mut preset);
    let mut warnings: Vec<_> =
        unknown_keys.iter().map(|remark| remark.message(&file, &text, start)).collect();
    warnings
        .extend(review::doubts(&mut preset).into_iter().map(|doubt| format!("{file}, {doubt}")));
    if text[start + root.end()..].contains(&format!("\"{FORMAT}\"")) {
        warnings.push(format!("{file} seems to hold more than one preset; only one was read"));
    }
    warnings.extend(lossy.then(|| format!("{file}: {}", decode::LOSS)));
    Ok(Opened { preset, warnings, origin: Origin::Pasted })
}

/// The text, less what mail and chat do to it. Every line keeps its number.
fn unquoted(text: &str) -> String {
    let mut text = text.replace("\r\n", "\n").replace('\r', "\n");
    if text.contains(&format!("“{FORMAT}”")) && !text.contains(&format!("\"{FORMAT}\"")) {
        text = text.replace(['“', '”'], "\"");
    }
    // No line of JSON starts with `>`, so it can only mark a quotation. An indent of no-break
    // spaces in Latin-1 arrives as replacement characters.
    let margin = ['>', ' ', char::REPLACEMENT_CHARACTER];
    text.trim_end().split_inclusive('\n').map(|line| line.trim_start_matches(margin)).collect()
}

/// The first object in the text that calls itself a preset, and where it starts.
fn find<'a>(text: &'a str, file: &str) -> Result<(usize, Node<'a>), Error> {
    let (mut broken, mut other, mut from) = (None, None, 0);
    for _ in 0..MAX_CANDIDATES {
        let Some(start) = next_object(text, from) else { break };
        // A code fence ends whatever is in it.
        let rest = text[start..].split("\n```").next().unwrap_or_default();
        match leading_value(rest) {
            Ok(Some(Node::Object(object))) => {
                let format = object.get_string("format").map(|format| format.value.to_string());
                if format.as_deref() == Some(FORMAT) {
                    let version = object.get("version").map(|at| at.value.text(rest));
                    let version = version.and_then(|v| v.trim_matches('"').parse::<f64>().ok());
                    return match version.map(|v| v as u64).filter(|&v| v > VERSION.into()) {
                        Some(version) => Err(Error::Newer { file: file.to_owned(), version }),
                        None => Ok((start, Node::Object(object))),
                    };
                }
                (other, from) = (other.or(Some(format)), start + object.end());
            }
            Ok(_) => break,
            Err(error) => {
                let remark = syntax_remark(&error, rest);
                let failure = Error::Invalid(remark.message(file, text, start));
                // An object that gets as far as the format's name is the preset, and is broken.
                let read =
                    rest[remark.offset..].find('\n').map_or(rest.len(), |n| remark.offset + n);
                let is_it = rest[..read].contains(FORMAT);
                if is_it && (start == 0 || text[..start].ends_with('\n')) {
                    return Err(failure);
                }
                (broken, from) = (broken.or(Some(failure)), start + if is_it { 1 } else { read });
            }
        }
    }
    let cause = match (decode::unreadable(text.as_bytes()), broken, other) {
        (Some(cause), ..) => cause.to_owned(),
        _ if text.contains(REPORT_MARK) && !text.contains(FORMAT) => {
            format!("it is a summary that Tickscope wrote for people to read. {ASK_FOR_JSON}")
        }
        (_, Some(failure), _) => return Err(failure),
        (.., Some(Some(format))) => {
            format!("its `format` is \"{}\", not \"{FORMAT}\"", excerpt(&format))
        }
        (.., Some(None)) => format!("it has no `\"format\": \"{FORMAT}\"` at its top level"),
        _ if text.trim().is_empty() => "it is empty".to_owned(),
        _ if text.starts_with("PK\x03\x04") || text.starts_with('\x1f') => {
            "it is compressed; unpack it first".to_owned()
        }
        _ => format!("there is no JSON object in it. {ASK_FOR_JSON}"),
    };
    Err(Error::NotAPreset { file: file.to_owned(), cause })
}

/// The next `{` that opens a line, follows a comment or leads to a key: unlikely to be prose.
fn next_object(text: &str, from: usize) -> Option<usize> {
    text[from..].match_indices('{').map(|(at, _)| from + at).find(|&at| {
        let after = text[at + 1..].trim_start();
        let before_key = after.starts_with(['"', '\'']);
        let ends_comment = text[..at].trim_end().ends_with("*/");
        at == 0 || text[..at].ends_with('\n') || before_key || ends_comment
    })
}

/// The JSON value that the text starts with. Prose may follow it.
fn leading_value(text: &str) -> Result<Option<Node<'_>>, ParseError> {
    // With a comma left out, `59 94` would be two values.
    let options = ParseOptions { allow_missing_commas: false, ..ParseOptions::default() };
    let parse = |text| jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &options);
    let parsed = parse(text).or_else(|error| {
        let end = text.get(..error.range().start).and_then(|read| read.rfind('}'));
        end.and_then(|end| parse(&text[..=end]).ok()).ok_or(error)
    });
    Ok(parsed?.value)
}

fn syntax_remark(error: &ParseError, text: &str) -> Remark {
    let at = text.floor_char_boundary(error.range().start);
    // The parser reads on to the end of a text that stops too early.
    let is_cut = error.range().end >= text.len() && !text.ends_with('}');
    match error.kind() {
        ParseErrorKind::NestingDepthExceeded => Remark::new(at, "", &limits::too_deep()),
        kind if is_cut || matches!(kind, ParseErrorKind::UnterminatedObject) => Remark::new(
            text.len(),
            "",
            "the text ends in the middle of the preset; it was probably cut short",
        ),
        kind => {
            let cause = match kind {
                ParseErrorKind::UnexpectedWord | ParseErrorKind::UnexpectedToken
                    if text[at..].starts_with(char::is_alphabetic) =>
                {
                    "text needs quotation marks".to_owned()
                }
                _ => kind.to_string().to_lowercase(),
            };
            // The text from the nearest key on names the field.
            let key_end = text[..at].rfind(':').unwrap_or(at);
            let from = text[..key_end].rfind(['\n', ',', '{']).map_or(0, |before| before + 1);
            let near = excerpt(text[from..].lines().next().unwrap_or_default().trim());
            Remark::new(at, "", &format!("{cause}, near `{near}`"))
        }
    }
}

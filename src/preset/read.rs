//! From bytes to a preset, wherever in the text it is and however it was saved.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;

use super::document::{FORMAT, VERSION};
use super::error::{Error, Remark, excerpt};
use super::limits::MAX_BYTES;
use super::tidy::{Tidied, tidy};
use super::{Preset, review};
use crate::text::{decode, one_line};

/// How many objects in the prose before a preset are looked at.
const MAX_CANDIDATES: usize = 50;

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

/// Whether a file that starts with `head` is meant as a preset. Pass 64 KB or more, since prose or
/// sorted keys may come first.
pub fn looks_like_preset(head: &[u8]) -> bool {
    let text = decoded(head);
    let names_itself = |(at, _): (usize, &str)| {
        let before = text[..at].trim_end_matches(|c: char| !c.is_alphanumeric());
        before.ends_with("format") || text[..at].ends_with('"') && text[..at].contains('{')
    };
    // A preset that lacks its `format` should get the preset reader's message.
    text.match_indices(FORMAT).any(names_itself)
        || text.contains("\"settings\"") && text.contains("\"limiter\"")
}

/// Reads the preset in `bytes`. Messages call it `source_name`.
pub fn parse(bytes: &[u8], source_name: &str) -> Result<Opened, Error> {
    let file = one_line(source_name);
    if bytes.len() > MAX_BYTES {
        return Err(Error::TooLarge { file });
    }
    let text = decoded(bytes);
    let found = find(&text, &file)?;
    let invalid = |remark| Error::Invalid { file: file.clone(), remark };
    if let Some(remark) = found.refused {
        return Err(invalid(remark));
    }
    let mut preset = deserialize(&found.json).map_err(invalid)?;
    let mut warnings: Vec<_> = found.warnings.iter().map(|at| format!("{file}, {at}")).collect();
    warnings
        .extend(review::doubts(&mut preset).into_iter().map(|doubt| format!("{file}, {doubt}")));
    if text.matches(&format!("\"{FORMAT}\"")).count() > found.json.matches(FORMAT).count() {
        warnings.push(format!("{file} seems to hold more than one preset; only one was read"));
    }
    Ok(Opened { preset, warnings, origin: Origin::Pasted })
}

/// The text, less what editors, mail and chat do to it. Every line keeps its number.
fn decoded(bytes: &[u8]) -> String {
    let mut text = decode::text(bytes).0.replace("\r\n", "\n").replace('\r', "\n");
    if text.contains(&format!("“{FORMAT}”")) && !text.contains(&format!("\"{FORMAT}\"")) {
        text = text.replace(['“', '”'], "\"");
    }
    // No line of JSON starts with `>`, so it can only mark a quotation.
    text.trim_end().split_inclusive('\n').map(|line| line.trim_start_matches(['>', ' '])).collect()
}

#[derive(Deserialize)]
struct Header {
    #[serde(default)]
    format: Value,
    #[serde(default)]
    version: Value,
}

/// The first object in the text that calls itself a preset.
fn find(text: &str, file: &str) -> Result<Tidied, Error> {
    let file = file.to_owned();
    let mut broken = None;
    let mut other = None;
    let mut from = 0;
    for _ in 0..MAX_CANDIDATES {
        let Some(start) = next_object(text, from) else { break };
        let rest = &text[start..];
        let first_line = text[..start].matches('\n').count() + 1;
        match tidy(rest, first_line) {
            Ok(found) => {
                match serde_json::from_str::<Header>(&found.json) {
                    Ok(header) if header.format == FORMAT => {
                        return match header.version.as_u64().filter(|&v| v > VERSION.into()) {
                            Some(version) => Err(Error::Newer { file, version }),
                            None => Ok(found),
                        };
                    }
                    Ok(header) => other = other.or(Some(header.format)),
                    Err(_) => broken = found.refused,
                }
                from = start + found.length;
            }
            Err(remark) => {
                // An object that gets as far as the format's name is the preset, and is broken.
                let block = rest.split("\n```").next().unwrap_or(rest);
                let lines_read = remark.line - first_line + 1;
                let is_it = block.lines().take(lines_read).any(|line| line.contains(FORMAT));
                if is_it && (start == 0 || text[..start].ends_with('\n')) {
                    return Err(Error::Invalid { file, remark });
                }
                let read: usize = rest.split_inclusive('\n').take(lines_read).map(str::len).sum();
                from = start + if is_it { 1 } else { read };
                broken = broken.or(Some(remark));
            }
        }
    }
    let cause = match (broken, other) {
        (Some(remark), _) => return Err(Error::Invalid { file, remark }),
        (_, Some(Value::String(format))) => {
            format!("its `format` is \"{}\", not \"{FORMAT}\"", excerpt(&format))
        }
        (_, Some(_)) => format!("it has no `\"format\": \"{FORMAT}\"` at its top level"),
        _ if text.trim().is_empty() => "it is empty".to_owned(),
        _ if text.starts_with("PK\x03\x04") || text.starts_with('\x1f') => {
            "it is compressed; unpack it first".to_owned()
        }
        _ => "there is no JSON object in it".to_owned(),
    };
    Err(Error::NotAPreset { file, cause })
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

fn deserialize(json: &str) -> Result<Preset, Remark> {
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(json)).map_err(
        |error| {
            let message = error.inner().to_string();
            let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
            let cause = match cause.strip_prefix("invalid type: ").and_then(|c| c.split_once(", "))
            {
                Some(("null", _)) => "this needs a value, and is null".to_owned(),
                Some((_, expected)) => expected.to_owned(),
                None => cause.to_owned(),
            };
            Remark { line: error.inner().line(), field: error.path().to_string(), cause }
        },
    )
}

//! Finding the preset that a person means by a name or a path.

use std::io;
use std::path::Path;

use super::error::Error;
use super::load::{open_path, read};
use super::{Opened, Origin, Store, shipped};
use crate::base::text::{nearest, one_line};

/// Opens standard input for `-`; otherwise the file, the shipped preset or the saved preset of that
/// name, in that order.
pub fn open(name_or_file: &str) -> Result<Opened, Error> {
    let path = Path::new(name_or_file);
    if name_or_file == "-" {
        return read(io::stdin().lock(), Path::new("standard input"));
    }
    if path.exists() && !path.is_dir() {
        return open_path(path);
    }
    let mut names = Vec::new();
    for preset in shipped() {
        if preset.name.eq_ignore_ascii_case(name_or_file) {
            return Ok(Opened { preset, warnings: Vec::new(), origin: Origin::Shipped });
        }
        names.push(preset.name);
    }
    if let Ok(store) = Store::user() {
        if store.holds(name_or_file) {
            return store.open(name_or_file);
        }
        names.extend(store.list().unwrap_or_default().into_iter().map(|saved| saved.name));
    }
    let is_json = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("json"));
    if is_json || path.is_dir() || path.components().count() > 1 {
        return open_path(path);
    }
    let hint = nearest(name_or_file, names.iter().map(String::as_str))
        .map(|near| format!("did you mean `{}`? ", one_line(near)));
    Err(Error::Name(format!(
        "there is no file or preset named `{}`; {}`tickscope presets` lists the presets",
        one_line(name_or_file),
        hint.unwrap_or_default()
    )))
}

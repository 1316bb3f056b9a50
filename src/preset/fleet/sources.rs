//! The files that a summary is made from.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use crate::preset::file::{self, Preset};

/// A folder with more is surely the wrong one, such as a home folder.
const MOST_FILES: usize = 100_000;

/// A preset that is read only when it is needed, so that thousands never share the memory.
#[derive(Debug, Clone)]
pub struct Source {
    /// What the summary calls it: its path inside the folder, or as it was given.
    pub file: String,
    place: Place,
}

#[derive(Debug, Clone)]
enum Place {
    File(PathBuf),
    Open(Arc<Preset>),
}

impl Source {
    /// A preset that has no file, such as a pasted one.
    pub fn of(name: &str, preset: Preset) -> Self {
        Self { file: name.to_owned(), place: Place::Open(Arc::new(preset)) }
    }

    pub fn path(&self) -> Option<&Path> {
        match &self.place {
            Place::File(path) => Some(path),
            Place::Open(_) => None,
        }
    }

    pub fn open(&self) -> Result<Arc<Preset>, file::Error> {
        match &self.place {
            Place::File(path) => Ok(Arc::new(file::open_path(path)?.preset)),
            Place::Open(preset) => Ok(Arc::clone(preset)),
        }
    }
}

/// These files, and all that are in these folders at any depth, apart from hidden ones. What cannot
/// be read is listed too, so that the summary says why. A path that does not exist is an error.
pub fn gather(paths: &[PathBuf]) -> Result<Vec<Source>, String> {
    let mut sources = Vec::new();
    for given in paths {
        if let Err(cause) = given.metadata() {
            return Err(format!("cannot read {}: {cause}", given.display()));
        }
        let walk = WalkDir::new(given).follow_links(true).sort_by_file_name().into_iter();
        let shown = walk.filter_entry(|entry| {
            let name = entry.file_name().to_string_lossy();
            entry.depth() == 0 || !(name.starts_with('.') || name.ends_with(".tickscope-lock"))
        });
        for entry in shown {
            let path = match &entry {
                Ok(entry) if entry.file_type().is_dir() => continue,
                // Reading a pipe or a device in a folder might never end.
                Ok(entry) if entry.depth() > 0 && !entry.file_type().is_file() => continue,
                Ok(entry) => entry.path(),
                Err(error) => error.path().unwrap_or(given),
            };
            let inside =
                path.strip_prefix(given).ok().filter(|_| paths.len() == 1 && path != given);
            let file = inside.unwrap_or(path).display().to_string();
            sources.push(Source { file, place: Place::File(path.to_owned()) });
            if sources.len() > MOST_FILES {
                return Err("there are more than 100,000 files, which is the limit".to_owned());
            }
        }
    }
    Ok(sources)
}

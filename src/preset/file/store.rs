//! The user's config folder: named presets, and what the window keeps from one start to the next.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::destination::create;
use super::error::{Error, excerpt, shown};
use super::limits::MAX_NAME;
use super::load::bounded;
use super::{Destination, Opened, Origin, Preset, open_path, parse, shipped, to_json};
use crate::base::config_folder::config_folder;
use crate::base::text::{decode, file_stem, nearest, one_line};

const LAST_BENCHMARK: &str = "last-benchmark";

/// A config folder. It is made when something is first saved.
#[derive(Debug, Clone)]
pub struct Store {
    folder: PathBuf,
}

/// A file among the saved presets.
#[derive(Debug)]
pub struct Saved {
    /// The name that opens it.
    pub name: String,
    pub preset: Result<Preset, Error>,
}

impl Store {
    /// The store in the user's config folder.
    pub fn user() -> Result<Self, Error> {
        config_folder().map(Self::at).ok_or(Error::NoConfigFolder)
    }

    /// A store in any folder.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into() }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Where the saved presets are.
    pub fn presets_folder(&self) -> PathBuf {
        self.folder.join("presets")
    }

    /// Every saved preset in order of name, also those that no longer open.
    pub fn list(&self) -> Result<Vec<Saved>, Error> {
        let mut all: Vec<_> = self.files()?.iter().map(|path| Saved::read(path)).collect();
        all.sort_by_cached_key(|saved| saved.name.to_lowercase());
        Ok(all)
    }

    /// Whether a saved preset has this name, in any case of letters.
    pub fn holds(&self, name: &str) -> bool {
        self.path_of(name).is_some()
    }

    /// Reads a saved preset.
    pub fn open(&self, name: &str) -> Result<Opened, Error> {
        Ok(Opened { origin: Origin::Saved, ..open_path(&self.existing(name)?)? })
    }

    /// Saves the preset under its own name, which must be free. Returns its file.
    pub fn save(&self, preset: &Preset) -> Result<PathBuf, Error> {
        let path = self.free_path(&preset.name, None)?;
        fs::create_dir_all(self.presets_folder())
            .and_then(|()| create(&path, to_json(preset).as_bytes()))
            .map_err(|cause| Error::io("write", &path, cause))?;
        Ok(path)
    }

    /// Saves the preset over the saved one of the same name, if there is one.
    pub fn replace(&self, preset: &Preset) -> Result<PathBuf, Error> {
        let Some(path) = self.path_of(&preset.name) else { return self.save(preset) };
        Destination::check(&path)?.write(to_json(preset).as_bytes())?;
        Ok(path)
    }

    /// Gives a saved preset a name that is free.
    pub fn rename(&self, name: &str, new_name: &str) -> Result<(), Error> {
        let old = self.existing(name)?;
        let preset = Preset { name: new_name.trim().to_owned(), ..open_path(&old)?.preset };
        self.free_path(new_name, Some(&old))?;
        let in_place = Destination::check(&old)?;
        if file_stem(&stem(&old)) == file_stem(new_name) {
            return in_place.write(to_json(&preset).as_bytes());
        }
        self.save(&preset)?;
        fs::remove_file(&old).map_err(|cause| Error::io("remove", &old, cause))
    }

    /// Removes a saved preset's file.
    pub fn delete(&self, name: &str) -> Result<(), Error> {
        let path = self.existing(name)?;
        fs::remove_file(&path).map_err(|cause| Error::io("delete", &path, cause))
    }

    /// Keeps a value for the next start. Call [`recall`](Self::recall) first, which sets a damaged
    /// file aside.
    pub fn remember<T: Serialize>(&self, name: &str, value: &T) -> Result<(), Error> {
        let path = self.kept(name);
        let json = serde_json::to_string_pretty(value)
            .map_err(|cause| Error::io("write", &path, cause.into()))?;
        self.keep(&path, &json)
    }

    /// The value that was kept, and a warning if its file was damaged and has been set aside.
    pub fn recall<T: DeserializeOwned>(&self, name: &str) -> (Option<T>, Option<String>) {
        recall_with(&self.kept(name), |path| {
            let value = kept_text(path).and_then(|text| Ok(serde_json::from_str(&text)?));
            value.map_err(|cause| Error::io("read", path, cause))
        })
    }

    /// Keeps a run for the next start.
    pub fn remember_benchmark(&self, preset: &Preset) -> Result<(), Error> {
        // The file may have been damaged since it was recalled, and must then be set aside.
        self.recall_benchmark();
        self.keep(&self.kept(LAST_BENCHMARK), &to_json(preset))
    }

    /// The last benchmark, and a warning if its file was damaged and has been set aside.
    pub fn recall_benchmark(&self) -> (Option<Preset>, Option<String>) {
        recall_with(&self.kept(LAST_BENCHMARK), |path| {
            let text = kept_text(path).map_err(|cause| Error::io("read", path, cause))?;
            Ok(parse(text.as_bytes(), &shown(path))?.preset)
        })
    }

    fn kept(&self, name: &str) -> PathBuf {
        self.folder.join(format!("{}.json", file_stem(name)))
    }

    fn keep(&self, path: &Path, json: &str) -> Result<(), Error> {
        fs::create_dir_all(&self.folder).map_err(|cause| Error::io("write", path, cause))?;
        Destination::check(path)?.write(json.as_bytes())
    }

    fn files(&self) -> Result<Vec<PathBuf>, Error> {
        let folder = self.presets_folder();
        let entries = match fs::read_dir(&folder) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.map_err(|cause| Error::io("read", &folder, cause))?,
        };
        let is_json = |path: &PathBuf| {
            path.extension().is_some_and(|end| end.eq_ignore_ascii_case("json")) && path.is_file()
        };
        Ok(entries.flatten().map(|entry| entry.path()).filter(is_json).collect())
    }

    /// The files whose names could stand for `name`.
    fn namesakes(&self, name: &str) -> Vec<PathBuf> {
        let wanted = file_stem(name);
        let mut files = self.files().unwrap_or_default();
        files.retain(|path| file_stem(&stem(path)) == wanted);
        files
    }

    fn path_of(&self, name: &str) -> Option<PathBuf> {
        let same = |other: &str| other.trim().to_lowercase() == name.trim().to_lowercase();
        let files = self.namesakes(name);
        let by_stem = files.iter().find(|path| stem(path) == name).cloned();
        by_stem.or_else(|| files.into_iter().find(|path| same(&Saved::read(path).name)))
    }

    fn existing(&self, name: &str) -> Result<PathBuf, Error> {
        self.path_of(name).ok_or_else(|| {
            let saved = self.list().unwrap_or_default();
            let hint = if is_shipped(name) {
                Some("; that is a shipped preset, which cannot be changed".to_owned())
            } else {
                nearest(name, saved.iter().map(|saved| saved.name.as_str()))
                    .map(|near| format!("; did you mean `{}`?", one_line(near)))
            };
            let hint = hint.unwrap_or_default();
            Error::Name(format!("there is no saved preset named `{}`{hint}", excerpt(name)))
        })
    }

    /// The file for a new preset called `name`, if no preset but `own` stands in its way.
    fn free_path(&self, name: &str, own: Option<&Path>) -> Result<PathBuf, Error> {
        let other = self.namesakes(name).into_iter().find(|path| Some(path.as_path()) != own);
        Err(Error::Name(if !name.chars().any(char::is_alphanumeric) {
            "a saved preset needs a name with a letter or a digit in it".to_owned()
        } else if name.chars().count() > MAX_NAME {
            format!("a saved preset's name has at most {MAX_NAME} characters")
        } else if is_shipped(name) {
            format!("`{}` is the name of a shipped preset; choose another", excerpt(name))
        } else if let Some(other) = other {
            let taken = excerpt(&Saved::read(&other).name);
            format!("a saved preset is already named `{taken}`; choose another name")
        } else {
            return Ok(self.presets_folder().join(format!("{}.json", file_stem(name))));
        }))
    }
}

impl Saved {
    /// A file that was copied in by hand goes by its file's name, unless its own name leads to it.
    fn read(path: &Path) -> Self {
        let preset = open_path(path).map(|opened| opened.preset);
        let name = match &preset {
            Ok(preset) if !preset.name.is_empty() && file_stem(&preset.name) == stem(path) => {
                preset.name.clone()
            }
            _ => stem(path),
        };
        Self { name, preset }
    }
}

fn is_shipped(name: &str) -> bool {
    shipped().iter().any(|preset| preset.name.eq_ignore_ascii_case(name.trim()))
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// A kept file is written over later, so one that cannot be decoded whole counts as damaged.
fn kept_text(path: &Path) -> io::Result<String> {
    match decode::text(&bounded(File::open(path)?)?) {
        (text, false) => Ok(text.into_owned()),
        (_, true) => Err(io::Error::other("it is not valid UTF-8")),
    }
}

fn recall_with<T>(
    path: &Path,
    read: impl FnOnce(&Path) -> Result<T, Error>,
) -> (Option<T>, Option<String>) {
    if !path.exists() {
        return (None, None);
    }
    let error = match read(path) {
        Ok(value) => return (Some(value), None),
        Err(error) => error,
    };
    let mut names =
        (1..=u32::MAX).map(|number| path.with_extension(format!("damaged-{number}.json")));
    let aside = names.find(|name| !name.exists()).unwrap_or_default();
    let outcome = match fs::rename(path, &aside) {
        Ok(()) => {
            format!("The file was renamed to {}, so that it is not overwritten", shown(&aside))
        }
        Err(cause) => format!("The file could not be renamed to keep it safe: {cause}"),
    };
    (None, Some(one_line(&format!("{error}. {outcome}."))))
}

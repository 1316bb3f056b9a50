//! Writing a file so that a failure leaves what was there.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::Error;

/// As many links as Linux follows.
const MAX_LINKS: usize = 40;

/// A path that could be written when it was checked.
#[derive(Debug, Clone)]
pub struct Destination {
    given: PathBuf,
    kind: Kind,
}

#[derive(Debug, Clone)]
enum Kind {
    /// A file, at the end of any links. It is replaced whole.
    File(PathBuf),
    /// A pipe, a device or an open descriptor, which can only be written to.
    Stream,
    Stdout,
}

impl Destination {
    /// Fails now if writing would fail later. It leaves nothing behind and changes no file.
    /// `-` is standard output.
    pub fn check(path: &Path) -> Result<Self, Error> {
        let kind = kind(path).map_err(|cause| Error::io("write", path, cause))?;
        Ok(Self { given: path.to_owned(), kind })
    }

    /// Whether writing would replace the file at `other`.
    pub fn is(&self, other: &Path) -> bool {
        let Kind::File(path) = &self.kind else { return false };
        path.canonicalize().is_ok_and(|path| other.canonicalize().is_ok_and(|other| other == path))
    }

    /// Replaces the contents in one step. A link stays a link, and permissions stay as they were.
    pub fn write(&self, bytes: &[u8]) -> Result<(), Error> {
        let written = match &self.kind {
            Kind::File(path) => replace(path, bytes),
            Kind::Stream => {
                OpenOptions::new().append(true).open(&self.given).and_then(|to| pour(to, bytes))
            }
            Kind::Stdout => pour(io::stdout().lock(), bytes),
        };
        written.map_err(|cause| Error::io("write", &self.given, cause))
    }
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    staged(path, bytes)?.persist(path)?;
    Ok(())
}

/// Writes a whole new file in one step, and fails if the name is taken.
pub fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    staged(path, bytes)?.persist_noclobber(path)?;
    Ok(())
}

/// A reader that has gone away is no failure.
fn pour(mut stream: impl Write, bytes: &[u8]) -> io::Result<()> {
    match stream.write_all(bytes).and_then(|()| stream.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome,
    }
}

fn kind(given: &Path) -> io::Result<Kind> {
    if given == Path::new("-") || given == Path::new("/dev/stdout") {
        return Ok(Kind::Stdout);
    }
    let existing = match fs::metadata(given) {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        outcome => Some(outcome?),
    };
    let names_folder = given.to_string_lossy().ends_with(std::path::is_separator);
    if names_folder || given.file_name().is_none() || given.is_dir() {
        return Err(io::Error::other("it names a folder; add a file name"));
    }
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        return Ok(Kind::Stream);
    }
    let mut path = given.to_owned();
    for _ in 0..MAX_LINKS {
        if existing.is_some() && (path.starts_with("/dev/fd") || path.starts_with("/proc")) {
            OpenOptions::new().append(true).open(given)?;
            return Ok(Kind::Stream);
        }
        let Ok(target) = fs::read_link(&path) else { break };
        path = folder(&path).join(target);
    }
    if let Some(metadata) = existing {
        if metadata.permissions().readonly() {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
        }
        OpenOptions::new().write(true).open(&path)?;
    }
    if !folder(&path).is_dir() {
        return Err(io::Error::new(ErrorKind::NotFound, "its folder does not exist"));
    }
    beside(&path)?;
    Ok(Kind::File(path))
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A temporary file in the same folder, with the permissions that any new file would get.
fn beside(path: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix(".tickscope-").make_in(folder(path), |at| File::create_new(at))
}

fn staged(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let mut staged = beside(path)?;
    let file = staged.as_file_mut();
    if let Ok(metadata) = fs::metadata(path) {
        file.set_permissions(metadata.permissions())?;
    }
    file.write_all(bytes)?;
    file.sync_all()?;
    Ok(staged)
}

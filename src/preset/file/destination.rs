//! Writing a file so that a failure leaves what was there.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::NamedTempFile;

use super::error::shown;
use super::load::bounded;
use super::{Error, Preset, looks_like_preset, open_path, to_json};
use crate::base::text::decode;
use crate::library::time::{Clock, MILLISECOND, Primitive, RealClock};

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
    /// A pipe, a device, an open descriptor or a link to no file yet, which can only be written to.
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
        matches!(&self.kind, Kind::File(path) if other.canonicalize().is_ok_and(|to| to == *path))
    }

    /// Replaces the contents in one step. A link stays a link, and permissions stay as they were.
    pub fn write(&self, bytes: &[u8]) -> Result<(), Error> {
        self.write_from(bytes)
    }

    /// Writes contents that are too large to hold in memory, as safely as [`write`](Self::write).
    pub fn write_from(&self, bytes: impl Read) -> Result<(), Error> {
        let written = match &self.kind {
            Kind::File(path) => {
                staged(path, bytes).and_then(|new| Ok(new.persist(path).map(drop)?))
            }
            Kind::Stream => {
                let stream = OpenOptions::new().append(true).create(true).open(&self.given);
                stream.and_then(|stream| pour(stream, bytes))
            }
            Kind::Stdout => pour(io::stdout().lock(), bytes),
        };
        written.map_err(|cause| Error::io("write", &self.given, cause))
    }
}

/// Changes the preset in a file. Programs that do so at the same time take turns, so that no
/// change is lost.
pub fn edit(path: &Path, change: impl FnOnce(&mut Preset)) -> Result<(), Error> {
    let failed = |cause| Error::io("change", path, cause);
    let _lock = patiently(|| {
        let file = path.canonicalize().map_err(|cause| Error::io("read", path, cause))?;
        Lock::on(&file).map_err(failed)
    })?;
    let destination = Destination::check(path)?;
    let mut preset = open_path(path)?.preset;
    let bytes = fs::read(path).map_err(failed)?;
    if serde_json::from_str::<serde::de::IgnoredAny>(&decode::text(&bytes).0).is_err() {
        return Err(failed(io::Error::other(format!(
            "it holds comments or other text, and saving would lose them. Make a plain copy with \
             `tickscope show {} --json`, and use that copy instead",
            shown(path)
        ))));
    }
    change(&mut preset);
    let json = to_json(&preset);
    patiently(|| destination.write(json.as_bytes()))
}

/// Windows denies access for a moment while another program looks at a file, or removes it.
fn patiently<T>(attempt: impl Fn() -> Result<T, Error>) -> Result<T, Error> {
    let mut clock = RealClock::new();
    for _ in 0..50 {
        match attempt() {
            Err(Error::Io { cause, .. }) if cause.kind() == ErrorKind::PermissionDenied => {
                let later = clock.now() + 10 * MILLISECOND;
                clock.sleep_until(Primitive::Sleep, later);
            }
            outcome => return outcome,
        }
    }
    attempt()
}

/// A lock on a file beside the preset, since each write replaces the preset's own file.
struct Lock {
    path: PathBuf,
    _held: Handle,
}

impl Lock {
    fn on(file: &Path) -> io::Result<Self> {
        let path = file.with_added_extension("tickscope-lock");
        loop {
            let file = OpenOptions::new().write(true).create(true).truncate(false).open(&path)?;
            file.lock()?;
            let held = Handle::from_file(file)?;
            // The program before us has removed the file that we waited on.
            if Handle::from_path(&path).is_ok_and(|current| current == held) {
                return Ok(Self { path, _held: held });
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // A file that stays behind locks nothing.
        let _ = fs::remove_file(&self.path);
    }
}

/// Writes a whole new file in one step, and fails if the name is taken.
pub fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    staged(path, bytes)?.persist_noclobber(path)?;
    Ok(())
}

/// A reader that has gone away is no failure.
fn pour(mut stream: impl Write, mut bytes: impl Read) -> io::Result<()> {
    match io::copy(&mut bytes, &mut stream).and_then(|_| stream.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome,
    }
}

fn kind(given: &Path) -> io::Result<Kind> {
    if given == Path::new("-") || given == Path::new("/dev/stdout") {
        return Ok(Kind::Stdout);
    }
    let names_folder = given.to_string_lossy().ends_with(std::path::is_separator);
    if names_folder || given.file_name().is_none() || given.is_dir() {
        return Err(io::Error::other("it names a folder; add a file name"));
    }
    let is_descriptor = ["/dev/fd", "/dev/stderr", "/proc"].iter().any(|at| given.starts_with(at));
    let path = match fs::metadata(given) {
        Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
        Err(_) if given.is_symlink() => return Ok(Kind::Stream),
        Err(_) if folder(given).is_dir() => given.to_owned(),
        Err(_) => return Err(io::Error::other("its folder does not exist")),
        Ok(metadata) if is_descriptor || !metadata.is_file() => return Ok(Kind::Stream),
        Ok(metadata) if metadata.permissions().readonly() => {
            return Err(io::Error::other("the file is read-only"));
        }
        Ok(_) => {
            let old = bounded(OpenOptions::new().read(true).write(true).open(given)?)?;
            if decode::text(&old).1 && looks_like_preset(&old) {
                return Err(io::Error::other(
                    "the preset in it is not valid UTF-8, so replacing it would lose some of its \
                     letters; save it as UTF-8 first",
                ));
            }
            given.canonicalize()?
        }
    };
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

fn staged(path: &Path, mut bytes: impl Read) -> io::Result<NamedTempFile> {
    let mut staged = beside(path)?;
    let file = staged.as_file_mut();
    if let Ok(metadata) = fs::metadata(path) {
        file.set_permissions(metadata.permissions())?;
    }
    io::copy(&mut bytes, file)?;
    file.sync_all()?;
    Ok(staged)
}

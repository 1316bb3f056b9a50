//! Reading a preset from a file or a stream, up to the limit of its size.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::error::{Error, shown};
use super::limits::MAX_BYTES;
use super::{Opened, Origin, parse};

pub fn open_path(path: &Path) -> Result<Opened, Error> {
    if path.is_dir() {
        return Err(Error::io("read", path, io::Error::other("it is a folder")));
    }
    let file = File::open(path).map_err(|cause| Error::io("read", path, cause))?;
    Ok(Opened { origin: Origin::File(path.to_owned()), ..read(file, path)? })
}

pub fn read(source: impl Read, name: &Path) -> Result<Opened, Error> {
    parse(&bounded(source).map_err(|cause| Error::io("read", name, cause))?, &shown(name))
}

/// Reads at most one byte past the limit, which is enough to refuse an endless source.
pub fn bounded(source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

//! Programs that cannot load the recording library, told by their ELF headers.

use std::ffi::OsStr;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

/// Why the program in this file cannot load the library, if its header shows that.
pub fn obstacle(program: &Path) -> Option<String> {
    let mut head = Vec::new();
    let file = File::open(Some(program).filter(|program| program.is_file())?).ok()?;
    file.take(16 << 10).read_to_end(&mut head).ok()?;
    let name = program.canonicalize().ok()?.file_name()?.to_string_lossy().into_owned();
    Some(format!("{name} {}", from_header(&head)?))
}

pub(super) fn from_header(head: &[u8]) -> Option<&'static str> {
    /// The kind of segment that names a program's loader.
    const INTERPRETER: u64 = 3;
    let number = |at: usize, bytes: usize| {
        let bytes = head.get(at..at.checked_add(bytes)?)?;
        Some(bytes.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte)))
    };
    if head.strip_prefix(b"\x7fELF")?.first() == Some(&1) {
        return Some("is a 32-bit program, and cannot load the 64-bit recording library");
    }
    let (table, size, count) = (number(0x20, 8)?, number(0x36, 2)?, number(0x38, 2)?);
    let kinds = (0..count).map(|entry| number(table.checked_add(entry * size)? as usize, 4));
    (!kinds.collect::<Option<Vec<_>>>()?.contains(&INTERPRETER))
        .then_some("is linked statically, so it loads no library and cannot be recorded")
}

/// The file that a command's first word names.
pub fn locate(program: &OsStr) -> Option<PathBuf> {
    if Path::new(program).components().count() > 1 {
        return Some(program.into());
    }
    let folders = std::env::var_os("PATH")?;
    std::env::split_paths(&folders).map(|folder| folder.join(program)).find(|file| file.is_file())
}

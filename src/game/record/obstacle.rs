//! What keeps a program from starting, or from loading the recording library.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use crate::base::system::game::Interior;
use crate::library::probe::LIBRARY_NAME;

/// The programs that start a sandbox, and its name. Flatpak and Steam use bubblewrap, so they come
/// before it.
const SANDBOXES: [(&str, &str); 12] = [
    ("flatpak", "Flatpak"),
    ("pressure-vessel", "Steam's container"),
    ("srt-bwrap", "Steam's container"),
    ("bwrap", "bubblewrap (bwrap)"),
    ("firejail", "Firejail"),
    ("snap", "Snap"),
    ("snap-confine", "Snap"),
    ("docker", "Docker"),
    ("podman", "Podman"),
    ("systemd-nspawn", "systemd-nspawn"),
    ("unshare", "unshare"),
    ("chroot", "chroot"),
];

/// The sandbox that one of these programs starts.
pub fn sandbox_among<'a>(programs: impl IntoIterator<Item = &'a OsStr>) -> Option<&'static str> {
    let names: Vec<_> = programs.into_iter().filter_map(|it| Path::new(it).file_name()).collect();
    SANDBOXES.iter().find(|sandbox| names.iter().any(|&name| name == sandbox.0)).map(|it| it.1)
}

/// The sandbox that a command names.
pub fn sandbox_in(command: &[OsString]) -> Option<&'static str> {
    sandbox_among(command.iter().map(|word| &**word))
}

/// What a process must have, to be recorded.
pub struct Needs<'a> {
    pub library: &'a Path,
    /// The name of the shared memory.
    pub ring: &'a str,
}

/// Why a running process is not recorded. None if it is, or if it may only be starting.
pub fn obstacle_in_process(
    name: &str,
    interior: &Interior,
    sandbox: Option<&str>,
    needs: &Needs<'_>,
) -> Option<String> {
    let is_flatpak = interior.root.join(".flatpak-info").exists();
    let sandbox = if is_flatpak { Some("Flatpak") } else { sandbox };
    let shut_in = |how: &str| {
        let sandbox = sandbox.map_or("a sandbox".to_owned(), |it| format!("the sandbox of {it}"));
        let cure = ". Start it with `flatpak run` and its id, and Tickscope lets the library in";
        Some(format!("{name} runs in {sandbox}, which {how}{}", if is_flatpak { cure } else { "" }))
    };
    let Some(mapped) = &interior.mapped else {
        return match sandbox {
            Some(_) => shut_in("keeps the recording library out"),
            None => interior.root.parent()?.exists().then(|| {
                format!("{name} runs with another user's rights, and so loads no library of ours")
            }),
        };
    };
    // A process that is ending, or is in the middle of its start, has no maps or no environment.
    if mapped.is_empty() || mapped.contains(needs.ring) {
        return None;
    }
    let has_variables =
        [LIBRARY_NAME, needs.ring].iter().all(|it| interior.environment.contains(it));
    if mapped.contains(LIBRARY_NAME) {
        return sandbox
            .and_then(|_| shut_in("lets the recording library in, but not its frames out"));
    }
    let library = interior.root.join(needs.library.strip_prefix("/").ok()?);
    if let Some(why) = header_of(&interior.program).as_deref().and_then(from_header) {
        // Wine's loader is static, and loads the usual loader and our library a moment later.
        (why != STATIC || !is_wines_loader(&interior.program)).then(|| format!("{name} {why}"))
    } else if !interior.root.is_dir() {
        None
    } else if !library.exists() {
        shut_in("hides the recording library")
    } else if has_variables {
        None
    } else if sandbox.is_some() {
        shut_in("clears the variables that load the recording library")
    } else {
        Some(format!(
            "{name} was started without LD_PRELOAD, which its launcher or sandbox cleared"
        ))
    }
}

/// Whether a process has loaded a library for graphics, as a game has and a wrapper has not.
pub fn draws(interior: &Interior) -> bool {
    const GRAPHICS: [&str; 5] = ["/libGL", "/libEGL", "/libvulkan", "/libSDL", "/libX11"];
    interior.mapped.as_ref().is_some_and(|mapped| GRAPHICS.iter().any(|it| mapped.contains(it)))
}

/// Why the program in this file cannot load the library, if its header shows that.
pub fn obstacle_in_file(program: &Path) -> Option<String> {
    let why = from_header(&header_of(program)?).filter(|_| !is_wines_loader(program))?;
    Some(format!("{} {why}", program.file_name()?.display()))
}

fn is_wines_loader(program: &Path) -> bool {
    let program = program.canonicalize().unwrap_or_default();
    program.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"wine"))
}

fn header_of(program: &Path) -> Option<Vec<u8>> {
    let mut head = Vec::new();
    let file = File::open(Some(program).filter(|program| program.is_file())?).ok()?;
    file.take(16 << 10).read_to_end(&mut head).ok().map(|_| head)
}

const STATIC: &str = "is linked statically, and cannot load Tickscope's library";

fn from_header(head: &[u8]) -> Option<&'static str> {
    /// The kind of segment that names a program's loader.
    const INTERPRETER: u64 = 3;
    let number = |at: usize, bytes: usize| {
        let bytes = head.get(at..at.checked_add(bytes)?)?;
        Some(bytes.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte)))
    };
    if head.strip_prefix(b"\x7fELF")?.first() == Some(&1) {
        return Some("is a 32-bit program, and cannot load Tickscope's 64-bit library");
    }
    let (table, size, count) = (number(0x20, 8)?, number(0x36, 2)?, number(0x38, 2)?);
    let kinds = (0..count).map(|entry| number(table.checked_add(entry * size)? as usize, 4));
    (!kinds.collect::<Option<Vec<_>>>()?.contains(&INTERPRETER)).then_some(STATIC)
}

/// The file that a command's first word names.
pub fn locate(program: &OsStr) -> Option<PathBuf> {
    if Path::new(program).components().count() > 1 {
        return Some(program.into());
    }
    let folders = std::env::var_os("PATH")?;
    std::env::split_paths(&folders).map(|folder| folder.join(program)).find(|file| file.is_file())
}

/// The message for a program that the system would not start.
pub fn cannot_start(program: &OsStr, cause: &io::Error) -> String {
    let file = locate(program).filter(|file| file.exists());
    let why = match (file.as_deref().and_then(obstacle_in_file), cause.kind()) {
        (Some(why), _) => format!("{cause}. Also, {why}"),
        (None, ErrorKind::NotFound) if file.is_some() => {
            "the interpreter or the loader that it needs is missing".to_owned()
        }
        (None, ErrorKind::NotFound) => {
            "the program was not found. Check its name, or give its whole path".to_owned()
        }
        (None, _) => cause.to_string(),
    };
    format!("cannot start {}: {why}", program.display())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn header(class: u8, segment: u8) -> [u8; 128] {
        let mut head = [0; 128];
        head[..4].copy_from_slice(b"\x7fELF");
        (head[4], head[0x20], head[0x36], head[0x38], head[64]) = (class, 64, 56, 1, segment);
        head
    }

    #[test]
    fn elf_headers_show_what_cannot_load_the_library() {
        let found = |class, segment| from_header(&header(class, segment)).unwrap_or("loads it");
        assert!(found(1, 3).contains("32-bit") && found(2, 1).contains("statically"));
        assert_eq!((found(2, 3), from_header(b"#!/bin/sh")), ("loads it", None));
        assert_eq!(from_header(b"\x7fELF\x02"), None);
    }

    #[test]
    fn a_process_that_has_the_ring_is_no_obstacle_whatever_its_header_says() {
        let folder = tempfile::tempdir().unwrap();
        let (program, root) = (folder.path().join("loader"), folder.path().to_owned());
        fs::write(&program, header(2, 1)).unwrap();
        let needs = Needs { library: Path::new("/ours.so"), ring: "ring-7" };
        let found = |mapped: &str| {
            let (program, root, mapped) = (program.clone(), root.clone(), Some(mapped.to_owned()));
            let interior = Interior { program, root, mapped, ..Interior::default() };
            obstacle_in_process("game", &interior, None, &needs)
        };
        assert_eq!(found("/dev/shm/ring-7"), None);
        assert_eq!(found("/lib/libc.so"), Some(format!("game {STATIC}")));
    }
}

//! The rules of `docs/architecture.md` that the compiler does not keep.

use std::fs;
use std::path::{Path, PathBuf};

const ROOMS: [&str; 8] = ["library", "base", "machine", "model", "game", "preset", "report", "ui"];
/// Only these have unsafe code, or code for one system.
const BACK_ENDS: [&str; 3] = ["library/os", "library/probe", "base/system"];

fn src() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(folder) => folder.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) if path.extension().is_some_and(|ending| ending == "rs") => vec![path.to_owned()],
        Err(_) => Vec::new(),
    }
}

#[test]
fn src_shows_the_rooms_and_each_says_where_to_start() {
    let entries = fs::read_dir(src()).unwrap().map(|entry| entry.unwrap().file_name());
    let mut others: Vec<_> =
        entries.filter(|name| !ROOMS.iter().any(|room| name == room)).collect();
    others.sort();
    assert_eq!(others, ["internal.rs", "lib.rs", "main.rs"]);
    for room in ROOMS {
        let text = fs::read_to_string(src().join(room).join("mod.rs")).unwrap();
        assert!(text.contains("//! Start at `"), "{room}");
    }
}

#[test]
fn a_room_uses_only_those_above_it() {
    let mut faults = Vec::new();
    for (place, room) in ROOMS.iter().enumerate() {
        for file in sources(&src().join(room)) {
            let text = fs::read_to_string(&file).unwrap();
            for below in ROOMS[place + 1..].iter().chain(&["internal", "{"]) {
                if text.contains(&format!("crate::{below}")) {
                    faults.push(format!("{} uses {below}", file.display()));
                }
            }
        }
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
fn only_the_back_ends_are_unsafe_or_tied_to_a_system() {
    let mut faults = Vec::new();
    for file in sources(&src()) {
        let is_in = |folder: &str| file.starts_with(src().join(folder));
        let text = fs::read_to_string(&file).unwrap();
        for mark in ["target_os", "cfg(windows", "cfg(unix", "unsafe_code"] {
            let may = BACK_ENDS.into_iter().any(is_in)
                || (mark == "unsafe_code" && is_in("library/capi"));
            if text.contains(mark) && !may {
                faults.push(format!("{} has {mark}", file.display()));
            }
        }
    }
    assert_eq!(faults, [""; 0]);
}

//! The config folder, and writes that harm nothing.
#![cfg(feature = "cli")]

use std::fs;
use std::path::Path;

use tempfile::tempdir;
use tickscope::internal::presets::{
    Destination, Preset, Settings, Store, edit, file_stem, to_json,
};

fn named(name: &str) -> Preset {
    Preset::new(name, Settings::default())
}

fn names(store: &Store) -> Vec<String> {
    store.list().unwrap().into_iter().map(|saved| saved.name).collect()
}

fn files_in(folder: &Path) -> usize {
    fs::read_dir(folder).unwrap().count()
}

#[test]
fn presets_are_saved_renamed_and_deleted_by_name() {
    let folder = tempdir().unwrap();
    let store = Store::at(folder.path().join("new"));
    assert_eq!(names(&store), [""; 0]);
    store.save(&named("My PC")).unwrap();
    store.save(&named("laptop")).unwrap();
    assert_eq!(store.open("my pc").unwrap().preset, named("My PC"));
    store.rename("laptop", "Laptop").unwrap();
    store.rename("My PC", "Tower: 144 Hz").unwrap();
    assert_eq!(names(&store), ["Laptop", "Tower: 144 Hz"]);
    assert!(store.delete("../laptop").unwrap_err().to_string().contains("did you mean `Laptop`"));
    store.delete("Laptop").unwrap();
    assert_eq!(names(&store), ["Tower: 144 Hz"]);
}

#[test]
fn a_name_in_use_is_never_taken_over() {
    let folder = tempdir().unwrap();
    let store = Store::at(folder.path());
    let first = Preset { notes: "first".into(), ..named("a b") };
    store.save(&first).unwrap();
    store.save(&named("other")).unwrap();
    for name in ["a b", "A-B", "desktop-60", "", "../.."] {
        assert!(store.save(&named(name)).is_err(), "{name}");
        assert!(store.rename("other", name).is_err(), "{name}");
    }
    assert_eq!(store.open("a b").unwrap().preset, first);
    assert_eq!(names(&store), ["a b", "other"]);
    store.replace(&named("a b")).unwrap();
    assert_eq!(store.open("a b").unwrap().preset.notes, "");
}

#[test]
fn a_name_cannot_leave_the_folder_or_name_a_device() {
    for (name, stem) in [
        ("../../etc/passwd", "etc-passwd"),
        ("C:\\Games\\x", "c-games-x"),
        ("COM1", "com1-preset"),
        ("Ноутбук №2", "ноутбук-2"),
        ("...", "preset"),
    ] {
        assert_eq!(file_stem(name), stem);
    }
}

#[test]
fn a_damaged_settings_file_is_set_aside_each_time() {
    let folder = tempdir().unwrap();
    let store = Store::at(folder.path());
    assert_eq!(store.recall::<u32>("window"), (None, None));
    for (number, damage) in [(1, "{ oh"), (2, "no")] {
        fs::write(folder.path().join("window.json"), damage).unwrap();
        let (value, warning) = store.recall::<u32>("window");
        let aside = format!("window.damaged-{number}.json");
        assert!(value.is_none() && warning.unwrap().contains(&aside));
        store.remember("window", &number).unwrap();
        assert_eq!(store.recall("window"), (Some(number), None));
        assert_eq!(fs::read_to_string(folder.path().join(aside)).unwrap(), damage);
    }
}

#[test]
fn the_last_benchmark_comes_back_and_replaces_no_damaged_file() {
    let folder = tempdir().unwrap();
    let store = Store::at(folder.path());
    fs::write(folder.path().join("last-benchmark.json"), "{").unwrap();
    store.remember_benchmark(&named("run")).unwrap();
    assert_eq!(store.recall_benchmark(), (Some(named("run")), None));
    assert_eq!(fs::read(folder.path().join("last-benchmark.damaged-1.json")).unwrap(), b"{");
}

#[test]
fn checking_a_path_changes_nothing_and_names_what_is_wrong() {
    let folder = tempdir().unwrap();
    let file = folder.path().join("kept.json");
    fs::write(&file, "old").unwrap();
    Destination::check(&file).unwrap();
    Destination::check(&folder.path().join("new.json")).unwrap();
    assert_eq!((files_in(folder.path()), fs::read(&file).unwrap()), (1, b"old".to_vec()));
    let refusal = |path: &Path| Destination::check(path).unwrap_err().to_string();
    assert!(refusal(folder.path()).ends_with("it names a folder; add a file name"));
    assert!(refusal(&folder.path().join("no/a.json")).ends_with("its folder does not exist"));
    let mut permissions = fs::metadata(&file).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&file, permissions).unwrap();
    assert!(refusal(&file).ends_with("the file is read-only"));
}

#[test]
fn a_file_that_was_decoded_with_loss_is_never_written_over() {
    let folder = tempdir().unwrap();
    let store = Store::at(folder.path());
    let path = store.save(&named("old")).unwrap();
    let preset = Preset { notes: "café".into(), ..named("old") };
    let latin: Vec<u8> = to_json(&preset).chars().map(|c| c as u8).collect();
    fs::write(&path, &latin).unwrap();
    for outcome in [
        edit(&path, |_| {}),
        store.rename("old", "new"),
        store.replace(&named("old")).map(drop),
        Destination::check(&path).map(drop),
    ] {
        assert!(outcome.unwrap_err().to_string().contains("save it as UTF-8"));
    }
    assert_eq!(fs::read(&path).unwrap(), latin);
    fs::write(folder.path().join("last-benchmark.json"), &latin).unwrap();
    store.remember_benchmark(&named("run")).unwrap();
    assert_eq!(fs::read(folder.path().join("last-benchmark.damaged-1.json")).unwrap(), latin);
}

#[test]
fn changes_made_at_the_same_time_are_all_kept() {
    let folder = tempdir().unwrap();
    let store = Store::at(folder.path());
    let path = store.save(&named("shared")).unwrap();
    std::thread::scope(|scope| {
        for _ in 0..16 {
            scope.spawn(|| edit(&path, |preset| preset.notes.push('x')).unwrap());
        }
    });
    assert_eq!(store.open("shared").unwrap().preset.notes, "x".repeat(16));
    assert_eq!(files_in(&store.presets_folder()), 1);
}

#[test]
fn a_write_that_fails_leaves_no_litter() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("a.json");
    let destination = Destination::check(&path).unwrap();
    fs::create_dir(&path).unwrap();
    assert!(destination.write(b"new").is_err());
    assert_eq!(files_in(folder.path()), 1);
}

#[cfg(unix)]
#[test]
fn a_write_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempdir().unwrap();
    let (file, link) = (folder.path().join("file"), folder.path().join("link"));
    symlink("file", &link).unwrap();
    Destination::check(&link).unwrap().write(b"old").unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    Destination::check(&link).unwrap().write(b"new").unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::read(&file).unwrap(), b"new");
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o640);
}

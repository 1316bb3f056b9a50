//! A desktop shortcut that starts a game under its cap.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use super::instructions::{Installation, Purpose, around_us};
use crate::base::system::game::{Launch, make_executable};
use crate::base::text::{file_stem, one_line};
use crate::library::probe::ring::Cap;

/// Adds the shortcut to the menu of applications, and to the desktop if there is one. Returns its
/// file: the desktop's, or else the menu's.
pub fn save_shortcut(game: &str, cap: Cap, launch: &Launch) -> io::Result<PathBuf> {
    if !launch.can_start() {
        return Err(io::Error::other("the game's command is not known"));
    }
    let folders = etcetera::choose_base_strategy().map_err(io::Error::other)?;
    let name = format!("{} at {} fps", one_line(game), cap.rate);
    let text = entry(&name, &Installation::here().program, cap, launch);
    let menu = folders.data_dir().join("applications");
    fs::create_dir_all(&menu)?;
    let in_menu = save(&menu, &name, &text)?;
    let settings = fs::read_to_string(folders.config_dir().join("user-dirs.dirs"));
    let desktop = desktop_folder(&settings.unwrap_or_default(), folders.home_dir());
    Ok(desktop.and_then(|desktop| save(&desktop, &name, &text).ok()).unwrap_or(in_menu))
}

/// The desktop's folder has a name in the user's language. The home folder stands for none.
fn desktop_folder(settings: &str, home: &Path) -> Option<PathBuf> {
    let named = settings.lines().find_map(|line| line.strip_prefix("XDG_DESKTOP_DIR="));
    let named = named.unwrap_or("Desktop").trim().trim_matches('"');
    let folder =
        home.join(named.strip_prefix("$HOME").map_or(named, |it| it.trim_start_matches('/')));
    (folder != home && folder.is_dir()).then_some(folder)
}

/// A file that holds anything else stays as it is.
fn save(folder: &Path, name: &str, text: &str) -> io::Result<PathBuf> {
    let mut stem = format!("tickscope-{}", file_stem(name));
    loop {
        let path = folder.join(format!("{stem}.desktop"));
        match File::create_new(&path) {
            Ok(mut file) => {
                let written = file.write_all(text.as_bytes()).and_then(|()| make_executable(&file));
                written.inspect_err(|_| drop(fs::remove_file(&path)))?;
                return Ok(path);
            }
            Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(error),
            Err(_) if fs::read(&path).is_ok_and(|held| held == text.as_bytes()) => return Ok(path),
            Err(_) => stem += "-new",
        }
    }
}

/// The text of a desktop entry.
fn entry(name: &str, tickscope: &Path, cap: Cap, launch: &Launch) -> String {
    let (before, game) = around_us(launch);
    let own = [vec![tickscope.to_string_lossy().into_owned()], Purpose::Keep(cap).words()].concat();
    let words: Vec<String> = [before, own, game].iter().flatten().map(|it| argument(it)).collect();
    let keys = [
        ("Type", Some("Application".to_owned())),
        ("Name", Some(name.to_owned())),
        ("Exec", Some(words.join(" "))),
        ("Path", launch.folder.as_ref().map(|folder| folder.to_string_lossy().into_owned())),
        ("Icon", Some("applications-games".to_owned())),
        ("Categories", Some("Game;".to_owned())),
    ];
    let lines = keys.into_iter().filter_map(|(key, value)| {
        let value = value?.replace('\\', r"\\").replace('\n', r"\n").replace('\r', r"\r");
        Some(format!("{key}={}\n", value.replace('\t', r"\t")))
    });
    format!("[Desktop Entry]\n{}", lines.collect::<String>())
}

/// One word of `Exec`, which has rules of its own for quotes and for `%`.
fn argument(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "/.,_+-".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.to_owned();
    }
    let escaped = ['\\', '"', '`', '$']
        .iter()
        .fold(word.replace('%', "%%"), |word, &mark| word.replace(mark, &format!("\\{mark}")));
    format!("\"{escaped}\"")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shortcut_passes_each_word_on_unchanged() {
        let command = ["./my game", "50%", "$HOME\\\"", "", "a\nb"].map(Into::into).to_vec();
        let launch = Launch { folder: Some("/games".into()), ..Launch::typed(command) };
        let cap = "59.94 adaptive just-in-time".parse().unwrap();
        let text = entry("Quake", Path::new("/bin/tickscope"), cap, &launch);
        let exec =
            r#"Exec=/bin/tickscope cap 59.94 -- "./my game" "50%%" "\\$HOME\\\\\\"" "" "a\nb""#;
        assert!(text.contains(&format!("\n{exec}\nPath=/games\n")), "{text}");
    }

    #[test]
    fn a_shortcut_never_replaces_another() {
        let folder = tempfile::tempdir().unwrap();
        let saved = ["one", "two", "one"].map(|text| save(folder.path(), "Quake", text).unwrap());
        assert_eq!(
            saved.each_ref().map(|it| fs::read_to_string(it).unwrap()),
            ["one", "two", "one"]
        );
        assert_eq!(saved[0], saved[2]);
    }

    #[test]
    fn the_desktop_is_found_under_its_own_name() {
        let home = tempfile::tempdir().unwrap();
        fs::create_dir(home.path().join("Bureau")).unwrap();
        let found = |settings| desktop_folder(settings, home.path());
        assert_eq!(found("XDG_DESKTOP_DIR=\"$HOME/Bureau\""), Some(home.path().join("Bureau")));
        assert_eq!((found("XDG_DESKTOP_DIR=\"$HOME/\""), found("")), (None, None));
    }
}

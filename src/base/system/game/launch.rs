//! How a game was started.

use std::ffi::OsString;
use std::path::PathBuf;

/// What starts a game.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(ascii_case_insensitive)]
pub enum Launcher {
    Steam,
    Lutris,
    Heroic,
    /// A person typed its command.
    #[strum(serialize = "a command")]
    Typed,
}

impl Launcher {
    /// The name under which it is installed as a Flatpak.
    pub fn flatpak_id(self) -> Option<&'static str> {
        match self {
            Self::Steam => Some("com.valvesoftware.Steam"),
            Self::Lutris => Some("net.lutris.Lutris"),
            Self::Heroic => Some("com.heroicgameslauncher.hgl"),
            Self::Typed => None,
        }
    }
}

/// A recording holds only the launcher, since a command holds paths.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Launch {
    /// None where that is not known.
    pub launcher: Option<Launcher>,
    /// Whether the launcher runs in Flatpak's sandbox.
    pub in_flatpak: bool,
    /// The program and its arguments. It is empty where they are not known.
    pub command: Vec<OsString>,
    /// The folder in which the command runs.
    pub folder: Option<PathBuf>,
}

const IN_FLATPAK: &str = " in Flatpak";

impl Launch {
    /// A command that a person typed, in the current folder.
    pub fn typed(command: Vec<OsString>) -> Self {
        let folder = std::env::current_dir().ok();
        Self { launcher: Some(Launcher::Typed), in_flatpak: false, command, folder }
    }

    /// A command that came from whatever started this program.
    pub fn of_this_process(command: Vec<OsString>) -> Self {
        let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        // Heroic and Lutris set Steam's variables too, for Proton.
        let marks = [
            ("HEROIC_APP_NAME", Launcher::Heroic),
            ("LUTRIS_GAME_UUID", Launcher::Lutris),
            ("SteamGameId", Launcher::Steam),
            ("SteamAppId", Launcher::Steam),
        ];
        let launcher = marks.into_iter().find(|mark| is_set(mark.0)).map(|mark| mark.1);
        Self {
            launcher: launcher.or(Some(Launcher::Typed)),
            in_flatpak: launcher.is_some() && is_set("FLATPAK_ID"),
            ..Self::typed(command)
        }
    }

    /// Whether Tickscope can start this game by itself. A launcher's command works only under it.
    pub fn can_start(&self) -> bool {
        self.launcher == Some(Launcher::Typed) && !self.command.is_empty()
    }

    /// The launcher, as a recording notes it.
    pub fn note(&self) -> Option<String> {
        Some(format!("{}{}", self.launcher?, if self.in_flatpak { IN_FLATPAK } else { "" }))
    }

    pub fn from_note(note: &str) -> Self {
        let name = note.strip_suffix(IN_FLATPAK);
        let launcher = name.unwrap_or(note).parse().ok();
        Self { launcher, in_flatpak: name.is_some(), ..Self::default() }
    }
}

//! Putting the recording library where a game can load it, and making the game do so.

use std::ffi::{OsStr, OsString};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use etcetera::BaseStrategy;
use serde_json::json;

use crate::base::system::game::{check_for_preloads, make_private, spare_folders};
use crate::library::probe::LIBRARY_NAME;
use crate::library::probe::companions::{BROWSER_VARIABLE, is_browser};

const LAYERS: &str = "vulkan/implicit_layer.d";

/// The library and its Vulkan manifest, on disk. They stay, since the game may outlive us.
pub struct Installed {
    pub folder: PathBuf,
}

impl Installed {
    /// Uses the cache, or else a spare folder. The error is about the first that failed.
    pub fn new(library: &[u8]) -> Result<Self, String> {
        let cache = etcetera::choose_base_strategy().ok();
        let cache = cache.map(|base| base.cache_dir().join("tickscope-recorder"));
        let mut failure = None;
        for folder in cache.into_iter().chain(spare_folders()) {
            match Self::in_folder(&folder, library) {
                Ok(installed) => return Ok(installed),
                Err(cause) => failure.get_or_insert(format!("{}: {cause}", folder.display())),
            };
        }
        let failure = failure.unwrap_or("there is no folder for it".to_owned());
        Err(format!("Tickscope's library cannot be written to disk ({failure})"))
    }

    fn in_folder(folder: &Path, library: &[u8]) -> io::Result<Self> {
        make_private(folder)?;
        check_for_preloads(folder)?;
        // Each build has a folder of its own, so that two can record at the same time.
        let mut build = DefaultHasher::new();
        library.hash(&mut build);
        let folder = folder.join(format!("{:016x}", build.finish()));
        let manifest = json!({
            // Steam's container leaves out a manifest of a later version.
            "file_format_version": "1.2.1",
            "layer": {
                "name": "VK_LAYER_TICKSCOPE_recorder",
                "type": "GLOBAL",
                "library_path": folder.join(LIBRARY_NAME).to_string_lossy(),
                "library_arch": "64",
                "api_version": "1.4.0",
                "implementation_version": "1",
                "description": "Tickscope's recording of frame times",
                "functions": {"vkNegotiateLoaderLayerInterfaceVersion": "tickscope_negotiate_layer"},
                "disable_environment": {"TICKSCOPE_NO_LAYER": "1"},
            },
        });
        fs::create_dir_all(folder.join(LAYERS))?;
        keep(&folder, LIBRARY_NAME, library)?;
        keep(&folder.join(LAYERS), "tickscope.json", manifest.to_string().as_bytes())?;
        Ok(Self { folder })
    }

    pub fn library(&self) -> PathBuf {
        self.folder.join(LIBRARY_NAME)
    }

    /// The game's command, with the library loaded and these `variables` set for it.
    pub fn command(&self, words: &[OsString], variables: &[(&str, OsString)]) -> Command {
        let mut game = plain_command(&self.through_flatpak(words));
        game.envs(self.lists(|name| env::var_os(name))).envs(variables.iter().cloned());
        let name = |word| Path::new(word).file_name().unwrap_or_default().as_encoded_bytes();
        if words.iter().map(name).any(is_browser) {
            game.env(BROWSER_VARIABLE, "1");
        }
        game
    }

    /// Ours goes first in each list, and whatever else the list held stays.
    fn lists(&self, variable: impl Fn(&str) -> Option<OsString>) -> Vec<(&'static str, OsString)> {
        let held = |name| variable(name).filter(|list| !list.is_empty());
        let put_first = |ours: &OsStr, rest: Option<OsString>| {
            let mut list = ours.to_owned();
            list.extend(rest.iter().flat_map(|rest| [":".as_ref(), &**rest]));
            list
        };
        // Under another `tickscope`, a second copy of the library would hold each frame twice.
        let preloads = held("LD_PRELOAD").and_then(|list| match list.to_str() {
            Some(text) if text.contains(LIBRARY_NAME) => {
                let others = text.split([':', ' ']).filter(|it| !it.ends_with(LIBRARY_NAME));
                Some(others.collect::<Vec<_>>().join(":"))
                    .filter(|it| !it.is_empty())
                    .map(OsString::from)
            }
            _ => Some(list),
        });
        let data = held("XDG_DATA_DIRS").unwrap_or("/usr/local/share:/usr/share".into());
        let mut lists = vec![
            ("LD_PRELOAD", put_first(self.library().as_os_str(), preloads)),
            // Steam's container takes implicit layers from here, and drops `VK_LAYER_PATH`.
            ("XDG_DATA_DIRS", put_first(self.folder.as_os_str(), Some(data))),
            // A build with the address sanitiser otherwise ends itself when it is not loaded first.
            ("ASAN_OPTIONS", put_first("verify_asan_link_order=0".as_ref(), held("ASAN_OPTIONS"))),
        ];
        // Where this is set, Vulkan's loader looks nowhere else.
        let only = "VK_IMPLICIT_LAYER_PATH";
        if variable(only).is_some() {
            lists.push((only, put_first(self.folder.join(LAYERS).as_os_str(), held(only))));
        }
        lists
    }

    /// `flatpak run` hides our folder and resets the lists, unless its options say otherwise.
    fn through_flatpak(&self, words: &[OsString]) -> Vec<OsString> {
        let is_run =
            |pair: &[OsString]| Path::new(&pair[0]).ends_with("flatpak") && pair[1] == "run";
        let mut words = words.to_vec();
        if let Some(after) = words.windows(2).position(is_run).map(|at| at + 2) {
            let options = [
                format!("--filesystem={}:ro", self.folder.display()),
                format!("--env=LD_PRELOAD={}", self.library().display()),
                format!("--env=VK_ADD_IMPLICIT_LAYER_PATH={}", self.folder.join(LAYERS).display()),
            ];
            words.splice(after..after, options.map(OsString::from));
        }
        words
    }
}

/// The game's command with nothing of ours in it.
pub fn plain_command(words: &[OsString]) -> Command {
    let mut command = Command::new(words.first().cloned().unwrap_or_default());
    command.args(words.iter().skip(1));
    command
}

/// A file that differs is replaced and never written into, since a running game may have it mapped.
fn keep(folder: &Path, name: &str, bytes: &[u8]) -> io::Result<()> {
    if !fs::read(folder.join(name)).is_ok_and(|held| held == bytes) {
        let mut new = tempfile::NamedTempFile::new_in(folder)?;
        new.as_file_mut().write_all(bytes)?;
        new.persist(folder.join(name))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list(name: &str, before: Option<&str>) -> Option<String> {
        let lists = Installed { folder: "/ours".into() }
            .lists(|asked| before.filter(|_| asked == name).map(OsString::from));
        let (_, list) = lists.into_iter().find(|list| list.0 == name)?;
        Some(list.to_string_lossy().replace('\\', "/"))
    }

    #[test]
    fn other_preloads_stay_and_ours_is_there_once() {
        let before = format!("/a.so /older/{LIBRARY_NAME}:/b.so");
        let after = list("LD_PRELOAD", Some(&before)).unwrap();
        assert_eq!(after, format!("/ours/{LIBRARY_NAME}:/a.so:/b.so"));
    }

    #[test]
    fn our_layer_joins_a_list_that_would_hide_it_and_starts_no_such_list() {
        let layers = |before| list("VK_IMPLICIT_LAYER_PATH", before);
        assert_eq!(layers(Some("/theirs")).unwrap(), "/ours/vulkan/implicit_layer.d:/theirs");
        assert_eq!(layers(None), None);
    }
}

//! Putting the recording library where a game can load it, and the lines that make it do so.

use std::ffi::{OsStr, OsString};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use etcetera::BaseStrategy;
use serde_json::json;

use crate::library::limiter::{Method, Placement};
use crate::library::probe::{LIBRARY_NAME, RING_VARIABLE};
use crate::library::time::Rate;

/// The library and its Vulkan manifest, on disk. They stay, since the game may outlive us.
pub struct Installed {
    folder: PathBuf,
}

impl Installed {
    pub fn new(library: &[u8]) -> io::Result<Self> {
        let cache = etcetera::choose_base_strategy().ok();
        let cache = cache.map(|base| base.cache_dir().join("tickscope-recorder"));
        // Each build has a folder of its own, so that two can record at the same time.
        let mut build = DefaultHasher::new();
        library.hash(&mut build);
        let folder = crate::base::system::game::folder_for_preloads(cache)?
            .join(format!("{:016x}", build.finish()));
        let manifest = json!({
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
        let layers = folder.join("vulkan/implicit_layer.d");
        fs::create_dir_all(&layers)?;
        keep(&folder, LIBRARY_NAME, library)?;
        keep(&layers, "tickscope.json", manifest.to_string().as_bytes())?;
        Ok(Self { folder })
    }

    /// Ours goes first in each list, and whatever the list held stays.
    pub fn load_into(&self, game: &mut Command, ring: &Path) {
        let mut put_first = |name: &str, ours: &OsStr, unset: &str| {
            let rest = env::var_os(name).filter(|rest| !rest.is_empty()).unwrap_or(unset.into());
            let mut list = OsString::from(ours);
            list.extend((!rest.is_empty()).then_some([":".as_ref(), &*rest]).into_iter().flatten());
            game.env(name, list);
        };
        put_first("LD_PRELOAD", self.folder.join(LIBRARY_NAME).as_os_str(), "");
        // Steam's container takes implicit layers from here, and drops `VK_LAYER_PATH`.
        put_first("XDG_DATA_DIRS", self.folder.as_os_str(), "/usr/local/share:/usr/share");
        // A build with the address sanitiser otherwise ends itself when it is not loaded first.
        put_first("ASAN_OPTIONS", "verify_asan_link_order=0".as_ref(), "");
        game.env(RING_VARIABLE, ring);
    }
}

/// A file that differs is replaced and never written into, since a running game may have it mapped.
fn keep(folder: &Path, name: &str, bytes: &[u8]) -> io::Result<()> {
    if !fs::read(folder.join(name)).is_ok_and(|held| held == bytes) {
        let mut new = tempfile::NamedTempFile::new_in(folder)?;
        new.write_all(bytes)?;
        new.persist(folder.join(name))?;
    }
    Ok(())
}

/// The Steam launch option that records a game, and holds it to the cap if there is one.
pub fn launch_option(cap: Option<(Rate, Method, Placement)>) -> String {
    let mut words = vec![own_name(), "record".to_owned()];
    if let Some((rate, method, placement)) = cap {
        words.push(format!("--cap {rate}"));
        words.extend((method != Method::Adaptive).then(|| format!("--method {method}")));
        words.extend(
            (placement != Placement::default()).then(|| format!("--placement {placement}")),
        );
    }
    words.join(" ") + " -- %command%"
}

/// This program, as a shell finds it. Steam's `PATH` may hold only the system's folders.
fn own_name() -> String {
    let is_system =
        |path: &PathBuf| ["/usr/bin", "/usr/local/bin"].iter().any(|at| path.starts_with(at));
    let Some(path) = env::current_exe().ok().filter(|path| !is_system(path)) else {
        return "tickscope".to_owned();
    };
    let quoted = |path: &Path| {
        let path = path.to_string_lossy();
        shlex::try_quote(&path).map_or_else(|_| path.to_string(), Into::into)
    };
    // The home folder's name is often its owner's.
    match env::home_dir().and_then(|home| path.strip_prefix(home).ok()) {
        Some(inside) => format!("~/{}", quoted(inside)),
        None => quoted(&path),
    }
}

//! Programs that run beside a game and are not it. They are not recorded, capped or ended.

/// Where this is set, the person asked for a browser, so their game runs in it.
pub const BROWSER_VARIABLE: &str = "TICKSCOPE_GAME_IN_BROWSER";

/// These only show the frames of others, as gamescope does when it runs in a window.
const COMPOSITORS: &[&str] =
    &["gamescope", "gamescope-wl", "mangoapp", "Xwayland", "Xephyr", "cage"];

/// Every program in a Wine prefix shares these.
const WINE_SERVICES: &[&str] = &[
    "wineserver",
    "wineserver32",
    "wineserver64",
    "services.exe",
    "winedevice.exe",
    "plugplay.exe",
    "svchost.exe",
    "rpcss.exe",
    "explorer.exe",
    "conhost.exe",
    "tabtip.exe",
];

/// The windows of launchers that stay open beside their games.
const LAUNCHERS: &[&str] = &[
    "steamwebhelper",
    "steamwebhelper.exe",
    "UplayWebCore.exe",
    "EpicWebHelper.exe",
    "EACefSubProcess.exe",
];

const BROWSERS: &[&str] = &[
    "xdg-open",
    "firefox",
    "firefox-bin",
    "firefox-esr",
    "chrome",
    "google-chrome",
    "chromium",
    "chromium-browser",
    "brave",
    "vivaldi-bin",
    "opera",
    "msedge",
];

/// `name` may be padded with zeros, or cut to the 15 bytes that the kernel keeps.
fn is_among(name: &[u8], names: &[&str]) -> bool {
    let name = name.split(|&byte| byte == 0).next().unwrap_or_default();
    let is_it = |known: &[u8]| name == known || (name.len() == 15 && known.starts_with(name));
    names.iter().any(|known| is_it(known.as_bytes()))
}

pub fn is_companion(name: &[u8]) -> bool {
    [COMPOSITORS, WINE_SERVICES, LAUNCHERS].iter().any(|names| is_among(name, names))
}

/// A game or its launcher may open one, for its news or to log in.
pub fn is_browser(name: &[u8]) -> bool {
    is_among(name, BROWSERS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_companion_is_known_by_its_whole_name_or_by_the_kernels_part_of_it() {
        assert!(is_companion(b"gamescope\0\0") && is_companion(b"steamwebhelper."));
        assert!(
            !is_companion(b"cage-fighter") && !is_companion(b"game") && !is_browser(b"bravery")
        );
    }
}

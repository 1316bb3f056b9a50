//! The desktop on which a game runs.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::{env, fs, io};

/// The displays' sizes and the display server, under the labels that a recording gives them.
pub fn display_facts() -> Vec<(&'static str, String)> {
    let facts = [("Display", sizes(Path::new("/sys/class/drm"))), ("Display server", server())];
    facts.into_iter().filter_map(|(label, value)| Some((label, value?))).collect()
}

/// The native size of each connected display, which is the first mode that it lists.
fn sizes(connectors: &Path) -> Option<String> {
    let size = |connector: fs::DirEntry| {
        let read = |name| fs::read_to_string(connector.path().join(name)).ok();
        read("status").filter(|status| status.trim() == "connected")?;
        Some(read("modes")?.lines().next()?.replace('x', " x "))
    };
    let mut sizes: Vec<String> =
        fs::read_dir(connectors).ok()?.flatten().filter_map(size).collect();
    sizes.sort();
    (!sizes.is_empty()).then(|| sizes.join(" and "))
}

fn server() -> Option<String> {
    /// Only these are named, since the variable may hold any text.
    const DESKTOPS: [&str; 9] =
        ["gamescope", "KDE", "GNOME", "Hyprland", "sway", "XFCE", "Cinnamon", "COSMIC", "MATE"];
    let server = if crate::base::system::is_wayland() {
        "Wayland"
    } else {
        crate::base::system::has_display().then_some("X11")?
    };
    let current = env::var("XDG_CURRENT_DESKTOP").unwrap_or_default().to_lowercase();
    let desktop = DESKTOPS.iter().find(|name| current.contains(&name.to_lowercase()));
    Some(desktop.map_or(server.to_owned(), |desktop| format!("{server} ({desktop})")))
}

/// A desktop starts only the shortcuts that have this permission.
pub fn make_executable(file: &fs::File) -> io::Result<()> {
    file.set_permissions(fs::Permissions::from_mode(0o755))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_connected_displays_are_listed_each_by_its_native_size() {
        let folder = tempfile::tempdir().unwrap();
        for (name, status, modes) in [
            ("card0-DP-1", "connected\n", "2560x1440\n1920x1080\n"),
            ("card0-DP-2", "disconnected\n", "800x600\n"),
            ("card0-eDP-1", "connected\n", "1280x800\n"),
        ] {
            let connector = folder.path().join(name);
            fs::create_dir(&connector).unwrap();
            fs::write(connector.join("status"), status).unwrap();
            fs::write(connector.join("modes"), modes).unwrap();
        }
        assert_eq!(sizes(folder.path()).unwrap(), "1280 x 800 and 2560 x 1440");
    }
}

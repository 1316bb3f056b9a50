//! What comes back at the next start. Every release must go on reading this file.

use eframe::egui::ThemePreference;
use serde::{Deserialize, Serialize};

use super::benchmark::Form;
use crate::base::Extra;
use crate::preset::file::{Settings, Store};

const FILE: &str = "window";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Remembered {
    /// The window's size, in points.
    pub size: Option<[f32; 2]>,
    /// `light` or `dark`. Anything else follows the system.
    pub theme: String,
    pub still: bool,
    /// The Live page's settings, once a person has changed them.
    pub live: Option<Settings>,
    /// Whether the cap in those was chosen. Until then it follows the display.
    pub live_cap_chosen: bool,
    pub benchmark: Form,
    #[serde(skip_serializing_if = "super::game::Form::is_unused")]
    pub game: super::game::Form,
    #[serde(flatten)]
    pub extra: Extra,
}

impl Remembered {
    /// What was kept, and a warning if its file was damaged.
    pub fn recall(store: Option<&Store>) -> (Self, Option<String>) {
        let (kept, warning) = store.map_or((None, None), |store| store.recall(FILE));
        (kept.unwrap_or_default(), warning)
    }

    pub fn keep(&self, store: &Store) -> Result<(), crate::preset::file::Error> {
        store.remember(FILE, self)
    }

    pub fn theme(&self) -> ThemePreference {
        match self.theme.as_str() {
            "light" => ThemePreference::Light,
            "dark" => ThemePreference::Dark,
            _ => ThemePreference::System,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The file is frozen: it is what the first release wrote.
    #[test]
    fn the_first_releases_settings_open_whole() {
        let text = include_str!("../../../tests/fixtures/window-settings.json");
        let kept: Remembered = serde_json::from_str(text).unwrap();
        assert!(kept.extra.is_empty() && kept.theme() == ThemePreference::Dark);
        let settings = kept.benchmark.settings(None);
        assert_eq!(
            (settings.fps.to_string().as_str(), settings.tolerance_us),
            ("59.94", Some(80.0))
        );
        assert_eq!(
            serde_json::to_value(&kept).unwrap(),
            serde_json::from_str::<serde_json::Value>(text).unwrap()
        );
    }
}

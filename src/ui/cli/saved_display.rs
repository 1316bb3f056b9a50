//! The display that a person described in the window.

use serde_json::Value;

use super::output;
use crate::base::display::Display;
use crate::preset::file::Store;

/// What was `given`, completed by what the window saved. It says so when it adds something.
pub fn or_saved(given: Display, store: Option<&Store>) -> Display {
    let settings = store.and_then(|store| std::fs::read(store.folder().join("window.json")).ok());
    let display = given.or(settings.as_deref().and_then(display_in).unwrap_or_default());
    if let Some(words) = display.describe().filter(|_| display != given) {
        output::note(&format!(
            "using the display that the window saved ({words}); --display-hz sets another"
        ));
    }
    display
}

/// Two pages ask for it. A damaged file is left for the window to deal with.
fn display_in(settings: &[u8]) -> Option<Display> {
    let settings: Value = serde_json::from_slice(settings).ok()?;
    let of = |page: &Value| Display {
        hz: serde_json::from_value(page["display_hz"].clone()).ok(),
        vrr: page["vrr"] == true,
    };
    ["game", "benchmark"].map(|page| of(&settings[page])).into_iter().find(|it| it.is_known())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::time::Rate;

    #[test]
    fn the_game_pages_display_comes_before_the_benchmarks() {
        let found = |text: &str| display_in(text.as_bytes());
        let both = r#"{"benchmark": {"display_hz": 60}, "game": {"display_hz": 144, "vrr": true}}"#;
        assert_eq!(found(both), Some(Display::variable(Rate::whole(144))));
        assert_eq!(found(&both.replace("game", "other")), Some(Display::fixed(Rate::whole(60))));
        assert_eq!((found("[]"), found("{")), (None, None));
    }
}

//! The list of earlier recordings, those made under Steam included.

use std::path::{Path, PathBuf};
use std::time::Duration;

use eframe::egui::{Button, Context, RichText, Ui, vec2};

use crate::base::text::one_line;
use crate::game::record::{KeptRecording, RecordingsFolder, newest_mangohud_log};
use crate::ui::gui::shared::SharedState;
use crate::ui::gui::theme::{CONTROL_HEIGHT, SMALL, palette};
use crate::ui::gui::widgets::term;

/// Another Tickscope may add a recording at any time, so the folder is read again after this long.
const REFRESH: Duration = Duration::from_secs(3);
const MOST_LISTED: usize = 50;

#[derive(Default)]
pub struct ShelfView {
    all: Vec<KeptRecording>,
    /// Why the last recording without a terminal failed.
    pub failure: Option<String>,
    pub mangohud_log: Option<KeptRecording>,
    read_at: Option<f64>,
}

impl ShelfView {
    pub fn refresh(&mut self, ctx: &Context, shared: &SharedState) {
        let (now, Some(store)) = (ctx.input(|input| input.time), &shared.store) else { return };
        if self.read_at.is_none_or(|then| now - then >= REFRESH.as_secs_f64()) {
            let folder = RecordingsFolder::of(store.folder());
            (self.all, self.failure, self.read_at) =
                (folder.list(), folder.last_failure(), Some(now));
            self.mangohud_log = std::env::home_dir().and_then(|home| newest_mangohud_log(&home));
        }
        super::repaint_unevenly(ctx, REFRESH);
    }

    /// Returns the recording that was chosen.
    pub fn list(&self, ui: &mut Ui, shown: Option<&Path>) -> Option<PathBuf> {
        self.all.first()?;
        ui.separator();
        let tip = format!(
            "They are in the config folder. The oldest are deleted so that all fit in {} MB.",
            RecordingsFolder::ROOM / 1_000_000
        );
        term(ui, "Recordings", &tip);
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut chosen = None;
        for one in self.all.iter().take(MOST_LISTED) {
            let name =
                if one.game.is_empty() { "Unfinished".to_owned() } else { one_line(&one.game) };
            let row = Button::selectable(shown == Some(&one.path), name)
                .right_text(RichText::new(age(one)).size(SMALL).color(palette(ui).weak))
                .min_size(vec2(ui.available_width(), CONTROL_HEIGHT))
                .truncate();
            if ui.add(row).on_hover_text(one.path.display().to_string()).clicked() {
                chosen = Some(one.path.clone());
            }
        }
        chosen
    }
}

pub fn age(file: &KeptRecording) -> String {
    let since =
        crate::base::system::calendar_time().duration_since(file.modified).unwrap_or_default();
    match since.as_secs() / 60 {
        0 => "just now".to_owned(),
        minutes @ ..120 => format!("{minutes} min ago"),
        minutes @ ..2_880 => format!("{} h ago", minutes / 60),
        minutes => format!("{} days ago", minutes / 1_440),
    }
}

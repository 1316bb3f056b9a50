//! Text as it will be written, however long it is.

use eframe::egui::{Frame, Key, Label, RichText, ScrollArea, TextStyle, Ui, vec2};

use crate::gui::shortcuts;
use crate::gui::theme::{GAP, RADIUS, palette};
use crate::text::one_line;

const MOST_LINES: usize = 20_000;
/// Fits the narrowest window.
const COLUMNS: usize = 72;

pub struct Preview {
    rows: Vec<String>,
}

impl Preview {
    /// With `wrap`, long lines are folded. A long list of samples is cut short either way.
    pub fn new(text: &str, wrap: bool) -> Self {
        let mut lines = text.lines();
        let mut rows = Vec::new();
        for line in lines.by_ref().take(MOST_LINES) {
            let is_sample = |c: char| c.is_ascii_digit() || ",-]".contains(c);
            let is_samples =
                line.split_once('[').is_some_and(|(_, list)| list.chars().all(is_sample));
            if is_samples && line.len() > COLUMNS {
                rows.push(format!("{}…", one_line(&line[..line.floor_char_boundary(COLUMNS)])));
            } else if wrap && !line.starts_with('|') {
                rows.extend(textwrap::wrap(&one_line(line), COLUMNS).into_iter().map(String::from));
            } else {
                rows.push(one_line(line));
            }
        }
        match lines.count() {
            0 => {}
            more => rows.push(format!("… and {more} more lines, which Copy and Save include")),
        }
        Self { rows }
    }

    /// Fills the room that is left.
    pub fn show(&self, ui: &mut Ui, id: &str) {
        let frame = Frame::new().fill(ui.visuals().faint_bg_color).corner_radius(RADIUS);
        frame.inner_margin(GAP).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            let (row_height, screenful) =
                (ui.text_style_height(&TextStyle::Monospace), ui.available_height() * 0.9);
            let area = ScrollArea::both().id_salt(id).auto_shrink(false);
            area.show_rows(ui, row_height, self.rows.len(), |ui, visible| {
                for (key, down) in [(Key::PageUp, screenful), (Key::PageDown, -screenful)] {
                    if shortcuts::bare(ui, key) {
                        ui.scroll_with_delta(vec2(0.0, down));
                    }
                }
                for row in &self.rows[visible] {
                    let is_comment = ["# ", "; ", "// "]
                        .iter()
                        .any(|mark| row.trim_start().starts_with(mark) || row == mark.trim_end());
                    let colour = if is_comment { palette(ui).weak } else { palette(ui).strong };
                    ui.add(Label::new(RichText::new(row).monospace().color(colour)).extend());
                }
            });
        });
    }
}

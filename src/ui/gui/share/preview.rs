//! Text as it will be written, however long it is.

use eframe::egui::{Frame, Key, Label, RichText, ScrollArea, TextStyle, Ui, vec2};

use crate::base::text::one_line;
use crate::ui::gui::shortcuts;
use crate::ui::gui::theme::{GAP, RADIUS, palette};

const MOST_LINES: usize = 20_000;

pub struct Preview {
    text: String,
    wrap: bool,
    /// The rows, and the width in characters for which they were made.
    laid_out: (Vec<String>, usize),
}

/// With `wrap`, long lines are folded.
fn rows(text: &str, wrap: bool, columns: usize) -> Vec<String> {
    let mut lines = text.lines();
    let mut rows = Vec::new();
    for line in lines.by_ref().take(MOST_LINES) {
        if wrap && !line.starts_with('|') {
            let depth = line.len() - line.trim_start_matches(' ').len();
            let options = textwrap::Options::new(columns).subsequent_indent(&line[..depth]);
            rows.extend(textwrap::wrap(&one_line(line), options).into_iter().map(String::from));
        } else {
            rows.push(one_line(line));
        }
    }
    match lines.count() {
        0 => {}
        more => rows.push(format!("… and {more} more lines, which are not shown here")),
    }
    rows
}

impl Preview {
    pub fn new(text: String, wrap: bool) -> Self {
        Self { text, wrap, laid_out: (Vec::new(), 0) }
    }

    /// Fills the room that is left.
    pub fn show(&mut self, ui: &mut Ui, id: &str) {
        let frame = Frame::new().fill(ui.visuals().faint_bg_color).corner_radius(RADIUS);
        frame.inner_margin(GAP).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            let (row_height, screenful) =
                (ui.text_style_height(&TextStyle::Monospace), ui.available_height() * 0.9);
            let font = TextStyle::Monospace.resolve(ui.style());
            let glyph = ui.fonts_mut(|fonts| fonts.glyph_width(&font, '0'));
            let columns = (((ui.available_width() - GAP) / glyph) as usize).max(20);
            if self.laid_out.1 != columns {
                self.laid_out = (rows(&self.text, self.wrap, columns), columns);
            }
            let rows = &self.laid_out.0;
            let area = ScrollArea::both().id_salt(id).auto_shrink(false);
            area.show_rows(ui, row_height, rows.len(), |ui, visible| {
                for (key, down) in [(Key::PageUp, screenful), (Key::PageDown, -screenful)] {
                    if shortcuts::bare(ui, key) {
                        ui.scroll_with_delta(vec2(0.0, down));
                    }
                }
                for row in &rows[visible] {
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

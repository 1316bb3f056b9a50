//! A table whose columns share the width, and whose cells wrap.

use eframe::egui::{Align, Frame, Layout, Margin, RichText, Ui, vec2};

use crate::gui::theme::{GAP, RADIUS, SMALL, palette};
use crate::text::one_line;

pub struct Cell {
    text: RichText,
    tip: String,
}

impl Cell {
    pub fn new(text: &str) -> Self {
        Self { text: RichText::new(one_line(text)), tip: String::new() }
    }

    pub fn styled(self, style: impl FnOnce(RichText) -> RichText) -> Self {
        Self { text: style(self.text), ..self }
    }

    pub fn tip(self, tip: impl Into<String>) -> Self {
        Self { tip: tip.into(), ..self }
    }

    /// The name of a column.
    pub fn head(ui: &Ui, text: &str) -> Self {
        Self::new(text).styled(|text| text.size(SMALL).color(palette(ui).weak))
    }
}

/// The first row is the header. The first column takes `label_share` of the width and is set left;
/// the others are set by `align`.
pub fn table(ui: &mut Ui, label_share: f32, align: Align, rows: Vec<Vec<Cell>>) {
    let columns = rows.first().map_or(0, Vec::len).saturating_sub(1).max(1) as f32;
    let room = ui.available_width() - GAP * (columns + 2.0);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (index, row) in rows.into_iter().enumerate() {
            let frame = Frame::new()
                .corner_radius(RADIUS / 2)
                .inner_margin(Margin::symmetric(GAP as i8, 4));
            let frame =
                if index % 2 == 1 { frame.fill(ui.visuals().faint_bg_color) } else { frame };
            frame.show(ui, |ui| {
                ui.horizontal_top(|ui| {
                    for (column, Cell { text, tip }) in row.into_iter().enumerate() {
                        let (share, align) = match column {
                            0 => (label_share, Align::Min),
                            _ => ((1.0 - label_share) / columns, align),
                        };
                        let width = (room * share).max(GAP).floor();
                        ui.allocate_ui_with_layout(
                            vec2(width, 0.0),
                            Layout::top_down(align),
                            |ui| {
                                ui.set_width(width);
                                let label = ui.label(text);
                                if !tip.is_empty() {
                                    label.on_hover_text(tip);
                                }
                            },
                        );
                    }
                });
            });
        }
    });
}

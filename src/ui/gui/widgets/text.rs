//! Words and figures.

use eframe::egui::text::LayoutJob;
use eframe::egui::{
    Align, Color32, FontId, FontSelection, Label, Response, RichText, Role, Sense, TextFormat, Ui,
    WidgetInfo, vec2,
};

use crate::base::text::one_line;
use crate::report::{DASH, spans};
use crate::ui::gui::theme::{BODY, FIGURE, GAP, HEADING, RADIUS, SMALL, TITLE, palette};

pub fn or_dash<T>(value: Option<T>, show: impl FnOnce(T) -> String) -> String {
    value.map_or_else(|| DASH.to_owned(), show)
}

/// A name on one line, cut to `most` characters.
pub fn shortened(name: &str, most: usize) -> String {
    let name = one_line(name);
    if name.chars().count() <= most {
        name
    } else {
        name.chars().take(most - 1).chain(['…']).collect()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Neutral,
    Info,
    Good,
    Caution,
    Bad,
}

impl Tone {
    pub fn colour(self, ui: &Ui) -> Color32 {
        let palette = palette(ui);
        match self {
            Self::Neutral => palette.weak,
            Self::Info => palette.link,
            Self::Good => palette.good,
            Self::Caution => palette.caution,
            Self::Bad => palette.bad,
        }
    }
}

pub fn title(ui: &mut Ui, text: &str) -> Response {
    ui.label(RichText::new(text).size(TITLE).color(palette(ui).strong))
}

pub fn heading(ui: &mut Ui, text: &str) -> Response {
    ui.label(RichText::new(text).size(HEADING).color(palette(ui).strong))
}

/// Small print.
pub fn caption(ui: &mut Ui, text: &str) -> Response {
    ui.label(RichText::new(text).size(SMALL).color(palette(ui).weak))
}

/// The small name of a control or a figure, with the sentence that explains it.
pub fn term(ui: &mut Ui, name: &str, tip: &str) -> Response {
    caption(ui, name).on_hover_text(tip)
}

/// A word on a wash of colour, such as "Measured".
pub fn badge(ui: &mut Ui, tone: Tone, text: &str) -> Response {
    let colour = tone.colour(ui);
    let font = FontId::proportional(SMALL);
    let galley = ui.painter().layout_no_wrap(text.to_owned(), font, colour);
    let (rect, response) = ui.allocate_exact_size(galley.size() + vec2(12.0, 4.0), Sense::hover());
    ui.painter().rect_filled(rect, RADIUS, palette(ui).tint(colour));
    ui.painter().galley(rect.center() - galley.size() / 2.0, galley, colour);
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, text));
    response
}

/// A key figure under its name. Give it fixed decimals, so that it holds still as it changes.
pub fn figure(ui: &mut Ui, name: &str, tip: &str, value: &str, unit: &str) {
    ui.vertical(|ui| {
        ui.spacing_mut().item_spacing = vec2(4.0, 0.0);
        term(ui, name, tip);
        let palette = palette(ui);
        let mut job = LayoutJob::default();
        let middle = Align::Center;
        let (style, fallback) = (ui.style(), FontSelection::Default);
        RichText::new(value)
            .monospace()
            .size(FIGURE)
            .color(palette.strong)
            .append_to(&mut job, style, fallback, middle);
        if value != DASH {
            let unit = RichText::new(format!(" {unit}")).size(SMALL).color(palette.weak);
            unit.append_to(&mut job, style, FontSelection::Default, middle);
        }
        ui.add(Label::new(job).extend()).on_hover_text(tip);
    });
}

/// Labels with their values beside them. Long values wrap.
pub fn facts<L: AsRef<str>>(ui: &mut Ui, label_width: f32, rows: &[(L, String)]) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = GAP / 2.0;
        for (label, value) in rows {
            ui.horizontal_top(|ui| {
                ui.vertical(|ui| {
                    ui.set_width(label_width);
                    ui.label(RichText::new(one_line(label.as_ref())).color(palette(ui).weak));
                });
                ui.vertical(|ui| ui.label(prose(value, BODY, palette(ui).text)));
            });
        }
    });
}

/// Text on one line, in which the names between backticks are set as code.
pub fn prose(text: &str, size: f32, colour: Color32) -> LayoutJob {
    let mut job = LayoutJob::default();
    for span in spans(text) {
        let font =
            if span.is_id { FontId::monospace(size * 0.92) } else { FontId::proportional(size) };
        job.append(
            &span.text,
            0.0,
            TextFormat { valign: Align::Center, ..TextFormat::simple(font, colour) },
        );
    }
    job
}

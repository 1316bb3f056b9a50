//! Surfaces. Areas differ by their fill, not by outlines.

use eframe::egui::{
    CentralPanel, CollapsingHeader, Frame, InnerResponse, Key, Margin, Memory, Panel, RichText,
    ScrollArea, Sides, Ui, vec2,
};

use super::text::{Tone, prose, title};
use crate::base::text::one_line;
use crate::ui::gui::theme::{BODY, GAP, HEADING, PAD, RADIUS, SECTION, SIDEBAR, palette};

/// The column of controls at the left of a page. Call it before [`page`].
pub fn sidebar(ui: &mut Ui, id: &str, contents: impl FnOnce(&mut Ui)) {
    let frame = Frame::new().fill(palette(ui).card);
    Panel::left(id)
        .exact_size(SIDEBAR)
        .resizable(false)
        .show_separator_line(false)
        .frame(frame)
        .show(ui, |ui| {
            scrolled(ui, id, contents);
        });
}

/// The rest of the window, for a page that fits itself to it.
pub fn page(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    CentralPanel::no_frame()
        .frame(Frame::new().fill(palette(ui).page).inner_margin(PAD))
        .show(ui, contents);
}

/// The rest of the window, for a page that scrolls.
pub fn scrolled(ui: &mut Ui, id: &str, contents: impl FnOnce(&mut Ui)) {
    ScrollArea::vertical().id_salt(id).auto_shrink(false).show(ui, |ui| {
        Frame::new().inner_margin(PAD).show(ui, |ui| {
            ui.set_width(ui.available_width());
            contents(ui);
            follow_the_keyboard(ui);
        });
    });
}

/// Keeps the control that has the focus in sight, and scrolls a page, not a sidebar, by its keys.
fn follow_the_keyboard(ui: &Ui) {
    let focused = ui.memory(Memory::focused).and_then(|id| ui.ctx().read_response(id));
    if let Some(control) = focused
        .filter(|control| control.gained_focus() && ui.min_rect().contains_rect(control.rect))
    {
        ui.scroll_to_rect(control.rect.expand(PAD), None);
    }
    let pages = ui.input(|input| {
        input.num_presses(Key::PageUp) as f32 - input.num_presses(Key::PageDown) as f32
    });
    if pages != 0.0 && ui.max_rect().width() > SIDEBAR {
        ui.scroll_with_delta(vec2(0.0, pages * 0.8 * ui.clip_rect().height()));
    }
}

/// A surface as wide as there is room for.
pub fn card<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> InnerResponse<R> {
    Frame::new().fill(palette(ui).card).corner_radius(RADIUS).inner_margin(PAD).show(ui, |ui| {
        ui.set_width(ui.available_width());
        contents(ui)
    })
}

/// Controls that stay out of sight until a person asks for them.
pub fn fold(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    CollapsingHeader::new(name).show_unindented(ui, contents);
}

/// Equal columns whose contents keep their own widths.
pub fn columns<const N: usize>(ui: &mut Ui, mut contents: impl FnMut(usize, &mut Ui)) {
    ui.columns_const::<N, _>(|columns| {
        for (index, column) in columns.iter_mut().enumerate() {
            column.vertical(|ui| contents(index, ui));
        }
    });
}

/// A message across the page, with any buttons that answer it after the text.
pub fn banner(ui: &mut Ui, tone: Tone, message: &str, actions: impl FnOnce(&mut Ui)) {
    let palette = palette(ui);
    let frame = Frame::new().fill(palette.tint(tone.colour(ui))).corner_radius(RADIUS);
    frame.inner_margin(Margin::symmetric(PAD as i8, GAP as i8 - 2)).show(ui, |ui| {
        ui.set_width(ui.available_width());
        Sides::new().shrink_left().wrap().show(
            ui,
            |ui| ui.label(prose(message, BODY, palette.strong)),
            actions,
        );
    });
}

/// What a page shows before it has anything to show.
pub fn empty_state(ui: &mut Ui, title: &str, message: &str, actions: impl FnOnce(&mut Ui)) {
    card(ui, |ui| {
        ui.vertical_centered(|ui| {
            ui.set_max_width(ui.available_width().min(520.0));
            ui.add_space(SECTION);
            ui.label(RichText::new(title).size(HEADING).color(palette(ui).strong));
            ui.label(message);
            ui.add_space(GAP);
            actions(ui);
            ui.add_space(SECTION - GAP);
        });
    });
}

/// A view's name, with badges and buttons at the right.
pub fn header(ui: &mut Ui, name: &str, right: impl FnOnce(&mut Ui)) {
    Sides::new().shrink_left().truncate().show(ui, |ui| title(ui, &one_line(name)), right);
}

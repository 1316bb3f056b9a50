//! The bar across the top: the pages, and what works on all of them.

use eframe::egui::{Align, Button, Frame, Layout, Margin, Panel, RichText, Stroke, Ui};

use super::remembered::Remembered;
use super::shared::{Page, Request, SharedState};
use super::theme::{GAP, PAD, palette};
use super::widgets::{caption, heading};
use super::{logo, shortcuts};

const HEIGHT: f32 = 46.0;

/// Draws the bar and takes its shortcuts. Returns whether the list of shortcuts was asked for.
///
/// While `locked`, the page cannot be left: another would disturb the benchmark.
pub fn show(
    ui: &mut Ui,
    current: Page,
    locked: bool,
    shared: &mut SharedState,
    remembered: &mut Remembered,
) -> bool {
    let frame = Frame::new().fill(palette(ui).card).inner_margin(Margin::symmetric(PAD as i8, 0));
    let bar = Panel::top("bar").exact_size(HEIGHT).resizable(false).frame(frame).show(ui, |ui| {
        let row = ui.horizontal_centered(|ui| {
            logo::show(ui, 24.0);
            heading(ui, "Tickscope");
            ui.add_space(2.0 * GAP);
            if locked {
                ui.disable();
            }
            tabs(ui, current, shared);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                actions(ui, current, shared, remembered)
            })
            .inner
        });
        row.inner
    });
    bar.inner
}

fn tabs(ui: &mut Ui, current: Page, shared: &mut SharedState) {
    let palette = palette(ui);
    for (index, (page, name, job)) in Page::ALL.into_iter().enumerate() {
        let label =
            RichText::new(name).color(if page == current { palette.strong } else { palette.weak });
        let shortcut = shortcuts::page(index);
        let tab = ui
            .add(Button::new(label).frame_when_inactive(false))
            .on_hover_text(shortcuts::tip(ui, job, shortcut));
        if page == current {
            ui.painter().hline(
                tab.rect.x_range().shrink(GAP),
                ui.max_rect().bottom() - 2.0,
                Stroke::new(3.0, palette.link),
            );
        }
        if tab.clicked() || ui.is_enabled() && shortcuts::pressed(ui, shortcut) {
            shared.ask(Request::Go(page));
        }
    }
}

fn actions(ui: &mut Ui, page: Page, shared: &mut SharedState, remembered: &mut Remembered) -> bool {
    let mut help = shortcuts::pressed(ui, shortcuts::HELP);
    ui.menu_button("View", |ui| {
        caption(ui, "Theme");
        for (id, name) in [("", "Follow the system"), ("light", "Light"), ("dark", "Dark")] {
            if ui.radio_value(&mut remembered.theme, id.to_owned(), name).changed() {
                ui.ctx().set_theme(remembered.theme());
            }
        }
        ui.separator();
        ui.checkbox(&mut shared.still, "Keep previews still").on_hover_text(
            "Stops the objects in the previews from moving. Their marks still show how they \
                 would move.",
        );
        help |= ui
            .add(
                Button::new("Keyboard shortcuts")
                    .shortcut_text(ui.ctx().format_shortcut(&shortcuts::HELP)),
            )
            .clicked();
    });
    let mut action = |name: &str, tip: &str, shortcut| {
        ui.button(name).on_hover_text(shortcuts::tip(ui, tip, shortcut)).clicked()
            || ui.is_enabled() && shortcuts::pressed(ui, shortcut)
    };
    if action("Open…", "Open presets, bug reports, or logs of real games", shortcuts::OPEN) {
        shared.ask(Request::Open);
    }
    // These two pages show files and games, which have their own button.
    let tip = "Save this machine's results and settings as a file";
    if !matches!(page, Page::Game | Page::Compare) && action("Export preset…", tip, shortcuts::SAVE)
    {
        shared.save_preset(&shared.preset.clone());
    }
    help
}

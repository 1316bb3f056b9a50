//! The messages at the foot of the window.

use eframe::egui::{Frame, Panel, ScrollArea, Sides, Ui};

use super::theme::{GAP, palette};
use super::widgets::{Tone, banner, caption};
use crate::base::text::one_line;

/// The most of the window's height that they take. Further ones are reached by scrolling.
const MOST_OF_HEIGHT: f32 = 0.5;

/// Shows every message, newest first, until they are dismissed.
pub fn show(ui: &mut Ui, notices: &mut Vec<(Tone, String)>) {
    if notices.is_empty() {
        return;
    }
    let most_height = ui.ctx().content_rect().height() * MOST_OF_HEIGHT;
    let frame = Frame::new().fill(palette(ui).page).inner_margin(GAP);
    let mut dismissed = false;
    Panel::bottom("notices").resizable(false).frame(frame).show(ui, |ui| {
        let mut dismiss = |ui: &mut Ui| dismissed = ui.button("Dismiss").clicked();
        if let [(tone, message)] = &notices[..] {
            return banner(ui, *tone, &one_line(message), dismiss);
        }
        Sides::new().show(
            ui,
            |ui| caption(ui, &format!("{} messages", notices.len())),
            &mut dismiss,
        );
        ScrollArea::vertical().max_height(most_height).min_scrolled_height(most_height).show(
            ui,
            |ui| {
                ui.spacing_mut().item_spacing.y = GAP / 2.0;
                for (tone, message) in notices.iter().rev() {
                    banner(ui, *tone, &one_line(message), |_| {});
                }
            },
        );
    });
    if dismissed {
        notices.clear();
    }
}

//! The top of a game's report: the headline over the timeline, and the list of hitches.

use eframe::egui::{Sides, Ui};

use super::picture::{self, Chosen};
use crate::game::capture::Range;
use crate::game::picture::Picture;
use crate::report::picture::{View, legend as entries};
use crate::report::{Block, Plot, Section, Series, Shape, Tone};
use crate::ui::gui::picture::request as request_picture;
use crate::ui::gui::theme::{BODY, GAP, PAD, SMALL, TITLE, palette};
use crate::ui::gui::widgets::{caption, card, heading, legend, prose, save_picture};

/// The heights of all of an answer's frames together.
const HEIGHTS: [f32; 2] = [120.0, 400.0];
const LISTED_HITCHES: usize = 4;

pub struct GameView {
    /// In each of the stacked pictures.
    chosen: Vec<Chosen>,
    height: f32,
}

impl Default for GameView {
    fn default() -> Self {
        Self { chosen: Vec::new(), height: HEIGHTS[0] }
    }
}

impl GameView {
    /// Gives the stretch that has just been dragged out of the timeline, if any.
    pub fn answer(&mut self, ui: &mut Ui, section: &Section, takes_range: bool) -> Option<Range> {
        let (mut range, mut saves) = (None, false);
        let shown = card(ui, |ui| {
            ui.spacing_mut().item_spacing.y = GAP / 2.0;
            for (at, block) in section.blocks.iter().enumerate() {
                match block {
                    Block::Text(tone, text) => {
                        let (size, colour) = match tone {
                            Tone::Plain if at == 0 => (TITLE, palette(ui).strong),
                            _ if at == 0 => (TITLE, palette(ui).tone(*tone)),
                            Tone::Aside => (SMALL, palette(ui).weak),
                            _ => (BODY, palette(ui).tone(*tone)),
                        };
                        ui.label(prose(text, size, colour));
                    }
                    Block::Plot(Plot { shape: Shape::Game(series), title, .. }) => {
                        let height =
                            (self.height / series.len() as f32).floor().max(HEIGHTS[0] / 2.0);
                        range = self.timelines(ui, series, height, takes_range);
                        let sides = Sides::new().height(20.0).shrink_left();
                        saves = sides
                            .show(ui, |ui| key(ui, series), |ui| corner(ui, title, takes_range))
                            .1;
                    }
                    _ => {}
                }
            }
        });
        if saves {
            request_picture(ui, "Timeline", shown.response.rect);
        }
        range
    }

    /// Stacks the pictures on the same axes. `height` is that of the frames of each.
    pub fn timelines(
        &mut self,
        ui: &mut Ui,
        series: &[Series<Picture>],
        height: f32,
        takes_range: bool,
    ) -> Option<Range> {
        let (view, mut range) = (View::of(series.iter().map(|one| &one.data)), None);
        self.chosen.resize_with(series.len(), Chosen::default);
        for (at, (Series { name, data, .. }, chosen)) in
            series.iter().zip(&mut self.chosen).enumerate()
        {
            if !name.is_empty() {
                ui.label(prose(name, BODY, palette(ui).strong));
            }
            let timeline =
                |ui: &mut Ui| picture::timeline(ui, (data, view), height, chosen, takes_range);
            range = range.or(ui.push_id(at, timeline).inner);
        }
        range
    }

    pub fn hitches(&mut self, ui: &mut Ui, section: &Section, picture: Option<&Picture>) {
        let Some((picture, chosen)) = picture.zip(self.chosen.last_mut()) else { return };
        card(ui, |ui| {
            ui.spacing_mut().item_spacing.y = GAP / 2.0;
            ui.spacing_mut().interact_size.y = 0.0;
            ui.horizontal(|ui| {
                heading(ui, "Hitches");
                caption(ui, "The longest come first. Click one to zoom to it.");
            });
            picture::hitches(ui, picture, LISTED_HITCHES, chosen);
            for block in &section.blocks {
                if let Block::Text(_, text) = block {
                    ui.label(prose(text, SMALL, palette(ui).weak));
                }
            }
        });
    }

    /// Gives the timeline whatever room the rest has left. Call it below the last thing that must
    /// be in view.
    pub fn fill_the_page(&mut self, ui: &Ui) {
        let spare = ui.clip_rect().height() - ui.min_rect().height() - 2.0 * PAD;
        let height = (self.height + spare).floor().clamp(HEIGHTS[0], HEIGHTS[1]);
        // A stack's heights are rounded, so a few points may always be spare.
        if height < self.height || height > self.height + GAP {
            self.height = height;
            ui.ctx().request_repaint();
        }
    }
}

/// What the colours mean.
pub fn key(ui: &mut Ui, series: &[Series<Picture>]) {
    let entries = entries(series.iter().map(|one| &one.data)).into_iter();
    legend(ui, &entries.map(|(ink, name)| (palette(ui).ink(ink), name)).collect::<Vec<_>>());
}

/// Returns whether the picture is to be saved.
fn corner(ui: &mut Ui, title: &str, takes_range: bool) -> bool {
    let saves = save_picture(ui, title);
    if takes_range {
        caption(ui, "Drag to judge only a part.");
    }
    saves
}

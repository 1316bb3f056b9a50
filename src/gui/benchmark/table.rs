//! The ranked table, with each condition's figures side by side.

use eframe::egui::{
    Align, Button, Label, Layout, Rect, Response, RichText, Sense, Sides, Ui, UiBuilder, vec2,
};

use crate::advice::{self, Recommendation};
use crate::gui::theme::{GAP, RADIUS, SMALL, palette};
use crate::gui::widgets::{DASH, Tone, badge, caption, card, heading};
use crate::limiter::Method;
use crate::measure::{Cell, Standing, condition_name};
use crate::text::one_line;
use crate::time::{Nanos, format_duration};

const ROW: f32 = 24.0;
const METHOD: f32 = 120.0;
const RANK: f32 = 62.0;
const ACTION: f32 = 60.0;

/// A figure of one condition: its name, its meaning, its value, and how that is written.
struct Column(&'static str, &'static str, fn(&Cell) -> f64, fn(&Cell) -> String);

const COLUMNS: [Column; 4] = [
    Column(
        "fps",
        "Frames over total time.",
        |cell| cell.row.achieved_fps,
        |cell| format!("{:.2}", cell.row.achieved_fps),
    ),
    Column(
        "On time",
        "The share of frames within the tolerance.",
        |cell| -cell.on_time.value,
        |cell| format!("{:.1}%", cell.on_time.value),
    ),
    Column(
        "p99 µs",
        "99 frames in 100 were nearer than this to the period.",
        |cell| cell.row.error_us.p99,
        |cell| cell.row.error_us.p99_text(),
    ),
    Column(
        "CPU",
        "The share of one core that waiting used.",
        |cell| cell.row.cpu_percent,
        |cell| {
            format!(
                "{:.*}%",
                if cell.row.cpu_percent < 9.995 { 2 } else { 0 },
                cell.row.cpu_percent
            )
        },
    ),
];

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum Key {
    #[default]
    Rank,
    Method,
    /// A column under a load.
    Figure(u32, usize),
}

#[derive(Default)]
pub struct Table {
    key: Key,
    reversed: bool,
}

/// Lays cells along one row.
struct Row<'a> {
    ui: &'a mut Ui,
    rest: Rect,
}

impl<'a> Row<'a> {
    fn new(ui: &'a mut Ui, height: f32) -> Self {
        let (rest, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
        Self { ui, rest }
    }

    fn cell<R>(&mut self, width: f32, align: Align, contents: impl FnOnce(&mut Ui) -> R) -> R {
        let (cell, rest) = self.rest.split_left_right_at_x(self.rest.left() + width);
        self.rest = rest;
        let layout = if align == Align::Min {
            Layout::left_to_right(Align::Center)
        } else {
            Layout::right_to_left(Align::Center)
        };
        contents(&mut self.ui.new_child(UiBuilder::new().max_rect(cell).layout(layout)))
    }
}

impl Table {
    /// Returns a method that is to be tried live. Without `advice`, nothing can be yet.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        ranked: &[Standing],
        advice: Option<&Recommendation>,
        tolerance: Nanos,
    ) -> Option<String> {
        let mut loads = crate::stats::sorted(
            ranked.iter().flat_map(|standing| &standing.cells).map(|cell| cell.row.load_threads),
        );
        loads.dedup();
        // There is room for the quietest condition and the busiest.
        loads.drain(loads.len().min(1)..loads.len().saturating_sub(1).max(loads.len().min(1)));
        let table = card(ui, |ui| {
            let name =
                if advice.is_some() { "Every method, ranked" } else { "Every method, so far" };
            Sides::new().show(
                ui,
                |ui| heading(ui, name),
                |ui| badge(ui, Tone::Neutral, "Measured"),
            );
            let tried = ui.scope(|ui| {
                let spacing = ui.spacing_mut();
                (spacing.item_spacing, spacing.button_padding, spacing.interact_size) =
                    (vec2(GAP / 2.0, 0.0), vec2(4.0, 2.0), vec2(0.0, 20.0));
                let width = (ui.available_width() - METHOD - RANK - ACTION)
                    / (loads.len() * COLUMNS.len()).max(1) as f32;
                self.header(ui, &loads, width);
                let rows = self.sorted(ranked).into_iter().enumerate();
                rows.filter(|(index, standing)| {
                    row(ui, standing, advice, &loads, width, index % 2 == 0)
                })
                .last()
            });
            let within = format_duration(tolerance as f64);
            caption(
                ui,
                &format!(
                    "On time is within {within}; point at a figure for its interval of confidence. * rests on fewer than 300 frames."
                ),
            );
            tried.inner.map(|(_, standing)| standing.method.to_owned())
        });
        table.inner
    }

    fn sorted<'a, 'b>(&self, ranked: &'a [Standing<'b>]) -> Vec<&'a Standing<'b>> {
        let mut rows: Vec<&Standing> = ranked.iter().collect();
        match self.key {
            Key::Rank => {}
            Key::Method => rows.sort_by_key(|standing| standing.method),
            Key::Figure(load, column) => {
                let value = |standing: &Standing| {
                    standing.under(load).map_or(f64::INFINITY, COLUMNS[column].2)
                };
                rows.sort_by(|a, b| value(a).total_cmp(&value(b)));
            }
        }
        if self.reversed {
            rows.reverse();
        }
        rows
    }

    fn header(&mut self, ui: &mut Ui, loads: &[u32], width: f32) {
        let mut groups = Row::new(ui, 18.0);
        groups.cell(METHOD + RANK, Align::Min, |_| {});
        for &load in loads {
            groups.cell(width * COLUMNS.len() as f32, Align::Max, |ui| {
                let rule = ui.max_rect().with_min_x(ui.max_rect().left() + 2.0 * GAP);
                ui.painter().hline(rule.x_range(), rule.bottom(), ui.visuals().window_stroke);
                ui.label(RichText::new(condition_name(load)).size(SMALL));
            });
        }
        let mut row = Row::new(ui, ROW);
        row.cell(METHOD, Align::Min, |ui| {
            self.sorter(ui, Key::Method, "Method", "How the loop waits.")
        });
        let rank = "Those that hold the rate and keep level with the steadiest come first, cheapest on top.";
        row.cell(RANK, Align::Min, |ui| self.sorter(ui, Key::Rank, "Rank", rank));
        for &load in loads {
            for (index, column) in COLUMNS.iter().enumerate() {
                let button = row.cell(width, Align::Max, |ui| {
                    self.sorter(ui, Key::Figure(load, index), column.0, column.1)
                });
                button.accessible_name(format!("{}, {}", column.0, condition_name(load)));
            }
        }
    }

    fn sorter(&mut self, ui: &mut Ui, key: Key, name: &str, tip: &str) -> Response {
        let text = RichText::new(name).size(SMALL).color(if key == self.key {
            palette(ui).link
        } else {
            palette(ui).weak
        });
        let button = ui
            .add(Button::new(text).frame_when_inactive(false))
            .on_hover_text(format!("{tip} Click to sort."));
        if button.clicked() {
            (self.key, self.reversed) = (key, key == self.key && !self.reversed);
        }
        button
    }
}

/// Returns whether its button was pressed.
fn row(
    ui: &mut Ui,
    standing: &Standing,
    advice: Option<&Recommendation>,
    loads: &[u32],
    width: f32,
    striped: bool,
) -> bool {
    let (palette, rank, name) =
        (palette(ui), advice::rank(standing, advice), one_line(standing.method));
    let mut row = Row::new(ui, ROW);
    if rank.is_chosen() || striped {
        let fill = if rank.is_chosen() {
            palette.tint(palette.link)
        } else {
            row.ui.visuals().faint_bg_color
        };
        row.ui.painter().rect_filled(row.rest.shrink2(vec2(0.0, 0.5)), RADIUS / 2, fill);
    }
    row.cell(METHOD, Align::Min, |ui| {
        let (swatch, _) = ui.allocate_exact_size(vec2(12.0, GAP), Sense::hover());
        ui.painter().circle_filled(
            swatch.center() + vec2(2.0, 0.0),
            3.5,
            palette.method(standing.method),
        );
        let summary = standing
            .method
            .parse()
            .map_or("A method that this release does not know.", Method::summary);
        ui.add(Label::new(RichText::new(&name).color(palette.strong)).truncate())
            .on_hover_text(summary);
    });
    row.cell(RANK, Align::Min, |ui| {
        if advice.is_some() {
            badge(ui, if rank.is_chosen() { Tone::Info } else { Tone::Neutral }, rank.word())
                .on_hover_text(rank.meaning());
        }
    });
    for &load in loads {
        let cell = standing.under(load);
        for (index, column) in COLUMNS.iter().enumerate() {
            let failing = cell
                .is_some_and(|cell| [!cell.holds_rate(), !cell.is_level(), false, false][index]);
            let text = RichText::new(cell.map_or(DASH.to_owned(), column.3)).monospace();
            row.cell(width, Align::Max, |ui| {
                ui.add_space(4.0);
                let label = ui.add(
                    Label::new(text.color(if failing { palette.caution } else { palette.text }))
                        .truncate(),
                );
                cell.map(|cell| label.on_hover_ui(|ui| _ = ui.label(cell.details())));
            });
        }
    }
    advice.is_some()
        && row.cell(ACTION, Align::Max, |ui| {
            let button = Button::new(RichText::new("Try live").size(SMALL).color(palette.link))
                .frame_when_inactive(false);
            ui.add(button).accessible_name(format!("Try {name} live")).clicked()
        })
}

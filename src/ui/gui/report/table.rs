//! A report's table. Columns sort, text wraps, and what is still too wide scrolls sideways.

use std::cmp::Ordering;

use eframe::egui::text::LayoutJob;
use eframe::egui::{
    Align, Button, Color32, FontId, Frame, Label, Layout, Margin, RichText, ScrollArea, Sense, Ui,
    vec2,
};

use crate::base::text::one_line;
use crate::report::{Cell, Column, Row, Table, Tone, Value};
use crate::ui::gui::theme::{BODY, GAP, RADIUS, SMALL, palette};
use crate::ui::gui::widgets::{caption, prose};

/// The page stays quick however many rows a file brings.
const MOST_ROWS: usize = 200;
const NARROWEST_TEXT: f32 = 110.0;
const COLUMN_GAP: f32 = 2.0 * GAP;
const BUTTON_WIDTH: f32 = 56.0;

/// The column that the rows are sorted by, and whether they fall.
type Order = Option<(usize, bool)>;

/// Returns the key of the row whose `button` was pressed.
pub fn show(ui: &mut Ui, table: &Table, button: Option<&str>) -> Option<String> {
    let id = ui.make_persistent_id("order");
    let stored: Order = ui.data(|data| data.get_temp(id)).flatten();
    let mut order = stored.filter(|order| order.0 < table.columns.len());
    let mut rows: Vec<&Row> = table.rows.iter().collect();
    if let Some((at, falling)) = order {
        rows.sort_by(|a, b| compare(&a.cells[at].value, &b.cells[at].value));
        falling.then(|| rows.reverse());
    }
    rows.truncate(MOST_ROWS);
    let button = button.filter(|_| rows.iter().any(|row| row.key.is_some()));
    let room = ui.available_width() - 2.0 * GAP - button.map_or(0.0, |_| BUTTON_WIDTH + COLUMN_GAP);
    let (widths, mut pressed) = (widths(ui, table, &rows, room), None);
    ScrollArea::horizontal().show(ui, |ui| {
        ui.spacing_mut().item_spacing = vec2(COLUMN_GAP, 0.0);
        ui.spacing_mut().interact_size.y = 0.0;
        line(ui, Color32::TRANSPARENT, table, &widths, |ui, at| {
            if let Some(at) = at {
                head(ui, &table.columns[at], at, &mut order);
            }
        });
        for (place, row) in rows.iter().enumerate() {
            let fill = match place % 2 {
                _ if row.chosen => palette(ui).tint(palette(ui).link),
                0 => ui.visuals().faint_bg_color,
                _ => Color32::TRANSPARENT,
            };
            line(ui, fill, table, &widths, |ui, at| match (at, button.zip(row.key.as_ref())) {
                (Some(at), _) => body(ui, &row.cells[at]),
                (None, Some((label, key))) if row_button(ui, label, key) => {
                    pressed = Some(key.clone());
                }
                (None, _) => {}
            });
        }
    });
    if table.rows.len() > MOST_ROWS {
        caption(ui, &format!("The first {MOST_ROWS} of {} rows are shown.", table.rows.len()));
    }
    ui.data_mut(|data| data.insert_temp(id, order));
    pressed
}

fn compare(a: &Value, b: &Value) -> Ordering {
    let number = |value: &Value| value.number().unwrap_or(f64::INFINITY);
    number(a).total_cmp(&number(b)).then_with(|| a.to_string().cmp(&b.to_string()))
}

fn text(ui: &Ui, cell: &Cell) -> LayoutJob {
    let is_name = matches!(cell.value, Value::Code(_)) && cell.tone == Tone::Plain;
    let colour = if is_name { palette(ui).strong } else { palette(ui).tone(cell.tone) };
    match cell.value {
        Value::Text(_) => prose(&cell.to_string(), BODY, colour),
        _ => LayoutJob::simple_singleline(cell.to_string(), FontId::monospace(12.0), colour),
    }
}

/// Each column's own width, with the room that is left shared out, or the text squeezed.
fn widths(ui: &Ui, table: &Table, rows: &[&Row], room: f32) -> Vec<f32> {
    let width = |job: LayoutJob| ui.painter().layout_job(job).size().x.ceil();
    let columns = table.columns.iter().enumerate();
    let (own, least): (Vec<f32>, Vec<f32>) = columns
        .map(|(at, column)| {
            let name = |text: &str| width(prose(text, SMALL, Color32::WHITE));
            let cells = rows.iter().map(|row| width(text(ui, &row.cells[at]))).fold(0.0, f32::max);
            let least = if column.holds_figures { cells } else { cells.min(NARROWEST_TEXT) };
            (
                cells.max(name(&column.name)).min(room),
                column.name.split(' ').map(name).fold(least, f32::max),
            )
        })
        .unzip();
    let spare = room - own.iter().sum::<f32>() - COLUMN_GAP * (own.len() as f32 - 1.0);
    let slack = own.iter().zip(&least).map(|(own, least)| own - least).sum::<f32>().max(1.0);
    let fitted = own.iter().zip(&least).map(|(own_width, least)| match spare {
        0.0.. => own_width + spare / own.len() as f32,
        _ => (own_width + spare * (own_width - least) / slack).max(*least),
    });
    fitted.map(f32::floor).collect()
}

/// One line of cells. `contents` is called with each column's place, and then with none.
fn line(
    ui: &mut Ui,
    fill: Color32,
    table: &Table,
    widths: &[f32],
    mut contents: impl FnMut(&mut Ui, Option<usize>),
) {
    let frame = Frame::new().fill(fill).corner_radius(RADIUS / 2);
    frame.inner_margin(Margin::symmetric(GAP as i8, 4)).show(ui, |ui| {
        ui.horizontal_top(|ui| {
            for (at, (column, &width)) in table.columns.iter().zip(widths).enumerate() {
                let align = if column.holds_figures { Align::Max } else { Align::Min };
                ui.allocate_ui_with_layout(vec2(width, 0.0), Layout::top_down(align), |ui| {
                    ui.set_width(width);
                    contents(ui, Some(at));
                });
            }
            contents(ui, None);
        });
    });
}

/// A click sorts by the column, a second turns the order round, and a third restores the report's.
fn head(ui: &mut Ui, column: &Column, at: usize, order: &mut Order) {
    let is_sorted = order.is_some_and(|order| order.0 == at);
    let colour = if is_sorted { palette(ui).link } else { palette(ui).weak };
    let label = Label::new(prose(&column.name, SMALL, colour)).wrap().sense(Sense::click());
    let tip = one_line(format!("{} Click to sort.", column.meaning).trim_start());
    if ui.add(label).on_hover_text(tip).clicked() {
        *order = match *order {
            Some((_, falling)) if is_sorted => (!falling).then_some((at, true)),
            _ => Some((at, false)),
        };
    }
}

fn body(ui: &mut Ui, cell: &Cell) {
    let label = ui.add(Label::new(text(ui, cell)).wrap());
    if !cell.detail.is_empty() {
        label.on_hover_text(prose(&cell.detail, BODY, palette(ui).text));
    }
}

fn row_button(ui: &mut Ui, label: &str, key: &str) -> bool {
    ui.spacing_mut().button_padding = vec2(2.0, 0.0);
    let text = RichText::new(label).size(SMALL).color(palette(ui).link);
    let button = ui.add_sized([BUTTON_WIDTH, 16.0], Button::new(text).frame_when_inactive(false));
    button.accessible_name(format!("{label}: {}", one_line(key))).clicked()
}

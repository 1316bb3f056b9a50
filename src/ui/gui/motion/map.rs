//! The map of judder over logic rate and display rate.

use eframe::egui::{Align2, Color32, FontId, Mesh, Rect, Role, Sense, Ui, WidgetInfo, pos2, vec2};

use super::state::{MotionPage, View};
use crate::model::live::LabSettings;
use crate::model::simulate::JudderMap;
use crate::model::timestep::Mode;
use crate::ui::gui::theme::{GAP, PAD, SMALL, palette};
use crate::ui::gui::widgets::{
    Tone, badge, caption, choice, facts, field, legend, plot_card, term,
};

const TITLE: &str = "Judder by logic rate and display rate";
const ABOUT: &str =
    "Each cell is one simulated second, with vsync, on a machine whose waits are exact.";
const TIMESTEP: &str = "The timestep that the map is drawn for.";
const SAFE: &str = "The logic rates at which every frame's animation error is at most 0.25 ms.";

/// The errors in milliseconds at which the colour is a quarter, a half, and wholly on.
const SHADES: [f64; 3] = [0.5, 2.0, 8.0];
const AXIS: f32 = 52.0;

impl MotionPage {
    pub(super) fn map_controls(&mut self, ui: &mut Ui) {
        let mut mode = self.map.mode;
        let modes = Mode::ALL.map(|mode| (mode, mode.id(), mode.summary()));
        if field(ui, "Timestep", TIMESTEP, |ui| choice(ui, "Timestep", &mut mode, &modes)) {
            self.map = JudderMap::empty(mode);
        }
        term(ui, "Smooth logic rates for each display", SAFE);
        let rows =
            self.map.rows.iter().map(|row| (format!("{} Hz", row.display_hz), row.safe_rates()));
        facts(ui, AXIS, &rows.collect::<Vec<_>>());
    }

    /// Simulates a row with each repaint, so that the window stays responsive.
    pub(super) fn show_map(&mut self, ui: &mut Ui) {
        if self.map.grow() {
            ui.ctx().request_repaint();
        }
        let bottom = ui.max_rect().bottom() - PAD;
        plot_card(ui, TITLE, ABOUT, |ui| {
            ui.spacing_mut().interact_size.y = 0.0;
            ui.horizontal(|ui| {
                badge(ui, Tone::Neutral, "Simulated on “ideal” (model)").on_hover_text(ABOUT);
                caption(ui, "Choose a logic rate that is blue on your display's row. Click a cell to watch it.");
            });
            let shades = SHADES.map(|ms| (shade(ui, ms), format!("{ms} ms of judder")));
            let safe = (palette(ui).series[0], "smooth".to_owned());
            legend(ui, &[&[safe], &shades[..]].concat());
            if let Some((logic, display)) = grid(ui, &self.map, bottom - ui.cursor().top()) {
                self.lab.settings = LabSettings::of_map_cell(self.map.mode, logic, display);
                self.view = View::Lanes;
                self.stilled = false;
                ui.ctx().request_repaint();
            }
        });
    }
}

fn shade(ui: &Ui, error_ms: f64) -> Color32 {
    let strength = (error_ms / SHADES[2]).sqrt().min(1.0);
    ui.visuals().faint_bg_color.lerp_to_gamma(palette(ui).series[1], strength as f32)
}

/// Returns the logic and display rates of a cell that was clicked.
fn grid(ui: &mut Ui, map: &JudderMap, height: f32) -> Option<(u64, u64)> {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), height.max(240.0)), Sense::CLICK);
    response.widget_info(|| {
        WidgetInfo::labeled(Role::Image, true, format!("Judder map of {}", map.mode.id()))
    });
    let area = Rect::from_min_max(rect.min + vec2(AXIS, 0.0), rect.max - vec2(GAP, 34.0));
    let (rows, columns) = (JudderMap::DISPLAY_HZ.len(), JudderMap::LOGIC_HZ.count());
    let size = area.size() / vec2(columns as f32, rows as f32);
    let cell = |row: usize, column: usize| {
        Rect::from_min_size(area.min + size * vec2(column as f32, row as f32), size)
    };
    let (painter, palette) = (ui.painter_at(rect), palette(ui));
    let label = |at, anchor, text: String| {
        painter.text(at, anchor, text, FontId::proportional(SMALL), palette.weak)
    };

    let (mut mesh, mut pointed) = (Mesh::default(), None);
    for (index, row) in map.rows.iter().enumerate() {
        for (column, (logic, error)) in JudderMap::LOGIC_HZ.zip(&row.animation_error_ms).enumerate()
        {
            let (safe, cell) =
                (row.safe_logic_hz.binary_search(&logic).is_ok(), cell(index, column));
            let colour = if safe { palette.series[0] } else { shade(ui, error.rms) };
            mesh.add_colored_rect(cell.shrink2(vec2(0.0, 1.0)), colour);
            if response.hover_pos().is_some_and(|pointer| cell.contains(pointer)) {
                pointed = Some((logic, row.display_hz, error));
            }
        }
    }
    painter.add(mesh);
    for (row, hz) in JudderMap::DISPLAY_HZ.into_iter().enumerate() {
        label(
            cell(row, 0).left_center() - vec2(GAP, 0.0),
            Align2::RIGHT_CENTER,
            format!("{hz} Hz"),
        );
    }
    for (column, hz) in JudderMap::LOGIC_HZ.enumerate().filter(|(_, hz)| hz % 30 == 0) {
        label(cell(rows, column).center_top() + vec2(0.0, 3.0), Align2::CENTER_TOP, hz.to_string());
    }
    let axes = "Logic rate, Hz. Each row is one refresh rate of the display.".to_owned();
    label(pos2(area.center().x, rect.bottom()), Align2::CENTER_BOTTOM, axes);

    let (logic, display, error) = pointed?;
    let tip = format!(
        "{logic} Hz logic on {display} Hz\nAnimation error {:.2} ms, worst {:.2} ms",
        error.rms, error.max
    );
    response.on_hover_text_at_pointer(tip).clicked().then_some((logic, display))
}

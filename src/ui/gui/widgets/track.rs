//! An object on a track, and the marks that it has left.

use eframe::egui::epaint::RectShape;
use eframe::egui::{
    Color32, Rect, Response, Role, Sense, Stroke, Ui, WidgetInfo, lerp, pos2, vec2,
};

use crate::model::timestep::Mode;
use crate::ui::gui::theme::{GAP, RADIUS, palette};

/// A timestep's colour everywhere: one for those that blend, one for those that show whole steps,
/// and one for the rest. The series that is close to amber is left out.
pub fn timestep_colour(ui: &Ui, mode: Mode) -> Color32 {
    palette(ui).series[match mode {
        Mode::Interpolated | Mode::Threaded => 0,
        Mode::Fixed | Mode::FixedSingle | Mode::PerFrame | Mode::DisplayLocked => 3,
        Mode::Delta | Mode::Extrapolated | Mode::Predictive => 2,
    }]
}

/// Draws `positions`, newest first, in lengths of a track that wraps around.
///
/// Each older one is a mark. Even spacing is smooth motion, and a position that was shown more than
/// once gets a taller mark.
pub fn track(ui: &mut Ui, name: &str, height: f32, colour: Color32, positions: &[f64]) -> Response {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, name));
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, RADIUS, ui.visuals().faint_bg_color);
    let side = (height * 0.3).clamp(12.0, 56.0);
    let span = rect.x_range().shrink(side / 2.0 + GAP / 2.0);
    let x = |position: f64| lerp(span, position.rem_euclid(1.0) as f32);
    let (floor, unit) = (rect.bottom() - GAP, height * 0.09);
    painter.hline(span, floor, Stroke::new(1.0, palette(ui).faint));
    let mut age = 0;
    for same in positions.chunk_by(|a, b| (a - b).abs() < 1e-12) {
        let strength = 1.0 - 0.75 * age as f32 / positions.len() as f32;
        let top = floor - unit * (1 + same.len().min(4)) as f32;
        // A rectangle, since a line would be moved to the nearest pixel and look uneven.
        let mark = Rect::from_x_y_ranges(x(same[0]) - 0.75..=x(same[0]) + 0.75, top..=floor);
        painter.add(
            RectShape::filled(mark, 0, colour.gamma_multiply(strength)).with_round_to_pixels(false),
        );
        age += same.len();
    }
    if let Some(&newest) = positions.first() {
        painter.circle_filled(pos2(x(newest), rect.top() + GAP + height * 0.2), side / 2.0, colour);
    }
    response
}

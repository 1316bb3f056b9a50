//! Events against time, a row for each series.

use eframe::egui::{Align2, FontId, Rect, Role, Sense, Stroke, Ui, WidgetInfo, pos2, vec2};

use crate::base::duration::format_duration;
use crate::report::Events;
use crate::ui::gui::theme::{GAP, SMALL, palette};

const ROW: f32 = 44.0;
const NAMES: f32 = 132.0;
const LENGTHS: f32 = 84.0;
const AXIS: f32 = 20.0;

pub fn show(ui: &mut Ui, title: &str, events: &Events) {
    let size = vec2(ui.available_width(), ROW * events.series.len() as f32 + AXIS);
    let (area, response) = ui.allocate_exact_size(size, Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, title));
    let (palette, font, painter) = (palette(ui), FontId::proportional(SMALL), ui.painter_at(area));
    let across = (area.left() + NAMES)..=(area.right() - LENGTHS);
    let x = |at_s: f64| eframe::egui::lerp(across.clone(), events.along(at_s) as f32).round();
    let faint = Stroke::new(1.0, palette.weak.gamma_multiply(0.25));
    for mark in events.marks() {
        painter.vline(x(mark), area.top()..=area.bottom() - AXIS, faint);
        painter.text(
            pos2(x(mark), area.bottom()),
            Align2::CENTER_BOTTOM,
            format!("{mark} s"),
            font.clone(),
            palette.weak,
        );
    }
    let (mut hovered, longest) = (None, events.longest());
    for (place, series) in events.series.iter().enumerate() {
        let base = area.top() + ROW * (place + 1) as f32;
        painter.hline(area.x_range(), base, faint);
        let names =
            Rect::from_x_y_ranges(area.left()..=area.left() + NAMES - GAP, base - ROW..=base);
        painter.with_clip_rect(names).text(
            names.left_center(),
            Align2::LEFT_CENTER,
            &series.name,
            font.clone(),
            palette.strong,
        );
        painter.text(
            pos2(area.right(), names.center().y),
            Align2::RIGHT_CENTER,
            Events::reach(series),
            font.clone(),
            palette.weak,
        );
        for &[at_s, ms] in &series.data {
            let top = base - (ROW - GAP) * Events::height(ms, longest) as f32;
            let right = x(at_s + ms / 1e3).max(x(at_s) + 2.0);
            let bar = Rect::from_x_y_ranges(x(at_s)..=right, top..=base);
            painter.rect_filled(bar, 0.0, palette.nth(series.colour));
            let near = Rect::from_x_y_ranges(bar.expand(3.0).x_range(), names.y_range());
            if response.hover_pos().is_some_and(|at| near.contains(at))
                && hovered < Some((ms, at_s))
            {
                hovered = Some((ms, at_s));
            }
        }
    }
    if let Some((ms, at_s)) = hovered {
        response.on_hover_text_at_pointer(format!("{} at {at_s:.2} s", format_duration(ms * 1e6)));
    }
}

//! One lane's card: its name and figures, its scene, and the plot of its animation error.

use eframe::egui::{
    Align2, Color32, FontId, Label, Rangef, Rect, RichText, Role, Sense, Stroke, Ui, WidgetInfo,
    vec2,
};

use super::stage;
use crate::base::duration::format_duration;
use crate::base::frames::peaks;
use crate::library::time::Nanos;
use crate::model::live::LaneView;
use crate::model::motion::{Level, MotionFigures, Scene, millis};
use crate::report::simulation::INPUT_TO_DISPLAY;
use crate::ui::gui::theme::{GAP, PAD, RADIUS, SMALL, palette};
use crate::ui::gui::widgets::{card, or_dash, swatch, term, timestep_colour};

const NAME_WIDTH: f32 = 156.0;
const FIGURE_WIDTH: f32 = 124.0;
const FIGURES_HEIGHT: f32 = 30.0;
const STAGE_HEIGHTS: Rangef = Rangef { min: 40.0, max: 200.0 };

const ERROR: &str = "Animation error: the typical difference (root mean square) between the time \
    that the game moved in a frame, and the time that passed on the display. Zero is smooth.";
const ADDS: &str = "How much of the input-to-display time comes from interpolation. A blend \
    includes an older logic step, so it shows input later than the newest step would.";
const SPEED: &str =
    "How fast the game runs. At 1.00, one second of the game takes one real second.";
const PACE: &str = "The rate of the recent frames, and the longest of them.";
const PLOT: &str = "The animation error of each frame in the last second. A bar above the line \
    means that the game jumped ahead. A bar below it means that the game stood still.";

/// Takes about `height`. The plot reaches `scale` either side of zero.
pub fn show(ui: &mut Ui, lane: LaneView, is_own: bool, scene: Scene, scale: Nanos, height: f32) {
    let name = lane.fault.map_or(lane.mode.id(), |fault| fault.id());
    let colour = lane.fault.map_or(timestep_colour(ui, lane.mode), |_| palette(ui).caution);
    let height = STAGE_HEIGHTS.clamp((height - 2.0 * PAD - FIGURES_HEIGHT - GAP / 2.0).floor());
    card(ui, |ui| {
        ui.spacing_mut().item_spacing.y = GAP / 2.0;
        ui.horizontal_top(|ui| {
            let label = if is_own { format!("{name} (yours)") } else { name.to_owned() };
            ui.vertical(|ui| title(ui, &label, lane, colour));
            figures(ui, lane.figures());
        });
        ui.horizontal_top(|ui| {
            let plot_width = (ui.available_width() * 0.27).floor();
            ui.allocate_ui(vec2(ui.available_width() - plot_width - GAP, height), |ui| {
                stage::show(ui, &format!("{name} scene"), lane, scene, colour, height);
            });
            plot(ui, &format!("{name} animation error"), lane, scale, colour, height);
        });
    });
}

fn title(ui: &mut Ui, name: &str, lane: LaneView, colour: Color32) {
    ui.set_min_size(vec2(NAME_WIDTH, FIGURES_HEIGHT));
    ui.spacing_mut().item_spacing = vec2(GAP / 2.0, 0.0);
    ui.spacing_mut().interact_size.y = 0.0;
    let tip = lane.fault.map_or(lane.mode.summary().to_owned(), |fault| {
        format!("{} {}", fault.summary(), fault.cure().replace('`', ""))
    });
    ui.horizontal(|ui| {
        ui.set_height(FIGURES_HEIGHT / 2.0);
        swatch(ui, colour);
        ui.label(RichText::new(name).color(palette(ui).strong)).on_hover_text(tip);
    });
    let pace = or_dash(lane.figures(), |recent| {
        let longest = format_duration(recent.longest_frame as f64);
        format!("{:.0} fps, longest {longest}", recent.achieved_fps)
    });
    term(ui, &pace, PACE);
}

fn figures(ui: &mut Ui, recent: Option<&MotionFigures>) {
    let time = |value: Option<f64>| {
        or_dash(value, |ms| match ms.abs() {
            ..9.995 => format!("{} ms", millis(ms, 2)),
            ..99.95 => format!("{} ms", millis(ms, 1)),
            ..999.5 => format!("{} ms", millis(ms, 0)),
            _ => format!("{:.1} s", ms / 1e3),
        })
    };
    let mean =
        |of: fn(&MotionFigures) -> Option<Level>| time(recent.and_then(|all| Some(of(all)?.mean)));
    let cells = [
        ("Error", ERROR, time(recent.and_then(|all| Some(all.animation_error_ms?.rms)))),
        ("Input to display", INPUT_TO_DISPLAY, mean(|all| all.input_to_display_ms)),
        ("Interpolation adds", ADDS, mean(|all| all.interpolation_adds_ms)),
        ("Speed", SPEED, or_dash(recent, |all| format!("{:.2}×", all.speed_ratio))),
    ];
    ui.spacing_mut().item_spacing = vec2(0.0, 0.0);
    for (name, tip, value) in cells {
        ui.vertical(|ui| {
            ui.set_width(FIGURE_WIDTH);
            term(ui, name, tip);
            let value = RichText::new(value).monospace().color(palette(ui).strong);
            ui.add(Label::new(value).truncate()).on_hover_text(tip);
        });
    }
}

/// One bar a frame. Where frames share a column of pixels, it spans the extremes of them all.
fn plot(ui: &mut Ui, name: &str, lane: LaneView, scale: Nanos, colour: Color32, height: f32) {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, name));
    response.on_hover_text(PLOT);
    let (painter, palette) = (ui.painter_at(rect), palette(ui));
    painter.rect_filled(rect, RADIUS, ui.visuals().faint_bg_color);
    let mut area = rect.shrink(GAP / 2.0);
    area.min.x += 50.0;
    let (font, reach) = (FontId::proportional(SMALL), format_duration(scale as f64));
    painter.text(
        rect.left_top() + vec2(5.0, 2.0),
        Align2::LEFT_TOP,
        format!("+{reach}"),
        font.clone(),
        palette.weak,
    );
    painter.text(
        rect.left_center() + vec2(5.0, 0.0),
        Align2::LEFT_CENTER,
        "error",
        font.clone(),
        palette.weak,
    );
    painter.text(
        rect.left_bottom() + vec2(5.0, -2.0),
        Align2::LEFT_BOTTOM,
        format!("-{reach}"),
        font,
        palette.weak,
    );
    painter.hline(area.x_range(), area.center().y, Stroke::new(1.0, palette.faint));

    let errors = lane.errors().map(|(age, error)| (age as f64 / 1e9, error as Nanos));
    let plotted = LaneView::PLOTTED as f64 / 1e9;
    let y = |error: Nanos| area.center().y - area.height() / 2.0 * error as f32 / scale as f32;
    for peak in peaks(errors, [0.0, plotted], area.width() as usize) {
        let x = (area.right() - area.width() * (peak.at_s / plotted) as f32).floor();
        let span = y(peak.longest).min(y(0) - 0.75)..=y(peak.shortest).max(y(0) + 0.75);
        painter.rect_filled(Rect::from_x_y_ranges(x - 1.0..=x, span), 0, colour);
    }
}

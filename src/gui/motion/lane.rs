//! One lane's card: its name and figures, its scene, and the plot of its animation error.

use eframe::egui::{
    Align2, Color32, FontId, Label, Rangef, Rect, RichText, Role, Sense, Stroke, Ui, WidgetInfo,
    vec2,
};

use super::stage;
use crate::frames::peaks;
use crate::gui::theme::{GAP, PAD, RADIUS, SMALL, palette};
use crate::gui::widgets::{card, or_dash, term};
use crate::live::{LaneView, Mark};
use crate::motion::{MotionFigures, Scene, millis};
use crate::time::{Nanos, format_duration};
use crate::timestep::Mode;

const NAME_WIDTH: f32 = 136.0;
const FIGURES_HEIGHT: f32 = 30.0;
const STAGE_HEIGHTS: Rangef = Rangef { min: 48.0, max: 200.0 };

const ERROR: &str = "Animation error: how far each displayed frame's motion is from the time that it stays up. Root mean square; zero is smooth.";
const LAG: &str =
    "How far the time shown is behind the frame's start, on average. Negative is ahead.";
const SPEED: &str = "Simulated time over real time.";
const STEPS: &str = "The logic steps of the frame on show.";
const BLEND: &str =
    "The weight of the newest step against the one before. Above 1, it is carried forward.";
const INPUT: &str =
    "How long before its own time a step reads its input, on average. Negative is after.";
const UPDATES: &str = "Logic steps so far.";
const RENDERS: &str = "Frames drawn so far.";
const PACE: &str = "The rate of the recent frames, and the longest of them.";
const NAIVE: &str = "Its deadline wraps before the counter does, so it races and then freezes.";
const PLOT: &str =
    "The animation error of each frame of the last second. Up is a jump ahead, down a hold.";

/// A mode's colour everywhere. There are more modes than colours, so each family has one.
fn colour(ui: &Ui, mode: Mode) -> Color32 {
    palette(ui).series[match mode {
        Mode::Interpolated | Mode::Threaded => 0,
        Mode::Fixed | Mode::FixedSingle | Mode::PerFrame => 1,
        Mode::Predictive | Mode::DisplayLocked => 2,
        Mode::Extrapolated | Mode::Delta => 3,
    }]
}

/// Takes about `height`. The plot reaches `scale` either side of zero.
pub fn show(ui: &mut Ui, lane: LaneView, scene: Scene, scale: Nanos, height: f32) {
    let name =
        if lane.naive { format!("naive {}", lane.mode.id()) } else { lane.mode.id().to_owned() };
    let colour = colour(ui, lane.mode);
    let height = STAGE_HEIGHTS.clamp((height - 2.0 * PAD - FIGURES_HEIGHT - GAP / 2.0).floor());
    card(ui, |ui| {
        ui.spacing_mut().item_spacing.y = GAP / 2.0;
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| title(ui, &name, lane));
            figures(ui, lane.figures(), lane.marks().next());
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

fn title(ui: &mut Ui, name: &str, lane: LaneView) {
    ui.set_min_size(vec2(NAME_WIDTH, FIGURES_HEIGHT));
    ui.spacing_mut().item_spacing.y = 0.0;
    let (colour, tip) = if lane.naive {
        (palette(ui).caution, NAIVE)
    } else {
        (palette(ui).strong, lane.mode.summary())
    };
    ui.label(RichText::new(name).color(colour)).on_hover_text(tip);
    let pace = or_dash(lane.figures(), |recent| {
        format!(
            "{:.0} fps, worst {}",
            recent.achieved_fps,
            format_duration(recent.longest_frame as f64)
        )
    });
    term(ui, &pace, PACE);
}

fn figures(ui: &mut Ui, recent: Option<&MotionFigures>, now: Option<Mark>) {
    let time = |value: Option<f64>| {
        or_dash(value, |ms| {
            if ms.abs() < 1e3 {
                format!("{} ms", millis(ms, if ms.abs() < 100.0 { 2 } else { 0 }))
            } else {
                format!("{:.1} s", ms / 1e3)
            }
        })
    };
    let cells = [
        ("Error", ERROR, time(recent.and_then(|recent| Some(recent.animation_error_ms?.rms)))),
        ("Lag", LAG, time(recent.and_then(|recent| Some(recent.lag_ms?.mean)))),
        ("Input lead", INPUT, time(recent.and_then(|recent| Some(recent.input_lead_ms?.mean)))),
        ("Speed", SPEED, or_dash(recent, |recent| format!("{:.2}×", recent.speed_ratio))),
        ("Steps", STEPS, or_dash(now, |now| now.lane.steps.to_string())),
        ("Blend", BLEND, or_dash(now, |now| format!("{:.2}", now.lane.blend))),
        ("Updates", UPDATES, or_dash(now, |now| now.lane.updates.to_string())),
        ("Renders", RENDERS, or_dash(now, |now| now.number.to_string())),
    ];
    ui.spacing_mut().item_spacing = vec2(0.0, 0.0);
    let unit = (ui.available_width() / 35.0).floor();
    for ((name, tip, value), share) in
        cells.into_iter().zip([5.0, 5.5, 5.5, 4.0, 3.0, 3.5, 4.5, 4.0])
    {
        ui.vertical(|ui| {
            ui.set_width(unit * share);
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
    area.min.x += 46.0;
    let (font, reach) = (FontId::proportional(SMALL - 1.0), format_duration(scale as f64));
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

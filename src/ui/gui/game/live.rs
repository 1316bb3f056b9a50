//! The running game: its figures, its frames with their parts, and their histogram.

use std::time::Duration;

use eframe::egui::{Stroke, Ui};
use egui_plot::{Bar, BarChart};

use super::repaint::repaint_unevenly;
use super::run::Run;
use crate::game::record::{self, LiveView};
use crate::library::time::{Nanos, Rate};
use crate::report::recording::{PARTS, caps_in_force};
use crate::ui::gui::theme::palette;
use crate::ui::gui::widgets::{
    Series, Tone, badge, caption, card, columns, empty_state, facts, figure, histogram, legend,
    or_dash, plot, plot_card,
};

/// The window shares the machine with the game, so it is drawn seldom, and more seldom while the
/// person plays. Each pause is from one to three times this long.
const REPAINT: Duration = Duration::from_millis(60);
const REPAINT_BEHIND_GAME: Duration = Duration::from_millis(700);
const HEIGHT: f32 = 132.0;

pub fn show(ui: &mut Ui, run: &Run) {
    let is_in_front = ui.input(|input| input.focused);
    repaint_unevenly(ui.ctx(), if is_in_front { REPAINT } else { REPAINT_BEHIND_GAME });
    let (view, lost) = {
        let live = run.control.live();
        (LiveView::of(&live.frames), live.lost_frames)
    };
    let Some(view) = view else {
        let (title, message) = if record::enters_games() {
            ("Waiting for the game's first frame", "The recording starts with it.")
        } else {
            ("PresentMon is recording", "The verdict appears here after a few seconds of play.")
        };
        return empty_state(ui, title, message, |_| {});
    };
    card(ui, |ui| {
        ui.spacing_mut().interact_size.y = 0.0;
        ui.horizontal(|ui| {
            badge(
                ui,
                Tone::Bad,
                &format!("Recording, {:.0} s", view.bars.last().map_or(0.0, |bar| bar.span[1])),
            );
            if lost > 0 {
                badge(ui, Tone::Caution, &format!("{lost} frames lost"));
            }
            caption(ui, &caps_in_force(&run.caps, view.cap));
        });
        figures(ui, &view);
    });
    columns::<2>(ui, |column, ui| {
        if column == 0 {
            let tip = "Each bar is a frame, split into its parts. Where frames crowd, the longest is shown.";
            plot_card(ui, "Frames and their parts", tip, |ui| timeline(ui, &view));
        } else {
            plot_card(
                ui,
                "Frame times",
                "How long the frames of the last five seconds took.",
                |ui| {
                    let name = view
                        .cap
                        .map_or("With no cap".to_owned(), |cap| format!("With a cap of {cap}"));
                    let colour = palette(ui).nth(if view.cap.is_some() { 2 } else { 0 });
                    let series =
                        Series { name: &name, colour, bins: view.histogram.clone(), p99: None };
                    legend(ui, &[(colour, series.caption())]);
                    let usual = (view.figures.median_ms * 1e6) as Nanos;
                    let target = view.cap.map_or(usual, Rate::period_ns);
                    histogram(ui, "game-histogram", HEIGHT, &[series], target, 0, false);
                },
            );
        }
    });
}

fn figures(ui: &mut Ui, view: &LiveView) {
    let all = [
        ("Rate", "Frames over total time.", view.figures.average_fps, 1, "fps"),
        (
            "Frame to frame",
            "The mean difference between neighbouring frames.",
            view.step_ms,
            2,
            "ms",
        ),
        (
            "99% within",
            "One frame in a hundred is longer than this.",
            Some(view.figures.p99_ms),
            2,
            "ms",
        ),
        (
            "Longest frame",
            "The longest of the last five seconds.",
            Some(view.figures.max_ms),
            1,
            "ms",
        ),
    ];
    columns::<4>(ui, |column, ui| {
        let (name, tip, value, decimals, unit) = all[column];
        figure(ui, name, tip, &or_dash(value, |value| format!("{value:.decimals$}")), unit);
    });
}

fn timeline(ui: &mut Ui, view: &LiveView) {
    let palette = palette(ui);
    let colours = [palette.nth(0), palette.nth(3), palette.nth(1), palette.nth(2), palette.weak];
    let names: Vec<_> = colours.into_iter().zip(PARTS.map(|part| part.0)).collect();
    ui.scope(|ui| legend(ui, &names)).response.on_hover_ui(|ui| {
        facts(ui, 72.0, &PARTS.map(|(name, meaning)| (name, meaning.to_owned())));
    });
    let ms = |time: Nanos| time as f64 / 1e6;
    let bars = view.bars.iter().flat_map(|&record::Bar { span: [from, to], longest }| {
        // A frame that could not be split is drawn whole, in grey.
        let parts =
            longest.parts.map_or([0, 0, 0, 0, longest.interval], |[a, b, c, d]| [a, b, c, d, 0]);
        let mut below = 0;
        parts.into_iter().enumerate().filter(|part| part.1 > 0).map(move |(part, time)| {
            below += time;
            Bar::new(from.midpoint(to), ms(time))
                .base_offset(ms(below - time))
                .width(to - from)
                .fill(colours[part])
                .stroke(Stroke::NONE)
        })
    });
    let chart = BarChart::new("", bars.collect()).allow_hover(false);
    let longest = view.bars.iter().map(|bar| ms(bar.longest.interval)).fold(0.0, f64::max);
    // A hitch may run off the top, so that the usual frames stay readable.
    let top = (longest * 1.1).clamp(view.figures.median_ms * 1.5, view.figures.median_ms * 4.0);
    let shown = plot(ui, "game-timeline")
        .height(HEIGHT)
        .show_grid([false, true])
        .x_axis_formatter(|mark, _| format!("{} s", mark.value))
        .y_axis_formatter(|mark, _| format!("{} ms", (mark.value * 1e3).round() / 1e3))
        .show(ui, |plot| {
            plot.set_plot_bounds_x(view.span[0]..=view.span[1]);
            plot.set_plot_bounds_y(0.0..=top);
            plot.bar_chart(chart);
        });
    shown.response.accessible_name("Timeline of the game's frames and their parts");
}

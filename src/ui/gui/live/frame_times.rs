//! The loop's frame times: key figures, the histogram and the timeline.

use eframe::egui::{Checkbox, Color32, RichText, Sides, Ui};
use egui_plot::{HLine, Points};

use crate::base::duration::format_duration;
use crate::library::time::Nanos;
use crate::model::live::{FrameSource, Live, Player, Rival};
use crate::report;
use crate::ui::gui::theme::{BODY, HEADING, PAD, SMALL, palette};
use crate::ui::gui::widgets::{
    Series, Tone, badge, caption, card, columns, figure, histogram, histogram_key, legend, or_dash,
    plot, plot_card, prose,
};

/// The row under a plot, with the gap above it.
const FOOTER: f32 = 26.0;

/// What the picture shows in one line, and the figures behind it.
pub fn figures(ui: &mut Ui, live: &Live) {
    let readings = live.main().readings();
    card(ui, |ui| {
        let (tone, headline) = report::live::headline(&live.settings, readings);
        let palette = palette(ui);
        let colour = if tone == report::Tone::Plain { palette.strong } else { palette.tone(tone) };
        let source = match live.settings.source {
            FrameSource::Real => "Measured",
            FrameSource::Simulated(_) => "Simulated",
            FrameSource::Recorded(_) => "Captured",
        };
        ui.spacing_mut().interact_size.y = 20.0;
        Sides::new().shrink_left().truncate().show(
            ui,
            |ui| ui.label(prose(&headline, HEADING, colour)),
            |ui| badge(ui, Tone::Neutral, source),
        );
        tiles(ui, live);
        if let Some((rival, readings)) =
            live.settings.overlay.zip(live.overlay().and_then(Player::readings))
        {
            ui.label(prose(&report::live::beside(rival.id(), readings), BODY, palette.text));
        }
    });
}

fn tiles(ui: &mut Ui, live: &Live) {
    let readings = live.main().readings();
    let within = format!(
        "The share of frames that are presented on time: within {} of one period after the frame before.",
        format_duration(live.settings.tolerance as f64)
    );
    let thin = if readings.is_some_and(|readings| readings.error_us.p99_thin) { "*" } else { "" };
    let error = |us: f64| {
        if us < 999.5 { (format!("{us:.0}"), "µs") } else { (digits(us / 1e3, 3), "ms") }
    };
    // A replay knows how late each sleep ends, but not what it costs.
    let replayed = matches!(&live.settings.source, FrameSource::Simulated(machine) if machine.kind() == "replay");
    let tiles = [
        (
            "Frame rate",
            "The number of frames, divided by the time that they took.",
            readings.map(|r| (digits(r.achieved_fps, 4), "fps")),
        ),
        ("Presents on time", &within, readings.map(|r| (format!("{:.1}", r.on_time_percent), "%"))),
        (
            "Input age",
            "How old a frame's input is when the frame is presented, on average. Less feels more \
             direct. The GPU and the display add more.",
            readings.and_then(|r| Some((digits(r.input_age_ms?, 3), "ms"))),
        ),
        (
            "Typical error",
            "The error is how much a frame is too long or too short. Half of all frames have a \
             smaller error than this.",
            readings.map(|r| error(r.error_us.p50)),
        ),
        (
            &format!("99% error{thin}"),
            "99 of 100 frames have a smaller error than this. A * means that there are fewer than \
             300 frames so far, so the figure is rough.",
            readings.map(|r| error(r.error_us.p99)),
        ),
        (
            "CPU",
            "How much of one core the loop uses while it waits.",
            readings
                .filter(|_| !replayed)
                .and_then(|r| Some((format!("{:.1}", r.cpu_percent?), "%"))),
        ),
        (
            "Wake-ups",
            "How often in each frame the loop wakes from a sleep. Each wake-up costs some power.",
            readings.and_then(|r| Some((digits(r.wakeups_per_frame?, 2), "a frame"))),
        ),
    ];
    columns::<7>(ui, |index, ui| {
        let (name, tip, value) = &tiles[index];
        let unit = value.as_ref().map_or("", |value| value.1);
        figure(ui, name, tip, &or_dash(value.as_ref(), |value| value.0.clone()), unit);
    });
}

/// With as many decimals as make `count` digits, so that a figure keeps its width.
fn digits(value: f64, count: usize) -> String {
    let decimals = count.saturating_sub(format!("{value:.0}").len());
    format!("{value:.decimals$}")
}

/// The name and the colour of the loop's frames.
fn main_series(ui: &Ui, live: &Live) -> (&'static str, Color32) {
    match live.settings.source {
        FrameSource::Recorded(_) => ("the capture", palette(ui).series[0]),
        _ => (live.settings.method.id(), palette(ui).method(live.settings.method.id())),
    }
}

pub fn histogram_card(ui: &mut Ui, live: &Live, height: f32, log: &mut bool) {
    let (settings, palette) = (&live.settings, palette(ui));
    let (name, colour) = main_series(ui, live);
    let name = if let Some(Rival::Placement(_)) = settings.overlay {
        settings.placement.id()
    } else {
        name
    };
    let other = settings.overlay.zip(live.overlay()).map(|(rival, player)| {
        let own =
            if let Rival::Method(method) = rival { palette.method(method.id()) } else { colour };
        // Two of one family would share a colour.
        (rival.id(), if own == colour { palette.text } else { own }, player)
    });
    let bins = live.bins();
    let series = |(name, colour, player): (_, _, &Player)| Series {
        name,
        colour,
        bins: bins.clone().with(player.intervals()),
        p99: player.readings().map(|readings| (readings.error_us.p99 * 1e3) as Nanos),
    };
    let series: Vec<Series> =
        [(name, colour, live.main())].into_iter().chain(other).map(series).collect();
    let bottom = ui.cursor().top() + height - PAD;
    let tip = "How many recent frames took each length of time, from one present to the next. One \
               narrow peak is best.";
    plot_card(ui, "Frame times", tip, |ui| {
        let entries = series.iter().map(|one| (one.colour, one.caption()));
        let entries: Vec<_> = entries.chain(histogram_key(ui)).collect();
        legend(ui, &entries);
        if let Some(reason) = live.overlay().and_then(Player::unavailable) {
            ui.label(prose(reason, SMALL, palette.caution));
        }
        let plot_height = bottom - ui.cursor().top() - FOOTER;
        histogram(
            ui,
            "live histogram",
            plot_height,
            &series,
            settings.fps.period_ns(),
            settings.tolerance,
            *log,
        );
        ui.spacing_mut().interact_size.y = 18.0;
        let Series { bins, p99, .. } = &series[0];
        let target = settings.fps.period_ns();
        let dashes = match p99 {
            Some(p99) if target - p99 >= bins.start && target + p99 <= bins.end() => {
                "99% of frames are between the dashes."
            }
            _ => "",
        };
        let toggle = Checkbox::new(log, RichText::new("Log scale").size(SMALL));
        Sides::new().show(
            ui,
            |ui| caption(ui, dashes),
            |ui| {
                ui.add(toggle)
                    .on_hover_text("Stretch the short bars, so that rare frames can be seen.")
            },
        );
    });
}

pub fn timeline_card(ui: &mut Ui, live: &Live, height: f32) {
    let bottom = ui.cursor().top() + height - PAD;
    plot_card(
        ui,
        "Timeline",
        "How long each recent frame took. Where many frames share one spot, the longest and the \
         shortest are drawn.",
        |ui| {
            let (palette, target) = (palette(ui), live.settings.fps.period_ns() as f64 / 1e6);
            let (name, colour) = main_series(ui, live);
            legend(ui, &[(colour, name), (palette.weak, "target")]);
            let points = live.timeline((ui.available_width() / 3.0) as usize);
            let furthest = points.iter().map(|point| (point[1] - target).abs()).fold(0.0, f64::max);
            // In doublings, so that the scale holds still.
            let reach =
                (furthest * 1.1).max(live.settings.tolerance as f64 / 1e6).log2().ceil().exp2();
            let oldest = points.first().map_or(0.0, |point| point[0]).floor().min(-1.0);
            let trace = Points::new("", points)
                .color(colour)
                .radius(1.2)
                .stems(target as f32)
                .allow_hover(false);
            let timeline = plot(ui, "live timeline")
                .height(bottom - ui.cursor().top())
                .show_grid([false, true])
                .y_axis_min_width(46.0);
            let timeline = timeline
                .y_axis_formatter(|mark, _| format!("{} ms", (mark.value * 1e3).round() / 1e3));
            let shown = timeline
                .x_axis_formatter(|mark, _| {
                    // A label in the corner would touch the other axis's.
                    if mark.value > oldest {
                        format!("{} s", (mark.value * 10.0).round() / 10.0)
                    } else {
                        String::new()
                    }
                })
                .show(ui, |plot| {
                    plot.set_plot_bounds_x(oldest..=0.0);
                    plot.set_plot_bounds_y((target - reach).max(0.0)..=target + reach);
                    plot.hline(HLine::new("Target", target).color(palette.weak).width(1.0));
                    plot.points(trace);
                });
            shown.response.accessible_name("Timeline of frame times");
        },
    );
}

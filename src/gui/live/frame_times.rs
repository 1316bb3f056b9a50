//! The loop's frame times: key figures, the histogram and the timeline.

use eframe::egui::{Checkbox, RichText, Sides, Ui};
use egui_plot::{HLine, Points};

use crate::gui::theme::{PAD, SMALL, palette};
use crate::gui::widgets::{
    Series, Tone, badge, caption, card, columns, figure, histogram, legend, or_dash, plot,
    plot_card,
};
use crate::live::{FrameSource, Live, Player};
use crate::time::{Nanos, format_duration};

/// The row under a plot, with the gap above it.
const FOOTER: f32 = 26.0;

pub fn figures(ui: &mut Ui, live: &Live) {
    let readings = live.main().readings();
    let within = format!(
        "The share of frames within {} of the cap's period.",
        format_duration(live.settings.tolerance as f64)
    );
    let thin = if readings.is_some_and(|readings| readings.error_us.p99_thin) { "*" } else { "" };
    let error = |us: f64| {
        if us < 9_999.5 { (format!("{us:.0}"), "µs") } else { (format!("{:.1}", us / 1e3), "ms") }
    };
    let (median, p99) =
        (readings.map(|r| error(r.error_us.p50)), readings.map(|r| error(r.error_us.p99)));
    // A replay knows how late each sleep ends, but not what it costs.
    let replayed = matches!(&live.settings.source, FrameSource::Simulated(machine) if machine.kind() == "replay");
    let tiles = [
        (
            "Frame rate",
            "Frames over total time.",
            readings.map(|r| (format!("{:.2}", r.achieved_fps), "fps")),
        ),
        ("On time", &within, readings.map(|r| (format!("{:.1}", r.on_time_percent), "%"))),
        ("Typical error", "Half of all frames are nearer than this to the cap's period.", median),
        (
            &format!("99% error{thin}"),
            "99 frames in 100 are nearer than this to the cap's period. A * marks fewer than 300 frames.",
            p99,
        ),
        (
            "CPU",
            "The share of one core that waiting uses.",
            readings
                .filter(|_| !replayed)
                .and_then(|r| Some((format!("{:.1}", r.cpu_percent?), "%"))),
        ),
        (
            "Wake-ups",
            "How often the loop wakes from a sleep in a frame. Each one costs power.",
            readings.and_then(|r| Some((format!("{:.1}", r.wakeups_per_frame?), "a frame"))),
        ),
    ];
    card(ui, |ui| {
        columns::<6>(ui, |index, ui| {
            let (name, tip, value) = &tiles[index];
            figure(
                ui,
                name,
                tip,
                &or_dash(value.as_ref(), |value| value.0.clone()),
                value.as_ref().map_or("", |value| value.1),
            );
        });
        if readings.is_some_and(|readings| readings.budget_limited) {
            let text = "Wake-ups here vary by more than adaptive's CPU budget can hide.";
            ui.label(RichText::new(text).size(SMALL).color(palette(ui).caution));
        }
    });
}

pub fn histogram_card(ui: &mut Ui, live: &Live, height: f32, log: &mut bool) {
    let (settings, palette) = (&live.settings, palette(ui));
    let (label, name) = match settings.source {
        FrameSource::Real => ("Measured", settings.method.id()),
        FrameSource::Simulated(_) => ("Simulated", settings.method.id()),
        FrameSource::Recorded(_) => ("Captured", "the capture"),
    };
    let colour = palette.method(name);
    let other = settings.overlay.zip(live.overlay()).map(|(method, player)| {
        // Two of one family would share a colour.
        (
            method.id(),
            Some(palette.method(method.id())).filter(|&own| own != colour).unwrap_or(palette.text),
            player,
        )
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
    let tip =
        "How long recent frames took. The band is on time, and the dashes hold 99% of frames.";
    plot_card(ui, "Frame times", tip, |ui| {
        let entries: Vec<_> = series.iter().map(|one| (one.colour, one.caption())).collect();
        legend(ui, &entries);
        if let Some(reason) = live.overlay().and_then(Player::unavailable) {
            caption(ui, reason);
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
        let toggle = Checkbox::new(log, RichText::new("Log scale").size(SMALL));
        Sides::new().show(
            ui,
            |ui| badge(ui, Tone::Neutral, label),
            |ui| ui.add(toggle).on_hover_text("Makes rare frames visible."),
        );
    });
}

pub fn timeline_card(ui: &mut Ui, live: &Live, height: f32) {
    let bottom = ui.cursor().top() + height - PAD;
    plot_card(
        ui,
        "Timeline",
        "Each recent frame's length. Where frames crowd, the longest and the shortest are kept.",
        |ui| {
            let (palette, target) = (palette(ui), live.settings.fps.period_ns() as f64 / 1e6);
            let points = live.timeline((ui.available_width() / 3.0) as usize);
            let furthest = points.iter().map(|point| (point[1] - target).abs()).fold(0.0, f64::max);
            // In doublings, so that the scale holds still.
            let reach =
                (furthest * 1.1).max(live.settings.tolerance as f64 / 1e6).log2().ceil().exp2();
            let oldest = points.first().map_or(0.0, |point| point[0]).floor().min(-1.0);
            let trace = Points::new("", points)
                .color(palette.method(live.settings.method.id()))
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
                .x_axis_formatter(|mark, _| format!("{} s", (mark.value * 10.0).round() / 10.0))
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

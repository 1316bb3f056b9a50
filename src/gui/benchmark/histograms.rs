//! Each method's histogram, with its conditions on one axis.

use eframe::egui::{RichText, Ui};

use crate::gui::theme::{PAD, palette};
use crate::gui::widgets::{Series, caption, columns, histogram, legend, or_dash, plot_card};
use crate::measure::{Measurements, Standing};
use crate::stats::Histogram;
use crate::text::one_line;
use crate::time::Nanos;

const MOST_METHODS: usize = 40;

pub fn show(ui: &mut Ui, run: &Measurements, ranked: &[Standing], tolerance: Nanos) {
    let tip =
        "How long each method's frames took. The band is on time, and counts are on a log scale.";
    plot_card(ui, "Frame times of each method", tip, |ui| {
        let shown = &ranked[..ranked.len().min(MOST_METHODS)];
        for pair in shown.chunks(2) {
            columns::<2>(ui, |column, ui| {
                if let Some(standing) = pair.get(column) {
                    one(ui, run, standing, tolerance);
                }
            });
        }
    });
}

fn one(ui: &mut Ui, run: &Measurements, standing: &Standing, tolerance: Nanos) {
    let (palette, first) = (palette(ui), standing.cells[0].row);
    let ceiling = run.highest_rates.iter().find(|ceiling| ceiling.method == standing.method);
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.label(RichText::new(one_line(standing.method)).color(palette.strong));
    let highest =
        or_dash(ceiling.and_then(|ceiling| ceiling.confirmed_fps), |rate| format!("{rate} fps"));
    let wakeups = or_dash(first.wakeups_per_frame, |wakeups| format!("{wakeups:.1}"));
    caption(ui, &format!("Wake-ups a frame: {wakeups} · Highest rate held: {highest}"))
        .on_hover_text("The highest usual rate that the sleep curve predicted and a short idle trial held within 1%.");
    let period = first.target_fps.period_ns();
    let bins = Histogram::centred(
        period,
        (4 * tolerance).max((first.usual_error_us() * 1.2e3) as Nanos),
        20,
    );
    let names: Vec<String> = standing.cells.iter().map(|cell| cell.row.condition()).collect();
    let cells =
        standing.cells.iter().zip(&names).zip([palette.method(standing.method), palette.weak]);
    let series: Vec<Series> = cells
        .map(|((cell, name), colour)| Series {
            name,
            colour,
            bins: bins.clone().with(cell.row.intervals_ns.iter().copied()),
            p99: None,
        })
        .collect();
    if first.intervals_ns.is_empty() {
        caption(ui, "This preset does not hold its raw frames.");
    } else {
        histogram(ui, standing.method, 96.0, &series, period, tolerance, true);
        legend(ui, &series.iter().map(|one| (one.colour, one.caption())).collect::<Vec<_>>());
    }
    ui.add_space(PAD);
}

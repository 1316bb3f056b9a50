//! Plots in the window's style.

use eframe::egui::{
    Button, Color32, FontId, Rangef, Response, RichText, Sense, Sides, Stroke, Ui, vec2,
};
use egui_plot::{
    AxisHints, Bar, BarChart, GridInput, GridMark, HoverPosition, LineStyle, Plot, Span, VLine,
};

use super::layout::card;
use super::text::{caption, heading, prose};
use crate::base::stats::Histogram;
use crate::library::time::Nanos;
use crate::report::round_step;
use crate::ui::gui::picture;
use crate::ui::gui::theme::{GAP, SMALL, palette};

/// The points on screen that a plot's `base_step_size` stands for.
const GRID_UNIT: f32 = 10.0;

/// The strength of the band that is on time.
const BAND: f32 = 0.13;

/// Marks at 1, 2 or 5 times a power of ten, at least `apart` points from one another.
fn round_marks(input: &GridInput, apart: f32) -> Vec<GridMark> {
    let step_size = round_step(input.base_step_size.abs() * f64::from(apart / GRID_UNIT));
    let (low, high) =
        ((input.bounds.0 / step_size).ceil() as i64, (input.bounds.1 / step_size).floor() as i64);
    (low..=high)
        .take(200)
        .map(|index| GridMark { value: index as f64 * step_size, step_size })
        .collect()
}

/// A plot that holds still and lets the page scroll past it.
pub fn plot<'a>(ui: &Ui, id: &str) -> Plot<'a> {
    let axis = |hints: AxisHints<'a>| {
        vec![hints.tick_label_font(FontId::proportional(SMALL)).tick_label_color(palette(ui).weak)]
    };
    Plot::new(id)
        .custom_x_axes(axis(AxisHints::new_x()))
        .custom_y_axes(axis(AxisHints::new_y()))
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .allow_double_click_reset(false)
        .sense(Sense::hover())
        .show_background(false)
        .show_crosshair(false)
        .grid_color(palette(ui).faint)
        .grid_spacing(Rangef::new(GRID_UNIT, 3.0 * GRID_UNIT))
        .x_grid_spacer(|input| round_marks(&input, 80.0))
        .y_grid_spacer(|input| round_marks(&input, 30.0))
        .y_axis_min_width(34.0)
        .min_size(vec2(64.0, 40.0))
        .label_formatter(|position| match position {
            HoverPosition::NearDataPoint { plot_name, .. } if !plot_name.is_empty() => {
                Some((*plot_name).to_owned())
            }
            _ => None,
        })
}

/// A quiet button. Returns whether it was pressed.
pub fn save_picture(ui: &mut Ui, title: &str) -> bool {
    ui.spacing_mut().interact_size.y = 20.0;
    let button = Button::new(RichText::new("Save picture").size(SMALL).color(palette(ui).weak));
    let response = ui.add(button.frame_when_inactive(false));
    response.accessible_name(format!("Save picture: {title}")).clicked()
}

/// A card with a title, and a button that saves it as a picture.
pub fn plot_card(ui: &mut Ui, title: &str, tip: &str, contents: impl FnOnce(&mut Ui)) -> Response {
    let card = card(ui, |ui| {
        let save = |ui: &mut Ui| save_picture(ui, title);
        let name = |ui: &mut Ui| heading(ui, title).on_hover_text(tip);
        let (_, clicked) = Sides::new().height(20.0).shrink_left().truncate().show(ui, name, save);
        contents(ui);
        clicked
    });
    if card.inner {
        picture::request(ui, title, card.response.rect);
    }
    card.response
}

/// A small square of a colour, to stand before its name.
pub fn swatch(ui: &mut Ui, colour: Color32) {
    let (swatch, _) = ui.allocate_exact_size(vec2(GAP, GAP), Sense::hover());
    ui.painter().rect_filled(swatch, 2, colour);
}

/// Names beside their colours, in a row that wraps.
pub fn legend<L: AsRef<str>>(ui: &mut Ui, entries: &[(Color32, L)]) {
    ui.scope(|ui| {
        ui.spacing_mut().interact_size.y = SMALL;
        ui.spacing_mut().item_spacing = vec2(GAP / 2.0, 2.0);
        ui.horizontal_wrapped(|ui| {
            for (at, (colour, name)) in entries.iter().enumerate() {
                // A name that does not fit takes its swatch with it to the next row.
                let text = prose(name.as_ref(), SMALL, *colour);
                let width = ui.painter().layout_job(text).size().x + 2.0 * GAP;
                if at > 0 && width > ui.available_size_before_wrap().x {
                    ui.end_row();
                }
                swatch(ui, *colour);
                caption(ui, name.as_ref());
                ui.add_space(GAP);
            }
        });
    });
}

/// The legend's entries for the band and the line behind a [`histogram`].
pub fn histogram_key(ui: &Ui) -> [(Color32, String); 2] {
    let weak = palette(ui).weak;
    [(weak.gamma_multiply(2.0 * BAND), "on time".to_owned()), (weak, "target".to_owned())]
}

/// One set of frame times in a histogram.
pub struct Series<'a> {
    pub name: &'a str,
    pub colour: Color32,
    pub bins: Histogram,
    /// Its 99th percentile of error, to be marked either side of the target.
    pub p99: Option<Nanos>,
}

impl Series<'_> {
    /// Its name, and how many of its frames fall outside the plot.
    pub fn caption(&self) -> String {
        match (self.bins.below, self.bins.above) {
            (0, 0) => self.name.to_owned(),
            (0, above) => format!("{} ({above} too long to show)", self.name),
            (below, 0) => format!("{} ({below} too short to show)", self.name),
            (below, above) => {
                format!("{} ({below} too short and {above} too long to show)", self.name)
            }
        }
    }
}

/// Frame times around `target`, as shares of each series' frames, over the band that is on time.
/// The series share their bins.
pub fn histogram(
    ui: &mut Ui,
    id: &str,
    height: f32,
    series: &[Series],
    target: Nanos,
    tolerance: Nanos,
    log: bool,
) {
    let Some(first) = series.first() else { return };
    let (palette, ms) = (palette(ui), |time: Nanos| time as f64 / 1e6);
    let (start, end) = (first.bins.start, first.bins.end());
    // On a log scale the axis runs from 0.01% to 100%.
    let scaled = move |percent: f64| if log { (percent.log10() + 2.0).max(0.0) } else { percent };
    let axis = move |value: f64| if log { 10_f64.powf(value - 2.0) } else { value };
    let decimals = 6_usize.saturating_sub(first.bins.bin_width.max(1).ilog10() as usize);
    let mut top = scaled(1.0);
    let charts: Vec<BarChart> = series
        .iter()
        .enumerate()
        .map(|(index, one)| {
            let width = ms(one.bins.bin_width) / series.len() as f64;
            let offset = (index as f64 + 0.5) * width - ms(one.bins.bin_width) / 2.0;
            let bars = one.bins.bins().filter(|bin| bin.1 > 0).map(|(middle, count)| {
                let height = scaled(count as f64 * 100.0 / one.bins.total() as f64);
                top = top.max(height);
                Bar::new(ms(middle) + offset, height)
                    .width(width * 0.88)
                    .fill(one.colour)
                    .stroke(Stroke::NONE)
            });
            let name = one.name.to_owned();
            BarChart::new(one.name, bars.collect()).element_formatter(Box::new(move |bar, _| {
                format!(
                    "{name}\n{:.1}% of frames near {:.decimals$} ms",
                    axis(bar.value),
                    bar.argument
                )
            }))
        })
        .collect();
    let plot =
        plot(ui, id).height(height).show_grid([false, true]).y_axis_formatter(move |mark, _| {
            let hidden = log && mark.value.fract() != 0.0;
            if hidden {
                String::new()
            } else {
                format!("{}%", (axis(mark.value) * 100.0).round() / 100.0)
            }
        });
    let shown = plot
        .x_axis_formatter(|mark, _| format!("{} ms", (mark.value * 1e4).round() / 1e4))
        .show(ui, |plot| {
            plot.set_plot_bounds_x(ms(start)..=ms(end));
            plot.set_plot_bounds_y(0.0..=if log { 4.6 } else { (top / 20.0).ceil() * 21.5 });
            plot.span(
                Span::new("", ms(target - tolerance)..=ms(target + tolerance))
                    .fill(palette.weak.gamma_multiply(BAND))
                    .border_width(0.0),
            );
            plot.vline(
                VLine::new("", ms(target)).allow_hover(false).color(palette.weak).width(1.0),
            );
            for (one, p99) in series.iter().filter_map(|one| Some((one, one.p99?))) {
                for edge in [target - p99, target + p99] {
                    plot.vline(
                        VLine::new("99% of frames", ms(edge))
                            .color(one.colour)
                            .width(1.0)
                            .style(LineStyle::dashed_dense()),
                    );
                }
            }
            for chart in charts {
                plot.bar_chart(chart);
            }
        });
    shown.response.accessible_name(format!("Histogram of frame times: {}", first.name));
}

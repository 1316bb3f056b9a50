//! Error against CPU, and the sleep curve.

use eframe::egui::{Align2, FontId, Rect, Ui, Vec2, vec2};
use egui_plot::{GridInput, GridMark, Line, LineStyle, PlotPoint, Points};

use crate::advice::Recommendation;
use crate::gui::theme::{SMALL, palette};
use crate::gui::widgets::{caption, legend, plot, plot_card, segmented};
use crate::measure::{Measurements, Pacing, condition_name, frontier};
use crate::text::one_line;
use crate::time::{Rate, format_duration};

const HEIGHT: f32 = 220.0;

#[derive(Default)]
pub struct Charts {
    load: u32,
    tail: bool,
}

#[expect(clippy::needless_pass_by_value, reason = "the plot calls it so")]
fn powers_of_ten(input: GridInput) -> Vec<GridMark> {
    (input.bounds.0.ceil() as i32..=input.bounds.1.floor() as i32)
        .take(20)
        .map(|power| GridMark { value: power.into(), step_size: 10.0 })
        .collect()
}

fn microseconds(mark: GridMark, _: &std::ops::RangeInclusive<f64>) -> String {
    format_duration(10_f64.powf(mark.value) * 1e3)
}

impl Charts {
    pub fn cost(
        &mut self,
        ui: &mut Ui,
        run: &Measurements,
        rate: Rate,
        advice: Option<&Recommendation>,
    ) {
        let tip =
            "The error that 9 frames in 10 stay under, against the CPU used. Lower left is better.";
        plot_card(ui, "Error against CPU", tip, |ui| {
            let loads = run.loads(rate);
            let names: Vec<String> =
                loads.iter().take(3).map(|&load| condition_name(load)).collect();
            if !loads.contains(&self.load) {
                self.load = loads.first().copied().unwrap_or(0);
            }
            let options: Vec<_> = loads
                .iter()
                .zip(&names)
                .map(|(&load, name)| (load, name.as_str(), "The condition to plot"))
                .collect();
            segmented(ui, &mut self.load, &options);
            let rows: Vec<&Pacing> = run
                .pacing
                .iter()
                .filter(|row| row.target_fps == rate && row.load_threads == self.load)
                .take(40)
                .collect();
            scatter(ui, &rows, advice.map(|advice| advice.method.as_str()));
            caption(ui, "Ringed: the pick. Dashed: nothing is both cheaper and steadier.");
        });
    }

    pub fn sleep_curve(&mut self, ui: &mut Ui, run: &Measurements) {
        let tip = "How late each kind of sleep ends on an idle machine, for each length asked. Below zero is early.";
        plot_card(ui, "Sleep curve", tip, |ui| {
            let palette = palette(ui);
            let options = [
                (false, "median", "Half of the sleeps end sooner."),
                (true, "p99", "99 in 100 end sooner. Long sleeps have few samples."),
            ];
            segmented(ui, &mut self.tail, &options);
            let names: Vec<&str> = run.primitives(0).into_iter().take(8).collect();
            let style = |index: usize| {
                (
                    palette.series[index % 4],
                    if index < 4 { LineStyle::Solid } else { LineStyle::dashed_dense() },
                )
            };
            let chart = plot(ui, "sleep curve")
                .height(HEIGHT)
                .include_y(0.0)
                .set_margin_fraction(vec2(0.04, 0.08))
                .y_axis_min_width(48.0);
            let chart = chart.x_grid_spacer(powers_of_ten).x_axis_formatter(microseconds);
            let shown = chart.y_axis_formatter(|mark, _| format_duration(mark.value * 1e3)).show(
                ui,
                |plot| {
                    for (index, name) in names.iter().enumerate() {
                        let (colour, dashes) = style(index);
                        let mut line = Vec::new();
                        for point in run.curve(name, 0) {
                            let late =
                                if self.tail { point.error_us.p99 } else { point.error_us.p50 };
                            let at = [point.requested_us.max(1.0).log10(), late];
                            let (asked, late) = (
                                format_duration(point.requested_us * 1e3),
                                format_duration(late * 1e3),
                            );
                            plot.points(
                                Points::new(
                                    format!("{}: {asked} ends {late} late", one_line(name)),
                                    at,
                                )
                                .color(colour)
                                .radius(2.5),
                            );
                            line.push(at);
                        }
                        plot.line(
                            Line::new("", line)
                                .color(colour)
                                .style(dashes)
                                .width(1.5)
                                .allow_hover(false),
                        );
                    }
                },
            );
            shown.response.accessible_name("Oversleep for each length of sleep");
            let entry = |(index, name): (usize, &&str)| {
                (style(index).0, one_line(name) + if index < 4 { "" } else { " (dashed)" })
            };
            legend(ui, &names.iter().enumerate().map(entry).collect::<Vec<_>>());
        });
    }
}

fn scatter(ui: &mut Ui, rows: &[&Pacing], pick: Option<&str>) {
    let palette = palette(ui);
    // A log scale has no zero, so what is too small to matter sits on its floor.
    let place =
        |row: &Pacing| [row.cpu_percent.max(0.01).log10(), row.usual_error_us().max(0.1).log10()];
    let chart = plot(ui, "error against cpu")
        .height(HEIGHT)
        .set_margin_fraction(vec2(0.1, 0.1))
        .y_axis_min_width(48.0);
    let chart = chart
        .include_x(-1.0)
        .include_x(2.0)
        .include_y(0.0)
        .include_y(2.0)
        .x_grid_spacer(powers_of_ten)
        .y_grid_spacer(powers_of_ten);
    let chart = chart
        .x_axis_formatter(|mark, _| format!("{}%", 10_f32.powi(mark.value as i32)))
        .y_axis_formatter(microseconds);
    let shown = chart.show(ui, |plot| {
        let best: Vec<[f64; 2]> = frontier(rows).into_iter().map(place).collect();
        plot.line(
            Line::new("", best)
                .color(palette.weak)
                .style(LineStyle::dashed_dense())
                .width(1.0)
                .allow_hover(false),
        );
        for row in rows {
            let error = format_duration(row.usual_error_us() * 1e3);
            let name =
                format!("{}: {error} for {:.2}% of a core", one_line(&row.method), row.cpu_percent);
            plot.points(
                Points::new(name, place(row)).color(palette.method(&row.method)).radius(3.5),
            );
            if Some(row.method.as_str()) == pick {
                plot.points(
                    Points::new("", place(row))
                        .color(palette.strong)
                        .radius(7.0)
                        .filled(false)
                        .allow_hover(false),
                );
            }
        }
    });

    // Each name goes on the first side of its point that is free, the pick's first.
    let on_screen =
        |row: &Pacing| shown.transform.position_from_point(&PlotPoint::from(place(row)));
    let mut taken: Vec<Rect> =
        rows.iter().map(|row| Rect::from_center_size(on_screen(row), Vec2::splat(6.0))).collect();
    let mut order = rows.to_vec();
    order.sort_by_key(|row| Some(row.method.as_str()) != pick);
    for row in order {
        let galley = ui.painter().layout_no_wrap(
            one_line(&row.method),
            FontId::proportional(SMALL),
            palette.text,
        );
        let sides = [0.0, -12.0, 12.0, -24.0, 24.0].into_iter().flat_map(|up| {
            [(Align2::LEFT_CENTER, vec2(9.0, up)), (Align2::RIGHT_CENTER, vec2(-9.0, up))]
        });
        let mut places = sides
            .map(|(anchor, offset)| anchor.anchor_size(on_screen(row) + offset, galley.size()));
        let free = |rect: &Rect| {
            shown.transform.frame().contains_rect(*rect)
                && !taken.iter().any(|other| other.intersects(rect.shrink(1.5)))
        };
        if let Some(rect) = places.find(free) {
            ui.painter().galley(rect.min, galley, palette.text);
            taken.push(rect);
        }
    }
    shown.response.accessible_name("Each method's error against its CPU");
}

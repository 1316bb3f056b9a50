//! A plot as shapes with their places worked out. The page's style colours them.

use std::fmt::Write as _;

use crate::game::picture::Picture;
use crate::library::time::Nanos;
use crate::report::picture::{Align, Drawing, Figure, Ink, View, legend};
use crate::report::{Axis, Chart, Events, Histograms, Series, Shape, place_labels};

const WIDTH: f64 = 880.0;

/// About the width of a letter in a label.
const LETTER: f64 = 6.4;

#[derive(Default)]
pub struct Svg {
    pub height: f64,
    /// Each one's classes and its outline.
    pub paths: Vec<(String, String)>,
    pub labels: Vec<Label>,
}

pub struct Label {
    pub class: &'static str,
    pub x: f64,
    pub y: f64,
    pub text: String,
}

pub fn picture(shape: &Shape) -> Svg {
    let mut picture = Svg::default();
    match shape {
        Shape::Histograms(histograms) => picture.histograms(histograms),
        Shape::Game(series) => picture.game(series),
        Shape::Chart(chart) => picture.chart(chart),
        Shape::Events(events) => picture.events(events),
    }
    picture
}

/// Where `value` falls between the ends of `to`, as it does between those of `from`.
fn scale(value: f64, from: [f64; 2], to: [f64; 2]) -> f64 {
    to[0] + (to[1] - to[0]) * ((value - from[0]) / (from[1] - from[0])).clamp(0.0, 1.0)
}

fn rectangle(outline: &mut String, [left, right]: [f64; 2], [top, foot]: [f64; 2]) {
    let _ = write!(outline, "M{left:.1} {foot:.1}V{top:.1}H{right:.1}V{foot:.1}Z");
}

fn coloured(class: &str, colour: usize) -> String {
    format!("{class} c{}", colour % 4)
}

fn inked(class: &str, ink: Ink) -> String {
    let ink = match ink {
        Ink::Frames => "frames",
        Ink::Wash => "wash",
        Ink::LeftOut => "left-out",
        Ink::Grid => "rule",
        Ink::Lane | Ink::Label | Ink::Strong => "c0",
        Ink::Cause(cause) => cause.into(),
    };
    format!("{class} {ink}")
}

impl Svg {
    fn line(&mut self, class: &str, points: &[[f64; 2]]) {
        let points: Vec<_> = points.iter().map(|[x, y]| format!("{x:.1} {y:.1}")).collect();
        // Going to the first point twice makes a line of one point a dot.
        if let Some(first) = points.first() {
            self.paths.push((class.to_owned(), format!("M{first}L{}", points.join(" "))));
        }
    }

    fn label(&mut self, class: &'static str, [x, y]: [f64; 2], text: &str) {
        self.labels.push(Label { class, x: x.round(), y: y.round(), text: text.to_owned() });
    }

    /// A row for each series, on one axis, with counts on a log scale.
    fn histograms(&mut self, Histograms { series, target, tolerance }: &Histograms) {
        const ACROSS: [f64; 2] = [200.0, WIDTH - 70.0];
        let (bins, row) = (&series[0].data, (160.0 / series.len() as f64).max(32.0));
        let edges = [bins.start as f64, bins.end() as f64];
        let x = |at: Nanos| scale(at as f64, edges, ACROSS);
        let down = [20.0, 24.0 + row * series.len() as f64];
        self.height = down[1] + 22.0;
        let mut band = String::new();
        rectangle(&mut band, [x(target - tolerance), x(target + tolerance)], down);
        self.paths.push(("band".to_owned(), band));
        for mark in Axis::Time.marks(edges) {
            let at = x(mark as Nanos);
            self.line("grid", &[[at, down[0]], [at, down[1]]]);
            self.label("middle", [at, down[1] + 16.0], &format!("{} ms", mark / 1e6));
        }
        self.label("end", [ACROSS[0] - 10.0, 12.0], "shorter");
        self.label("start", [ACROSS[1] + 10.0, 12.0], "longer");
        let half = 0.44 * (ACROSS[1] - ACROSS[0]) / bins.counts.len() as f64;
        for (place, Series { name, colour, data }) in series.iter().enumerate() {
            let (foot, mut bars) = (down[0] + row * (place + 1) as f64, String::new());
            let counts = [0.0, (data.total() as f64).ln_1p()];
            self.line("grid", &[[0.0, foot], [WIDTH, foot]]);
            for (middle, count) in data.bins().filter(|bin| bin.1 > 0) {
                let top = scale((count as f64).ln_1p(), counts, [foot, foot - row + 4.0]);
                rectangle(&mut bars, [x(middle) - half, x(middle) + half], [top, foot]);
            }
            self.paths.push((coloured("bar", *colour), bars));
            self.label("name", [0.0, foot - 8.0], name);
            self.label("end", [ACROSS[0] - 10.0, foot - 8.0], &data.below.to_string());
            self.label("start", [ACROSS[1] + 10.0, foot - 8.0], &data.above.to_string());
        }
    }

    fn game(&mut self, series: &[Series<Picture>]) {
        let (pictures, mut left) = (series.iter().map(|one| &one.data), 0.0);
        for (ink, meaning) in legend(pictures.clone()) {
            self.line(&inked("dot", ink), &[[left + 4.0, 8.0]]);
            self.label("start", [left + 14.0, 12.0], meaning);
            left += 24.0 + LETTER * meaning.len() as f64;
        }
        self.height = 20.0;
        let view = View::of(pictures);
        for Series { name, data, .. } in series {
            if !name.is_empty() {
                self.label("name", [0.0, self.height + 18.0], name);
                self.height += 22.0;
            }
            let height = if series.len() == 1 { 220.0 } else { 130.0 } + Drawing::margins(data);
            for (ink, figure) in Drawing::of(data, view, None, [WIDTH as f32, height]).figures {
                self.figure(ink, figure);
            }
            self.height += f64::from(height);
        }
    }

    /// Adds a figure of a drawing that begins at the present height.
    fn figure(&mut self, ink: Ink, figure: Figure) {
        let top = self.height;
        let place = |[x, y]: [f32; 2]| [f64::from(x), top + f64::from(y)];
        match figure {
            Figure::Boxes(boxes) => {
                let mut outline = String::new();
                for [left, top, right, foot] in boxes {
                    let ([left, top], [right, foot]) = (place([left, top]), place([right, foot]));
                    rectangle(&mut outline, [left, right], [top, foot]);
                }
                self.paths.push((inked("bar", ink), outline));
            }
            Figure::Dot(at) => self.line(&inked("dot", ink), &[place(at)]),
            Figure::Line(points) => {
                self.line(&inked("curve", ink), &points.into_iter().map(place).collect::<Vec<_>>());
            }
            Figure::Text(align, [x, y], text) => {
                let class = match align {
                    _ if ink == Ink::Strong => "strong middle",
                    Align::Start => "start",
                    Align::Middle => "middle",
                    Align::End => "end",
                };
                self.label(class, place([x, y + 4.0]), &text);
            }
        }
    }

    fn events(&mut self, events: &Events) {
        const ACROSS: [f64; 2] = [150.0, WIDTH - 100.0];
        const ROW: f64 = 44.0;
        let (x, longest) = (|at_s| scale(events.along(at_s), [0.0, 1.0], ACROSS), events.longest());
        self.height = ROW * events.series.len() as f64 + 20.0;
        for mark in events.marks() {
            self.line("grid", &[[x(mark), 0.0], [x(mark), self.height - 20.0]]);
            self.label("middle", [x(mark), self.height - 4.0], &format!("{mark} s"));
        }
        for (place, series) in events.series.iter().enumerate() {
            let (foot, mut bars) = (ROW * (place + 1) as f64, String::new());
            self.line("grid", &[[0.0, foot], [WIDTH, foot]]);
            self.label(
                "name",
                [0.0, foot - 16.0],
                &series.name.chars().take(20).collect::<String>(),
            );
            self.label("end", [WIDTH, foot - 16.0], &Events::reach(series));
            for &[at_s, ms] in &series.data {
                let top = foot - (ROW - 8.0) * Events::height(ms, longest);
                rectangle(&mut bars, [x(at_s), x(at_s + ms / 1e3).max(x(at_s) + 2.0)], [top, foot]);
            }
            self.paths.push((coloured("bar", series.colour), bars));
        }
    }

    fn chart(&mut self, chart: &Chart) {
        const AREA: [[f64; 2]; 2] = [[64.0, WIDTH - 16.0], [290.0, 30.0]];
        self.height = 314.0;
        let bounds = [0, 1].map(|axis| chart.bounds(axis));
        let at = |place: [f64; 2]| [0, 1].map(|axis| scale(place[axis], bounds[axis], AREA[axis]));
        for mark in chart.axes[0].marks(bounds[0]) {
            let [x, _] = at([mark, 0.0]);
            self.line("grid", &[[x, AREA[1][0]], [x, AREA[1][1]]]);
            self.label("middle", [x, AREA[1][0] + 16.0], &chart.axes[0].label(mark));
        }
        for mark in chart.axes[1].marks(bounds[1]) {
            let [_, y] = at([0.0, mark]);
            self.line("grid", &[[AREA[0][0], y], [AREA[0][1], y]]);
            self.label("end", [AREA[0][0] - 6.0, y + 4.0], &chart.axes[1].label(mark));
        }
        let mut left = AREA[0][0];
        for (colour, meaning) in chart.key() {
            self.line(&coloured("dot", colour), &[[left + 4.0, 10.0]]);
            self.label("start", [left + 14.0, 14.0], &meaning);
            left += 30.0 + LETTER * meaning.chars().count() as f64;
        }
        let (mut labels, mut names) = (Vec::new(), Vec::new());
        for (place, Series { name, colour, data }) in chart.series.iter().enumerate() {
            let points: Vec<_> = data.iter().map(|&point| at(chart.place(point))).collect();
            let is_chosen = chart.chosen == Some(place);
            let class = match points[..] {
                [_] if is_chosen => "dot chosen",
                [_] => "dot",
                _ if *colour >= 4 => "curve dashed",
                _ => "curve",
            };
            self.line(&coloured(class, *colour), &points);
            if let [point] = points[..] {
                let size = [LETTER * name.chars().count() as f64, 14.0];
                labels.push((point.map(|at| at as f32), size.map(|size| size as f32)));
                names.push((name, if is_chosen { "strong" } else { "start" }));
            }
        }
        let area = [AREA[0][0], AREA[1][1], AREA[0][1], AREA[1][0]].map(|edge| edge as f32);
        let corners = place_labels(&labels, area);
        for ((corner, (point, size)), (name, class)) in corners.into_iter().zip(labels).zip(names) {
            let Some([x, y]) = corner else { continue };
            let near = [point[0].clamp(x - 2.0, x + size[0]), y + size[1] / 2.0];
            self.line("leader", &[point.map(f64::from), near.map(f64::from)]);
            self.label(class, [x.into(), f64::from(y) + 11.0], name);
        }
    }
}

//! A game's picture laid out as plain shapes, so that the window and HTML draw the same.

use super::series::round_step;
use super::table::Table;
use super::value::Value;
use crate::base::duration::format_duration;
use crate::base::stats::float_median;
use crate::base::text::one_line;
use crate::game::causes::Cause;
use crate::game::picture::{CloseUp, Lane, Mark, Picture, Shade};

/// Room for the labels of the axes, and for those above the frames.
const LEFT: f32 = 58.0;
const RIGHT: f32 = 8.0;
const TOP: f32 = 22.0;
const FOOT: f32 = 20.0;
/// A lane, with the line for its name.
const LANE: f32 = 50.0;
/// About the width of a letter in a label.
pub const LETTER: f32 = 6.4;
/// More labels than this hide the frames.
const MOST_LABELS: usize = 4;

/// What a shape stands for. Each output has a colour for it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ink {
    /// From the shortest frame to the longest.
    Frames,
    /// Below the shortest frame.
    Wash,
    LeftOut,
    Grid,
    Lane,
    Label,
    Strong,
    Cause(Cause),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Align {
    Start,
    Middle,
    End,
}

/// Places are in points from the top left corner.
#[derive(Debug, Clone, PartialEq)]
pub enum Figure {
    /// Each box is its left, top, right and bottom.
    Boxes(Vec<[f32; 4]>),
    Dot([f32; 2]),
    Line(Vec<[f32; 2]>),
    /// It is centred on its height.
    Text(Align, [f32; 2], String),
}

/// The times and the frame lengths that are in view.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct View {
    pub span: [f64; 2],
    pub top_ms: f64,
}

impl View {
    /// All of these pictures, on the same axes.
    pub fn of<'a>(pictures: impl IntoIterator<Item = &'a Picture>) -> Self {
        let pictures: Vec<&Picture> = pictures.into_iter().collect();
        let views = pictures.iter().map(|picture| Self {
            span: [picture.from_s, picture.to_s.max(picture.from_s + 1e-3)],
            top_ms: top_ms(picture, pictures.len() > 1),
        });
        let both = |a: Self, b: Self| Self {
            span: [a.span[0].min(b.span[0]), a.span[1].max(b.span[1])],
            top_ms: a.top_ms.max(b.top_ms),
        };
        views.reduce(both).unwrap_or(Self { span: [0.0, 1.0], top_ms: 1.0 })
    }

    fn around(close_up: &CloseUp) -> Self {
        let ms = close_up.frames_us.iter().map(|&us| f64::from(us) / 1e3);
        let seconds = (ms.clone().sum::<f64>() / 1e3).max(1e-3);
        Self { span: [close_up.from_s, close_up.from_s + seconds], top_ms: ms.fold(0.1, f64::max) }
    }
}

/// The longest frame in play, unless that would flatten the ordinary frames. Longer ones are cut
/// off, and have their lengths written beside them. Stacked pictures are low, so they cut off sooner.
fn top_ms(picture: &Picture, is_stacked: bool) -> f64 {
    let in_play = stretches(picture, usize::MAX)
        .filter(|([from, to], _)| !picture.is_left_out(*from) && !picture.is_left_out(*to));
    let lengths: Vec<f64> = in_play.map(|(_, [longest, _])| longest).collect();
    let marks = picture.hitches.iter().map(|mark| mark.frame_ms);
    let longest = lengths.iter().copied().chain(marks).fold(0.0, f64::max);
    let usual = float_median(lengths).unwrap_or(50.0).max(0.01);
    longest.clamp(2.0 * usual, if is_stacked { 3.0 * usual } else { (8.0 * usual).max(70.0) })
}

/// Each column's times in seconds, and its longest and shortest frame in milliseconds.
pub fn stretches(picture: &Picture, most: usize) -> impl Iterator<Item = ([f64; 2], [f64; 2])> {
    let columns = picture.columns(most);
    let width = (picture.to_s - picture.from_s) / columns.len() as f64;
    columns.enumerate().map(move |(at, ends)| {
        let span = [at, at + 1].map(|edge| picture.from_s + edge as f64 * width);
        (span, ends.map(|us| f64::from(us) / 1e3))
    })
}

/// Whether a part that is left out is wide enough to be seen.
fn is_wide(picture: &Picture, shade: &Shade) -> bool {
    shade.to_s - shade.from_s > (picture.to_s - picture.from_s) / 500.0
}

/// A time in a log, as a player's clock would show it.
pub fn moment(at_s: f64, decimals: usize) -> String {
    let scale = 10_f64.powi(decimals as i32);
    let at_s = (at_s * scale).round() / scale;
    if at_s < 60.0 {
        return format!("{at_s:.decimals$} s");
    }
    let width = if decimals == 0 { 2 } else { decimals + 3 };
    let (minutes, seconds) = ((at_s / 60.0) as u64, at_s % 60.0);
    match minutes / 60 {
        0 => format!("{minutes}:{seconds:0width$.decimals$}"),
        hours => format!("{hours}:{:02}:{seconds:0width$.decimals$}", minutes % 60),
    }
}

pub fn length(ms: f64) -> String {
    format_duration(if ms < 10.0 { ms } else { ms.round() } * 1e6)
}

/// A hitch's cause with its detail. A run of frames says so, since it lasts longer than its dot is high.
pub fn named(mark: &Mark) -> String {
    let detail = mark.detail.as_ref().map(|detail| format!(": {}", one_line(detail)));
    let run =
        mark.is_a_run().then(|| format!(" (several frames, up to {})", length(mark.frame_ms)));
    format!("{}{}{}", mark.cause.label(), detail.unwrap_or_default(), run.unwrap_or_default())
}

/// What the colours mean, the commonest cause first.
pub fn legend<'a>(pictures: impl IntoIterator<Item = &'a Picture>) -> Vec<(Ink, &'static str)> {
    let (mut counts, mut has_shade) = (std::collections::BTreeMap::new(), false);
    for picture in pictures {
        picture.hitches.iter().for_each(|mark| *counts.entry(mark.cause).or_insert(0) -= 1);
        has_shade |= picture.left_out.iter().any(|shade| is_wide(picture, shade));
    }
    let mut causes: Vec<(Cause, i32)> = counts.into_iter().collect();
    causes.sort_by_key(|cause| cause.1);
    let causes = causes.into_iter().map(|(cause, _)| (Ink::Cause(cause), cause.label()));
    let entries = [(Ink::Frames, "frame time")].into_iter().chain(causes);
    entries.chain(has_shade.then_some((Ink::LeftOut, "left out"))).collect()
}

/// The `most` longest hitches, in the order of their times.
pub fn hitch_table(picture: &Picture, most: usize) -> Table {
    let mut places = picture.longest_first();
    places.truncate(most);
    places.sort_unstable();
    Table::of(places.into_iter().map(|place| &picture.hitches[place]))
        .column("At", "", |mark| moment(mark.at_s, 1))
        .column("Length", "", |mark| Value::Quantity(mark.length_ms, 0, "ms"))
        .column("Cause", "", |mark| named(mark))
        .build()
}

pub struct Drawing {
    /// From the back to the front.
    pub figures: Vec<(Ink, Figure)>,
    pub view: View,
    /// The left, top, right and bottom of the frames, without the axes and the lanes.
    pub area: [f32; 4],
}

impl Drawing {
    /// The height that a picture needs beyond that of its frames.
    pub fn margins(picture: &Picture) -> f32 {
        TOP + FOOT + LANE * picture.lanes.len() as f32
    }

    /// The hitch at the place `chosen` is shown frame by frame, if the picture has its frames.
    pub fn of(picture: &Picture, view: View, chosen: Option<usize>, size: [f32; 2]) -> Self {
        let close_up = chosen.and_then(|place| picture.hitches.get(place)?.close_up.as_ref());
        let area = [LEFT, TOP, size[0] - RIGHT, size[1] + TOP - Self::margins(picture)];
        let mut drawing =
            Self { figures: Vec::new(), view: close_up.map_or(view, View::around), area };
        drawing.shades(picture);
        drawing.axes(size[1]);
        match close_up {
            Some(close_up) => drawing.each_frame(picture, close_up),
            None => drawing.columns(picture),
        }
        drawing.marks(picture, chosen);
        for (place, lane) in picture.lanes.iter().enumerate() {
            drawing.lane(picture, lane, area[3] + LANE * place as f32);
        }
        drawing
    }

    pub fn x(&self, at_s: f64) -> f32 {
        let [from, to] = self.view.span;
        let along = ((at_s - from) / (to - from)).clamp(0.0, 1.0) as f32;
        (self.area[0] + along * (self.area[2] - self.area[0])).round()
    }

    pub fn time_at(&self, x: f32) -> f64 {
        let along = ((x - self.area[0]) / (self.area[2] - self.area[0])).clamp(0.0, 1.0);
        self.view.span[0] + f64::from(along) * (self.view.span[1] - self.view.span[0])
    }

    fn y(&self, ms: f64) -> f32 {
        let up = (ms / self.view.top_ms).clamp(0.0, 1.0) as f32;
        (self.area[3] - up * (self.area[3] - self.area[1] - 8.0)).round()
    }

    pub fn shows(&self, mark: &Mark) -> bool {
        mark.end_s() > self.view.span[0] && mark.at_s < self.view.span[1]
    }

    fn text(&mut self, ink: Ink, align: Align, at: [f32; 2], text: String) {
        self.figures.push((ink, Figure::Text(align, at, text)));
    }

    fn shades(&mut self, picture: &Picture) {
        for shade in picture.left_out.iter().filter(|shade| is_wide(picture, shade)) {
            let [left, right] = [shade.from_s, shade.to_s].map(|at_s| self.x(at_s));
            let whole = [left, self.area[1], right, self.area[3]];
            self.figures.push((Ink::LeftOut, Figure::Boxes(vec![whole])));
            let why = one_line(&shade.why);
            if LETTER * (why.chars().count() as f32) < right - left {
                self.text(Ink::Label, Align::Middle, [left.midpoint(right), TOP / 2.0], why);
            }
        }
    }

    fn axes(&mut self, height: f32) {
        let ([left, top, right, foot], [from, to]) = (self.area, self.view.span);
        let step = round_step(self.view.top_ms * 36.0 / f64::from((foot - top).max(80.0)));
        for ms in (0..12).map(|count| f64::from(count) * step) {
            if ms <= self.view.top_ms {
                let y = self.y(ms);
                self.figures.push((Ink::Grid, Figure::Boxes(vec![[left, y, right, y + 1.0]])));
                let label = if ms > 0.0 { format_duration(ms * 1e6) } else { "0".to_owned() };
                self.text(Ink::Label, Align::End, [left - 8.0, y], label);
            }
        }
        let least = (to - from) * 80.0 / f64::from((right - left).max(80.0));
        let step = match least {
            ..=10.0 => round_step(least),
            ..=30.0 => 30.0,
            ..=1_200.0 => 60.0 * round_step((least / 60.0).max(1.0)),
            ..=1_800.0 => 1_800.0,
            _ => 3_600.0 * round_step((least / 3_600.0).max(1.0)),
        };
        let decimals = (-step.log10()).ceil().clamp(0.0, 4.0) as usize;
        for count in 0..60 {
            let at_s = ((from / step).ceil() + f64::from(count)) * step;
            if self.x(at_s) < right - 16.0 {
                let at = [self.x(at_s), height - FOOT / 2.0 + 2.0];
                self.text(Ink::Label, Align::Middle, at, moment(at_s.abs(), decimals));
            }
        }
    }

    fn columns(&mut self, picture: &Picture) {
        let pixels = (self.x(picture.to_s) - self.x(picture.from_s)).max(1.0) as usize;
        let (mut solid, mut washes) = (Vec::new(), Vec::new());
        for (span, ends) in stretches(picture, pixels) {
            let ([left, right], [top, low]) = (span.map(|s| self.x(s)), ends.map(|ms| self.y(ms)));
            let low = low.max(top + 2.0).min(self.area[3]);
            for (boxes, new) in [
                (&mut solid, [left, top, right, low]),
                (&mut washes, [left, low, right, self.area[3]]),
            ] {
                join(boxes, new);
            }
        }
        self.figures
            .extend([(Ink::Wash, Figure::Boxes(washes)), (Ink::Frames, Figure::Boxes(solid))]);
        for mark in &picture.hitches {
            let left = self.x(mark.at_s);
            let right = self.x(mark.end_s()).max(left + 2.0);
            let bar = [left, self.y(mark.frame_ms), right, self.area[3]];
            self.figures.push((Ink::Cause(mark.cause), Figure::Boxes(vec![bar])));
        }
    }

    fn each_frame(&mut self, picture: &Picture, close_up: &CloseUp) {
        let mut at_s = close_up.from_s;
        for ms in close_up.frames_us.iter().map(|&us| f64::from(us) / 1e3) {
            let (left, middle) = (self.x(at_s), at_s + ms / 2e3);
            at_s += ms / 1e3;
            let mark = picture.hitches.iter().find(|it| (it.at_s..it.end_s()).contains(&middle));
            let right = (self.x(at_s) - 1.0).max(left + 1.0);
            let bar = [left, self.y(ms).min(self.area[3] - 1.0), right, self.area[3]];
            let ink = mark.map_or(Ink::Frames, |mark| Ink::Cause(mark.cause));
            self.figures.push((ink, Figure::Boxes(vec![bar])));
        }
    }

    /// A dot on each hitch, and words on the chosen one and on the longest that have room.
    fn marks(&mut self, picture: &Picture, chosen: Option<usize>) {
        let mut places = picture.longest_first();
        places.sort_by_key(|&place| Some(place) != chosen);
        places.retain(|&place| self.shows(&picture.hitches[place]));
        let tip = |mark: &Mark| {
            let [left, right] = [mark.at_s, mark.end_s()].map(|at_s| self.x(at_s));
            [left.midpoint(right.max(left + 2.0)), self.y(mark.frame_ms)]
        };
        let tips: Vec<_> = places.iter().map(|&place| tip(&picture.hitches[place])).collect();
        let mut taken: Vec<[f32; 3]> = Vec::new();
        for (rank, (&place, &[x, y])) in places.iter().zip(&tips).enumerate() {
            let mark = &picture.hitches[place];
            self.figures.push((Ink::Cause(mark.cause), Figure::Dot([x, y])));
            let mut words = length(mark.length_ms) + if mark.is_a_run() { " in all" } else { "" };
            if rank == 0 && mark.cause != Cause::Unknown {
                let cause = named(&Mark { frame_ms: mark.length_ms, ..mark.clone() });
                words = format!("{words}, {}", cause.chars().take(60).collect::<String>());
            }
            let half = LETTER * words.chars().count() as f32 / 2.0;
            let (x, y) = (x.min(self.area[2] - half).max(self.area[0] + half), y - 13.0);
            let is_clear = |[left, right, at]: [f32; 3]| {
                right < x - half || left > x + half || (at - y).abs() > 13.0
            };
            // The bar of another hitch must not run through the words. The first label always stands.
            let others = tips.iter().enumerate().filter(|it| it.0 != rank && rank > 0);
            let mut longer = others.map(|(_, &[x, top])| [x - 4.0, x + 4.0, y.max(top + 1.0)]);
            if rank < MOST_LABELS && taken.iter().copied().all(is_clear) && longer.all(is_clear) {
                taken.push([x - half, x + half, y]);
                // The name of a shaded part gives way.
                self.figures.retain(|figure| match figure {
                    (Ink::Label, Figure::Text(Align::Middle, [at, height], why)) => {
                        (at - x).abs() > half + LETTER * why.len() as f32 / 2.0
                            || (height - y).abs() > 13.0
                    }
                    _ => true,
                });
                self.text(Ink::Strong, Align::Middle, [x, y], words);
            }
        }
    }

    fn lane(&mut self, picture: &Picture, lane: &Lane, top: f32) {
        let known = lane.values.iter().flatten();
        let (low, high) = known.fold((f64::MAX, f64::MIN), |(a, b), &it| (a.min(it), b.max(it)));
        // A wobble of a few percent must not fill the lane.
        let floor = low.min(high - high.abs() / 4.0).min(high - 1.0);
        let ([left, _, right, _], down) = (self.area, [top + 25.0, top + LANE - 1.0]);
        let y =
            |value: f64| down[1] - (down[1] - down[0]) * ((value - floor) / (high - floor)) as f32;
        let width = (picture.to_s - picture.from_s) / lane.values.len() as f64;
        let (first, last) = (self.view.span[0] - width, self.view.span[1] + width);
        let points = lane.values.iter().enumerate().filter_map(|(at, value)| {
            let at_s = picture.from_s + (at as f64 + 0.5) * width;
            (first..=last).contains(&at_s).then_some([self.x(at_s), y((*value)?)])
        });
        let curve = Figure::Line(points.collect());
        let base = Figure::Boxes(vec![[left, down[1], right, down[1] + 1.0]]);
        self.figures.extend([(Ink::Grid, base), (Ink::Lane, curve)]);
        if low <= high {
            let Lane { name, unit, .. } = lane;
            let words = one_line(&format!("{name}, {low:.0} to {high:.0} {unit}"));
            self.text(Ink::Label, Align::Start, [left, top + 14.0], words);
        }
    }
}

/// Widens the last box if the new one only continues it, which keeps an even game's HTML small.
#[expect(clippy::float_cmp, reason = "the places are whole numbers")]
fn join(boxes: &mut Vec<[f32; 4]>, new: [f32; 4]) {
    match boxes.last_mut() {
        Some(last) if [last[1], last[3]] == [new[1], new[3]] => last[2] = new[2],
        _ => boxes.push(new),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::picture::tests::two_hitches;
    use crate::report::{Plot, Report, Section, draw};

    fn words(drawing: &Drawing) -> Vec<&str> {
        let texts = drawing.figures.iter().filter_map(|figure| match figure {
            (Ink::Strong, Figure::Text(_, _, text)) => Some(&**text),
            _ => None,
        });
        texts.collect()
    }

    #[test]
    fn a_loading_screen_does_not_flatten_the_hitches_and_the_worst_is_named() {
        let picture = two_hitches();
        let drawing = Drawing::of(&picture, View::of([&picture]), None, [800.0, 300.0]);
        assert_eq!(drawing.view.top_ms.round() as i32, 62);
        assert_eq!(
            words(&drawing),
            [&format!("62 ms, {}", named(&picture.hitches[0])), "55 ms in all"]
        );
    }

    #[test]
    fn a_chosen_hitch_is_drawn_frame_by_frame() {
        let picture = two_hitches();
        let drawing = Drawing::of(&picture, View::of([&picture]), Some(1), [800.0, 300.0]);
        let bars = |ink| {
            let is_bar = |it: &&(Ink, Figure)| it.0 == ink && matches!(it.1, Figure::Boxes(_));
            drawing.figures.iter().filter(is_bar).count()
        };
        assert_eq!([bars(Ink::Frames), bars(Ink::Cause(Cause::Disk))], [60, 2]);
    }

    #[test]
    fn a_picture_from_a_damaged_file_is_drawn_with_every_place_a_number() {
        for json in [
            "{}",
            r#"{"from_s": 9, "to_s": -1e15, "longest_us": [0, 5], "shortest_us": [7]}"#,
            r#"{"to_s": 1e15, "longest_us": [1], "shortest_us": [1], "lanes": [{"values": [null]}, {}],
                "hitches": [{"at_s": -4, "length_ms": 1e9, "close_up": {}}]}"#,
        ] {
            let picture: Picture = serde_json::from_str(json).unwrap();
            let zoomed = Drawing::of(&picture, View::of([&picture]), Some(0), [10.0, 10.0]);
            let mut report = Report::default();
            report.add(Section::default().plot(Plot::of_game([(String::new(), picture)])));
            let drawn =
                [format!("{:?}", zoomed.figures), draw::html(&report), draw::terminal(&report, 40)];
            assert!(!drawn.concat().contains("NaN"), "{json}");
        }
    }

    #[test]
    fn in_a_terminal_frames_that_swing_do_not_look_like_even_ones() {
        let drawn = |pair: [i64; 2]| {
            let frames = pair.map(|us| us * 1_000).repeat(2_000);
            let plot =
                Plot::of_game([(String::new(), Picture::of(&frames, 0.0, Vec::new(), Vec::new()))]);
            let mut report = Report::default();
            report.add(Section::default().plot(plot));
            draw::terminal(&report, 80)
        };
        assert!(drawn([4_100, 14_200]).contains("▒ uneven"));
        assert!(!drawn([14_000, 14_200]).contains('▒'));
    }

    #[test]
    fn a_time_past_a_minute_reads_like_a_clock() {
        assert_eq!(
            [moment(5.04, 1), moment(59.97, 1), moment(725.0, 0)],
            ["5.0 s", "1:00.0", "12:05"]
        );
        assert_eq!([moment(3_599.96, 1), moment(36_033.0, 0)], ["1:00:00.0", "10:00:33"]);
    }
}

//! Histograms and timelines in block characters.

use std::fmt::Write as _;

use crate::base::duration::format_duration;
use crate::base::stats::Histogram;
use crate::game::picture::Picture;
use crate::report::picture::{View, length, moment, stretches};
use crate::report::{Events, Series, Shape};

const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

/// None for a chart, which a terminal cannot show.
pub fn draw(shape: &Shape, width: usize) -> Option<String> {
    match shape {
        Shape::Histograms(histograms) => Some(match &histograms.series[..] {
            [only] => bars(&only.data, width),
            several => strips(several, width),
        }),
        Shape::Game(series) => Some(games(series, width.saturating_sub(12).max(20))),
        Shape::Events(events) => Some(rows(events, width)),
        Shape::Chart(_) => None,
    }
}

fn bar(height: f64) -> char {
    BARS[(height.clamp(0.0, 1.0) * 7.0).round() as usize]
}

/// A line for each bin, from the first that has a frame to the last.
fn bars(histogram: &Histogram, width: usize) -> String {
    let decimals = 6_usize.saturating_sub(histogram.bin_width.max(1).ilog10() as usize).max(1);
    let bins = histogram.bins().skip_while(|bin| bin.1 == 0);
    let mut bars: Vec<(String, u64)> = bins
        .map(|(middle, count)| (format!("{:.decimals$} ms", middle as f64 / 1e6), count))
        .collect();
    bars.truncate(bars.iter().rposition(|bar| bar.1 > 0).map_or(0, |last| last + 1));
    bars.splice(..0, (histogram.below > 0).then(|| ("shorter".to_owned(), histogram.below)));
    bars.extend((histogram.above > 0).then(|| ("longer".to_owned(), histogram.above)));
    let tallest = bars.iter().map(|bar| bar.1).fold(1, u64::max);
    let mut text = String::new();
    for (label, count) in bars {
        let bar = "█".repeat((count * (width as u64 - 28)).div_ceil(tallest) as usize);
        text.extend([format!("  {label:>13} {count:>9}  {bar}").trim_end(), "\n"]);
    }
    text
}

/// A line for each series, with counts on a log scale and the frames off the axis at its sides.
fn strips(series: &[Series<Histogram>], width: usize) -> String {
    let bins = &series[0].data;
    let names = series.iter().map(|one| one.name.chars().count()).fold(15, usize::max);
    let together = bins.counts.len().div_ceil(width.saturating_sub(names + 17).max(1));
    let length = bins.counts.len().div_ceil(together);
    let [start, end] = [bins.start, bins.end()].map(|edge| format_duration(edge as f64));
    let mut text = format!("  {:names$}shorter {:length$} longer\n", "", "");
    for Series { name, data, .. } in series {
        let most = (data.total() as f64).ln_1p();
        let counts = data.counts.chunks(together).map(|counts| counts.iter().sum::<u64>());
        let strip: String = counts
            .map(|count| if count == 0 { '·' } else { bar((count as f64).ln_1p() / most) })
            .collect();
        let _ = writeln!(text, "  {name:names$} {:>6} {strip} {}", data.below, data.above);
    }
    let _ = writeln!(
        text,
        "{:indent$}{start}{end:>rest$}",
        "",
        indent = names + 10,
        rest = length.saturating_sub(start.chars().count())
    );
    text
}

/// Stands at the foot of a column whose frames swing, which would look flat otherwise.
const UNEVEN: char = '▒';
const HITCH: char = '▲';
const LEFT_OUT: char = '░';

/// Each column shows its longest frame. The axis under it marks the hitches and what is left out.
fn games(series: &[Series<Picture>], columns: usize) -> String {
    let view = View::of(series.iter().map(|one| &one.data));
    let rows = if series.len() == 1 { 3 } else { 2 };
    let mut text = String::new();
    for Series { name, data, .. } in series {
        if !name.is_empty() {
            let _ = writeln!(text, "  {name}");
        }
        text.push_str(&game(data, view, rows, columns));
    }
    let meanings = [(HITCH, "hitch"), (UNEVEN, "uneven"), (LEFT_OUT, "left out")];
    let used = meanings.iter().filter(|(mark, _)| text.contains(*mark));
    let key =
        used.fold("frame time".to_owned(), |key, (mark, name)| format!("{key}   {mark} {name}"));
    let [start, end] = view.span.map(|at_s| moment(at_s, 0));
    let room = columns.saturating_sub(start.len() + end.len());
    let key = if key.chars().count() + 2 <= room { &key } else { "" };
    let _ = writeln!(text, "{:10}{start}{key:^room$}{end}", "");
    text
}

fn game(
    picture: &Picture,
    View { span: [from, to], top_ms }: View,
    rows: usize,
    columns: usize,
) -> String {
    let column =
        |at_s: f64| (((at_s - from) / (to - from) * columns as f64) as usize).min(columns - 1);
    let (mut ends, mut axis) = (vec![[0.0, f64::MAX]; columns], vec!['─'; columns]);
    for ([start, end], [longest, shortest]) in stretches(picture, usize::MAX) {
        let at = column(start.midpoint(end));
        if picture.is_left_out(start) || picture.is_left_out(end) {
            axis[at] = LEFT_OUT;
        } else {
            ends[at] = [longest.max(ends[at][0]), shortest.min(ends[at][1])];
        }
    }
    picture.hitches.iter().for_each(|mark| axis[column(mark.at_s)] = HITCH);
    let mut text = String::new();
    for row in (0..rows).rev() {
        let cell = |at: usize| {
            let [longest, shortest] = ends[at];
            let is_hitch = axis[at.saturating_sub(1)..=at].contains(&HITCH);
            match longest / top_ms * rows as f64 - row as f64 {
                ..=0.0 => ' ',
                _ if row == 0 && longest > 1.5 * shortest && !is_hitch => UNEVEN,
                height => bar(height),
            }
        };
        let label = if row == rows - 1 { length(top_ms) } else { String::new() };
        let line = format!("  {label:>7} {}", (0..columns).map(cell).collect::<String>());
        text.extend([line.trim_end(), "\n"]);
    }
    let _ = writeln!(text, "{:10}{}", "", String::from_iter(axis));
    text
}

/// A line for each series. Each column shows its longest event.
fn rows(events: &Events, width: usize) -> String {
    const NAME: usize = 15;
    let (columns, longest) = (width.saturating_sub(NAME + 19).max(6), events.longest());
    let column = |at_s: f64| ((events.along(at_s) * columns as f64) as usize).min(columns - 1);
    let mut text = String::new();
    for series in &events.series {
        let mut worst = vec![0.0_f64; columns];
        for &[at_s, ms] in &series.data {
            for cell in &mut worst[column(at_s)..column(at_s + ms / 1e3).max(column(at_s) + 1)] {
                *cell = cell.max(ms);
            }
        }
        let cell = |&ms: &f64| if ms > 0.0 { bar(Events::height(ms, longest)) } else { '·' };
        let wide = textwrap::core::display_width;
        let mut name = series.name.clone();
        while wide(&name) > NAME {
            name.pop();
        }
        let (gap, line) = (NAME - wide(&name), worst.iter().map(cell).collect::<String>());
        let _ = writeln!(text, "  {name}{:gap$} {line} {}", "", Events::reach(series));
    }
    let end = format_duration(events.seconds * 1e9);
    let _ = writeln!(text, "  {:NAME$} 0{end:>rest$}", "", rest = columns - 1);
    text
}

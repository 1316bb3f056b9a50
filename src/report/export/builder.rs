//! What the exports of settings and code share: their heading, warnings and measured evidence.

use super::{Export, Target};
use crate::base::duration::format_duration;
use crate::base::text::one_line;
use crate::library::limiter::{Method, Placement};
use crate::library::time::Rate;
use crate::machine::advice::describe;
use crate::machine::measure::Pacing;
use crate::preset::file::{Preset, Settings};

const WIDTH: usize = 72;

/// An export in the making.
pub struct ExportBuilder<'a> {
    target: &'a Target,
    preset: &'a Preset,
    pub settings: &'a Settings,
    warnings: Vec<String>,
    notes: Vec<String>,
    evidence: Option<String>,
}

impl<'a> ExportBuilder<'a> {
    pub fn new(target: &'a Target, preset: &'a Preset) -> Self {
        let settings = &preset.settings;
        let mut builder = Self {
            target,
            preset,
            settings,
            warnings: Vec::new(),
            notes: Vec::new(),
            evidence: None,
        };
        let advice = preset.recommendation().and_then(|advice| advice.display.as_ref());
        if let Some(step) = preset.game.as_ref().map(|game| &game.next_step) {
            if step.cap != Some(settings.fps) {
                let advised = step.cap.map_or("no cap".to_owned(), |cap| format!("{cap} fps"));
                builder.warn(format!(
                    "This export caps at {} fps, but the game's result advises {advised}.",
                    settings.fps
                ));
            }
        } else if let Some(advice) = advice.filter(|advice| advice.cap_fps != settings.fps) {
            builder.warn(format!(
                "This export caps at {} fps, as the preset's settings say. The benchmark \
                 advised {} fps for that display.",
                settings.fps, advice.cap_fps
            ));
        }
        builder
    }

    /// For a target with a limiter of its own, to which `nearest` is the most like, if any is.
    pub fn with_own_limiter(
        target: &'a Target,
        preset: &'a Preset,
        nearest: Option<Method>,
    ) -> Self {
        let mut builder = Self::new(target, preset);
        let (title, limiter) = (target.title, &preset.settings.limiter);
        if nearest.filter(|&method| method != Method::Hybrid).map(Method::id)
            != Some(&limiter.method)
        {
            let margin = limiter
                .margin_us
                .filter(|&margin| margin > 0.0)
                .map(|margin| format!(" or the spin margin of {}", format_duration(margin * 1e3)));
            builder.note(format!(
                "{title} has its own limiter, so it cannot use the method `{}`{}. To choose the \
                 method, use one of the code exports.",
                inert(&limiter.method),
                margin.unwrap_or_default()
            ));
        }
        builder.evidence = Some(match nearest {
            Some(method) => format!(
                "Of Tickscope's methods, `{method}` is the most like {title}'s limiter. {}",
                builder.measured(method)
            ),
            None => format!(
                "No method of Tickscope's is known to work like {title}'s limiter, so there are no \
                 figures for it."
            ),
        });
        builder
    }

    /// Quotes the figures of the method that the exported code uses.
    pub fn quote(&mut self, method: Method) {
        self.evidence = Some(self.measured(method));
    }

    /// What was measured of `method`, at the rate that the cap was advised from.
    fn measured(&self, method: Method) -> String {
        let advice =
            self.preset.recommendation().filter(|advice| advice.cap() == self.settings.fps);
        let fps = advice.map_or(self.settings.fps, |advice| advice.target_fps);
        let run = self.preset.measurements.as_ref();
        let rows = run.into_iter().flat_map(|run| {
            run.loads(fps).into_iter().filter_map(move |load| run.row(method.id(), fps, load))
        });
        let figures: Vec<_> = rows.map(figures).collect();
        let machine = self
            .preset
            .host
            .as_ref()
            .map(|host| format!(" on {}", inert(&describe::headline(host))));
        let partial = if run.is_some_and(|run| run.partial) { ", in a partial run" } else { "" };
        if figures.is_empty() {
            return format!("`{method}` was not measured at {fps} fps.");
        }
        format!(
            "`{method}` was measured at {fps} fps{}{partial}, with no GPU involved. {}",
            machine.unwrap_or_default(),
            figures.join(" ")
        )
    }

    /// Says how the target's limiter differs from the method that was quoted.
    pub fn qualify(&mut self, difference: &str) {
        self.evidence.iter_mut().for_each(|evidence| evidence.extend([" ", difference]));
    }

    pub fn placement(&self) -> Placement {
        self.preset.placement()
    }

    pub fn warn(&mut self, warning: impl Into<String>) {
        self.warnings.push(warning.into());
    }

    pub fn note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }

    pub fn vrr(&self) -> bool {
        self.settings.display().vrr
    }

    /// Whether vsync should be on, if the run advised on it for this cap.
    pub fn vsync(&self) -> Option<bool> {
        self.preset.vsync_at(self.settings.fps)
    }

    /// The cap for a target that takes whole numbers. It is rounded down where rounding up could
    /// leave a VRR display's range.
    pub fn whole_cap(&mut self) -> u64 {
        let fps = self.settings.fps;
        let highest = self.settings.display().highest_cap();
        let has_room = highest.is_some_and(|highest| fps.as_f64().round() <= highest.as_f64());
        self.whole("frame cap", fps, if self.vrr() && !has_room { f64::floor } else { f64::round })
    }

    pub fn whole_logic_rate(&mut self) -> u64 {
        self.whole("logic rate", self.settings.timestep.logic_hz, f64::round)
    }

    fn whole(&mut self, what: &str, rate: Rate, round: fn(f64) -> f64) -> u64 {
        // Zero would mean no cap at all.
        let whole = (round(rate.as_f64()) as u64).max(1);
        if rate.fraction() != (whole, 1) {
            let title = self.target.title;
            self.warn(format!(
                "{title} takes only a whole number as its {what}, so {rate} became {whole}."
            ));
        }
        whole
    }

    /// Warns unless the preset's timestep mode is among the `expressible` ones.
    pub fn check_mode(&mut self, expressible: &[&str]) {
        let timestep = &self.settings.timestep;
        if !expressible.contains(&timestep.mode.as_str()) {
            self.warn(format!(
                "This export cannot set the timestep `{}`. It sets fixed steps at the preset's \
                 logic rate instead.",
                inert(&timestep.mode)
            ));
        }
        if let Some(filter) = timestep.filter.as_ref().filter(|filter| *filter != "none") {
            self.warn(format!(
                "This export leaves out the filter `{}`, which smooths frame times.",
                inert(filter)
            ));
        }
    }

    pub fn interpolates(&self) -> bool {
        self.settings.timestep.mode == "interpolated"
    }

    /// The export, as `body` between a heading and the remarks, whose lines start with `comment`.
    pub fn finish(self, comment: &str, body: &str) -> Export {
        let name = Some(inert(&self.preset.name)).filter(|name| !name.trim().is_empty());
        let from = name.map(|name| format!(", from the preset \"{name}\"")).unwrap_or_default();
        let lead = format!("{comment} ");
        let options = textwrap::Options::new(WIDTH)
            .initial_indent(&lead)
            .subsequent_indent(&lead)
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        let (cap, place) = (self.settings.fps, self.target.place);
        let heading = format!("Written by Tickscope for a cap of {cap} fps{from}. {place}");
        let warnings = self.warnings.iter().map(|warning| format!("Warning: {warning}"));
        let remarks = warnings.chain(self.notes.iter().chain(&self.evidence).cloned());
        let mut parts = vec![textwrap::fill(&heading, &options), body.trim_end().to_owned()];
        parts.extend(remarks.map(|remark| textwrap::fill(&remark, &options)));
        self.bare(parts.join("\n\n") + "\n")
    }

    /// The export, for a target that has no comments.
    pub fn bare(self, text: String) -> Export {
        Export { text, warnings: self.warnings, notes: self.notes, evidence: self.evidence }
    }
}

fn figures(row: &Pacing) -> String {
    let condition = match row.load_threads {
        0 => "Idle".to_owned(),
        _ => format!("With {}", row.condition()),
    };
    format!(
        "{condition}: {:.2} fps, median error {}, p99 {}{}, {:.1}% of a core.",
        row.achieved_fps,
        format_duration(row.error_us.p50 * 1e3),
        format_duration(row.error_us.p99 * 1e3),
        if row.error_us.p99_thin { " (few frames)" } else { "" },
        row.cpu_percent
    )
}

/// A preset's text, short and unable to end, continue or nest in a comment of any target.
pub fn inert(text: &str) -> String {
    let cut = text.char_indices().nth(120).map(|(end, _)| format!("{}...", &text[..end]));
    let short = one_line(cut.as_deref().unwrap_or(text));
    let plain = short.replace('\\', "/").replace('{', "(").replace('}', ")").replace('"', "'");
    plain.replace("*/", "* /").replace("/*", "/ *").replace("?/", "? /")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::display::Display;

    #[test]
    fn a_whole_cap_is_rounded_down_only_at_the_top_of_a_variable_displays_range() {
        for (fps, hz, cap) in [("59.94", 144, 60), ("59.94", 60, 59), ("138.9", 144, 138)] {
            let mut settings = Settings { fps: fps.parse().unwrap(), ..Settings::default() };
            settings.set_display(Display::variable(Rate::whole(hz)));
            let preset = Preset::new("", settings);
            assert_eq!(ExportBuilder::new(Target::SUMMARY, &preset).whole_cap(), cap, "{fps}");
        }
    }
}

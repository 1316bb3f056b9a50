//! A finding: its kind, its figures, and the words that are made from those figures.

mod kinds;

pub use kinds::{Kind, Severity};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::base::Extra;
use crate::base::duration::format_duration;

/// Something about a machine or a game that its owner should know.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    pub id: String,
    /// What it is, in a few words.
    #[serde(default)]
    pub title: String,
    /// `note`, `warning` or `problem`.
    #[serde(default)]
    severity: String,
    /// The evidence, then the cause.
    pub message: String,
    /// The next step.
    #[serde(default)]
    pub advice: String,
    /// The values that the message and the advice quote. A key's suffix is its unit.
    #[serde(default, skip_serializing_if = "Extra::is_empty")]
    pub figures: Extra,
    /// For `periodic-stutter`, the time from one hitch to the next.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub period_s: Option<f64>,
    #[serde(flatten)]
    pub extra: Extra,
}

impl Finding {
    /// `figures` is a JSON object. In the texts, `{key}` stands for the figure with that key,
    /// written in the way that suits its suffix: `{late_us}` may become `1.2 ms`, and
    /// `{load_percent}` may become `40%`. A rate is written without its unit. A figure that is
    /// null is written as `unknown`, and is not stored.
    ///
    /// # Panics
    /// In every build, if a text names a key that `figures` lacks. So the texts must be our own:
    /// a name or any other text from outside goes in as a figure.
    pub fn of(kind: Kind, figures: Value, message: &str, advice: &str) -> Self {
        let (severity, title) = kind.describe();
        let mut figures = if let Value::Object(figures) = figures { figures } else { Extra::new() };
        let (message, advice) = (fill(message, &figures), fill(advice, &figures));
        figures.retain(|_, figure| !figure.is_null());
        Self {
            id: kind.id().to_owned(),
            title: title.to_owned(),
            severity: <&str>::from(severity).to_owned(),
            message,
            advice,
            figures,
            period_s: None,
            extra: Extra::new(),
        }
    }

    /// For a finding whose figures make it more or less serious than its kind usually is.
    pub fn with_severity(self, severity: Severity) -> Self {
        Self { severity: <&str>::from(severity).to_owned(), ..self }
    }

    /// A severity that this release does not know counts as a warning.
    pub fn severity(&self) -> Severity {
        self.severity.parse().unwrap_or(Severity::Warning)
    }

    pub fn is(&self, kind: Kind) -> bool {
        self.id == kind.id()
    }

    /// Gives a title and a severity to a stored finding that has none.
    pub fn complete(&mut self) {
        let known = self.id.parse().map(Kind::describe);
        let (severity, title) = known.unwrap_or((Severity::Warning, &self.id));
        if self.title.is_empty() {
            title.clone_into(&mut self.title);
        }
        if self.severity.is_empty() {
            <&str>::from(severity).clone_into(&mut self.severity);
        }
    }
}

fn fill(template: &str, figures: &Extra) -> String {
    let mut parts = template.split('{');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (key, rest) = part.split_once('}').unwrap_or(("", part));
        assert!(figures.contains_key(key), "no figure `{key}` for: {template}");
        text.push_str(&written(key, &figures[key]));
        text.push_str(rest);
    }
    text
}

fn written(key: &str, figure: &Value) -> String {
    if figure.is_null() {
        return "unknown".to_owned();
    }
    let Some(number) = figure.as_f64() else {
        return figure.as_str().map_or_else(|| figure.to_string(), str::to_owned);
    };
    let rounded = |steps: f64| (number * steps).round() / steps;
    match key.rsplit('_').next() {
        Some("ns") => format_duration(number),
        Some("us") => format_duration(number * 1e3),
        Some("ms") => format_duration(number * 1e6),
        Some("s") => format_duration(number * 1e9),
        Some("percent") => format!("{}%", rounded(10.0)),
        _ => rounded(100.0).to_string(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_words_are_made_from_the_figures() {
        let figures =
            json!({"name": "{odd}", "late_us": 1_250, "load_percent": 40.04, "at_fps": 59.9401});
        let found = Finding::of(
            Kind::OtherLoad,
            figures,
            "{name}: {late_us}, {load_percent}.",
            "{at_fps} fps",
        );
        assert_eq!((&*found.message, &*found.advice), ("{odd}: 1.25 ms, 40%.", "59.94 fps"));
        assert_eq!((&*found.id, &found.figures["late_us"]), ("other-load", &json!(1_250)));
    }

    #[test]
    #[should_panic = "no figure `late_ms`"]
    fn a_wrong_key_is_caught() {
        Finding::of(Kind::OtherLoad, json!({"late_us": 1}), "", "{late_ms}");
    }

    #[test]
    fn a_figure_that_could_not_be_worked_out_is_no_wrong_key() {
        let found = Finding::of(Kind::OtherLoad, json!({"load": f64::NAN}), "It is {load}.", "");
        assert_eq!((&*found.message, found.figures.len()), ("It is unknown.", 0));
    }

    #[test]
    fn a_stored_finding_gets_the_title_and_severity_of_its_kind() {
        let completed = |id: &str| {
            let mut found: Finding =
                serde_json::from_value(json!({"id": id, "message": ""})).unwrap();
            found.complete();
            (found.severity(), found.title)
        };
        for healthy in ["app-nap", "timer-throttling"] {
            assert_eq!(completed(healthy).0, Severity::Note);
        }
        assert_eq!(completed("on-battery").1, "The machine runs on its battery");
        assert_eq!(completed("from-later"), (Severity::Warning, "from-later".to_owned()));
    }
}

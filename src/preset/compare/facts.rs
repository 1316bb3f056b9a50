//! Machines and settings, lined up by label.

use serde::Serialize;
use serde_json::Value;

use super::{Contents, Entry};

/// One property, on each side.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Fact {
    pub label: String,
    pub values: Vec<Option<String>>,
    /// Whether the sides that could say it do not all say the same.
    pub differs: bool,
}

impl Fact {
    /// Whether two sides or more say it.
    pub fn is_shared(&self) -> bool {
        self.values.iter().flatten().count() > 1
    }
}

type Rows = Vec<(String, String)>;

pub fn host(files: &[&Entry]) -> Vec<Fact> {
    let rows = |file: &Entry| match &file.contents {
        Contents::Preset(preset) => {
            preset.host.as_ref().map(crate::machine::advice::describe::host).unwrap_or_default()
        }
        Contents::Capture(capture) => capture.system.clone(),
    };
    lined_up(files, |file| {
        rows(file).into_iter().map(|(label, value)| (label.to_owned(), value)).collect()
    })
}

/// Settings go by their keys in the file, so that those of a later release are compared too.
pub fn settings(files: &[&Entry]) -> Vec<Fact> {
    lined_up(files, |file| {
        let mut rows = Vec::new();
        if let Some(Ok(settings)) = file.preset().map(|p| serde_json::to_value(&p.settings)) {
            flatten("", &settings, &mut rows);
        }
        rows
    })
}

fn flatten(path: &str, value: &Value, rows: &mut Rows) {
    let text = match value {
        Value::Object(fields) => {
            let dot = if path.is_empty() { "" } else { "." };
            return fields
                .iter()
                .for_each(|(key, field)| flatten(&format!("{path}{dot}{key}"), field, rows));
        }
        Value::String(text) => text.clone(),
        other => other.as_f64().map_or_else(|| other.to_string(), |number| number.to_string()),
    };
    rows.push((path.to_owned(), text));
}

fn lined_up(files: &[&Entry], rows_of: impl Fn(&Entry) -> Rows) -> Vec<Fact> {
    let mut facts: Vec<Fact> = Vec::new();
    let mut places = std::collections::HashMap::new();
    // A preset that says anything says all it knows, so there a gap is a difference. A log is terse.
    let mut thorough = Vec::new();
    for (side, file) in files.iter().enumerate() {
        let rows = rows_of(file);
        thorough.push(file.preset().is_some() && !rows.is_empty());
        for (label, value) in rows {
            let at = *places.entry(label.clone()).or_insert_with(|| {
                facts.push(Fact { label, values: vec![None; files.len()], differs: false });
                facts.len() - 1
            });
            facts[at].values[side] = Some(value);
        }
    }
    for fact in &mut facts {
        let sides = || fact.values.iter().zip(&thorough);
        let by_a_preset = sides().any(|(value, &thorough)| thorough && value.is_some());
        let said =
            sides().filter(|&(value, &thorough)| value.is_some() || (thorough && by_a_preset));
        fact.differs =
            said.map(|side| side.0).collect::<Vec<_>>().array_windows().any(|[a, b]| a != b);
    }
    facts
}

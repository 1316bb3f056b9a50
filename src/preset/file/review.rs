//! What a well-formed preset may still have wrong. None of it stops the file from opening.

use super::Preset;
use super::error::excerpt;
use crate::base::text;
use crate::library::limiter::{Method, Placement};
use crate::library::time::Spin;
use crate::machine::ranking::Goal;
use crate::model::timestep::{Filter, Mode};

/// Puts known names into their usual spelling, and returns a warning for each unknown name and for
/// rows that contradict themselves.
pub fn doubts(preset: &mut Preset) -> Vec<String> {
    let settings = &mut preset.settings;
    let names: [(&str, Option<&mut String>, &[&str]); 6] = [
        ("placement", settings.placement.as_mut(), Placement::IDS),
        ("limiter.method", Some(&mut settings.limiter.method), Method::IDS),
        ("limiter.spin", settings.limiter.spin.as_mut(), Spin::IDS),
        ("timestep.mode", Some(&mut settings.timestep.mode), Mode::IDS),
        ("timestep.filter", settings.timestep.filter.as_mut(), Filter::IDS),
        ("goal", settings.goal.as_mut(), Goal::IDS),
    ];
    let mut doubts = Vec::new();
    for (field, name, known) in names {
        let Some(name) = name else { continue };
        let usual = name.trim().to_lowercase().replace([' ', '_'], "-");
        if known.contains(&usual.as_str()) {
            *name = usual;
        } else {
            let kind = field.rsplit('.').next().unwrap_or(field);
            doubts
                .push(format!("settings.{field}: {}", text::unknown(kind, &excerpt(name), known)));
        }
    }
    let rows = preset.measurements.iter().flat_map(|run| &run.pacing);
    let mut counts = rows.map(|row| (row.frames, row.intervals_ns.len() as u64)).enumerate();
    if let Some((row, (frames, held))) = counts.find(|(_, (n, held))| *held > 0 && n != held) {
        doubts.push(format!(
            "measurements.pacing[{row}]: it counts {frames} frames but holds {held} intervals, so \
             its figures and its plots may disagree"
        ));
    }
    doubts
}

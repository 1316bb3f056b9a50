//! `tickscope presets`.

use serde_json::json;

use super::args::open_preset;
use super::output;
use crate::preset::file::{self, Preset, Saved, Store};
use crate::report::{Report, Section, Tone};

const EXAMPLES: &str = "\
Examples:
  tickscope presets                            list the shipped and saved presets
  tickscope presets save mine.json --as tower  save a file's preset under a name
  tickscope presets rename tower desk
  tickscope presets delete desk

Saved presets are in the user's config folder, or in TICKSCOPE_CONFIG_DIR.";

/// List, save, rename and delete presets
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
pub struct Args {
    /// Print the list as JSON
    #[arg(long)]
    json: bool,
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Save a preset under a name, which you can then use instead of its file
    #[command(
        after_help = "Example:\n  tickscope bench --json | tickscope presets save - --as tower"
    )]
    Save {
        /// A preset's name or file, or - for standard input
        #[arg(value_name = "NAME|FILE")]
        preset: String,
        /// The name to give it, in place of its own
        #[arg(long = "as", value_name = "NAME")]
        name: Option<String>,
        /// Replace a saved preset of that name
        #[arg(long)]
        replace: bool,
    },
    /// Give a saved preset another name
    #[command(after_help = "Example:\n  tickscope presets rename tower desk")]
    Rename {
        /// The preset's current name
        name: String,
        /// A name that no other preset has
        new_name: String,
    },
    /// Delete a saved preset
    #[command(after_help = "Example:\n  tickscope presets delete desk")]
    Delete {
        /// The preset's name
        name: String,
    },
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let Some(action) = &args.action else { return list(args.json) };
    let store = Store::user()?;
    match action {
        Action::Save { preset, name, replace } => {
            let opened = open_preset(preset)?;
            let name = name.as_ref().unwrap_or(&opened.preset.name).trim().to_owned();
            let preset = Preset { name, ..opened.preset };
            let path = if *replace { store.replace(&preset) } else { store.save(&preset) }?;
            output::note(&format!("saved `{}` as {}", preset.name, path.display()));
        }
        Action::Rename { name, new_name } => {
            store.rename(name, new_name)?;
            output::note(&format!("renamed `{name}` to `{new_name}`"));
        }
        Action::Delete { name } => {
            store.delete(name)?;
            output::note(&format!("deleted `{name}`"));
        }
    }
    Ok(())
}

/// The saved presets that open, each under the name that opens it. The others get a warning.
fn saved() -> Vec<Preset> {
    let files = Store::user().and_then(|store| store.list());
    let files = files.inspect_err(|error| output::warn(&error.to_string())).unwrap_or_default();
    let readable = |Saved { name, preset }| match preset {
        Ok(preset) => Some(Preset { name, ..preset }),
        Err(error) => {
            output::warn(&error.to_string());
            None
        }
    };
    files.into_iter().filter_map(readable).collect()
}

fn list(as_json: bool) -> anyhow::Result<()> {
    let (shipped, saved) = (file::shipped(), saved());
    if as_json {
        let entries = |presets: &[Preset]| -> Vec<_> {
            let entry = |preset: &Preset| {
                let (name, notes, settings) = (&preset.name, &preset.notes, &preset.settings);
                json!({ "name": name, "notes": notes, "settings": settings })
            };
            presets.iter().map(entry).collect()
        };
        let lists = json!({ "shipped": entries(&shipped), "saved": entries(&saved) });
        return output::print(&file::to_json(&lists));
    }
    let mut report = Report::default();
    for (heading, presets) in [("Shipped", &shipped), ("Saved", &saved)] {
        let mut facts = Vec::new();
        for preset in presets {
            facts.push((preset.name.as_str(), preset.headline()));
            let first_line = preset.notes.lines().find(|line| !line.trim().is_empty());
            facts.extend(first_line.map(|line| ("", line.chars().take(200).collect())));
        }
        let none = presets
            .is_empty()
            .then_some("None yet. To save one, run `tickscope presets save FILE --as NAME`.");
        report.add(Section::new(heading).facts(facts).say(Tone::Plain, none));
    }
    output::report(&report)
}

//! Controls, each with an accessible name. Those that edit a value return whether it changed.

use std::ops::RangeInclusive;

use eframe::egui::{
    Align, Button, Color32, ComboBox, Frame, Key, Layout, Margin, Response, RichText, Slider,
    SliderClamping, TextEdit, Ui, vec2,
};

use super::text::term;
use crate::library::limiter::{Method, Placement};
use crate::library::time::{MILLISECOND, Nanos, Rate};
use crate::ui::gui::theme::{CONTROL_HEIGHT, GAP, RADIUS, SMALL, palette};

/// The one main button of a page.
pub fn primary(ui: &mut Ui, text: &str) -> Response {
    let label = RichText::new(text).color(Color32::WHITE);
    ui.add(Button::new(label).fill(palette(ui).accent).min_size(vec2(96.0, CONTROL_HEIGHT)))
}

/// A button that goes ahead, beside one that drops what is `pending`. Returns whether to go ahead.
pub fn confirm<T>(ui: &mut Ui, verb: &str, pending: &mut Option<T>) -> bool {
    let buttons = ui.horizontal(|ui| (ui.button(verb).clicked(), ui.button("Cancel").clicked()));
    if buttons.inner.1 || ui.input(|input| input.key_pressed(Key::Escape)) {
        *pending = None;
    }
    buttons.inner.0
}

/// A control under its name.
pub fn field<R>(ui: &mut Ui, name: &str, tip: &str, control: impl FnOnce(&mut Ui) -> R) -> R {
    let inner = ui.vertical(|ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        term(ui, name, tip);
        ui.push_id(name, control).inner
    });
    inner.inner
}

/// A text field that fills the width.
pub fn padded(edit: TextEdit<'_>) -> TextEdit<'_> {
    edit.desired_width(f32::INFINITY).margin(Margin::symmetric(GAP as i8, 6))
}

/// A few choices side by side, as `(value, label, tip)`, filling the width.
pub fn segmented<T: PartialEq + Copy>(
    ui: &mut Ui,
    value: &mut T,
    options: &[(T, &str, &str)],
) -> bool {
    let before = *value;
    Frame::new().fill(palette(ui).control).corner_radius(RADIUS).show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.spacing_mut().button_padding.x = 2.0;
        let size = vec2(ui.available_width() / options.len() as f32, CONTROL_HEIGHT);
        ui.horizontal(|ui| {
            for &(option, label, tip) in options {
                if ui
                    .add_sized(size, Button::selectable(*value == option, label))
                    .on_hover_text(tip)
                    .clicked()
                {
                    *value = option;
                }
            }
        });
    });
    *value != before
}

/// One of many choices, as `(value, label, tip)`, in a drop-down list that fills the width.
pub fn choice<T: PartialEq + Clone>(
    ui: &mut Ui,
    name: &str,
    value: &mut T,
    options: &[(T, &str, &str)],
) -> bool {
    let current = options.iter().find(|option| option.0 == *value);
    let mut changed = false;
    let list = ComboBox::from_id_salt(name).width(ui.available_width()).truncate();
    let list = list.selected_text(current.map_or("", |option| option.1)).show_ui(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().interact_size.y = 24.0;
        for (option, label, tip) in options {
            let row = ui.selectable_value(value, option.clone(), *label);
            changed |= if tip.is_empty() { row } else { row.on_hover_text(*tip) }.changed();
        }
    });
    let response = list.response.accessible_name(name);
    if let Some((_, _, tip)) = current.filter(|option| !option.2.is_empty()) {
        response.on_hover_text(*tip);
    }
    changed
}

/// One of `methods`, each with its description.
pub fn method_choice(ui: &mut Ui, name: &str, value: &mut Method, methods: &[Method]) -> bool {
    let others = Some(*value).filter(|value| !methods.contains(value));
    let options: Vec<_> = methods
        .iter()
        .copied()
        .chain(others)
        .map(|method| (method, method.id(), method.summary()))
        .collect();
    choice(ui, name, value, &options)
}

/// The three places for the wait, under their name.
pub fn placement_field(ui: &mut Ui, value: &mut Placement) -> bool {
    const NAME: &str = "Place of the wait";
    let tip = "Where in a frame the loop waits. It decides how evenly frames are presented, and how \
               old their input is.";
    let options: Vec<_> =
        Placement::ALL.iter().map(|&one| (one, one.id(), one.summary())).collect();
    field(ui, NAME, tip, |ui| choice(ui, NAME, value, &options))
}

/// A value that is typed. It is taken when the field is left or Enter is pressed; until then, text
/// that does not parse is explained under it.
pub fn parsed_field<T: PartialEq>(
    ui: &mut Ui,
    name: &str,
    value: &mut T,
    show: impl Fn(&T) -> String,
    parse: impl Fn(&str) -> Result<T, String>,
    after: impl FnOnce(&mut Ui, &mut T) -> bool,
) -> bool {
    let id = ui.make_persistent_id(name);
    let mut text = ui.data(|data| data.get_temp::<String>(id)).unwrap_or_else(|| show(value));
    let mut changed = false;
    let row = ui.allocate_ui_with_layout(
        vec2(ui.available_width(), CONTROL_HEIGHT),
        Layout::right_to_left(Align::Center),
        |ui| {
            ui.spacing_mut().item_spacing.x = GAP / 2.0;
            changed = after(ui, value);
            let edit = TextEdit::singleline(&mut text)
                .id(id)
                .char_limit(40)
                .margin(Margin::symmetric(GAP as i8, 6));
            ui.add(edit.desired_width(ui.available_width())).accessible_name(name)
        },
    );
    let edit = row.inner;
    match parse(&text) {
        Err(message) if !changed => {
            ui.label(RichText::new(message).size(SMALL).color(palette(ui).bad));
        }
        Ok(parsed) if edit.lost_focus() && !changed && parsed != *value => {
            (*value, changed) = (parsed, true);
        }
        _ => {}
    }
    // Text that is wrong stays, with its explanation, until it is mended or the value is set.
    if !changed && (edit.has_focus() || parse(&text).is_err()) {
        ui.data_mut(|data| data.insert_temp(id, text));
    } else {
        ui.data_mut(|data| data.remove::<String>(id));
    }
    changed
}

const USUAL_RATES: [&str; 12] =
    ["24", "30", "50", "59.94", "60", "72", "90", "120", "144", "165", "240", "360"];

/// A rate that is typed, or picked from the usual ones.
pub fn rate_field(ui: &mut Ui, name: &str, value: &mut Rate) -> bool {
    let mut edited = Some(*value);
    let changed = optional_rate_field(ui, name, &mut edited) && edited.is_some();
    *value = edited.unwrap_or(*value);
    changed
}

/// A field for a rate that may be left empty.
pub fn optional_rate_field(ui: &mut Ui, name: &str, value: &mut Option<Rate>) -> bool {
    let show = |rate: &Option<Rate>| rate.map(|rate| rate.to_string()).unwrap_or_default();
    let parse = |text: &str| {
        let typed = Some(text).filter(|text| !text.trim().is_empty());
        typed.map(str::parse::<Rate>).transpose().map_err(|error| error.to_string())
    };
    parsed_field(ui, name, value, show, parse, |ui, value| {
        let before = *value;
        let list = ComboBox::from_id_salt("usual").width(0.0).selected_text("").show_ui(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for rate in USUAL_RATES.iter().filter_map(|text| text.parse::<Rate>().ok()) {
                ui.selectable_value(value, Some(rate), rate.to_string());
            }
        });
        list.response
            .accessible_name(format!("{name}: common rates"))
            .on_hover_text("Common rates");
        *value != before
    })
}

/// A slider that fills the width, with its value beside it.
pub fn slider(
    ui: &mut Ui,
    name: &str,
    value: &mut f64,
    range: RangeInclusive<f64>,
    unit: &str,
) -> bool {
    let changed = ui.scope(|ui| {
        ui.spacing_mut().interact_size = vec2(68.0, 22.0);
        ui.spacing_mut().button_padding = vec2(4.0, 2.0);
        ui.spacing_mut().slider_width = ui.available_width() - 68.0 - GAP;
        let slider =
            Slider::new(value, range).suffix(format!(" {unit}")).fixed_decimals(1).step_by(0.1);
        ui.add(slider.clamping(SliderClamping::Edits)).accessible_name(name).changed()
    });
    changed.inner
}

/// A slider of milliseconds from zero to `most`.
pub fn duration_slider(ui: &mut Ui, name: &str, value: &mut Nanos, most: Nanos) -> bool {
    let in_ms = |time: Nanos| time as f64 / MILLISECOND as f64;
    let mut ms = in_ms(*value);
    let changed = slider(ui, name, &mut ms, 0.0..=in_ms(most), "ms");
    if changed {
        *value = (ms * MILLISECOND as f64).round() as Nanos;
    }
    changed
}

//! The keys that work on every page, and the sheet that lists all keys.

use eframe::egui::{Context, Frame, Id, Key, KeyboardShortcut, Modal, Modifiers};

use super::theme::SECTION;
use super::widgets::{facts, heading};

pub const OPEN: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::O);
pub const SAVE: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::S);
pub const RUN: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::B);
pub const QUIT: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::Q);
pub const HELP: KeyboardShortcut = KeyboardShortcut::new(Modifiers::NONE, Key::F1);

/// The shortcut of the page at this place in the bar.
pub fn page(index: usize) -> KeyboardShortcut {
    KeyboardShortcut::new(
        Modifiers::COMMAND,
        [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6][index],
    )
}

pub fn pressed(ctx: &Context, shortcut: KeyboardShortcut) -> bool {
    ctx.input_mut(|input| input.consume_shortcut(&shortcut))
}

/// Whether a bare key was pressed. While a control has the focus, the key is that control's.
pub fn bare(ctx: &Context, key: Key) -> bool {
    ctx.memory(|memory| memory.focused().is_none() && memory.top_modal_layer().is_none())
        && ctx.input_mut(|input| input.consume_key(Modifiers::NONE, key))
}

/// A tooltip with its shortcut after it.
pub fn tip(ctx: &Context, text: &str, shortcut: KeyboardShortcut) -> String {
    format!("{text} ({})", ctx.format_shortcut(&shortcut))
}

/// Draws the sheet. Returns whether it stays open.
pub fn sheet(ctx: &Context) -> bool {
    let name = |shortcut: KeyboardShortcut| ctx.format_shortcut(&shortcut);
    let with_command = |key: Key| name(KeyboardShortcut::new(Modifiers::COMMAND, key));
    let rows = [
        (format!("{} to 6", name(page(0))), "Go to a page"),
        (name(RUN), "Run the benchmark, or stop it"),
        (name(OPEN), "Open presets and captures"),
        (with_command(Key::V), "Open a preset from the clipboard"),
        (name(SAVE), "Save the preset that you see"),
        ("Space".to_owned(), "Pause or resume a preview"),
        ("S".to_owned(), "Slow motion"),
        ("R".to_owned(), "Reset a preview"),
        ("N, H".to_owned(), "On Motion: show the next frame (N), add a hitch (H)"),
        ("Tab, arrows, Enter".to_owned(), "Move between controls, and use them"),
        ("Page Up, Page Down".to_owned(), "Scroll"),
        ("Esc".to_owned(), "Leave a control, or close a dialog"),
        (format!("{}, {}", with_command(Key::Plus), with_command(Key::Minus)), "Zoom"),
        (name(QUIT), "Quit"),
    ];
    let frame = Frame::popup(&ctx.global_style()).inner_margin(SECTION);
    let modal = Modal::new(Id::unique("shortcuts")).frame(frame).show(ctx, |ui| {
        ui.set_width(440.0);
        heading(ui, "Keyboard");
        facts(ui, 160.0, &rows.map(|(keys, action)| (keys, action.to_owned())));
        ui.button("Close").clicked()
    });
    !modal.inner && !modal.should_close()
}

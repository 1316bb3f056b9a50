//! Every colour, size and gap, named by its role.

use eframe::egui::epaint::FontColorTransferFunction;
use eframe::egui::{
    self, Color32, Context, CornerRadius, FontId, Shadow, Stroke, TextStyle, Theme, Ui, Visuals,
    vec2,
};

use crate::game::causes::Cause;
use crate::report::picture::Ink;
use crate::report::{Tone, method_colour};

/// Between things that belong together.
pub const GAP: f32 = 8.0;
/// Inside a card, and between cards.
pub const PAD: f32 = 12.0;
/// Between sections.
pub const SECTION: f32 = 24.0;
pub const CONTROL_HEIGHT: f32 = 28.0;
pub const RADIUS: u8 = 6;
/// The column of controls at the left of a page.
pub const SIDEBAR: f32 = 236.0;

pub const SMALL: f32 = 11.5;
pub const BODY: f32 = 13.5;
pub const HEADING: f32 = 16.0;
pub const TITLE: f32 = 20.0;
pub const FIGURE: f32 = 22.0;

#[derive(Debug, Clone, Copy)]
pub struct Palette {
    /// Behind the cards.
    pub page: Color32,
    /// Cards, bars and pop-ups.
    pub card: Color32,
    /// Buttons, fields and tracks on a card.
    pub control: Color32,
    pub hover: Color32,
    /// Grid lines and rules.
    pub faint: Color32,
    /// The three strengths of text.
    pub strong: Color32,
    pub text: Color32,
    pub weak: Color32,
    /// The fill of a page's one main button, which has white text.
    pub accent: Color32,
    /// The accent as text or a line.
    pub link: Color32,
    pub good: Color32,
    /// Amber. It means that something needs attention, and nothing else.
    pub caution: Color32,
    pub bad: Color32,
    /// Four colours that stay apart with any colour blindness. Beyond four series, stack rows.
    pub series: [Color32; 4],
}

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

const DARK: Palette = Palette {
    page: rgb(0x14_16_1A),
    card: rgb(0x1D_20_26),
    control: rgb(0x2A_2E_37),
    hover: rgb(0x37_3D_48),
    faint: rgb(0x30_35_3F),
    strong: rgb(0xF4_F5_F7),
    text: rgb(0xC6_CB_D3),
    weak: rgb(0x98_9F_AB),
    accent: rgb(0x00_72_B2),
    link: rgb(0x56_B4_E9),
    good: rgb(0x3C_C7_9C),
    caution: rgb(0xF0_B4_41),
    bad: rgb(0xFF_84_66),
    series: [rgb(0x3D_A0_DE), rgb(0xE6_61_1A), rgb(0x1F_B8_8C), rgb(0xD9_8B_B7)],
};

const LIGHT: Palette = Palette {
    page: rgb(0xED_EF_F3),
    card: rgb(0xFF_FF_FF),
    control: rgb(0xE6_E9_EE),
    hover: rgb(0xD6_DB_E3),
    faint: rgb(0xDD_E1_E7),
    strong: rgb(0x0E_10_14),
    text: rgb(0x2A_2F_38),
    weak: rgb(0x45_4B_57),
    accent: rgb(0x00_72_B2),
    link: rgb(0x00_63_9C),
    good: rgb(0x00_73_53),
    caution: rgb(0x8A_57_00),
    bad: rgb(0xB4_2F_12),
    series: [rgb(0x00_72_B2), rgb(0xD5_5E_00), rgb(0x00_9E_73), rgb(0xCC_79_A7)],
};

/// The palette of the theme in use.
pub fn palette(ui: &Ui) -> &'static Palette {
    if ui.visuals().dark_mode { &DARK } else { &LIGHT }
}

impl Palette {
    /// A wash of `colour` over a card, to put text on.
    pub fn tint(&self, colour: Color32) -> Color32 {
        self.card.lerp_to_gamma(colour, 0.14)
    }

    /// The colour of the series at this place. After four, they repeat.
    pub fn nth(&self, place: usize) -> Color32 {
        self.series[place % self.series.len()]
    }

    /// The colour of a report's text.
    pub fn tone(&self, tone: Tone) -> Color32 {
        match tone {
            Tone::Plain => self.text,
            Tone::Aside => self.weak,
            Tone::Good => self.good,
            Tone::Caution => self.caution,
            Tone::Bad => self.bad,
        }
    }

    /// A colour of a game's picture. The frames are grey, so that the hitches stand out.
    pub fn ink(&self, ink: Ink) -> Color32 {
        const FRAMES: Color32 = rgb(0x7F_8E_A3);
        match ink {
            Ink::Frames => FRAMES,
            Ink::Wash => FRAMES.gamma_multiply(0.3),
            Ink::LeftOut => self.series[0].gamma_multiply(0.25),
            Ink::Grid => self.faint,
            Ink::Lane | Ink::Cause(Cause::Gpu) => self.series[0],
            Ink::Label => self.weak,
            Ink::Strong | Ink::Cause(Cause::Unknown) => self.strong,
            Ink::Cause(Cause::GameCode) => self.series[1],
            Ink::Cause(Cause::OtherThread) => self.series[2],
            Ink::Cause(Cause::Shader) => self.series[3],
            Ink::Cause(Cause::Disk) => rgb(0xE6_9F_00),
            Ink::Cause(Cause::Memory) => rgb(0x8E_6B_D8),
            Ink::Cause(Cause::OwnWait) => rgb(0xA3_A8_2A),
            Ink::Cause(Cause::Machine) => rgb(0x8C_74_68),
        }
    }

    /// A method's colour everywhere.
    pub fn method(&self, id: &str) -> Color32 {
        self.nth(method_colour(id))
    }
}

/// Sets up both themes. Which one shows follows the system, unless a person chooses.
pub fn install(ctx: &Context) {
    for (theme, palette) in [(Theme::Dark, &DARK), (Theme::Light, &LIGHT)] {
        ctx.style_mut_of(theme, |style| {
            style.text_styles.extend([
                (TextStyle::Small, FontId::proportional(SMALL)),
                (TextStyle::Body, FontId::proportional(BODY)),
                (TextStyle::Button, FontId::proportional(BODY)),
                (TextStyle::Heading, FontId::proportional(HEADING)),
                (TextStyle::Monospace, FontId::monospace(12.0)),
            ]);
            let spacing = &mut style.spacing;
            (spacing.item_spacing, spacing.button_padding) = (vec2(GAP, GAP), vec2(10.0, 4.0));
            spacing.interact_size = vec2(40.0, CONTROL_HEIGHT);
            (spacing.icon_width, spacing.icon_width_inner, spacing.icon_spacing) = (16.0, 9.0, 6.0);
            (spacing.slider_rail_height, spacing.tooltip_width, spacing.combo_height) =
                (4.0, 340.0, 480.0);
            spacing.menu_margin = egui::Margin::same(GAP as i8);
            spacing.scroll = egui::style::ScrollStyle {
                floating_allocated_width: 0.0,
                ..egui::style::ScrollStyle::thin()
            };
            style.interaction.selectable_labels = false;
            style.interaction.tooltip_delay = 0.3;
            paint(&mut style.visuals, palette);
        });
    }
}

fn paint(visuals: &mut Visuals, palette: &Palette) {
    let radius = CornerRadius::same(RADIUS);
    let widgets = &mut visuals.widgets;
    for (widget, fill, text) in [
        (&mut widgets.noninteractive, palette.card, palette.text),
        (&mut widgets.inactive, palette.control, palette.strong),
        (&mut widgets.hovered, palette.hover, palette.strong),
        (&mut widgets.active, palette.hover, palette.strong),
        (&mut widgets.open, palette.hover, palette.strong),
    ] {
        (widget.bg_fill, widget.weak_bg_fill, widget.bg_stroke) = (fill, fill, Stroke::NONE);
        (widget.fg_stroke, widget.corner_radius, widget.expansion) =
            (Stroke::new(1.2, text), radius, 0.0);
    }
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, palette.faint);
    // What has the keyboard's focus is drawn as active.
    widgets.active.bg_stroke = Stroke::new(1.5, palette.link);
    visuals.selection.bg_fill =
        palette.card.lerp_to_gamma(palette.series[0], if visuals.dark_mode { 0.4 } else { 0.28 });
    visuals.selection.stroke = Stroke::new(1.2, palette.strong);
    (visuals.panel_fill, visuals.window_fill) = (palette.page, palette.card);
    (visuals.extreme_bg_color, visuals.text_edit_bg_color) = (palette.card, Some(palette.control));
    visuals.faint_bg_color = palette.card.lerp_to_gamma(palette.control, 0.45);
    (visuals.weak_text_color, visuals.hyperlink_color) = (Some(palette.weak), palette.link);
    (visuals.warn_fg_color, visuals.error_fg_color) = (palette.caution, palette.bad);
    (visuals.window_corner_radius, visuals.menu_corner_radius) = (radius, radius);
    visuals.window_stroke = Stroke::new(1.0, palette.faint);
    visuals.popup_shadow =
        Shadow { offset: [0, 4], blur: 16, spread: 0, color: Color32::from_black_alpha(50) };
    visuals.window_shadow = visuals.popup_shadow;
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = egui::style::HandleShape::Circle;
    // The font is so thin that, without this, small dark text on white is half as strong as its colour.
    visuals.text_options.color_transfer_function = FontColorTransferFunction::DARK_MODE_DEFAULT;
    // A blinking caret would keep a still page repainting.
    visuals.text_cursor.blink = false;
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The contrast ratio of WCAG 2, which asks for 4.5 in small text.
    fn contrast(text: Color32, ground: Color32) -> f32 {
        let [text, ground] = [text, ground].map(|colour| {
            let linear = egui::Rgba::from(colour);
            0.2126 * linear.r() + 0.7152 * linear.g() + 0.0722 * linear.b() + 0.05
        });
        (text / ground).max(ground / text)
    }

    #[test]
    fn every_colour_of_text_can_be_read_on_every_surface() {
        for palette in [DARK, LIGHT] {
            let Palette { text, weak, link, good, caution, bad, .. } = palette;
            for colour in [text, weak, link, good, caution, bad] {
                for ground in [palette.page, palette.card, palette.control, palette.tint(colour)] {
                    assert!(contrast(colour, ground) >= 4.5, "{colour:?} on {ground:?}");
                }
            }
        }
    }
}

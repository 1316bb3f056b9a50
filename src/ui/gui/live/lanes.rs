//! The same object, with and without interpolation.

use eframe::egui::{Align, Layout, RichText, Sides, Ui};

use crate::model::live::{Live, LiveSettings};
use crate::ui::gui::shared::SharedState;
use crate::ui::gui::theme::{GAP, PAD, palette};
use crate::ui::gui::widgets::{caption, or_dash, plot_card, swatch, term, timestep_colour, track};

const LANES: [(&str, &str); 2] = [
    (
        "Interpolated",
        "Each frame blends the last two logic steps, so the ball moves a little in every frame.",
    ),
    (
        "Not interpolated",
        "Each frame shows the newest logic step, so the ball stands still and then jumps.",
    ),
];

const JUDDER: &str = "How uneven the motion is. It is the typical difference (root mean square) \
    between the time that the game moved in a frame, and the time that passed. Zero is smooth.";
const BEAT: &str = "If the frame rate differs from the display's rate, some frames are shown twice \
    or never. That adds judder to both tracks. To remove it, set the cap to the display's rate.";

/// The marks reach back over this much of the track.
const TRAIL: f64 = 0.6;
const MOST_MARKS: usize = 120;

#[derive(Default)]
pub struct Lanes {
    /// While previews are kept still: the marks that stay, and the settings that made them.
    frozen: Option<(LiveSettings, [Vec<f64>; 2])>,
}

impl Lanes {
    pub fn show(&mut self, ui: &mut Ui, live: &Live, height: f32, shared: &SharedState) {
        let marks = self.marks(live, shared.still);
        let bottom = ui.cursor().top() + height - PAD;
        plot_card(
            ui,
            "Motion",
            "Each mark is where one frame drew the ball. A taller mark means that several frames drew \
             it in the same place.",
            |ui| {
                ui.spacing_mut().interact_size.y = 18.0;
                let settings = &live.settings;
                caption(
                    ui,
                    &format!(
                        "Logic at {} Hz, drawn at {} fps. Even marks mean smooth motion.",
                        settings.logic, settings.fps
                    ),
                );
                let track_height =
                    ((bottom - ui.cursor().top() - 3.0 * 18.0 - 4.5 * GAP) / 2.0).floor().max(40.0);
                for (lane, (name, tip)) in LANES.into_iter().enumerate() {
                    let colour = timestep_colour(ui, Live::LANES[lane]);
                    reading(
                        ui,
                        |ui| {
                            swatch(ui, colour);
                            ui.label(RichText::new(name).color(palette(ui).strong))
                                .on_hover_text(tip)
                        },
                        "judder",
                        JUDDER,
                        live.judder_ms(lane),
                    );
                    track(ui, &format!("{name} object"), track_height, colour, &marks[lane]);
                }
                ui.add_space(GAP / 2.0);
                let known = if shared.refresh.is_some() { "" } else { " (assumed)" };
                let display = format!("Display at {} Hz{known}", settings.display);
                reading(
                    ui,
                    |ui| term(ui, &display, BEAT),
                    "adds (modelled)",
                    BEAT,
                    live.beat().map(|beat| beat.error_ms),
                );
            },
        );
    }

    fn marks(&mut self, live: &Live, still: bool) -> [Vec<f64>; 2] {
        if let Some((_, marks)) =
            self.frozen.as_ref().filter(|(settings, _)| still && *settings == live.settings)
        {
            return marks.clone();
        }
        let count = ((TRAIL / live.settings.speed * live.settings.fps.as_f64()) as usize)
            .clamp(4, MOST_MARKS);
        let marks = [0, 1].map(|lane| {
            live.main().marks(lane).take(count).map(|mark| mark.lane.position).collect::<Vec<_>>()
        });
        self.frozen =
            (still && marks[0].len() == count).then(|| (live.settings.clone(), marks.clone()));
        marks
    }
}

/// A name at the left, and a figure in milliseconds at the right.
fn reading<R>(
    ui: &mut Ui,
    name: impl FnOnce(&mut Ui) -> R,
    what: &str,
    tip: &str,
    ms: Option<f64>,
) {
    Sides::new().show(ui, name, |ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let value = or_dash(ms, |ms| format!("{ms:5.2} ms"));
            ui.label(RichText::new(value).monospace().size(14.0).color(palette(ui).strong))
                .on_hover_text(tip);
            term(ui, what, tip);
        });
    });
}

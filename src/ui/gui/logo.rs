//! The icon, a histogram with one tall bar. `assets/tickscope.svg` is the same drawing.

use eframe::egui::{Color32, IconData, Pos2, Rect, Sense, Ui, Vec2, pos2, vec2};

const SIZE: f32 = 64.0;

/// Each rounded rectangle with its radius and colour, back to front.
fn shapes() -> impl DoubleEndedIterator<Item = (Rect, f32, Color32)> {
    let ground = (
        Rect::from_min_size(Pos2::ZERO, Vec2::splat(SIZE)),
        14.0,
        Color32::from_rgb(0, 0x72, 0xB2),
    );
    let bar = |(x, y)| (Rect::from_min_max(pos2(x, y), pos2(x + 6.0, 52.0)), 3.0, Color32::WHITE);
    [ground]
        .into_iter()
        .chain([(9.0, 43.0), (19.0, 33.0), (29.0, 11.0), (39.0, 33.0), (49.0, 43.0)].map(bar))
}

pub fn show(ui: &mut Ui, size: f32) {
    let (place, _) = ui.allocate_exact_size(vec2(size, size), Sense::hover());
    for (rect, radius, colour) in shapes() {
        ui.painter().rect_filled(
            (rect * (size / SIZE)).translate(place.min.to_vec2()),
            radius * size / SIZE,
            colour,
        );
    }
}

pub fn icon() -> IconData {
    const PIXELS: u32 = 128;
    let scale = PIXELS as f32 / SIZE;
    let pixel = |index: u32| {
        let point = pos2((index % PIXELS) as f32 + 0.5, (index / PIXELS) as f32 + 0.5) / scale;
        let over = |below: Color32, (rect, radius, colour): (Rect, f32, Color32)| {
            let inside = (radius - rect.shrink(radius).distance_to_pos(point)) * scale + 0.5;
            below.blend(colour.gamma_multiply(inside.clamp(0.0, 1.0)))
        };
        shapes().fold(Color32::TRANSPARENT, over).to_srgba_unmultiplied()
    };
    IconData { rgba: (0..PIXELS * PIXELS).flat_map(pixel).collect(), width: PIXELS, height: PIXELS }
}

//! Each scene, as one lane drew it.

use std::f32::consts::TAU;

use eframe::egui::epaint::RectShape;
use eframe::egui::{
    Align2, Color32, FontId, Painter, Pos2, Rangef, Rect, Role, Sense, Stroke, Ui, Vec2,
    WidgetInfo, lerp, pos2, vec2,
};

use crate::model::live::{LaneView, Mark};
use crate::model::motion::{SPRITE_CELLS, Scene, WALL, sprite_cells};
use crate::ui::gui::theme::{GAP, Palette, RADIUS, SMALL, palette};
use crate::ui::gui::widgets::track;

/// On the open track the marks reach back over this much of it; elsewhere, over a few frames.
const TRAIL: f64 = 0.6;
const MOST_MARKS: usize = 120;
const FEW_MARKS: usize = 24;

/// Room for a strip's name and figure, at its left.
const LEGEND: f32 = 176.0;
const POSTS: u32 = 8;
const COILS: u32 = 24;

pub fn show(ui: &mut Ui, name: &str, lane: LaneView, scene: Scene, colour: Color32, height: f32) {
    let marks: Vec<Mark> =
        lane.marks().take(if scene == Scene::Steady { MOST_MARKS } else { FEW_MARKS }).collect();
    if scene == Scene::Steady {
        let positions = marks.iter().map(|mark| mark.lane.position);
        let trail: Vec<f64> =
            positions.take_while(|position| marks[0].lane.position - position < TRAIL).collect();
        track(ui, name, height, colour, &trail);
        return;
    }
    let notes: Vec<String> = lane.figures().map_or_else(Vec::new, |figures| {
        figures
            .of_scene(scene)
            .iter()
            .map(|figure| format!("{}: {}", figure.label, figure.text()))
            .collect()
    });
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
    response.widget_info(|| {
        WidgetInfo::labeled(Role::Image, true, format!("{name}. {}", notes.join(". ")))
    });
    let stage = Stage { painter: ui.painter_at(rect), palette: palette(ui), colour, marks: &marks };
    stage.painter.rect_filled(rect, RADIUS, ui.visuals().faint_bg_color);
    let Some(&now) = marks.first() else { return };
    if matches!(scene, Scene::Camera | Scene::Sprite) {
        let strips: [Rect; 2] = rect.shrink(GAP / 2.0).split_top_bottom_at_fraction(0.5).into();
        for (index, (strip, note)) in strips.into_iter().zip(&notes).enumerate() {
            stage.note(strip.left_center() + vec2(GAP / 2.0, 0.0), Align2::LEFT_CENTER, note);
            let strip = strip.with_min_x(strip.left() + LEGEND).shrink(2.0);
            if scene == Scene::Sprite {
                stage.sprite(strip, sprite_cells(now.number, now.lane.shown)[index]);
            } else {
                stage.world(strip, |mark| [mark.lane.body, mark.lane.position][index]);
            }
        }
    } else {
        stage.physics(rect, scene, now.lane.position);
        stage.note(rect.right_top() + vec2(-GAP, GAP / 2.0), Align2::RIGHT_TOP, &notes.concat());
    }
}

struct Stage<'a> {
    painter: Painter,
    palette: &'a Palette,
    colour: Color32,
    /// Newest first, and never empty once drawing starts.
    marks: &'a [Mark],
}

impl Stage<'_> {
    /// A ball, and what it meets: two walls, a spring, or the thin wall.
    fn physics(&self, rect: Rect, scene: Scene, position: f64) {
        // The ends leave room for an overshoot to be seen.
        let span =
            Rangef::new(rect.left() + rect.width() * 0.1, rect.right() - rect.width() * 0.1 - 64.0);
        let x = |position: f64| lerp(span, position.clamp(-1.0, 2.0) as f32);
        let radius = (rect.height() * 0.12).clamp(6.0, 14.0);
        let ball = pos2(x(position), rect.top() + rect.height() * 0.38);
        let wall =
            |across: Rangef| self.bar(across, rect.y_range().shrink(GAP / 2.0), self.palette.weak);
        wall(Rangef::new(span.min - radius - 3.0, span.min - radius));
        match scene {
            Scene::Bounce => wall(Rangef::new(span.max + radius, span.max + radius + 3.0)),
            Scene::Wall => wall(Rangef::new(x(WALL.start) + radius, x(WALL.start) + radius + 3.0)),
            _ => {
                let turn = |turn: u32| {
                    let side = if turn.is_multiple_of(COILS) {
                        0.0
                    } else {
                        [0.7, -0.7][turn as usize % 2]
                    };
                    pos2(
                        lerp(span.min - radius..=ball.x, turn as f32 / COILS as f32),
                        ball.y + side * radius,
                    )
                };
                self.painter
                    .line((0..=COILS).map(turn).collect(), Stroke::new(1.0, self.palette.weak));
            }
        }
        let floor = rect.bottom() - GAP / 2.0;
        self.trail(Rangef::new(floor - rect.height() * 0.22, floor), |mark| x(mark.lane.position));
        self.painter.circle_filled(ball, radius, self.colour);
    }

    /// Posts that scroll past a camera. The marks are where one of them has been.
    fn world(&self, strip: Rect, camera: impl Fn(&Mark) -> f64) {
        let x = |world: f64, mark: &Mark| {
            lerp(strip.x_range(), (world - camera(mark) + 0.5).rem_euclid(1.0) as f32)
        };
        let (now, (sky, ground)) = (&self.marks[0], strip.split_top_bottom_at_fraction(0.6));
        for post in 0..POSTS {
            let across = Rangef::point(x(f64::from(post) / f64::from(POSTS), now)).expand(2.0);
            let top = lerp(sky.y_range(), if post % 2 == 0 { 0.0 } else { 0.5 });
            self.bar(across, Rangef::new(top, sky.bottom()), self.palette.weak);
        }
        self.painter.hline(strip.x_range(), sky.bottom(), Stroke::new(1.0, self.palette.faint));
        self.trail(ground.y_range().shrink(1.0), |mark| x(0.0, mark));
        let radius = (sky.height() * 0.4).min(12.0);
        self.painter.circle_filled(
            pos2(x(now.lane.position, now), sky.bottom() - radius),
            radius,
            self.colour,
        );
    }

    /// A wheel that turns once in a sprite's twelve cells, beside the sheet of those cells.
    fn sprite(&self, strip: Rect, shown: u64) {
        let pitch = strip.width() / (SPRITE_CELLS + 2) as f32;
        let radius = (strip.height().min(pitch) / 2.0 - 1.0).min(22.0);
        let wheel = |place: f32, cell: u64, colour: Color32| {
            let hub = pos2(strip.left() + pitch * place, strip.center().y);
            let stroke = Stroke::new(1.5, colour);
            let spoke = Vec2::angled(TAU * cell as f32 / SPRITE_CELLS as f32).rot90();
            self.painter.circle_stroke(hub, radius, stroke);
            self.painter.line_segment([hub, hub + radius * spoke], stroke);
        };
        wheel(0.5, shown, self.colour);
        for cell in 0..SPRITE_CELLS {
            wheel(
                cell as f32 + 2.5,
                cell,
                if cell == shown { self.colour } else { self.palette.hover },
            );
        }
    }

    fn trail(&self, height: Rangef, x: impl Fn(&Mark) -> f32) {
        for (age, mark) in self.marks.iter().enumerate() {
            let strength = 1.0 - 0.8 * age as f32 / FEW_MARKS as f32;
            self.bar(
                Rangef::point(x(mark)).expand(0.75),
                height,
                self.colour.gamma_multiply(strength),
            );
        }
    }

    /// Rounding to pixels would add judder of its own.
    fn bar(&self, across: Rangef, down: Rangef, colour: Color32) {
        let bar = RectShape::filled(Rect::from_x_y_ranges(across, down), 0, colour);
        self.painter.add(bar.with_round_to_pixels(false));
    }

    fn note(&self, at: Pos2, anchor: Align2, text: &str) {
        self.painter.text(at, anchor, text, FontId::proportional(SMALL), self.palette.text);
    }
}

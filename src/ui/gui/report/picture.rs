//! A game's timeline, and the list of its hitches. A click on a hitch in either zooms to it.

use eframe::egui::text::{LayoutJob, TextWrapping};
use eframe::egui::{
    Align2, Button, Color32, CursorIcon, FontId, Label, Mesh, Pos2, Rect, Response, RichText, Role,
    ScrollArea, Sense, Shape, Stroke, Ui, Vec2, WidgetInfo, vec2,
};

use crate::game::capture::Range;
use crate::game::picture::{FramePart, Mark, Picture};
use crate::library::time::{MILLISECOND, Nanos};
use crate::report::picture::{Align, Drawing, Figure, Ink, View, length, moment, named, stretches};
use crate::ui::gui::theme::{BODY, GAP, SMALL, palette};
use crate::ui::gui::widgets::{caption, columns};

const ROW: f32 = 24.0;
/// How near to a hitch the pointer must be, in points.
const REACH: f32 = 6.0;

/// The hitch that a person chose, known by its time so that it outlives a new reading of the log.
#[derive(Default)]
pub struct Chosen(Option<f64>);

impl Chosen {
    pub fn place(&self, picture: &Picture) -> Option<usize> {
        let at_s = self.0?;
        picture.hitches.iter().position(|mark| (mark.at_s - at_s).abs() < 1e-6)
    }

    fn toggle(&mut self, picture: &Picture, place: usize) {
        self.0 = (self.place(picture) != Some(place)).then(|| picture.hitches[place].at_s);
    }
}

/// `height` is that of the frames alone. Gives the stretch that has just been dragged out, if any.
pub fn timeline(
    ui: &mut Ui,
    (picture, view): (&Picture, View),
    height: f32,
    chosen: &mut Chosen,
    takes_range: bool,
) -> Option<Range> {
    let size = vec2(ui.available_width(), height + Drawing::margins(picture));
    let sense = if takes_range { Sense::CLICK | Sense::DRAG } else { Sense::CLICK };
    let (rect, response) = ui.allocate_exact_size(size, sense);
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Timeline of frame times"));
    let (place, origin) = (chosen.place(picture), rect.min.round().to_vec2());
    let drawing = Drawing::of(picture, view, place, size.into());
    if ui.is_rect_visible(rect) {
        paint(ui, &drawing, origin);
    }
    let pointer = response.hover_pos().map(|at| at.x - origin.x);
    let hovered = pointer.and_then(|x| hitch_at(picture, &drawing, x));
    match hovered {
        Some(place) if response.clicked() => chosen.toggle(picture, place),
        None if response.clicked() => chosen.0 = None,
        _ => {}
    }
    if place.is_some() {
        let corner = Rect::from_min_size(rect.right_top() - vec2(96.0, 0.0), vec2(96.0, ROW));
        if ui.place(corner, Button::new("Zoom out")).clicked() {
            chosen.0 = None;
        }
    }
    let range = dragged(ui, &response, &drawing, origin);
    if let Some(mark) = hovered.map(|place| &picture.hitches[place]) {
        let text =
            format!("{} at {}\n{}", length(mark.length_ms), moment(mark.at_s, 1), named(mark));
        response.on_hover_cursor(CursorIcon::PointingHand).on_hover_text_at_pointer(text);
    } else if let Some(at_s) = pointer.filter(|_| place.is_none()).map(|x| drawing.time_at(x)) {
        let mut all = stretches(picture, size.x as usize / 3);
        if let Some((_, [ms, _])) = all.find(|([from, to], _)| (*from..=*to).contains(&at_s)) {
            response.on_hover_text_at_pointer(format!("Up to {ms:.1} ms at {}", moment(at_s, 1)));
        }
    }
    range
}

/// The longest hitch near `x`.
fn hitch_at(picture: &Picture, drawing: &Drawing, x: f32) -> Option<usize> {
    picture.longest_first().into_iter().find(|&place| {
        let mark = &picture.hitches[place];
        drawing.shows(mark)
            && (drawing.x(mark.at_s) - REACH..=drawing.x(mark.end_s()) + REACH).contains(&x)
    })
}

fn dragged(ui: &Ui, response: &Response, drawing: &Drawing, origin: Vec2) -> Option<Range> {
    if response.drag_started() {
        let start = ui.input(|input| input.pointer.press_origin())?;
        ui.data_mut(|data| data.insert_temp(response.id, start.x));
    }
    let start: f32 = ui.data(|data| data.get_temp(response.id))?;
    let now =
        response.interact_pointer_pos().filter(|_| response.dragged() || response.drag_stopped());
    let ends = [start.min(now?.x), start.max(now?.x)];
    let band = Rect::from_x_y_ranges(ends[0]..=ends[1], response.rect.y_range());
    ui.painter().rect_filled(
        band.intersect(response.rect),
        0,
        palette(ui).link.gamma_multiply(0.2),
    );
    let [from, to] =
        ends.map(|x| (drawing.time_at(x - origin.x) * 1e3).round() as Nanos * MILLISECOND);
    // A slip of the hand selects nothing.
    (response.drag_stopped() && band.width() > 2.0 * REACH && to > from)
        .then_some(Range { from, to: Some(to) })
}

fn paint(ui: &Ui, drawing: &Drawing, origin: Vec2) {
    let (painter, place) = (ui.painter(), |at: [f32; 2]| Pos2::from(at) + origin);
    for (ink, figure) in &drawing.figures {
        let colour = palette(ui).ink(*ink);
        match figure {
            Figure::Boxes(boxes) => {
                // A mesh has hard edges, where smoothing would fade a bar of one pixel.
                let mut mesh = Mesh::default();
                for &[left, top, right, foot] in boxes {
                    let rect = Rect::from_min_max(place([left, top]), place([right, foot]));
                    mesh.add_colored_rect(rect, colour);
                }
                painter.add(mesh);
            }
            Figure::Dot(at) => drop(painter.circle_filled(place(*at), 3.5, colour)),
            Figure::Line(points) => {
                let points = points.iter().copied().map(place).collect();
                painter.add(Shape::line(points, Stroke::new(1.5, colour)));
            }
            Figure::Text(align, at, text) => {
                let anchor = match align {
                    Align::Start => Align2::LEFT_CENTER,
                    Align::Middle => Align2::CENTER_CENTER,
                    Align::End => Align2::RIGHT_CENTER,
                };
                painter.text(place(*at), anchor, text, FontId::proportional(SMALL), colour);
            }
        }
    }
}

/// The hitches at the left, and at the right the parts of the chosen one, or else of the longest.
pub fn hitches(ui: &mut Ui, picture: &Picture, rows: usize, chosen: &mut Chosen) {
    let shown = chosen.place(picture).or(picture.longest_first().first().copied());
    columns::<2>(ui, |column, ui| match shown {
        _ if column == 0 => list(ui, picture, rows, chosen),
        Some(place) => parts(ui, &picture.hitches[place]),
        None => {}
    });
}

fn list(ui: &mut Ui, picture: &Picture, rows: usize, chosen: &mut Chosen) {
    let (palette, order) = (palette(ui), picture.longest_first());
    ui.spacing_mut().item_spacing.y = 0.0;
    let area = ScrollArea::vertical().id_salt("hitches").min_scrolled_height(ROW * rows as f32);
    area.max_height(ROW * rows as f32).show_rows(ui, ROW, order.len(), |ui, visible| {
        for &place in &order[visible] {
            let (mark, is_chosen) = (&picture.hitches[place], chosen.place(picture) == Some(place));
            let (rect, response) =
                ui.allocate_exact_size(vec2(ui.available_width() - GAP, ROW), Sense::click());
            let (at, lasted, cause) = (moment(mark.at_s, 1), length(mark.length_ms), named(mark));
            let name = format!("{lasted} at {at}, {cause}");
            response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_chosen, &name));
            let painter = ui.painter_at(rect);
            if is_chosen {
                painter.rect_filled(rect, 4, ui.visuals().selection.bg_fill);
            } else if response.hovered() || response.has_focus() {
                painter.rect_filled(rect, 4, palette.control);
            }
            let place_at = |x: f32| rect.left_center() + vec2(x, 0.0);
            let text = |x, anchor, text: String, colour| {
                painter.text(place_at(x), anchor, text, FontId::proportional(BODY), colour)
            };
            text(56.0, Align2::RIGHT_CENTER, lasted, palette.strong);
            text(68.0, Align2::LEFT_CENTER, format!("at {at}"), palette.weak);
            painter.circle_filled(place_at(146.0), 4.0, palette.ink(Ink::Cause(mark.cause)));
            let mut job =
                LayoutJob::simple_singleline(cause, FontId::proportional(BODY), palette.text);
            job.wrap = TextWrapping::truncate_at_width(rect.width() - 158.0);
            let line = painter.layout_job(job);
            let is_cut = line.elided;
            painter.galley(place_at(158.0) - vec2(0.0, line.size().y / 2.0), line, palette.text);
            let response = if is_cut { response.on_hover_text(&name) } else { response };
            if response.on_hover_cursor(CursorIcon::PointingHand).clicked() {
                chosen.toggle(picture, place);
            }
        }
    });
}

fn parts(ui: &mut Ui, mark: &Mark) {
    let palette = palette(ui);
    ui.spacing_mut().item_spacing.y = 2.0;
    let which = if mark.is_a_run() { "longest frame" } else { "frame" };
    let title = format!("The {which} at {}, in its parts", moment(mark.at_s, 1));
    ui.add(Label::new(RichText::new(title).color(palette.strong)).truncate());
    if mark.parts.iter().map(|part| part.ms).sum::<f64>() <= mark.frame_ms / 10.0 {
        caption(ui, "This log does not say where the frame's time went.");
        return;
    }
    let longest = mark.parts.iter().map(|it| it.ms.max(it.usual_ms)).fold(0.001, f64::max);
    let growth = |part: &FramePart| part.ms - part.usual_ms;
    let most = mark.parts.iter().map(growth).fold(0.0, f64::max);
    for part in &mark.parts {
        let ink = if growth(part) >= most { Ink::Cause(mark.cause) } else { Ink::Frames };
        part_row(ui, part, longest, palette.ink(ink));
    }
}

fn part_row(ui: &mut Ui, part: &FramePart, longest: f64, colour: Color32) {
    const NAME: f32 = 68.0;
    const FIGURES: f32 = 150.0;
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 18.0), Sense::hover());
    let figures = format!("{:.1} ms, usually {:.1}", part.ms, part.usual_ms);
    let name = crate::base::text::one_line(&part.name);
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("{name}: {figures}")));
    let (painter, font) = (ui.painter_at(rect), FontId::proportional(SMALL));
    let width = (rect.width() - NAME - FIGURES) * (part.ms / longest) as f32;
    let bar = Rect::from_min_size(rect.left_top() + vec2(NAME, 4.0), vec2(width.max(1.0), 10.0));
    painter.rect_filled(bar, 2, colour);
    let weak = palette(ui).weak;
    painter.text(rect.left_center(), Align2::LEFT_CENTER, &name, font.clone(), weak);
    painter.text(
        bar.right_center() + vec2(GAP, 0.0),
        Align2::LEFT_CENTER,
        &figures,
        font,
        palette(ui).text,
    );
}

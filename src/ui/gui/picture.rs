//! Saving a part of the window as a PNG file.

use eframe::egui::{ColorImage, Context, Id, Rect, Ui};

use crate::base::text::file_stem;

/// A picture's title and its file, or why there is none.
type Taken = (String, Result<Vec<u8>, String>);

fn slot() -> Id {
    Id::unique("picture")
}

/// Takes a picture of what is visible of `rect`, once this frame has been painted.
pub fn request(ui: &Ui, title: &str, rect: Rect) {
    let (ctx, title) = (ui.ctx().clone(), title.to_owned());
    let (rect, scale) = (rect.intersect(ui.clip_rect()), ui.pixels_per_point());
    ui.ctx().request_screenshot(move |screen| {
        let whole =
            Rect::from_x_y_ranges(0.0..=screen.width() as f32, 0.0..=screen.height() as f32);
        let png = encode(&screen.region(&(rect * scale).intersect(whole), None))
            .map_err(|error| error.to_string());
        ctx.data_mut(|data| data.insert_temp::<Option<Taken>>(slot(), Some((title, png))));
        ctx.request_repaint();
    });
}

/// The file's name and bytes of a picture that has been taken since the last call.
pub fn collect(ctx: &Context) -> Option<Result<(String, Vec<u8>), String>> {
    let (title, png) = ctx.data_mut(|data| data.remove_temp::<Option<Taken>>(slot()))??;
    Some(png.map(|bytes| (format!("{}.png", file_stem(&title)), bytes)))
}

fn encode(image: &ColorImage) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, image.width() as u32, image.height() as u32);
    encoder.set_color(png::ColorType::Rgb);
    let pixels: Vec<u8> =
        image.pixels().iter().flat_map(|pixel| [pixel.r(), pixel.g(), pixel.b()]).collect();
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    writer.finish()?;
    Ok(bytes)
}

//! An outline as one page of HTML. The template escapes all text.

use askama::Template;

use super::outline::{Block, Outline, spans};

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    outline: &'a Outline,
}

pub fn render(outline: &Outline) -> String {
    Page { outline }.render().expect("numbers and text always print") + "\n"
}

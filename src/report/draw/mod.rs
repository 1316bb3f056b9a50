//! A report as text. The window draws it too, in `gui::report`.

mod csv;
mod emphasis;
mod html;
mod markdown;
mod svg;
mod terminal;
mod text_plots;
mod text_table;

pub use self::csv::csv;
pub use html::html;
pub use markdown::{markdown, markdown_brief};
pub use terminal::{terminal, terminal_brief};

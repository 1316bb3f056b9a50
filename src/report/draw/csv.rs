//! A table as CSV, in which no text is a formula.

use crate::base::text::spreadsheet_cell;
use crate::report::{Table, Value};

pub fn csv(table: &Table) -> String {
    let field = |value: &Value| match (value, value.to_string()) {
        (Value::Missing, _) => String::new(),
        (Value::Text(_) | Value::Code(_), text) => spreadsheet_cell(&text),
        (_, number) => number,
    };
    let names =
        table.columns.iter().map(|column| spreadsheet_cell(&column.name)).collect::<Vec<_>>();
    let rows =
        table.rows.iter().map(|row| row.cells.iter().map(|cell| field(&cell.value)).collect());
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in [names].into_iter().chain(rows) {
        writer.write_record(row).expect("every row has a cell for each column");
    }
    String::from_utf8_lossy(&writer.into_inner().expect("memory takes any write")).into_owned()
}

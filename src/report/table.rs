//! Tables with typed cells.

use std::fmt;

use super::tone::Tone;
use super::value::Value;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Table {
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Column {
    pub name: String,
    /// A sentence for a tooltip. It may be empty.
    pub meaning: String,
    /// Figures are set to the right.
    pub holds_figures: bool,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Row {
    pub cells: Vec<Cell>,
    /// Whether it stands out from the other rows.
    pub chosen: bool,
    /// What a window acts on when the row's button is pressed, such as a method's id.
    pub key: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Cell {
    pub value: Value,
    /// A word that goes with the value, such as `higher`. Colour alone must not carry a meaning.
    pub mark: Option<&'static str>,
    pub tone: Tone,
    /// Sentences for a tooltip. They may be empty.
    pub detail: String,
}

impl<T: Into<Value>> From<T> for Cell {
    fn from(value: T) -> Self {
        Self { value: value.into(), ..Self::default() }
    }
}

impl Cell {
    pub fn new(value: impl Into<Value>, tone: Tone, detail: impl Into<String>) -> Self {
        Self { value: value.into(), mark: None, tone, detail: detail.into() }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.mark.map_or(Ok(()), |mark| write!(f, "({mark}) "))?;
        self.value.fmt(f)
    }
}

impl Table {
    /// A table with a row for each item. Add its columns one by one.
    pub fn of<T>(items: impl IntoIterator<Item = T>) -> TableBuilder<T> {
        let items: Vec<T> = items.into_iter().collect();
        let table = Self { columns: Vec::new(), rows: vec![Row::default(); items.len()] };
        TableBuilder { items, table }
    }

    pub(super) fn footnote(&self) -> Option<&'static str> {
        let mut cells = self.rows.iter().flat_map(|row| &row.cells);
        cells
            .any(|cell| matches!(cell.value, Value::Tail { thin: true, .. }))
            .then_some("A p99 that is marked with * rests on fewer than 300 samples.")
    }
}

pub struct TableBuilder<T> {
    items: Vec<T>,
    table: Table,
}

impl<T> TableBuilder<T> {
    pub fn column<C: Into<Cell>>(
        mut self,
        name: impl Into<String>,
        meaning: &str,
        cell: impl Fn(&T) -> C,
    ) -> Self {
        let mut holds_figures = true;
        for (item, row) in self.items.iter().zip(&mut self.table.rows) {
            let cell: Cell = cell(item).into();
            holds_figures &= !matches!(cell.value, Value::Text(_) | Value::Code(_));
            row.cells.push(cell);
        }
        let (name, meaning) = (name.into(), meaning.to_owned());
        self.table.columns.push(Column { name, meaning, holds_figures });
        self
    }

    /// Gives each row its key, and says whether it stands out.
    pub fn keyed(mut self, key: impl Fn(&T) -> (String, bool)) -> Self {
        for (item, row) in self.items.iter().zip(&mut self.table.rows) {
            let (key, chosen) = key(item);
            (row.key, row.chosen) = (Some(key), chosen);
        }
        self
    }

    pub fn build(self) -> Table {
        self.table
    }
}

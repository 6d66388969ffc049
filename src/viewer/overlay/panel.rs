//! Cards of text, bars and graphs, laid out on a grid of character cells.

use impasto::glam::IVec2;
use textwrap::{Options, WordSplitter};

use super::{
    canvas::{Canvas, Colour, Rect},
    font::Font,
    history::History,
    theme,
};

/// The lines of text that the graph is as high as.
const GRAPH_LINES: i32 = 3;
/// The columns that a [`Row::Key`] gives to the key.
const KEY_COLUMNS: i32 = 7;
/// The columns that a [`Row::Bar`] leaves for its label and its value.
const BAR_MARGINS: (i32, i32) = (13, 10);

/// One line of a panel.
pub enum Row<'a> {
    Text(String, Colour),
    /// A name over a group of rows, with some space above it.
    Heading(String),
    /// A large figure, and a remark on the right.
    Figure(String, String),
    /// A label, and a value on the right.
    Pair(String, String, Colour),
    /// The same, with a bar between them that is filled to a share.
    Bar {
        label: String,
        share: f32,
        value: String,
        colour: Colour,
    },
    /// A bar across the whole panel.
    Progress(f32),
    /// A key, what it does, and the state of that.
    Key {
        key: &'a str,
        label: &'a str,
        state: String,
    },
    Graph(&'a History),
}

/// Rows on a card.
pub struct Panel<'a> {
    columns: i32,
    rows: Vec<Row<'a>>,
}

impl<'a> Panel<'a> {
    pub fn new(columns: i32) -> Self {
        Self { columns: columns.max(1), rows: Vec::new() }
    }

    /// A panel that is no wider than its text needs.
    pub fn around(text: &str, colour: Colour, most_columns: i32) -> Self {
        let mut panel = Self::new(columns(text).min(most_columns));
        panel.paragraph(text, colour);
        panel
    }

    pub fn push(&mut self, row: Row<'a>) {
        self.rows.push(row);
    }

    pub fn append(&mut self, other: Self) {
        self.rows.extend(other.rows);
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub fn pair(&mut self, label: impl ToString, value: impl ToString) {
        self.push(Row::Pair(label.to_string(), value.to_string(), theme::TEXT));
    }

    /// Adds text, wrapped to the panel's width.
    pub fn paragraph(&mut self, text: &str, colour: Colour) {
        // Breaking at hyphens would cut the names of files.
        let options = Options::new(self.columns as usize).word_splitter(WordSplitter::NoHyphenation);
        let lines = textwrap::wrap(text, options);
        self.rows.extend(lines.iter().map(|line| Row::Text(line.to_string(), colour)));
    }

    /// In pixels, with cells that are `cell` wide.
    pub fn size(&self, cell: i32) -> IVec2 {
        let height: i32 = self.rows.iter().map(|row| row.height(cell)).sum();
        IVec2::new(self.columns * cell, height - self.spare_space(cell)) + 2 * padding(cell)
    }

    pub fn draw(&self, canvas: &mut Canvas<'_>, corner: IVec2, cell: i32) {
        let card = Rect::new(corner, self.size(cell));
        canvas.claim(card);
        canvas.card(card, cell, theme::CARD, theme::CARD_OPACITY);
        let corner = corner + padding(cell) - IVec2::new(0, self.spare_space(cell));
        let mut pen = Pen { canvas, corner, cell, columns: self.columns };
        for row in &self.rows {
            pen.row(row);
            pen.corner.y += row.height(cell);
        }
    }

    /// A heading needs no space above it at the top.
    fn spare_space(&self, cell: i32) -> i32 {
        if matches!(self.rows.first(), Some(Row::Heading(_))) { cell } else { 0 }
    }
}

impl Row<'_> {
    fn height(&self, cell: i32) -> i32 {
        let line = Font::line_height(cell);
        match self {
            Self::Heading(_) => line + cell,
            Self::Figure(..) => Font::line_height(large(cell)),
            Self::Graph(_) => line * GRAPH_LINES + cell,
            _ => line,
        }
    }
}

/// Draws one row, whose top left is at `corner`.
struct Pen<'a, 'b> {
    canvas: &'a mut Canvas<'b>,
    corner: IVec2,
    cell: i32,
    columns: i32,
}

impl Pen<'_, '_> {
    fn row(&mut self, row: &Row<'_>) {
        let line = Font::line_height(self.cell);
        match row {
            Row::Text(text, colour) => self.text(&shortened(text, self.columns), 0, 0, *colour),
            Row::Heading(name) => self.heading(name),
            Row::Figure(figure, remark) => {
                self.canvas.text(figure, self.corner, large(self.cell), theme::BRIGHT);
                let to_baseline = (row.height(self.cell) - line) * 3 / 4;
                self.text(remark, self.columns - columns(remark), to_baseline, theme::TEXT);
            }
            Row::Pair(label, value, colour) => self.pair(0, label, theme::DIM, value, *colour),
            Row::Bar { label, share, value, colour } => {
                self.pair(0, label, theme::DIM, value, theme::TEXT);
                self.bar(BAR_MARGINS.0, self.columns - BAR_MARGINS.1, *share, *colour);
            }
            Row::Progress(share) => self.bar(0, self.columns, *share, theme::ACCENT),
            Row::Key { key, label, state } => {
                self.text(key, 0, 0, theme::ACCENT);
                self.pair(KEY_COLUMNS, label, theme::TEXT, state, theme::STATE);
            }
            Row::Graph(history) => {
                let size = IVec2::new(self.columns * self.cell, line * GRAPH_LINES);
                history.draw(self.canvas, Rect::new(self.at(0, self.cell / 2), size), self.cell);
            }
        }
    }

    fn heading(&mut self, name: &str) {
        self.text(name, 0, self.cell, theme::BRIGHT);
        let middle = self.cell + Font::line_height(self.cell) / 2;
        let rule = Rect { min: self.at(columns(name) + 1, middle), max: self.at(self.columns, middle + 1) };
        self.canvas.fill(rule, theme::BRIGHT, theme::RULE_OPACITY);
    }

    fn pair(&mut self, column: i32, label: &str, label_colour: Colour, value: &str, value_colour: Colour) {
        self.text(label, column, 0, label_colour);
        let value = shortened(value, self.columns - column - columns(label) - 1);
        self.text(&value, self.columns - columns(&value), 0, value_colour);
    }

    fn bar(&mut self, from: i32, to: i32, share: f32, colour: Colour) {
        let thickness = self.cell * 3 / 4;
        let corner = self.at(from, (Font::line_height(self.cell) - thickness + 1) / 2);
        let length = (to - from) * self.cell;
        let filled = (share.clamp(0.0, 1.0) * length as f32).ceil() as i32;
        self.canvas.fill(
            Rect::new(corner, IVec2::new(length, thickness)),
            theme::BRIGHT,
            theme::WELL_OPACITY,
        );
        self.canvas.fill(Rect::new(corner, IVec2::new(filled, thickness)), colour, 1.0);
    }

    fn text(&mut self, text: &str, column: i32, down: i32, colour: Colour) {
        self.canvas.text(text, self.at(column, down), self.cell, colour);
    }

    fn at(&self, column: i32, down: i32) -> IVec2 {
        self.corner + IVec2::new(column * self.cell, down)
    }
}

fn padding(cell: i32) -> IVec2 {
    IVec2::new(cell * 3 / 2, cell)
}

fn large(cell: i32) -> i32 {
    cell * 7 / 4
}

fn columns(text: &str) -> i32 {
    text.chars().count() as i32
}

/// Keeps the end, which tells most of a dataref or a file's name.
fn shortened(text: &str, most: i32) -> String {
    if columns(text) <= most {
        return text.to_owned();
    }
    ['…'].into_iter().chain(text.chars().skip((columns(text) - most + 1) as usize)).collect()
}

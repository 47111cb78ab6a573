//! The national character sets of 94 rows by 94 cells, which the rarer multi-byte encodings share.
//!
//! They follow Python's codecs. The Encoding Standard's indexes hold the vendors' variants of some
//! of them, and lack JIS X 0213.

use std::sync::OnceLock;

use super::character_set_tables as tables;

const SIDE: usize = 94;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum CharacterSet {
    Gb2312,
    JisX0208,
    JisX0212,
    JisX0213Plane1,
    JisX0213Plane2,
    KsX1001,
}

/// What one code stands for. A few of JIS X 0213's need two code points.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Cell {
    pub character: char,
    pub mark: Option<char>,
}

impl From<char> for Cell {
    fn from(character: char) -> Self {
        Self { character, mark: None }
    }
}

impl CharacterSet {
    /// The contents of a cell. Rows and columns count from zero, and are below 94.
    #[inline]
    pub fn cell(self, row: u8, column: u8) -> Option<Cell> {
        self.cells()[usize::from(row) * SIDE + usize::from(column)]
    }

    /// The row and column of `character`, by linear search.
    pub fn position(self, character: char) -> Option<[u8; 2]> {
        let index = self.cells().iter().position(|&cell| cell == Some(character.into()))?;
        Some([(index / SIDE) as u8, (index % SIDE) as u8])
    }

    fn cells(self) -> &'static [Option<Cell>] {
        static ALL: [OnceLock<Vec<Option<Cell>>>; 6] = [const { OnceLock::new() }; _];
        ALL[self as usize].get_or_init(|| self.rows().iter().flat_map(|row| unpack(row)).collect())
    }

    fn rows(self) -> &'static [&'static str; SIDE] {
        match self {
            Self::Gb2312 => &tables::GB_2312,
            Self::JisX0208 => &tables::JIS_X_0208,
            Self::JisX0212 => &tables::JIS_X_0212,
            Self::JisX0213Plane1 => &tables::JIS_X_0213_PLANE_1,
            Self::JisX0213Plane2 => &tables::JIS_X_0213_PLANE_2,
            Self::KsX1001 => &tables::KS_X_1001,
        }
    }
}

/// In a row of the tables, `.` is an empty cell, and `+` joins the two code points of one cell.
fn unpack(row: &str) -> [Option<Cell>; SIDE] {
    let mut characters = row.chars().peekable();
    std::array::from_fn(|_| {
        let character = characters.next().filter(|&character| character != '.')?;
        let mark = characters.next_if_eq(&'+').and_then(|_| characters.next());
        Some(Cell { character, mark })
    })
}

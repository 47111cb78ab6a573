//! The layout of the table of transitions: what it costs for one character to follow another.
//!
//! Characters are put in classes. Each ASCII letter and each common sign has its own, the other
//! signs have one for each kind, and the other letters two for each kind. Between two letters the
//! table prices only the case, since the n-grams price the rest.

use super::character::Kind;

/// How many classes there are, and so how long a row is.
pub const CLASSES: usize = 256;
/// How many values [`row`] has.
pub const ROWS: usize = 2 * CLASSES;
/// The class of white space, and of the angle brackets that stand for it in markup.
pub const SPACE: u8 = b' ';

/// The row for what follows a character of `kind` and `class`, which came after one of `earlier`.
///
/// A letter has a second row for when it follows a capital, and a sign for when it follows a letter.
#[inline(always)]
pub fn row(earlier: Kind, kind: Kind, class: u8) -> usize {
    let is_second = if kind.is_letter() { earlier == Kind::Upper } else { earlier.is_letter() };
    2 * usize::from(class) + usize::from(is_second)
}

//! Right-to-left text: how much there is, and which way Hebrew is stored.

use std::ops::Range;

use bukva::charref::{Context, unescape};

pub(crate) fn is_right_to_left(character: char) -> bool {
    matches!(character, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}')
}

fn is_hebrew_letter(character: char) -> bool {
    matches!(character, 'א'..='ת')
}

/// Five Hebrew letters have a form that is written only at the end of a word, so where those stand
/// tells which way the words are stored.
#[derive(Default)]
pub(crate) struct HebrewOrder {
    forward: usize,
    backward: usize,
}

impl HebrewOrder {
    /// Counts the words of `text`, and says whether any of them is backwards.
    pub fn add(&mut self, text: &str) -> bool {
        const FINAL_FORMS: [char; 5] = ['ך', 'ם', 'ן', 'ף', 'ץ'];
        let backward = self.backward;
        for word in text
            .split(|next| !is_hebrew_letter(next))
            .filter(|piece| piece.chars().nth(1).is_some())
        {
            self.forward += usize::from(word.ends_with(FINAL_FORMS));
            self.backward += usize::from(word.starts_with(FINAL_FORMS));
        }
        self.backward > backward
    }

    /// One odd word may be a slip, or an abbreviation.
    pub fn is_visual(&self) -> bool {
        self.backward > 2 * self.forward + 1
    }
}

/// Where the Hebrew of `text` starts, if it has some that is not plainly in logical order.
pub(crate) fn unless_logical_hebrew(text: &str) -> Option<Range<usize>> {
    let expanded = unescape(text, Context::Text);
    let mut order = HebrewOrder::default();
    order.add(&expanded);
    let start = text.find(is_hebrew_letter).unwrap_or(0);
    (expanded.contains(is_hebrew_letter) && order.forward <= 2 * order.backward)
        .then_some(start..start + 1)
}

//! The one way in which a fix or a conversion changes text.

use std::ops::Range;

/// New text for a range of the old.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Edit {
    pub span: Range<usize>,
    pub text: String,
}

impl Edit {
    pub fn replace(span: Range<usize>, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    pub fn insert(at: usize, text: impl Into<String>) -> Self {
        Self::replace(at..at, text)
    }
}

/// Sorts `edits`, and drops any that overlaps an earlier one.
pub(crate) fn arrange(edits: &mut Vec<Edit>) {
    edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
    edits.dedup_by(|later, earlier| later.span.start < earlier.span.end || later == earlier);
}

/// The result of edits that are in order and do not overlap, piece by piece. Every other byte is
/// kept.
pub(crate) fn pieces<'a>(old: &'a [u8], edits: &'a [Edit]) -> impl Iterator<Item = &'a [u8]> {
    let mut kept = 0;
    let edited = edits.iter().flat_map(move |edit| {
        let before = &old[kept..edit.span.start];
        kept = edit.span.end;
        [before, edit.text.as_bytes()]
    });
    edited.chain([&old[edits.last().map_or(0, |edit| edit.span.end)..]])
}

/// The [`pieces`], joined.
pub(crate) fn apply(old: &[u8], edits: &[Edit]) -> Vec<u8> {
    Vec::from_iter(pieces(old, edits)).concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edits_apply_in_order() {
        let old = "<a>буква</a>";
        let mut edits = vec![
            Edit::replace(13..17, ""),
            Edit::replace(1..2, "span"),
            Edit::replace(14..15, "overlaps"),
            Edit::insert(1, "x:"),
        ];
        arrange(&mut edits);
        let new = apply(old.as_bytes(), &edits);
        assert_eq!(new, "<x:span>буква".as_bytes());
    }
}

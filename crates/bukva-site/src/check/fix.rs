//! Applies fixes to a file in its own encoding, touching no other byte.

use std::path::Path;

use super::document::Checked;
use crate::Error;
use crate::edit::{self, Edit};
use crate::file::read_unchanged;
use crate::replace::replace;

/// Says whether the file was changed.
pub(super) fn apply(path: &Path, checked: &Checked) -> Result<bool, Error> {
    let Some(fingerprint) = checked.fingerprint.filter(|_| !checked.fixes.is_empty()) else {
        return Ok(false);
    };
    let old = read_unchanged(path, fingerprint)?;
    fixed(&old, checked).map_or(Ok(false), |new| replace(path, &new).map(|()| true))
}

fn fixed(old: &[u8], checked: &Checked) -> Option<Vec<u8>> {
    let reading = &checked.reading;
    let mut edits: Vec<_> = checked.fixes.iter().map(|(_, edit)| edit.clone()).collect();
    edit::arrange(&mut edits);
    let offsets =
        reading.byte_offsets(old, edits.iter().flat_map(|edit| [edit.span.start, edit.span.end]));
    let in_bytes = edits.iter().zip(offsets.chunks(2)).map(|(edit, ends)| {
        // Fixes are ASCII, which is valid UTF-8 even once it is encoded as UTF-16.
        let text =
            String::from_utf8(reading.encoding.encode(&edit.text).ok()?.into_owned()).ok()?;
        Some(Edit::replace(ends[0]..ends[1], text))
    });
    let new = edit::apply(old, &in_bytes.collect::<Option<Vec<_>>>()?);

    // Next to a malformed byte or a shift sequence, the same bytes could mean something else.
    let start = reading.spans.first()?.range.start;
    let decode = |bytes: &[u8]| reading.encoding.decode(&bytes[start..]).into_owned();
    let is_mixed = reading.spans.len() > 1;
    (is_mixed || decode(&new).as_bytes() == edit::apply(decode(old).as_bytes(), &edits))
        .then_some(new)
}

//! Applies fixes to a file in its own encoding, touching no other byte.

use std::path::Path;

use super::document::Checked;
use crate::Error;
use crate::backup::{Revision, Versions};
use crate::edit::{self, Edit};
use crate::file::{File, Fingerprint, read_unchanged};

/// The fixes of one file, as edits of its bytes.
pub(super) struct Fix<'a> {
    file: &'a File,
    fingerprint: Fingerprint,
    edits: Vec<Edit>,
}

impl<'a> Fix<'a> {
    /// Gives `None` if there is nothing that can safely be done to the file.
    pub fn plan(file: &'a File, checked: &Checked) -> Result<Option<Self>, Error> {
        let Some(fingerprint) = checked.fingerprint.filter(|_| !checked.fixes.is_empty()) else {
            return Ok(None);
        };
        let old = read_unchanged(&file.path, fingerprint)?;
        Ok(byte_edits(&old, checked).map(|edits| Self { file, fingerprint, edits }))
    }
}

impl Revision for Fix<'_> {
    fn path(&self) -> &Path {
        &self.file.path
    }

    fn relative(&self) -> &Path {
        &self.file.relative
    }

    fn versions(&self) -> Result<Versions, Error> {
        let old = read_unchanged(&self.file.path, self.fingerprint)?;
        Ok(Versions { new: edit::apply(&old, &self.edits), old: Some(old) })
    }
}

fn byte_edits(old: &[u8], checked: &Checked) -> Option<Vec<Edit>> {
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
    let in_bytes = in_bytes.collect::<Option<Vec<_>>>()?;
    let new = edit::apply(old, &in_bytes);

    // Next to a malformed byte or a shift sequence, the same bytes could mean something else.
    let start = reading.spans.first()?.range.start;
    let decode = |bytes: &[u8]| reading.encoding.decode(&bytes[start..]).into_owned();
    let is_mixed = reading.spans.len() > 1;
    (is_mixed || decode(&new).as_bytes() == edit::apply(decode(old).as_bytes(), &edits))
        .then_some(in_bytes)
}

//! Looks for mojibake in a page that decodes well.

use super::{Note, Sniffer};
use crate::Repairer;

/// How much of a page is looked through.
const SAMPLE: usize = 256 << 10;

/// How many characters of the mojibake a note quotes.
const LONGEST_EXAMPLE: usize = 40;

impl Sniffer {
    /// A note on the first mojibake in the first 256 KiB of a page, if there is any.
    ///
    /// Text that was garbled before it was saved is valid, so decoding neither mends nor notes it.
    ///
    /// ```
    /// let note = bukva::Sniffer::new().garbling("<p>Le cafÃ© est fermÃ©".as_bytes()).unwrap();
    /// assert!(note.to_string().ends_with("is UTF-8 read as windows-1252"));
    /// ```
    pub fn garbling(&self, bytes: &[u8]) -> Option<Note> {
        let page = self.decode(&bytes[..bytes.len().min(SAMPLE)]).ok()?;
        if page.verdict.is_binary() {
            return None;
        }
        let (mut repairer, mut mended) = (Repairer::for_kind(self.document_kind()), String::new());
        let mut steps = repairer.push(&page.text, &mut mended);
        steps.extend(repairer.finish(&mut mended));
        let step = steps.first()?;
        let mut garbled = page.text[step.span.clone()].chars();
        let mut example: String = garbled.by_ref().take(LONGEST_EXAMPLE).collect();
        if garbled.next().is_some() {
            example.push_str("...");
        }
        Some(Note::Garbled { example, cause: step.to_string() })
    }
}

//! Keeps links working. A browser encodes a query in the page's encoding, so one that is to reach
//! the server as it did before must be spelt out in percent escapes. One that is spelt out already
//! must be spelt again if its handler moves to UTF-8.

use std::fmt::Write;
use std::ops::Range;

use bukva::Encoding;
use bukva::charref::{Context, references};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::edit::Edit;
use crate::link;
use crate::outline::Url;

const NOT_UNRESERVED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// Whether the URL's query may have text beyond ASCII, written in any way.
pub(super) fn has_text(url: &Url, text: &str) -> bool {
    let query = text[url.span.clone()].split_once('?').map_or("", |(_, query)| query);
    !query.is_ascii() || query.contains(['&', '%'])
}

/// The edits that spell in UTF-8 each value of the query that is percent-encoded in `old`.
pub(super) fn recode(url: &Url, text: &str, old: Encoding) -> Vec<Edit> {
    let written = text[url.span.clone()].split('#').next().unwrap_or_default();
    let mut start = url.span.start + written.find('?').map_or(written.len(), |mark| mark + 1);
    let mut edits = Vec::new();
    for value in text[start..url.span.start + written.len()].split(['&', '=', ';', '+']) {
        let bytes: Vec<_> = percent_decode_str(value).collect();
        let meant = old.decode(&bytes);
        // A run of underscores is masked code.
        let has_code = value.contains("____") || value.contains(['{', '$']);
        if value.is_ascii()
            && str::from_utf8(&bytes).is_err()
            && !meant.contains('\u{fffd}')
            && !has_code
        {
            let spelt = utf8_percent_encode(&meant, NOT_UNRESERVED).to_string();
            edits.push(Edit::replace(start..start + value.len(), spelt));
        }
        start += value.len() + 1;
    }
    edits
}

/// The edits that make `url`, in `text`, send under UTF-8 what it sent under `old`.
pub(super) fn preserve(url: &Url, text: &str, old: Encoding) -> Vec<Edit> {
    let written = &text[url.span.clone()];
    if !link::is_fetched(written) {
        return Vec::new();
    }
    let pieces = pieces(url, text);
    let fragment = pieces.iter().position(|(_, value)| value == "#").unwrap_or(pieces.len());
    let start = pieces[..fragment].iter().position(|(_, value)| value == "?").unwrap_or(fragment);
    // Whole runs are encoded together, because ISO-2022-JP switches state around each run.
    let runs = pieces[start..fragment].chunk_by(|a, b| a.1.is_ascii() == b.1.is_ascii());
    let edits = runs.filter(|run| !run[0].1.is_ascii()).map(|run| {
        let value: String = run.iter().map(|(_, value)| value.as_str()).collect();
        Edit::replace(run[0].0.start..run[run.len() - 1].0.end, encode(&value, old, url))
    });
    edits.collect()
}

/// Each character or character reference of the URL: where it is, and what it stands for.
fn pieces(url: &Url, text: &str) -> Vec<(Range<usize>, String)> {
    let (offset, written) = (url.span.start, &text[url.span.clone()]);
    let expanded = references(written, Context::Attribute)
        .filter(|reference| url.in_attribute && reference.value().is_some());
    let mut expanded = expanded.peekable();
    let (mut pieces, mut at) = (Vec::new(), 0);
    while let Some(character) = written[at..].chars().next() {
        let (end, value) = match expanded.next_if(|reference| reference.span.start == at) {
            Some(reference) => {
                (reference.span.end, reference.value().unwrap_or_default().to_owned())
            }
            None => (at + character.len_utf8(), character.to_string()),
        };
        pieces.push((offset + at..offset + end, value));
        at = end;
    }
    pieces
}

/// <https://url.spec.whatwg.org/#string-percent-encode-after-encoding>
fn encode(mut value: &str, encoding: Encoding, url: &Url) -> String {
    let mut escaped = String::new();
    while !value.is_empty() {
        let (encodable, rest) =
            value.split_at(value.find(|next| !encoding.can_encode(next)).unwrap_or(value.len()));
        for &byte in encoding.encode(encodable).unwrap_or_default().iter() {
            // A browser leaves most ASCII trail bytes as they are, so we do wherever syntax allows.
            let _ = match byte {
                b'&' if url.in_attribute => write!(escaped, "&amp;"),
                b'\\' | b'(' | b')' if url.in_css => write!(escaped, "\\{}", char::from(byte)),
                ..=b' ' | b'"' | b'#' | b'\'' | b'<' | b'>' | 0x7f.. => {
                    write!(escaped, "%{byte:02X}")
                }
                _ => escaped.write_char(byte.into()),
            };
        }
        let mut rest = rest.chars();
        escaped.extend(rest.next().map(|lacking| format!("%26%23{}%3B", u32::from(lacking))));
        value = rest.as_str();
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::edit;

    #[test]
    fn only_the_query_is_escaped_and_as_a_browser_sent_it() {
        for (written, encoding, expected) in [
            ("я?q=я&amp;r=&#1103;#я", Encoding::WINDOWS_1251, "я?q=%FF&amp;r=%FF#я"),
            ("?q=я&eacute;я&copy=1", Encoding::KOI8_R, "?q=%D1%26%23233%3B%D1&copy=1"),
            ("?q=表ア", Encoding::SHIFT_JIS, "?q=%95\\%83A"),
            ("?q=うう", Encoding::ISO_2022_JP, "?q=%1B$B$&amp;$&amp;%1B(B"),
            ("#я?я", Encoding::KOI8_R, "#я?я"),
            ("mailto:a?subject=я", Encoding::KOI8_R, "mailto:a?subject=я"),
        ] {
            let url = Url { span: 0..written.len(), in_attribute: true, in_css: false };
            let new = edit::apply(written.as_bytes(), &preserve(&url, written, encoding));
            assert_eq!(String::from_utf8(new).unwrap(), expected);
        }
    }
}

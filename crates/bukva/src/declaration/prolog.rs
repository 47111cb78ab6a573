//! Declarations that count only at the very start: the BOM, `<?xml` and `@charset`.

use super::words::{meant_label, strip_name};
use super::{Claim, Declaration, Form, Source};
use crate::Encoding;

/// The encoding that a byte order mark names, and the mark's length.
pub(crate) fn bom(bytes: &[u8]) -> Option<(Encoding, usize)> {
    match bytes {
        [0xef, 0xbb, 0xbf, ..] => Some((Encoding::UTF_8, 3)),
        [0xfe, 0xff, ..] => Some((Encoding::UTF_16BE, 2)),
        [0xff, 0xfe, ..] => Some((Encoding::UTF_16LE, 2)),
        _ => None,
    }
}

/// `<?x` in UTF-16.
pub(crate) fn utf16_xml_prefix(bytes: &[u8]) -> Option<Claim> {
    let encoding = match bytes.first_chunk()? {
        b"<\0?\0x\0" => Encoding::UTF_16LE,
        b"\0<\0?\0x" => Encoding::UTF_16BE,
        _ => return None,
    };
    Some(Claim::unlabelled(Source::Xml, encoding, Some(0)))
}

impl Declaration {
    /// The XML declaration that `bytes` start with, if it names an encoding.
    pub fn xml(bytes: &[u8]) -> Option<Self> {
        let start = content_start(bytes);
        let rest = strip_name(&bytes[start..], "<?xml")?;
        let inside = &rest[..memchr::memchr(b'>', rest)?];
        let span = start..start + "<?xml>".len() + inside.len();
        match xml_label(inside) {
            Some(label) if bytes.starts_with(b"<?xml") => {
                Some(Self::new(Form::Xml, bytes, span, label))
            }
            _ => Some(Self::new(Form::FailedXml, bytes, span, meant_label(inside, "encoding")?)),
        }
    }

    /// The `@charset` rule that `bytes` start with.
    pub fn css(bytes: &[u8]) -> Option<Self> {
        let bytes = &bytes[..bytes.len().min(1024)];
        Self::css_at(bytes, content_start(bytes))
    }

    /// The `@charset` rule at offset `start` of a style sheet. Only one at 0 can be valid:
    /// <https://drafts.csswg.org/css-syntax/#determine-the-fallback-encoding>.
    pub fn css_at(bytes: &[u8], start: usize) -> Option<Self> {
        const OPENING: &[u8] = b"@charset \"";
        if start == 0
            && let Some(rest) = bytes.strip_prefix(OPENING)
            && let Some(length) = memchr::memchr(b'"', rest)
            && rest[length..].starts_with(b"\";")
        {
            let span = 0..OPENING.len() + length + "\";".len();
            return Some(Self::new(Form::Css, bytes, span, &rest[..length]));
        }
        let rest = bytes.get(start..)?;
        strip_name(rest, "@charset")?;
        let rule =
            rest.split_inclusive(|byte| matches!(byte, b';' | b'\n')).next()?.trim_ascii_end();
        Some(Self::new(
            Form::FailedCss,
            bytes,
            start..start + rule.len(),
            meant_label(rule, "charset")?,
        ))
    }
}

/// <https://html.spec.whatwg.org/#concept-get-xml-encoding-when-sniffing>
fn xml_label(declaration: &[u8]) -> Option<&[u8]> {
    fn skip_blanks(bytes: &[u8]) -> &[u8] {
        &bytes[bytes.iter().take_while(|&&byte| byte <= b' ').count()..]
    }
    let keyword = declaration.windows(8).position(|word| word == b"encoding")?;
    let value = skip_blanks(skip_blanks(&declaration[keyword + 8..]).strip_prefix(b"=")?);
    let (&quote, rest) = value.split_first().filter(|(first, _)| matches!(first, b'"' | b'\''))?;
    let label = &rest[..memchr::memchr(quote, rest)?];
    label.iter().all(|&byte| byte > b' ').then_some(label)
}

/// The offset after any BOM and blank lines.
fn content_start(bytes: &[u8]) -> usize {
    let after_bom = &bytes[bom(bytes).map_or(0, |(_, length)| length)..];
    bytes.len() - after_bom.trim_ascii_start().len()
}

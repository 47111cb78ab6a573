//! Writes text so that an HTML parser reads the same text back.

use std::borrow::Cow;

use super::{Context, names, numeric};
use crate::Encoding;
use crate::simd::{Snippet, splice};

/// A parser turns a literal carriage return into a line feed, so that needs a reference too.
const IN_TEXT: [u8; 4] = *b"&<>\r";
const IN_ATTRIBUTE: [u8; 6] = *b"&<>\r\"'";

static MARKUP: [Snippet; 64] = {
    let mut references = [Snippet::new(""); 64];
    references[b'&' as usize] = Snippet::new("&amp;");
    references[b'<' as usize] = Snippet::new("&lt;");
    references[b'>' as usize] = Snippet::new("&gt;");
    references[b'\r' as usize] = Snippet::new("&#13;");
    references[b'"' as usize] = Snippet::new("&quot;");
    references[b'\'' as usize] = Snippet::new("&#39;");
    references
};

/// Escapes `&`, `<`, `>` and carriage returns, and in an attribute both kinds of quote.
///
/// Borrows `text` if it has none of them. HTML has no way to write NUL: this function leaves it
/// in place, and [`Escaper`] reports it.
///
/// ```
/// use bukva::charref::{Context, escape};
///
/// assert_eq!(escape("\"R&D\"", Context::Text), "\"R&amp;D\"");
/// assert_eq!(escape("\"R&D\"", Context::Attribute), "&quot;R&amp;D&quot;");
/// ```
pub fn escape(text: &str, context: Context) -> Cow<'_, str> {
    let replace =
        |at: usize| Some((at + 1, MARKUP[usize::from(text.as_bytes()[at]) % MARKUP.len()]));
    match context {
        Context::Text => splice(text, || IN_TEXT, replace),
        Context::Attribute => splice(text, || IN_ATTRIBUTE, replace),
    }
}

/// How to write a character that the output cannot hold. `&amp;` and its kind never vary.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    /// `&eacute;`, or a decimal number where there is no name.
    Named,
    /// `&#233;`.
    #[default]
    Decimal,
    /// `&#xE9;`.
    Hex,
}

/// A character that can be written neither as itself nor as a reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("U+{:04X} at byte {offset} cannot be written in HTML: a reference to it is read as another character", u32::from(*.character))]
pub struct Inexpressible {
    /// NUL, or a C1 control that the output cannot hold.
    pub character: char,
    /// Where it is in the text, in bytes.
    pub offset: usize,
}

/// Escapes as [`escape`] does, and also whatever ASCII or a given encoding cannot hold.
///
/// It keeps no state, so a stream can be escaped piece by piece. [`Encoding::encode`] turns the
/// result into bytes.
///
/// ```
/// use bukva::Encoding;
/// use bukva::charref::{Context, Escaper, Style};
///
/// let koi8 = Encoding::for_label("koi8-r").unwrap();
/// let escaper = Escaper::new(Context::Text).encoding(koi8).style(Style::Named);
/// assert_eq!(escaper.escape("Кафе «Pâté»")?, "Кафе &laquo;P&acirc;t&eacute;&raquo;");
/// # Ok::<(), bukva::charref::Inexpressible>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Escaper {
    context: Context,
    repertoire: Repertoire,
    style: Style,
}

#[derive(Clone, Copy, Debug)]
enum Repertoire {
    Unicode,
    Ascii,
    Of(Encoding),
}

impl Escaper {
    /// An escaper whose output may hold any character.
    pub fn new(context: Context) -> Self {
        Self { context, repertoire: Repertoire::Unicode, style: Style::default() }
    }

    /// Limits the output to ASCII.
    #[must_use]
    pub fn ascii(self) -> Self {
        Self { repertoire: Repertoire::Ascii, ..self }
    }

    /// Limits the output to what `encoding` holds without loss.
    #[must_use]
    pub fn encoding(self, encoding: Encoding) -> Self {
        Self { repertoire: Repertoire::Of(encoding), ..self }
    }

    /// Chooses how to write the characters that the output cannot hold.
    #[must_use]
    pub fn style(self, style: Style) -> Self {
        Self { style, ..self }
    }

    /// Escapes `text`, borrowing it if nothing changes.
    ///
    /// # Errors
    /// At the first character that HTML has no way to write.
    pub fn escape<'a>(&self, text: &'a str) -> Result<Cow<'a, str>, Inexpressible> {
        let (mut output, mut copied) = (String::new(), 0);
        while let Some((offset, character)) = self.first_unwritable(text, copied) {
            if character == '\0' || numeric::character(character.into()) != character {
                return Err(Inexpressible { character, offset });
            }
            if offset > copied {
                output.push_str(&escape(&text[copied..offset], self.context));
            }
            self.write_reference(character, &mut output);
            copied = offset + character.len_utf8();
        }
        let rest = escape(&text[copied..], self.context);
        Ok(if copied == 0 { rest } else { Cow::Owned(output + &rest) })
    }

    fn first_unwritable(&self, text: &str, from: usize) -> Option<(usize, char)> {
        let rest = &text[from..];
        let offset = match self.repertoire {
            Repertoire::Unicode => memchr::memchr(0, rest.as_bytes()),
            Repertoire::Ascii => rest.bytes().position(|byte| byte == 0 || !byte.is_ascii()),
            Repertoire::Of(encoding) => {
                let holds = encoding.repertoire();
                rest.find(|character| character == '\0' || !holds(character))
            }
        }?;
        Some((from + offset, rest[offset..].chars().next()?))
    }

    fn write_reference(&self, character: char, output: &mut String) {
        let name = if self.style == Style::Named { names(character).next() } else { None };
        match (name, self.style) {
            (Some(name), _) => output.extend(["&", name]),
            (None, Style::Hex) => write_number::<16>("&#x", character.into(), output),
            (None, _) => write_number::<10>("&#", character.into(), output),
        }
    }
}

/// Writes a numeric reference, in a fraction of the time that `write!` takes.
#[inline]
fn write_number<const RADIX: u32>(prefix: &str, mut number: u32, output: &mut String) {
    let (mut digits, mut start) = ([0; 7], 7);
    while number > 0 {
        start -= 1;
        digits[start] = b"0123456789ABCDEF"[(number % RADIX) as usize];
        number /= RADIX;
    }
    output.push_str(prefix);
    output.extend(digits[start..].iter().map(|&digit| char::from(digit & 0x7F)));
    output.push(';');
}

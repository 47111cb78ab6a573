//! The little of CSS that bears on encodings: its URLs, and what is only a comment.

use std::ops::Range;

use crate::code::string_end;

/// A URL in a style sheet, without its quotes.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct CssUrl {
    pub span: Range<usize>,
    pub is_import: bool,
}

/// The URLs of every `url()` and `@import`.
pub(crate) fn urls(css: &str) -> Vec<CssUrl> {
    let bytes = css.as_bytes();
    let ends_with = |end: usize, word: &str| {
        let before = bytes[..end].trim_ascii_end();
        before
            .rchunks(word.len())
            .next()
            .is_some_and(|end| end.eq_ignore_ascii_case(word.as_bytes()))
    };
    let (mut urls, mut at) = (Vec::new(), 0);
    while let Some(&byte) = bytes.get(at) {
        let span = match byte {
            b'"' | b'\'' => quoted(bytes, at),
            b'(' if at >= 3 && bytes[at - 3..at].eq_ignore_ascii_case(b"url") => {
                argument(bytes, at + 1)
            }
            _ => {
                at = comment_end(css, at, Comments::Block).unwrap_or(at + 1);
                continue;
            }
        };
        let is_import = ends_with(if byte == b'(' { at - 3 } else { at }, "@import");
        at = span.end + 1;
        if is_import || byte == b'(' {
            urls.push(CssUrl { span, is_import });
        }
    }
    urls
}

fn quoted(bytes: &[u8], open: usize) -> Range<usize> {
    open + 1..string_end(bytes, open + 1, bytes[open]).unwrap_or(bytes.len())
}

fn argument(bytes: &[u8], start: usize) -> Range<usize> {
    let start = bytes.len() - bytes[start..].trim_ascii_start().len();
    if let Some(b'"' | b'\'') = bytes.get(start) {
        return quoted(bytes, start);
    }
    let end = string_end(bytes, start, b')').unwrap_or(bytes.len());
    start..start + bytes[start..end].trim_ascii_end().len()
}

/// Which comments a language has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Comments {
    Block,
    BlockAndLine,
}

fn comment_end(code: &str, at: usize, comments: Comments) -> Option<usize> {
    let delimiter = match code.as_bytes()[at..] {
        [b'/', b'*', ..] => "*/",
        [b'/', b'/', ..] if comments == Comments::BlockAndLine => "\n",
        _ => return None,
    };
    Some(code[at + 2..].find(delimiter).map_or(code.len(), |end| at + 2 + end + delimiter.len()))
}

/// Whether a style sheet or script has text beyond ASCII outside its comments.
pub(crate) fn has_live_text(code: &str, comments: Comments) -> bool {
    let (bytes, mut at, mut quote) = (code.as_bytes(), 0, None);
    while let Some(&byte) = bytes.get(at) {
        match byte {
            0x80.. => return true,
            b'\n' => quote = None,
            b'"' | b'\'' if quote.is_none() => quote = Some(byte),
            _ if quote == Some(byte) && bytes[at - 1] != b'\\' => quote = None,
            _ => {}
        }
        at = quote.map_or_else(|| comment_end(code, at, comments), |_| None).unwrap_or(at + 1);
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn urls_are_found_outside_comments_and_strings() {
        let css = "@import 'a';@IMPORT url( b );/* url(no) */p{content:'url(no)';x:URL(\"c)\")}";
        let found: Vec<_> =
            urls(css).into_iter().map(|url| (&css[url.span], url.is_import)).collect();
        assert_eq!(found, [("a", true), ("b", true), ("c)", false)]);
    }

    #[test]
    fn comments_are_not_live_text() {
        assert!(!has_live_text("a('\\'') /* я */ // я\nb()", Comments::BlockAndLine));
        assert!(has_live_text("a('http://я')", Comments::BlockAndLine));
        assert!(has_live_text("p{x:url(//я)}", Comments::Block));
    }
}

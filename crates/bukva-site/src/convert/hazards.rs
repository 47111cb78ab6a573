//! Code that counts on the old encoding without naming it. Only a person can mend it.

use std::ops::Range;

use bukva::Encoding;

use super::draft::Drafter;
use crate::search::{contains_ignoring_case, find_any_ignoring_case, find_ignoring_case};
use crate::server_code::Literal;
use crate::{Rule, parallel};

/// How far into a URL or a tag to look.
const REACH: usize = 100;

/// PHP functions that take each byte of a string for a letter.
const BYTEWISE: [&str; 7] =
    ["ord", "str_split", "strlen", "strspn", "strtolower", "strtoupper", "strtr"];

const CONNECTORS: [&str; 6] =
    ["mysql_connect", "mysql_pconnect", "mysqli_connect", "new mysqli", "new PDO", "pg_connect"];

impl Drafter<'_> {
    /// Reports the first of each hazard in a file that has been running in `old`.
    pub fn warn_of_hazards(&mut self, old: Encoding) {
        let (query, form) =
            parallel::join(self.text.len(), || self.scripted_query(), || self.scripted_form());
        if let Some(span) = query {
            let message = format_args!(
                "code builds a query here, which was sent in {old} and will be sent in UTF-8"
            );
            self.advice.add(Rule::CharsetInCode, span, message);
        }
        if let Some(span) = form {
            let message = format_args!(
                "a script writes this form, which will submit in UTF-8 unless you add \
                 `accept-charset={old}`"
            );
            self.advice.add(Rule::FormEncoding, span, message);
        }
        if let Some(literal) = self.outline.code.strings.iter().find(|it| self.is_bytewise(it)) {
            let message = "PHP works on this text byte by byte, and each letter will be several";
            self.advice.add(Rule::CharsetInCode, literal.span.clone(), message);
        }
        if let Some(span) = self.unlabelled_database() {
            let message =
                format_args!("this database's text may still come in {old}, into UTF-8 pages");
            self.advice.add(Rule::CharsetInCode, span, message);
        }
    }

    /// Where code spells out a query with text beyond ASCII.
    fn scripted_query(&self) -> Option<Range<usize>> {
        let strings = self.outline.code.strings.iter().map(|literal| &literal.span);
        self.outline.scripts.iter().chain(strings).find_map(|region| {
            let code = &self.text.as_bytes()[region.clone()];
            // Most question marks in code are operators, and a space follows them.
            let may_open_query =
                |&at: &usize| code.get(at + 1).is_some_and(|&next| is_in_url(next));
            memchr::memchr_iter(b'?', code).filter(may_open_query).find_map(|at| {
                let length = code[at..].iter().take(REACH).take_while(|&&it| is_in_url(it)).count();
                let query = &code[at..at + length];
                let value = &query[memchr::memchr(b'=', query)?..];
                (!value.is_ascii()).then(|| region.start + at..region.start + at + length)
            })
        })
    }

    /// It is not edited, as a script may serve pages in several encodings.
    fn scripted_form(&self) -> Option<Range<usize>> {
        self.outline.scripts.iter().find_map(|region| {
            let code = &self.text.as_bytes()[region.clone()];
            let at = find_ignoring_case(code, "<form ").find(|&at| {
                let tag = &code[at..code.len().min(at + REACH)];
                let has = |attribute| contains_ignoring_case(tag, attribute);
                (has("action") || has("method")) && !has("accept-charset")
            })?;
            Some(region.start + at..region.start + at + "<form".len())
        })
    }

    /// Whether letters beyond ASCII go to a function that counts bytes, or into a pattern's class.
    fn is_bytewise(&self, literal: &Literal) -> bool {
        let content = &self.text[literal.span.clone()];
        let call = literal.lead_in(self.text).rsplit_once('(').filter(|it| !it.1.contains(')'));
        let Some((before, arguments)) = call.filter(|_| !content.is_ascii()) else { return false };
        let mut words = before.trim_end().rsplit(|it: char| !it.is_alphanumeric() && it != '_');
        let function = words.next().unwrap_or_default().to_ascii_lowercase();
        let is_pattern =
            ["preg_", "ereg"].iter().any(|it| function.starts_with(it)) && !arguments.contains(',');
        BYTEWISE.contains(&function.as_str()) || is_pattern && content.contains('[')
    }

    /// Where PHP opens a database, in a file that names no charset for it.
    fn unlabelled_database(&self) -> Option<Range<usize>> {
        let Self { text, outline, entry, .. } = self;
        let span = outline.code.blocks.iter().find_map(|block| {
            let found =
                find_any_ignoring_case(&text.as_bytes()[block.clone()], CONNECTORS).next()?;
            Some(block.start + found.start..block.start + found.end)
        })?;
        let is_reported = entry.advice.iter().any(|it| it.rule == Rule::CharsetInCode);
        (!is_reported && !contains_ignoring_case(text, "utf8")).then_some(span)
    }
}

fn is_in_url(byte: u8) -> bool {
    !matches!(byte, 0..=b' ' | b'"' | b'\'' | b'`' | b'#' | b'<' | b'>' | b'(' | b')' | b':')
}

//! Forms and queries, which must reach their handler in the encoding that it reads.

use std::ops::Range;
use std::path::Path;

use bukva::Encoding;

use super::{Drafter, query};
use crate::convert::Forms;
use crate::edit::Edit;
use crate::kind::Kind;
use crate::outline::{HtmlForm, Link, Role};
use crate::search::{contains_ignoring_case, find_ignoring_case};
use crate::{Rule, link};

/// How far into a URL or a tag in a script to look.
const REACH: usize = 100;

/// What reads a request.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Handler {
    /// Code that this run takes to UTF-8.
    Converted,
    /// Code that was UTF-8 already, or whose encoding is not known.
    Utf8,
    /// It is elsewhere or left alone, and reads what it always has.
    Unchanged,
}

impl Drafter<'_> {
    pub(super) fn update_requests(&mut self) {
        // A page in UTF-16 already sends UTF-8.
        let old = self.context.site.old_legacy(self.index).filter(|old| !old.is_utf16());
        for form in &self.outline.forms {
            self.update_form(form, old);
        }
        let Some(old) = old else { return };
        if !self.outline.urls.is_empty() {
            let masked = self.outline.code.mask(self.text);
            for url in self.outline.urls.iter().filter(|url| query::has_text(url, &masked)) {
                match self.handler(Some(&url.span)) {
                    Handler::Unchanged => self.edits.extend(query::preserve(url, &masked, old)),
                    _ => self.edits.extend(query::recode(url, &masked, old)),
                }
            }
        }
        self.report_scripted_requests(old);
    }

    fn update_form(&mut self, form: &HtmlForm, old: Option<Encoding>) {
        let handler = self.handler(form.action.as_ref());
        let named = form.accept_charset.as_ref().and_then(|labels| {
            self.text[labels.clone()].split([' ', ',']).find_map(Encoding::for_label)
        });
        match (handler, &form.accept_charset, old) {
            (Handler::Converted, Some(labels), _)
                if named.is_some_and(|named| named != Encoding::UTF_8) =>
            {
                self.edits.extend(self.removal_of_attribute(labels));
            }
            (Handler::Unchanged, labels, Some(old)) if named.is_none() => {
                // With no quotes, it fits inside any kind of PHP string.
                let quote = if self.outline.code.touches(&form.opening) { "" } else { "\"" };
                self.edits.push(match labels {
                    None => Edit::insert(
                        form.opening.end,
                        format!(" accept-charset={quote}{old}{quote}"),
                    ),
                    Some(labels) if self.is_plain_value(labels) => {
                        Edit::replace(labels.clone(), old.name())
                    }
                    Some(_) => return,
                });
                let message = format_args!("this form goes on submitting in {old}");
                let help = "once its handler reads UTF-8, run `bukva convert --forms=utf-8`";
                self.remark(Rule::FormEncoding, form.opening.clone(), message, help);
            }
            _ => {}
        }
    }

    /// Whether an `accept-charset` has a value that can be replaced, such as HTML 4's `UNKNOWN`.
    fn is_plain_value(&self, labels: &Range<usize>) -> bool {
        (!labels.is_empty() || self.text[..labels.start].ends_with(['"', '\'']))
            && !self.outline.code.touches(labels)
    }

    /// What reads a request to the URL at `span`. With none, a form goes to its own page.
    fn handler(&self, span: Option<&Range<usize>>) -> Handler {
        let (site, link) =
            (self.context.site, Link::bare(Role::Page, span.cloned().unwrap_or_default()));
        let (url, from) = (link.url(self.text), &site.tree.files[self.index].relative);
        let of_code = |index| match site.old_legacy(index) {
            _ if self.context.holds.has(index) => Handler::Unchanged,
            Some(_) => Handler::Converted,
            None => Handler::Utf8,
        };
        let of_site =
            if self.context.has_code() { of_code(self.index) } else { Handler::Unchanged };
        match self.context.forms {
            Forms::Utf8 => return Handler::Converted,
            Forms::Keep => return Handler::Unchanged,
            Forms::FollowHandlers => {}
        }
        let path = link::without_query(&url);
        if link::is_absolute(path) {
            let host = path.split_once("//").map(|(_, host)| host);
            let is_own =
                host.is_some_and(|host| host.is_empty() || host.starts_with(['<', '{', '$']));
            let is_script =
                link::scheme(path).is_some_and(|scheme| scheme.eq_ignore_ascii_case("javascript"));
            return if is_own || is_script { of_site } else { Handler::Unchanged };
        }
        let name = link::file_name_in(path).rsplit(['}', ']', '>']).next().unwrap_or_default();
        let is_program =
            Kind::of_name(Path::new(name)).is_code() || contains_ignoring_case(path, "cgi-bin");
        let target = self
            .outline
            .target(&link, self.text, from, &site.tree)
            .or_else(|| is_program.then(|| site.tree.names().matching(name, from).pop())?);
        match target.map(|index| (index, site.source(index))) {
            Some((index, Some(source))) if source.is_handler() => of_code(index),
            Some(_) => Handler::Unchanged,
            None if is_program && self.is_elsewhere(path, name) => Handler::Unchanged,
            // The page itself, a computed URL, or one that the server maps to some code.
            None => of_site,
        }
    }

    /// Whether a program that is not among the files lives on in another place. One that is in the
    /// site's own language and folders is merely missing.
    fn is_elsewhere(&self, path: &str, name: &str) -> bool {
        let tree = &self.context.site.tree;
        let is_inside = tree.is_document()
            || !tree.is_one_file && link::resolve(&tree.files[self.index].relative, path).is_some();
        !is_inside || !self.context.languages.contains(&Kind::of_name(Path::new(name)))
    }

    /// What scripts send is not edited, as a script may serve pages in several encodings.
    fn report_scripted_requests(&mut self, old: Encoding) {
        let is_for_outside = |url: &[u8]| {
            self.context.forms != Forms::Utf8
                && (!self.context.has_code() || memchr::memmem::find(url, b"://").is_some())
        };
        let regions = || self.outline.scripts.iter();
        let queries = regions().chain(&self.outline.code.strings);
        let queries: Vec<_> = queries
            .flat_map(|region| scripted_queries(self.text, region, &is_for_outside))
            .collect();
        let forms: Vec<_> = regions()
            .flat_map(|region| scripted_forms(self.text, region, &is_for_outside))
            .collect();
        for span in queries {
            let message = format_args!(
                "code builds a query here, which was sent in {old} and will be sent in UTF-8"
            );
            let help = "percent-encode the text in the encoding that the other side reads";
            self.remark(Rule::CharsetInCode, span, message, help);
        }
        for span in forms {
            let message = format_args!(
                "a script writes this form, which was sent in {old} and will be sent in UTF-8"
            );
            let help = "add `accept-charset` with the encoding that its handler reads";
            self.remark(Rule::FormEncoding, span, message, help);
        }
    }
}

/// The question marks in `region` that open a query with text beyond ASCII.
fn scripted_queries(
    text: &str,
    region: &Range<usize>,
    is_wanted: impl Fn(&[u8]) -> bool,
) -> impl Iterator<Item = Range<usize>> {
    let code = &text.as_bytes()[region.clone()];
    let opens_query = move |&at: &usize| {
        let length = code[at..].iter().take(REACH).take_while(|&&byte| is_in_url(byte)).count();
        let before = code[..at]
            .iter()
            .rev()
            .take(REACH)
            .take_while(|&&byte| byte == b':' || is_in_url(byte));
        let query = &code[at..at + length];
        memchr::memchr(b'=', query).is_some_and(|equals| !query[equals..].is_ascii())
            && is_wanted(&code[at - before.count()..at])
    };
    memchr::memchr_iter(b'?', code)
        .filter(opens_query)
        .map(|at| region.start + at..region.start + at + 1)
}

fn scripted_forms(
    text: &str,
    region: &Range<usize>,
    is_wanted: impl Fn(&[u8]) -> bool,
) -> impl Iterator<Item = Range<usize>> {
    let code = &text.as_bytes()[region.clone()];
    let is_sent = move |&at: &usize| {
        let tag = &code[at..code.len().min(at + REACH)];
        let has = |attribute| contains_ignoring_case(tag, attribute);
        (has("action") || has("method")) && !has("accept-charset") && is_wanted(tag)
    };
    let starts = find_ignoring_case(code, "<form ").filter(is_sent).map(|at| region.start + at);
    starts.map(|start| start..start + "<form".len())
}

fn is_in_url(byte: u8) -> bool {
    !matches!(byte, 0..=b' ' | b'"' | b'\'' | b'`' | b'#' | b'<' | b'>' | b'(' | b')' | b':')
}

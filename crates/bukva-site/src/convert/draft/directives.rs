//! ASP and JSP that name no encoding are read in a legacy one, so they must be told of UTF-8.

use super::Drafter;
use crate::code::Use;
use crate::edit::Edit;
use crate::kind::Kind;
use crate::search::{contains_ignoring_case, find_any_ignoring_case};

impl Drafter<'_> {
    pub(super) fn update_directives(&mut self) {
        if self.context.site.old_legacy(self.index).is_none() {
            return;
        }
        let facts = &self.outline.facts;
        let names = |used_for| facts.settings.iter().any(|setting| setting.used_for == used_for);
        // A byte order mark tells ASP and JSP too.
        let is_told = names(Use::Source) || self.source.content.has_utf8_bom;
        match self.source.kind {
            // An include is read in the code page of its page, and may not have a directive.
            Kind::Asp if is_told || self.ties.has_directive_in_include => {}
            Kind::Asp if facts.directive_end.is_some() || !self.ties.is_included => {
                self.add_to_directive("<%@", "CODEPAGE=65001");
            }
            Kind::Jsp => {
                if !is_told && !names(Use::Header) {
                    self.add_to_directive("<%@ page", "pageEncoding=\"UTF-8\"");
                }
                self.read_requests_as_utf8(names(Use::Request));
            }
            _ => {}
        }
    }

    fn add_to_directive(&mut self, opening: &str, attribute: &str) {
        self.edits.push(match self.outline.facts.directive_end {
            Some(end) if self.text[..end].ends_with(' ') => {
                Edit::insert(end, format!("{attribute} "))
            }
            Some(end) => Edit::insert(end, format!(" {attribute}")),
            None => Edit::insert(0, format!("{opening} {attribute} %>")),
        });
    }

    /// Servlet containers read a posted form as ISO-8859-1 unless they are told otherwise. A page
    /// that takes the bytes back out with `getBytes` counts on that.
    fn read_requests_as_utf8(&mut self, is_told: bool) {
        let mut readings =
            find_any_ignoring_case(self.text.as_bytes(), ["getParameter", "${param"]);
        if !is_told && readings.next().is_some() && !contains_ignoring_case(self.text, "getBytes(")
        {
            let at = self.outline.facts.directive_end.map_or(0, |end| end + "%>".len());
            self.edits.push(Edit::insert(at, "<% request.setCharacterEncoding(\"UTF-8\"); %>"));
        }
    }
}

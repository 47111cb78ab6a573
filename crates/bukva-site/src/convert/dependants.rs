//! Edits for what depends on a page's encoding: the files that it loads, its forms and its queries.

use std::ops::Range;

use bukva::Encoding;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::draft::{Drafter, Target};
use super::query;
use crate::edit::Edit;
use crate::outline::{Link, Role};
use crate::{Rule, link};

impl Drafter<'_> {
    pub fn update_links(&mut self, target: impl Fn(&Link) -> Target) {
        // A UTF-8 page under a stale declaration was garbled, but its legacy scripts were not.
        let declared = self.outline.declarations.iter().find_map(|it| it.encoding(self.text));
        let stale = self.entry.served.or(declared).filter(|&it| it != Encoding::UTF_8);
        let may_matter = |link: &&Link| link.charset.is_some() || link.role.joins_page();
        for link in self.outline.links.iter().filter(may_matter) {
            let target = if link.url.is_empty() { Target::Converted } else { target(link) };
            let old = self.entry.old_legacy().or(stale.filter(|_| target == Target::Held));
            match (target, link.charset.clone(), old) {
                (Target::Converted, Some(label), _) => self.update_charset(label),
                (Target::Held | Target::Outside, None, Some(old)) => {
                    self.keep_encoding(link, target, old)
                }
                _ => {}
            }
        }
    }

    fn update_charset(&mut self, label: Range<usize>) {
        let is_stale = Encoding::for_label(&self.text[label.clone()]) != Some(Encoding::UTF_8);
        if is_stale && !label.is_empty() && !self.outline.code.touches(&label) {
            self.edits.push(Edit::replace(label, "utf-8"));
        }
    }

    /// Has a file that is not converted go on being read in `old`.
    fn keep_encoding(&mut self, link: &Link, target: Target, old: Encoding) {
        let url = link.url(self.text);
        // Code that makes the start of a URL most likely makes one of this site's.
        let is_computed = self.outline.code.touches(&link.url) && url.starts_with(['<', '{']);
        match (link.role, target) {
            _ if is_computed || !link::is_fetched(&url) => {}
            (Role::Asset, _) => {
                self.edits.push(Edit::insert(link.slot, format!(" charset=\"{old}\"")))
            }
            (Role::Import, Target::Outside) => self.keep_import(link, old),
            (Role::Include, Target::Outside) if url.contains('.') => {
                let message =
                    format!("this include is not converted with the page, and may be in {old}");
                self.advice.add(Rule::OutsideFile, link.url.clone(), message);
            }
            _ => {}
        }
    }

    /// `@import` cannot name an encoding, but it can go through a style sheet that has one.
    fn keep_import(&mut self, link: &Link, old: Encoding) {
        const NOT_LITERAL: &AsciiSet =
            &CONTROLS.add(b' ').add(b'%').add(b'#').add(b'\'').add(b'(').add(b')');
        let url = &self.text[link.url.clone()];
        let message = if link::scheme(url).is_some()
            && url.is_ascii()
            && !url.contains(['"', '\\', '<', '{'])
        {
            let inner = utf8_percent_encode(url, NOT_LITERAL);
            self.edits.push(Edit::replace(
                link.url.clone(),
                format!("data:text/css;charset={old},@import%22{inner}%22;"),
            ));
            format!("this outside style sheet inherited {old}, and now does so from a `data:` URL")
        } else {
            format!(
                "this outside style sheet inherited {old}, and will be read as UTF-8 unless it says \
                 otherwise"
            )
        };
        self.advice.add(Rule::OutsideFile, link.url.clone(), message);
    }

    /// Forms and queries go on reaching the server in the old encoding.
    pub fn keep_requests(&mut self) {
        // A page in UTF-16 already sends UTF-8.
        let Some(old) = self.entry.old_legacy().filter(|it| !it.is_utf16()) else { return };
        for form in &self.outline.forms {
            // With no quotes, it fits inside any kind of PHP string.
            let quote = if self.outline.code.touches(&form.opening) { "" } else { "\"" };
            self.edits.push(match form.accept_charset.clone() {
                None => {
                    Edit::insert(form.opening.end, format!(" accept-charset={quote}{old}{quote}"))
                }
                Some(labels) if self.names_nothing(&labels) => Edit::replace(labels, old.name()),
                Some(_) => continue,
            });
            let message = format_args!("this form goes on submitting in {old}");
            self.advice.add(Rule::FormEncoding, form.opening.clone(), message);
        }
        if !self.outline.urls.is_empty() {
            let masked = self.outline.code.mask(self.text);
            self.edits.extend(
                self.outline.urls.iter().flat_map(|url| query::preserve(url, &masked, old)),
            );
        }
        self.warn_of_hazards(old);
    }

    /// Whether an `accept-charset` leaves it to the page, as HTML 4's default of `UNKNOWN` does.
    fn names_nothing(&self, labels: &Range<usize>) -> bool {
        let has_value = !labels.is_empty() || self.text[..labels.start].ends_with(['"', '\'']);
        let mut words = self.text[labels.clone()].split([' ', ',']);
        has_value
            && !self.outline.code.touches(labels)
            && words.all(|it| Encoding::for_label(it).is_none())
    }
}

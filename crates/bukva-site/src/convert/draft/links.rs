//! Edits for the files that a page loads, which inherit its encoding.

use std::ops::Range;

use bukva::Encoding;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::Drafter;
use crate::code::placeholder_at;
use crate::edit::Edit;
use crate::outline::{Link, Role};
use crate::{Rule, link};

/// What becomes of the file at the other end of a link.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Target {
    /// It will be UTF-8, or is no text.
    Converted,
    /// It is in the site, and stays as it is.
    Held,
    Outside,
}

impl Drafter<'_> {
    pub(super) fn update_links(&mut self) {
        let Self { outline, text, .. } = *self;
        // A UTF-8 page under a stale declaration was garbled, but its legacy scripts were not.
        let declared =
            outline.declarations.iter().find_map(|declaration| declaration.encoding(text));
        let stale = self.source.served.or(declared).filter(|&stale| stale != Encoding::UTF_8);
        let may_matter = |link: &&Link| link.charset.is_some() || link.role.joins_page();
        for link in outline.links.iter().filter(may_matter) {
            let target = self.target(link);
            let old = self.context.site.old_legacy(self.index);
            let old = if target == Target::Held { old.or(stale) } else { old };
            match (target, link.charset.clone(), old) {
                (Target::Converted, Some(label), _) => self.update_charset(link, label),
                (Target::Held | Target::Outside, None, Some(old)) => {
                    self.keep_encoding(link, target, old)
                }
                _ => {}
            }
        }
    }

    fn target(&self, link: &Link) -> Target {
        let (tree, url) = (&self.context.site.tree, link.url(self.text));
        let from = &tree.files[self.index].relative;
        let found = self.outline.target(link, self.text, from, tree).or_else(|| {
            // A template's URLs count from a page that we do not know, or from a computed folder.
            let is_in_site = link.role != Role::Include && !link::is_absolute(url.trim_ascii());
            let name = link::file_name_in(&url).rsplit(['}', ']', '>']).next().unwrap_or_default();
            is_in_site.then(|| tree.names().matching(name, from).pop())?
        });
        let is_computed = self.outline.code.touches(&link.url) && url.starts_with(['<', '{'])
            || placeholder_at(self.text, link.url.start).is_some();
        // A file that would be in the folder and is not is a dead link, or is made by the site's code.
        let is_missing = link.role != Role::Include
            && !tree.is_one_file
            && (self.context.has_code() || !url.starts_with('/'))
            && link::resolve(from, &url).is_some();
        match found {
            Some(target) if self.context.holds.keeps_old(target) => Target::Held,
            // Code that makes the start of a URL most likely makes one of this site's.
            None if !link.url.is_empty() && !is_computed && !is_missing => Target::Outside,
            _ => Target::Converted,
        }
    }

    /// The attribute is obsolete, but for a script that says `utf-8`.
    fn update_charset(&mut self, link: &Link, label: Range<usize>) {
        let Some(named) = Encoding::for_label(&self.text[label.clone()]) else { return };
        if named != Encoding::UTF_8 {
            let is_script =
                link.role == Role::Asset && !link.is_style_sheet && !link.url.is_empty();
            let removal = if is_script { None } else { self.removal_of_attribute(&label) };
            self.edits.push(removal.unwrap_or_else(|| Edit::replace(label, "utf-8")));
        }
    }

    /// Has a file that is not converted go on being read in `old`.
    fn keep_encoding(&mut self, link: &Link, target: Target, old: Encoding) {
        match (link.role, target) {
            (Role::Include, Target::Outside) if self.leaves_site(link) => {
                let message =
                    format!("this include is not converted with the page, and may be in {old}");
                self.remark(Rule::OutsideFile, link.url.clone(), message, Rule::OutsideFile.help());
            }
            _ if !link::is_fetched(&link.url(self.text)) => {}
            (Role::Asset, _) => {
                self.edits.push(Edit::insert(link.slot, format!(" charset=\"{old}\"")))
            }
            (Role::Import, Target::Outside) => self.keep_import(link, old),
            _ => {}
        }
    }

    /// An include that is merely missing is most often a library's, or one that the program writes.
    fn leaves_site(&self, link: &Link) -> bool {
        let tree = &self.context.site.tree;
        let (from, url) = (&tree.files[self.index].relative, link.url(self.text));
        let path = link.pattern.as_deref().unwrap_or(&url);
        let is_beyond = path.starts_with('/') || link::resolve(from, path).is_none();
        path.contains('.') && !path.contains('*') && (is_beyond || tree.is_one_file)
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
        self.remark(Rule::OutsideFile, link.url.clone(), message, Rule::OutsideFile.help());
    }
}

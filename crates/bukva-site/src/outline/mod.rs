//! Everything in one file that names or depends on an encoding, with where it stands.

mod code;
mod declaration;
mod markup;

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;

use bukva::Encoding;
use bukva::charref::{Context, unescape};
pub(crate) use declaration::{Declaration, Form, meant_by};

use crate::code::{Facts, ServerCode, Use, placeholder_at};
use crate::kind::Kind;
use crate::tree::Tree;
use crate::{css, link};

/// The outline of a file. Every range is of its decoded text.
#[derive(Default)]
pub(crate) struct Outline {
    pub code: ServerCode,
    pub facts: Facts,
    pub declarations: Vec<Declaration>,
    /// The links whose targets an encoding is handed to, or named for.
    pub links: Vec<Link>,
    /// The URLs of all other links. They are kept apart as they are many.
    pub plain_links: Vec<Range<usize>>,
    pub forms: Vec<HtmlForm>,
    /// The URLs that may have a query.
    pub urls: Vec<Url>,
    /// All of a script file, or the content of inline scripts and of event handlers that may have a query.
    pub scripts: Vec<Range<usize>>,
    /// The `href` of the `base` element.
    pub base: Option<Range<usize>>,
    /// The values of `srcdoc` attributes.
    pub inline_documents: Vec<Range<usize>>,
    /// Places where a meta could go, the best last.
    pub meta_slots: Vec<usize>,
    /// Whether there is a doctype, or an `html` or `head` tag.
    pub opens_page: bool,
    /// Whether there is a `body`, `frameset` or `title` tag.
    pub has_page_part: bool,
    pub is_xhtml: bool,
}

/// What a linked file is to the file that links it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    /// The server pastes it in.
    Include,
    /// A classic script or a linked style sheet: it inherits the encoding, unless the tag has a
    /// `charset`.
    Asset,
    /// A style sheet that inherits the encoding, with no way to say otherwise.
    Import,
    /// A framed page, which inherits likewise.
    Frame,
    /// A page or file that inherits nothing.
    Page,
}

impl Role {
    /// Whether the linked file becomes part of the page, as opposed to a document of its own.
    pub fn joins_page(self) -> bool {
        matches!(self, Self::Include | Self::Asset | Self::Import)
    }
}

#[derive(Clone)]
pub(crate) struct Link {
    pub role: Role,
    pub is_style_sheet: bool,
    /// Whether the tag has a hash of the file's bytes.
    pub has_integrity: bool,
    pub url: Range<usize>,
    /// For an include in code, its path, with `*` for each part that is computed.
    pub pattern: Option<String>,
    /// The value of the tag's `charset` attribute.
    pub charset: Option<Range<usize>>,
    /// Where an attribute can be added to the tag.
    pub slot: usize,
}

pub(crate) struct HtmlForm {
    /// From the `<` to the end of the tag's name, where an attribute can be added.
    pub opening: Range<usize>,
    pub action: Option<Range<usize>>,
    pub accept_charset: Option<Range<usize>>,
}

pub(crate) struct Url {
    pub span: Range<usize>,
    /// Whether character references count in it.
    pub in_attribute: bool,
    pub in_css: bool,
}

impl Outline {
    pub fn read(text: &str, kind: Kind) -> Self {
        let mut outline = Self { code: ServerCode::find(text, kind), ..Self::default() };
        if kind.is_markup() {
            outline.declarations.extend(Declaration::xml(text));
            let masked = outline.code.mask(text);
            outline.read_markup(&masked, kind);
            if !kind.is_html() && !outline.is_xhtml && !text.contains("<svg") {
                // In other vocabularies `meta`, `form` and `href` mean nothing to a browser.
                let declarations = Vec::from_iter(Declaration::xml(text));
                outline = Self { declarations, ..Self::default() };
            }
        } else if kind == Kind::Css {
            outline.declarations.extend(Declaration::css(text));
            outline.read_css(text, 0..text.len(), false);
        } else if kind == Kind::Script {
            outline.scripts.push(0..text.len());
        }
        outline.read_code(text, kind);
        outline
    }

    fn read_css(&mut self, text: &str, sheet: Range<usize>, in_attribute: bool) {
        for url in css::urls(&text[sheet.clone()]) {
            let span = sheet.start + url.span.start..sheet.start + url.span.end;
            if url.is_import {
                self.links.push(Link::bare(Role::Import, span.clone()));
            }
            self.urls.push(Url { span, in_attribute, in_css: true });
        }
    }

    /// The encoding that the file's own code has it read or sent in, if that is one and plain.
    pub fn sent_by_code(&self) -> Option<Encoding> {
        [Use::Source, Use::Header, Use::Download].into_iter().find_map(|used_for| {
            let mut labels =
                self.facts.labels_for(used_for).filter(|_| !self.code.blocks.is_empty());
            let first = labels.next()?;
            let is_plain =
                labels.all(|other| other.encoding == first.encoding) && !self.facts.exports(first);
            is_plain.then_some(first.encoding)
        })
    }

    /// Whether code or a template engine fills in the label of `declaration`.
    pub fn is_computed(&self, declaration: &Declaration, text: &str) -> bool {
        let label = &declaration.label;
        !declaration.is_in_code()
            && (self.code.touches(label) || placeholder_at(text, label.start).is_some())
    }

    /// Whether visitors never see the file's text, so that reports must not quote its lines.
    pub fn may_hold_secrets(&self, kind: Kind) -> bool {
        !kind.is_static() || !self.code.blocks.is_empty()
    }

    /// A meta that declares UTF-8, in the page's own syntax.
    pub fn utf8_meta(&self) -> &'static str {
        if self.is_xhtml { "<meta charset=\"utf-8\" />" } else { "<meta charset=\"utf-8\">" }
    }

    /// The file of `tree` that `link` leads to from the one at `from`.
    pub fn target(&self, link: &Link, text: &str, from: &Path, tree: &Tree) -> Option<usize> {
        /// No system takes a longer path, and every link would pay for it.
        const LONGEST_BASE: usize = 4096;
        if let Some(pattern) = &link.pattern {
            return included(pattern, from, tree);
        }
        let url = link.url(text);
        let find = |from: &Path, url: &str| tree.find(&link::resolve(from, url)?);
        let find_from_root = || find(Path::new("index"), &url);
        match self.base.clone().map(|span| &text[span]) {
            _ if link.role == Role::Include => included(&url, from, tree),
            Some(base) if base.len() > LONGEST_BASE || link::is_absolute(base.trim_ascii()) => None,
            Some(base) if !url.starts_with('/') && link::scheme(&url).is_none() => {
                find(from, &format!("{}{url}", base.trim_end_matches(|last| last != '/')))
            }
            _ if self.opens_page && self.code.blocks.is_empty() => find(from, &url),
            // A fragment's links count from the page that includes it, which is mostly at the root.
            _ => find(from, &url).or_else(find_from_root),
        }
    }

    /// Whether the file is a page with nothing added to it, as opposed to a fragment or a template.
    pub fn is_finished_page(&self, text: &str, kind: Kind) -> bool {
        kind == Kind::Html
            && self.opens_page
            && self.code.blocks.is_empty()
            && !text.starts_with("---")
            && !self.declarations.iter().any(|declaration| self.is_computed(declaration, text))
            && self.links.iter().all(|link| link.role != Role::Include)
    }
}

/// The one file that an include's path means, if it is plain which.
fn included(pattern: &str, from: &Path, tree: &Tree) -> Option<usize> {
    // What code puts before the path is mostly the including file's folder, or the root.
    let path = pattern.trim_start_matches(['*', '/']);
    if path.contains('*') || path.starts_with('.') && !path.contains('/') {
        return None;
    }
    let find = |from: &Path| tree.find(&link::resolve(from, path)?);
    let mut bases = [from, Path::new("index")];
    if pattern.starts_with('/') {
        bases.reverse();
    }
    let is_other = |&index: &usize| tree.files[index].relative != from;
    bases.into_iter().filter_map(find).find(is_other).or_else(|| {
        match tree.names().matching(path, from)[..] {
            [only] => Some(only),
            _ => None,
        }
    })
}

impl Link {
    /// The files that an include in code may mean, where it is not plain which.
    pub fn possible_targets(&self, from: &Path, tree: &Tree) -> Vec<usize> {
        self.pattern.as_ref().map_or(Vec::new(), |pattern| tree.names().matching(pattern, from))
    }

    /// A link that is not an attribute of a tag, or whose tag says nothing more.
    pub fn bare(role: Role, url: Range<usize>) -> Self {
        Self {
            role,
            is_style_sheet: role == Role::Import,
            has_integrity: false,
            slot: url.end,
            url,
            pattern: None,
            charset: None,
        }
    }

    pub fn url<'a>(&self, text: &'a str) -> Cow<'a, str> {
        unescape(&text[self.url.clone()], Context::Attribute)
    }

    /// The encoding that the tag's `charset` names.
    pub fn named_encoding(&self, text: &str) -> Option<Encoding> {
        Encoding::for_label(&text[self.charset.clone()?])
    }
}

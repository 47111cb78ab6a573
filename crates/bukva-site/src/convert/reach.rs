//! Which of Apache's directives the conversion can change, and which hold their files back.

use std::path::{Path, PathBuf};

use bukva::Encoding;

use super::Destination;
use super::site::Site;
use crate::Settings;
use crate::file::{File, shown};
use crate::htaccess::{Directive, FILE_NAME};
use crate::tree::Tree;

/// Why a directive must stay, and what to do about it.
type Obstacle = (String, &'static str);

pub(super) struct Reach {
    /// The absolute folders whose pages can neither be converted nor be given a charset of their own.
    closed: Vec<(PathBuf, Obstacle)>,
}

impl Reach {
    pub fn find(site: &Site) -> Self {
        let tree = &site.tree;
        let closed = |folder: &PathBuf, what: &str, help| {
            let reason =
                format!("its .htaccess also serves {}, {what}", shown(&tree.root.join(folder)));
            (tree.real_root.join(folder), (reason, help))
        };
        let unreadable = tree
            .unreadable
            .iter()
            .map(|folder| closed(folder, "which cannot be read", "make that folder readable"));
        let leads_to_legacy_text = |link: &&PathBuf| {
            let path = tree.root.join(link);
            !site.server.files.is_empty()
                && tree.follow(link).is_none()
                && path.is_dir()
                && has_legacy_text(&path)
        };
        let linked = tree.symlinks.iter().filter(leads_to_legacy_text).map(|link| {
            closed(
                link,
                "a link to legacy files outside the site",
                "convert the linked folder first",
            )
        });
        Self { closed: unreadable.chain(linked).collect() }
    }

    /// The folder, from the site's root, of a directive that the conversion can change.
    pub fn editable_folder<'a>(&self, site: &Site, directive: &'a Directive) -> Option<&'a Path> {
        let folder = directive.folder.strip_prefix(&site.tree.real_root).ok()?;
        let path = folder.join(FILE_NAME);
        let is_own_file =
            site.tree.find(&path).is_some_and(|index| site.tree.files[index].relative == path);
        (is_own_file && self.closed_below(directive).is_none()).then_some(folder)
    }

    fn closed_below(&self, directive: &Directive) -> Option<&Obstacle> {
        let closed = self.closed.iter().find(|(folder, _)| folder.starts_with(&directive.folder));
        closed.map(|(_, obstacle)| obstacle)
    }

    /// Why the server would go on naming an old charset for the file at `index`.
    pub fn fixed_header(
        &self,
        site: &Site,
        index: usize,
        destination: Destination,
    ) -> Option<Obstacle> {
        let (tree, relative) = (&site.tree, &site.tree.files[index].relative);
        let is_above = |folder: &&PathBuf| tree.real_root.join(relative).starts_with(folder);
        if let Some(folder) = site.server.unreadable.iter().find(is_above) {
            return Some((
                format!("the .htaccess in {} cannot be read", shown(folder)),
                "make it readable",
            ));
        }
        let directive = site.server.directive_for(relative, site.source(index)?.kind)?;
        let is_left_behind = destination == Destination::Copy
            && (tree.is_one_file || !directive.folder.starts_with(&tree.real_root));
        if directive.told? == Encoding::UTF_8
            || is_left_behind
            || self.editable_folder(site, directive).is_some()
        {
            return None;
        }
        Some(self.closed_below(directive).cloned().unwrap_or_else(|| {
            let folder = shown(&directive.folder);
            let reason = format!(
                "the .htaccess in {folder} names its old encoding, and is not being converted"
            );
            (reason, "convert the whole of that folder")
        }))
    }

    /// Whether the server will name UTF-8 for the file at `index`, if that is converted.
    pub fn will_say_utf8(&self, site: &Site, index: usize) -> bool {
        let kind = site.source(index).map(|source| source.kind);
        let directive =
            kind.and_then(|kind| site.server.directive_for(&site.tree.files[index].relative, kind));
        directive.is_some_and(|directive| {
            directive.told == Some(Encoding::UTF_8)
                || directive.is_legacy() && self.editable_folder(site, directive).is_some()
        })
    }
}

fn has_legacy_text(folder: &Path) -> bool {
    let is_legacy = |file: &File| match file.read_text(|kind| kind.is_static() || kind.is_html()) {
        Ok(text) => text.is_some_and(|(_, bytes)| str::from_utf8(&bytes).is_err()),
        Err(_) => true,
    };
    let tree = Tree::walk(folder, &Settings::default(), &mut Vec::new());
    tree.map_or(true, |tree| tree.files.iter().any(is_legacy))
}

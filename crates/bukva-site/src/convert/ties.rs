//! The second stage: files that are read together must change together, or be told apart.

use std::collections::HashSet;

use bukva::Encoding;

use super::apache::editable_folder;
use super::entry::{Entry, Hold};
use super::site::{Site, Slot};
use crate::htaccess::Directive;
use crate::kind::Kind;
use crate::outline::Role;

/// How one file stands to the rest of the site.
#[derive(Clone, Copy, Default)]
pub(super) struct Ties {
    /// It stays in an encoding that whatever loads it must go on using.
    pub keeps_old: bool,
    /// Browsers will be offered the old encoding for it, or none, so it must declare its own.
    pub must_declare: bool,
    /// The server will say that it is UTF-8.
    pub is_labelled: bool,
    pub is_included: bool,
    /// A page loads it, and so hands it an encoding.
    pub is_loaded: bool,
    /// Browsers open it as a document of its own.
    pub is_opened: bool,
    /// One of its includes declares the encoding, or has the head to do it in.
    pub has_head_in_include: bool,
}

/// Holds back every file that cannot change without one that is held, and ties the rest.
pub(super) fn tie(site: &mut Site) -> Vec<Ties> {
    let mut ties = vec![Ties::default(); site.slots.len()];
    let mut referrers = vec![Vec::new(); site.slots.len()];
    for (index, entry) in site.entries() {
        // Servers open a folder's index whether or not anything links to it.
        ties[index].is_opened |=
            site.tree.files[index].relative.file_stem().is_some_and(|it| it == "index");
        for edge in &entry.links {
            let target = &mut ties[edge.target];
            target.is_included |= edge.role == Role::Include;
            target.is_loaded |= edge.role != Role::Page;
            target.is_opened |=
                matches!(edge.role, Role::Page | Role::Frame) && edge.target != index;
            if edge.role != Role::Page {
                referrers[edge.target].push((index, edge.role));
            }
        }
    }
    hold_hashed(site);
    spread_holds(site, &referrers, &mut ties);
    mark_heads_in_includes(site, &referrers, &mut ties);
    mark_offered_old(site, &mut ties);
    mark_labelled(site, &mut ties);
    ties
}

/// Browsers refuse a script or style sheet whose bytes no longer match its tag's `integrity`.
fn hold_hashed(site: &mut Site) {
    let hashed = site.entries().flat_map(|(page, entry)| {
        entry.links.iter().filter(|edge| edge.has_integrity).map(move |edge| (page, edge.target))
    });
    for (page, target) in hashed.collect::<Vec<_>>() {
        let [page, path] = [page, target].map(|index| site.tree.files[index].shown());
        if let Some(entry) = site.entry_mut(target).filter(|it| !it.is_held()) {
            let reason = format!("{page} has an `integrity` hash of its bytes");
            entry.hold = match entry.is_legacy() {
                true => Hold::because(&path, &reason),
                false => Hold::Quiet,
            };
        }
    }
}

/// Browsers guess a legacy encoding and never UTF-8, so text that visitors open needs a label from
/// the server or a mark of its own. Other text may be a program's data, which a mark would spoil.
fn mark_labelled(site: &Site, ties: &mut [Ties]) {
    for (index, entry) in site.entries() {
        let (relative, tie) = (&site.tree.files[index].relative, &mut ties[index]);
        let directive = site.server.directive_for(relative, entry.kind);
        let will_be_utf8 = |it: &Directive| {
            it.told == Some(Encoding::UTF_8)
                || it.is_legacy() && editable_folder(site, it).is_some()
        };
        tie.is_labelled = directive.is_some_and(will_be_utf8);
        tie.must_declare |=
            Kind::is_shown_as_text(relative) && tie.is_opened && !tie.is_loaded && !tie.is_labelled;
    }
}

/// A file that stays in its old encoding binds the pages that it is part of or inherits from, and
/// its own includes. Those bind others in turn.
fn spread_holds(site: &mut Site, referrers: &[Vec<(usize, Role)>], ties: &mut [Ties]) {
    let starts = |&index: &usize| match &site.slots[index] {
        Slot::Text(entry) => {
            entry.is_held()
                && !is_read_as_utf8(entry)
                && (!entry.source.is_ascii || shapes_page(entry))
        }
        Slot::Other => false,
        Slot::Opaque => true,
    };
    let mut pending: Vec<_> = (0..ties.len()).filter(starts).collect();
    while let Some(held) = pending.pop() {
        if std::mem::replace(&mut ties[held].keeps_old, true) {
            continue;
        }
        let entry = site.entry(held);
        let inherits = entry.is_none_or(|it| !it.declares() && it.served.is_none());
        let parents = referrers[held].iter().filter_map(|&(parent, role)| match role {
            Role::Include => Some((parent, "includes")),
            Role::Import | Role::Frame if inherits => Some((parent, "hands its encoding to")),
            _ => None,
        });
        let includes =
            entry.into_iter().flat_map(|it| &it.links).filter(|it| it.role == Role::Include);
        let includes = includes.filter(|it| site.entry(it.target).is_some_and(shapes_page));
        let bound: Vec<_> =
            parents.chain(includes.map(|it| (it.target, "is included by"))).collect();
        let cause = site.tree.files[held].shown();
        for (index, relation) in bound {
            let path = site.tree.files[index].shown();
            if let Some(entry) = site.entry_mut(index).filter(|it| !is_read_as_utf8(it)) {
                if !entry.is_held() {
                    let reason = format!("it {relation} {cause}, which is not converted");
                    entry.hold = Hold::because(&path, &reason);
                }
                pending.push(index);
            }
        }
    }
}

fn is_read_as_utf8(entry: &Entry) -> bool {
    entry.old == Some(Encoding::UTF_8)
}

/// Whether converting an include would change how the page around it is read.
fn shapes_page(entry: &Entry) -> bool {
    entry.is_legacy()
        || entry.declares()
        || entry.outline.opens_page
        || entry.links.iter().any(|it| it.role == Role::Include)
}

/// Marks the pages that get their head or their declaration through any chain of includes.
fn mark_heads_in_includes(site: &Site, referrers: &[Vec<(usize, Role)>], ties: &mut [Ties]) {
    let heads = site.entries().filter(|(_, entry)| entry.declares() || entry.outline.opens_page);
    let mut pending: Vec<_> = heads.map(|(index, entry)| (index, entry.declares())).collect();
    while let Some((index, declares)) = pending.pop() {
        for &(parent, _) in referrers[index].iter().filter(|it| it.1 == Role::Include) {
            // A page with a head of its own gets its own meta, unless an include already has one.
            let counts = declares || site.entry(parent).is_some_and(|it| !it.outline.opens_page);
            if counts && !std::mem::replace(&mut ties[parent].has_head_in_include, true) {
                pending.push((parent, declares));
            }
        }
    }
}

/// Marks what held pages load. Also whatever has the name of an outside script or style sheet,
/// which keeps the old encoding: an absolute URL may well lead back to this site.
fn mark_offered_old(site: &Site, ties: &mut [Ties]) {
    let outside: HashSet<_> = site.entries().flat_map(|(_, entry)| &entry.outside_names).collect();
    let is_offered_old = |&(index, entry): &(usize, &Entry)| {
        let name = site.tree.files[index].relative.file_name().unwrap_or_default();
        entry.is_held() && !is_read_as_utf8(entry)
            || outside.contains(&name.to_string_lossy().to_lowercase())
    };
    let mut pending: Vec<_> = site.entries().filter(is_offered_old).map(|it| it.0).collect();
    while let Some(index) = pending.pop() {
        if !std::mem::replace(&mut ties[index].must_declare, true) {
            let links = site.entry(index).into_iter().flat_map(|entry| &entry.links);
            // A framed page gets a meta in any case, but framed text has none.
            let is_text = |index| site.entry(index).is_some_and(|it| it.kind.is_plain());
            let heirs = links
                .filter(|it| it.role.joins_page() || it.role == Role::Frame && is_text(it.target));
            pending.extend(heirs.map(|it| it.target));
        }
    }
}

//! How each file stands to the rest of the site, which decides what it has to declare.

use std::collections::HashSet;

use super::holds::Holds;
use super::reach::Reach;
use super::site::Site;
use crate::kind::Kind;
use crate::outline::Role;

#[derive(Clone, Copy, Default)]
pub(super) struct Ties {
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
    /// One of its includes has the ASP directive, of which a page may have only one.
    pub has_directive_in_include: bool,
}

pub(super) fn find(site: &Site, reach: &Reach, holds: &Holds) -> Vec<Ties> {
    let mut ties = vec![Ties::default(); site.slots.len()];
    let mut includers = vec![Vec::new(); site.slots.len()];
    for (index, source) in site.sources() {
        // Servers open a folder's index whether or not anything links to it.
        ties[index].is_opened |=
            site.tree.files[index].relative.file_stem().is_some_and(|stem| stem == "index");
        ties[index].is_labelled = reach.will_say_utf8(site, index);
        for edge in source.links.iter().filter(|edge| edge.is_certain) {
            let target = &mut ties[edge.target];
            target.is_included |= edge.role == Role::Include;
            target.is_loaded |= edge.role != Role::Page;
            target.is_opened |=
                matches!(edge.role, Role::Page | Role::Frame) && edge.target != index;
            if edge.role == Role::Include {
                includers[edge.target].push(index);
            }
        }
    }
    mark_heads_in_includes(site, &includers, &mut ties);
    mark_directives_in_includes(site, &includers, &mut ties);
    mark_offered_old(site, holds, &mut ties);
    // Browsers guess a legacy encoding and never UTF-8, so text that visitors open needs a label from
    // the server or a mark of its own. Other text may be a program's data, which a mark would spoil.
    for (index, source) in site.sources() {
        let tie = &mut ties[index];
        tie.must_declare |=
            source.kind == Kind::Text && tie.is_opened && !tie.is_loaded && !tie.is_labelled;
    }
    ties
}

/// Marks the pages that get their head or their declaration through any chain of includes.
fn mark_heads_in_includes(site: &Site, includers: &[Vec<usize>], ties: &mut [Ties]) {
    let heads = site.sources().filter_map(|(index, source)| {
        let declares = !source.outline.declarations.is_empty();
        (declares || source.outline.opens_page).then_some((index, declares))
    });
    let mut pending: Vec<_> = heads.collect();
    while let Some((index, declares)) = pending.pop() {
        for &parent in &includers[index] {
            // A page with a head of its own gets its own meta, unless an include already has one.
            let counts =
                declares || site.source(parent).is_some_and(|page| !page.outline.opens_page);
            if counts && !std::mem::replace(&mut ties[parent].has_head_in_include, true) {
                pending.push((parent, declares));
            }
        }
    }
}

fn mark_directives_in_includes(site: &Site, includers: &[Vec<usize>], ties: &mut [Ties]) {
    let directed =
        site.sources().filter(|(_, source)| source.outline.facts.directive_end.is_some());
    let mut pending: Vec<_> = directed.map(|(index, _)| index).collect();
    while let Some(index) = pending.pop() {
        for &parent in &includers[index] {
            if !std::mem::replace(&mut ties[parent].has_directive_in_include, true) {
                pending.push(parent);
            }
        }
    }
}

/// Marks what held pages load. Also whatever has the name of an outside script or style sheet,
/// which keeps the old encoding: an absolute URL may well lead back to this site.
fn mark_offered_old(site: &Site, holds: &Holds, ties: &mut [Ties]) {
    let outside: HashSet<_> =
        site.sources().flat_map(|(_, source)| &source.outside_names).collect();
    let is_offered_old = |&index: &usize| {
        let name = site.tree.files[index].relative.file_name().unwrap_or_default();
        holds.has(index) && !site.was_utf8(index)
            || outside.contains(&name.to_string_lossy().to_lowercase())
    };
    let mut pending: Vec<_> =
        site.sources().map(|(index, _)| index).filter(is_offered_old).collect();
    while let Some(index) = pending.pop() {
        if !std::mem::replace(&mut ties[index].must_declare, true) {
            let links = site.source(index).into_iter().flat_map(|source| &source.links);
            // A framed page gets a meta in any case, but framed text has none.
            let is_text = |index| site.source(index).is_some_and(|source| source.kind.is_plain());
            let heirs = links.filter(|edge| {
                edge.is_certain
                    && (edge.role.joins_page() || edge.role == Role::Frame && is_text(edge.target))
            });
            pending.extend(heirs.map(|edge| edge.target));
        }
    }
}

//! Which files must stay as they are: some for a reason of their own, and others with them.

use super::reach::Reach;
use super::relabel::Relabelling;
use super::site::{Site, Slot};
use super::source::Source;
use super::{Converter, Destination};
use crate::file::File;
use crate::kind::Kind;
use crate::outline::Role;
use crate::{Finding, Rule};

/// Why a file stays as it is.
#[derive(Clone)]
pub(super) enum Hold {
    /// Nobody would expect otherwise.
    Quiet,
    Reported(Box<Finding>),
}

impl Hold {
    pub fn because(file: &File, (reason, help): (&str, &str)) -> Self {
        Self::Reported(Box::new(Finding::left_alone(Rule::LeftAlone, &file.shown(), reason, help)))
    }

    /// ASCII is right in any encoding, so keeping it is not worth a report.
    fn if_legacy(source: &Source, file: &File, why: (&str, &str)) -> Self {
        if source.content.is_legacy() { Self::because(file, why) } else { Self::Quiet }
    }
}

/// For each file, the reason of its own to stay.
pub(super) fn of_single_files(
    site: &Site,
    reach: &Reach,
    converter: &Converter,
    destination: Destination,
) -> Vec<Option<Hold>> {
    let files = &site.tree.files;
    let (mut is_used, mut hashed_by, mut twin) =
        (vec![false; files.len()], vec![None; files.len()], vec![None; files.len()]);
    for (page, source) in site.sources() {
        for edge in &source.links {
            is_used[edge.target] |= edge.role != Role::Page && edge.is_certain;
            if edge.has_integrity {
                hashed_by[edge.target] = Some(page);
            }
        }
    }
    for file in files {
        if let Some(original) =
            Kind::packed_original(&file.relative).and_then(|path| site.tree.find(&path))
        {
            twin[original] = Some(file);
        }
    }
    let hold = |index: usize| {
        let (file, source, root) = (&files[index], site.source(index)?, &site.tree.real_root);
        let settings = &converter.settings;
        if settings.excludes(root, &file.relative) {
            return Some(Hold::Quiet);
        }
        let is_forced = settings.forces(root, &file.relative) || site.tree.is_document();
        if !is_forced && let Some(reason) = needs_force(source, is_used[index]) {
            let help = "convert it with `--force=GLOB`, or keep it with `--exclude=GLOB`";
            return Some(Hold::if_legacy(source, file, (reason, help)));
        }
        if let Some(obstacle) = &source.obstacle {
            return Some(Hold::Reported(obstacle.clone()));
        }
        if let Some(page) = hashed_by[index] {
            // Browsers refuse a file whose bytes no longer match its tag's `integrity`.
            let reason = format!("{} has an `integrity` hash of its bytes", files[page].shown());
            let help = "take the hash out, convert, and put the new hash in";
            return Some(Hold::if_legacy(source, file, (&reason, help)));
        }
        if site.was_utf8(index) && !source.content.is_legacy() && twin[index].is_none() {
            return None;
        }
        if let Some(twin) = twin[index] {
            let reason = format!("servers send {} in its place", twin.shown());
            let help = "delete the packed copy, convert, and pack the file again";
            return Some(Hold::if_legacy(source, file, (&reason, help)));
        }
        let (reason, help) = reach.fixed_header(site, index, destination)?;
        Some(Hold::because(file, (&reason, help)))
    };
    (0..files.len()).map(hold).collect()
}

/// Why a file of this kind is converted only on request.
fn needs_force(source: &Source, is_used_as_text: bool) -> Option<&'static str> {
    let other_program = "the program that reads it has its own idea of its encoding";
    match source.kind {
        Kind::Program | Kind::Java => Some(other_program),
        Kind::Data if !is_used_as_text => Some(other_program),
        Kind::Settings if !source.content.is_ascii => Some(other_program),
        Kind::OtherText if !is_used_as_text => {
            Some("it is of an unknown kind, and no page uses it")
        }
        _ => None,
    }
}

/// Every file that stays as it is.
pub(super) struct Holds {
    holds: Vec<Option<Hold>>,
    /// Whether it stays in an encoding that whatever loads it must go on using.
    keeps_old: Vec<bool>,
}

impl Holds {
    /// A file that stays in its old encoding binds the pages that it is part of or inherits from,
    /// its own includes, and the settings that it runs under. Those bind others in turn.
    pub fn spread(site: &Site, relabelling: &Relabelling, mut holds: Vec<Option<Hold>>) -> Self {
        let shapes_page = |index| {
            site.source(index).is_some_and(|source| {
                source.content.is_legacy() && source.has_live_text
                    || source.declares()
                    || source.outline.opens_page
                    || source.includes().next().is_some()
                    || relabelling.sets_charset_in(index)
            })
        };
        let mut bonds = vec![Vec::new(); holds.len()];
        for (index, source) in site.sources() {
            for edge in &source.links {
                let inherits = || {
                    site.source(edge.target)
                        .is_none_or(|heir| !heir.declares() && heir.served.is_none())
                };
                match edge.role {
                    Role::Include if edge.is_certain => {
                        bonds[edge.target].push((index, "includes"))
                    }
                    Role::Import | Role::Frame if inherits() => {
                        bonds[edge.target].push((index, "hands its encoding to"));
                    }
                    _ => {}
                }
                if edge.role == Role::Include && shapes_page(edge.target) {
                    bonds[index].push((edge.target, "is included by"));
                }
            }
        }
        for &(user, setter) in &relabelling.bonds {
            bonds[user].push((setter, "sets the charset of"));
            bonds[setter].push((user, "takes its charset from"));
        }

        let starts = |&index: &usize| match &site.slots[index] {
            Slot::Text(source) => {
                let is_seen = source.has_live_text
                    || source.declares()
                    || source.outline.opens_page
                    || relabelling.sets_charset_in(index);
                let is_old_page = source.content.is_ascii && source.includes().next().is_some();
                holds[index].is_some() && !site.was_utf8(index) && (is_seen || is_old_page)
            }
            Slot::Other => false,
            Slot::Opaque => true,
        };
        let mut pending: Vec<_> =
            (0..holds.len()).filter(starts).map(|index| (index, index)).collect();
        let mut keeps_old = vec![false; holds.len()];
        while let Some((held, first)) = pending.pop() {
            if std::mem::replace(&mut keeps_old[held], true) {
                continue;
            }
            for &(index, relation) in &bonds[held] {
                if site.source(index).is_none()
                    || site.was_utf8(index) && !relabelling.sets_charset_in(index)
                {
                    continue;
                }
                holds[index].get_or_insert_with(|| {
                    let [cause, first] = [held, first].map(|index| site.tree.files[index].shown());
                    let reason = format!("it {relation} {cause}, which is not converted");
                    let help = format!("these follow once {first} is converted");
                    Hold::because(&site.tree.files[index], (&reason, &help))
                });
                pending.push((index, first));
            }
        }
        Self { holds, keeps_old }
    }

    pub fn get(&self, index: usize) -> Option<&Hold> {
        self.holds[index].as_ref()
    }

    pub fn has(&self, index: usize) -> bool {
        self.holds[index].is_some()
    }

    pub fn keeps_old(&self, index: usize) -> bool {
        self.keeps_old[index]
    }
}

//! The characters that no font has, script by script, and the installed fonts that have them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use unicode_script::{Script, UnicodeScript};

use super::face::Face;
use super::machine::Machine;
use super::usage::{SiteUse, Usage, with_text};
use super::{Origin, shaping};
use crate::finding::Locator;
use crate::{Finding, Report, Rule};

/// A script that lacks more characters than this gets one finding for them all.
const MOST_ENTRIES: usize = 5;

/// How many of them that finding shows.
const MOST_LISTED: usize = 20;

/// Adds the findings for the characters that none of `faces` has.
pub(super) fn report(
    faces: &[Face],
    origin: Origin,
    usage: &Usage,
    each: bool,
    report: &mut Report,
) {
    let is_gap =
        |&at: &usize| usage.uses[at].is_some() && !faces.iter().any(|face| face.covers[at]);
    let gaps: Vec<_> = (0..usage.characters.len()).filter(is_gap).collect();
    let installed = match origin {
        Origin::Given | Origin::Site if !gaps.is_empty() => {
            Machine::list().faces(&usage.characters, &gaps).collect()
        }
        _ => Vec::new(),
    };

    let (mut findings, mut places) = (Vec::new(), Vec::new());
    for (script, gaps) in by_script(&gaps, &usage.characters).into_values() {
        let fillers = fillers(&installed, script, &gaps);
        let together = if each || gaps.len() <= MOST_ENTRIES { 1 } else { gaps.len() };
        for group in gaps.chunks(together) {
            let uses = group.iter().flat_map(|&at| &usage.uses[at]);
            let Some(first) = uses.clone().min_by_key(|used| (used.file, used.first.start)) else {
                continue;
            };
            let message = message(origin, script, group.iter().map(|&at| usage.characters[at]));
            places.push((findings.len(), first));
            findings.push(Finding {
                count: uses.map(|used| used.count).sum(),
                help: advice(&fillers, group),
                ..Finding::new(Rule::MissingGlyph, &usage.files[first.file].shown(), message)
            });
        }
    }
    place(&mut findings, places, usage, report);
    report.findings.extend(findings);
}

/// Gives each finding, by its index, its line and excerpt. The pages are read again for that, as
/// keeping them would take as much memory as the site.
fn place(
    findings: &mut [Finding],
    mut places: Vec<(usize, &SiteUse)>,
    usage: &Usage,
    report: &mut Report,
) {
    places.sort_by_key(|(_, used)| (used.file, used.first.start));
    for in_file in places.chunk_by(|a, b| a.1.file == b.1.file) {
        let placed = with_text(&usage.files[in_file[0].1.file], |_, text| {
            let mut locator = Locator::new(text);
            for &(index, used) in in_file {
                findings[index] = locator.place(findings[index].clone(), used.first.clone());
            }
        });
        report.failures.extend(placed.err());
    }
}

/// The indices `gaps` of `characters`, under their script's name.
fn by_script(gaps: &[usize], characters: &[char]) -> BTreeMap<&'static str, (Script, Vec<usize>)> {
    let is_shared = |script| matches!(script, Script::Common | Script::Inherited);
    let lacking: HashSet<_> = gaps.iter().map(|&at| characters[at].script()).collect();
    let mut groups = BTreeMap::new();
    for &at in gaps {
        // Unicode gives the Arabic comma to no one script, but it goes with the Arabic letters.
        let own = characters[at].script();
        let mut users = characters[at].script_extension().iter();
        let script = users.find(|user| is_shared(own) && lacking.contains(user)).unwrap_or(own);
        groups.entry(script.full_name()).or_insert((script, Vec::new())).1.push(at);
    }
    groups
}

fn message(origin: Origin, script: Script, characters: impl Iterator<Item = char>) -> String {
    let script = match script {
        Script::Common => "punctuation and symbols".to_owned(),
        Script::Inherited => "combining marks".to_owned(),
        Script::Unknown => "private or unassigned".to_owned(),
        _ => script.full_name().replace('_', " "),
    };
    match &characters.collect::<Vec<_>>()[..] {
        &[one] => format!("{origin} lack U+{:04X} {one} ({script})", u32::from(one)),
        many => {
            let list = String::from_iter(many.iter().take(MOST_LISTED));
            let more = if many.len() > MOST_LISTED { "..." } else { "" };
            format!("{origin} lack {} characters ({script}): {list}{more}", many.len())
        }
    }
}

/// A few installed fonts that between them have all the `gaps` that any has, the fullest first.
fn fillers<'a>(installed: &'a [Face], script: Script, gaps: &[usize]) -> Vec<&'a Face> {
    let (mut chosen, mut left) = (Vec::new(), gaps.to_vec());
    loop {
        let filled = |face: &Face| left.iter().filter(|&&at| face.covers[at]).count();
        let best = installed.iter().filter(|face| filled(face) > 0).min_by_key(|face| {
            // A short name marks the plain member of a family.
            Reverse((shaping::lays_out(face, script), filled(face), Reverse(face.family.len())))
        });
        let Some(best) = best else { return chosen };
        left.retain(|&at| !best.covers[at]);
        chosen.push(best);
    }
}

fn advice(fillers: &[&Face], group: &[usize]) -> String {
    let mut left = group.to_vec();
    let mut parts = Vec::new();
    for face in fillers {
        let filled = left.extract_if(.., |at| face.covers[*at]).count();
        match filled {
            0 => {}
            _ if filled == group.len() => {
                return format!("add {}, which is installed here", face.family);
            }
            _ => parts.push(format!("{} (has {filled})", face.family)),
        }
    }
    match left.len() {
        _ if parts.is_empty() => {
            "add a font for this; none that is installed here would do".to_owned()
        }
        0 => format!("add these fonts, which are installed here: {}", parts.join(", ")),
        left => format!("add {}; no font installed here has the other {left}", parts.join(", ")),
    }
}

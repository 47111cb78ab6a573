//! New `.htaccess` files: UTF-8 for the site, and the old encoding for whatever stays in it.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use bukva::Encoding;

use super::clues::{Clue, Origin};
use super::decide::{Evidence, decide};
use super::holds::Holds;
use super::reach::Reach;
use super::site::{Site, Slot};
use crate::code::labels_after_keywords;
use crate::edit::{self, Edit};
use crate::file::shown;
use crate::finding::Locator;
use crate::htaccess::{self, Directive, FILE_NAME};
use crate::kind::Kind;
use crate::{Finding, Rule};

const HEADING: &str = "# Added by bukva convert, so that this file is read in its own encoding.";

const KEPT_BYTES: &str = "its bytes that are not UTF-8 are kept, as rules may match them";
const LINKED_SETTINGS: &str = "this is a link, so the old charset could not be kept for the files \
                               beside it that are left alone";

/// A file that the server names a charset for.
struct Served<'a> {
    relative: &'a Path,
    directive: &'a Directive,
    is_held: bool,
}

/// The `.htaccess` files that change and what needs a person, each with its path from the root.
pub(super) struct Rewritten {
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    pub findings: Vec<(PathBuf, Finding)>,
}

/// `named` is the encoding that the user gives for the folder.
pub(super) fn rewrite(
    site: &Site,
    reach: &Reach,
    holds: &Holds,
    named: Option<Encoding>,
) -> Rewritten {
    let (served, mut findings) = (served_files(site, holds), Vec::new());
    // A directive that serves held files alone is right as it is.
    let mut serves_free = HashMap::new();
    for file in &served {
        *serves_free.entry(std::ptr::from_ref(file.directive)).or_default() |= !file.is_held;
    }
    let changes = |directive: &Directive| {
        directive.is_legacy()
            && reach.editable_folder(site, directive).is_some()
            && serves_free.get(&std::ptr::from_ref(directive)).copied().unwrap_or(true)
    };
    let report = |rule, relative: &Path, message, help: &str| {
        let finding = Finding::new(rule, &shown(&site.tree.root.join(relative)), message);
        (relative.to_owned(), Finding { help: help.to_owned(), ..finding })
    };

    let mut edits = BTreeMap::<&Path, Vec<Edit>>::new();
    let directives = site.server.files.values().flat_map(|file| &file.directives);
    for directive in directives.filter(|directive| changes(directive)) {
        let folder = reach.editable_folder(site, directive).unwrap_or(Path::new(""));
        edits.entry(folder).or_default().push(Edit::replace(directive.label.clone(), "utf-8"));
    }
    for file in site.tree.files.iter().filter(|file| file.relative.ends_with(FILE_NAME)) {
        let folder = folder_of(&file.relative);
        let unknown = unknown_directives(site, folder, &file.shown());
        findings.extend(unknown.into_iter().map(|finding| (file.relative.clone(), finding)));
        match convert_comments(site, folder, named) {
            Some(comments) => edits.entry(folder).or_default().extend(comments),
            None => findings.push(report(
                Rule::ServerCharset,
                &file.relative,
                KEPT_BYTES,
                "see whether the rules must now match UTF-8",
            )),
        }
    }
    for (folder, sections) in sections(site, &served, changes) {
        edits.entry(folder).or_default().push(append(old_bytes(site, folder), &sections));
    }

    let mut rewritten = BTreeMap::new();
    for (folder, mut edits) in edits {
        let (path, old) = (folder.join(FILE_NAME), old_bytes(site, folder));
        edit::arrange(&mut edits);
        let new = edit::apply(old, &edits);
        if site.tree.symlinks.contains(&path) {
            findings.push(report(
                Rule::OldCharset,
                &path,
                LINKED_SETTINGS,
                "put a copy of the file in place of the link",
            ));
        } else if new != old {
            rewritten.insert(path, new);
        }
    }
    Rewritten { files: rewritten, findings }
}

/// For each folder, the `<Files>` sections that keep its held files in their old encoding when their
/// directive `changes`. A section reaches into subfolders, so namesakes there need their own.
fn sections<'a>(
    site: &Site,
    served: &[Served<'a>],
    changes: impl Fn(&Directive) -> bool,
) -> BTreeMap<&'a Path, String> {
    let held = served.iter().filter(|file| file.is_held && changes(file.directive));
    let pinned: HashSet<_> =
        held.map(|file| (folder_of(file.relative), file.relative.file_name())).collect();
    let mut sections = BTreeMap::<_, String>::new();
    for file in served {
        let (folder, name) = (folder_of(file.relative), file.relative.file_name());
        if folder.ancestors().any(|above| pinned.contains(&(above, name))) {
            let label = (!file.is_held && changes(file.directive)).then_some("utf-8");
            sections.entry(folder).or_default().push_str(&section(site, file, label));
        }
    }
    sections
}

fn served_files<'a>(site: &'a Site, holds: &Holds) -> Vec<Served<'a>> {
    let served = |index: Option<usize>, relative: &'a PathBuf| {
        let (kind, is_held) = match index.map(|index| (index, &site.slots[index])) {
            Some((index, Slot::Text(source))) => {
                let may_send_text = !source.content.is_ascii
                    || source.kind.is_html()
                    || source.kind == Kind::Program;
                (source.kind, holds.has(index) && may_send_text)
            }
            Some((_, Slot::Other)) => return None,
            Some((_, Slot::Opaque)) | None => {
                (Kind::of_name(Kind::packed_original(relative).as_ref().unwrap_or(relative)), true)
            }
        };
        let is_text = kind != Kind::Binary && !relative.ends_with(FILE_NAME);
        let directive = site.server.directive_for(relative, kind).filter(|_| is_text)?;
        Some(Served { relative, directive, is_held })
    };
    let files = site.tree.files.iter().enumerate();
    let files = files.filter_map(|(index, file)| served(Some(index), &file.relative));
    let links = site.tree.symlinks.iter().filter(|link| site.tree.root.join(link).is_file());
    files.chain(links.filter_map(|link| served(site.tree.find(link), link))).collect()
}

fn folder_of(relative: &Path) -> &Path {
    relative.parent().unwrap_or(relative)
}

fn old_bytes<'a>(site: &'a Site, folder: &Path) -> &'a [u8] {
    site.server.files.get(&site.tree.real_root.join(folder)).map_or(&[], |file| &file.bytes)
}

/// Lines that name a legacy encoding in a way that we do not know, such as `CharsetSourceEnc`.
fn unknown_directives(site: &Site, folder: &Path, path: &str) -> Vec<Finding> {
    let Some(file) = site.server.files.get(&site.tree.real_root.join(folder)) else {
        return Vec::new();
    };
    let text = htaccess::ascii_view(&file.bytes);
    let (mut locator, mut findings) = (Locator::new(&text), Vec::new());
    let is_known = |line: &Range<usize>| {
        file.directives.binary_search_by_key(&line.start, |directive| directive.line.start).is_ok()
    };
    for line in htaccess::lines(&file.bytes)
        .filter(|line| !text[line.clone()].starts_with('#') && !is_known(line))
    {
        for (_, label) in labels_after_keywords(&text, line) {
            let message = format!(
                "`{}` is named in a directive that bukva does not know",
                &text[label.span.clone()]
            );
            let mut finding =
                locator.place(Finding::new(Rule::OldCharset, path, message), label.span);
            finding.quote_only_the_place();
            findings.push(finding);
        }
    }
    findings
}

/// The edits that make the file UTF-8, unless a rule has legacy bytes too or their encoding is in
/// doubt.
fn convert_comments(site: &Site, folder: &Path, named: Option<Encoding>) -> Option<Vec<Edit>> {
    let bytes = old_bytes(site, folder);
    let legacy: Vec<_> = htaccess::lines(bytes)
        .filter(|line| str::from_utf8(&bytes[line.clone()]).is_err())
        .collect();
    if legacy.is_empty() {
        return Some(Vec::new());
    }
    // It was most likely saved in the encoding that it, or a file above it, serves pages in.
    let own = &site.server.files.get(&site.tree.real_root.join(folder))?.directives;
    let served = site.server.meant_for(&folder.join("index.html"), Kind::Html);
    let served = served.or_else(|| own.iter().find_map(|directive| directive.encoding));
    let clues = [(Origin::Server, served), (Origin::User, named)].into_iter();
    let clues = clues.filter_map(|(origin, encoding)| Some(Clue::new(origin, encoding?))).collect();
    let decision = decide(bytes, Kind::Text, &Evidence { clues, ..Evidence::default() })?.decision;
    let encoding = decision.encoding;
    let is_safe = decision.doubt.is_none()
        && encoding != Encoding::UTF_8
        && legacy.iter().all(|line| bytes[line.start] == b'#');
    is_safe.then(|| {
        legacy
            .into_iter()
            .map(|line| Edit::replace(line.clone(), encoding.decode(&bytes[line])))
            .collect()
    })
}

/// Repeats for one file the directive that has been serving it, with a new `label` if given.
fn section(site: &Site, file: &Served, label: Option<&str>) -> String {
    let directive = file.directive;
    let source = |span: Range<usize>| {
        String::from_utf8_lossy(&site.server.files[&directive.folder].bytes[span])
    };
    let label = label.map_or_else(|| source(directive.label.clone()), Into::into);
    let (before, after) = (
        source(directive.line.start..directive.label.start),
        source(directive.label.end..directive.line.end),
    );
    let mut body = format!("{before}{label}{after}");
    if let Some(guard) = directive.guard.clone() {
        body = format!("{}\n    {body}\n    </IfModule>", source(guard));
    }
    format!("{HEADING}\n<Files \"{}\">\n    {body}\n</Files>\n", pattern(file.relative))
}

/// The file's name, with a wildcard for each byte that Apache would not take literally.
fn pattern(relative: &Path) -> String {
    let is_special =
        |character: char| character.is_ascii_control() || "\"\\*[]<>$".contains(character);
    let chunks = relative.file_name().unwrap_or_default().as_encoded_bytes().utf8_chunks();
    chunks
        .map(|chunk| chunk.valid().replace(is_special, "?") + &"?".repeat(chunk.invalid().len()))
        .collect()
}

/// Adds lines to the end of a file, with its own kind of line end.
fn append(old: &[u8], lines: &str) -> Edit {
    let opening = if old.is_empty() || old.ends_with(b"\n") { "" } else { "\n" };
    let line_end = if old.contains(&b'\r') { "\r\n" } else { "\n" };
    Edit::insert(old.len(), format!("{opening}{}", lines.replace('\r', "")).replace('\n', line_end))
}

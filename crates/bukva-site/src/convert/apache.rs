//! New `.htaccess` files: UTF-8 for the site, and the old encoding for whatever stays in it.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use bukva::Encoding;

use super::judge::{Evidence, judge};
use super::named::legacy_names;
use super::site::{Site, Slot};
use crate::edit::{self, Edit};
use crate::file::shown;
use crate::finding::Findings;
use crate::htaccess::{self, Directive, FILE_NAME};
use crate::kind::Kind;
use crate::{Finding, Rule};

const HEADING: &str = "# Added by bukva convert, so that this file is read in its own encoding.";

const KEPT_BYTES: &str = "its bytes that are not UTF-8 are kept, as rules may match them";
const LINKED_FOLDER: &str =
    "this link leads to a folder outside the site, whose pages will be served as UTF-8";
const LINKED_SETTINGS: &str = "this is a link, so the old charset could not be kept for the files \
                               beside it that are left alone";

/// A file that the server names a charset for.
struct Served<'a> {
    relative: &'a Path,
    directive: &'a Directive,
    is_held: bool,
}

/// The folder, from the site's root, of a directive that the conversion can change.
pub(super) fn editable_folder<'a>(site: &Site, directive: &'a Directive) -> Option<&'a Path> {
    let folder = directive.folder.strip_prefix(&site.tree.real_root).ok()?;
    let path = folder.join(FILE_NAME);
    site.tree.find(&path).filter(|&index| site.tree.files[index].relative == path).map(|_| folder)
}

/// The new content of each `.htaccess` that changes, by its path from the root.
pub(super) fn rewrite(site: &Site, advice: &mut Vec<Finding>) -> BTreeMap<PathBuf, Vec<u8>> {
    let served = served_files(site);
    // A directive that serves held files alone is right as it is.
    let mut serves_free = HashMap::new();
    for file in &served {
        *serves_free.entry(std::ptr::from_ref(file.directive)).or_default() |= !file.is_held;
    }
    let changes = |directive: &Directive| {
        directive.is_legacy()
            && editable_folder(site, directive).is_some()
            && serves_free.get(&std::ptr::from_ref(directive)).copied().unwrap_or(true)
    };
    let warn = |relative: &Path, message| {
        Finding::new(Rule::ServerCharset, &shown(&site.tree.root.join(relative)), message)
    };

    let mut edits = BTreeMap::<&Path, Vec<Edit>>::new();
    let directives = site.server.files.values().flat_map(|file| &file.directives);
    for directive in directives.filter(|it| changes(it)) {
        let folder = editable_folder(site, directive).unwrap_or(Path::new(""));
        edits.entry(folder).or_default().push(Edit::replace(directive.label.clone(), "utf-8"));
    }
    for file in site.tree.files.iter().filter(|file| file.relative.ends_with(FILE_NAME)) {
        let folder = folder_of(&file.relative);
        advice.extend(unknown_directives(site, folder, &file.shown()));
        match convert_comments(site, folder) {
            Some(comments) => edits.entry(folder).or_default().extend(comments),
            None => advice.push(warn(&file.relative, KEPT_BYTES)),
        }
    }
    for (folder, sections) in sections(site, &served, changes) {
        edits.entry(folder).or_default().push(append(old_bytes(site, folder), &sections));
    }
    for link in &site.tree.symlinks {
        let leads_out = site.tree.follow(link).is_none() && site.tree.root.join(link).is_dir();
        let directive = site.server.directive_for(&link.join("index.html"), Kind::Html);
        if leads_out && directive.is_some_and(changes) {
            advice.push(warn(link, LINKED_FOLDER));
        }
    }

    let mut rewritten = BTreeMap::new();
    for (folder, mut edits) in edits {
        let (path, old) = (folder.join(FILE_NAME), old_bytes(site, folder));
        edit::arrange(&mut edits);
        let new = edit::apply(old, &edits);
        if site.tree.symlinks.contains(&path) {
            advice.push(warn(&path, LINKED_SETTINGS));
        } else if new != old {
            rewritten.insert(path, new);
        }
    }
    rewritten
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
        held.map(|it| (folder_of(it.relative), it.relative.file_name())).collect();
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

fn served_files(site: &Site) -> Vec<Served<'_>> {
    let describe = |index: Option<usize>, relative: &Path| match index.map(|it| &site.slots[it]) {
        Some(Slot::Text(entry)) => Some((
            entry.kind,
            entry.is_held()
                && (entry.kind == Kind::Program || !entry.source.is_ascii || entry.kind.is_html()),
        )),
        Some(Slot::Other) => None,
        Some(Slot::Opaque) | None => {
            Some((Kind::of_name(relative), true)).filter(|it| it.0 != Kind::Binary)
        }
    };
    let files =
        site.tree.files.iter().enumerate().map(|(index, file)| (Some(index), &file.relative));
    let links = site.tree.symlinks.iter().filter(|link| site.tree.root.join(link).is_file());
    let links = links.map(|link| (site.tree.find(link), link));
    let served = files.chain(links).filter(|it| !it.1.ends_with(FILE_NAME)).filter_map(
        |(index, relative)| {
            let (kind, is_held) = describe(index, relative)?;
            Some(Served {
                relative,
                directive: site.server.directive_for(relative, kind)?,
                is_held,
            })
        },
    );
    served.collect()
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
    let (text, mut findings) = (htaccess::ascii_view(&file.bytes), Findings::default());
    let is_known = |line: &Range<usize>| {
        file.directives.binary_search_by_key(&line.start, |it| it.line.start).is_ok()
    };
    for line in htaccess::lines(&file.bytes)
        .filter(|line| !text[line.clone()].starts_with('#') && !is_known(line))
    {
        if let Some(name) = legacy_names(&text, line).next() {
            findings.add(
                Rule::ServerCharset,
                name.clone(),
                format_args!("`{}` is named here, and is not changed", &text[name]),
            );
        }
    }
    findings.finish(path, &text)
}

/// The edits that make the file UTF-8, unless a rule has legacy bytes too or their encoding is in
/// doubt.
fn convert_comments(site: &Site, folder: &Path) -> Option<Vec<Edit>> {
    let bytes = old_bytes(site, folder);
    let legacy: Vec<_> = htaccess::lines(bytes)
        .filter(|line| str::from_utf8(&bytes[line.clone()]).is_err())
        .collect();
    if legacy.is_empty() {
        return Some(Vec::new());
    }
    // It was most likely saved in the encoding that it, or a file above it, serves pages in.
    let own = &site.server.files.get(&site.tree.real_root.join(folder))?.directives;
    let served = site.server.encoding_for(&folder.join("index.html"), Kind::Html);
    let served = served.or_else(|| own.iter().find_map(|it| it.encoding));
    let evidence = Evidence { named: site.named, served, ..Evidence::default() };
    let judgement = judge(bytes, Kind::Text, evidence)?;
    let encoding = judgement.reading.encoding;
    let is_safe = judgement.doubt.is_none()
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
    let is_special = |it: char| it.is_ascii_control() || "\"\\*[]<>$".contains(it);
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

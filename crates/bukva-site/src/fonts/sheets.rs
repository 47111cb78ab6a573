//! The site's own fonts: following links from pages to style sheets, and from those to files.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;

use super::css::{FaceRule, Sheet};
use super::face::{self, Face};
use super::usage::with_text;
use crate::file::{File, shown};
use crate::kind::Kind;
use crate::{Finding, Report, Rule, link};

/// A style sheet, or the styles of a page, and where its URLs count from.
pub(super) struct Style {
    pub sheet: Sheet,
    root: PathBuf,
    /// The file's absolute path.
    path: PathBuf,
    shown: String,
}

impl Style {
    pub fn parse(css: &str, root: &Path, relative: &Path, shown: String) -> Self {
        Self { sheet: Sheet::parse(css), root: root.to_owned(), path: root.join(relative), shown }
    }

    /// The file that `url` names. It may be above the root, as the user may have named only a part
    /// of a site.
    fn locate(&self, url: &str) -> Option<PathBuf> {
        let path = link::resolve(&self.path, url)?;
        self.root.ancestors().map(|root| root.join(&path)).find(|path| path.is_file())
    }
}

/// The fonts that the `@font-face` rules name, and how many rules name only remote ones.
pub(super) fn faces(
    styles: Vec<Style>,
    wanted: &[char],
    report: &mut Report,
) -> (Vec<Face>, usize) {
    let styles = with_imports(styles, report);
    let mut loader = Loader { wanted, report, loaded: HashMap::new() };
    let (mut faces, mut seen, mut remote) = (Vec::new(), HashSet::new(), HashSet::new());
    for style in &styles {
        for rule in &style.sheet.faces {
            let mut urls = rule.urls.iter().filter(|url| !is_remote(url));
            match urls.find_map(|url| loader.load(style, url)) {
                // Every page of a site may repeat the same rule.
                Some(key) if seen.insert((key.clone(), &rule.ranges)) => {
                    faces
                        .extend(loader.loaded[&key].iter().map(|face| limited(face, rule, wanted)));
                }
                Some(_) => {}
                None => remote.extend(rule.urls.iter().find(|url| is_remote(url))),
            }
        }
    }
    (faces, remote.len())
}

/// Adds the style sheets that `styles` link to or import, and those that these do.
fn with_imports(mut styles: Vec<Style>, report: &mut Report) -> Vec<Style> {
    let sheets = styles.iter().filter(|style| Kind::of_name(&style.path) == Kind::Css);
    let mut known: HashSet<_> = sheets.filter_map(|sheet| sheet.path.canonicalize().ok()).collect();
    // Every page of a site may link to the same sheets, and finding a file takes system calls.
    let mut tried = HashSet::new();
    let mut next = 0;
    while let Some(style) = styles.get(next) {
        let urls = style
            .sheet
            .imports
            .iter()
            .filter(|url| tried.insert((style.root.clone(), link::resolve(&style.path, url))));
        let paths = urls.filter_map(|url| style.locate(url));
        let is_new = |path: &PathBuf| path.canonicalize().is_ok_and(|real| known.insert(real));
        let root = style.root.clone();
        for path in paths.filter(is_new).collect::<Vec<_>>() {
            let file = File { relative: path.clone(), kind: Kind::Css, path };
            match with_text(&file, |_, css| Style::parse(css, &root, &file.path, near(&file.path)))
            {
                Ok(imported) => styles.extend(imported),
                Err(error) => report.failures.push(error),
            }
        }
        next += 1;
    }
    styles
}

/// `face` as `rule` uses it: within its `unicode-range`.
fn limited(face: &Face, rule: &FaceRule, wanted: &[char]) -> Face {
    let covers =
        face.covers.iter().zip(wanted).map(|(&has, &character)| has && rule.includes(character));
    Face { covers: covers.collect(), ..face.clone() }
}

fn is_remote(url: &str) -> bool {
    link::is_absolute(url) && inline_data(url).is_none()
}

/// Reads each font once, however many rules name it, so a corrupt one is one finding.
struct Loader<'a> {
    wanted: &'a [char],
    report: &'a mut Report,
    /// By the file's path, or else the URL. A font that cannot be used has no faces.
    loaded: HashMap<PathBuf, Vec<Face>>,
}

impl Loader<'_> {
    /// The key of the font at `url`, if it can be used.
    fn load(&mut self, style: &Style, url: &str) -> Option<PathBuf> {
        let file = style.locate(url);
        let key = file.clone().unwrap_or_else(|| url.into());
        if !self.loaded.contains_key(&key) {
            let shown = file.as_deref().map_or_else(|| style.shown.clone(), near);
            let bytes = match (file, inline_data(url)) {
                (Some(file), _) => face::read_file(&file).map_err(|error| error.to_string()),
                (None, Some(data)) => decode_data(data).ok_or("a font's base64 is broken".into()),
                (None, None) => Err(format!("there is no file for the font {url:?}")),
            };
            let faces = bytes.and_then(|bytes| {
                Face::parse(&bytes, &shown, self.wanted).map_err(|fault| fault.to_string())
            });
            let faces = faces.unwrap_or_else(|fault| {
                self.report.findings.push(Finding::new(Rule::UnreadableFont, &shown, fault));
                Vec::new()
            });
            self.loaded.insert(key.clone(), faces);
        }
        (!self.loaded[&key].is_empty()).then_some(key)
    }
}

/// The type and the data of a `data:` URL.
fn inline_data(url: &str) -> Option<(&str, &str)> {
    link::scheme(url).filter(|scheme| scheme.eq_ignore_ascii_case("data"))?;
    url.split_once(',')
}

fn decode_data((media_type, data): (&str, &str)) -> Option<Vec<u8>> {
    let bytes = percent_decode_str(data);
    if !media_type.to_ascii_lowercase().ends_with("base64") {
        return Some(bytes.collect());
    }
    let digits: Vec<_> =
        bytes.filter(|byte| !byte.is_ascii_whitespace() && *byte != b'=').collect();
    BASE64_STANDARD_NO_PAD.decode(digits).ok()
}

/// An absolute path as reports show it: from the current folder, if it is below that.
fn near(path: &Path) -> String {
    let here = Path::new(".").canonicalize().unwrap_or_default();
    shown(path.strip_prefix(here).unwrap_or(path))
}

//! Which characters a whole site uses, and where each first stands.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use bukva::html::{Token, Tokenizer};
use foldhash::HashMap;

use super::sheets::Style;
use super::text::{Page, Use};
use crate::code::ServerCode;
use crate::file::{self, File};
use crate::kind::Kind;
use crate::tree::Tree;
use crate::{Error, Progress, Report, Rule, Settings, parallel};

/// The visible text of all the pages.
pub(super) struct Usage {
    /// Every character that needs a glyph, in order of code point.
    pub characters: Vec<char>,
    /// For each of those, how it is used in the pages whose gaps are to be reported.
    pub uses: Vec<Option<SiteUse>>,
    pub files: Vec<File>,
}

pub(super) struct SiteUse {
    pub count: usize,
    /// The first file that has the character, as an index.
    pub file: usize,
    /// Where it first stands in that file's text.
    pub first: Range<usize>,
}

impl Usage {
    /// Reads the pages at `paths`, and gathers their styles on the way.
    pub fn read(
        paths: &[impl AsRef<Path>],
        settings: &Settings,
        progress: Progress,
        report: &mut Report,
    ) -> (Self, Vec<Style>) {
        let (roots, files) = list(paths, settings, &mut report.failures);
        // A page's counts are added in at once: for Chinese they are larger than the page.
        let totals = Mutex::new(HashMap::<char, Option<SiteUse>>::default());
        let scanned = parallel::map("reading", progress, &files, |index, file| {
            let Some((uses, style)) = scan(file, &roots[index])? else { return Ok(None) };
            let is_reported = settings.reports(Rule::MissingGlyph, &roots[index], &file.relative);
            let (is_page, mut totals) = (uses.is_some(), totals.lock().expect("no thread panics"));
            for (character, used) in uses.into_iter().flatten() {
                let total = totals.entry(character).or_default();
                if is_reported {
                    add(total, used, index);
                }
            }
            Ok(Some((is_page, style)))
        });
        let mut styles = Vec::new();
        for result in scanned.into_iter().filter_map(Result::transpose) {
            match result {
                Ok((is_page, style)) => {
                    report.files += usize::from(is_page);
                    styles.push(style);
                }
                Err(error) => report.failures.push(error),
            }
        }
        let mut totals = Vec::from_iter(totals.into_inner().expect("no thread panics"));
        totals.sort_unstable_by_key(|&(character, _)| character);
        let (characters, uses) = totals.into_iter().unzip();
        (Self { characters, uses, files }, styles)
    }
}

/// Adds one file's use of a character to the site's. Files come in any order.
fn add(total: &mut Option<SiteUse>, used: Use, file: usize) {
    let count = used.count + total.as_ref().map_or(0, |total| total.count);
    match total {
        Some(total) if total.file < file => total.count = count,
        _ => *total = Some(SiteUse { count, file, first: used.first }),
    }
}

/// The files that are not excluded, and the root of each one's site.
fn list(
    paths: &[impl AsRef<Path>],
    settings: &Settings,
    failures: &mut Vec<Error>,
) -> (Vec<PathBuf>, Vec<File>) {
    let mut listed = Vec::new();
    for path in paths {
        match Tree::walk(path.as_ref(), settings, failures) {
            Ok(Tree { real_root, mut files, .. }) => {
                files.retain(|file| !settings.excludes(&real_root, &file.relative));
                listed.extend(files.into_iter().map(|file| (real_root.clone(), file)));
            }
            Err(error) => failures.push(error),
        }
    }
    listed.into_iter().unzip()
}

/// The characters of a page. A style sheet has none.
type Uses = Option<Vec<(char, Use)>>;

/// What a file has that matters to fonts, if it is a page or a style sheet.
fn scan(file: &File, root: &Path) -> Result<Option<(Uses, Style)>, Error> {
    let style = |css: &str| Style::parse(css, root, &file.relative, file.shown());
    let scanned = with_text(file, |kind, text| {
        if kind == Kind::Css {
            return Some((None, style(text)));
        }
        if kind == Kind::Xml && !is_drawn(text) {
            return None;
        }
        // Spaces need no glyph.
        let text = ServerCode::find(text, kind).fill(text, " ");
        let Page { uses, styles, sheets } = Page::scan(&text, kind.tokenize(&text));
        let mut style =
            style(&Vec::from_iter(styles.into_iter().map(|span| &text[span])).join("\n"));
        style.sheet.imports.extend(sheets);
        Some((Some(uses), style))
    });
    scanned.map(Option::flatten)
}

/// Gives `work` the kind and the text of a file that has markup or styles.
pub(super) fn with_text<T>(
    file: &File,
    work: impl FnOnce(Kind, &str) -> T,
) -> Result<Option<T>, Error> {
    let Some((kind, bytes)) = file.read_text(|kind| kind.is_markup() || kind == Kind::Css)? else {
        return Ok(None);
    };
    Ok(Some(work(kind, &file::decode(&file.path, kind, &bytes)?)))
}

/// Whether XML is a page or a picture, rather than data such as a feed.
fn is_drawn(xml: &str) -> bool {
    let root = Tokenizer::xml(xml.as_bytes()).find(|token| matches!(token, Token::StartTag(_)));
    matches!(root, Some(Token::StartTag(tag)) if tag.is_any(&["html", "svg"]))
}

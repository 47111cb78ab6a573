//! Can readers see the text? Compares the characters of a site's pages with those of its fonts.
//!
//! ```no_run
//! use bukva_site::Settings;
//! use bukva_site::fonts::{self, Options};
//!
//! let options = Options { fonts: vec!["DejaVuSans.ttf".into()], ..Options::default() };
//! let coverage = fonts::check(&["public_html"], &options, &Settings::default(), &|_, _, _| ());
//! for finding in &coverage.report.findings {
//!     println!("{}", finding.message);
//! }
//! ```

mod css;
mod face;
mod gaps;
mod machine;
mod shaping;
mod sheets;
mod text;
mod usage;

use std::fmt;
use std::path::{Path, PathBuf};

use face::Face;
use machine::Machine;
use usage::Usage;

use crate::file::shown;
use crate::{Finding, Progress, Report, Rule, Settings, Severity};

/// Which fonts to use, and how much to say.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The font files to use. With none, the site's own are used, or else this machine's.
    pub fonts: Vec<PathBuf>,
    /// Whether every missing character gets a finding, even where a script lacks many.
    pub each: bool,
}

/// Whose fonts the text was compared with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// Those in [`Options::fonts`].
    Given,
    /// Those that the site's `@font-face` rules name.
    Site,
    /// Those installed on this machine, and any icon fonts of the site.
    Machine,
}

impl fmt::Display for Origin {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Given => "the given fonts",
            Self::Site => "the site's @font-face fonts",
            Self::Machine => "this machine's fonts",
        })
    }
}

/// What [`check`] found.
#[derive(Debug)]
#[non_exhaustive]
pub struct Coverage {
    /// The findings: faulty fonts first, then the gaps script by script.
    pub report: Report,
    /// Whose fonts were used.
    pub origin: Origin,
    /// How many fonts were used.
    pub fonts: usize,
    /// How many `@font-face` rules were left out, as their fonts are on other hosts.
    pub remote: usize,
}

/// Finds the characters in the visible text of the pages at `paths` that the fonts cannot show.
pub fn check(
    paths: &[impl AsRef<Path>],
    options: &Options,
    settings: &Settings,
    progress: Progress,
) -> Coverage {
    let mut report = Report::default();
    let (usage, styles) = Usage::read(paths, settings, progress, &mut report);
    let (mut origin, mut faces, remote) = if options.fonts.is_empty() {
        let (faces, remote) = sheets::faces(styles, &usage.characters, &mut report);
        (Origin::Site, faces, remote)
    } else {
        (Origin::Given, given(&options.fonts, &usage, &mut report), 0)
    };
    let mut fonts = faces.len();
    // A site whose only font holds icons leaves its text to the visitor's fonts.
    if origin == Origin::Site && !faces.iter().any(|face| face.has_letters) {
        origin = Origin::Machine;
        let machine = Machine::list();
        fonts += machine.count();
        faces.extend(machine.enough_for(&usage.characters));
    }
    // If no given font could be read, that is the whole story.
    if origin == Origin::Machine || !faces.is_empty() {
        report.findings.extend(shaping::findings(&faces, origin, &usage.characters));
        gaps::report(&faces, origin, &usage, options.each, &mut report);
    }
    if origin == Origin::Machine {
        // Visitors have other fonts than this machine.
        let of_fonts =
            report.findings.iter_mut().filter(|found| found.rule != Rule::UnreadableFont);
        of_fonts.for_each(|finding| finding.severity = Severity::Note);
    }
    let here = Path::new(".").canonicalize().unwrap_or_default();
    // Gaps were counted only in the pages that they are reported for.
    report.findings.retain(|finding| {
        finding.rule == Rule::MissingGlyph
            || settings.reports(finding.rule, &here, Path::new(&finding.path))
    });
    Coverage { report, origin, fonts, remote }
}

fn given(paths: &[PathBuf], usage: &Usage, report: &mut Report) -> Vec<Face> {
    let mut faces = Vec::new();
    for path in paths {
        let shown = shown(path);
        match face::read_file(path).map(|bytes| Face::parse(&bytes, &shown, &usage.characters)) {
            Ok(Ok(parsed)) => faces.extend(parsed),
            Ok(Err(fault)) => {
                report.findings.push(Finding::new(Rule::UnreadableFont, &shown, fault))
            }
            Err(error) => report.failures.push(error),
        }
    }
    faces
}

//! Finds every encoding fault in files, folders and responses.
//!
//! `document` runs the rules that need one file alone, and `site` those that need its neighbours.

mod bytes;
mod characters;
mod declarations;
mod direction;
mod document;
mod fix;
mod header;
mod labels;
mod mojibake;
mod prose;
mod references;
mod site;

use std::path::Path;

use document::{Origin, inspect};

use crate::htaccess::Server;
use crate::kind::Kind;
use crate::tree::Tree;
use crate::{Error, Progress, Report, Rule, Settings, parallel};

/// Checks files and responses.
///
/// ```
/// use bukva_site::{Checker, Response, Rule};
///
/// let body = "<!doctype html><meta charset=latin1><p>Déjà vu".as_bytes();
/// let report = Checker::default().check_response(&Response { name: "page", content_types: &[], body });
/// assert_eq!(report.findings[0].rule, Rule::WrongDeclaration);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Checker {
    /// Which rules and paths count.
    pub settings: Settings,
    /// Whether to apply, to files, the fixes that cannot change what a page means.
    pub fix: bool,
}

/// A document that is not a file.
#[derive(Clone, Copy, Debug)]
pub struct Response<'a> {
    /// The URL, or whatever else reports should call it.
    pub name: &'a str,
    /// The values of its Content-Type headers.
    pub content_types: &'a [Vec<u8>],
    /// Its bytes.
    pub body: &'a [u8],
}

impl Checker {
    /// Checks a file, or a folder and all below it. `.htaccess` files stand for the server.
    pub fn check_path(&self, path: &Path, progress: Progress) -> Result<Report, Error> {
        let mut report = Report::default();
        let tree = Tree::walk(path, &self.settings, &mut report.failures)?;
        let site = site::Site { settings: &self.settings, server: Server::read(&tree), tree };
        let mut checked = site.check(progress);
        if self.fix {
            let fixed =
                parallel::map("fixing", progress, &checked, |index, outcome| match outcome {
                    Ok(Some(checked)) => fix::apply(&site.tree.files[index].path, checked),
                    _ => Ok(false),
                });
            report.fixed = fixed.iter().flatten().filter(|&&it| it).count();
            report.failures.extend(fixed.into_iter().filter_map(Result::err));
            if report.fixed > 0 {
                checked = site.check(progress);
            }
        }
        for result in checked {
            match result {
                Ok(None) => {}
                Ok(Some(checked)) => {
                    report.files += 1;
                    report.findings.extend(checked.findings);
                }
                Err(error) => report.failures.push(error),
            }
        }
        Ok(report)
    }

    /// Checks a document as it came from a server, or from standard input.
    pub fn check_response(&self, response: &Response) -> Report {
        let Response { name, content_types, body } = *response;
        let joined = content_types.join(&b", "[..]);
        let kind = match bukva::MediaType::parse(&joined) {
            Some(media_type) => match media_type.kind() {
                Some(bukva::Kind::Html) => Kind::Html,
                Some(bukva::Kind::Xml) => Kind::Xml,
                Some(bukva::Kind::Css) => Kind::Css,
                Some(bukva::Kind::Text) if media_type.is("text/plain") => Kind::Text,
                Some(_) => Kind::Script,
                None => return Report::default(),
            },
            None => Kind::of_unnamed(body),
        };
        let sniffer = kind.sniffer(None).content_types(content_types);
        let wants = |rule: Rule| self.settings.reports(rule, Path::new(""), Path::new(""));
        let origin = Origin { name, kind, sniffer, content_types, wants: &wants };
        let checked = inspect(body, origin, |_, _| Vec::new());
        Report {
            findings: checked.map_or(Vec::new(), |it| it.findings),
            files: 1,
            ..Report::default()
        }
    }
}

//! Makes up old sites, in which the true text of every file is known.
//!
//! The shares here are estimates of how sites were built and mislabelled. They were not counted.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use bukva::{Encoding, Status};

use super::phrases::{Phrases, Pool};
use crate::random::Random;

/// What a label says.
#[derive(Clone, Copy)]
enum Label {
    True,
    /// ISO-8859-1, which editors and servers put in unasked.
    Latin1,
    /// Another encoding of the same language.
    Sibling,
    Missing,
}
use Label::{Latin1, Missing, Sibling, True};

/// A site's owner soon notices a false label that browsers obey, so those are rare.
const META: [(Label, f64); 4] = [(True, 70.0), (Missing, 27.0), (Latin1, 2.5), (Sibling, 0.5)];
const SERVER: [(Label, f64); 4] = [(Missing, 80.0), (True, 19.4), (Latin1, 0.3), (Sibling, 0.3)];
const HEADER: [(Label, f64); 3] = [(Missing, 50.0), (True, 49.7), (Latin1, 0.3)];
/// Nobody notices a false meta under a header.
const META_UNDER_HEADER: [(Label, f64); 4] =
    [(True, 50.0), (Missing, 30.0), (Latin1, 15.0), (Sibling, 5.0)];
/// What the user gives as `--from`.
const USER: [(Label, f64); 2] = [(Missing, 85.0), (True, 15.0)];
/// Markup in a string may be for a mail or an error page, or come with borrowed code.
const PRINTED: [(Label, f64); 3] = [(Missing, 80.0), (True, 12.0), (Latin1, 8.0)];
/// So may a value in code be for the database.
const ASSIGNED: [(Label, f64); 3] = [(Missing, 90.0), (True, 6.0), (Latin1, 4.0)];

/// Where a file comes from.
#[derive(Clone, Copy)]
enum Author {
    Own,
    /// The same language, saved in another encoding.
    Colleague,
    /// A translation or a borrowed script, in any language.
    Stranger,
}
use Author::{Colleague, Own, Stranger};

/// Who wrote text that visitors see, where a wrong encoding is soon noticed; a page with a label of
/// its own; and comments and notes, where nobody notices.
const OF_LIVE_TEXT: [(Author, f64); 3] = [(Own, 99.6), (Colleague, 0.2), (Stranger, 0.2)];
const OF_PAGE: [(Author, f64); 3] = [(Own, 96.0), (Colleague, 2.0), (Stranger, 2.0)];
const OF_HIDDEN_TEXT: [(Author, f64); 3] = [(Own, 85.0), (Colleague, 3.0), (Stranger, 12.0)];

pub struct Site {
    pub root: PathBuf,
    /// What the user gives as `--from`.
    pub from: Option<Encoding>,
    /// For each file that goes beyond ASCII.
    pub texts: BTreeMap<PathBuf, Truth>,
}

pub struct Truth {
    pub text: String,
    /// The text as visitors see it, if a label decides that.
    pub shown: Option<String>,
}

/// Writes a site into the new folder `root`.
pub fn write_site(root: &Path, phrases: &Phrases, random: &mut Random) -> Result<Site> {
    let own = phrases.pick(random, is_for_web).expect("the corpus has text");
    let menu = (0..6).map(|_| own.scrap(random)).collect();
    let mut builder = Builder {
        phrases,
        own,
        menu,
        random,
        is_named: false,
        files: Vec::new(),
        shown_in: BTreeMap::new(),
    };
    let from = builder.label(&USER);
    builder.is_named = from.is_some();
    builder.add_all();
    let mut texts = BTreeMap::new();
    for (name, encoding, text) in builder.files {
        let path = root.join(&name);
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let bytes = encoding.encode(&text)?.into_owned();
        fs::write(path, &bytes)?;
        if !text.is_ascii() {
            let shown = builder.shown_in.get(&name).map(|label| label.decode(&bytes).into_owned());
            texts.insert(name.into(), Truth { text, shown });
        }
    }
    Ok(Site { root: root.to_owned(), from, texts })
}

fn is_for_web(pool: &Pool) -> bool {
    pool.encoding.status() == Status::Standard
}

fn meta(label: Option<Encoding>) -> String {
    let tag =
        |label| format!("<meta http-equiv=Content-Type content=\"text/html; charset={label}\">");
    label.map(tag).unwrap_or_default()
}

fn assignment(label: Option<Encoding>) -> String {
    label.map(|label| format!("$charset = '{label}';\n")).unwrap_or_default()
}

struct Builder<'a> {
    phrases: &'a Phrases,
    own: &'a Pool,
    /// Scraps that recur all over the site.
    menu: Vec<&'a str>,
    random: &'a mut Random,
    /// Whether the user gives `--from`. They do so once they have seen that the files in doubt are
    /// in that encoding, so the others have plenty of text.
    is_named: bool,
    files: Vec<(String, Encoding, String)>,
    /// The label under which each page is shown, by its name.
    shown_in: BTreeMap<String, Encoding>,
}

impl<'a> Builder<'a> {
    fn add_all(&mut self) {
        let (served, sent) = (self.label(&SERVER), self.label(&HEADER));
        if let Some(label) = served {
            self.add(".htaccess".into(), self.own, format!("AddDefaultCharset {label}\n"));
        }
        let is_php = self.random.chance(0.5);
        let has_header = if is_php { sent.is_some() } else { served.is_some() };
        let template = self.label(if has_header { &META_UNDER_HEADER } else { &META });
        // Some sites are mostly in English, with a few words of their own language on each page.
        let prose_share = *self.random.pick(&[0.9, 0.6, 0.6, 0.1]);
        let size = 1 << self.random.below(5);
        let assets: String = (0..self.random.below(size + 2)).map(|_| self.add_asset()).collect();
        let mut opening = String::new();
        if is_php {
            opening = "<?php require 'inc/common.php'; ?>".into();
            self.add_code(size, prose_share, sent);
        }
        for _ in 0..size + self.random.below(size) {
            let pool = self.author(&OF_PAGE);
            let is_own = std::ptr::eq(pool, self.own);
            let label = if is_own { template } else { Some(pool.encoding) };
            let label = label.filter(|_| self.random.chance(if is_own { 0.9 } else { 0.7 }));
            let body = self.text(pool, prose_share).join("\n<p>");
            let (opening, assets) = if is_own { (&*opening, &*assets) } else { ("", "") };
            let page = format!("{opening}<html><head>{}{assets}</head>\n<p>{body}", meta(label));
            let folder = *self.random.pick(&["", "", "news/"]);
            let name = self.name(folder, if opening.is_empty() { "html" } else { "php" });
            let header = if opening.is_empty() { served } else { sent };
            self.shown_in.extend(header.or(label).map(|label| (name.clone(), label)));
            self.add(name, pool, page);
        }
        for _ in 0..self.random.below(3) {
            let pool = self.author(&OF_HIDDEN_TEXT);
            let folder = *self.random.pick(&["", "doc/"]);
            let (name, note) = (self.name(folder, "txt"), self.text(pool, 0.5).join("\n"));
            self.add(name, pool, note);
        }
        if self.random.chance(0.15) && !self.is_named {
            self.add_translations(is_php);
        }
        // An empty page that hides a folder's listing, with the editor's label.
        if self.random.chance(0.2) {
            let page = format!("<html>{}</html>", meta(Some(Encoding::WINDOWS_1252)));
            self.add("js/index.html".into(), self.own, page);
        }
    }

    /// Adds a script or a style sheet, and gives the tag that loads it, if pages do.
    fn add_asset(&mut self) -> String {
        let (is_script, is_live) = (self.random.chance(0.7), self.random.chance(0.4));
        let pool = self.author(if is_live { &OF_LIVE_TEXT } else { &OF_HIDDEN_TEXT });
        let lines = self.text(pool, 0.3).into_iter().map(|line| match (is_live, is_script) {
            (true, true) => format!("alert('{line}');\n"),
            (true, false) => format!("a:after {{ content: '{line}' }}\n"),
            (false, _) => format!("/* {line} */\n"),
        });
        let text = lines.collect();
        let name = if is_script { self.name("js/", "js") } else { self.name("css/", "css") };
        let tag = match is_script {
            true => format!("<script src=/{name}></script>"),
            false => format!("<link rel=stylesheet href=/{name}>"),
        };
        self.add(name, pool, text);
        if self.random.chance(0.6) { tag } else { String::new() }
    }

    /// Adds the libraries that every page includes, and templates that code opens by computed names.
    fn add_code(&mut self, size: usize, prose_share: f64, header: Option<Encoding>) {
        let header =
            header.map(|label| format!("header('Content-Type: text/html; charset={label}');"));
        let mut common = format!("<?php {}\n", header.unwrap_or_default());
        for _ in 0..self.random.below(size + 2) {
            let is_live = self.random.chance(0.5);
            let pool = self.author(if is_live { &OF_LIVE_TEXT } else { &OF_HIDDEN_TEXT });
            let lines = self.text(pool, 0.3).into_iter().map(|line| match is_live {
                true => format!("$messages[] = '{line}';\n"),
                false => format!("/* {line} */\n"),
            });
            let lines = lines.collect::<String>() + &assignment(self.label(&ASSIGNED));
            let printed = meta(self.label(&PRINTED));
            let name = self.name("inc/", "php");
            if self.random.chance(0.6) {
                common += &format!("require ROOT . '{name}';\n");
            }
            self.add(name, pool, format!("<?php function head() {{ echo '{printed}'; }}\n{lines}"));
        }
        if self.random.chance(0.2) {
            let (name, letters) = (self.name("inc/", "php"), self.own.letters(self.random));
            if self.random.chance(0.6) {
                common += &format!("require ROOT . '{name}';\n");
            }
            self.add(name, self.own, format!("<?php $letters = array('{letters}');"));
        }
        self.add("inc/common.php".into(), self.own, common);
        for _ in 0..self.random.below(size + 1) {
            let pool = self.author(&OF_LIVE_TEXT);
            let (name, cells) =
                (self.name("templates/", "tpl"), self.text(pool, prose_share / 2.0));
            self.add(name, pool, format!("<td>{}", cells.join("<td>")));
        }
    }

    /// Adds the language files of a borrowed program, each in its own encoding, which PHP's name.
    fn add_translations(&mut self, is_php: bool) {
        for _ in 0..2 + self.random.below(6) {
            let pool = self.author(&[(Stranger, 1.0)]);
            let lines = (0..2 + self.random.below(12)).map(|_| pool.scrap(self.random));
            let calls: String = lines.map(|line| format!("add_word('{line}');\n")).collect();
            let (name, text) = match is_php {
                true => (
                    self.name("lang/", "php"),
                    format!("<?php {}{calls}", assignment(Some(pool.encoding))),
                ),
                false => (self.name("js/lang/", "js"), calls),
            };
            self.add(name, pool, text);
        }
    }

    fn add(&mut self, name: String, pool: &Pool, text: String) {
        self.files.push((name, pool.encoding, text));
    }

    fn name(&self, folder: &str, extension: &str) -> String {
        format!("{folder}{}.{extension}", self.files.len())
    }

    /// Prose, or else a scrap or two.
    fn text(&mut self, pool: &'a Pool, prose_share: f64) -> Vec<&'a str> {
        let is_own = std::ptr::eq(pool, self.own);
        let mut lines = match self.random.chance(prose_share) || self.is_named && !is_own {
            true => pool.prose(self.random),
            false => (0..1 + self.random.below(2)).map(|_| pool.scrap(self.random)).collect(),
        };
        if is_own && self.random.chance(0.3) {
            lines[0] = self.random.pick::<&str>(&self.menu);
        }
        lines
    }

    fn author(&mut self, shares: &[(Author, f64)]) -> &'a Pool {
        let own = self.own;
        // Now and then a file was saved from a DOS editor.
        let may_be_dos = self.random.chance(0.1);
        let author = self.random.weighted(shares);
        let is_wanted = |pool: &Pool| match author {
            Own => false,
            Colleague => pool.language == own.language && pool.encoding != own.encoding,
            Stranger => true,
        };
        let wanted = |pool: &Pool| is_wanted(pool) && (may_be_dos || is_for_web(pool));
        self.phrases.pick(self.random, wanted).unwrap_or(own)
    }

    fn label(&mut self, shares: &[(Label, f64)]) -> Option<Encoding> {
        match self.random.weighted(shares) {
            True => Some(self.own.encoding),
            Latin1 => Some(Encoding::WINDOWS_1252),
            Sibling => Some(self.author(&[(Colleague, 1.0)]))
                .filter(|pool| is_for_web(pool))
                .map(|pool| pool.encoding),
            Missing => None,
        }
    }
}

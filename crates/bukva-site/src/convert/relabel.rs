//! The labels in code and settings that make the site send, store or count in its old encoding.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use bukva::Encoding;

use super::clues::Votes;
use super::holds::Hold;
use super::site::Site;
use super::source::Source;
use crate::code::flow::Flow;
use crate::code::{Label, Setting, Use, is_same_charset};
use crate::kind::Kind;

/// What following the charset through a site found.
pub(super) struct Relabelling {
    /// For each file, the labels that must become UTF-8, by where they start.
    relabels: Vec<BTreeMap<usize, Relabel>>,
    /// For each file, the settings whose value could not be found.
    unfollowed: Vec<Vec<(Range<usize>, Use)>>,
    /// For each file, the labels that take effect and stay.
    kept: Vec<Vec<(Label, Use)>>,
    /// Each file that runs under a label of another, with that one.
    pub bonds: BTreeSet<(usize, usize)>,
    /// The legacy encodings that the site's pages and code are mainly in.
    old: Vec<Encoding>,
    pub names_database_charset: bool,
    /// Whether any code compares a charset with UTF-8, and so was written for it too.
    pub tests_for_utf8: bool,
}

pub(super) struct Relabel {
    pub label: Label,
    pub uses: BTreeSet<Use>,
}

impl Relabelling {
    /// `holds` are the files' own reasons to stay.
    pub fn follow(site: &Site, holds: &[Option<Hold>]) -> Self {
        let count = site.slots.len();
        let mut all = Self {
            relabels: (0..count).map(|_| BTreeMap::new()).collect(),
            unfollowed: vec![Vec::new(); count],
            kept: vec![Vec::new(); count],
            bonds: BTreeSet::new(),
            old: main_encodings(site, holds),
            names_database_charset: false,
            tests_for_utf8: site.sources().any(|(_, source)| {
                source.outline.facts.compared.iter().any(|label| !label.is_legacy())
            }),
        };
        let mut flow =
            Flow::new(site.sources().map(|(index, source)| (index, &source.outline.facts)));
        let mut found = Vec::new();
        for (index, source) in site.sources() {
            for setting in &source.outline.facts.settings {
                let labels = flow.labels(index, &setting.values);
                // The site's own links supply such a value. A header is too much to stake on that.
                let is_supplied = setting.is_from_request() && setting.used_for != Use::Header;
                if labels.is_empty() && !is_supplied {
                    all.unfollowed[index].push((setting.place.clone(), setting.used_for));
                }
                all.names_database_charset |= setting.used_for == Use::MySql;
                let legacy = labels.into_iter().filter(|(_, label)| label.is_legacy());
                found.extend(legacy.map(|(holder, label)| (index, source, setting, holder, label)));
            }
        }
        // The header names the site's encoding even where no file's text shows it.
        let is_unknown = all.old.is_empty();
        for &(index, source, setting, _, label) in &found {
            let is_sent = setting.used_for == Use::Header && holds[index].is_none();
            if is_sent
                && is_unknown
                && !source.outline.facts.exports(label)
                && !all.old.contains(&label.encoding)
            {
                all.old.push(label.encoding);
            }
        }
        for (index, source, setting, holder, label) in found {
            if !all.must_change(source, setting, label) {
                all.kept[holder].push((label.clone(), setting.used_for));
                continue;
            }
            let relabel = || Relabel { label: label.clone(), uses: BTreeSet::new() };
            let relabels = &mut all.relabels[holder];
            relabels.entry(label.span.start).or_insert_with(relabel).uses.insert(setting.used_for);
            if holder != index && setting.used_for == Use::Header {
                all.bonds.insert((index, holder));
            }
        }
        all.bind_to_settings(site);
        all
    }

    /// Whether `encoding` is one that the file, or the site, is leaving.
    pub fn is_left(&self, source: &Source, encoding: Encoding) -> bool {
        let own = source.content.is_legacy().then_some(source.decision.encoding);
        self.old.iter().chain(&own).any(|&old| is_same_charset(old, encoding))
    }

    /// Whether the site has an old encoding at all.
    pub fn leaves_an_encoding(&self) -> bool {
        !self.old.is_empty()
    }

    /// A label for some other encoding than the site's is there for outside data, and stays.
    fn must_change(&self, source: &Source, setting: &Setting, label: &Label) -> bool {
        let is_left = self.is_left(source, label.encoding);
        match setting.used_for {
            Use::Source => true,
            Use::Header | Use::Declaration => is_left || !source.outline.facts.exports(label),
            // ISO-8859-1 is what programs passed to keep PHP from looking at their bytes.
            Use::Escaping => {
                is_left || self.leaves_an_encoding() && label.encoding.is_single_byte()
            }
            Use::Download => is_left && !source.outline.facts.converts_to(Use::Export, label),
            // A file in UTF-8 has been converting for some other reason.
            Use::TranscodingFrom | Use::TranscodingTo => {
                is_left && source.proved() != Some(Encoding::UTF_8)
            }
            Use::Request | Use::MySql | Use::Text => is_left,
            Use::Export | Use::Server => false,
        }
    }

    /// `.user.ini`, `web.config` and `web.xml` hold for all the code in and below their folder.
    fn bind_to_settings(&mut self, site: &Site) {
        let mut settings = BTreeMap::<_, Vec<_>>::new();
        for (index, source) in site.sources().filter(|&(index, _)| self.sets_charset_in(index)) {
            let folder = site.tree.files[index].relative.parent();
            let is_private = folder.is_some_and(|folder| folder.ends_with("WEB-INF"));
            if matches!(source.kind, Kind::PhpSettings | Kind::XmlSettings) {
                let folder =
                    if is_private { folder.and_then(|folder| folder.parent()) } else { folder };
                settings.entry(folder).or_default().push(index);
            }
        }
        for (index, _) in site.sources().filter(|(_, source)| source.kind.is_server_page()) {
            let folders = site.tree.files[index].relative.ancestors();
            let above = folders.filter_map(|folder| settings.get(&Some(folder))).flatten();
            self.bonds.extend(above.map(|&setter| (index, setter)));
        }
    }

    pub fn relabels_in(&self, index: usize) -> impl Iterator<Item = &Relabel> {
        self.relabels[index].values()
    }

    /// Whether the file has a label that is to change, and that says how pages are sent.
    pub fn sets_charset_in(&self, index: usize) -> bool {
        self.relabels_in(index).any(|relabel| relabel.uses.contains(&Use::Header))
    }

    pub fn changes(&self, index: usize, label: &Label) -> bool {
        self.relabels[index].contains_key(&label.span.start)
    }

    pub fn unfollowed_in(&self, index: usize) -> &[(Range<usize>, Use)] {
        &self.unfollowed[index]
    }

    pub fn kept_in(&self, index: usize) -> impl Iterator<Item = &(Label, Use)> {
        self.kept[index].iter().filter(move |(label, _)| !self.changes(index, label))
    }
}

impl Relabel {
    /// UTF-8 as the label's readers spell it, in place of `old`.
    pub fn spelling(&self, old: &str) -> &'static str {
        let is_for_mysql = self.uses.contains(&Use::MySql);
        if Label::charset_of_collation(old).is_some() {
            if old.ends_with("_ci") { "utf8mb4_general_ci" } else { "utf8mb4_bin" }
        } else if old.bytes().all(|byte| byte.is_ascii_digit()) {
            "65001"
        } else if is_for_mysql {
            // Only the short name means something to browsers too.
            if self.uses.len() == 1 { "utf8mb4" } else { "utf8" }
        } else if old.bytes().any(|byte| byte.is_ascii_lowercase())
            && !self.uses.contains(&Use::Source)
        {
            "utf-8"
        } else {
            "UTF-8"
        }
    }
}

/// The legacy encodings of at least a tenth of the pages and code that go beyond ASCII. If there is
/// none of those, the ASCII pages' declarations count.
fn main_encodings(site: &Site, holds: &[Option<Hold>]) -> Vec<Encoding> {
    let main = |encoding_of: fn(&Source) -> Option<Encoding>| {
        let mut votes = Votes::new();
        for (index, source) in site.sources().filter(|(_, source)| source.kind.is_html()) {
            if let (None, Some(encoding)) = (&holds[index], encoding_of(source)) {
                *votes.entry(encoding).or_default() += 1.0;
            }
        }
        let total: f32 = votes.values().sum();
        votes.retain(|&encoding, count| encoding != Encoding::UTF_8 && *count >= total / 10.0);
        (total > 0.0).then(|| Vec::from_iter(votes.into_keys()))
    };
    main(Source::proved).or_else(|| main(Source::known)).unwrap_or_default()
}

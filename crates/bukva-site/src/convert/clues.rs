//! What a site says of each file's encoding, as priors for the detector.
//!
//! A clue of `n` bits makes its encoding 2^n times as likely as the file's bytes alone would.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::Path;

use bukva::Encoding;
use foldhash::HashMap;

use super::decide::Evidence;
use super::source::Source;
use super::weights::weights;
use crate::code::Use;
use crate::outline::Role;
use crate::tree::Tree;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Origin {
    /// The file's own declaration, where its bytes do not refute that.
    Declaration,
    /// `.htaccess`, or a header or directive in the file's own code.
    Server,
    /// A header that one of its includes sends. Visitors have been reading its text that way.
    IncludedHeader,
    /// The encoding that the user gives for the whole folder.
    User,
    /// A page that loads, frames or includes the file.
    Loader,
    /// The same, but the page has no text to prove its label, or the file has only comments.
    WeakLoader,
    /// Markup in one of the file's strings, which may be for some other page.
    PrintedMarkup,
    /// A value in its code, as in `$charset = 'koi8-r'`, which may be for something else too.
    Assigned,
    Neighbours,
    /// Words that files in that encoding have too, byte for byte.
    SharedWords,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Clue {
    pub origin: Origin,
    pub encoding: Encoding,
    pub bits: f32,
}

impl Origin {
    /// The weight of one such clue.
    fn bits(self) -> f32 {
        let weights = weights();
        match self {
            Self::Declaration
            | Self::Server
            | Self::IncludedHeader
            | Self::Loader
            | Self::Assigned => weights.claim,
            Self::User => weights.user,
            Self::WeakLoader => weights.weak_loader,
            Self::PrintedMarkup => weights.printed_markup,
            Self::Neighbours => weights.neighbour,
            Self::SharedWords => weights.shared_word,
        }
    }

    /// Whether it names the file's encoding outright, and so can be refuted.
    pub fn is_claim(self) -> bool {
        matches!(
            self,
            Self::Server | Self::IncludedHeader | Self::Loader | Self::User | Self::Assigned
        )
    }

    /// Whether it is about the file itself, and not about its surroundings.
    pub fn speaks_of_the_file(self) -> bool {
        matches!(self, Self::Server | Self::User | Self::Loader | Self::WeakLoader)
    }
}

impl Clue {
    pub fn new(origin: Origin, encoding: Encoding) -> Self {
        Self { origin, encoding, bits: origin.bits() }
    }

    /// A declaration counts for less than a header that contradicts it, as visitors have read the
    /// file by the header. It counts for little if it is often false in its folder.
    pub fn of_declaration(encoding: Encoding, others: &[Self], is_discredited: bool) -> Self {
        let contradicts = |clue: &Clue| {
            clue.origin == Origin::Server && clue.encoding != encoding && clue.bits > 0.0
        };
        let bits = match is_discredited {
            true => weights().discredited_declaration,
            false if others.iter().any(contradicts) => weights().contradicted_declaration,
            false => Origin::Declaration.bits(),
        };
        Self { origin: Origin::Declaration, encoding, bits }
    }

    /// The same clue, once the bytes have shown it false.
    pub fn refuted(self) -> Self {
        Self { bits: 0.0, ..self }
    }

    /// The clue of `count` like witnesses. Each doubling of them adds a bit.
    pub fn of_witnesses(origin: Origin, encoding: Encoding, count: f32) -> Self {
        let most = match origin {
            Origin::SharedWords => weights().all_shared_words,
            _ => weights().all_neighbours,
        };
        let bits = (1.0 + count * origin.bits().exp2()).log2().min(most);
        Self { origin, encoding, bits }
    }

    /// The clue of the neighbours that are in UTF-8, if no other encoding comes near them.
    pub fn of_utf8_neighbours(clues: &[Self]) -> Option<&Self> {
        const LEAD: f32 = 2.0;
        let neighbours = || clues.iter().filter(|clue| clue.origin == Origin::Neighbours);
        let utf8 = neighbours().find(|clue| clue.encoding == Encoding::UTF_8)?;
        let is_near =
            |other: &Self| other.encoding != utf8.encoding && other.bits + LEAD > utf8.bits;
        (!neighbours().any(is_near)).then_some(utf8)
    }

    /// The bits that `encoding` has in all.
    pub fn total<'a>(clues: impl Iterator<Item = &'a Self>, encoding: Encoding) -> f32 {
        clues.filter(|clue| clue.encoding == encoding).map(|clue| clue.bits).sum()
    }

    /// The encoding that has the most bits.
    pub fn strongest<'a>(clues: impl Iterator<Item = &'a Self>) -> Option<Encoding> {
        let mut totals = Votes::new();
        clues.for_each(|clue| *totals.entry(clue.encoding).or_default() += clue.bits);
        winner(&totals)
    }
}

impl fmt::Display for Clue {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let origin = match self.origin {
            Origin::Declaration => "its declaration",
            Origin::Server => "the server",
            Origin::IncludedHeader => "a header in its includes",
            Origin::User => "the user",
            Origin::Loader | Origin::WeakLoader => "a page that uses it",
            Origin::PrintedMarkup | Origin::Assigned => "a label in its text",
            Origin::Neighbours => "its neighbours",
            Origin::SharedWords => "words that other files have",
        };
        write!(formatter, "{origin}: {} ({:.0} bits)", self.encoding, self.bits)
    }
}

pub(super) type Votes = BTreeMap<Encoding, f32>;

pub(super) fn winner(votes: &Votes) -> Option<Encoding> {
    let cast = votes.iter().filter(|(_, count)| **count > 0.0);
    cast.max_by(|one, other| one.1.total_cmp(other.1)).map(|(encoding, _)| *encoding)
}

/// What the text files of a tree say of each other.
pub(super) struct Witnesses<'a> {
    tree: &'a Tree,
    sources: Vec<Option<&'a Source>>,
    loaders: Vec<Vec<Clue>>,
    headers: Vec<BTreeSet<Encoding>>,
    by_link: Vec<Votes>,
    by_folder: HashMap<Option<&'a Path>, Votes>,
    whole_site: Votes,
    /// Whether each file makes a declaration that is often false in its folder.
    is_discredited: Vec<bool>,
}

impl<'a> Witnesses<'a> {
    pub fn gather(tree: &'a Tree, sources: Vec<Option<&'a Source>>) -> Self {
        let mut by_link = vec![Votes::new(); sources.len()];
        let (mut by_folder, is_discredited) = (HashMap::default(), discredited(tree, &sources));
        let mut whole_site = Votes::new();
        for (index, source) in sources.iter().enumerate() {
            // A page with no text beyond ASCII proves nothing, whatever it declares.
            let Some((source, encoding)) = source.and_then(|source| Some((source, source.vote()?)))
            else {
                continue;
            };
            if is_discredited[index] && source.decision.declared == Some(encoding) {
                continue;
            }
            let vote = |votes: &mut Votes| *votes.entry(encoding).or_default() += 1.0;
            let folder = tree.files[index].relative.parent();
            vote(by_folder.entry(folder).or_default());
            vote(&mut whole_site);
            for edge in source.links.iter().filter(|edge| edge.target != index) {
                vote(&mut by_link[edge.target]);
            }
        }
        let (loaders, headers) = (loaders(&sources), headers(&sources));
        Self { tree, sources, loaders, headers, by_link, by_folder, whole_site, is_discredited }
    }

    /// The encodings that the file is read in by those that load or include it.
    pub fn loaders_of(&self, index: usize) -> &[Clue] {
        &self.loaders[index]
    }

    /// The other files' encodings. Those that link to the file or share its folder count most.
    pub fn neighbours_of(&self, index: usize) -> Votes {
        const MANY_NEAR: f32 = 8.0;
        let mut votes = self.by_link[index].clone();
        let folder = self.by_folder.get(&self.tree.files[index].relative.parent());
        let is_silenced = |source: &&Source| {
            self.is_discredited[index] && source.decision.declared == source.proved()
        };
        let own = self.sources[index].filter(|source| !is_silenced(source)).and_then(Source::vote);
        // The more its own folder has to say, the less the rest of the site matters.
        let near: f32 = folder.into_iter().flat_map(Votes::values).sum();
        let far = weights().distant_share / (1.0 + near / MANY_NEAR);
        for (others, weight) in [(folder, 1.0 - far), (Some(&self.whole_site), far)] {
            for (&encoding, count) in others.into_iter().flatten() {
                let others = count - f32::from(own == Some(encoding));
                *votes.entry(encoding).or_default() += weight * others;
            }
        }
        votes.retain(|_, count| *count > 0.0);
        votes
    }

    pub fn evidence_for(&self, index: usize) -> Evidence {
        let neighbours = self.neighbours_of(index).into_iter();
        let neighbours = neighbours
            .map(|(encoding, count)| Clue::of_witnesses(Origin::Neighbours, encoding, count));
        // Nobody sees a comment, so no header says how it was meant.
        let is_seen = self.sources[index].is_some_and(|source| source.has_live_text);
        let loaders = self.loaders[index].iter().map(|&clue| match is_seen {
            true => clue,
            false => Clue::new(Origin::WeakLoader, clue.encoding),
        });
        let headers = self.headers[index].iter().filter(|_| is_seen);
        let headers = headers.map(|&encoding| Clue::new(Origin::IncludedHeader, encoding));
        let clues = loaders.chain(headers).chain(neighbours).collect();
        Evidence { overruling: None, clues, is_label_discredited: self.is_discredited[index] }
    }
}

/// For each file, whether its declaration is false in at least two, and a good share, of the files in
/// its folder that make it. One template gives its false label to all of its pages, and those with few
/// letters beyond ASCII cannot refute it alone.
fn discredited(tree: &Tree, sources: &[Option<&Source>]) -> Vec<bool> {
    let group_of = |index: usize| {
        Some((tree.files[index].relative.parent(), sources[index]?.decision.declared?))
    };
    let mut groups = HashMap::<_, (usize, usize)>::default();
    for (index, source) in sources.iter().enumerate() {
        if let Some((group, found)) = group_of(index).zip(source.and_then(Source::proved)) {
            let ((_, declared), (all, false_ones)) = (group, groups.entry(group).or_default());
            *all += 1;
            *false_ones += usize::from(found != declared);
        }
    }
    let is_often_false = |&(all, false_ones): &(usize, usize)| {
        false_ones >= 2 && false_ones as f32 >= weights().discrediting_share * all as f32
    };
    (0..sources.len())
        .map(|index| {
            group_of(index).and_then(|group| groups.get(&group)).is_some_and(is_often_false)
        })
        .collect()
}

/// Hands each file's encoding to those that inherit it, through any that have none of their own.
fn loaders(sources: &[Option<&Source>]) -> Vec<Vec<Clue>> {
    let present =
        || sources.iter().enumerate().filter_map(|(index, source)| Some((index, (*source)?)));
    // `heirs` has the files that each hands its encoding to; `pending`, what is being handed.
    let (mut heirs, mut pending) = (vec![Vec::new(); sources.len()], Vec::new());
    for (index, source) in present() {
        for edge in source.links.iter().filter(|edge| edge.role != Role::Page && edge.is_certain) {
            match edge.charset {
                Some(charset) => pending.push((edge.target, Clue::new(Origin::Loader, charset))),
                None => heirs[index].push(edge.target),
            }
            // An include that has the page's declaration hands the encoding up.
            if edge.role == Role::Include && sources[edge.target].is_some_and(Source::declares) {
                heirs[edge.target].push(index);
            }
        }
    }
    for (index, source) in present() {
        let origin = if source.content.is_ascii { Origin::WeakLoader } else { Origin::Loader };
        if let Some(encoding) = source.known() {
            pending.extend(heirs[index].iter().map(|&heir| (heir, Clue::new(origin, encoding))));
        }
    }
    let mut all = vec![Vec::<Clue>::new(); sources.len()];
    while let Some((index, clue)) = pending.pop() {
        if all[index].iter().any(|known| known.encoding == clue.encoding && known.bits >= clue.bits)
        {
            continue;
        }
        all[index].retain(|known| known.encoding != clue.encoding);
        all[index].push(clue);
        if sources[index].is_some_and(|source| source.known().is_none()) {
            pending.extend(heirs[index].iter().map(|&heir| (heir, clue)));
        }
    }
    all
}

/// The charsets that each file's output goes out under, by a header in any chain of includes that
/// leads from it, or from a page that includes it.
fn headers(sources: &[Option<&Source>]) -> Vec<BTreeSet<Encoding>> {
    let (mut includers, mut includes) =
        (vec![Vec::new(); sources.len()], vec![Vec::new(); sources.len()]);
    let mut pending = Vec::new();
    for (index, source) in sources.iter().enumerate() {
        for edge in source.iter().flat_map(|source| source.includes()) {
            if edge.is_certain {
                includers[edge.target].push(index);
            }
            includes[index].push(edge.target);
        }
        let sent = source.and_then(|source| source.outline.facts.labels_for(Use::Header).next());
        pending.extend(sent.map(|label| (index, label.encoding)));
    }
    let mut sent = vec![BTreeSet::new(); sources.len()];
    for next in [includers, includes] {
        let mut reached = vec![BTreeSet::new(); sources.len()];
        while let Some((index, encoding)) = pending.pop() {
            if reached[index].insert(encoding) {
                pending.extend(next[index].iter().map(|&other| (other, encoding)));
            }
        }
        let each = reached.iter().enumerate();
        pending.extend(
            each.flat_map(|(index, all)| all.iter().map(move |&encoding| (index, encoding))),
        );
        sent = reached;
    }
    sent
}

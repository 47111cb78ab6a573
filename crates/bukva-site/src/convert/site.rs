//! The first stage: judge every file, first on its own and then with what the others say.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Mutex;

use bukva::Encoding;

use super::entry::{Edge, Entry};
use super::judge::Evidence;
use super::source::Kept;
use super::vocabulary::Vocabulary;
use crate::htaccess::Server;
use crate::kind::Kind;
use crate::outline::{Link, Role};
use crate::tree::Tree;
use crate::{Error, Progress, link, parallel};

pub(super) struct Site {
    pub tree: Tree,
    pub server: Server,
    /// One for each file of the tree.
    pub slots: Vec<Slot>,
    /// What the user says.
    pub named: Option<Encoding>,
    /// The largest text file that has been read so far.
    largest: Mutex<Option<Largest>>,
}

struct Largest {
    index: usize,
    size: usize,
    kept: Kept,
}

pub(super) enum Slot {
    Text(Box<Entry>),
    /// Binary, or `.htaccess`, which has its own treatment.
    Other,
    /// Meant as text, but unreadable or full of binary bytes. It must be served as before.
    Opaque,
}

impl Site {
    pub fn read(
        tree: Tree,
        named: Option<Encoding>,
        progress: Progress,
        failures: &mut Vec<Error>,
    ) -> Self {
        let (server, largest) = (Server::read(&tree), Mutex::new(None));
        let mut site = Self { tree, server, slots: Vec::new(), named, largest };
        let mut keep = |result: Result<Slot, Error>| {
            result.unwrap_or_else(|error| {
                failures.push(error);
                Slot::Opaque
            })
        };
        let alone = parallel::map("reading", progress, &site.tree.files, |index, _| {
            site.examine(index, Evidence::default())
        });
        site.slots = alone.into_iter().map(&mut keep).collect();
        for (index, result) in site.examine_again(progress) {
            site.slots[index] = keep(result);
        }
        site.settle_ascii();
        if let Some(Largest { index, kept, .. }) =
            site.largest.get_mut().ok().and_then(Option::take)
            && let Some(entry) = site.entry_mut(index)
        {
            entry.source.kept = Some(kept);
        }
        site
    }

    /// Judges again, with what the others say, each file of which they say something new.
    fn examine_again(&self, progress: Progress) -> Vec<(usize, Result<Slot, Error>)> {
        let (inherited, nearby, unmasked) = (self.inherited(), self.nearby(), self.unmasked());
        let (mut open, mut words) = (Vec::new(), Vec::new());
        for (index, entry) in self.entries() {
            // Pages that hand it different legacy encodings say nothing.
            let mut legacy = inherited[index].iter().filter(|&&it| it != Encoding::UTF_8);
            let inherited = legacy.next().copied().filter(|_| legacy.next().is_none());
            let (nearby, unmasked) = (nearby[index], unmasked[index]);
            let rival = inherited.or(nearby.filter(|_| entry.is_legacy()));
            let is_news = |rival| entry.is_held() || rival != entry.source.reading.encoding;
            if entry.is_guess && rival.is_some_and(is_news) || unmasked.is_some() {
                open.push((index, Evidence { inherited, nearby, unmasked, ..Evidence::default() }));
                words.extend(entry.few_words.iter().filter_map(|word| Some((nearby?, &word[..]))));
            }
        }
        let vocabulary = Vocabulary::gather(self, words, progress);
        parallel::map("weighing", progress, &open, |_, &(index, evidence)| {
            (index, self.examine(index, Evidence { vocabulary: Some(&vocabulary), ..evidence }))
        })
    }

    pub fn entry(&self, index: usize) -> Option<&Entry> {
        match &self.slots[index] {
            Slot::Text(entry) => Some(entry),
            _ => None,
        }
    }

    pub fn entry_mut(&mut self, index: usize) -> Option<&mut Entry> {
        match &mut self.slots[index] {
            Slot::Text(entry) => Some(entry),
            _ => None,
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = (usize, &Entry)> {
        (0..self.slots.len()).filter_map(|index| Some((index, self.entry(index)?)))
    }

    fn examine(&self, index: usize, evidence: Evidence) -> Result<Slot, Error> {
        let file = &self.tree.files[index];
        let Some((kind, bytes)) = file.read_text(|kind| kind != Kind::Htaccess)? else {
            return Ok(Slot::Other);
        };
        let served = self.server.encoding_for(&file.relative, kind);
        let evidence = Evidence {
            named: self.named,
            is_named_alone: self.tree.is_one_file,
            served,
            ..evidence
        };
        let Some((mut entry, text)) = Entry::examine(&file.shown(), &bytes, kind, evidence) else {
            return Ok(Slot::Opaque);
        };
        self.follow_links(&mut entry, &text, &file.relative);
        let size = bytes.len();
        let kept = if let Cow::Owned(text) = text { Kept::Text(text) } else { Kept::Bytes(bytes) };
        self.keep_if_largest(Largest { index, size, kept });
        Ok(Slot::Text(Box::new(entry)))
    }

    fn follow_links(&self, entry: &mut Entry, text: &str, from: &Path) {
        let plain = std::mem::take(&mut entry.outline.plain_links);
        // They only show which files are near each other.
        let plain = plain.into_iter().take_while(|_| self.tree.files.len() > 1);
        for link in plain.map(|url| Link::bare(Role::Page, url)).chain(entry.outline.links.clone())
        {
            let (Link { role, has_integrity, .. }, charset) = (&link, link.named_encoding(text));
            match entry.outline.target(&link, text, from, &self.tree) {
                Some(target) => {
                    entry.links.push(Edge {
                        target,
                        role: *role,
                        charset,
                        has_integrity: *has_integrity,
                    });
                }
                None if matches!(role, Role::Asset | Role::Import) => {
                    let url = link.url(text);
                    let name = link::without_query(&url).rsplit('/').next();
                    entry.outside_names.extend(name.map(str::to_lowercase));
                }
                None => {}
            }
        }
        entry.links.sort_unstable();
        entry.links.dedup();
        entry.links.shrink_to_fit();
    }

    /// A file that is judged again replaces itself, as its text may be new.
    fn keep_if_largest(&self, new: Largest) {
        let mut largest = self.largest.lock().expect("no thread panics");
        if largest.as_ref().is_none_or(|old| old.index == new.index || old.size < new.size) {
            *largest = Some(new);
        }
    }

    /// An ASCII file that declares nothing still has forms and links, which use some encoding.
    fn settle_ascii(&mut self) {
        let (inherited, nearby, named) = (self.inherited(), self.nearby(), self.named);
        let has_utf8 = self.entries().any(|(_, entry)| entry.old == Some(Encoding::UTF_8));
        for index in 0..self.slots.len() {
            let Some(entry) =
                self.entry_mut(index).filter(|it| it.source.is_ascii && it.old.is_none())
            else {
                continue;
            };
            let inherited =
                inherited[index].iter().copied().min_by_key(|&it| (it == Encoding::UTF_8, it));
            let default = (entry.outline.opens_page && !has_utf8).then_some(Encoding::WINDOWS_1252);
            entry.old = inherited.or(nearby[index]).or(named.filter(|_| !has_utf8)).or(default);
        }
    }
}

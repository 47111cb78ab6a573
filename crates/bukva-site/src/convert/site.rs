//! The first stage: read every file, first on its own and then with what the others say.

use std::borrow::Cow;
use std::sync::Mutex;

use bukva::{Encoding, Status};

use super::Converter;
use super::clues::{Clue, Origin, Witnesses, winner};
use super::content::Kept;
use super::decide::Evidence;
use super::source::Source;
use super::vocabulary::Vocabulary;
use crate::htaccess::Server;
use crate::kind::Kind;
use crate::tree::Tree;
use crate::{Error, Progress, parallel};

pub(super) struct Site {
    pub tree: Tree,
    pub server: Server,
    /// One for each file of the tree.
    pub slots: Vec<Slot>,
    /// The encoding that each file's text is in; for ASCII, the one that it has been used in.
    old: Vec<Option<Encoding>>,
}

pub(super) enum Slot {
    Text(Box<Source>),
    /// Binary, or `.htaccess`, which has its own treatment.
    Other,
    /// Meant as text, but unreadable, packed or full of binary bytes. It must be served as before.
    Opaque,
}

impl Slot {
    fn source(&self) -> Option<&Source> {
        if let Self::Text(source) = self { Some(source) } else { None }
    }
}

impl Site {
    pub fn read(
        tree: Tree,
        converter: &Converter,
        progress: Progress,
        failures: &mut Vec<Error>,
    ) -> Self {
        let server = Server::read(&tree);
        let reader = Reader { tree: &tree, server: &server, converter, largest: Mutex::new(None) };
        let mut keep = |result: Result<Slot, Error>| {
            result.unwrap_or_else(|error| {
                failures.push(error);
                Slot::Opaque
            })
        };
        let alone = parallel::map("reading", progress, &tree.files, |index, _| {
            reader.read(index, Evidence::default())
        });
        let mut slots: Vec<_> = alone.into_iter().map(&mut keep).collect();
        for (index, result) in reader.read_again(&slots, progress) {
            slots[index] = keep(result);
        }
        if let Ok(Some(Largest { index, kept, .. })) = reader.largest.into_inner()
            && let Slot::Text(source) = &mut slots[index]
        {
            source.content.kept = Some(kept);
        }
        Self::new(tree, server, slots, converter.from)
    }

    /// A site of one document that is not a file.
    pub fn of_document(name: &str, bytes: &[u8], converter: &Converter) -> Self {
        let kind = Kind::of_unnamed(bytes);
        let tree = Tree::of_document(name, kind);
        let evidence = Evidence { overruling: converter.from, ..Evidence::default() };
        let slot = Source::read(&tree, 0, bytes, kind, evidence).map(|(mut source, text)| {
            source.content.kept = Some(Kept::Text(text.into_owned()));
            Slot::Text(Box::new(source))
        });
        Self::new(tree, Server::default(), vec![slot.unwrap_or(Slot::Other)], converter.from)
    }

    fn new(tree: Tree, server: Server, slots: Vec<Slot>, named: Option<Encoding>) -> Self {
        let sources: Vec<_> = slots.iter().map(Slot::source).collect();
        let has_utf8 =
            sources.iter().flatten().any(|source| source.known() == Some(Encoding::UTF_8));
        let witnesses = Witnesses::gather(&tree, sources);
        // An ASCII file that declares nothing still has forms and links, which use some encoding.
        let old = slots.iter().enumerate().map(|(index, slot)| {
            let source = slot.source()?;
            if !source.content.is_ascii || source.known().is_some() {
                return source.known();
            }
            let loaders = witnesses.loaders_of(index);
            let legacy = loaders.iter().filter(|clue| clue.encoding != Encoding::UTF_8);
            let default = source.outline.opens_page.then_some(Encoding::WINDOWS_1252);
            Clue::strongest(legacy)
                .or_else(|| Clue::strongest(loaders.iter()))
                .or_else(|| winner(&witnesses.neighbours_of(index)))
                .or(if has_utf8 { None } else { named.or(default) })
        });
        let old = old.collect();
        Self { tree, server, slots, old }
    }

    pub fn source(&self, index: usize) -> Option<&Source> {
        self.slots[index].source()
    }

    pub fn sources(&self) -> impl Iterator<Item = (usize, &Source)> {
        (0..self.slots.len()).filter_map(|index| Some((index, self.source(index)?)))
    }

    pub fn was_utf8(&self, index: usize) -> bool {
        self.old[index] == Some(Encoding::UTF_8)
    }

    /// The encoding that a file's forms, queries and outside scripts have been using, unless that is
    /// UTF-8 or one that browsers do not have.
    pub fn old_legacy(&self, index: usize) -> Option<Encoding> {
        self.old[index].filter(|&old| {
            old.status() == Status::Standard
                && ![Encoding::UTF_8, Encoding::REPLACEMENT].contains(&old)
        })
    }
}

struct Reader<'a> {
    tree: &'a Tree,
    server: &'a Server,
    converter: &'a Converter,
    /// The largest text file that has been read so far.
    largest: Mutex<Option<Largest>>,
}

struct Largest {
    index: usize,
    size: usize,
    kept: Kept,
}

impl Reader<'_> {
    fn read(&self, index: usize, mut evidence: Evidence) -> Result<Slot, Error> {
        let Self { tree, server, converter, .. } = self;
        let file = &tree.files[index];
        if Kind::packed_original(&file.relative).is_some() {
            return Ok(Slot::Opaque);
        }
        let Some((kind, bytes)) = file.read_any_text()? else { return Ok(Slot::Other) };
        let kind = server.kind_of(&file.relative, kind);
        let named = converter.settings.encoding_of(&tree.real_root, &file.relative);
        evidence.overruling = named.or(converter.from.filter(|_| tree.is_one_file));
        let served = server.meant_for(&file.relative, kind);
        evidence.clues.extend(served.map(|served| Clue::new(Origin::Server, served)));
        evidence.clues.extend(converter.from.map(|from| Clue::new(Origin::User, from)));
        let Some((source, text)) = Source::read(tree, index, &bytes, kind, evidence) else {
            return Ok(if file.kind == Kind::Binary { Slot::Other } else { Slot::Opaque });
        };
        // A font or a sound may be mostly letters, but has zeros too.
        let is_text = || source.decision.is_sure && (source.content.has_bom || !bytes.contains(&0));
        if file.kind == Kind::Binary && !is_text() {
            return Ok(Slot::Other);
        }
        let size = bytes.len();
        let kept = if let Cow::Owned(text) = text { Kept::Text(text) } else { Kept::Bytes(bytes) };
        // A file that is read again replaces itself, as its text may be new.
        let mut largest = self.largest.lock().expect("no thread panics");
        if largest.as_ref().is_none_or(|old| old.index == index || old.size < size) {
            *largest = Some(Largest { index, size, kept });
        }
        Ok(Slot::Text(Box::new(source)))
    }

    /// Reads again each file whose decision the others could change.
    fn read_again(&self, slots: &[Slot], progress: Progress) -> Vec<(usize, Result<Slot, Error>)> {
        let witnesses = Witnesses::gather(self.tree, slots.iter().map(Slot::source).collect());
        let (mut open, mut sure) = (Vec::new(), Vec::new());
        for (index, slot) in slots.iter().enumerate() {
            let Some(source) = slot.source().filter(|source| source.decision.is_open()) else {
                continue;
            };
            let evidence = witnesses.evidence_for(index);
            let is_utf8 = source.content.reading.is_utf8();
            let rivals = evidence.clues.iter().filter(|clue| {
                clue.encoding != Encoding::UTF_8 && (!is_utf8 || clue.origin.speaks_of_the_file())
            });
            let is_news = |rival| source.known() != Some(rival);
            let is_among_utf8 = !is_utf8 && Clue::of_utf8_neighbours(&evidence.clues).is_some();
            if evidence.is_label_discredited
                || is_among_utf8
                || Clue::strongest(rivals).is_some_and(is_news)
            {
                open.push((index, source, evidence));
            } else if let Some(encoding) = source.proved().filter(|_| source.content.is_legacy()) {
                sure.push((index, encoding));
            }
        }
        let words = open.iter().flat_map(|(_, source, _)| &source.few_words).map(Vec::as_slice);
        let vocabulary = Vocabulary::gather(self.tree, &sure, words.collect(), progress);
        parallel::map("weighing", progress, &open, |_, (index, source, evidence)| {
            let mut evidence = evidence.clone();
            evidence.clues.extend(vocabulary.clues_for(source));
            (*index, self.read(*index, evidence))
        })
    }
}

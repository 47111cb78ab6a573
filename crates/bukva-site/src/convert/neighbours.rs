//! What the other files of a site say of each file's encoding.

use std::collections::{BTreeMap, HashMap};

use bukva::Encoding;

use super::site::Site;
use crate::outline::Role;

type Votes = BTreeMap<Encoding, usize>;

impl Site {
    /// For each file, the encodings that it is read in by the files that load or include it, or
    /// that an include of its own declares for it.
    pub fn inherited(&self) -> Vec<Vec<Encoding>> {
        // `heirs` has the files that each hands its encoding to; `pending`, what is being handed.
        let mut heirs = vec![Vec::new(); self.slots.len()];
        let mut pending = Vec::new();
        for (index, entry) in self.entries() {
            for edge in entry.links.iter().filter(|it| it.role != Role::Page) {
                match edge.charset {
                    Some(charset) => pending.push((edge.target, charset)),
                    None => heirs[index].push(edge.target),
                }
                if edge.role == Role::Include
                    && self.entry(edge.target).is_some_and(|it| it.declares())
                {
                    heirs[edge.target].push(index);
                }
            }
        }
        for (index, entry) in self.entries() {
            pending.extend(heirs[index].iter().filter_map(|&heir| Some((heir, entry.old?))));
        }
        let mut inherited = vec![Vec::new(); self.slots.len()];
        while let Some((index, encoding)) = pending.pop() {
            if !inherited[index].contains(&encoding) {
                inherited[index].push(encoding);
                if self.entry(index).is_some_and(|it| it.old.is_none()) {
                    pending.extend(heirs[index].iter().map(|&heir| (heir, encoding)));
                }
            }
        }
        inherited
    }

    /// For each file, the commonest legacy encoding of the other pages that link to it, or else of
    /// the other files in the smallest folder around it that has any.
    pub fn nearby(&self) -> Vec<Option<Encoding>> {
        let mut by_link = vec![Votes::new(); self.slots.len()];
        let mut by_folder = HashMap::<_, Votes>::new();
        // Its own folder without the subfolders comes first, and then each folder with them.
        let folders = |index: usize| {
            let around = self.tree.files[index].relative.ancestors().skip(1);
            around.clone().take(1).map(|it| (it, false)).chain(around.map(|it| (it, true)))
        };
        let vote_of = |index| {
            self.entry(index)?.old.filter(|&it| it != Encoding::UTF_8 && it.is_ascii_compatible())
        };
        for (index, entry) in self.entries() {
            let Some(encoding) = vote_of(index) else { continue };
            for edge in entry.links.iter().filter(|edge| edge.target != index) {
                *by_link[edge.target].entry(edge.charset.unwrap_or(encoding)).or_default() += 1;
            }
            for folder in folders(index) {
                *by_folder.entry(folder).or_default().entry(encoding).or_default() += 1;
            }
        }
        // A file's own vote does not count for itself.
        let winner = |votes: &Votes, own: Option<Encoding>| {
            let others =
                votes.iter().map(|(&it, count)| (count - usize::from(own == Some(it)), it));
            others.filter(|it| it.0 > 0).max().map(|it| it.1)
        };
        let nearby = |index| {
            let mut neighbourhoods = folders(index).filter_map(|folder| by_folder.get(&folder));
            winner(&by_link[index], None)
                .or_else(|| neighbourhoods.find_map(|votes| winner(votes, vote_of(index))))
        };
        (0..self.slots.len()).map(nearby).collect()
    }

    /// For each file whose declaration stands, the encoding of most others in its folder that make
    /// the same one, if that is another. One template gives its false label to all of its pages, and
    /// those with few letters beyond ASCII cannot refute it alone.
    pub fn unmasked(&self) -> Vec<Option<Encoding>> {
        // A group is a folder and a declared encoding. Each member votes for what it is really in.
        let group_of = |index: usize| {
            let entry = self.entry(index).filter(|it| it.is_legacy() && it.declares())?;
            let declared =
                entry.refuted.or((!entry.is_guess).then_some(entry.source.reading.encoding))?;
            Some((
                (self.tree.files[index].relative.parent(), declared),
                entry.source.reading.encoding,
            ))
        };
        let mut groups = HashMap::<_, Votes>::new();
        for (group, found) in (0..self.slots.len()).filter_map(group_of) {
            *groups.entry(group).or_default().entry(found).or_default() += 1;
        }
        let unmasked = |index| {
            let (group, found) =
                group_of(index).filter(|((_, declared), found)| declared == found)?;
            let (&truth, &count) = groups[&group].iter().max_by_key(|(_, count)| **count)?;
            (count > groups[&group][&found]).then_some(truth)
        };
        (0..self.slots.len()).map(unmasked).collect()
    }
}

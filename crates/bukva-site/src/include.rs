//! From the path in an `include`, which code partly computes, to the files that it may mean.

use std::path::Path;

use foldhash::HashMap;

use crate::tree::Tree;

/// A tree's files by their names, and by the names of the folders above them, in lower case.
#[derive(Default)]
pub(crate) struct Names {
    paths: Vec<String>,
    files: HashMap<String, Vec<usize>>,
    folders: HashMap<String, Vec<usize>>,
}

impl Names {
    pub fn of(tree: &Tree) -> Self {
        let mut names = Self::default();
        for (index, file) in tree.files.iter().enumerate() {
            let path = key(&file.relative);
            let mut segments = path.rsplit('/');
            let add = |map: &mut HashMap<_, Vec<_>>, name: &str| {
                map.entry(name.to_owned()).or_default().push(index);
            };
            add(&mut names.files, segments.next().unwrap_or_default());
            segments.for_each(|folder| add(&mut names.folders, folder));
            names.paths.push(path);
        }
        names
    }

    /// The files whose paths end as `pattern` does, in which `*` stands for anything. Of several
    /// that fit, those nearest to the file at `from` are meant.
    pub fn matching(&self, pattern: &str, from: &Path) -> Vec<usize> {
        let (pattern, from) = (pattern.to_lowercase().replace('\\', "/"), key(from));
        let mut ending =
            pattern.rsplit("../").next().unwrap_or_default().trim_start_matches(['*', '/']);
        while let Some(rest) = ending.strip_prefix("./") {
            ending = rest.trim_start_matches(['*', '/']);
        }
        let (folders, name) = ending.rsplit_once('/').unwrap_or(("", ending));
        let own_folder = from.rsplit_once('/').map_or("", |(folder, _)| folder);
        let is_spelt = |segment: &&str| !segment.contains('*') && !segment.is_empty();
        let listed = match folders.rsplit('/').find(is_spelt) {
            _ if !name.contains('.') => None,
            _ if is_spelt(&name) && !name.starts_with('.') => self.files.get(name),
            Some(folder) => self.folders.get(folder),
            // With only an extension to go by, it is one of the files beside the page.
            None => self.folders.get(own_folder.rsplit('/').next().unwrap_or_default()),
        };
        let is_beside =
            |path: &str| path.rsplit_once('/').is_some_and(|(folder, _)| folder == own_folder);
        let fits = |&index: &usize| match &self.paths[index] {
            path if ending.starts_with('.') => path.ends_with(ending) && is_beside(path),
            path => ends_as(path, ending),
        };
        let mut found: Vec<_> = listed.into_iter().flatten().copied().filter(fits).collect();
        let nearness = |&index: &usize| {
            let shared = self.paths[index].split('/').zip(from.split('/'));
            shared.take_while(|(one, other)| one == other).count()
        };
        found.retain(|&index| self.paths[index] != from);
        if !ending.contains('*') {
            let nearest = found.iter().map(nearness).max();
            found.retain(|index| Some(nearness(index)) == nearest);
        }
        found
    }
}

/// A path from the root, with a slash before each segment.
fn key(relative: &Path) -> String {
    relative.iter().map(|name| format!("/{}", name.to_string_lossy().to_lowercase())).collect()
}

/// Whether the last segments of `path` match `pattern`.
fn ends_as(path: &str, pattern: &str) -> bool {
    let mut pieces = pattern.rsplit('*');
    let mut rest = path.strip_suffix(pieces.next().unwrap_or_default());
    for piece in pieces {
        rest = rest.and_then(|rest| Some(&rest[..rest.rfind(piece)?]));
    }
    rest.is_some_and(|rest| rest.ends_with('/'))
}

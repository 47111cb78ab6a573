//! What Apache's `.htaccess` files make it say in Content-Type.

mod directive;
mod syntax;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use bukva::Encoding;
pub(crate) use directive::Directive;
use directive::{Name, Scope};
pub(crate) use syntax::{ascii_view, lines};

use crate::file;
use crate::kind::Kind;
use crate::tree::Tree;

pub(crate) const FILE_NAME: &str = ".htaccess";

/// The `.htaccess` files of a site and of the folders above it, by their absolute folders.
pub(crate) struct Server {
    root: PathBuf,
    pub files: HashMap<PathBuf, Htaccess>,
}

pub(crate) struct Htaccess {
    pub bytes: Vec<u8>,
    pub directives: Vec<Directive>,
    /// The indices of the directives that are for one name, and under `None` those of the rest.
    /// `convert` may add a section for each of thousands of files.
    by_file_name: HashMap<Option<String>, Vec<usize>>,
}

impl Server {
    /// Reads the files that bear on `tree`. One that is unreadable is taken to be empty.
    pub fn read(tree: &Tree) -> Self {
        let inside = tree.files.iter().map(|file| &file.relative).chain(&tree.symlinks);
        let inside = inside.filter(|it| it.ends_with(FILE_NAME)).map(|it| tree.real_root.join(it));
        let above = tree.real_root.ancestors().skip(usize::from(!tree.is_one_file));
        let paths = inside.chain(above.map(|folder| folder.join(FILE_NAME)));
        let files = paths.filter(|path| path.is_file()).filter_map(|path| {
            let (bytes, folder) = (file::read(&path).ok()?, path.parent()?);
            Some((folder.to_owned(), Htaccess::parse(bytes, folder)))
        });
        Self { root: tree.real_root.clone(), files: files.collect() }
    }

    /// The directive that decides the charset of the file at `relative`.
    pub fn directive_for(&self, relative: &Path, kind: Kind) -> Option<&Directive> {
        if self.files.is_empty() {
            return None;
        }
        let name = relative.file_name()?.to_string_lossy();
        let directives = self.in_merging_order(relative, &name);
        let last = |name| directives.iter().copied().rfind(|it| it.name == name);
        let mapping = |extension: &str, add, remove| {
            let maps = |it: &&Directive| [add, remove].contains(&it.name) && it.lists(extension);
            directives.iter().copied().rfind(maps).filter(|it| it.name == add)
        };
        // Every extension of a name counts, and the last one that has a meaning wins.
        let extensions = || name.split_once('.').into_iter().flat_map(|it| it.1.rsplit('.'));
        let is_php = extensions().any(|it| it.starts_with("php") || it == "phtml");

        let forced = last(Name::Header)
            .or(last(Name::PhpValue).filter(|it| is_php && it.has_charset()))
            .or(last(Name::ForceType).filter(|it| it.media_type != "none"));
        let charset =
            extensions().find_map(|it| mapping(it, Name::AddCharset, Name::RemoveCharset));
        let media_type = extensions().find_map(|extension| {
            let added = mapping(extension, Name::AddType, Name::RemoveType);
            (added.is_some() || Kind::of_extension(extension) != Kind::Unknown).then_some(added)
        });
        let takes_default = match forced.or(charset).or(media_type.flatten()) {
            Some(directive) if directive.has_charset() => return Some(directive),
            Some(directive) => matches!(&*directive.media_type, "text/html" | "text/plain"),
            None => !matches!(kind, Kind::Css | Kind::Script | Kind::Xml),
        };
        last(Name::AddDefaultCharset).filter(|_| takes_default)
    }

    /// The encoding that the server's settings mean to name for the file at `relative`.
    pub fn encoding_for(&self, relative: &Path, kind: Kind) -> Option<Encoding> {
        self.directive_for(relative, kind)?.encoding
    }

    /// The directives whose scope has the file. Apache merges folders from the top down, and then
    /// their `<Files>` sections; within each, what is removed stays removed.
    fn in_merging_order(&self, relative: &Path, name: &str) -> Vec<&Directive> {
        let path = self.root.join(relative);
        let files = path.ancestors().filter_map(|folder| self.files.get(folder));
        let mut directives: Vec<_> = files.flat_map(|file| file.directives_for(name)).collect();
        directives.sort_by_key(|it| {
            let is_section = !matches!(it.scope, Scope::Everything);
            let removes = matches!(it.name, Name::RemoveCharset | Name::RemoveType);
            (is_section, it.folder.as_os_str().len(), removes, it.line.start)
        });
        directives
    }
}

impl Htaccess {
    fn parse(bytes: Vec<u8>, folder: &Path) -> Self {
        let (directives, mut by_file_name) = (directive::parse(&bytes, folder), HashMap::new());
        for (index, directive) in directives.iter().enumerate() {
            let name = if let Scope::Name(name) = &directive.scope { Some(name) } else { None };
            by_file_name.entry(name.cloned()).or_insert_with(Vec::new).push(index);
        }
        Self { bytes, directives, by_file_name }
    }

    fn directives_for(&self, name: &str) -> impl Iterator<Item = &Directive> {
        let lists = [None, Some(name.to_owned())].map(|key| self.by_file_name.get(&key));
        let listed = lists.into_iter().flatten().flatten().map(|&index| &self.directives[index]);
        listed.filter(|it| it.scope.has(name))
    }
}

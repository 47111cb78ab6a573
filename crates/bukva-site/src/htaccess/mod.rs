//! What Apache's `.htaccess` files make it say in Content-Type.

mod directive;
mod php;
mod syntax;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use bukva::Encoding;
pub(crate) use directive::Directive;
use directive::{Name, Scope};
pub(crate) use syntax::{ascii_view, lines};

use crate::file;
use crate::kind::Kind;
use crate::outline::meant_by;
use crate::tree::Tree;

pub(crate) const FILE_NAME: &str = ".htaccess";

/// The `.htaccess` files of a site and of the folders above it, by their absolute folders.
#[derive(Default)]
pub(crate) struct Server {
    root: PathBuf,
    pub files: HashMap<PathBuf, Htaccess>,
    /// The folders whose `.htaccess` could not be read.
    pub unreadable: Vec<PathBuf>,
    /// The `default_charset` of each folder that has one in a file of PHP's own.
    php_charsets: HashMap<PathBuf, String>,
}

pub(crate) struct Htaccess {
    pub bytes: Vec<u8>,
    pub directives: Vec<Directive>,
    /// The indices of the directives that are for one name, and under `None` those of the rest.
    /// `convert` may add a section for each of thousands of files.
    by_file_name: HashMap<Option<String>, Vec<usize>>,
}

impl Server {
    /// Reads the files that bear on `tree`.
    pub fn read(tree: &Tree) -> Self {
        let named = |name: &'static str| {
            let inside = tree.files.iter().map(|file| &file.relative).chain(&tree.symlinks);
            let inside = inside.filter(move |path| path.ends_with(name));
            let above = tree.real_root.ancestors().skip(usize::from(!tree.is_one_file));
            let paths = inside.map(|path| tree.real_root.join(path));
            let paths = paths.chain(above.map(move |folder| folder.join(name)));
            let files = paths.filter(|path| path.is_file());
            files.filter_map(|path| Some((path.parent()?.to_owned(), file::read(&path))))
        };
        let mut server = Self { root: tree.real_root.clone(), ..Self::default() };
        for (folder, bytes) in named(FILE_NAME) {
            match bytes {
                Ok(bytes) => {
                    drop(server.files.insert(folder.clone(), Htaccess::parse(bytes, &folder)))
                }
                Err(_) => server.unreadable.push(folder),
            }
        }
        for (folder, bytes) in php::FILE_NAMES.into_iter().rev().flat_map(named) {
            let charset = bytes.ok().and_then(|bytes| php::default_charset(&bytes));
            server.php_charsets.extend(charset.map(|charset| (folder, charset)));
        }
        server
    }

    /// The directive that decides the charset of the file at `relative`.
    pub fn directive_for(&self, relative: &Path, kind: Kind) -> Option<&Directive> {
        if self.files.is_empty() {
            return None;
        }
        let name = relative.file_name()?.to_string_lossy();
        let directives = self.in_merging_order(relative, &name);
        let last = |name| directives.iter().copied().rfind(|directive| directive.name == name);
        let mapping = |extension: &str, add, remove| {
            let maps = |directive: &&Directive| {
                [add, remove].contains(&directive.name) && directive.lists(extension)
            };
            directives.iter().copied().rfind(maps).filter(|directive| directive.name == add)
        };
        // Every extension of a name counts, and the last one that has a meaning wins.
        let extensions = || name.split_once('.').into_iter().flat_map(|parts| parts.1.rsplit('.'));
        let is_php = self.runs_php(relative);

        let forced = last(Name::Header)
            .or(last(Name::PhpValue).filter(|directive| is_php && directive.encoding.is_some()))
            .or(last(Name::ForceType).filter(|directive| directive.media_type != "none"));
        let charset = extensions()
            .find_map(|extension| mapping(extension, Name::AddCharset, Name::RemoveCharset));
        let media_type = extensions().find_map(|extension| {
            let added = mapping(extension, Name::AddType, Name::RemoveType);
            (added.is_some()
                || Kind::of_name(&Path::new("a").with_extension(extension)) != Kind::Unknown)
                .then_some(added)
        });
        let takes_default = match forced.or(charset).or(media_type.flatten()) {
            Some(directive) if directive.has_charset() => return Some(directive),
            Some(directive) => matches!(&*directive.media_type, "text/html" | "text/plain"),
            None => !matches!(kind, Kind::Css | Kind::Script | Kind::Xml),
        };
        last(Name::AddDefaultCharset).filter(|_| takes_default)
    }

    /// The encoding that the server's settings mean to name for the file at `relative`.
    pub fn meant_for(&self, relative: &Path, kind: Kind) -> Option<Encoding> {
        let php = self.runs_php(relative).then(|| meant_by(self.php_charset(relative)?));
        php.flatten().or_else(|| self.directive_for(relative, kind)?.encoding)
    }

    /// The directives whose scope has the file. Apache merges folders from the top down, and then
    /// their `<Files>` sections; within each, what is removed stays removed.
    fn in_merging_order(&self, relative: &Path, name: &str) -> Vec<&Directive> {
        let path = self.root.join(relative);
        let files = path.ancestors().filter_map(|folder| self.files.get(folder));
        let mut directives: Vec<_> = files.flat_map(|file| file.directives_for(name)).collect();
        directives.sort_by_key(|directive| {
            let is_section = !matches!(directive.scope, Scope::Everything);
            let removes = matches!(directive.name, Name::RemoveCharset | Name::RemoveType);
            (is_section, directive.folder.as_os_str().len(), removes, directive.line.start)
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
        listed.filter(|directive| directive.scope.has(name))
    }
}

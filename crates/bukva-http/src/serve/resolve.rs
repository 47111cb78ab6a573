//! From a request's path to a file that may be sent.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex};

use bukva::Kind;
use percent_encoding::percent_decode_str;
use tokio::task::spawn_blocking;

use super::file::{Opened, Version};
use super::published::{Access, access, is_hidden, media_type};
use super::secrets::holds_secrets;

/// How many large files' searches for secrets are remembered.
const MAX_SEARCHES: usize = 4096;

/// What a folder's own URL serves, best first.
const INDEXES: [&str; 12] = [
    "index.html",
    "index.htm",
    "index.xhtml",
    "index.shtml",
    "Index.html",
    "Index.htm",
    "INDEX.HTML",
    "INDEX.HTM",
    "default.html",
    "default.htm",
    "Default.htm",
    "index.php",
];

/// The folder that is served, and what in it may be.
#[derive(Clone, Debug)]
pub(super) struct Root {
    /// With every link resolved.
    pub path: PathBuf,
    pub allow_source: bool,
    /// Whether each large file held a secret when it was last read through.
    pub searches: Arc<Mutex<HashMap<PathBuf, (Version, bool)>>>,
}

/// What a path leads to.
pub(super) enum Target {
    File {
        file: Opened,
        media_type: &'static str,
    },
    /// A folder, asked for without its final slash.
    Folder,
    /// A file that only `allow_source` would send.
    Withheld,
    /// A file that cannot be read just now, as when the process is out of descriptors.
    Unavailable,
}

impl Root {
    /// Looks `url_path` up on the disk. `None` is for what is absent, or is never sent.
    pub async fn resolve(&self, url_path: &str) -> Option<Target> {
        let name = relative_path(url_path)?;
        let has_slash = url_path.ends_with('/');
        if !has_slash && let Some(target) = self.file(&name).await {
            return Some(target);
        }
        if !self.path.join(&name).is_dir() {
            return None;
        }
        for index in INDEXES {
            match self.file(&name.join(index)).await {
                Some(Target::File { .. }) if !has_slash => return Some(Target::Folder),
                Some(target) => return Some(target),
                None => {}
            }
        }
        None
    }

    async fn file(&self, name: &Path) -> Option<Target> {
        let path = self.path.join(name).canonicalize().ok()?;
        // Both names must pass, or a link would lend a private file a public name.
        let names = [name, path.strip_prefix(&self.path).ok()?];
        let is_hidden = names.into_iter().flatten().any(|part| is_hidden(&part.to_string_lossy()));
        // Opening a named pipe or a device could block for ever.
        if is_hidden || !path.is_file() {
            return None;
        }
        let access = access(names[0]).max(access(names[1]));
        if access == Access::Withheld && !self.allow_source {
            return Some(Target::Withheld);
        }
        match self.open(path, media_type(name), access).await {
            Ok(target) => Some(target),
            Err(error) => match error.kind() {
                io::ErrorKind::NotFound | io::ErrorKind::PermissionDenied => None,
                _ => Some(Target::Unavailable),
            },
        }
    }

    async fn open(
        &self,
        path: PathBuf,
        media_type: &'static str,
        access: Access,
    ) -> io::Result<Target> {
        let file = Opened::new(&path)?;
        let is_page =
            access == Access::PublishedIfHtml && Kind::of_content(&file.start) == Some(Kind::Html);
        let media_type = if is_page { "text/html" } else { media_type };
        if self.allow_source {
            return Ok(Target::File { file, media_type });
        } else if access == Access::PublishedIfHtml && !is_page {
            return Ok(Target::Withheld);
        }
        let (file, has_secrets) = self.search(path, file).await?;
        Ok(if has_secrets { Target::Withheld } else { Target::File { file, media_type } })
    }

    /// Gives the file back, with whether it holds code or a key.
    async fn search(&self, path: PathBuf, mut file: Opened) -> io::Result<(Opened, bool)> {
        let media_type = media_type(&path);
        if file.is_whole() {
            return holds_secrets(&mut file, media_type).map(|found| (file, found));
        }
        let searches = || self.searches.lock().expect("nothing panics with the lock");
        if let Some(&(version, found)) = searches().get(&path)
            && version == file.version
        {
            return Ok((file, found));
        }
        // Reading it through may take long enough to hold up other clients.
        let search = move || holds_secrets(&mut file, media_type).map(|found| (file, found));
        let (file, found) = spawn_blocking(search).await??;
        let mut searches = searches();
        if searches.len() == MAX_SEARCHES {
            searches.clear();
        }
        searches.insert(path, (file.version, found));
        Ok((file, found))
    }
}

/// The URL's path as one below the root, unless it tries to leave it.
fn relative_path(url_path: &str) -> Option<PathBuf> {
    let decoded = os_string(percent_decode_str(url_path.trim_start_matches('/')).collect())?;
    let components = Path::new(&decoded).components().filter(|part| *part != Component::CurDir);
    components.map(|part| matches!(part, Component::Normal(_)).then_some(part)).collect()
}

/// An old site's file names are often in its old encoding, and its links spell those bytes.
#[cfg(unix)]
fn os_string(bytes: Vec<u8>) -> Option<OsString> {
    Some(std::os::unix::ffi::OsStringExt::from_vec(bytes))
}

/// A colon would name a drive, or another stream of a file.
#[cfg(not(unix))]
fn os_string(bytes: Vec<u8>) -> Option<OsString> {
    String::from_utf8(bytes).ok().filter(|path| !path.contains(':')).map(OsString::from)
}

//! Reading one file of a site, within the limit on size.

use std::borrow::Cow;
use std::fs;
use std::hash::BuildHasher;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use crate::error::At;
use crate::kind::Kind;
use crate::{Error, parallel};

/// The largest text file that is read, as each core holds one file's bytes and text.
const SIZE_LIMIT: u64 = 256 << 20;

/// A regular file of a site.
pub(crate) struct File {
    /// The path to open and to show.
    pub path: PathBuf,
    /// The path from the site's root.
    pub relative: PathBuf,
    /// The kind that its name suggests.
    pub kind: Kind,
}

impl File {
    /// The file's kind and bytes, unless it is binary or of a kind that is not wanted.
    pub fn read_text(
        &self,
        is_wanted: impl Fn(Kind) -> bool,
    ) -> Result<Option<(Kind, Vec<u8>)>, Error> {
        let is_skipped = |kind| kind == Kind::Binary || kind != Kind::Unknown && !is_wanted(kind);
        if is_skipped(self.kind) {
            return Ok(None);
        }
        let path = &self.path;
        let file = fs::File::open(path).at(path)?;
        let (mut kind, mut start) = (self.kind, Vec::new());
        if kind == Kind::Unknown {
            (&file).take(Kind::SAMPLE as u64).read_to_end(&mut start).at(path)?;
            kind = Kind::of_content(&start);
        }
        if is_skipped(kind) {
            return Ok(None);
        }
        Ok(Some((kind, read_rest(path, &file, start).at(path)?)))
    }

    /// The same for text of any kind, even under a name such as `zip.db`. `.htaccess` is passed over.
    pub fn read_any_text(&self) -> Result<Option<(Kind, Vec<u8>)>, Error> {
        if self.kind != Kind::Binary {
            return self.read_text(|kind| kind != Kind::Htaccess);
        }
        let unnamed =
            Self { path: self.path.clone(), relative: PathBuf::new(), kind: Kind::Unknown };
        // It is most likely what its name says, so a failure to read it is no loss here.
        Ok(unnamed.read_text(|_| true).ok().flatten().map(|(_, bytes)| (Kind::OtherText, bytes)))
    }

    /// The path as reports show it.
    pub fn shown(&self) -> String {
        shown(&self.path)
    }
}

/// Reads all of a document that is not a file, within the limit on size that files have.
pub fn read_document(source: impl Read) -> io::Result<Vec<u8>> {
    append(source, Vec::new())
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>, Error> {
    fs::File::open(path).and_then(|file| read_rest(path, &file, Vec::new())).at(path)
}

/// The bytes of a file of any size, or `None` if there is no such file.
pub(crate) fn read_if_there(path: &Path) -> Result<Option<Vec<u8>>, Error> {
    match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        result => result.map(Some).at(path),
    }
}

/// Reads a file again, which must still have the bytes that gave `expected`.
pub(crate) fn read_unchanged(path: &Path, expected: Fingerprint) -> Result<Vec<u8>, Error> {
    let bytes = read(path)?;
    if Fingerprint::of(&bytes) != expected {
        return Err(Error::Changed(path.to_owned()));
    }
    Ok(bytes)
}

/// The text of the file at `path`, going by its own bytes alone.
pub(crate) fn decode<'a>(path: &Path, kind: Kind, bytes: &'a [u8]) -> Result<Cow<'a, str>, Error> {
    let document = kind.sniffer(None).decode(bytes);
    Ok(document.map_err(|error| Error::refused(path, error.to_string()))?.text)
}

/// `bytes` is what has been read of the file so far.
fn read_rest(path: &Path, mut file: &fs::File, mut bytes: Vec<u8>) -> io::Result<Vec<u8>> {
    let size = file.metadata()?.len();
    check_size(size)?;
    if size < parallel::LARGE as u64 {
        bytes.reserve(size as usize);
        return append(file, bytes);
    }
    // Most of the time goes on page faults, so two cores read half each.
    let (mut bytes, mut again) = (vec![0; size as usize], fs::File::open(path)?);
    let (front, back) = bytes.split_at_mut(size as usize / 2);
    again.seek(SeekFrom::Start(size / 2))?;
    file.rewind()?;
    let (front, back) =
        parallel::join(size as usize, || file.read_exact(front), || again.read_exact(back));
    // It may have grown meanwhile.
    front.and(back).and_then(|()| append(again, bytes))
}

fn append(source: impl Read, mut bytes: Vec<u8>) -> io::Result<Vec<u8>> {
    source.take(SIZE_LIMIT + 1).read_to_end(&mut bytes)?;
    check_size(bytes.len() as u64).map(|()| bytes)
}

fn check_size(size: u64) -> io::Result<()> {
    let refusal = || format!("over the limit of {} MiB for a text file", SIZE_LIMIT >> 20);
    if size > SIZE_LIMIT { Err(io::Error::other(refusal())) } else { Ok(()) }
}

/// Tells, within one run, whether a file still has the bytes that were read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Fingerprint(u64);

impl Fingerprint {
    pub fn of(bytes: &[u8]) -> Self {
        Self(foldhash::quality::FixedState::default().hash_one(bytes))
    }
}

/// A path as reports show it: without a leading `./`, and with `\xNN` for bytes that are not UTF-8.
/// Its separator is `/` everywhere, as code hosts want it.
pub(crate) fn shown(path: &Path) -> String {
    let bytes = path.strip_prefix(".").unwrap_or(path).as_os_str().as_encoded_bytes();
    let chunks = bytes.utf8_chunks();
    let text = chunks.map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii()));
    let text = String::from_iter(text);
    if cfg!(windows) { display_path(text.as_ref()).replace('\\', "/") } else { text }
}

/// A path for a message. On Windows it loses the `\\?\` that resolving it has put in front.
pub fn display_path(path: &Path) -> String {
    let text = path.display().to_string();
    match text.strip_prefix(r"\\?\").filter(|_| cfg!(windows)) {
        Some(rest) => rest.strip_prefix("UNC").map_or(rest.into(), |share| format!(r"\{share}")),
        None => text,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[cfg(windows)]
    #[test]
    fn a_resolved_path_is_shown_as_users_write_it() {
        assert_eq!(shown(r"\\?\C:\site\a.html".as_ref()), "C:/site/a.html");
        assert_eq!(shown(r"\\?\UNC\host\share\a.html".as_ref()), "//host/share/a.html");
    }

    #[test]
    fn a_file_is_read_whole_on_both_sides_of_the_split() {
        let folder = tempfile::tempdir().unwrap();
        let file =
            File { path: folder.path().join("a"), relative: "a".into(), kind: Kind::Unknown };
        for size in [parallel::LARGE - 1, parallel::LARGE + 1] {
            let bytes: Vec<_> = (b'a'..=b'w').cycle().take(size).collect();
            fs::write(&file.path, &bytes).unwrap();
            assert!(file.read_text(|_| true).unwrap() == Some((Kind::OtherText, bytes)));
        }
    }
}

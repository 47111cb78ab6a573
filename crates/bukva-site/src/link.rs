//! From a URL in one file to another file of the site.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

/// The scheme that `url` starts with.
pub(crate) fn scheme(url: &str) -> Option<&str> {
    let end = url.find(|next: char| !next.is_ascii_alphanumeric() && !"+-.".contains(next))?;
    (end > 0 && url[end..].starts_with(':')).then(|| &url[..end])
}

/// Whether `url` names a scheme or a host.
pub(crate) fn is_absolute(url: &str) -> bool {
    url.starts_with("//") || scheme(url).is_some()
}

/// Whether a browser fetches `url` over the web, as opposed to `mailto:`, `data:` and the like.
pub(crate) fn is_fetched(url: &str) -> bool {
    let is_web =
        |scheme: &str| ["http", "https", "ftp"].iter().any(|web| scheme.eq_ignore_ascii_case(web));
    scheme(url.trim_ascii()).is_none_or(is_web)
}

/// The part of `url` before any query or fragment.
pub(crate) fn without_query(url: &str) -> &str {
    url.trim_ascii().split(['?', '#']).next().unwrap_or_default()
}

/// The last segment of the path of `url`.
pub(crate) fn file_name_in(url: &str) -> &str {
    without_query(url).rsplit('/').next().unwrap_or_default()
}

/// The path from the site's root that `url` names in the file at `from`, unless it names another
/// host or leaves the root. Character references must already be expanded.
pub(crate) fn resolve(from: &Path, url: &str) -> Option<PathBuf> {
    let url = without_query(url);
    if url.is_empty() || is_absolute(url) {
        return None;
    }
    let mut path = if url.starts_with('/') { PathBuf::new() } else { from.parent()?.to_owned() };
    let segments: Vec<u8> = percent_decode_str(url).collect();
    for segment in segments.split(|byte| matches!(byte, b'/' | b'\\')) {
        match segment {
            b"" | b"." => {}
            b".." => path.pop().then_some(())?,
            name => path.push(file_name(name)?),
        }
    }
    Some(path)
}

#[cfg(unix)]
fn file_name(bytes: &[u8]) -> Option<&OsStr> {
    Some(std::os::unix::ffi::OsStrExt::from_bytes(bytes))
}

#[cfg(not(unix))]
fn file_name(bytes: &[u8]) -> Option<&OsStr> {
    str::from_utf8(bytes).ok().filter(|name| !name.contains(':')).map(OsStr::new)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn urls_resolve_inside_the_root_or_not_at_all() {
        for (url, expected) in [
            (" a.js?v=1 ", Some("news/a.js")),
            ("../css/a%20b.css#x", Some("css/a b.css")),
            ("/js\\a.js", Some("js/a.js")),
            ("../../a.js", None),
            ("%2e%2e/%2e%2e/a.js", None),
            ("//example.org/a.js", None),
            ("HTTP://example.org/a.js", None),
            ("#top", None),
        ] {
            let resolved = resolve(Path::new("news/index.html"), url);
            assert_eq!(resolved.as_deref(), expected.map(Path::new), "{url}");
        }
    }
}

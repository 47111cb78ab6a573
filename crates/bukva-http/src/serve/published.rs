//! The kinds of file that sites publish, by name. All others are withheld.

use std::path::Path;

/// Pages, and what they show or link to.
const CONTENT: &str = "htm html shtm shtml xht xhtml wml css js mjs wasm swf class webmanifest \
    rss atom rdf opml xsl xslt dtd apng avif bmp cur gif ico jpe jpeg jpg jxl png svg tif tiff \
    webp eot otf ttf woff woff2 aac au flac m3u m3u8 m4a mid midi mp3 oga ogg opus ra ram wav wma \
    3gp avi flv m4s m4v mkv mov mp4 mpeg mpg ogv rm webm wmv srt vtt chm djvu doc docx epub fb2 \
    odp odt pdf pps ppt pptx ps rtf ics vcf apk dmg exe msi";

/// Sites publish these too, but they are also how private data is saved. Archives other than ZIP
/// are not here, as nothing tells a release from a copy of the site with its passwords.
const DATA: &str = "txt text md csv tsv json geojson xml ods xls xlsx bin iso jar zip";

/// Words in the path of a data file that give it away, as in `backup/users.csv` or `db.sql.txt`.
const PRIVATE_WORDS: &str =
    "backup bak credential dump htpasswd log passwd password php secret sql";

/// Folders that servers never sent, whatever was in them.
const SERVER_FOLDERS: &str = "_vti_cnf _vti_pvt app_data cgi-bin web-inf";

/// What Apache's MultiViews puts after a page's name, as in `index.html.pl`.
const LANGUAGES: &str = "ar be bg ca cs cz da de dk el en eo es et fi fr he hr hu it ja ko lt lv \
    nl nn no pl po pt pt-br ro ru sk sl sr sv th tr uk zh zh-cn zh-tw";

/// The files with no extension that are meant to be read.
const NOTICES: &str = "authors changelog changes copying faq install license news readme";

/// What a mirror keeps under these extensions is the page that the program wrote.
const PROGRAMS: &str = "asp aspx cfm cgi jsp php php3 phtml";

/// What a name says of a file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Access {
    Published,
    /// It has no extension, as the pages of a mirror often have not.
    PublishedIfHtml,
    Withheld,
}

/// Judges a path below the site's root.
pub(super) fn access(path: &Path) -> Access {
    let lower = path.to_string_lossy().to_ascii_lowercase();
    let mut parts = lower.split(std::path::is_separator);
    let name = without_query(parts.next_back().unwrap_or_default());
    let mut words = lower.split(|character: char| !character.is_ascii_alphabetic());
    let mut is_private = || {
        lower.contains("backup") || words.any(|word| has(PRIVATE_WORDS, word.trim_end_matches('s')))
    };
    if parts.any(|folder| has(SERVER_FOLDERS, folder)) {
        return Access::Withheld;
    }
    // Sitemaps are the one compressed text that visitors ask for by name.
    let name = if name.ends_with(".xml.gz") { name.trim_end_matches(".gz") } else { name };
    match name.rsplit_once('.') {
        Some((_, extension)) if has(CONTENT, extension) || is_translation(name) => {
            Access::Published
        }
        _ if is_private() => Access::Withheld,
        Some((_, extension)) if has(DATA, extension) => Access::Published,
        _ if has(NOTICES, name) || path.starts_with(".well-known") => Access::Published,
        None => Access::PublishedIfHtml,
        Some(_) => Access::Withheld,
    }
}

/// Whether a file or folder is hidden, which it is from everyone.
pub(super) fn is_hidden(name: &str) -> bool {
    name.starts_with('.') && name != ".well-known"
}

/// Whether an archive that holds a file of this name has a server's code, data or keys in it.
pub(super) fn is_server_file(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let extension = name.rsplit(['.', '/']).next().unwrap_or_default();
    has(PROGRAMS, extension) || has("env htpasswd id_ed25519 id_rsa p12 pem pfx sql", extension)
}

/// The Content-Type to send a file with.
pub(super) fn media_type(path: &Path) -> &'static str {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let name = without_query(&name);
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    if has(PROGRAMS, extension) || is_translation(name) {
        return "text/html";
    }
    mime_guess::from_ext(extension).first_raw().unwrap_or("application/octet-stream")
}

/// wget saves `style.css?v=2` under that name, and `a.php?b=1` as `a.php?b=1.html` if asked to.
fn without_query(name: &str) -> &str {
    let is_saved_page = name.ends_with(".html") || name.ends_with(".css");
    if is_saved_page { name } else { name.split('?').next().unwrap_or(name) }
}

fn is_translation(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(page, language)| {
        (page.ends_with(".html") || page.ends_with(".htm")) && has(LANGUAGES, language)
    })
}

fn has(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

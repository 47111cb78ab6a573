//! The names that give a file away as not meant for visitors.

/// Extensions of what a server was meant to run or read, not send. Digits after one do not count,
/// so `php` stands for `php3` too.
#[rustfmt::skip]
const SOURCE: &[&str] = &[
    // Programs and their includes
    "asa", "asax", "ascx", "ashx", "asmx", "asp", "aspx", "bash", "cfc", "cfm", "cfml", "cgi", "cs",
    "cshtml", "erb", "fcgi", "inc", "jsp", "jspf", "jspx", "phar", "php", "phps", "pht", "phtml",
    "pl", "pm", "py", "pyc", "rb", "sh", "vb", "wsgi",
    // Settings, keys and logs
    "cfg", "cnf", "conf", "config", "env", "htaccess", "htpasswd", "ini", "key", "log", "passwd",
    "pem", "pfx", "properties", "pwd", "toml", "yaml", "yml",
    // Databases and dumps
    "accdb", "db", "dump", "mdb", "mysql", "sql", "sqlite",
    // Backups, and what editors leave behind
    "back", "backup", "bak", "bck", "bkp", "old", "orig", "rej", "sav", "save", "swo", "swp", "tmp",
];

/// What a name ends in is public, whatever comes before: `index.php.html`, `logo.old.png`.
const PUBLIC: &[&str] = &[
    "css", "gif", "htm", "html", "ico", "jpeg", "jpg", "js", "pdf", "png", "svg", "webp", "xhtml",
];

const ARCHIVE: &[&str] = &["7z", "bz2", "gz", "rar", "tar", "tgz", "xz", "zip", "zst"];

/// Names of whole folders and files.
const SOURCE_NAMES: &[&str] = &[
    "_vti_cnf",
    "_vti_pvt",
    "access_log",
    "app_code",
    "app_data",
    "cgi-bin",
    "cvs",
    "error_log",
    "htaccess",
    "htpasswd",
    "passwd",
    "rcs",
    "web-inf",
];

/// Whether a file or folder is hidden, which it is from everyone.
pub(super) fn is_hidden(name: &str) -> bool {
    name.starts_with('.') && name != ".well-known"
}

/// Whether a folder holds server-side source or data. Its extension says nothing, as a mirror's
/// folders are named after hosts such as `example.pl`.
pub(super) fn is_source_folder(name: &str) -> bool {
    name.ends_with('~') || SOURCE_NAMES.iter().any(|known| known.eq_ignore_ascii_case(name))
}

/// Whether a file is server-side source, a dump or a backup.
pub(super) fn is_source_file(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let last = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    if PUBLIC.contains(&last) {
        return false;
    }
    // Every extension counts, up to its first character that is no letter: `db.sql.gz`, `a.php_1`.
    let mut extensions = name.split('.').skip(1).flat_map(leading_letters);
    extensions.any(|extension| SOURCE.contains(&extension))
        || ARCHIVE.contains(&last) && (name.contains("backup") || name.contains("dump"))
        || name.starts_with('#') && name.ends_with('#')
        || is_source_folder(&name)
}

fn leading_letters(text: &str) -> Option<&str> {
    text.split(|character: char| !character.is_ascii_alphabetic()).next()
}

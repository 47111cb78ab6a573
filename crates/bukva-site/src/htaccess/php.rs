//! PHP names a charset in every reply, so Apache's `AddDefaultCharset` does not apply to it.

use std::path::Path;

use bukva::Encoding;

use super::Server;
use super::directive::Name;
use super::syntax::{ascii_view, lines};
use crate::kind::Kind;

/// The files in which FPM and CGI find a folder's settings.
pub(super) const FILE_NAMES: [&str; 2] = [".user.ini", "php.ini"];

/// The value of `default_charset` in such a file.
pub(super) fn default_charset(bytes: &[u8]) -> Option<String> {
    let text = ascii_view(bytes);
    let value = |line: &str| {
        let value = line.strip_prefix("default_charset")?.trim_start().strip_prefix('=')?;
        Some(value.split(';').next()?.trim().trim_matches(['"', '\'']).to_owned())
    };
    lines(bytes).filter_map(|line| value(&text[line])).last()
}

impl Server {
    /// Whether the server runs the file at `relative` as PHP.
    pub fn runs_php(&self, relative: &Path) -> bool {
        let is_named_so = Kind::is_php(relative);
        if is_named_so || self.files.is_empty() {
            return is_named_so;
        }
        let name = relative.file_name().unwrap_or_default().to_string_lossy();
        let directives = self.in_merging_order(relative, &name);
        let handler = directives.iter().rfind(|directive| match directive.name {
            Name::SetHandler | Name::ForceType => true,
            Name::AddHandler | Name::AddType => {
                name.split('.').skip(1).any(|part| directive.lists(part))
            }
            _ => false,
        });
        handler.is_some_and(|handler| {
            handler.media_type.contains("php") && !handler.media_type.ends_with("source")
        })
    }

    /// The kind of the file at `relative`, which is `kind` unless the server runs it.
    pub fn kind_of(&self, relative: &Path, kind: Kind) -> Kind {
        if kind == Kind::Html && self.runs_php(relative) { Kind::Template } else { kind }
    }

    /// The `default_charset` that is set for the script at `relative`. Empty, it turns the charset off.
    pub(super) fn php_charset(&self, relative: &Path) -> Option<&str> {
        let name = relative.file_name()?.to_string_lossy();
        let directives = self.in_merging_order(relative, &name);
        let value = directives.iter().rfind(|directive| directive.name == Name::PhpValue);
        let value = value.map(|value| &self.files[&value.folder].bytes[value.label.clone()]);
        let value =
            value.map(|bytes| if bytes.eq_ignore_ascii_case(b"none") { b"" } else { bytes });
        value.and_then(|bytes| str::from_utf8(bytes).ok()).or_else(|| {
            let path = self.root.join(relative);
            path.ancestors().find_map(|folder| self.php_charsets.get(folder)).map(String::as_str)
        })
    }

    /// What browsers are told of a script that sends no header itself, and who tells them.
    pub fn told_of_script(&self, relative: &Path) -> Option<(Encoding, &'static str)> {
        let directive = self.directive_for(relative, Kind::Template);
        match (directive, self.php_charset(relative)) {
            (Some(header), _) if header.name == Name::Header => {
                Some((header.told?, ".htaccess says"))
            }
            (_, Some("")) => Some((directive?.told?, ".htaccess says")),
            (_, Some(label)) => Some((Encoding::for_label(label)?, "PHP's `default_charset` says")),
            (_, None) => Some((Encoding::UTF_8, "unless `default_charset` is set, PHP says")),
        }
    }
}

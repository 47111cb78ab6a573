//! What we read in `.htaccess` files, against what a real Apache sends.

use bukva::{Encoding, MediaType};
use bukva_site::{Checker, Converter, Rule};

use crate::apache::Apache;
use crate::{RUSSIAN, Site};

const NAMES: [&str; 6] = ["a.html", "b.html", "a.txt", "a.js", "a.txt.html", "a.html.js"];

/// The settings of a folder, and those of its subfolder, which has the files.
#[rustfmt::skip]
const CASES: &[(&str, &str)] = &[
    ("AddDefaultCharset koi8-r", "adddefaultcharset OFF"),
    ("AddDefaultCharset koi8-r", "AddDefaultCharset On\r\n"),
    ("AddDefaultCharset koi8-r", "AddDefaultCharset no-such"),
    ("", "AddDefaultCharset win-1251"),
    ("AddDefaultCharset koi8-r", "AddType text/html .js\nAddType application/x-data txt"),
    ("AddCharset koi8-r .html .js", "RemoveCharset .html"),
    ("", "RemoveCharset html\nAddCharset koi8-r .HTML .js"),
    ("", "AddCharset koi8-r .html\nAddCharset cp1251 .txt"),
    ("", "AddCharset koi8-r \\\n  .html \\\r\n .js"),
    ("", "# A comment \\\nAddCharset koi8-r .html"),
    ("AddType 'text/html; charset=koi8-r' .html", ""),
    ("AddType 'text/html; charset=koi8-r' .html", "AddType text/html .html"),
    ("AddType \"text/html;charset=koi8-r\" html", "AddCharset cp1251 html"),
    ("", "AddType text/html; charset=koi8-r .html"),
    ("AddCharset cp1251 .html", "ForceType 'text/html; charset=koi8-r'"),
    ("AddCharset cp1251 .html\nAddDefaultCharset koi8-r", "ForceType text/html"),
    ("ForceType 'text/html; charset=koi8-r'", "ForceType None\nAddCharset cp1251 .txt"),
    ("Header always set Content-Type 'text/html; charset=koi8-r'", "AddCharset cp1251 .html"),
    ("", "Header set Content-Type 'text/html; charset=koi8-r' env=NO_SUCH"),
    ("", "Header set X-Note 'Content-Type charset=koi8-r'"),
    ("<Files a.html>\nAddDefaultCharset koi8-r\n</Files>", "AddDefaultCharset cp1251"),
    ("", "<Files \"[^a].*\">\nAddDefaultCharset koi8-r\n</Files>"),
    ("", "<Files ~ \"(?i)\\.TXT$\">\nAddDefaultCharset koi8-r\n</Files>"),
    ("", "<Files b.*>\n<If false>\n</If>\nAddDefaultCharset koi8-r\n</Files>"),
    ("", "<IfModule mod_mime.c>\nAddCharset koi8-r txt\n</IfModule>"),
    ("", "<IfModule !mod_mime.c>\n<Files *>\nAddDefaultCharset koi8-r\n</Files>\n</IfModule>"),
    ("", "<IfDefine NO_SUCH>\nAddDefaultCharset koi8-r\n</IfDefine>"),
];

fn sent(apache: &Apache, path: &str) -> Option<Encoding> {
    let header = apache.get(path, "").header("Content-Type");
    let media_type = MediaType::parse(header.as_bytes())?;
    Encoding::for_label(str::from_utf8(media_type.charset()?).ok()?)
}

#[test]
fn the_charset_of_each_file_is_the_one_that_apache_sends() {
    let site = Site::new(&[]);
    for (index, (outer, inner)) in CASES.iter().enumerate() {
        site.write(&format!("{index}/.htaccess"), outer.as_bytes());
        site.write(&format!("{index}/in/.htaccess"), inner.as_bytes());
        // Any legacy charset is wrong for these, so `check` names it.
        NAMES.iter().for_each(|name| site.write(&format!("{index}/in/{name}"), RUSSIAN.as_bytes()));
    }
    let (apache, findings) = (Apache::serve(site.root()), site.check(&Checker::default()).findings);
    for (index, case) in CASES.iter().enumerate() {
        for path in NAMES.map(|name| format!("{index}/in/{name}")) {
            let mut of_file =
                findings.iter().filter(|finding| finding.path.ends_with(&format!("/{path}")));
            let finding = of_file.find(|finding| finding.rule == Rule::WrongDeclaration);
            let ours = finding.map(|finding| finding.message.split(',').next().unwrap().to_owned());
            let theirs = sent(&apache, &path).map(|encoding| format!(".htaccess says {encoding}"));
            assert_eq!(ours, theirs, "{path} under {case:?}");
        }
    }
}

#[test]
fn a_continued_directive_is_converted_and_repeated_whole() {
    let site = Site::new(&[
        (".htaccess", "ascii", "AddCharset \\\r\n koi8-r .html\r\n"),
        ("a.html", "koi8-r", RUSSIAN),
        ("held.html", "koi8-r", RUSSIAN),
    ]);
    let mut converter = Converter::default();
    converter.settings.exclude("held.html").unwrap();
    let converted = site.convert_with(&converter).0;
    let apache = Apache::serve(converted.root());
    let charsets = ["a.html", "held.html"].map(|path| sent(&apache, path));
    assert_eq!(charsets, [Some(Encoding::UTF_8), Some(Encoding::KOI8_R)]);
}

#[test]
fn the_charset_of_a_script_is_the_one_that_php_sends() {
    let cases = [
        "AddDefaultCharset koi8-r",
        "AddDefaultCharset koi8-r\nphp_value default_charset windows-1251",
        "AddDefaultCharset koi8-r\nphp_value default_charset none",
        "AddDefaultCharset koi8-r\nAddHandler application/x-httpd-php .html",
        "AddType application/x-httpd-php .html\nphp_value default_charset koi8-r",
    ];
    let site = Site::new(&[]);
    let paths = |index| ["a.php", "a.html"].map(|name| format!("{index}/{name}"));
    for (index, case) in cases.iter().enumerate() {
        site.write(&format!("{index}/.htaccess"), case.as_bytes());
        paths(index).iter().for_each(|path| site.write(path, RUSSIAN.as_bytes()));
    }
    let (apache, report) = (Apache::serve_php(site.root()), site.check(&Checker::default()));
    for path in (0..cases.len()).flat_map(paths) {
        let is_garbled = sent(&apache, &path) != Some(Encoding::UTF_8);
        assert_eq!(
            site.summary(&report).contains(&format!("{path} wrong-declaration")),
            is_garbled,
            "{path}"
        );
    }

    let fpm = Site::new(&[
        ("garbled.php", "cp1251", RUSSIAN),
        ("set/.user.ini", "ascii", "default_charset = \"windows-1251\""),
        ("set/sound.php", "cp1251", RUSSIAN),
    ]);
    let mut checker = Checker::default();
    checker.settings.disable(Rule::LegacyEncoding);
    assert_eq!(fpm.summary(&fpm.check(&checker)), ["garbled.php wrong-declaration"]);
}

//! What `convert` changes, what it leaves alone, and what it reports.

use bukva::Encoding;
use bukva_site::{Converter, Destination};

use crate::{JAPANESE, QUIET, RUSSIAN, Site, encode};

fn from(encoding: Encoding) -> Converter {
    Converter { from: Some(encoding), ..Converter::default() }
}

/// Each case is a file's name and its text, with `[old|new]` for each part that is to change.
#[test]
fn declarations_are_updated_and_all_else_is_kept() {
    #[rustfmt::skip]
    let cases = [
        ("a.html", "<META HTTP-EQUIV=Content-Type CONTENT='text/html;charset=[Windows-1251|utf-8]'>\r\n\r@ \n"),
        ("a.html", "<html><head>[|<meta charset=\"utf-8\">]<title>@</title>"),
        ("a.html", "<!DOCTYPE html>[|<meta charset=\"utf-8\">]\n<p>@"),
        ("a.html", "[|<meta charset=\"utf-8\">]<title>@</title>"),
        ("a.html", "<p>@ is a fragment"),
        ("a.html", "<html><meta charset=[win-1251|utf-8]><!-- <meta charset=cp1251> -->@"),
        ("a.html", "<html>[<meta content='text/html; charset=cp1251'>|<meta charset=\"utf-8\">]@"),
        ("a.html", "<html>[|<meta charset=\"utf-8\">]<body>@@@@@@@@@@@@[<meta charset=cp1251>|]"),
        ("a.html", "<?xml version='1.0' encoding='[cp1251|UTF-8]'?><html xmlns='http://www.w3.org/1999/xhtml'><head>[|<meta charset=\"utf-8\" />]</head>@"),
        ("a.html", "<form[| accept-charset=\"windows-1251\"] action='?a=[я|%FF]'><form accept-charset=utf-8>@"),
        ("a.html", "<meta http-equiv=refresh content='0; URL=?q=[я|%FF]'><img srcset='a?[я|%FF] 1x, я 2x' style='x:url(?[я|%FF])'>@"),
        ("a.html", "<script[| charset=\"windows-1251\"] src=//cdn.example/a.js></script><script type=module src=//cdn.example/b.js></script>@"),
        ("a.html", "<script src=//cdn.example/a.js charset=koi8-r></script>@"),
        ("a.html", "<form accept-charset='[UNKNOWN|windows-1251]'><form accept-charset='x, koi8-r'>@"),
        ("a.xml", "<?xml version=\"1.0\" encoding=\"[windows-1251|UTF-8]\"?><form href='?я'>@</form>"),
        ("a.css", "@charset \"[windows-1251|utf-8]\"; /* @ */"),
        ("a.php", "<?php header('Content-type: text/html; charset=[windows-1251|utf-8]'); // it's\n echo '@'; ?>"),
        ("a.php", "<?php echo \"<html><meta charset=\\\"[cp1251|utf-8]\\\"><form[| accept-charset=windows-1251] action=//a.example/>@\";"),
        ("a.php", "<?php $a = '<head>' ?>\n<html>[|<meta charset=\"utf-8\">]<a href='//a.example/?a=<?= 'я' ?>&b=[я|%FF]'>@"),
        ("a.tpl", "<html><meta http-equiv=content-type content='text/html; charset={charset}'>@"),
        ("a.html", "<html><meta charset='[{cp1251|utf-8]'><style>p { margin: 0 }</style>@"),
        ("a.html", "<html><meta http-equiv=content-type content='text/html; charset=[charset=iso-8859-1|utf-8]'>@"),
        ("a.html", "<html><meta charset=[cp1251|utf-8]><a href=a.html[ charset='cp1251'|]>@"),
        ("README", "@"),
    ];
    for (name, case) in cases {
        let side = |side: usize| {
            let pieces =
                case.split(['[', ']']).map(|piece| piece.split('|').nth(side).unwrap_or(piece));
            pieces
                .collect::<String>()
                .replace("@charset", "\0")
                .replace('@', RUSSIAN)
                .replace('\0', "@charset")
        };
        let (converted, _) = Site::new(&[(name, "cp1251", &side(0))]).convert();
        assert_eq!(converted.text(name), side(1));
    }
}

#[test]
fn utf8_and_binary_files_keep_their_bytes() {
    let page = format!("<meta charset=UTF-8><form><a href=?q=я>{RUSSIAN}");
    let site = Site::new(&[
        ("a.html", "utf-8", &page),
        ("a.js", "utf-8", "\u{feff}'é'"),
        ("a.pdf", "cp1251", &format!("%PDF-1.4 {RUSSIAN}")),
        ("empty.html", "utf-8", ""),
    ]);
    site.write("picture", b"\x89PNG\r\n\x1a\n\0\0\xe0\xe1");
    site.write("misnamed.html", &[b"\x1f\x8b\x08\0".to_vec(), (0..=255).collect()].concat());
    let (converted, findings) = site.convert_with(&from(Encoding::WINDOWS_1251));
    assert_eq!((converted.snapshot(), findings), (site.snapshot(), vec![]));
}

#[test]
fn each_part_of_a_mixed_page_is_decoded_in_its_own_encoding() {
    let site = Site::new(&[]);
    site.write(
        "a.html",
        &[format!("<meta charset=utf-8>{RUSSIAN}<p>").into_bytes(), encode(RUSSIAN, "cp1251")]
            .concat(),
    );
    assert_eq!(
        site.convert().0.text("a.html"),
        format!("<meta charset=utf-8>{RUSSIAN}<p>{RUSSIAN}")
    );
}

#[test]
fn short_files_take_evidence_from_the_site() {
    let page = format!(
        "<meta charset=koi8-r><script src=/JS/A.js></script><script charset=ibm866 src=b.js></script>{RUSSIAN}"
    );
    let site = Site::new(&[
        ("a.html", "koi8-r", &page),
        ("js/a.js", "koi8-r", "'ёж'"),
        ("b.js", "ibm866", "'ёж'"),
        ("near.txt", "koi8-r", "книг"),
        (
            "served/.htaccess",
            "cp1251",
            "# Кодировка\nAddType 'text/plain; charset=windows-1251' txt",
        ),
        ("served/a.txt", "cp1251", "ёж"),
    ]);
    let (converted, _) = site.convert();
    let texts = ["js/a.js", "b.js", "near.txt", "served/a.txt"].map(|name| converted.text(name));
    assert_eq!(texts, ["'ёж'", "'ёж'", "книг", "ёж"]);
    assert_eq!(
        converted.text("served/.htaccess"),
        "# Кодировка\nAddType 'text/plain; charset=utf-8' txt"
    );
    assert!(converted.text("a.html").contains("<script charset=utf-8 src=b.js>"));
}

#[test]
fn a_label_that_is_false_all_around_falls_on_slighter_evidence() {
    let croatian =
        "<meta charset=latin1>Jučer je u našoj knjižnici otvorena izložba, a doći će i učenici.";
    let site = Site::new(&[
        ("a.html", "cp1250", croatian),
        ("b.html", "cp1250", croatian),
        ("c.html", "cp1250", croatian),
        ("slight.html", "cp1250", "<meta charset=latin1>Next: Sljedeće"),
        ("true.html", "latin1", "<meta charset=latin1>Le problème est très sérieux"),
    ]);
    let (converted, _) = site.convert();
    assert!(converted.text("slight.html").ends_with("Sljedeće"));
    assert!(converted.text("true.html").ends_with("très sérieux"));
}

#[test]
fn a_close_guess_is_left_alone_until_the_user_settles_it() {
    let site = Site::new(&[("a.js", "cp1251", "'ёж'")]);
    let (converted, findings) = site.convert();
    assert_eq!((converted.snapshot(), findings), (site.snapshot(), vec!["a.js in-doubt".into()]));

    // Naming an encoding settles doubts, and does not overrule what is plain.
    site.write("b.js", &encode(RUSSIAN, "koi8-r"));
    site.write("c.html", &encode("<meta charset=latin1>café<script src=d.js>", "latin1"));
    site.write("d.js", b"'\xe9'");
    let (converted, findings) = site.convert_with(&from(Encoding::WINDOWS_1251));
    assert_eq!(
        ["a.js", "b.js", "c.html", "d.js"].map(|name| converted.text(name)),
        ["'ёж'", RUSSIAN, "<meta charset=utf-8>café<script src=d.js>", "'é'"]
    );
    assert_eq!(findings, [""; 0]);
}

#[test]
fn naming_an_encoding_for_a_folder_does_not_garble_a_damaged_file() {
    let site = Site::new(&[("a.txt", "sjis", &JAPANESE.repeat(3))]);
    site.damage("a.txt");
    assert_eq!(site.convert_with(&from(Encoding::WINDOWS_1251)).1, ["a.txt in-doubt"]);
}

#[test]
fn prohibited_encodings_are_decoded_only_on_request() {
    let site = Site::new(&[("a.js", "utf-32le", &format!("\u{feff}{RUSSIAN}"))]);
    assert_eq!(site.convert().1, ["a.js in-doubt"]);
    assert_eq!(site.convert_with(&from(Encoding::UTF_32LE)).0.text("a.js"), RUSSIAN);
}

#[test]
fn files_that_make_one_page_stay_together() {
    let page = |include: &str| format!("<html><!--#include file='{include}' -->{JAPANESE}");
    let site = Site::new(&[
        ("a.shtml", "sjis", &(page("damaged.inc") + "<!--#include file='head.inc' -->")),
        ("b.php", "sjis", &format!("<?php require_once __DIR__ . '/head.inc' ?>{JAPANESE}")),
        ("c.shtml", "sjis", &page("plain.inc")),
        ("damaged.inc", "sjis", JAPANESE),
        ("head.inc", "ascii", "<meta charset=shift_jis>"),
        ("plain.inc", "ascii", "<hr>"),
    ]);
    site.damage("damaged.inc");
    let (converted, findings) = site.convert();
    assert_eq!(
        findings,
        ["a.shtml left-alone", "b.php left-alone", "damaged.inc in-doubt", "head.inc left-alone"]
    );
    assert_eq!(converted.bytes("head.inc"), site.bytes("head.inc"));
    assert!(converted.text("c.shtml").ends_with(JAPANESE));
}

#[test]
fn a_script_that_an_absolute_url_may_reach_declares_itself() {
    let page =
        format!("<meta charset=cp1251><script src=http://example.org/js/a.js></script>{RUSSIAN}");
    let (converted, _) =
        Site::new(&[("a.html", "cp1251", &page), ("js/a.js", "cp1251", RUSSIAN)]).convert();
    assert_eq!(converted.text("js/a.js"), format!("\u{feff}{RUSSIAN}"));
}

#[test]
fn what_needs_a_person_is_reported() {
    let site = Site::new(&[
        (".htaccess", "ascii", "# CharsetDefault koi8-r\nCharsetSourceEnc windows-1251"),
        ("go.html", "cp1251", &format!("<html><b onclick='go(\"?q=чай\")'>{RUSSIAN}")),
        ("guest.pl", "cp1251", RUSSIAN),
        ("search.js", "cp1251", &format!("location = '/?q=чай' // {RUSSIAN}")),
        ("table.php", "sjis", &format!("<?php echo '{JAPANESE}表\\示';")),
        ("visual.html", "iso-8859-8", "<meta charset=iso-8859-8>םולש םלוע"),
    ]);
    let (converted, findings) = site.convert();
    let expected = [
        "go.html charset-in-code",
        "guest.pl left-alone",
        "search.js charset-in-code",
        "table.php left-alone",
        "visual.html visual-order",
        ".htaccess old-charset",
    ];
    assert_eq!(findings, expected);
    let changed =
        site.snapshot().into_iter().filter(|(path, old)| converted.snapshot()[path] != *old);
    assert_eq!(
        Vec::from_iter(changed.map(|(path, _)| path.display().to_string())),
        ["go.html", "search.js"]
    );
}

#[test]
fn pages_with_no_text_and_markup_in_strings_are_poor_evidence() {
    let polish = "Wczoraj w naszej bibliotece otwarto wystawę starych książek i listów.";
    let code = "<?php function f() { echo '<meta http-equiv=Content-Type content=\"text/html; charset=iso-8859-1\">'; }\n\
                $a = array('ą', 'ś', 'ł');";
    let site = Site::new(&[
        ("a.php", "iso-8859-2", &format!("<?php include 'lib.php'; echo '{polish}';")),
        ("form.tpl", "ascii", "<form action=//other.example/>"),
        ("lib.php", "iso-8859-2", code),
    ]);
    for folder in ["", "b/", "c/"] {
        site.write(&format!("{folder}index.html"), b"<html><meta charset=iso-8859-1>");
    }
    site.write("loose.php", &encode(code, "iso-8859-2"));
    let plan = site.plan(&Converter::default());
    let loose =
        plan.changes().iter().map(ToString::to_string).find(|line| line.contains("loose.php"));
    assert!(loose.is_none_or(|line| line.contains("ISO-8859-2 to")));
    std::fs::remove_file(site.root().join("loose.php")).unwrap();
    let converted = site.convert().0;
    assert!(converted.text("lib.php").ends_with("array('ą', 'ś', 'ł');"));
    assert!(converted.text("form.tpl").contains("accept-charset=\"ISO-8859-2\""));
}

#[test]
fn an_encoding_that_is_given_for_a_glob_overrules() {
    let site =
        Site::new(&[("a.html", "cp1251", "<meta charset=koi8-r>ёж"), ("b.js", "utf-8", RUSSIAN)]);
    let mut converter = Converter::default();
    converter.settings.set_encoding("*", Encoding::WINDOWS_1251).unwrap();
    let converted = site.convert_with(&converter).0;
    assert_eq!(
        [converted.text("a.html"), converted.text("b.js")],
        ["<meta charset=utf-8>ёж", RUSSIAN]
    );
}

#[test]
fn a_header_from_above_the_folder_holds_it_back_in_place_only() {
    let site = Site::new(&[
        (".htaccess", "ascii", "AddDefaultCharset cp1251"),
        ("news/a.html", "cp1251", RUSSIAN),
    ]);
    for path in ["news", "news/a.html"] {
        let plan = |destination| {
            Converter::default().plan(&site.root().join(path), destination, QUIET).unwrap()
        };
        assert_eq!(site.summary(&plan(Destination::InPlace).report), ["news/a.html left-alone"]);
        assert_eq!(plan(Destination::Copy).changes().len(), 1);
    }
}

#[test]
fn excluded_files_stay_readable() {
    let page = format!("<meta charset=cp1251><script src=vendor/a.js></script>{RUSSIAN}");
    let site = Site::new(&[("a.html", "cp1251", &page), ("vendor/a.js", "cp1251", RUSSIAN)]);
    let mut converter = Converter::default();
    converter.settings.exclude("vendor").unwrap();
    let (converted, _) = site.convert_with(&converter);
    assert_eq!(converted.bytes("vendor/a.js"), site.bytes("vendor/a.js"));
    assert!(converted.text("a.html").contains("<script charset=\"windows-1251\" src=vendor/a.js>"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_copy_has_odd_names_and_links_and_no_version_control() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    let (site, outside) = (
        Site::new(&[(".git/a.txt", "cp1251", RUSSIAN)]),
        Site::new(&[("a.txt", "cp1251", RUSSIAN)]),
    );
    let name = OsStr::from_bytes(b"\xff.js");
    std::fs::write(site.root().join(name), encode(RUSSIAN, "cp1251")).unwrap();
    std::os::unix::fs::symlink(outside.root(), site.root().join("link")).unwrap();
    let (converted, findings) = site.convert();
    assert_eq!(findings, ["\\xff.js file-name"]);
    assert_eq!(Vec::from_iter(converted.snapshot()), [(name.into(), RUSSIAN.into())]);
    assert_eq!(converted.root().join("link").read_link().unwrap(), outside.root());

    let refusal = site.plan(&Converter::default()).write_copy(converted.root(), QUIET).unwrap_err();
    assert!(refusal.to_string().contains("has files in it"));
}

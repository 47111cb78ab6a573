//! Ways in which a conversion could leave a site worse than it was, and say nothing.

use bukva_site::{Converter, Destination};

use crate::{QUIET, RUSSIAN, Site, encode};

#[test]
fn neighbours_do_not_overrule_a_clear_preference() {
    let site = Site::new(&[("a.html", "latin1", "<meta charset=latin1>Le problème est sérieux")]);
    site.write("dos.html", b"<html>Gr\x81\xe1e");
    site.write("foreign.js", &encode("grupę", "cp1250"));
    let (converted, findings) = site.convert();
    for (name, text) in [("dos.html", "Grüße"), ("foreign.js", "grupę")] {
        let is_in_doubt = findings.contains(&format!("{name} in-doubt"));
        assert!(is_in_doubt || converted.text(name).ends_with(text), "{name}");
    }
}

#[test]
fn a_few_letters_are_not_taken_for_the_neighbours_unless_they_have_the_word() {
    let site = Site::new(&[
        ("a.html", "koi8-r", &format!("<meta charset=koi8-r>{RUSSIAN} Это мои книги.")),
        ("familiar.js", "koi8-r", "мои книги"),
        // In KOI8-R this is a Russian word, which the site does not have.
        ("thai.js", "windows-874", "ไม"),
    ]);
    let (converted, findings) = site.convert();
    assert_eq!(
        (converted.text("familiar.js"), findings),
        ("мои книги".into(), vec!["thai.js in-doubt".into()])
    );

    let signs = Site::new(&[
        ("a.html", "latin1", "<meta charset=latin1>© 2001"),
        ("b.html", "latin1", "<html><p>Price: £5 © 2001"),
    ]);
    assert!(signs.convert().0.text("b.html").ends_with("£5 © 2001"));

    // windows-1250 reads this better, with cedillas, but the page has the site's own links.
    let links = "<a>Înapoi</a> <a>Acasă</a> <a>Înainte</a>";
    let kin = Site::new(&[
        ("a.html", "iso-8859-16", &format!("<meta charset=iso-8859-16>{links}")),
        ("b.html", "iso-8859-16", &format!("<html>{links} Prefață")),
    ]);
    assert!(kin.convert().0.text("b.html").ends_with("Prefață"));

    // Alone, the detector gives 91% to Arabic.
    assert_eq!(Site::new(&[("a.js", "koi8-r", "мои")]).convert().1, ["a.js in-doubt"]);
}

#[test]
fn a_second_run_does_not_take_what_the_first_left_in_doubt() {
    let polish = "<html>Wczoraj w naszej bibliotece otwarto wystawę starych książek i listów.";
    let site = Site::new(&[("a.js", "latin1", "/* ©2003 */"), ("b.js", "latin1", "/* Søren */")]);
    (0..20).for_each(|page| site.write(&format!("{page}.html"), &encode(polish, "iso-8859-2")));
    let (converted, findings) = site.convert();
    assert!(!findings.is_empty());
    assert_eq!(converted.convert().1, findings);

    converted.write("clear.js", &encode(RUSSIAN, "cp1251"));
    assert_eq!(converted.convert().0.text("clear.js"), RUSSIAN);
}

#[test]
fn a_long_list_of_letters_is_not_read_against_its_site() {
    let lists = ["Е-е-О-о-Ё-Ё-Ж-Ж-Ч-Ч-Ш-Ш-Щ-Щ-Ю-Ю-Я-Я", "А-Б-В-Г-Д-Е-Ж-З-а-б-в-г-д-е-ж-з"];
    let script = lists.map(|list| format!("tables.push('{list}');\n")).concat();
    let site = Site::new(&[("a.html", "cp1251", RUSSIAN), ("a.js", "cp1251", &script)]);
    let (converted, findings) = site.convert();
    assert!(findings.contains(&"a.js in-doubt".into()) || converted.text("a.js") == script);
}

#[test]
fn a_label_that_visitors_see_the_best_reading_by_needs_no_more_proof() {
    let code = "<?php header('Content-Type: text/html; charset=iso-8859-2'); $letter = 'Ľ';";
    assert!(Site::new(&[("a.php", "iso-8859-2", code)]).convert().0.text("a.php").contains('Ľ'));
}

#[test]
fn a_language_file_is_read_in_the_charset_that_it_sets() {
    let code = |label: &str| format!("<?php $charset = '{label}'; $yes = 'Да';");
    let site = Site::new(&[("a.php", "koi8-r", &code("koi8-r"))]);
    assert_eq!(site.convert().0.text("a.php"), code("koi8-r"));
}

#[test]
fn a_sound_that_is_mostly_letters_is_not_listed_as_text() {
    let site = Site::new(&[]);
    site.write("a.mp3", &[b"\0\0", &encode(&RUSSIAN.repeat(9), "cp1251")[..]].concat());
    assert_eq!(site.convert().1, [""; 0]);
}

#[test]
fn text_that_visitors_open_declares_itself_unless_the_server_does() {
    let page = "<meta charset=koi8-r><a href=linked.txt><a href=linked.csv><a href=served/a.txt><a href=part.txt>\
                <!--#include file=part.txt -->";
    let site = Site::new(&[
        ("a.shtml", "ascii", page),
        ("data.txt", "koi8-r", RUSSIAN),
        ("linked.txt", "koi8-r", RUSSIAN),
        ("linked.csv", "koi8-r", RUSSIAN),
        ("part.txt", "koi8-r", RUSSIAN),
        ("served/.htaccess", "ascii", "AddDefaultCharset koi8-r"),
        ("served/a.txt", "koi8-r", RUSSIAN),
    ]);
    let (converted, findings) = site.convert();
    for name in ["linked.txt", "linked.csv"] {
        assert_eq!(converted.text(name), format!("\u{feff}{RUSSIAN}"));
    }
    assert_eq!(
        ["data.txt", "part.txt", "served/a.txt"].map(|name| converted.text(name)),
        [RUSSIAN; 3]
    );
    assert_eq!(findings, ["data.txt server-charset"]);

    // A copy of one file leaves its .htaccess behind.
    let alone = site.root().join("served/a.txt");
    let plan = Converter::default().plan(&alone, Destination::Copy, QUIET).unwrap();
    assert_eq!(site.summary(&plan.report), ["served/a.txt server-charset"]);
}

#[test]
fn a_file_with_an_integrity_hash_keeps_its_bytes() {
    let page = "<meta charset=koi8-r><script src=a.js integrity=sha256-x></script>\
                <link rel=stylesheet href=a.css integrity=sha256-y>";
    let site = Site::new(&[
        ("a.html", "ascii", page),
        ("a.js", "koi8-r", RUSSIAN),
        ("a.css", "ascii", "@charset \"koi8-r\";"),
    ]);
    let (converted, findings) = site.convert();
    assert_eq!(findings, ["a.js left-alone"]);
    assert!(["a.js", "a.css"].iter().all(|name| converted.bytes(name) == site.bytes(name)));
    assert!(converted.text("a.html").contains("<script charset=\"KOI8-R\" src=a.js"));
}

#[test]
fn a_header_does_not_make_text_of_controls() {
    let header = "<?php header('Content-Type: text/html; charset=iso-8859-2');";
    let site = Site::new(&[
        ("common.php", "iso-8859-2", &format!("{header} echo 'Wiadomość została wysłana';")),
        ("gg.php", "cp1250", "<?php include 'common.php'; echo 'Wiadomość wysłana';"),
        ("table.php", "iso-8859-2", "<?php include 'common.php'; $a = array('Ľ', 'ˇ', 'ą', 'ś');"),
    ]);
    let converted = site.convert().0;
    assert!(converted.text("gg.php").ends_with("'Wiadomość wysłana';"));
    assert!(converted.text("table.php").ends_with("('Ľ', 'ˇ', 'ą', 'ś');"));
}

#[test]
fn declared_chinese_is_not_taken_for_damaged_utf8() {
    let text = "<a>首页</a><a>上一页</a><a>下一页</a><a>尾页</a>当前第1页, 总共2页";
    let page = format!("<%@ page pageEncoding=\"GBK\" %>{text}");
    assert!(Site::new(&[("a.jsp", "gbk", &page)]).convert().0.text("a.jsp").ends_with(text));
}

#[test]
fn a_short_page_in_a_dos_encoding_is_right_or_in_doubt() {
    let page = "<html><p>Příliš žluťoučký kůň";
    let (converted, findings) = Site::new(&[("a.html", "ibm852", page)]).convert();
    assert!(
        findings == ["a.html in-doubt"]
            || converted.text("a.html").ends_with("Příliš žluťoučký kůň")
    );
}

#[test]
fn binary_data_in_code_keeps_its_bytes() {
    let site = Site::new(&[]);
    let code = |tail: &[u8]| {
        [&encode(&format!("<?php echo '{}';", RUSSIAN.repeat(40)), "cp1251"), tail].concat()
    };
    site.write("archive.php", &code(b"__halt_compiler();\x8b\xe0\xf1"));
    site.write("picture.php", &code(b"echo 'GIF89a\x01\x02\x80\xff\xff\xff';"));
    let (converted, findings) = site.convert();
    assert_eq!(converted.snapshot(), site.snapshot());
    assert_eq!(findings, ["archive.php left-alone", "picture.php left-alone"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_packed_twin_holds_its_page_back_and_both_keep_their_charset() {
    let site = Site::new(&[
        (".htaccess", "ascii", "AddDefaultCharset koi8-r"),
        ("a.html", "koi8-r", RUSSIAN),
        ("b.html", "koi8-r", RUSSIAN),
    ]);
    site.write("a.html.gz", b"\x1f\x8b\x08\0");
    let (converted, findings) = site.convert();
    assert_eq!(
        (findings, converted.bytes("a.html")),
        (vec!["a.html left-alone".into()], site.bytes("a.html"))
    );
    let apache = crate::apache::Apache::serve(converted.root());
    let charsets = ["a.html", "a.html.gz", "b.html"].map(|path| apache.get(path, "").charset());
    assert_eq!(charsets, ["koi8-r", "koi8-r", "utf-8"]);
}

#[cfg(unix)]
#[test]
fn a_directive_stays_over_a_folder_that_is_out_of_reach() {
    let files = [(".htaccess", "ascii", "AddDefaultCharset koi8-r"), ("a.html", "koi8-r", RUSSIAN)];
    let (linked, outside, unreadable) =
        (Site::new(&files), Site::new(&files[1..]), Site::new(&files));
    std::os::unix::fs::symlink(outside.root(), linked.root().join("old")).unwrap();
    // Not even root can list a folder whose path is too long.
    let script = format!("for i in $(seq 20); do mkdir {0} && cd -P {0}; done", "a".repeat(250));
    std::process::Command::new("sh")
        .args(["-c", &script])
        .current_dir(unreadable.root())
        .output()
        .unwrap();
    for site in [linked, unreadable] {
        let plan = site.plan(&Converter::default());
        assert_eq!(
            (site.summary(&plan.report), plan.changes().len()),
            (vec!["a.html left-alone".into()], 0)
        );
    }
}

#[test]
fn visual_hebrew_with_no_label_is_left_alone_among_logical_pages() {
    let logical = "ברוכים הבאים לאתר של הספרייה, כאן תמצאו ספרים רבים וטובים";
    let visual: String = logical.chars().rev().collect();
    let site = Site::new(&[
        ("a.html", "cp1255", &format!("<meta charset=windows-1255>{logical}")),
        ("b.html", "cp1255", &format!("<html>{visual}")),
    ]);
    assert_eq!(site.convert().1, ["b.html visual-order"]);
}

#[test]
fn code_that_counts_on_the_old_encoding_is_reported() {
    for (name, code, rule) in [
        ("a.js", "script.charset = 'windows-1251'", Some("charset-in-code")),
        ("a.inc", "<script>write('<meta charset=cp1251>')</script>", Some("charset-in-code")),
        ("a.js", "write('<FORM method=post>')", Some("form-encoding")),
        ("a.js", "write('<form method=post accept-charset=utf-8>')", None),
        ("a.php", "<?php preg_match('/[а-я]/', $a) ?>", Some("charset-in-code")),
        ("a.php", "<?php strtr($a, 'абв', 'abv') ?>", Some("charset-in-code")),
        ("a.php", "<?php strtr($a, array('а' => 'a')); echo strlen($a), 'шт' ?>", None),
        ("a.php", "<?php preg_replace('/да/', '[нет]', $a); preg_match('/[а-я]/u', $a) ?>", None),
        ("a.php", "<?php $to = 'cp1251' ?>", Some("charset-in-code")),
        ("a.php", "<?php if ($from == 'utf-8') $to = 'cp1251' ?>", None),
        ("a.php", "<?php mysql_connect($host) ?>", Some("charset-in-code")),
        ("a.php", "<?php new PDO('mysql:charset=utf8') ?>", None),
    ] {
        let site = Site::new(&[(name, "cp1251", &format!("{code} // {RUSSIAN}"))]);
        let expected = Vec::from_iter(rule.map(|rule| format!("{name} {rule}")));
        assert_eq!(site.convert().1, expected, "{code}");
    }
}

#[cfg(unix)]
#[test]
fn an_absolute_link_within_the_site_leads_within_the_copy() {
    let site = Site::new(&[("a.js", "cp1251", RUSSIAN), ("old/b.js", "ascii", "")]);
    std::os::unix::fs::symlink(site.root().join("a.js"), site.root().join("old/a.js")).unwrap();
    assert_eq!(site.convert().0.text("old/a.js"), RUSSIAN);
}

#[test]
fn the_plan_is_plain_about_ascii_and_old_line_ends() {
    let site = Site::new(&[("a.html", "ascii", "<html>\r<meta charset=koi8-r>\r<p>\r")]);
    let (plan, mut diff) = (site.plan(&Converter::default()), Vec::new());
    assert!(plan.changes()[0].to_string().ends_with("a.html: the text is ASCII, 1 edit"));
    plan.changes()[0].write_diff(&mut diff).unwrap();
    let diff = String::from_utf8(diff).unwrap();
    assert!(diff.contains("\n-<meta charset=koi8-r>\n+<meta charset=utf-8>\n"), "{diff}");
}

#[test]
fn a_diff_cannot_command_a_ci_runner() {
    let page = "::error::made up\n<meta charset=koi8-r>\n::before, ::after";
    let (site, mut diff) = (Site::new(&[("a.html", "ascii", page)]), Vec::new());
    site.plan(&Converter::default()).changes()[0].write_diff(&mut diff).unwrap();
    let diff = String::from_utf8(diff).unwrap();
    assert!(
        diff.contains("\n \\u{3a}:error::made up\n") && diff.contains("\n ::before, ::after"),
        "{diff}"
    );
}

#[cfg(unix)]
#[test]
fn a_device_is_not_converted() {
    let plan = Converter::default().plan("/dev/null".as_ref(), Destination::InPlace, QUIET);
    assert!(plan.is_err_and(|error| error.to_string().contains("not a regular file")));
}

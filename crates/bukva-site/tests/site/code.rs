//! Following the charset through code and settings. In each text, `«old|new»` is a part that is to
//! change, and `¶` is a Russian sentence.

use bukva_site::{Backup, Checker, Converter, Format, Forms, Rule};

use crate::{QUIET, RUSSIAN, Site, encode};

fn side(text: &str, side: usize) -> String {
    let pieces = text.split(['«', '»']).enumerate();
    let pieces = pieces
        .map(|(at, piece)| if at % 2 == 0 { piece } else { piece.split('|').nth(side).unwrap() });
    pieces.collect::<String>().replace('¶', RUSSIAN)
}

fn site_of(files: &[(&str, &str)]) -> Site {
    let site = Site::new(&[]);
    files.iter().for_each(|(name, text)| site.write(name, &encode(&side(text, 0), "cp1251")));
    site
}

/// Asserts that the files change as they are marked, and gives the findings.
#[track_caller]
fn convert_with(converter: &Converter, files: &[(&str, &str)]) -> Vec<String> {
    let (converted, findings) = site_of(files).convert_with(converter);
    for (name, text) in files {
        assert_eq!(converted.text(name), side(text, 1), "{name}");
    }
    findings
}

#[track_caller]
fn assert_converts(files: &[(&str, &str)]) {
    assert_eq!(convert_with(&Converter::default(), files), [""; 0]);
}

fn forcing(pattern: &str) -> Converter {
    let mut converter = Converter::default();
    converter.settings.force(pattern).unwrap();
    converter
}

#[test]
fn a_value_is_followed_from_where_it_is_used_to_where_it_is_set() {
    #[rustfmt::skip]
    let cases = [
        ("$cs = '«cp1251|utf-8»'; $mail = 'koi8-r';", "header(\"Content-Type: text/html; charset=$cs\");"),
        ("$a = '«cp1251|utf-8»'; $b = $a;", "header('Content-type: text/html; charset=' . strtolower($b));"),
        ("define('CHARSET', '«KOI8-R|UTF-8»');", "@header('Content-Type: text/html; charset='.CHARSET, true);"),
        ("$c = array('out' => array('charset' => '«cp1251|utf-8»'), 'x' => 'koi8-r');", "header(sprintf('Content-Type: %s; charset=%s', $type, $c['out']['charset']));"),
        ("class A { var $enc = \"«cp1251|utf-8»\"; }", "function f() { header(\"Content-Type: text/html; charset={$this->enc}\"); }"),
        ("$by = array('ru' => '«cp1251|utf-8»', 'en' => '«iso-8859-1|utf-8»');", "header('Content-Type: text/html; charset=' . $by[$lang]);"),
        ("$x = $l == 'koi8-r' ? '«cp1251|utf-8»' : '«latin1|utf-8»';", "function f() { global $x; ini_set('default_charset', $x); }"),
        ("send('«cp1251|utf-8»'); function g() { $c = 'koi8-r'; }", "function send($c) { header(\"Content-Type: text/html; charset=$c\"); }"),
        ("$lang['ENCODING'] = '«cp1251|utf-8»'; $t->assign_vars(array('S_ENC' => $lang['ENCODING']));", "?><html><meta charset={S_ENC}>"),
        ("$g[charset] = '«cp1251|utf-8»'; $g[other] = 'koi8-r';", "header('Content-Type: text/html; charset=' . $g[charset]);"),
        ("$_SERVER[siteEncoding] = '«cp1251|utf-8»';", "header(\"Content-Type: text/html; charset={$_SERVER[siteEncoding]}\");"),
        ("", "query('SET NAMES ' . $_GET['charset']); ?><meta charset=<?php echo $_GET['charset'] ?>>"),
        ("const CS = '«cp1251|utf-8»';", "?><html><meta http-equiv=content-type content='text/html; charset=<?php echo CS ?>'>"),
        ("$db['charset'] = '«cp1251|utf8mb4»';", "$link->set_charset($db['charset']);"),
        ("$cs = '«cp1251|utf8»';", "query(\"SET NAMES '$cs'\"); header(\"Content-Type: text/html; charset=$cs\");"),
        ("", "query('SET NAMES «cp1251|utf8mb4» COLLATE «cp1251_general_ci|utf8mb4_general_ci»'); mysqli_set_charset($l, '«cp1251|utf8mb4»');"),
        ("", "new PDO('mysql:host=a;charset=«cp1251|utf8mb4»'); pg_query(\"SET NAMES '«WIN1251|UTF-8»'\");"),
        ("", "htmlspecialchars($a, ENT_QUOTES, '«ISO-8859-1|UTF-8»'); mb_substr($a, 0, 9, '«cp1251|utf-8»'); mb_strlen($a, 'latin1');"),
        ("", "mail($to, $s, $text, \"Content-Type: text/plain; charset=«windows-1251|utf-8»\\r\\n\"); // charset=cp1251"),
    ];
    for (config, page) in cases {
        let (config, page) = (format!("<?php {config} // ¶"), format!("<?php echo '¶'; {page}"));
        assert_converts(&[("config.php", &config), ("page.php", &page)]);
    }
}

#[test]
fn settings_and_directives_change() {
    assert_converts(&[
        (".user.ini", "; ¶\r\ndefault_charset = \"«windows-1251|utf-8»\"\r\n"),
        ("app.ini", "[site]\nsite.charset = «cp1251|utf-8» ; ours\nmail = koi8-r"),
        ("a.php", "<?php header('Content-Type: text/html; charset=' . $ini['charset']); echo '¶';"),
    ]);
    assert_converts(&[
        (
            "web.config",
            "<configuration><globalization fileEncoding=\"«windows-1251|utf-8»\" culture=\"ru\"/></configuration>",
        ),
        (
            "a.asp",
            "<%@ LANGUAGE=VBScript CODEPAGE=«1251|65001» %><% Response.Charset = \"«windows-1251|utf-8»\" ' it's\n Session.CodePage = «1251|65001» %>¶",
        ),
        ("b.asp", "<%@ Language=\"VBScript\"«| CODEPAGE=65001»%><!--#include file=\"Inc.asp\"-->¶"),
        (
            "c.asp",
            "«|<%@ CODEPAGE=65001 %>»<% Const Cs = \"«windows-1251|utf-8»\" : Response.Charset = cs %>¶",
        ),
        (
            "cr.asp",
            "<%@ CODEPAGE=«1251|65001» %><% x = 1\rResponse.Charset = \"«cp1251|utf-8»\"\ry = a & b %>¶",
        ),
        ("d.aspx", "«|\u{feff}»<%@ Page Language=\"C#\" %>¶"),
        ("inc.asp", "<% If Response.Charset = \"koi8-r\" Then x = 1 %>¶"),
    ]);
    assert_converts(&[
        (
            "WEB-INF/web.xml",
            "<web-app><param-name>encoding</param-name><param-value> «cp1251|utf-8» </param-value></web-app>",
        ),
        (
            "a.jsp",
            "<%@ page contentType='text/html;charset=«cp1251|utf-8»' pageEncoding=\"«cp1251|UTF-8»\" %><%-- %> it's --%>¶",
        ),
        (
            "b.jsp",
            "«|<%@ page pageEncoding=\"UTF-8\" %>»<% new String(q.getBytes(\"ISO-8859-1\"), \"«cp1251|utf-8»\"); %>¶",
        ),
    ]);
}

#[test]
fn serialised_strings_are_counted_again() {
    assert_converts(&[
        ("a.php", "<?php $a = 'a:1:{s:«2|4»:\"да\";s:«12|18»:\"s:«5|10»:\"трава\";\";}'; // ¶"),
        ("b.php", "<?php $a = \"s:«4|7»:\\\"н\\\"ет\\\";\"; $b = 's:3:\"abc\";'; // ¶"),
    ]);
    let findings =
        convert_with(&Converter::default(), &[("a.php", "<?php $a = 's:9:\"да\";'; // ¶")]);
    assert_eq!(findings, ["a.php serialized-string"]);
}

#[test]
fn a_form_follows_its_handler() {
    let page = "<meta charset=«cp1251|utf-8»>¶<form action=post.php« accept-charset='cp1251'|»>\
                <form«| accept-charset=\"windows-1251\"» action=http://other.example/post.php>\
                <form«| accept-charset=\"windows-1251\"» action=/cgi-bin/guest.pl>\
                <a href='post.php?a=я&b=«%E4%E0|%D0%B4%D0%B0»'><a href='//other.example/?a=«я|%FF»&b=%E4'>";
    let handler = "<?php if ($_POST['go'] == 'Да') echo \"¶<form method=post action=\\\"$self\\\">\" ?><form>";
    let findings = convert_with(&Converter::default(), &[("a.html", page), ("post.php", handler)]);
    assert_eq!(findings, ["a.html form-encoding"; 2]);

    let with = |forms| Converter { forms, ..Converter::default() };
    convert_with(
        &with(Forms::Keep),
        &[("a.php", "<?php ?>¶<form«| accept-charset=\"windows-1251\"»>")],
    );
    let earlier = "<meta charset=utf-8><form« accept-charset=\"KOI8-R\"|» action=//a.example/>\
                   <?php echo '<form« accept-charset=KOI8-R|» method=post>';";
    convert_with(&with(Forms::Utf8), &[("a.php", earlier)]);
}

#[test]
fn a_charset_that_would_stay_blocks_the_conversion_in_place() {
    let header = "<?php require 'config.php'; header('Content-Type: text/html; charset=' . $cs);";
    let cases: [(&[(&str, &str)], &str); 4] = [
        (&[("a.php", header), ("config.php", "<?php $cs = getenv('CS');")], "a.php"),
        (&[("a.php", header), ("kept/config.php", "<?php $cs = 'cp1251';")], "kept/config.php"),
        (&[("nginx.conf", "server {\n charset windows-1251;\n}")], "nginx.conf"),
        (&[("a.jsp", "¶"), ("F.java", "r.setCharacterEncoding(\"cp1251\");")], "F.java"),
    ];
    for (files, blocker) in cases {
        let (site, store) = (site_of(&[files, &[("view.tpl", "¶")]].concat()), Site::new(&[]));
        let (before, mut converter) = (site.snapshot(), Converter::default());
        converter.settings.exclude("kept").unwrap();
        let plan = site.plan(&converter);
        assert!(site.summary(&plan.report).contains(&format!("{blocker} old-charset")), "{plan:?}");
        assert!(Backup::open(site.root(), store.root()).unwrap().apply(&plan, QUIET).is_err());
        assert_eq!(site.snapshot(), before);
        converter.settings.disable(Rule::OldCharset);
        assert!(!site.plan(&converter).is_blocked());
    }
}

#[test]
fn a_charset_that_is_not_the_sites_own_stays() {
    let phone = "<?php header('Content-Type: text/html; charset=koi8-r');\n\
                 echo iconv('«cp1251|utf-8»', 'koi8-r', '¶'); query('SET NAMES latin1');";
    assert_eq!(
        convert_with(&Converter::default(), &[("a.php", phone)]),
        ["a.php charset-in-code"; 2]
    );

    let export = "<?php header('Content-Type: text/csv; charset=cp1251'); query('SET NAMES latin1');\n\
                  echo iconv('utf-8', 'cp1251', 'Да, конечно');";
    let site = Site::new(&[("a.php", "utf-8", export)]);
    assert_eq!(site.convert().0.snapshot(), site.snapshot());
}

#[test]
fn other_source_and_data_are_listed_until_they_are_forced() {
    let files = [
        ("A.java", "// ¶"),
        ("a.po", "\"Content-Type: text/plain; charset=«CP1251|UTF-8»\\n\"\nmsgstr \"¶\""),
        ("a.py", "# coding: «cp1251|utf-8»\n# ¶"),
        ("a.rc", "#pragma code_page(«1251|65001»)\n// ¶"),
        (
            "dump.sql.bak",
            "SET NAMES «cp1251|utf8mb4»;\nINSERT INTO t VALUES ('charset=cp1251 ¶', 's:«2|4»:\\\"да\\\";');",
        ),
        ("fixed.dat", "¶   42"),
        ("inbox", "Content-Type: text/plain; charset=«windows-1251|utf-8»\n\n¶"),
        ("zip.db", "¶"),
    ];
    let site = site_of(&files);
    let (converted, findings) = site.convert();
    assert_eq!(converted.snapshot(), site.snapshot());
    assert_eq!(findings, files.map(|(name, _)| format!("{name} left-alone")));
    assert_eq!(convert_with(&forcing("*"), &files), ["A.java charset-in-code"]);

    let checked = site.summary(&site.check(&Checker::default()));
    let named = ["A.java", "a.po", "a.py", "a.rc", "fixed.dat"];
    assert_eq!(checked, named.map(|name| format!("{name} legacy-encoding")));
    assert_converts(&[
        ("a.shtml", "<meta charset=«cp1251|utf-8»><!--#include file=latest -->"),
        ("latest", "¶"),
    ]);
}

#[test]
fn an_include_is_found_by_the_end_of_its_path() {
    let page =
        "<?php require LIB . 'a.php'; include \"lang/$l.php\"; include '../../b.php'; echo '¶';";
    let files = [
        ("in/page.php", page),
        ("lib/a.php", "<?php echo '¶';"),
        ("lang/ru.php", "<?php echo '¶';"),
    ];
    assert_eq!(convert_with(&Converter::default(), &files), ["in/page.php outside-file"]);

    let (site, mut converter) = (site_of(&files), Converter::default());
    converter.settings.exclude("page.php").unwrap();
    let (converted, findings) = site.convert_with(&converter);
    assert_eq!(converted.snapshot(), site.snapshot());
    assert_eq!(findings, ["lang/ru.php left-alone", "lib/a.php left-alone"]);
}

#[test]
fn every_place_is_reported_and_no_other_string_is_quoted() {
    let code = "<?php mysql_connect('localhost', 'shop', 'secret'); $a = substr($title, 0, 20);\n\
                $b = md5('пароль'); f('secret', 'cp1251');\nf('cp1251'); substr($hash, 0, 20); // ¶";
    let site = site_of(&[("a.php", code)]);
    let plan = site.plan(&Converter::default());
    assert_eq!(
        Vec::from_iter(plan.report.findings.iter().map(|found| found.line)),
        [1, 1, 2, 2, 3]
    );
    let mut out = Vec::new();
    plan.write_summary(&mut out).unwrap();
    for report in [&plan.report, &site.check(&Checker::default())] {
        for format in [Format::Human, Format::Json, Format::Sarif, Format::Github] {
            report.write(format, &mut out).unwrap();
        }
    }
    let out = String::from_utf8(out).unwrap();
    assert!(out.contains("mysql_connect") && !out.contains("secret"), "{out}");
}

#[test]
fn check_follows_the_header_too() {
    let site = Site::new(&[
        ("config.php", "ascii", "<?php $cs = 'euc-kr';"),
        (
            "a.php",
            "utf-8",
            "<?php require 'config.php'; header(\"Content-Type: text/html; charset=$cs\") ?>안녕하세요",
        ),
    ]);
    let findings = site.summary(&site.check(&Checker::default()));
    assert_eq!(findings[0], "a.php wrong-declaration");
    assert_eq!(findings.last().unwrap(), "config.php legacy-encoding");
    assert_eq!(site.convert().0.text("config.php"), "<?php $cs = 'utf-8';");
}

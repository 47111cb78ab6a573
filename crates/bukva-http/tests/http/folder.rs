//! Which files are sent.

use crate::*;

async fn status(folder: &Folder, path: &str) -> u16 {
    ask(folder, request("GET", path, &[])).await.status().as_u16()
}

#[rustfmt::skip]
const SOURCE: [&str; 35] = [
    "id_rsa", "cert.p12", "htpasswd.txt", "users.dbf", "access_log.1", "backup/db.gz", "data",
    "Backups/users.csv", "site.tar.gz", "CVS/Root", "RCS/a.html,v", "a.pl", "a.html.gz", "a.tpl",
    "client_secret.json", "logs/2004.txt",
    "config.php", "CONFIG.PHP3", "db.inc", "a.asp", "a.cgi", "db.sql", "db.sql.gz", "a.html.bak",
    "a.html~", "#a.html#", "config.php.txt", "config.php_1", "web.config", "site-backup.zip",
    "users.sqlite3", "cgi-bin/counter", "WEB-INF/web.xml", "_vti_pvt/service.cnf", "error_log",
];

#[tokio::test]
async fn source_dumps_and_backups_are_sent_only_when_asked_for() {
    let files = site(&SOURCE.map(|name| (name, &b"password"[..])));
    let folder = Folder::open(&files).unwrap();
    for name in SOURCE {
        let path = format!("/{}", name.replace('#', "%23"));
        assert_eq!(status(&folder, &path).await, 404, "{name}");
        assert_eq!(status(&folder.clone().allow_source(), &path).await, 200, "{name}");
    }
    for disguise in ["/config%2ephp", "/config.php/", "/config.php/.", "/config.php%00.html"] {
        assert_eq!(status(&folder, disguise).await, 404, "{disguise}");
    }
}

/// The status of a file with this name and content, which `allow_source` must turn into a 200.
async fn status_of(name: &str, content: &[u8]) -> u16 {
    let (files, path) = (site(&[(name, content)]), format!("/{name}"));
    let folder = Folder::open(&files).unwrap();
    assert_eq!(status(&folder.clone().allow_source(), &path).await, 200);
    status(&folder, &path).await
}

#[tokio::test]
async fn code_anywhere_in_a_page_is_source() {
    for code in [
        "<?php $password = 'a' ?>",
        "<?PHP\r\n",
        "<textarea><?= $key ?></textarea>",
        "<? $password = 'a' ?>",
        "<?\r\n\t@mysql_connect ('host', 'user', 'a');",
        "<?include 'db.inc'?>",
        "<? /* settings */",
        "<? Db::open('a') ?>",
        "<script>let a = '<?php echo $a ?>'</script>",
        "<script language=\"php\">$a = 1</script>",
        "<script></SCRIPT><% db.Open \"pwd=a\" %>",
        "<%@ page import=\"java.sql.*\" %>",
        "<SCRIPT LANGUAGE=VBScript RUNAT = 'Server'>",
        "<CFQUERY password=a>",
        "\x1b$B@/<#\x1b(B<?php $a ?>",
    ] {
        let page = format!("<html><p>Text {code} and more");
        let wide = |encoding| encode(&format!("\u{feff}{page}"), encoding);
        for bytes in [page.clone().into(), wide(Encoding::UTF_16LE), wide(Encoding::UTF_16BE)] {
            assert_eq!(status_of("a.html", &bytes).await, 404, "{code}");
        }
    }
    for name in ["a.htm", "a.shtml", "a.xml", "a.svg", "a.css", "a.js", "a.tpl", "header"] {
        assert_eq!(status_of(name, b"text <?php $password = 'a' ?>").await, 404, "{name}");
    }
    for name in ["a.txt", "a.json", "a.gif"] {
        assert_eq!(status_of(name, b"\xef\xbb\xbf\r\n<?PHP $a = '\0'").await, 404, "{name}");
    }
}

#[tokio::test]
async fn keys_databases_and_scripts_are_withheld_under_any_name() {
    let base64 = "MIIEvQ+/".repeat(8);
    let key = format!("-----BEGIN RSA PRIVATE KEY-----\r\n{base64}\r\n");
    let account = format!(r#"{{"private_key": "-----BEGIN PRIVATE KEY-----\n{base64}\n"}}"#);
    let late = format!("{}{key}", "text ".repeat(100_000));
    for content in [
        &key,
        &account,
        &late,
        "SQLite format 3\0",
        "#!/usr/bin/perl\n",
        "\u{feff}#! /bin/sh\r\n",
        "admin:$apr1$salt$hash\n",
    ] {
        for name in ["a.txt", "a.json", "a.js", "a.html", "a.html.pl", "README", ".well-known/a"] {
            assert_eq!(status_of(name, content.as_bytes()).await, 404, "{name}: {content:.40}");
        }
    }
}

#[tokio::test]
async fn a_zip_file_is_judged_by_the_names_in_it() {
    for (inside, expected) in [("www/Config.PHP", 404), ("www/.env", 404), ("song.mid", 200)] {
        let size = (inside.len() as u16).to_le_bytes();
        let entry = [&b"PK\x01\x02"[..], &[0; 24], &size, &[0; 16], inside.as_bytes()].concat();
        let zip = [&b"PK\x03\x04"[..], &vec![0; 300_000], &entry].concat();
        assert_eq!(status_of("files.zip", &zip).await, expected, "{inside}");
    }
}

#[tokio::test]
async fn the_names_in_a_mirror_are_sent_with_their_types() {
    let page = &b"\n<!DOCTYPE HTML><p>"[..];
    let files = site(&[("about", page), ("index.html.pl", page)]);
    for path in ["/about", "/index.html.pl"] {
        let response = ask(&Folder::open(&files).unwrap(), request("GET", path, &[])).await;
        assert_eq!(header(&response, "content-type"), Some("text/html"), "{path}");
    }
}

#[tokio::test]
async fn what_only_shows_or_resembles_code_is_sent() {
    for (name, content) in [
        ("a.html", "<pre>&lt;?php echo $a; ?&gt; &lt;% Dim a %&gt; &#60;?= $a ?></pre>"),
        ("a.html", "<?xml version='1.0'?><? xml ?><?xml:namespace prefix=o /><?import a=b>"),
        ("a.html", "Class<?> List<? extends T> <???> <%)))><"),
        ("a.html", "<script type=text/template><% if (a) { %></script><title><%= title %>"),
        ("a.html", "<script language=JavaScript src=server.php></script>"),
        ("a.html", "\x1b$B<?<%<?=q\x1b(B"),
        ("a.svg", "<svg><?xpacket begin=''?>"),
        ("a.js", "/<?$/.test(a); _.template('<% print(a) %>')"),
        ("a.js", "if (pem.startsWith('-----BEGIN PRIVATE KEY-----')) parse(pem)"),
        ("a.txt", "A script starts with <?php"),
        ("a.md", "```php\n<?php echo 1;\n```"),
        ("a.png", "PNG\0<?="),
    ] {
        assert_eq!(status_of(name, content.as_bytes()).await, 200, "{content}");
    }
}

#[tokio::test]
async fn code_is_found_at_any_depth_and_after_a_change() {
    const BLOCK: usize = 256 << 10;
    let files = site(&[]);
    let (folder, path) = (Folder::open(&files).unwrap(), files.path().join("a.html"));
    let text = |length| "text ".repeat(BLOCK)[..length].to_owned();
    for depth in (BLOCK - 1030..BLOCK - 1020).chain(BLOCK - 6..BLOCK + 2).chain([4 * BLOCK]) {
        std::fs::write(&path, text(depth) + &text(2000)).unwrap();
        assert_eq!(status(&folder, "/a.html").await, 200);
        std::fs::write(&path, text(depth) + "<?php $a ?>" + &text(3000)).unwrap();
        for headers in [&[][..], &[("range", "bytes=-3020")]] {
            assert_eq!(ask(&folder, request("GET", "/a.html", headers)).await.status(), 404);
        }
    }
}

#[tokio::test]
async fn ordinary_names_are_sent() {
    let names = [
        "example.pl/a.txt",
        "index.php.html",
        "logo.old.png",
        "songs.zip",
        ".well-known/a",
        "~user/a.htm",
        "messages.pl.json",
        "index.html.pl",
        "CVs/a.pdf",
        "blog/catalog.xml",
        "sitemap.xml.gz",
        "FONTS/A.WOFF2",
        "lost-password.html",
        "README",
    ];
    let files = site(&names.map(|name| (name, &b"public"[..])));
    for name in names {
        assert_eq!(
            status(&Folder::open(&files).unwrap(), &format!("/{name}")).await,
            200,
            "{name}"
        );
    }
}

#[tokio::test]
async fn dot_files_and_the_outside_are_never_sent() {
    let names =
        ["secret.txt", "www/.htpasswd", "www/.git/index.html", "www/.well-known/.a", "www/a/b.txt"];
    let files = site(&names.map(|name| (name, &b"password"[..])));
    let folder = Folder::open(files.path().join("www")).unwrap().allow_source();
    let absolute =
        format!("/%2f{}/secret.txt", files.path().display().to_string().replace('\\', "/"));
    for path in [
        "/.htpasswd",
        "/%2ehtpasswd",
        "/.git",
        "/.git/",
        "/.well-known/.a",
        "/../secret.txt",
        "/a/%2e%2e/%2e%2e/secret.txt",
        "/a%2f..%2f..%2fsecret.txt",
        "/..%5csecret.txt",
        &absolute,
    ] {
        assert_eq!(status(&folder, path).await, 404, "{path}");
    }
}

#[cfg(unix)]
#[tokio::test]
async fn links_lead_only_to_what_is_public() {
    let files = site(
        &["www-old/index.html", "www/page.html", "www/db.php", "www/.env", "www/sub/a"]
            .map(|name| (name, &b"a"[..])),
    );
    let root = files.path().join("www");
    let folder = Folder::open(&root).unwrap();
    for (link, target, path, expected) in [
        ("alias.html", "page.html", "/alias.html", 200),
        ("out.html", "../www-old/index.html", "/out.html", 404),
        ("out", "../www-old", "/out/index.html", 404),
        ("out2", "../www-old", "/out2", 404),
        ("sub/index.html", "../../www-old/index.html", "/sub/", 404),
        ("db.txt", "db.php", "/db.txt", 404),
        ("env.txt", ".env", "/env.txt", 404),
        ("loop", "loop", "/loop", 404),
    ] {
        std::os::unix::fs::symlink(target, root.join(link)).unwrap();
        assert_eq!(status(&folder, path).await, expected, "{path}");
    }
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn legacy_names_are_sent_and_pipes_are_not() {
    use std::os::unix::ffi::OsStrExt;
    let files = site(&[]);
    std::fs::write(files.path().join(std::ffi::OsStr::from_bytes(b"\xe4\xee\xec.htm")), "a")
        .unwrap();
    let made = std::process::Command::new("mkfifo").arg(files.path().join("pipe.txt")).status();
    assert!(made.unwrap().success());
    let folder = Folder::open(&files).unwrap();
    assert_eq!(status(&folder, "/%E4%EE%EC.htm").await, 200);
    assert_eq!(status(&folder, "/pipe.txt").await, 404);
}

#[tokio::test]
async fn a_folder_gives_its_index_on_this_host() {
    let files = site(&[("example.org/index.htm", b"old")]);
    let folder = Folder::open(&files).unwrap();
    assert_eq!(ask(&folder, request("GET", "/example.org/", &[])).await.body(), "old");
    let moved = ask(&folder, request("GET", "//example.org?a=1", &[])).await;
    assert_eq!(
        (moved.status().as_u16(), header(&moved, "location")),
        (307, Some("./example.org/?a=1"))
    );
    assert_eq!(status(&folder, "/").await, 404, "there are no listings");
    assert_eq!(ask(&folder, request("PUT", "/example.org/", &[])).await.status(), 405);
}

#[test]
fn only_a_folder_can_be_opened() {
    let files = site(&[("a.html", b"")]);
    assert!(Folder::open(files.path().join("a.html")).is_err());
    assert!(Folder::open(files.path().join("absent")).is_err());
}

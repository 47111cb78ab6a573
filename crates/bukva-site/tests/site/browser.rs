//! A site of mixed encodings looks and acts the same in Chromium before and after conversion.

use bukva_testkit::{Server, chromium};

use crate::apache::Apache;
use crate::{JAPANESE, RUSSIAN, Site, encode};

/// Visible text, scripts' strings, CSS content and images, link targets, and what forms would send.
const OBSERVE: &str = r#"({
    text: document.body.innerText,
    title: document.title,
    strings: [window.own, window.outside],
    content: ["::before", "::after"].map(it => getComputedStyle(document.body, it).content),
        quotes: getComputedStyle(document.body).quotes,
    image: getComputedStyle(document.body).backgroundImage.replace(location.origin, ""),
    links: [...document.links].map(it => it.href.replace(location.origin, "")),
    forms: [...document.forms].map(it => it.acceptCharset || document.characterSet),
    frames: [...document.querySelectorAll("iframe")].map(it => it.contentDocument.body.innerText),
})"#;

fn mixed_site(outside: &Server) -> Site {
    let [script, sheet, import] =
        ["/x.js", "/x.css", "/import.css?a=%20"].map(|path| outside.url(path));
    let home = format!(
        "<html><head><title>Главная</title>\r\n\
         <meta http-equiv=Content-Type content='text/html; charset=windows-1251'>\
         <link rel=stylesheet href=style.css><link rel=stylesheet href={sheet}>\
         <style>@import url({import});</style>\
         <script src=own.js></script><script src={script}></script></head>\r\n<body>{RUSSIAN}\
         <a href='поиск?q=чай&amp;r=&#1103;&eacute;#якорь'>1</a><a href='mailto:a@b?subject=чай'>2</a>\
         <form action=search></form><iframe src=frame.html></iframe>"
    );
    let japanese =
        |head: &str| format!("<html><head>{head}</head><body>{JAPANESE} <a href='?q=表示ア'>x</a>");
    let site = Site::new(&[
        ("index.html", "cp1251", &home),
        ("own.js", "cp1251", "own = 'Да'"),
        ("style.css", "cp1251", "@import 'more.css'; body { background: url(a.png?q=чай) }"),
        ("more.css", "koi8-r", "@charset \"koi8-r\"; body::after { content: 'Конец' }"),
        ("frame.html", "cp1251", "Нет"),
        (
            "page.shtml",
            "koi8-r",
            "<html><head><!--#include virtual='meta.html' --></head><body>Привет, <!--#include file=\"name.html\" -->",
        ),
        ("meta.html", "ascii", "<meta charset=koi8-r>"),
        ("name.html", "koi8-r", "мир"),
        (
            "utf8.html",
            "utf-8",
            &format!("<meta charset=utf-8><script src=own.js charset=cp1251></script>{RUSSIAN}"),
        ),
        ("utf16.html", "utf-16le", &format!("\u{feff}<html>{RUSSIAN}<a href=?q=я>x</a>")),
        ("jis.html", "iso-2022-jp", &japanese("<meta charset=iso-2022-jp>")),
        (
            "served/.htaccess",
            "ascii",
            "AddDefaultCharset Shift_JIS\n<IfModule mod_mime.c>\nAddCharset EUC-JP .txt\n</IfModule>",
        ),
        ("served/good.html", "sjis", &japanese("<script src=damaged.js></script>")),
        ("served/damaged.js", "sjis", &format!("own = '{JAPANESE}' //")),
        (
            "served/index.html",
            "sjis",
            &japanese("<script src=shared.js></script><link rel=stylesheet href=shared.css>"),
        ),
        ("served/shared.js", "sjis", "own = '表示'"),
        ("served/shared.css", "sjis", "body::after { content: '表示' }"),
        ("served/below/index.html", "sjis", &japanese("")),
        ("served/good.txt", "euc-jp", JAPANESE),
        ("served/damaged.txt", "euc-jp", JAPANESE),
    ]);
    ["served/index.html", "served/damaged.js", "served/damaged.txt"]
        .into_iter()
        .for_each(|path| site.damage(path));
    site
}

#[test]
fn chromium_sees_the_same_site_before_and_after() {
    let outside = Server::start(|path| match path {
        "/x.js" => Some(("text/javascript".into(), encode("outside = 'Извне'", "cp1251"))),
        "/import.css" => Some(("text/css".into(), encode("body { quotes: '«' '»' }", "cp1251"))),
        _ => Some(("text/css".into(), encode("body::before { content: 'Начало' }", "cp1251"))),
    });
    let before = mixed_site(&outside);
    let (after, findings) = before.convert();
    let doubtful =
        ["served/damaged.js in-doubt", "served/damaged.txt in-doubt", "served/index.html in-doubt"];
    assert_eq!(
        findings,
        [&["index.html outside-file", "index.html form-encoding"][..], &doubtful].concat()
    );
    let legacy = after.snapshot().into_values().filter(|bytes| str::from_utf8(bytes).is_err());
    assert_eq!(legacy.count(), doubtful.len());

    let pages = [
        "index.html",
        "page.shtml",
        "utf8.html",
        "utf16.html",
        "jis.html",
        "served/good.html",
        "served/index.html",
        "served/below/index.html",
        "served/good.txt",
        "served/damaged.txt",
    ];
    let servers = [&before, &after].map(|site| Apache::serve(site.root()));
    let urls: Vec<_> =
        servers.iter().flat_map(|server| pages.map(|page| server.url(page))).collect();
    let mut seen = chromium::evaluate(&urls, OBSERVE);
    let (seen_before, seen_after) = seen.split_at_mut(pages.len());
    for ((page, before), after) in pages.iter().zip(&*seen_before).zip(&*seen_after) {
        assert_eq!(before, after, "{page}");
    }
    // The pages were right to begin with, and not equally garbled.
    assert_eq!(seen_after[0]["strings"], serde_json::json!(["Да", "Извне"]));
    assert_eq!(seen_after[0]["content"], serde_json::json!(["\"Начало\"", "\"Конец\""]));
    assert_eq!(seen_after[0]["quotes"], "\"«\" \"»\"");
    assert_eq!(seen_after[0]["frames"][0], "Нет");
    assert_eq!(seen_after[1]["text"], "Привет, мир");
    assert_eq!(seen_after[5]["strings"][0], JAPANESE);
    assert_eq!(seen_after[6]["strings"][0], "表示");
}

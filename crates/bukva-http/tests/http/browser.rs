//! Real Chromium reads the same files from a misconfigured server and from ours.

use bukva_testkit::chromium;

use crate::*;

const JAPANESE: &str =
    "今日は天気がいいので、友達と一緒に公園へ散歩に行きました。表示を確認してください。";
const POLISH: &str = "Zażółć gęślą jaźń, a potem wróć do domu, gdzie czeka świeży chleb.";

/// The page's text, a script's string and a style sheet's.
const READ: &str = "[document.body.innerText.trim(), window.word ?? '', \
    getComputedStyle(document.body, '::after').content].join('|')";

/// Each page's name and bytes, and what [`READ`] should give for it.
fn pages() -> Vec<(&'static str, Vec<u8>, String)> {
    let page = |name, head: &str, text: &str, encoding| {
        (name, encode(&format!("{head}<p>{text}"), encoding), format!("{text}||none"))
    };
    let linking = "<meta charset=windows-1251><script src=word.js></script><link rel=stylesheet href=word.css>";
    let (name, bytes, _) = page("linking.html", linking, RUSSIAN, Encoding::WINDOWS_1251);
    vec![
        (name, bytes, format!("{RUSSIAN}|{RUSSIAN}|\"{RUSSIAN}\"")),
        page("koi8.html", "<meta charset=koi8-r>", RUSSIAN, Encoding::KOI8_R),
        page("sjis.htm", "<meta charset=shift_jis>", JAPANESE, Encoding::SHIFT_JIS),
        page("long.html", "<meta charset=euc-jp>", &JAPANESE.repeat(1000), Encoding::EUC_JP),
        page("latin2.html", "<meta charset=iso-8859-2>", POLISH, Encoding::ISO_8859_2),
        page("undeclared.html", "", RUSSIAN, Encoding::WINDOWS_1251),
        page("utf8.html", "", POLISH, Encoding::UTF_8),
        page("stale.html", "<meta charset=iso-8859-1>", RUSSIAN, Encoding::UTF_8),
        page("false.html", "<meta charset=iso-8859-1>", RUSSIAN, Encoding::WINDOWS_1251),
        ("plain.txt", encode(RUSSIAN, Encoding::IBM866), format!("{RUSSIAN}||none")),
    ]
}

#[test]
fn pages_garbled_by_a_wrong_default_read_well_in_both_modes() {
    let pages = pages();
    let script = encode(&format!("var word = '{RUSSIAN}'"), Encoding::WINDOWS_1251);
    let style = encode(&format!("body::after {{ content: '{RUSSIAN}' }}"), Encoding::WINDOWS_1251);
    let mut files = vec![("word.js", &script[..]), ("word.css", &style)];
    files.extend(pages.iter().map(|(name, bytes, _)| (*name, &bytes[..])));
    let files = site(&files);

    let root = files.path().to_owned();
    let plain = bukva_testkit::Server::start(move |path| {
        let media_type = mime_guess::from_path(path).first()?;
        Some((
            format!("{media_type}; charset=ISO-8859-1"),
            std::fs::read(root.join(&path[1..])).ok()?,
        ))
    });
    let ours =
        BOTH_MODES.map(|layer| format!("http://{}/", start(loopback(), layer(), files.path())));
    let servers = [&plain.url("/"), &ours[0], &ours[1]];
    let urls: Vec<_> =
        pages.iter().flat_map(|page| servers.map(|server| format!("{server}{}", page.0))).collect();

    let read = chromium::evaluate(&urls, READ);
    assert_eq!(read.len(), urls.len());
    for ((name, _, expected), read) in pages.iter().zip(read.chunks(3)) {
        assert!(read[0] != *expected, "{name} is not garbled behind the plain server");
        assert!(read[1] == *expected, "{name}, labelled: {}", read[1]);
        assert!(read[2] == *expected, "{name}, transcoded: {}", read[2]);
    }
}

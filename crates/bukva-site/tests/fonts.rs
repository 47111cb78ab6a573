//! `fonts`, with Debian's real fonts, and fontconfig as the judge of what they have.
#![cfg(target_os = "linux")]

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use base64::prelude::{BASE64_STANDARD, Engine};
use bukva_site::fonts::{self, Coverage, Options, Origin};
use bukva_site::{Rule, Settings};
use bukva_testkit::{Server, chromium};
use tempfile::TempDir;

const HANDBOOK: &str = "/usr/share/doc/debian-handbook/html";

fn font(name: &str) -> PathBuf {
    let family = if name.starts_with("Noto") { "noto" } else { "dejavu" };
    format!("/usr/share/fonts/truetype/{family}/{name}.ttf").into()
}

fn bytes_of(name: &str) -> Vec<u8> {
    fs::read(font(name)).expect("the packages fonts-dejavu-core and fonts-noto-core")
}

fn site(files: &[(&str, &[u8])]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    folder
}

fn check(path: impl AsRef<Path>, fonts: &[PathBuf], each: bool) -> Coverage {
    let options = Options { fonts: fonts.to_vec(), each };
    let coverage = fonts::check(&[path], &options, &Settings::default(), &|_, _, _| ());
    assert!(coverage.report.failures.is_empty(), "{:?}", coverage.report.failures);
    coverage
}

fn messages(coverage: &Coverage, rule: Rule) -> Vec<&str> {
    let findings = coverage.report.findings.iter().filter(|finding| finding.rule == rule);
    findings.map(|finding| finding.message.as_str()).collect()
}

/// The missing characters in order, from a report that has a finding for each.
fn missing(coverage: &Coverage) -> String {
    let character = |message: &str| {
        let code = message.split_once("U+").unwrap().1.split(' ').next().unwrap();
        char::from_u32(u32::from_str_radix(code, 16).unwrap()).unwrap()
    };
    let characters = messages(coverage, Rule::MissingGlyph).into_iter().map(character);
    characters.collect::<BTreeSet<_>>().into_iter().collect()
}

fn run(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn fontconfig_charset(font: &Path) -> BTreeSet<char> {
    let ranges = run(Command::new("fc-query").arg("--format=%{charset}").arg(font));
    let codes = ranges.split_whitespace().flat_map(|range| {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        u32::from_str_radix(first, 16).unwrap()..=u32::from_str_radix(last, 16).unwrap()
    });
    codes.filter_map(char::from_u32).collect()
}

/// The characters that need a glyph in each folder's pages, by Chromium's parser and Unicode tables.
fn characters_in_chromium(locales: &[&str]) -> Vec<BTreeSet<char>> {
    let server = Server::start(|path| {
        let pages =
            fs::read_dir(format!("{HANDBOOK}{path}")).ok()?.map(|entry| entry.unwrap().path());
        let pages =
            pages.filter(|path| path.extension().is_some_and(|extension| extension == "html"));
        let pages: Vec<_> = pages.map(|path| fs::read_to_string(path).unwrap()).collect();
        let json = serde_json::to_string(&pages).unwrap().replace('<', "\\u003c");
        Some(("text/html; charset=utf-8".into(), format!("<script>pages = {json}</script>").into()))
    });
    let urls: Vec<_> = locales.iter().map(|locale| server.url(&format!("/{locale}"))).collect();
    let script = r"[...new Set(pages.map(page => new DOMParser().parseFromString(page, 'text/html').body.textContent).join(''))]
        .join('').replace(/[\p{White_Space}\p{Cc}\p{Default_Ignorable_Code_Point}]/gu, '')";
    chromium::evaluate(&urls, script)
        .iter()
        .map(|text| text.as_str().unwrap().chars().collect())
        .collect()
}

#[test]
fn the_handbooks_gaps_are_those_that_fontconfig_gives() {
    let locales = ["ru-RU", "ar-MA", "ja-JP"];
    let names = ["DejaVuSans", "DejaVuSerif", "NotoSans-Regular", "NotoNaskhArabic-Regular"];
    for (locale, used) in locales.iter().zip(characters_in_chromium(&locales)) {
        assert!(used.len() > 100);
        for font in names.map(font) {
            let expected: String = used.difference(&fontconfig_charset(&font)).collect();
            let coverage = check(format!("{HANDBOOK}/{locale}"), std::slice::from_ref(&font), true);
            assert_eq!(missing(&coverage), expected, "{locale} in {}", font.display());
        }
    }
}

#[test]
fn only_text_that_is_drawn_counts() {
    let page = "<title>一</title><style>p { content: '二' }</style><script>'三'</script><!-- 四 -->\
        <template><template></template>五</template><svg><title>六</title><text>あ</text></svg>\
        <a href=七 title=七>&#x3044;&#12358</a><input value=え><input type=hidden value=八>\
        <textarea placeholder='&#x304a;'>か</textarea>\u{3000}\u{200d}\u{e0100}\u{2066}\u{115f}";
    let files = site(&[
        ("a.html", page.as_bytes()),
        ("b.php", "<?php if (1 > 0) echo '九'; ?>き".as_bytes()),
        ("c.htm", b"<meta charset=shift_jis>\x82\xad"),
        ("d.svg", "<svg><style>十</style><text><![CDATA[け]]></text></svg>".as_bytes()),
        ("feed.xml", "<rss>百</rss>".as_bytes()),
    ]);
    assert_eq!(missing(&check(&files, &[font("DejaVuSans")], true)), "あいうえおかきくけ");
}

#[test]
fn gaps_have_a_script_a_count_a_place_and_a_cure() {
    let files = site(&[
        ("a.html", "<p>\r\nab &#x915; あいうえおか".as_bytes()),
        ("b.html", "कक かー".as_bytes()),
    ]);
    let findings = check(&files, &[font("DejaVuSans")], false).report.findings;
    let summary: Vec<_> = findings
        .iter()
        .map(|finding| (&*finding.message, finding.count, finding.line, finding.column))
        .collect();
    let expected = [
        ("the given fonts lack U+0915 क (Devanagari)", 3, 2, 4),
        ("the given fonts lack 7 characters (Hiragana): あいうえおかー", 8, 2, 12),
    ];
    assert_eq!(summary, expected);
    assert!(findings[0].path.ends_with("a.html"));
    let cure = findings[0].help.strip_prefix("add ").unwrap().split(',').next().unwrap();
    assert!(run(Command::new("fc-list").args([":charset=915", "family"])).contains(cure), "{cure}");
}

#[test]
fn the_sites_fonts_are_found_in_every_format_and_kept_to_their_ranges() {
    let inline = BASE64_STANDARD.encode(bytes_of("NotoSansOgham-Regular"));
    let page = format!(
        "<link rel='Stylesheet' href='../css/main.css?v=1'>\
        <style>@font-face {{ src: url(data:font/ttf;base64,{inline}) }}</style>ᚁᚂ אב აბ ᚠᚢ"
    );
    let main = "@import 'more.css'; @import 'main.css';
        @font-face { src: url(../fonts/hebrew.woff2); unicode-range: U+5D0 }
        @font-face { src: url(https://fonts.example/a.woff2) }";
    let files = site(&[
        ("en/index.html", page.as_bytes()),
        ("css/main.css", main.as_bytes()),
        ("css/more.css", b"@font-face { src: url(a.eot), url(/fonts/georgian%201.woff) }"),
        ("fonts/hebrew.ttf", &bytes_of("NotoSansHebrew-Regular")),
        ("fonts/georgian 1.ttf", &bytes_of("NotoSansGeorgian-Regular")),
    ]);
    run(Command::new("woff2_compress").arg(files.path().join("fonts/hebrew.ttf")));
    run(Command::new("sfnt2woff").arg(files.path().join("fonts/georgian 1.ttf")));
    for path in [files.path(), &files.path().join("en/index.html")] {
        let coverage = check(path, &[], true);
        assert_eq!((coverage.origin, coverage.fonts, coverage.remote), (Origin::Site, 3, 1));
        assert_eq!(missing(&coverage), "בᚠᚢ");
        assert_eq!(coverage.report.findings.len(), 3);
    }
}

#[test]
fn without_fonts_of_its_own_a_site_gets_the_machines() {
    let files = site(&[("a.html", "Жук \u{40000}".as_bytes())]);
    let coverage = check(&files, &[], true);
    assert_eq!((coverage.origin, &*missing(&coverage)), (Origin::Machine, "\u{40000}"));
}

#[test]
fn a_font_that_cannot_shape_the_sites_script_is_reported() {
    for (name, text, script) in [
        ("NotoNaskhArabic-Regular", "مرحبا", "Arabic"),
        ("NotoSansDevanagari-Regular", "नमस्ते", "Devanagari"),
        ("NotoSansTamil-Regular", "வணக்கம்", "Tamil"),
    ] {
        let mut crippled = bytes_of(name);
        let record = crippled.windows(4).position(|tag| tag == b"GSUB").unwrap();
        crippled[record + 3] = b'C';
        let files = site(&[("a.html", text.as_bytes()), ("b.html", b"123"), ("a.ttf", &crippled)]);
        assert_eq!(check(&files, &[font(name)], true).report.findings, []);

        let crippled = [files.path().join("a.ttf")];
        let coverage = check(&files, &crippled, true);
        assert!(
            matches!(messages(&coverage, Rule::MissingShaping)[..], [it] if it.contains(script))
        );
        assert!(
            messages(&check(files.path().join("b.html"), &crippled, true), Rule::MissingShaping)
                .is_empty()
        );
    }
}

#[test]
fn a_corrupt_font_is_one_finding_and_the_rest_go_on() {
    let whole = bytes_of("NotoSansHebrew-Regular");
    let mut bomb = [&b"wOFF"[..], &[0; 60]].concat();
    (bomb[13], bomb[56]) = (1, 0xff);
    let rules = "<style>@font-face { src: url(cut.ttf), url(empty.otf), url(bad.woff2), url(bomb.woff), \
        url(absent.ttf), url(good.ttf) }</style>אЖ";
    let files = site(&[
        ("a.html", rules.as_bytes()),
        ("b.html", rules.as_bytes()),
        ("cut.ttf", &whole[..whole.len() - 100]),
        ("empty.otf", b""),
        ("bad.woff2", b"wOF2 and then nonsense"),
        ("bomb.woff", &bomb),
        ("good.ttf", &whole),
    ]);
    let coverage = check(&files, &[], true);
    assert_eq!((messages(&coverage, Rule::UnreadableFont).len(), &*missing(&coverage)), (5, "Ж"));

    let given = ["cut.ttf", "good.ttf"].map(|name| files.path().join(name));
    let coverage = check(&files, &given, true);
    assert_eq!(messages(&coverage, Rule::UnreadableFont), ["the font is cut short"]);
    assert_eq!(missing(&coverage), "Ж");
}

#[test]
fn a_gap_is_reported_for_the_pages_that_its_rule_is_on_in() {
    let settings = b"[disable-in]\n'a.html' = ['missing-glyph']";
    let files = site(&[
        ("bukva.toml", settings),
        ("a.html", "<p>虫虫".as_bytes()),
        ("b.html", "<p>虫".as_bytes()),
    ]);
    let options = Options { fonts: vec![font("DejaVuSans")], each: false };
    let settings = Settings::discover(files.path()).unwrap();
    let findings = fonts::check(&[&files], &options, &settings, &|_, _, _| ()).report.findings;
    let summary: Vec<_> =
        findings.iter().map(|finding| (finding.path.ends_with("b.html"), finding.count)).collect();
    assert_eq!(summary, [(true, 1)]);
}

//! The Recover policy on damaged and mislabelled pages: how often it is right, and how fast.

use std::collections::BTreeMap;

use anyhow::Result;
use bukva::html::{Token, Tokenizer};
use bukva::{Encoding, Sniffer};
use bukva_bench::{Language, Options, SIZES, Table, encode, handbook, repeat_to, rivals};

/// How many passages of each language and encoding are damaged in each way.
const PASSAGES: usize = 150;

fn main() -> Result<()> {
    let options = Options::from_args();
    if options.wants("accuracy") || options.wants("misses") {
        accuracy(options.only.iter().any(|name| name == "misses"))?;
    }
    if options.wants("speed") {
        speed(&options)?;
    }
    Ok(())
}

/// A page in parts, and the label that its header gives.
struct Case<'a> {
    kind: &'static str,
    label: Option<&'static str>,
    parts: Vec<(&'a str, Encoding)>,
}

fn cases<'a>(body: &'a str, line: &'a str, legacy: Encoding) -> Vec<Case<'a>> {
    let (utf8, western, name) = (Encoding::UTF_8, Encoding::WINDOWS_1252, Some(legacy.name()));
    let first = line.find(|next: char| !next.is_ascii()).unwrap_or(0);
    let few =
        &line[..line[first..].char_indices().nth(2).map_or(line.len(), |third| first + third.0)];
    let case = |kind, label, parts: &[_]| Case { kind, label, parts: parts.to_vec() };
    vec![
        case("legacy, declared", name, &[(body, legacy)]),
        case("legacy, declared, two characters", name, &[(few, legacy)]),
        case("legacy, declared as UTF-8", Some("utf-8"), &[(line, legacy)]),
        case("UTF-8, declared as legacy", name, &[(line, utf8)]),
        case("UTF-8, declared as legacy, two characters", name, &[(few, utf8)]),
        case("UTF-8 with stray symbols", None, &[(line, utf8), (" © 2004 “A” – 5 €", western)]),
        case("UTF-8 with a legacy include", Some("utf-8"), &[(body, utf8), (line, legacy)]),
        case("UTF-8 with a legacy include, undeclared", None, &[(body, utf8), (line, legacy)]),
        case("legacy with a UTF-8 include", name, &[(body, legacy), (line, utf8)]),
        case("legacy with a UTF-8 include, undeclared", None, &[(body, legacy), (line, utf8)]),
        case("UTF-16 with no BOM", None, &[(line, Encoding::UTF_16LE)]),
    ]
}

fn accuracy(shows_misses: bool) -> Result<()> {
    let mut tally: BTreeMap<&str, [u32; 2]> = BTreeMap::new();
    let mut record = |kind, sniffer: &Sniffer, bytes: &[u8], expected: &str| {
        let text = sniffer.decode(bytes).map(|document| document.text).unwrap_or_default();
        let [right, all] = tally.entry(kind).or_default();
        (*right, *all) = (*right + u32::from(text == expected), *all + 1);
        if shows_misses && text != expected {
            let same = text.chars().zip(expected.chars()).take_while(|(a, b)| a == b).count();
            let show = |text: &str| {
                text.chars().skip(same.saturating_sub(12)).take(32).collect::<String>()
            };
            println!(
                "{kind}: {:?} for {:?} ({})",
                show(&text),
                show(expected),
                sniffer.sniff(bytes).encoding
            );
        }
    };
    for language in handbook() {
        for &legacy in language.legacy {
            for passage in lines(language, legacy)?.chunks_exact(5).take(PASSAGES) {
                let body: String =
                    passage[1..].iter().map(|line| format!("<p>{line}</p>\n")).collect();
                let line = &passage[0];
                for Case { kind, label, parts } in cases(&body, line, legacy) {
                    let header = label.map(|label| format!("text/html; charset={label}"));
                    let bytes: Vec<_> =
                        parts.iter().flat_map(|part| encode_exactly(part.0, part.1)).collect();
                    let expected: String = parts.iter().map(|part| part.0).collect();
                    record(kind, &Sniffer::new().content_types(header.iter()), &bytes, &expected);
                }
                let last = line.bytes().rposition(|byte| !byte.is_ascii()).unwrap_or(0);
                let cut = [body.as_bytes(), &line.as_bytes()[..last], b"...</p>"].concat();
                record(
                    "UTF-8 with a cut character",
                    &Sniffer::new(),
                    &cut,
                    &String::from_utf8_lossy(&cut),
                );
            }
        }
    }
    println!("\n| Page | Cases | Right text |\n| --- | ---: | ---: |");
    for (kind, [right, all]) in tally {
        println!("| {kind} | {all} | {:.1}% |", 100.0 * f64::from(right) / f64::from(all));
    }
    Ok(())
}

fn encode_exactly(text: &str, encoding: Encoding) -> Vec<u8> {
    encoding.encode(text).map(Vec::from).unwrap_or_default()
}

/// A translation's distinct runs of text that have non-ASCII letters and fit in `legacy`.
fn lines(language: Language, legacy: Encoding) -> Result<Vec<String>> {
    let mut seen = std::collections::HashSet::new();
    let mut lines = Vec::new();
    for page in language.texts()? {
        for token in Tokenizer::html(page.as_bytes()) {
            let Token::Text(span) = token else { continue };
            let line = page[span].trim();
            let has_letters = line.chars().any(|next| !next.is_ascii() && next.is_alphabetic());
            if has_letters
                && line.len() >= 30
                && legacy.encode(line).is_ok()
                && seen.insert(line.to_owned())
            {
                lines.push(line.to_owned());
            }
        }
    }
    Ok(lines)
}

/// `bukva::decode` on pages of awkward shapes, against the fastest detector and decoder.
fn speed(options: &Options) -> Result<()> {
    let cyrillic = Encoding::WINDOWS_1251;
    let russian = lines(Language::named("ru-RU"), cyrillic)?;
    let chinese = lines(Language::named("zh-CN"), Encoding::GBK)?.concat();
    let strays: Vec<u8> =
        russian.iter().flat_map(|line| [line.as_bytes(), b" \xa9\n"].concat()).collect();
    let russian = russian.join("\n");
    let shapes = [
        ("a stray on each line", "", strays),
        ("one long comment", "<!-- ", encode(&russian, cyrillic)),
        ("one long script", "<script>", encode(&russian, cyrillic)),
        ("UTF-8", "", russian.clone().into_bytes()),
        ("Chinese, no markup", "", encode(&chinese, Encoding::GBK)),
        ("UTF-16, no BOM", "", encode_exactly(&russian, Encoding::UTF_16LE)),
        ("ASCII", "", b"<p>Plain text, and <b>more</b> of it.</p>\n".to_vec()),
    ];
    let mut table = Table::new("Finding the encoding and decoding");
    for (name, start, body) in &shapes {
        for (size, length) in SIZES {
            let pages = [[start.as_bytes(), &repeat_to(body, length)].concat()];
            let race = options
                .race(&pages, pages[0].len())
                .enter("bukva", |page| bukva::decode(page))
                .enter("CED, encoding_rs", |page| rivals::ced(page).decode(page));
            table.row(&format!("{name}, {size}"), &race.run());
        }
    }
    table.finish();
    Ok(())
}

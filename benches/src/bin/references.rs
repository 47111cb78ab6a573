//! Unescaping against htmlize, escaping against v_htmlescape, and encoding against encoding_rs.

use anyhow::Result;
use bukva::Encoding;
use bukva::charref::{Context, Escaper, Style, escape, unescape};
use bukva_bench::{Language, Options, Table};

/// A row's name and inputs.
type Row = (&'static str, Vec<String>);

fn main() -> Result<()> {
    let options = Options::from_args();
    unescaping(&options)?;
    escaping(&options)?;
    encoding(&options)
}

fn unescaping(options: &Options) -> Result<()> {
    let rows = [
        ("English pages", Language::named("en-US").texts()?),
        ("Russian pages", Language::named("ru-RU").texts()?),
        ("French prose, named", as_references("fr-FR", Style::Named)?),
        ("Russian prose, named", as_references("ru-RU", Style::Named)?),
        ("Russian prose, decimal", as_references("ru-RU", Style::Decimal)?),
        ("Chinese prose, decimal", as_references("zh-CN", Style::Decimal)?),
        ("Chinese prose, hex", as_references("zh-CN", Style::Hex)?),
        ("Every name, shuffled", vec![every_name()]),
        ("100 bytes of French, named", snippets(&as_references("fr-FR", Style::Named)?)),
    ];
    let mut table = Table::new("Unescaping");
    for (name, texts) in wanted(options, rows) {
        let race = options.race(&texts, bytes(&texts)).enter_equal(
            |text| unescape(text, Context::Text),
            "htmlize",
            htmlize::unescape,
        );
        table.row(name, &race.run());
    }
    table.finish();
    Ok(())
}

fn escaping(options: &Options) -> Result<()> {
    let rows = [
        ("English markup", Language::named("en-US").texts()?),
        ("English prose", prose("en-US")?),
        ("Russian prose", prose("ru-RU")?),
        ("100 bytes of French prose", snippets(&prose("fr-FR")?)),
    ];
    let rival = |text: &String| {
        let mut escaped = String::with_capacity(text.len() + text.len() / 4);
        v_htmlescape::escape_string(text, &mut escaped);
        escaped
    };
    let mut table = Table::new("Escaping");
    for (name, texts) in wanted(options, rows) {
        // The rival also escapes slashes. Without them both do the same work.
        let texts: Vec<_> = texts.iter().map(|text| text.replace('/', "|")).collect();
        for text in &texts {
            assert_eq!(escape(text, Context::Attribute), rival(text).replace("&#x27;", "&#39;"));
        }
        let race = options.race(&texts, bytes(&texts));
        let race = race.enter("bukva", |text| escape(text, Context::Attribute));
        table.row(name, &race.enter("v_htmlescape", rival).run());
    }
    table.finish();
    Ok(())
}

fn encoding(options: &Options) -> Result<()> {
    let mut table = Table::new("Encoding");
    for locale in ["fr-FR", "ru-RU", "ja-JP", "zh-CN"] {
        let language = Language::named(locale);
        let encoding: Encoding = language.legacy[0];
        let name = format!("{locale} pages to {encoding}");
        if options.wants(&name) {
            let codec = encoding_rs::Encoding::for_label(encoding.name().as_bytes()).unwrap();
            let mut texts = language.texts()?;
            texts.iter_mut().for_each(|text| text.retain(|it| encoding.can_encode(it)));
            let race = options.race(&texts, bytes(&texts)).enter_equal(
                |text| encoding.encode(text).unwrap(),
                "encoding_rs",
                |text| codec.encode(text).0,
            );
            table.row(&name, &race.run());
        }
    }
    table.finish();
    Ok(())
}

fn wanted<const N: usize>(options: &Options, rows: [Row; N]) -> impl Iterator<Item = Row> {
    rows.into_iter().filter(|row| options.wants(row.0))
}

fn bytes(texts: &[String]) -> usize {
    texts.iter().map(String::len).sum()
}

fn prose(locale: &str) -> Result<Vec<String>> {
    Language::named(locale).prose()
}

fn as_references(locale: &str, style: Style) -> Result<Vec<String>> {
    let escaper = Escaper::new(Context::Text).ascii().style(style);
    prose(locale)?.iter().map(|text| Ok(escaper.escape(text)?.into_owned())).collect()
}

fn snippets(texts: &[String]) -> Vec<String> {
    let chunks = texts.iter().flat_map(|text| text.as_bytes().chunks_exact(100));
    chunks.filter_map(|chunk| str::from_utf8(chunk).ok()).map(str::to_owned).collect()
}

/// Names in an order that a branch predictor cannot learn.
fn every_name() -> String {
    let names: Vec<_> = ('\0'..'\u{20000}').flat_map(bukva::charref::names).collect();
    let states = std::iter::successors(Some(1u64), |state| Some(state * 48_271 % 0x7FFF_FFFF));
    states.take(100_000).flat_map(|state| ["&", names[state as usize % names.len()]]).collect()
}

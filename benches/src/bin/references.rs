//! Unescaping against htmlize, escaping against v_htmlescape, and encoding against encoding_rs.
//!
//! This suite alone turns on encoding_rs's `fast-legacy-encode`. That cannot speed bukva up here: it
//! asks encoding_rs for a character's code only once, which is before the timing starts.

use anyhow::Result;
use bukva::Encoding;
use bukva::charref::{Context, Escaper, Style, escape, unescape};
use bukva_bench::{Language, Options, Table, Texts};

/// A row's name and inputs.
type Row<'a> = (&'a str, Vec<String>);

fn main() -> Result<()> {
    let options = Options::from_args();
    let own = options.own_texts()?;
    unescaping(&options, &own)?;
    escaping(&options)?;
    encoding(&options, own)
}

fn unescaping(options: &Options, own: &[Texts]) -> Result<()> {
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
    let own = own.iter().map(|row| (&*row.name, row.texts.clone()));
    for (name, texts) in wanted(options, "Unescaping", rows.into_iter().chain(own)) {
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
    for (name, texts) in wanted(options, "Escaping", rows) {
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

fn encoding(options: &Options, own: Vec<Texts>) -> Result<()> {
    let mut rows = Vec::new();
    for language in ["fr-FR", "ru-RU", "ja-JP", "zh-CN"].map(Language::named) {
        let (locale, encoding) = (language.locale, language.legacy[0]);
        let name = format!("{locale} pages to {encoding}");
        rows.push(Texts { name, encoding: Some(encoding), texts: language.texts()? });
    }
    let mut table = Table::new("Encoding");
    for Texts { name, encoding, mut texts } in rows.into_iter().chain(own) {
        if let Some(encoding) = encoding.filter(|&encoding| encoding != Encoding::UTF_8)
            && let Some(codec) = encoding_rs::Encoding::for_label(encoding.name().as_bytes())
            && codec.output_encoding() == codec
            && options.wants(&format!("Encoding {name}"))
        {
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

fn wanted<'a>(
    options: &Options,
    title: &str,
    rows: impl IntoIterator<Item = Row<'a>>,
) -> impl Iterator<Item = Row<'a>> {
    rows.into_iter().filter(move |row| options.wants(&format!("{title} {}", row.0)))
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

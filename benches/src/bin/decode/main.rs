//! Decoding in a known encoding, against encoding_rs; declared UTF-8, against simdutf8; and UTF-16 in
//! both directions, against simdutf.

mod simdutf_rival;

use anyhow::Result;
use bukva::code_points::CodePoints;
use bukva::{Encoding, Policy, Sniffer};
use bukva_bench::{
    Language, Options, Pages, SIZES, Table, Texts, encode, handbook, repeat_to, thai_phrases,
};

/// Small inputs come in enough different pieces to fill this, or branch predictors would learn them.
const VARIETY: usize = 1_000_000;

fn main() -> Result<()> {
    simdutf_rival::cap_level();
    let options = Options::from_args();
    for (title, single_byte) in [("Single-byte", true), ("Double-byte", false)] {
        let fits = |encoding: &Encoding| encoding.is_single_byte() == single_byte;
        let encodings = |language: Language| language.legacy.iter().copied().filter(fits).collect();
        handbook_rows(&options, title, encodings, race)?;
    }
    handbook_rows(&options, "Declared", |_| vec![Encoding::UTF_8], race_validation)?;
    handbook_rows(&options, "Code points", |_| vec![Encoding::UTF_8], race_widening)?;
    size_table(&options, "Sizes", &KINDS, race)?;
    let truthful = KINDS.partition_point(|kind| kind.written_in == kind.encoding);
    for (title, policy) in [("Believed", Policy::Browser), ("Checked", Policy::Recover)] {
        size_table(&options, title, &KINDS[..truthful], |options, table, pages| {
            race_sniffer(policy, options, table, pages)
        })?;
    }
    own_rows(&options)?;
    utf16_rows(&options)
}

/// The named folders' pages in legacy encodings.
fn own_rows(options: &Options) -> Result<()> {
    let groups = options.own_pages()?;
    for (title, single_byte) in [("Your pages, single-byte", true), ("Your pages, CJK", false)] {
        let mut table = Table::new(title);
        for pages in &groups {
            if pages.encoding.is_single_byte() == single_byte
                && !(pages.encoding == Encoding::UTF_8 || pages.encoding.is_utf16())
                && options.wants(&format!("{title} {}", pages.name))
            {
                race(options, &mut table, pages);
            }
        }
        table.finish();
    }
    Ok(())
}

/// The text of three translations and of the named folders' pages. Speeds count the UTF-8.
fn utf16_rows(options: &Options) -> Result<()> {
    let mut rows = options.own_texts()?;
    for locale in ["fr-FR", "ru-RU", "ja-JP"] {
        rows.push(Texts {
            name: locale.into(),
            encoding: None,
            texts: Language::named(locale).texts()?,
        });
    }
    let wanted =
        |title| rows.iter().filter(move |row| options.wants(&format!("{title} {}", row.name)));
    let mut table = Table::new("To UTF-16");
    for row in wanted("To UTF-16") {
        let race = options.race(&row.texts, row.bytes()).enter_equal(
            |text| Encoding::UTF_16LE.encode(text).unwrap(),
            "simdutf",
            |text| simdutf_rival::encode(text),
        );
        table.row(&row.name, &race.run());
    }
    table.finish();
    let mut table = Table::new("From UTF-16");
    for row in wanted("From UTF-16") {
        let pages: Vec<Vec<u16>> =
            row.texts.iter().map(|text| text.encode_utf16().map(u16::to_le).collect()).collect();
        let race = options.race(&pages, row.bytes()).enter_equal(
            |units| Encoding::UTF_16LE.decode(simdutf_rival::as_bytes(units)),
            "simdutf",
            |units| simdutf_rival::decode(units),
        );
        table.row(&row.name, &race.run());
    }
    table.finish();
    Ok(())
}

fn race(options: &Options, table: &mut Table, pages: &Pages) {
    let Some(codec) = encoding_rs::Encoding::for_label(pages.encoding.name().as_bytes()) else {
        return;
    };
    let race = options.race(&pages.pages, pages.bytes()).enter_equal(
        |page| pages.encoding.decode(page),
        "encoding_rs",
        |page| codec.decode_without_bom_handling(page).0,
    );
    table.row(&pages.name, &race.run());
}

/// A processor's branch predictor can learn much of one translation by heart, which it never gets to
/// do in use. These together are too many for it.
const TOO_MANY_TO_LEARN: [&str; 6] = ["ca-ES", "de-DE", "es-ES", "fr-FR", "nb-NO", "pt-BR"];

/// Each translation in each of its `encodings`, then several together.
fn handbook_rows(
    options: &Options,
    title: &str,
    encodings: impl Fn(Language) -> Vec<Encoding>,
    race: impl Fn(&Options, &mut Table, &Pages),
) -> Result<()> {
    let mut table = Table::new(title);
    for language in handbook() {
        for encoding in encodings(language) {
            if options.wants(&format!("{title} {} {encoding}", language.locale)) {
                race(options, &mut table, &language.declared(encoding)?);
            }
        }
    }
    if let [encoding] = encodings(Language::named(TOO_MANY_TO_LEARN[0]))[..]
        && options.wants(&format!("{title} Six translations {encoding}"))
    {
        let mut pages = Vec::new();
        for locale in TOO_MANY_TO_LEARN {
            pages.extend(Language::named(locale).declared(encoding)?.pages);
        }
        let name = format!("Six translations {encoding}");
        race(options, &mut table, &Pages { name, encoding, pages });
    }
    table.finish();
    Ok(())
}

/// All of `bukva::decode`, sniffing included, against validation alone.
fn race_validation(options: &Options, table: &mut Table, pages: &Pages) {
    let race = options.race(&pages.pages, pages.bytes()).enter_equal(
        |page| bukva::decode(page).unwrap().text,
        "simdutf8",
        |page| simdutf8::basic::from_utf8(page).unwrap(),
    );
    table.row(&pages.name, &race.run());
}

/// A page with a true header. Recover also checks that and mends stray bytes; the rival does neither.
fn race_sniffer(policy: Policy, options: &Options, table: &mut Table, pages: &Pages) {
    let codec = encoding_rs::Encoding::for_label(pages.encoding.name().as_bytes()).unwrap();
    let sniffer = Sniffer::new()
        .policy(policy)
        .content_type(format!("text/html; charset={}", pages.encoding));
    let race =
        options.race(&pages.pages, pages.bytes()).enter("bukva", |page| sniffer.decode(page));
    table.row(&pages.name, &race.enter("encoding_rs", |page| codec.decode(page).0).run());
}

/// What the Python package does to make a string, against converting to UTF-16.
fn race_widening(options: &Options, table: &mut Table, pages: &Pages) {
    let texts: Vec<_> = pages.pages.iter().map(|page| pages.encoding.decode(page)).collect();
    let race = options.race(&texts, pages.bytes()).enter("bukva", |text| {
        let text = CodePoints::new(&**text);
        let mut units = Box::<[u16]>::new_uninit_slice(text.measure().characters);
        text.write(&mut units);
        units
    });
    let race = race.enter("encoding_rs", |text| {
        let mut units = vec![0; text.len()];
        encoding_rs::mem::convert_str_to_utf16(text, &mut units);
        units
    });
    table.row(&pages.name, &race.run());
}

/// A kind of text that is unlike the handbook's pages.
struct Kind {
    name: &'static str,
    encoding: Encoding,
    text: fn() -> Result<String>,
    /// A byte to put at the end of every line.
    stray: Option<u8>,
    /// The encoding that the bytes are really in.
    written_in: Encoding,
}

const KINDS: [Kind; 18] = {
    const fn kind(name: &'static str, encoding: Encoding, text: fn() -> Result<String>) -> Kind {
        Kind { name, encoding, text, stray: None, written_in: encoding }
    }
    const fn strays(encoding: Encoding, stray: u8, text: fn() -> Result<String>) -> Kind {
        Kind { stray: Some(stray), ..kind("Stray bytes", encoding, text) }
    }
    const fn misread(encoding: Encoding) -> Kind {
        let misread = kind("Misread windows-1251", encoding, || html("ru-RU"));
        Kind { written_in: Encoding::WINDOWS_1251, ..misread }
    }
    [
        kind("Russian HTML", Encoding::WINDOWS_1251, || html("ru-RU")),
        kind("French HTML", Encoding::WINDOWS_1252, || html("fr-FR")),
        kind("Dense Russian", Encoding::KOI8_R, russian),
        kind("Dense Thai", Encoding::WINDOWS_874, thai),
        kind("Japanese HTML", Encoding::SHIFT_JIS, || html("ja-JP")),
        kind("Japanese HTML", Encoding::ISO_2022_JP, || html("ja-JP")),
        kind("Dense Chinese", Encoding::GBK, chinese),
        kind("Dense Thai", Encoding::GB18030, thai),
        kind("Russian HTML", Encoding::UTF_16LE, || html("ru-RU")),
        kind("Dense Chinese", Encoding::UTF_16BE, chinese),
        kind("Russian HTML", Encoding::UTF_8, || html("ru-RU")),
        kind("Dense Chinese", Encoding::UTF_8, chinese),
        strays(Encoding::UTF_8, 0xE9, || html("ru-RU")),
        strays(Encoding::SHIFT_JIS, 0x97, || html("ja-JP")),
        strays(Encoding::WINDOWS_1253, 0xFF, || html("el-GR")),
        misread(Encoding::UTF_8),
        misread(Encoding::GBK),
        misread(Encoding::EUC_JP),
    ]
};

fn size_table(
    options: &Options,
    title: &str,
    kinds: &[Kind],
    race: impl Fn(&Options, &mut Table, &Pages),
) -> Result<()> {
    let mut table = Table::new(title);
    for kind in kinds {
        for (size, length) in SIZES {
            let name = format!("{}, {}, {size}", kind.name, kind.encoding);
            if options.wants(&format!("{title} {name}")) {
                let pages = pieces(kind, length)?;
                race(options, &mut table, &Pages { name, encoding: kind.encoding, pages });
            }
        }
    }
    table.finish();
    Ok(())
}

/// Inputs of about `length` bytes, made of whole lines.
fn pieces(kind: &Kind, length: usize) -> Result<Vec<Vec<u8>>> {
    let characters: Vec<char> = (kind.text)()?.chars().take(VARIETY).collect();
    let bytes_a_character = encode(&String::from_iter(&characters), kind.written_in).len() as f64
        / characters.len() as f64;
    let line = |characters: &[char]| {
        let mut line = encode(&String::from_iter(characters), kind.written_in);
        line.extend(kind.stray.into_iter().flat_map(|stray| [stray, b'\n']));
        line
    };
    let piece = |characters: &[char]| match kind.stray {
        Some(_) => characters.chunks(100).flat_map(line).collect(),
        None => line(characters),
    };
    if length >= VARIETY {
        let whole = piece(&characters[..characters.len().min((1e6 / bytes_a_character) as usize)]);
        return Ok(vec![repeat_to(&whole, length.div_ceil(whole.len()) * whole.len())]);
    }
    let pieces = characters.chunks_exact((length as f64 / bytes_a_character) as usize);
    Ok(pieces.take(VARIETY / length).map(piece).collect())
}

fn html(locale: &str) -> Result<String> {
    Ok(Language::named(locale).texts()?.concat())
}

fn chinese() -> Result<String> {
    Ok(Language::named("zh-CN").words('一'..='龥')?.join("，"))
}

fn russian() -> Result<String> {
    Ok(Language::named("ru-RU").words('А'..='я')?.join(" "))
}

fn thai() -> Result<String> {
    Ok(thai_phrases()?.join(" "))
}

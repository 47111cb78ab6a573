//! What holds for any bytes.

use std::io::{self, Read};

use bukva::code_points::CodePoints;
use bukva::{Document, Encoding, Error, Kind, Policy, Sniffer, Source, Status};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::{CHINESE, FRENCH, JAPANESE, RUSSIAN, encode, served_as};

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1251),
        failure_persistence: None,
        ..Default::default()
    }
}

/// Real text in several encodings, markup, signatures and noise, each cut anywhere.
fn page() -> impl Strategy<Value = Vec<u8>> {
    let texts = [FRENCH, RUSSIAN, CHINESE, JAPANESE].into_iter().flat_map(|text| {
        ["utf-8", "utf-16le", "latin1", "koi8-r", "gbk", "sjis", "iso-2022-jp"]
            .map(|label| Some(Encoding::for_label(label)?.encode(text).ok()?.into_owned()))
    });
    let markup: [&[u8]; 12] = [
        b"<p title=\"a\">",
        b"</p>\n",
        b"&amp;'",
        b"<meta charset=gbk>",
        b"<meta charset=iso-2022-jp>",
        b"<script>",
        b"<?xml encoding='koi8-r'?>",
        b"\xef\xbb\xbf",
        b"\xff\xfe",
        b"\x1b$B<>\"&",
        b"+ADw-",
        b"<\0p\0>\0",
    ];
    let whole = select(texts.flatten().chain(markup.map(Vec::from)).collect::<Vec<_>>());
    let piece = prop_oneof![
        6 => whole.clone(),
        2 => (whole, 0..40usize).prop_map(|(bytes, length)| bytes[..length.min(bytes.len())].to_vec()),
        1 => prop::collection::vec(any::<u8>(), 0..8),
    ];
    prop::collection::vec(piece, 0..8).prop_map(|pieces| pieces.concat())
}

fn sniffer() -> impl Strategy<Value = Sniffer> {
    let decodable: Vec<_> =
        Encoding::all().filter(|encoding| encoding.status() != Status::Unsupported).collect();
    let known = prop_oneof![
        3 => Just(Sniffer::new()),
        2 => Just(served_as("utf-8")),
        3 => select(decodable.clone()).prop_map(|encoding| served_as(encoding.name())),
        1 => select(decodable).prop_map(|encoding| Sniffer::new().encoding(encoding)),
        1 => select(vec![Kind::Xml, Kind::Css, Kind::Text, Kind::Text, Kind::Utf8Text]).prop_map(|kind| Sniffer::new().kind(kind)),
    ];
    (known, select(vec![Policy::Recover, Policy::Recover, Policy::Browser]))
        .prop_map(|(sniffer, policy)| sniffer.policy(policy))
}

fn streamed(sniffer: &Sniffer, bytes: &[u8], chunk: usize) -> Result<Document<'static>, Error> {
    let (mut stream, mut text) = (sniffer.stream(), String::new());
    bytes.chunks(chunk).try_for_each(|chunk| stream.push(chunk, &mut text))?;
    let verdict = stream.finish(&mut text)?;
    Ok(Document { text: text.into(), verdict })
}

/// Gives a chunk at most to each read, and is interrupted before every other one.
struct Trickle<'a> {
    bytes: &'a [u8],
    chunk: usize,
    is_interrupted: bool,
}

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.is_interrupted ^= true;
        if self.is_interrupted {
            return Err(io::ErrorKind::Interrupted.into());
        }
        self.bytes.by_ref().take(self.chunk as u64).read(buffer)
    }
}

fn read(sniffer: &Sniffer, bytes: &[u8], chunk: usize) -> Option<Document<'static>> {
    let mut reader = sniffer.reader(Trickle { bytes, chunk, is_interrupted: false });
    let mut text = String::new();
    while let Some(piece) = reader.next_piece().ok()? {
        assert!(piece.len() <= 256 << 10, "text comes a block at a time");
        text.push_str(piece);
    }
    Some(Document { text: text.into(), verdict: reader.verdict()?.clone() })
}

fn markup(text: &str) -> String {
    text.chars().filter(|character| "<>&\"'".contains(*character)).collect()
}

proptest! {
    #![proptest_config(config(1500))]

    #[test]
    fn streaming_equals_one_call(sniffer in sniffer(), bytes in page(), chunk in 1..70usize) {
        let whole = sniffer.decode(&bytes);
        prop_assert_eq!(&streamed(&sniffer, &bytes, chunk), &whole);
        prop_assert_eq!(read(&sniffer, &bytes, chunk), whole.clone().ok());
        let mut text = String::new();
        let read = sniffer.reader(&bytes[..]).read_to_string(&mut text).map(|_| &*text);
        prop_assert_eq!(read.ok(), whole.as_ref().ok().map(|page| &*page.text));
    }

    #[test]
    fn detect_starts_with_the_verdict_on_an_unlabelled_page(bytes in page()) {
        let sniffer = Sniffer::new();
        if sniffer.claims(&bytes).iter().all(|claim| claim.source == Source::Bom) {
            let verdict = sniffer.sniff(&bytes);
            let expected = (!verdict.is_binary()).then(|| verdict.prohibited.unwrap_or(verdict.encoding));
            prop_assert_eq!(bukva::detect(&bytes).first().map(|best| best.encoding), expected);
        }
    }

    #[test]
    fn code_points_measure_as_the_text_does(sniffer in sniffer(), bytes in page()) {
        let direct = sniffer.decode_to_code_points(&bytes).map(|(text, verdict)| (text.measure(), verdict));
        let by_way_of_utf8 = sniffer.decode(&bytes).map(|page| (CodePoints::new(page.text).measure(), page.verdict));
        prop_assert_eq!(direct, by_way_of_utf8);
    }

    #[test]
    fn spans_decode_to_the_text(sniffer in sniffer(), bytes in page()) {
        if let Ok((document, spans)) = sniffer.survey(&bytes) {
            let text: String = spans.iter().map(|span| span.encoding.decode(&bytes[span.range.clone()])).collect();
            prop_assert_eq!(text, document.text);
        }
    }

    #[test]
    fn both_policies_find_the_same_markup_in_a_declared_page(
        encoding in select(Encoding::all().filter(|encoding| encoding.status() == Status::Standard && encoding.is_ascii_compatible()).collect::<Vec<_>>()),
        in_header: bool,
        bytes in page(),
    ) {
        let (sniffer, bytes) = match in_header {
            true => (served_as(encoding.name()), bytes),
            false => (Sniffer::new(), [format!("<meta charset={encoding}>").into_bytes(), bytes].concat()),
        };
        let has_bom = bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff");
        if let (false, Ok(recovered)) = (has_bom, sniffer.decode(&bytes)) {
            prop_assert_eq!(markup(&recovered.text), markup(&sniffer.policy(Policy::Browser).decode(&bytes)?.text));
        }
    }
}

proptest! {
    #![proptest_config(config(400))]

    /// Each page here is longer than its window.
    #[test]
    fn past_a_small_window_the_chunks_make_no_difference(
        sniffer in sniffer(),
        parts in prop::collection::vec((page(), 0..1500usize), 1..4),
        chunk in 1..700usize,
    ) {
        let sniffer = sniffer.window(1024);
        let filler = |length| b"<p>plain text</p>\n".iter().copied().cycle().take(length);
        let mut bytes: Vec<u8> = parts.iter().flat_map(|(page, length)| page.iter().copied().chain(filler(*length))).collect();
        bytes.extend(filler(1025usize.saturating_sub(bytes.len())));
        let at_once = streamed(&sniffer, &bytes, bytes.len());
        prop_assert_eq!(&streamed(&sniffer, &bytes, chunk), &at_once);
        prop_assert_eq!(read(&sniffer, &bytes, chunk), at_once.ok());
    }
}

proptest! {
    #![proptest_config(config(8))]

    #[test]
    fn streaming_equals_one_call_across_blocks(
        sniffer in sniffer(),
        parts in prop::collection::vec((page(), select(vec![0, 70_000, 200_000usize])), 1..4),
        chunk in 1000..300_000usize,
    ) {
        let filler = |length: usize| b"<p>plain text</p>\n".repeat(length / 18);
        let bytes: Vec<u8> = parts.iter().flat_map(|(page, length)| [filler(*length), page.repeat(300)]).collect::<Vec<_>>().concat();
        let whole = sniffer.decode(&bytes);
        prop_assert!(streamed(&sniffer, &bytes, chunk) == whole);
        prop_assert!(read(&sniffer, &bytes, chunk) == whole.ok());
    }
}

#[test]
fn a_stream_holds_back_a_bounded_amount() {
    let line = encode(&format!("<p>{RUSSIAN}\n"), Encoding::WINDOWS_1251).repeat(1000);
    let (mut stream, mut text) = (Sniffer::new().stream(), String::new());
    for pushed in 1..80 {
        stream.push(&line, &mut text).unwrap();
        assert!(pushed * line.len() <= text.len() + (4 << 20));
    }
}

#[test]
fn a_flush_gives_what_there_is() {
    let (mut stream, mut text) = (served_as("latin1").stream(), String::new());
    stream.push("<p>Déjà vu, dé".as_bytes(), &mut text).unwrap();
    stream.flush(&mut text).unwrap();
    assert_eq!((&*text, stream.verdict().unwrap().encoding), ("<p>Déjà vu, ", Encoding::UTF_8));
}

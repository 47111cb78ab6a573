//! All of sniffing: a stream gives what one call does within its window, and the same text however
//! it is cut past it; and Recover moves no markup.
#![no_main]

use bukva::code_points::CodePoints;
use bukva::{Document, Encoding, Error, Policy, Sniffer, Source};
use bukva_fuzz::{inflate, settings};

const TYPES: [&str; 4] = ["text/html", "application/xml", "text/css", "text/plain"];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let ([kind, charset, size], page) = settings(input);
    // This many spaces bring what follows them to the end of the first block, or of the small window.
    let page = inflate(page, if kind >= 0xf0 { 65_300 + size } else { 900 + size });
    let media_type = TYPES[kind % TYPES.len()];
    let sniffer = match Encoding::all().nth(charset) {
        Some(encoding) => Sniffer::new().content_type(format!("{media_type}; charset={encoding}")),
        None => Sniffer::new().content_type(media_type),
    };
    let [recovered, browsed] = [Policy::Recover, Policy::Browser].map(|policy| {
        let sniffer = sniffer.clone().policy(policy);
        let document = sniffer.decode(&page);
        assert_eq!(streamed(&sniffer, &page, size + 1), document);
        let small = sniffer.clone().window(1024);
        assert_eq!(streamed(&small, &page, size + 1), streamed(&small, &page, page.len().max(1)));
        let measure = sniffer.decode_to_code_points(&page).ok().map(|(text, _)| text.measure());
        assert_eq!(
            measure,
            document.as_ref().ok().map(|page| CodePoints::new(&*page.text).measure())
        );
        document
    });

    if let (Ok(recovered), Ok(browsed)) = (recovered, browsed)
        && matches!(browsed.verdict.source, Source::Header | Source::Meta | Source::Xml)
        && browsed.verdict.encoding.is_ascii_compatible()
        && media_type.ends_with("ml")
    {
        assert_eq!(markup(&recovered.text), markup(&browsed.text));
    }
});

fn streamed(sniffer: &Sniffer, page: &[u8], size: usize) -> Result<Document<'static>, Error> {
    let (mut stream, mut text) = (sniffer.stream(), String::new());
    page.chunks(size).try_for_each(|piece| stream.push(piece, &mut text))?;
    let verdict = stream.finish(&mut text)?;
    Ok(Document { text: text.into(), verdict })
}

fn markup(text: &str) -> String {
    text.matches(['<', '>', '&', '"', '\'']).collect()
}

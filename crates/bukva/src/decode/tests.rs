//! Every level against encoding_rs, streams against one call, and the other encodings against iconv.

use std::borrow::Cow;
use std::fmt::Debug;
use std::io::Write;
use std::process::{Command, Stdio};

use encoding_rs::DecoderResult;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::Encoding;
use crate::simd::at_every_level;

const SAMPLE: &str = "Az+~\\ é€—буква ภาษาไทย 文字化け ｶﾅ 글자 简体 😀𠮷 Ê̄ \u{fffd}\n";

/// Sequences that a decoder treats specially, which random bytes would seldom make.
const SPECIAL: [&[u8]; 31] = [
    b"\x1b$(Q",
    b"\x1b$(",
    b"\x1b.F",
    b"\x1bN",
    b"\x1b(B",
    b"\x1b(J",
    b"\x1b(I",
    b"\x1b$B",
    b"\x1b$@",
    b"\x1b$",
    b"\x1b",
    b"\x1b$)C",
    b"\x0e",
    b"\x0f",
    b"~{",
    b"~}",
    b"~\r\n",
    b"+2D3eAA",
    b"-",
    b"\x81\x30\x81\x30",
    b"\x84\x31\xa4\x37",
    b"\x90\x30",
    b"\x8f\xb0\xa1",
    b"\x88\x62",
    b"\x87\x45",
    b"\xd8\xd8",
    b"\xdc\xdc",
    b"\xd8\xd8\xdc\xdc",
    b"\xed\xa0\xbd",
    b"\xed\xb8\x80",
    b"\0\0",
];

fn standard() -> impl Iterator<Item = (Encoding, &'static encoding_rs::Encoding)> {
    Encoding::all().filter_map(|encoding| Some((encoding, encoding.codec()?)))
}

/// The text and count of errors, by encoding_rs alone.
fn oracle(codec: &'static encoding_rs::Encoding, mut bytes: &[u8]) -> (Cow<'static, str>, usize) {
    let mut decoder = codec.new_decoder_without_bom_handling();
    let (mut text, mut malformed) = (String::with_capacity(3 * bytes.len() + 16), 0);
    loop {
        let (result, read) = decoder.decode_to_string_without_replacement(bytes, &mut text, true);
        if result == DecoderResult::InputEmpty {
            return (text.into(), malformed);
        }
        assert_ne!(result, DecoderResult::OutputFull);
        text.push('\u{fffd}');
        malformed += 1;
        bytes = &bytes[read..];
    }
}

fn encode(encoding: Encoding, text: &str) -> Vec<u8> {
    match (encoding, encoding.codec()) {
        (Encoding::UTF_16LE, _) => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        (Encoding::UTF_16BE, _) => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        (_, codec) => codec.unwrap_or(encoding_rs::UTF_8).encode(text).0.into_owned(),
    }
}

/// Runs of ASCII, of good text, of special sequences and of noise.
fn mixed_bytes(encoding: Encoding) -> impl Strategy<Value = Vec<u8>> {
    let characters = select(SAMPLE.chars().collect::<Vec<_>>());
    let piece = prop_oneof![
        (0..90usize).prop_map(move |length| encode(encoding, &"x".repeat(length))),
        (characters, 1..50usize).prop_map(move |(c, n)| encode(encoding, &c.to_string().repeat(n))),
        (select(&SPECIAL[..]), 1..4usize).prop_map(|(bytes, times)| bytes.repeat(times)),
        vec(any::<u8>(), 0..24),
    ];
    vec(piece, 0..16).prop_map(|pieces| pieces.concat())
}

/// Up to several batches of `filler`, in which `others` are scarce in some stretches and dense in
/// others. The kernels have a loop for each.
pub(crate) fn uneven<T: Copy + Debug + 'static>(
    filler: T,
    others: Vec<T>,
) -> impl Strategy<Value = Vec<T>> {
    let stretch = (
        0..1500usize,
        select(&[1, 2, 10, 40, 200, 5000][..]),
        vec(select(others), 1..4),
        any::<u64>(),
    );
    let fill = move |(length, rarity, others, mut state): (usize, u64, Vec<T>, u64)| {
        (0..length).map(move |_| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            let is_other = (state >> 40).is_multiple_of(rarity);
            if is_other { others[(state >> 24) as usize % others.len()] } else { filler }
        })
    };
    vec(stretch, 0..8).prop_map(move |stretches| stretches.into_iter().flat_map(fill).collect())
}

/// More cases with `PROPTEST_CASES`, and other ones with `PROPTEST_RNG_SEED`.
pub(crate) fn check<S: Strategy>(strategy: S, test: impl Fn(S::Value)) {
    let mut config = Config { failure_persistence: None, ..Config::default() };
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1251);
    }
    let test = |value| {
        test(value);
        Ok(())
    };
    TestRunner::new(config).run(&strategy, test).unwrap();
}

#[test]
fn every_level_equals_encoding_rs_on_arbitrary_bytes() {
    for (encoding, codec) in standard() {
        check(mixed_bytes(encoding), |bytes| {
            let expected = oracle(codec, &bytes);
            at_every_level(|level| {
                assert_eq!(encoding.decode_counting(&bytes), expected, "{encoding} {level}");
            });
        });
    }
}

#[test]
fn every_level_equals_encoding_rs_across_vector_boundaries() {
    for (encoding, codec) in standard() {
        let (good, special) = (encode(encoding, SAMPLE), SPECIAL.concat());
        for padding in 0..=260 {
            // The first character keeps the padding from being borrowed.
            let start = encode(encoding, &format!("§文{}", "x".repeat(padding)));
            for bytes in [[&start, &good[..]].concat(), [&start, &special[..], &good].concat()] {
                let expected = oracle(codec, &bytes);
                at_every_level(|level| {
                    let found = encoding.decode_counting(&bytes);
                    assert_eq!(found, expected, "{encoding} {level} {padding}");
                });
            }
        }
    }
}

#[test]
fn every_level_equals_encoding_rs_on_every_pair_of_bytes() {
    for (encoding, codec) in standard().filter(|(encoding, _)| !encoding.is_single_byte()) {
        for first in 0..=255 {
            let pairs = (0..=255).flat_map(|second| [first, second, b' ', b' ']);
            let bytes: Vec<u8> = match encoding {
                Encoding::ISO_2022_JP => b"\x1b$B".iter().copied().chain(pairs).collect(),
                _ => pairs.collect(),
            };
            let expected = oracle(codec, &bytes);
            at_every_level(|level| {
                assert_eq!(encoding.decode_counting(&bytes), expected, "{encoding} {level}");
            });
        }
    }
}

/// Long well-formed text takes a loop of its own, which must stop at anything else.
#[test]
fn every_level_equals_encoding_rs_on_long_text_with_a_flaw() {
    let words =
        ["文", "字", "表示", "文字文字文字文字", "<p>", "a", &"a plain sentence. ".repeat(9)];
    let encodings =
        [Encoding::GBK, Encoding::BIG5, Encoding::EUC_JP, Encoding::SHIFT_JIS, Encoding::EUC_KR];
    for (encoding, codec) in standard().filter(|(encoding, _)| encodings.contains(encoding)) {
        let words = words.map(|word| encode(encoding, word));
        let text = vec(0..words.len(), 0..500);
        check((text, any::<Index>(), mixed_bytes(encoding)), |(text, place, flaw)| {
            let mut bytes: Vec<u8> = text.iter().flat_map(|&word| &words[word]).copied().collect();
            let place = place.index(bytes.len() + 1);
            bytes.splice(place..place, flaw.into_iter().take(place % 40));
            let expected = oracle(codec, &bytes);
            at_every_level(|level| {
                assert_eq!(encoding.decode_counting(&bytes), expected, "{encoding} {level}");
            });
        });
    }
}

#[test]
fn every_level_equals_encoding_rs_at_every_density() {
    let encodings = [
        Encoding::WINDOWS_1252,
        Encoding::WINDOWS_1253,
        Encoding::WINDOWS_874,
        Encoding::GBK,
        Encoding::SHIFT_JIS,
        Encoding::UTF_16LE,
        Encoding::UTF_16BE,
    ];
    for (encoding, codec) in standard().filter(|(encoding, _)| encodings.contains(encoding)) {
        let mut pieces: Vec<_> =
            "x文字表é€😀".chars().map(|one| encode(encoding, &one.to_string())).collect();
        pieces.extend([[0xD8; 2], [0xDC; 2], [0xE0, 0x41], [0x92, 0xFF], [0xB0; 2]].map(Vec::from));
        check(uneven(0, (1..pieces.len()).collect()), |indexes| {
            let bytes: Vec<u8> =
                indexes.iter().flat_map(|&index| &pieces[index]).copied().collect();
            let expected = oracle(codec, &bytes);
            at_every_level(|level| {
                assert!(encoding.decode_counting(&bytes) == expected, "{encoding} {level}");
            });
        });
    }
}

#[test]
fn every_level_reads_each_byte_of_each_table_in_dense_text() {
    for encoding in Encoding::all() {
        let Some(table) = encoding.byte_table() else { continue };
        let bytes: Vec<u8> = (0x80..=0xFF).flat_map(|byte| [byte, b'x'].repeat(96)).collect();
        let text: String = bytes.iter().map(|&byte| table[usize::from(byte)]).collect();
        let expected = (Cow::from(&text), text.matches('\u{fffd}').count());
        at_every_level(|level| {
            assert!(encoding.decode_counting(&bytes) == expected, "{encoding} {level}");
        });
    }
}

#[test]
fn the_longer_sequences_equal_encoding_rs() {
    let four = |pointer: u32| {
        let digits =
            [pointer / 12600 + 0x81, pointer / 1260 % 10 + 0x30, pointer / 10 % 126 + 0x81];
        digits.into_iter().chain([pointer % 10 + 0x30]).map(|digit| digit as u8)
    };
    let pointers = (0..39_500).chain(188_900..189_100).chain(1_237_500..1_237_600);
    let three = (0..=u16::MAX).flat_map(|n| [0x8F, (n >> 8) as u8, n as u8, b' ']);
    let cases: [(_, Vec<u8>); 2] = [
        (Encoding::GB18030, pointers.flat_map(four).collect()),
        (Encoding::EUC_JP, three.collect()),
    ];
    for (encoding, bytes) in cases {
        for bytes in bytes.chunks(4000) {
            let expected = oracle(encoding.codec().unwrap(), bytes);
            assert_eq!(encoding.decode_counting(bytes), expected, "{encoding}");
        }
    }
}

fn streamed<'a>(
    encoding: Encoding,
    pieces: impl Iterator<Item = &'a [u8]>,
) -> (Cow<'static, str>, usize) {
    let (mut decoder, mut text) = (encoding.decoder(), String::new());
    for piece in pieces {
        decoder.push(piece, &mut text);
        assert!(decoder.unfinished.len() < 6, "{encoding} holds back too much");
    }
    let malformed = decoder.finish(&mut text);
    (text.into(), malformed)
}

#[test]
fn a_stream_equals_one_call_however_it_is_cut() {
    for encoding in Encoding::all() {
        check((mixed_bytes(encoding), any::<Index>()), |(bytes, size)| {
            let expected = encoding.decode_counting(&bytes);
            assert_eq!(streamed(encoding, bytes.chunks(1)), expected, "{encoding}");
            at_every_level(|level| {
                let pieces = bytes.chunks(2 + size.index(150)).flat_map(|piece| [piece, &[]]);
                assert_eq!(streamed(encoding, pieces), expected, "{encoding} {level}");
            });
        });
    }
}

#[test]
fn text_that_needs_no_change_is_borrowed() {
    let is_borrowed = |encoding: Encoding, text: &str| matches!(encoding.decode(text.as_bytes()), Cow::Borrowed(same) if same == text);
    assert!(is_borrowed(Encoding::UTF_8, SAMPLE));
    assert!(is_borrowed(Encoding::ISO_2022_JP, "<p>ASCII"));
    for encoding in Encoding::all().filter(|encoding| encoding.is_ascii_compatible()) {
        assert!(is_borrowed(encoding, "<p>ASCII"), "{encoding}");
    }
}

#[test]
fn the_seven_bit_and_wide_encodings_read_their_own_examples() {
    let cases: [(Encoding, &[u8], &str); 24] = [
        (Encoding::UTF_7, b"Hi Mom -+Jjo--!", "Hi Mom -☺-!"),
        (Encoding::UTF_7, b"A+ImIDkQ. 1 +- 1 +ZeVnLIqe", "A≢Α. 1 + 1 日本語"),
        (Encoding::UTF_7, b"+2D3eAA-", "😀"),
        (Encoding::UTF_7, b"+2D0-a+3gA-b+2D0AQQ-", "\u{fffd}a\u{fffd}b\u{fffd}A"),
        (Encoding::UTF_7, b"+AEF-+A-+ \xe9+", "A\u{fffd}\u{fffd}\u{fffd} \u{fffd}\u{fffd}"),
        (Encoding::HZ, b"GB.~{<:Ky2;S{#,NpJ)l6HK!#~}Bye.", "GB.己所不欲，勿施於人。Bye."),
        (Encoding::HZ, b"a~~b~\nc~\r\nd", "a~bcd"),
        (Encoding::HZ, b"~{0~~}!", "剥!"),
        (Encoding::HZ, b"~{<:\n<p>", "己\u{fffd}\n<p>"),
        (Encoding::HZ, b"~x\xe9~{<", "\u{fffd}x\u{fffd}\u{fffd}"),
        (Encoding::ISO_2022_KR, b"\x1b$)Ca\x0e1[ @Z\x0fb", "a글 자b"),
        (Encoding::ISO_2022_KR, b"\x0e1[\r\n<p>", "글\r\n<p>"),
        (Encoding::ISO_2022_KR, b"\x1b(B\xe9\x0e1\x0fa", "\u{fffd}(B\u{fffd}\u{fffd}a"),
        (Encoding::CESU_8, b"\xd1\x8f\xed\xa0\xbd\xed\xb8\x80\xed\x9e\xa3", "я😀힣"),
        (Encoding::CESU_8, b"\xf0\x9f\x98\x80", "😀"),
        (Encoding::CESU_8, b"a\xed\xa0\xbd\xed", "a\u{fffd}"),
        (Encoding::UTF_32LE, b"a\0\0\0\x00\xf6\x01\0", "a😀"),
        (Encoding::UTF_32BE, b"\0\0\0a\0\0\x04\x4f\0\0", "aя\u{fffd}"),
        (Encoding::UTF_32BE, b"\0\0\xd8\x3d\0\0\xde\0", "\u{fffd}\u{fffd}"),
        (Encoding::UTF_32BE, b"\0\x11\0\0", "\u{fffd}"),
        (Encoding::KOI_7, b"bUKWA\xe9", "Буква\u{fffd}"),
        (Encoding::IBM037, b"\x4c\x97\x6e", "<p>"),
        (Encoding::SCSU, b"anything", "\u{fffd}"),
        (Encoding::SCSU, b"", ""),
    ];
    for (encoding, bytes, text) in cases {
        let expected = (text.into(), text.matches('\u{fffd}').count());
        assert_eq!(encoding.decode_counting(bytes), expected, "{encoding}");
    }
}

/// What iconv makes of `bytes`, leaving out what it cannot convert.
fn iconv(from: &str, to: &str, bytes: &[u8]) -> Vec<u8> {
    let mut command = Command::new("iconv");
    command.args(["-c", "-f", from, "-t", to]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().expect("iconv is installed");
    child.stdin.take().unwrap().write_all(bytes).unwrap();
    child.wait_with_output().unwrap().stdout
}

#[test]
#[cfg_attr(not(all(target_os = "linux", target_env = "gnu")), ignore = "needs glibc's iconv")]
fn the_other_encodings_equal_iconv() {
    let all_bytes: Vec<u8> = (0..=255).collect();
    let unknown_to_python = [
        Encoding::MIK,
        Encoding::KOI_7,
        Encoding::GOST_19768,
        Encoding::IBM880,
        Encoding::IBM1025,
        Encoding::IBM1047,
    ];
    for encoding in unknown_to_python {
        let expected = String::from_utf8(iconv(encoding.name(), "UTF-8", &all_bytes)).unwrap();
        at_every_level(|level| {
            let text = encoding.decode(&all_bytes);
            assert_eq!(text.replace('\u{fffd}', ""), expected, "{encoding} {level}");
            assert!(text.chars().eq(*encoding.byte_table().unwrap()), "{encoding} {level}");
        });
    }
    let korean: String = ('가'..='힣').step_by(7).flat_map(|syllable| [syllable, ' ']).collect();
    let text = SAMPLE.repeat(20) + &korean;
    for encoding in [Encoding::UTF_7, Encoding::UTF_32LE, Encoding::UTF_32BE, Encoding::ISO_2022_KR]
    {
        let bytes = iconv("UTF-8", encoding.name(), text.as_bytes());
        let expected = String::from_utf8(iconv(encoding.name(), "UTF-8", &bytes)).unwrap();
        assert!(expected.contains("буква") && expected.contains("글자"), "{encoding}");
        assert_eq!(encoding.decode_counting(&bytes), (expected.into(), 0), "{encoding}");
    }
}

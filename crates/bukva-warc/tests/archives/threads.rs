//! Threads change nothing but the time.

use std::io::{self, Read};

use bukva_warc::{Options, ParallelArchive, Problem, Summary, scan};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use crate::build::*;

#[derive(Default, PartialEq)]
struct Outcome {
    output: Vec<u8>,
    problems: Vec<Problem>,
    summary: Summary,
    failed: bool,
}

fn scanned(input: impl Read, threads: usize) -> Outcome {
    let mut outcome = Outcome::default();
    let threads = threads.try_into().unwrap();
    let result = scan(
        input,
        Options::default(),
        threads,
        |page, to| page.write_json(to),
        |batch| {
            outcome.output.extend(&batch.output);
            outcome.problems.extend(&batch.problems);
            outcome.summary.merge(&batch.summary);
            Ok(())
        },
    );
    Outcome { failed: result.is_err(), ..outcome }
}

/// Enough records for several chunks. Some hold archives, where a chunk must not start.
fn records(pack: Pack) -> Vec<Vec<u8>> {
    let inner: Vec<_> = (0..12).map(|seed| page(&prose(seed, 50_000))).collect();
    let download = http("Content-Type: application/warc\r\n", &members(pack, &inner));
    let record = |seed| match seed % 40 {
        25 => record(RESPONSE, &download),
        _ => page(&prose(seed, 40_000)),
    };
    (0..80).map(record).collect()
}

#[test]
fn pages_come_in_order() {
    for pack in PACKS {
        let records = records(pack);
        for archive in [members(pack, &records), pack(&records.concat())] {
            let alone = scanned(&archive[..], 1);
            assert_eq!((alone.summary.records, alone.summary.pages), (80, 78));
            assert!(scanned(&archive[..], 3) == alone);
        }
    }
}

#[test]
fn the_parallel_iterator_gives_the_same_records_and_then_any_error() {
    let archive = members(gzip, &records(gzip));
    let parallel = |bytes: Vec<u8>| {
        ParallelArchive::new(io::Cursor::new(bytes), Options::default(), 2.try_into().unwrap())
            .unwrap()
    };
    let records: Vec<_> = parallel(archive.clone()).map(Result::unwrap).collect();
    assert!(format!("{records:?}") == format!("{:?}", read(&archive)));
    let results: Vec<_> = parallel(b"BZh9".to_vec()).collect();
    assert!(matches!(results[..], [Err(_)]));
}

#[test]
fn any_number_of_threads_may_be_asked_for() {
    let archive = page(&prose(1, 100_000)).repeat(4);
    assert_eq!(scanned(&archive[..], usize::MAX).summary.pages, 4);
}

#[test]
fn a_large_page_is_delivered_in_whole_characters_and_small_batches() {
    let text = "я\"\u{1}😀".repeat(200_000);
    let (archive, mut line) = (page(&format!("{}{text}", "a".repeat(5000))), String::new());
    let render = |page: &bukva_warc::Page, to: &mut dyn io::Write| page.write_json(to);
    scan(&archive[..], Options::default(), 1.try_into().unwrap(), render, |batch| {
        assert!(batch.output.len() < 300 << 10);
        line += str::from_utf8(&batch.output).unwrap();
        Ok(())
    })
    .unwrap();
    let json: serde_json::Value = serde_json::from_str(&line).unwrap();
    assert!(json["text"].as_str().unwrap().ends_with(&text));
}

#[test]
fn a_page_too_large_for_a_worker_is_still_read() {
    let large = response("Content-Encoding: zstd\r\n", &zstd(&vec![b'a'; 7 << 20]));
    let archive = [page(&prose(1, 300_000)), large, page("after")].concat();
    let outcome = scanned(&archive[..], 2);
    assert_eq!(outcome.summary.pages, 3);
    assert!(outcome == scanned(&archive[..], 1));
}

#[test]
fn pages_before_a_read_error_are_delivered() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::ErrorKind::ConnectionReset.into())
        }
    }
    for (threads, size) in [(1, 10), (2, 10), (2, 300_000)] {
        let archive = [page(&prose(1, size)), page("two"), page("three")].concat();
        let outcome = scanned(archive[..archive.len() - 10].chain(Broken), threads);
        assert!(outcome.failed);
        assert_eq!(outcome.summary.pages, 2);
    }
}

#[test]
fn damage_is_the_same_on_any_number_of_threads() {
    let archives = PACKS.map(|pack| members(pack, &records(pack)));
    let config = ProptestConfig { cases: 9, rng_seed: RngSeed::Fixed(1), ..Default::default() };
    let holes = prop::collection::vec((any::<Index>(), 1..60_000_usize), 1..4);
    proptest!(config, |(packing in 0..PACKS.len(), holes in holes)| {
        let mut archive = archives[packing].clone();
        for (at, size) in &holes {
            let at = at.index(archive.len() - size);
            archive.drain(at..at + size);
        }
        let alone = scanned(&archive[..], 1);
        prop_assert!(alone.summary.damaged > 0);
        prop_assert!(alone.summary.pages >= 78 - 5 * holes.len() as u64);
        prop_assert!(scanned(&archive[..], 3) == alone);
    });
}

#[test]
fn where_a_read_ends_changes_nothing() {
    let short = page_saying(60, &format!("{}junk", "\n".repeat(200)));
    let archive = [short, page("after")].concat();
    let whole = scanned(&archive[..], 1);
    assert_eq!((whole.summary.pages, whole.problems.len()), (2, 1));
    for at in 0..archive.len() {
        assert!(scanned(archive[..at].chain(&archive[at..]), 1) == whole, "{at}");
    }
}

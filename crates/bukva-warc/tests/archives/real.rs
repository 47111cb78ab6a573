//! Real archives, from the folder that `BUKVA_TEST_DATA` names.

use bukva_testkit::data;
use bukva_warc::Summary;

use crate::build::read;

#[test]
#[ignore = "needs BUKVA_TEST_DATA"]
fn real_archives_hold_the_known_pages() {
    for (name, pages, cut) in [
        ("commoncrawl.warc.gz", 1, 0),
        ("warcfile.warc.gz", 16, 0),
        ("clipped.warc.gz", 1, 1),
        ("example.warc.gz", 1, 0),
        ("example-iana.org-chunked.warc", 1, 0),
        ("example-resource.warc.gz", 1, 0),
        ("example-wget-bad-target-uri.warc.gz", 1, 0),
        ("example-trunc.warc", 1, 1),
        ("example-bad-non-chunked.warc.gz", 1, 0),
        ("heritrix-original.warc.gz", 1, 0),
        ("heritrix-revisit.warc.gz", 0, 0),
    ] {
        let archive = data::bytes(&format!("corpus/warc/{name}"));
        let mut summary = Summary::default();
        read(&archive).iter().for_each(|record| summary.add(record));
        assert_eq!((summary.pages, summary.cut, summary.damaged), (pages, cut, cut), "{name}");
    }
}

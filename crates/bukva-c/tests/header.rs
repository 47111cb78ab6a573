//! The committed header is what cbindgen makes of the source.

use std::fs;
use std::path::Path;

#[test]
fn the_header_is_current() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config).with_src(folder.join("src/lib.rs"));
    let mut expected = Vec::new();
    builder.generate().unwrap().write(&mut expected);
    let path = folder.join("include/bukva.h");
    if std::env::var_os("BUKVA_UPDATE_DOCS").is_some() {
        fs::write(&path, &expected).unwrap();
    }
    let is_current = fs::read(path).unwrap() == expected;
    assert!(is_current, "bukva.h is stale: run this test with BUKVA_UPDATE_DOCS=1");
}

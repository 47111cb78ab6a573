//! What only Windows does to files and paths.

use std::fs::{self, File};
use std::os::windows::fs::{MetadataExt, OpenOptionsExt};
use std::path::Path;

use bukva_site::{Backup, Checker, Converter, Error, Format, Purpose};

use crate::{QUIET, RUSSIAN, Site, encode};

fn convert(site: &Site, store: &Site) -> Result<(), Error> {
    Backup::open(site.root(), store.root())?.apply(&site.plan(&Converter::default()), QUIET)?;
    Ok(())
}

fn undo(site: &Site, store: &Site) {
    let backup = Backup::open(site.root(), store.root()).unwrap();
    assert!(backup.undo(Purpose::Conversion, QUIET).unwrap().failures.is_empty());
}

#[test]
fn a_read_only_file_and_its_hard_link_are_converted_and_restored() {
    let (site, store) = (Site::new(&[("a.txt", "cp1251", RUSSIAN)]), Site::new(&[]));
    let [file, link] = ["a.txt", "b.txt"].map(|name| site.root().join(name));
    fs::hard_link(&file, &link).unwrap();
    let mut permissions = file.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&file, permissions).unwrap();
    let index = |path: &Path| {
        winapi_util::file::information(File::open(path).unwrap()).unwrap().file_index()
    };
    let (before, attributes) = (site.snapshot(), file.metadata().unwrap().file_attributes());
    let is_intact = || {
        assert_eq!(file.metadata().unwrap().file_attributes(), attributes);
        assert_eq!(index(&file), index(&link));
    };
    convert(&site, &store).unwrap();
    assert!(site.text("b.txt").ends_with(RUSSIAN));
    is_intact();
    undo(&site, &store);
    assert_eq!(site.snapshot(), before);
    is_intact();
}

#[test]
fn a_file_that_another_program_has_open_stops_the_conversion_and_nothing_changes() {
    const FILE_SHARE_READ: u32 = 1;
    let site = Site::new(&[("a.txt", "cp1251", RUSSIAN), ("b.txt", "cp1251", RUSSIAN)]);
    let (store, before) = (Site::new(&[]), site.snapshot());
    let path = site.root().join("b.txt");
    let open = File::options().read(true).share_mode(FILE_SHARE_READ).open(path).unwrap();
    let error = convert(&site, &store).unwrap_err().to_string();
    assert!(error.contains("b.txt") && error.contains("another program has it open"), "{error}");
    assert!(!error.contains(r"\\?\"), "{error}");
    assert_eq!(site.snapshot(), before);
    drop(open);
    convert(&site, &store).unwrap();
}

#[test]
fn names_that_windows_reserves_are_converted_as_files() {
    let (site, store, out) = (Site::new(&[]), Site::new(&[]), Site::new(&[]));
    let names = ["aux.html", "nul", "a.html", "a.html."];
    let exact = |site: &Site, name| site.root().canonicalize().unwrap().join(name);
    let page = |name| format!("<meta charset=koi8-r><p>{RUSSIAN} {name}");
    for name in names {
        fs::write(exact(&site, name), encode(&page(name), "koi8-r")).unwrap();
    }
    site.plan(&Converter::default()).write_copy(out.root(), QUIET).unwrap();
    convert(&site, &store).unwrap();
    for name in names {
        for converted in [&site, &out] {
            let text = fs::read_to_string(exact(converted, name)).expect(name);
            assert_eq!(text, page(name).replace("koi8-r", "utf-8"));
        }
    }
}

#[test]
fn sarif_gives_a_drive_and_a_share_as_file_urls() {
    let site = Site::new(&[("a.html", "ascii", "&copy a")]);
    let mut report = site.check(&Checker::default());
    let mut uri = |path: Option<&str>| {
        if let Some(path) = path {
            report.findings[0].path = path.to_owned();
        }
        let mut log = Vec::new();
        report.write(Format::Sarif, &mut log).unwrap();
        let log: serde_json::Value = serde_json::from_slice(&log).unwrap();
        let place = &log["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
        place["artifactLocation"]["uri"].as_str().unwrap().to_owned()
    };
    assert_eq!(uri(None)[9..11], *":/");
    assert_eq!(uri(Some("C:/my site/a.html")), "file:///C:/my%20site/a.html");
    assert_eq!(uri(Some("//host/share/a.html")), "file://host/share/a.html");
}

//! Converting in place, and undoing it.
#![cfg(unix)]

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::time::{Duration, SystemTime};

use bukva_site::{Backup, Converter};

use crate::{JAPANESE, QUIET, RUSSIAN, Site};

#[test]
fn modes_times_and_links_survive_converting_and_undoing() {
    let site = Site::new(&[
        (".htaccess", "ascii", "AddDefaultCharset sjis"),
        ("a.txt", "sjis", JAPANESE),
        ("below/damaged.txt", "sjis", JAPANESE),
    ]);
    site.damage("below/damaged.txt");
    let path = |name| site.root().join(name);
    let time = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000);
    File::open(path("a.txt")).unwrap().set_modified(time).unwrap();
    fs::set_permissions(path("a.txt"), Permissions::from_mode(0o440)).unwrap();
    fs::hard_link(path("a.txt"), path("hard.txt")).unwrap();
    symlink("a.txt", path("soft.txt")).unwrap();
    let is_intact = || {
        let [file, hard] = ["a.txt", "hard.txt"].map(|it| path(it).metadata().unwrap());
        assert_eq!(
            (file.mode() & 0o777, file.modified().unwrap(), file.ino()),
            (0o440, time, hard.ino())
        );
        assert!(path("soft.txt").is_symlink());
    };

    let (before, store) = (site.snapshot(), Site::new(&[]));
    let backup = Backup::open(site.root(), store.root()).unwrap();
    let expected = site.convert().0.snapshot();
    backup.apply(&site.plan(&Converter::default()), QUIET).unwrap();
    assert_eq!(site.snapshot(), expected);
    assert!(path("below/.htaccess").exists());
    is_intact();

    let mut failures = Vec::new();
    assert_eq!((backup.undo(QUIET, &mut failures).unwrap(), failures.len()), (4, 0));
    assert_eq!(site.snapshot(), before);
    is_intact();
    assert!(
        backup
            .undo(QUIET, &mut failures)
            .unwrap_err()
            .to_string()
            .contains("no conversion to undo")
    );
}

#[test]
fn later_edits_are_never_overwritten() {
    let (site, store) =
        (Site::new(&[("a.txt", "cp1251", RUSSIAN), ("b.txt", "cp1251", RUSSIAN)]), Site::new(&[]));
    let (old, backup) = (site.bytes("b.txt"), Backup::open(site.root(), store.root()).unwrap());
    let stale = site.plan(&Converter::default());
    site.write("a.txt", &old[3..]);
    assert!(backup.apply(&stale, QUIET).unwrap_err().to_string().contains("it changed while"));
    assert_eq!(site.bytes("b.txt"), old);

    backup.apply(&site.plan(&Converter::default()), QUIET).unwrap();
    site.write("a.txt", b"edited");
    let mut failures = Vec::new();
    assert_eq!((backup.undo(QUIET, &mut failures).unwrap(), failures.len()), (1, 1));
    assert_eq!((site.text("a.txt"), site.bytes("b.txt")), ("edited".into(), old));
}

#[test]
fn unsafe_backups_are_refused() {
    let (site, store) = (Site::new(&[]), Site::new(&[]));
    let refusal =
        |store: &std::path::Path| Backup::open(site.root(), store).err().unwrap().to_string();
    assert!(refusal(&site.root().join("new/backups")).contains("would be served"));
    let backup = Backup::open(site.root(), store.root()).unwrap();
    assert!(refusal(store.root()).contains("another conversion"));

    let other = Site::new(&[]);
    let later = other.root().join(backup.folder().file_name().unwrap());
    fs::create_dir(&later).unwrap();
    fs::write(later.join("format"), "bukva backup, version 2\n").unwrap();
    assert!(refusal(other.root()).contains("later version"));
}

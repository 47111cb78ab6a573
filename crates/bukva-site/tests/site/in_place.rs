//! Changing files in place, and undoing it. A run is paused through its progress callback.

use std::fs::{self, File};
use std::path::Path;
use std::sync::Once;
use std::time::{Duration, SystemTime};

use bukva_site::{Backup, Converter, Error, Purpose, REPLACING, Undone};

use crate::{QUIET, RUSSIAN, Site, encode};

/// A progress callback that runs `meanwhile` once, when `stage` has done `count` files.
fn pause_at(
    stage: &'static str,
    count: usize,
    meanwhile: impl Fn() + Sync,
) -> impl Fn(&'static str, usize, usize) + Sync {
    let once = Once::new();
    move |now, done, _| {
        if (now, done) == (stage, count) {
            once.call_once(&meanwhile);
        }
    }
}

fn convert(site: &Site, store: &Site) {
    let backup = Backup::open(site.root(), store.root()).unwrap();
    backup.apply(&site.plan(&Converter::default()), QUIET).unwrap();
}

fn undo(site: &Site, store: &Site) -> Result<Undone, Error> {
    Backup::open(site.root(), store.root())?.undo(Purpose::Conversion, QUIET)
}

fn served_site() -> Site {
    Site::new(&[
        (".htaccess", "ascii", "AddDefaultCharset koi8-r"),
        ("a.html", "koi8-r", RUSSIAN),
        ("b.html", "koi8-r", RUSSIAN),
    ])
}

#[cfg(unix)]
#[test]
fn modes_and_links_survive_converting_and_undoing_and_times_move_on() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

    use crate::JAPANESE;

    let site = Site::new(&[
        (".htaccess", "ascii", "AddDefaultCharset sjis"),
        ("a.txt", "sjis", JAPANESE),
        ("below/damaged.txt", "sjis", JAPANESE),
    ]);
    site.damage("below/damaged.txt");
    let path = |name| site.root().join(name);
    fs::set_permissions(path("a.txt"), fs::Permissions::from_mode(0o440)).unwrap();
    fs::hard_link(path("a.txt"), path("hard.txt")).unwrap();
    symlink("a.txt", path("soft.txt")).unwrap();
    let mut seconds = path("a.txt").metadata().unwrap().mtime();
    let mut is_intact = || {
        let [file, hard] = ["a.txt", "hard.txt"].map(|name| path(name).metadata().unwrap());
        assert_eq!((file.mode() & 0o777, file.ino()), (0o440, hard.ino()));
        assert!(file.mtime() > std::mem::replace(&mut seconds, file.mtime()));
        assert!(path("soft.txt").is_symlink());
    };

    let (before, store) = (site.snapshot(), Site::new(&[]));
    let expected = site.convert().0.snapshot();
    convert(&site, &store);
    assert_eq!(site.snapshot(), expected);
    assert!(path("below/.htaccess").exists());
    is_intact();

    assert_eq!(undo(&site, &store).unwrap().restored, 4);
    assert_eq!(site.snapshot(), before);
    is_intact();
    assert!(undo(&site, &store).unwrap_err().to_string().contains("no conversion to undo"));
}

#[test]
fn an_edit_at_any_moment_of_a_conversion_survives_and_nothing_else_changes() {
    let edited = encode("Новый текст", "koi8-r");
    for (stage, count) in [("planned", 0), ("saving", 3), ("writing", 3), (REPLACING, 0)] {
        let (site, store) = (served_site(), Site::new(&[]));
        let (mut expected, plan) = (site.snapshot(), site.plan(&Converter::default()));
        expected.insert("b.html".into(), edited.clone());
        let pause = pause_at(stage, count, || site.write("b.html", &edited));
        pause("planned", 0, 0);
        let backup = Backup::open(site.root(), store.root()).unwrap();
        let error = backup.apply(&plan, &pause).unwrap_err().to_string();
        assert!(error.contains("b.html: it changed while"), "{stage}: {error}");
        assert_eq!(site.snapshot(), expected, "{stage}");
        assert!(!backup.can_undo(Purpose::Conversion).unwrap());
    }
}

#[test]
fn an_edit_during_a_fix_survives_and_the_other_files_are_fixed() {
    let site = Site::new(&[("a.html", "ascii", "&copy a"), ("b.html", "ascii", "&copy b")]);
    let (store, pause) = (Site::new(&[]), pause_at(REPLACING, 0, || site.write("b.html", b"new")));
    let report = store.fixer().check_path(site.root(), &pause).unwrap();
    assert!(matches!((report.fixed, &report.failures[..]), (1, [Error::Changed(_)])));
    assert_eq!([site.text("a.html"), site.text("b.html")], ["&copy; a", "new"]);
}

#[test]
fn a_second_run_on_the_same_files_is_refused_wherever_its_backups_are() {
    let site = Site::new(&[("in/a.html", "ascii", "&copy a")]);
    let [store, other_store] = [Site::new(&[]), Site::new(&[])];
    let pause = pause_at(REPLACING, 0, || {
        for (store, path) in [(&store, ""), (&other_store, ""), (&store, "in/a.html")] {
            let second = store.fixer().check_path(&site.root().join(path), QUIET);
            assert!(matches!(second, Err(Error::Busy(_))), "{path}");
        }
    });
    assert_eq!(store.fixer().check_path(site.root(), &pause).unwrap().fixed, 1);
    assert_eq!(site.text("in/a.html"), "&copy; a");
}

#[test]
fn fixes_are_undone_by_the_files_name_or_the_folders() {
    let site = Site::new(&[("a.html", "ascii", "&copy a"), ("in/b.html", "ascii", "&copy b")]);
    let (store, before) = (Site::new(&[]), site.snapshot());
    for paths in [&[""][..], &["a.html", "in"]] {
        for path in paths {
            store.fixer().check_path(&site.root().join(path), QUIET).unwrap();
        }
        assert_eq!(store.fixer().undo(site.root(), QUIET).unwrap().restored, 2);
        assert_eq!(site.snapshot(), before);
    }
}

#[test]
fn undoing_a_conversion_undoes_later_fixes_and_undoing_fixes_leaves_a_conversion() {
    let (site, store) = (served_site(), Site::new(&[]));
    site.write("a.html", &encode(&format!("&copy {RUSSIAN}"), "koi8-r"));
    let before = site.snapshot();
    convert(&site, &store);
    assert!(store.fixer().undo(site.root(), QUIET).unwrap_err().to_string().contains("no fix"));
    assert_eq!(site.check(&store.fixer()).fixed, 1);
    undo(&site, &store).unwrap();
    assert_eq!(site.snapshot(), before);
}

#[test]
fn undo_never_puts_the_old_charset_over_a_page_that_stays() {
    for name in ["b.html", "added.html"] {
        let (site, store) = (served_site(), Site::new(&[]));
        convert(&site, &store);
        site.write(name, "Новый текст".as_bytes());
        let later = SystemTime::now() + Duration::from_secs(5);
        let file = File::options().write(true).open(site.root().join(name));
        file.unwrap().set_modified(later).unwrap();
        let before = site.snapshot();
        let error = undo(&site, &store).unwrap_err().to_string();
        assert!(error.contains(&format!("{name}: nothing was restored")), "{error}");
        assert_eq!(site.snapshot(), before);
    }
}

#[test]
fn undo_passes_an_edited_file_that_stands_alone() {
    let site = Site::new(&[("a.txt", "cp1251", RUSSIAN), ("b.txt", "cp1251", RUSSIAN)]);
    let (old, store) = (site.bytes("b.txt"), Site::new(&[]));
    convert(&site, &store);
    site.write("a.txt", b"edited");
    let undone = undo(&site, &store).unwrap();
    assert_eq!((undone.restored, undone.failures.len()), (1, 1));
    assert_eq!((site.text("a.txt"), site.bytes("b.txt")), ("edited".into(), old));
}

#[test]
fn a_deleted_file_does_not_keep_earlier_runs_from_being_undone() {
    let (site, store) = (served_site(), Site::new(&[]));
    let before = site.snapshot();
    convert(&site, &store);
    let late = encode(&format!("<meta charset=koi8-r>{RUSSIAN}"), "koi8-r");
    site.write("late.html", &late);
    convert(&site, &store);
    fs::remove_file(site.root().join("late.html")).unwrap();
    let undone = undo(&site, &store).unwrap();
    assert!(undone.failures.is_empty());
    assert_eq!(fs::read(&undone.deleted[0].1).unwrap(), late);
    undo(&site, &store).unwrap();
    assert_eq!(site.snapshot(), before);
}

/// `backup-0.1` is what the command of commit 804478a wrote.
#[cfg(unix)]
#[test]
fn a_backup_of_the_first_release_restores_whether_or_not_its_run_had_ended() {
    let saved = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/site/backup-0.1");
    let copy = |from: &str, to: &Path| {
        let mut command = std::process::Command::new("cp");
        assert!(command.arg("-R").arg(saved.join(from)).arg(to).status().unwrap().success());
    };
    for run in ["1", "1.applying"] {
        let (site, store, original) = (Site::new(&[]), Site::new(&[]), Site::new(&[]));
        copy("1/new/.", site.root());
        copy("1/old/.", original.root());
        // That release named the folder by the site's name and the FNV-1a hash of its path.
        let path = site.root().canonicalize().unwrap();
        let hash = path.to_str().unwrap().bytes().fold(0xcbf2_9ce4_8422_2325, |hash: u64, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        });
        let folder = format!("{}-{hash:016x}", path.file_name().unwrap().display());
        store.write(&format!("{folder}/format"), &fs::read(saved.join("format")).unwrap());
        copy("1", &store.root().join(folder).join(run));
        assert_eq!(undo(&site, &store).unwrap().restored, 2);
        assert_eq!(site.snapshot(), original.snapshot());
    }
}

#[cfg(target_os = "linux")]
#[test]
fn opcache_and_browsers_caches_see_a_conversion_and_its_undoing() {
    let script =
        format!("<?php echo '{RUSSIAN}', opcache_is_script_cached(__FILE__) ? ' cached' : '' ?>");
    let site = Site::new(&[
        (".htaccess", "ascii", "AddDefaultCharset koi8-r\nphp_value default_charset koi8-r"),
        ("a.php", "koi8-r", &script),
        ("a.html", "koi8-r", RUSSIAN),
    ]);
    let (apache, store) = (crate::apache::Apache::serve_php(site.root()), Site::new(&[]));
    let mut since = "Thu, 01 Jan 1998 00:00:00 GMT".to_owned();
    let mut is_shown_in = |charset: &str| {
        // Apache dates no file later than the present second.
        let modified = site.root().join("a.html").metadata().unwrap().modified().unwrap();
        std::thread::sleep(modified.duration_since(SystemTime::now()).unwrap_or_default());
        let page = apache.get("a.html", &format!("If-Modified-Since: {since}\r\n"));
        assert_eq!((&*page.charset(), &*page.text()), (charset, RUSSIAN));
        since = page.header("Last-Modified");
        let script = apache.get("a.php", "");
        assert_eq!((&*script.charset(), script.text()), (charset, format!("{RUSSIAN} cached")));
    };
    is_shown_in("koi8-r");
    convert(&site, &store);
    is_shown_in("utf-8");
    undo(&site, &store).unwrap();
    is_shown_in("koi8-r");
}

#[cfg(unix)]
#[test]
fn a_copy_keeps_the_mode_of_the_root_and_a_folder_of_resumes() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};

    let site = Site::new(&[
        ("CVS/anna.txt", "ascii", "Anna"),
        ("in/CVS/Entries", "ascii", ""),
        ("in/CVS/Repository", "ascii", ""),
    ]);
    fs::set_permissions(site.root(), fs::Permissions::from_mode(0o710)).unwrap();
    let copy = site.convert().0;
    assert_eq!(copy.root().metadata().unwrap().mode() & 0o777, 0o710);
    assert_eq!(Vec::from_iter(copy.snapshot().into_keys()), [Path::new("CVS/anna.txt")]);
}

#[test]
fn unsafe_backups_are_refused() {
    let (site, store) = (Site::new(&[]), Site::new(&[]));
    let refusal = |store: &Path| Backup::open(site.root(), store).unwrap_err().to_string();
    assert!(refusal(&site.root().join("new/backups")).contains("would be served"));
    let folder = Backup::open(site.root(), store.root()).unwrap().folder().to_owned();
    fs::write(folder.join("format"), "bukva backup, version 2\n").unwrap();
    assert!(refusal(store.root()).contains("later version"));
}

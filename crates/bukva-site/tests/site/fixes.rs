//! What `check --fix` changes, and what it must not.

use crate::{JAPANESE, QUIET, RUSSIAN, Site, encode};

#[test]
fn fixes_touch_no_other_byte() {
    // FA 5C is the second of two codes for one character, so re-encoding would change it.
    let japanese = |tail: &str| {
        [
            &encode(&format!("<meta charset=sjis>{JAPANESE}\r\n"), "sjis")[..],
            b"\xed\x40",
            tail.as_bytes(),
        ]
        .concat()
    };
    let site = Site::new(&[
        ("plain.html", "utf-8", "<html><head><title>é</title><a href='?a&reg_id=1'>"),
        ("twice.html", "utf-8", "<meta charset=utf8><meta charset=utf-8>"),
        ("form.html", "utf-8", "<html><form>"),
        ("wide.html", "utf-16be", "\u{feff}я &copy я"),
    ]);
    site.write("ja.html", &japanese("&copy &#151 &nbps;"));
    let report = site.check(&Site::new(&[]).fixer());
    assert_eq!(site.bytes("ja.html"), japanese("&copy; &#8212; &nbps;"));
    assert_eq!(
        site.text("plain.html"),
        "<html><head><meta charset=\"utf-8\"><title>é</title><a href='?a&reg_id=1'>"
    );
    assert_eq!(site.text("twice.html"), "<meta charset=utf-8>");
    assert_eq!(site.text("form.html"), "<html><form>");
    assert_eq!(site.bytes("wide.html"), encode("\u{feff}я &copy; я", "utf-16be"));
    assert_eq!(report.fixed, 4);
    assert!(report.findings.iter().all(|finding| !finding.fixable));
}

#[test]
fn what_could_change_its_meaning_is_not_fixed() {
    let site = Site::new(&[
        ("a.svelte", "ascii", "{#if user&&currentPage}<p>&copy 2001{/if}"),
        ("a.tpl", "ascii", "{if $a&&not_empty($b)}{$a &not}"),
        ("a.blade.php", "ascii", "@if($u&&registered($u)) @php $a = '&copy 1'; @endphp"),
        ("smarty.html", "ascii", "{if $a}<meta charset=utf-8>{else}<meta charset=utf-8>{/if}"),
        ("angular.html", "ascii", "<p *ngIf='a&&not_b' (click)='a &copy ()'>{a &reg b}"),
        ("query.html", "ascii", "<html><a href='s.cgi?q=caf&eacute;'>"),
        ("script.html", "ascii", "<html><script>location = 's.cgi?q=caf\\xe9'</script>"),
        ("utf8.html", "utf-8", "<html>é<a href='s.cgi?q=caf&eacute;'>"),
        ("loads.html", "utf-8", "<html>é<script src=old.js></script>"),
        ("old.js", "cp1251", &format!("alert('{RUSSIAN}')")),
    ]);
    let before = site.snapshot();
    let report = site.check(&Site::new(&[]).fixer());
    assert_eq!(site.snapshot(), before);
    assert!(report.findings.iter().all(|finding| !finding.fixable));

    let php = Site::new(&[("a.php", "ascii", "<?php $a&&not_b() ?>&copy 2001")]);
    php.check(&Site::new(&[]).fixer());
    assert_eq!(php.text("a.php"), "<?php $a&&not_b() ?>&copy; 2001");
}

#[test]
fn a_hashed_or_included_file_is_not_fixed_however_it_is_named() {
    let page = "<meta charset=utf-8><link rel=stylesheet href=css/a.css integrity=sha256-x>\
                <!--#include file=head.html -->";
    let site = Site::new(&[
        (".git/HEAD", "ascii", ""),
        ("a.shtml", "ascii", page),
        ("css/a.css", "ascii", "@charset \"utf8\";"),
        ("head.html", "ascii", "<html>"),
    ]);
    let (before, store) = (site.snapshot(), Site::new(&[]));
    for path in ["", "css", "css/a.css", "head.html"] {
        let report = store.fixer().check_path(&site.root().join(path), QUIET).unwrap();
        assert!(report.findings.iter().all(|finding| !finding.fixable), "{path}");
        assert_eq!(site.snapshot(), before, "{path}");
    }
}

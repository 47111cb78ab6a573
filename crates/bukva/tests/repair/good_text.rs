//! Text that must stay as it is.

use std::borrow::Cow;
use std::fs;

use bukva::{repair, repair_html};

#[test]
fn lookalikes_signs_and_quoted_mojibake_stay() {
    let lines = include_str!("good.txt").lines().chain(crate::sentences());
    let changed: Vec<_> =
        lines.map(repair).filter(|repair| !matches!(repair.text, Cow::Borrowed(_))).collect();
    assert_eq!(changed, []);
    assert_eq!(repair(include_str!("good.txt")).steps, []);
}

#[test]
fn sentences_in_capitals_stay() {
    for sentence in crate::sentences() {
        assert_eq!(repair(&sentence.to_uppercase()).steps, [], "{sentence}");
    }
}

#[test]
fn examples_in_markup_stay() {
    for page in [
        "<p>The log shows <code>naÃ¯ve</code> in place of the word.</p>",
        "<p>Вы увидите &laquo;<b>Ïðèâåò</b>&raquo; вместо приветствия.</p>",
    ] {
        assert_eq!(repair_html(page).text, page);
    }
}

/// Every eighth page of each of the handbook's 26 languages. The benchmark reads them all.
#[test]
fn the_handbook_stays() {
    let root =
        std::env::var_os("BUKVA_HANDBOOK").unwrap_or("/usr/share/doc/debian-handbook/html".into());
    let languages = fs::read_dir(root).expect("the debian-handbook package");
    for language in languages {
        let files =
            fs::read_dir(language.unwrap().path()).unwrap().map(|entry| entry.unwrap().path());
        let mut pages: Vec<_> = files
            .filter(|path| path.extension().is_some_and(|extension| extension == "html"))
            .collect();
        pages.sort();
        for path in pages.iter().step_by(8) {
            assert_eq!(repair_html(&fs::read_to_string(path).unwrap()).steps, [], "{path:?}");
        }
    }
}

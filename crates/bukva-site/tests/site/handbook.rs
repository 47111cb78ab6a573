//! Real pages: a sample of the Debian Administrator's Handbook. `cargo xtask bench site` does all.

use std::fs;
use std::path::{Path, PathBuf};

use bukva::Encoding;
use bukva::charref::{Context, unescape};
use bukva_site::{Checker, Severity};

use crate::{QUIET, Site};

fn handbook() -> PathBuf {
    std::env::var_os("BUKVA_HANDBOOK")
        .unwrap_or("/usr/share/doc/debian-handbook/html".into())
        .into()
}

fn pages(locale: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(handbook().join(locale)).expect("the debian-handbook package");
    let mut pages: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    pages.retain(|path| path.extension().is_some_and(|extension| extension == "html"));
    pages.sort();
    pages
}

fn sample(locale: &str) -> Vec<PathBuf> {
    pages(locale).into_iter().step_by(21).collect()
}

#[test]
fn the_handbook_as_installed_has_no_error() {
    for locale in ["ar-MA", "fr-FR", "ja-JP", "ru-RU", "vi-VN"] {
        for path in
            sample(locale).into_iter().chain([handbook().join(locale).join("Common_Content")])
        {
            let report = Checker::default().check_path(&path, QUIET).unwrap();
            assert!(report.files > 0 && report.count(Severity::Error) == 0, "{report:?}");
        }
    }
}

fn redeclare(page: &str, label: Option<&str>) -> String {
    let [xml, meta] = [" encoding=\"LABEL\"", "; charset=LABEL"]
        .map(|form| label.map_or(String::new(), |label| form.replace("LABEL", label)));
    page.replacen(" encoding=\"UTF-8\"", &xml, 1).replacen("; charset=UTF-8", &meta, 1)
}

/// Most of these pages are English, with one Croatian word that cannot refute the label alone.
#[test]
fn a_label_that_a_few_pages_refute_falls_in_the_rest_of_their_folder() {
    let site = Site::new(&[]);
    for (index, path) in pages("hr-HR").iter().enumerate() {
        let mut page = redeclare(&fs::read_to_string(path).unwrap(), Some("iso-8859-1"));
        page.retain(|character| Encoding::WINDOWS_1250.can_encode(character));
        site.write(&format!("{index}.html"), &crate::encode(&page, "cp1250"));
    }
    let converted = site.convert().0;
    for (path, old) in site.snapshot() {
        let letters = |text: &str| text.matches(['ć', 'č']).count();
        let new = converted.text(path.to_str().unwrap());
        assert_eq!(
            letters(&new),
            letters(&Encoding::WINDOWS_1250.decode(&old)),
            "{}",
            path.display()
        );
    }
}

#[test]
fn the_handbook_in_legacy_encodings_converts_back() {
    for (locale, encoding, lie) in [
        ("ru-RU", Encoding::KOI8_R, "windows-1251"),
        ("ja-JP", Encoding::SHIFT_JIS, "iso-8859-1"),
        ("zh-CN", Encoding::GBK, "big5"),
        ("fr-FR", Encoding::WINDOWS_1252, "utf-8"),
    ] {
        let (site, pages) = (Site::new(&[]), sample(locale));
        let name = |path: &Path| path.file_name().unwrap().to_str().unwrap().to_owned();
        for (path, label) in
            pages.iter().zip([Some(encoding.name()), Some(lie), None].into_iter().cycle())
        {
            let spell = |character: char| {
                if encoding.can_encode(character) {
                    character.to_string()
                } else {
                    format!("&#{};", u32::from(character))
                }
            };
            let page: String =
                redeclare(&fs::read_to_string(path).unwrap(), label).chars().map(spell).collect();
            site.write(&name(path), &encoding.encode(&page).unwrap());
        }
        let (converted, findings) = site.convert();
        assert_eq!(findings, [""; 0]);
        for path in &pages {
            let from_title = |page: String| {
                unescape(&page[page.find("<title").unwrap()..], Context::Text).into_owned()
            };
            // The style sheets are not in the sample, so their links keep the old encoding.
            let new = converted.text(&name(path)).replace(&format!(" charset=\"{encoding}\""), "");
            assert!(
                from_title(new) == from_title(fs::read_to_string(path).unwrap()),
                "{}",
                path.display()
            );
        }
    }
}

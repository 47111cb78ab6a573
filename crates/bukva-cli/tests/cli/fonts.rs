//! `bukva fonts`

use crate::bukva;

const FONT: &str = "--font=/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf";

#[test]
fn the_exit_status_tells_gaps_from_trouble() {
    let site = tempfile::tempdir().unwrap();
    let page = |name: &str, text: &str| {
        std::fs::write(site.path().join(name), text).unwrap();
        site.path().join(name).to_str().unwrap().to_owned()
    };
    let (covered, lacking) = (page("ru.html", "<p>Жук"), page("ja.html", "<p>Жук 虫"));

    let run = bukva(&["fonts", FONT, &covered], b"");
    assert_eq!((run.status, &*run.stdout), (0, ""));
    assert!(run.stderr.contains("using the given fonts (1 face)"), "{}", run.stderr);

    let run = bukva(&["fonts", FONT, "--format=json", &covered, &lacking], b"");
    let finding: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!(
        (run.status, &finding["rule"], &finding["column"]),
        (1, &"missing-glyph".into(), &8.into())
    );

    assert_eq!(bukva(&["fonts", "--font=Cargo.toml", &covered], b"").status, 1);
    assert_eq!(bukva(&["fonts", "--font=absent.ttf", &covered], b"").status, 2);
    assert_eq!(bukva(&["fonts", FONT, "absent.html"], b"").status, 2);
}

#[test]
fn what_this_machine_lacks_is_a_short_note() {
    let site = tempfile::tempdir().unwrap();
    // No font has this unassigned plane.
    std::fs::write(site.path().join("a.html"), String::from_iter(('\u{50000}'..).take(500)))
        .unwrap();
    let run = bukva(&["fonts", "--format=json", site.path().to_str().unwrap()], b"");
    let finding: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!((run.status, &finding["severity"]), (0, &"note".into()));
    assert!(finding["message"].as_str().unwrap().chars().count() < 100);
}

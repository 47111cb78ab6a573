//! Damage that lost bytes on the way.

use bukva::repair;

/// The text, and how many characters were restored and how many are lost.
fn outcome(garbled: &str) -> (String, usize, usize) {
    let repair = repair(garbled);
    let restored = repair.steps.iter().map(|step| step.restored).sum();
    (repair.text.into_owned(), restored, repair.steps.iter().map(|step| step.lost).sum())
}

#[test]
fn a_byte_is_restored_where_one_character_is_plausible() {
    for (garbled, expected, restored) in [
        ("Et voilÃ le travail", "Et voilà le travail", 1),
        ("Il est dÃ©jÃ  parti Ã  Lyon", "Il est déjà parti à Lyon", 2),
        ("La rÃ©ponse est dÃ©jÃ", "La réponse est déjà", 1),
        ("Ð Ð¾Ð´Ð¸Ð½Ð° Ð¸ Ð Ð¸Ð¼", "Родина и Рим", 2),
        ("Prix: 20Â â‚¬ par mois", "Prix: 20\u{A0}€ par mois", 1),
        ("He said â€œit wonâ€™t workâ€? and left.", "He said “it won’t work” and left.", 1),
        ("They call it â€œprogressâ€", "They call it “progress”", 1),
        ("La polÃtica econÃ³mica del dÃa", "La política económica del día", 2),
        ("Ð¡Ð¾Ñ\u{FFFD}ÐµÐ´ Ð¸Ð· Ð¾Ñ‚Ð¿ÑƒÑ\u{FFFD}ÐºÐ°", "Сосед из отпуска", 2),
    ] {
        assert_eq!(outcome(garbled), (expected.into(), restored, 0));
    }
    let step = &repair("Et voilÃ le travail").steps[0];
    assert_eq!(step.to_string(), "UTF-8 read as windows-1252; 1 lost byte is restored");
}

#[test]
fn the_remains_stay_where_several_are_plausible() {
    for (garbled, expected, lost) in [
        ("Ð”Ð¾Ð±Ñ€Ñ‹Ð¹ Ð´ÐµÐ½Ñ\r\n", "Добрый денÑ\r\n", 1),
        ("€Ñ‹Ð¹ Ð´ÐµÐ½ÑŒ", "€ый день", 0),
        ("Une journÃ©e trÃ¨s agitÃ", "Une journée très agitÃ", 1),
        ("娆㈣繋鏉ュ埌涓\u{E15E}浗缃\u{FFFD}", "欢迎来到中国缃\u{FFFD}", 1),
    ] {
        assert_eq!(outcome(garbled), (expected.into(), 0, lost));
    }
}

#[test]
fn a_letter_before_a_space_is_not_always_a_lost_byte() {
    for good in ["A IRMÃ E O IRMÃO", "Å være eller ikke være", "5 × 3 = 15", "Ä wie Ärger"]
    {
        assert_eq!(repair(good).steps, [], "{good}");
    }
}

#[test]
fn a_stray_byte_does_not_give_its_neighbours_another_reading() {
    for garbled in ["Le cafÃ© prÃÿs du port", "Le cafÃ© prÃÿContent-Encoding: br"] {
        let text = repair(garbled).text;
        assert!(text.starts_with("Le café ") || text == garbled, "{text}");
    }
}

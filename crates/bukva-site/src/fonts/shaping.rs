//! Scripts whose letters join or change places, and whether a font has the tables to do that.

use skrifa::raw::TableProvider;
use skrifa::raw::tables::gsub::Gsub;
use skrifa::{FontRef, Tag};
use unicode_script::{Script, UnicodeScript};

use super::Origin;
use super::face::Face;
use crate::{Finding, Rule};

/// OpenType features, of which a font for such a script has at least one.
const JOINING: &[&str] = &["init", "medi", "fina"];
const INDIC: &[&str] = &["abvs", "akhn", "blwf", "blws", "half", "pref", "pres", "psts", "rphf"];

/// Each script, its OpenType tags, and its features.
const SCRIPTS: [(Script, &[&str], &[&str]); 16] = [
    (Script::Arabic, &["arab"], JOINING),
    (Script::Mongolian, &["mong"], JOINING),
    (Script::Nko, &["nko "], JOINING),
    (Script::Syriac, &["syrc"], JOINING),
    (Script::Bengali, &["bng3", "bng2", "beng"], INDIC),
    (Script::Devanagari, &["dev3", "dev2", "deva"], INDIC),
    (Script::Gujarati, &["gjr3", "gjr2", "gujr"], INDIC),
    (Script::Gurmukhi, &["gur3", "gur2", "guru"], INDIC),
    (Script::Kannada, &["knd3", "knd2", "knda"], INDIC),
    (Script::Khmer, &["khmr"], INDIC),
    (Script::Malayalam, &["mlm3", "mlm2", "mlym"], INDIC),
    (Script::Myanmar, &["mym2", "mymr"], INDIC),
    (Script::Oriya, &["ory3", "ory2", "orya"], INDIC),
    (Script::Sinhala, &["sinh"], INDIC),
    (Script::Tamil, &["tml3", "tml2", "taml"], INDIC),
    (Script::Telugu, &["tel3", "tel2", "telu"], INDIC),
];

/// Where a shaper looks when a font has none of a script's own tags.
const FALLBACK_TAGS: [&str; 3] = ["DFLT", "dflt", "latn"];

pub(super) fn shaped_scripts(font: &FontRef) -> Vec<Script> {
    // Apple's tables do not say which scripts they serve.
    let has_apple_tables = font.table_data(Tag::new(b"morx")).is_some();
    let gsub = font.gsub().ok();
    let shaped = SCRIPTS.iter().filter(|(_, tags, features)| {
        has_apple_tables
            || gsub.as_ref().and_then(|table| offers(table, tags, features)).unwrap_or(false)
    });
    shaped.map(|&(script, ..)| script).collect()
}

/// Whether the script table that a shaper would choose for `tags` has any of `features`.
fn offers(gsub: &Gsub, tags: &[&str], features: &[&str]) -> Option<bool> {
    let (scripts, all_features) = (gsub.script_list().ok()?, gsub.feature_list().ok()?);
    let records = scripts.script_records();
    let mut tags = tags.iter().chain(&FALLBACK_TAGS);
    let record = tags.find_map(|tag| records.iter().find(|record| record.script_tag() == *tag))?;
    let language = record.script(scripts.offset_data()).ok()?.default_lang_sys()?.ok()?;
    let indices = language.feature_indices().iter().map(|index| usize::from(index.get()));
    let mut offered = indices.filter_map(|index| all_features.feature_records().get(index));
    Some(offered.any(|feature| features.iter().any(|tag| feature.feature_tag() == *tag)))
}

/// Whether `face` can lay out `script`, given that it has the characters.
pub(super) fn lays_out(face: &Face, script: Script) -> bool {
    face.shapes.contains(&script) || SCRIPTS.iter().all(|entry| entry.0 != script)
}

/// The fonts that have most of the site's letters of a script, and cannot shape them.
pub(super) fn findings(faces: &[Face], origin: Origin, wanted: &[char]) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (script, ..) in SCRIPTS {
        let letters: Vec<_> =
            (0..wanted.len()).filter(|&at| is_shaped(wanted[at], script)).collect();
        let has_most = |face: &&Face| {
            2 * letters.iter().filter(|&&at| face.covers[at]).count() > letters.len()
        };
        let (able, unable): (Vec<_>, Vec<_>) =
            faces.iter().filter(has_most).partition(|face| lays_out(face, script));
        // Among a machine's many fonts, one that can is enough.
        if origin == Origin::Machine && !able.is_empty() {
            continue;
        }
        for face in unable {
            let (family, script) = (&face.family, script.full_name());
            let message =
                format!("{family} has the letters of {script} and no tables to shape them");
            let finding = Finding::new(Rule::MissingShaping, &face.path, message);
            if !findings.contains(&finding) {
                findings.push(finding);
            }
        }
    }
    findings
}

/// Arabic's presentation forms are already shaped.
fn is_shaped(character: char, script: Script) -> bool {
    character.script() == script && character.is_alphabetic() && character < '\u{fb50}'
}

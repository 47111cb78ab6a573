//! The modelled languages, and the legacy encodings that each was written in.

use super::legacy::Legacy::{self, *};

/// A language. Its figures are rough estimates for legacy files, flattened so that a little
/// evidence can outweigh them.
pub struct Language {
    /// The BCP 47 tag.
    pub tag: &'static str,
    /// How much rarer than English it is, in bits.
    pub rarity: i16,
    /// Other languages' tags that this one is the nearest to, between spaces.
    pub aliases: &'static str,
    /// The top-level domains and the subtags that suggest it, between spaces.
    pub regions: &'static str,
    /// Its encodings, each with the cost in bits of choosing it. Of two entries, the first counts.
    pub encodings: &'static [(Legacy, i16)],
}

const fn language(
    tag: &'static str,
    rarity: i16,
    aliases: &'static str,
    regions: &'static str,
    encodings: &'static [(Legacy, i16)],
) -> Language {
    Language { tag, rarity, aliases, regions, encodings }
}

/// The encodings of a Western language: those that all of them share, and its own.
macro_rules! western {
    ($($own:expr),*) => {
        &[$($own,)* (Windows1252, 0), (Ibm850, 3), (Iso15, 4), (Ibm437, 5), (Macintosh, 6), (Ibm858, 7), (HpRoman8, 11)]
    };
}

/// The same for a language of Central Europe.
macro_rules! central {
    ($($own:expr),*) => { &[$($own,)* (Ibm852, 3), (MacLatin2, 8)] };
}

/// The same for a Slavic language in Cyrillic.
macro_rules! cyrillic {
    ($($own:expr),*) => { &[$($own,)* (Windows1251, 0), (Iso5, 5), (MacCyrillic, 6), (Ibm855, 8)] };
}

/// The tag of the lanes that stand for no one language.
pub const UNDETERMINED: &str = "und";
pub const ENGLISH_LANE: usize = 3;
/// The lane of all text in Western letters together: mixed names, and languages with no lane.
pub const WESTERN_LANE: usize = 39;
/// The lane of letters that are listed, not spelled: `äöü`, `абвгд`.
pub const ALPHABETS_LANE: usize = 40;
/// The lane of every other language, in any script.
pub const OTHER_LANE: usize = 41;

/// The languages in the order of their lanes. Neighbours share n-grams, which keeps rows short.
#[rustfmt::skip]
pub const LANGUAGES: [Language; 62] = [
    language("id", 5, "ms", "id my", western!()),
    language("af", 8, "", "za", western!()),
    language("nl", 4, "fy", "nl be", western!()),
    language("en", 0, "", "", western!((Ibm437, 2))),
    language("de", 2, "lb", "de at ch li lu", western!((Ibm437, 4), (Windows1250, 7), (Iso2, 7), (Iso16, 11))),
    language("da", 5, "", "dk", western!((Ibm865, 5))),
    language("nb", 5, "no nn", "no", western!((Ibm865, 5), (Iso10, 10))),
    language("sv", 4, "", "se ax", western!((Ibm437, 4))),
    language("fi", 5, "", "fi", western!((Iso4, 10), (Iso10, 10))),
    language("et", 6, "", "ee", &[(Windows1257, 1), (Windows1252, 1), (Iso15, 2), (Iso13, 4), (Iso4, 4), (Ibm775, 4), (Ibm850, 6)]),
    language("is", 7, "", "is", western!((Ibm861, 4), (MacIceland, 5), (Iso10, 7))),
    language("fo", 10, "", "fo", western!((Iso10, 7), (Ibm861, 7), (MacIceland, 7))),
    language("ga", 8, "", "ie", western!((Iso14, 6))),
    language("gd", 10, "", "scot", western!((Iso14, 4))),
    language("cy", 8, "", "cymru wales", western!((Iso14, 1))),
    language("br", 10, "", "bzh", western!((Iso14, 5))),
    language("fr", 2, "", "fr be ch ca lu mc", western!((Ibm863, 8), (Windows1256, 9), (Iso16, 11))),
    language("ca", 6, "oc", "cat ad", western!()),
    language("es", 2, "", "es mx ar cl co pe ve uy ec cu bo py gt cr", western!()),
    language("gl", 8, "", "gal", western!()),
    language("pt", 3, "", "pt br ao mz", western!((Ibm860, 5))),
    language("it", 3, "", "it sm va", western!((Iso16, 11))),
    language("eu", 8, "", "eus", western!()),
    language("sq", 8, "", "al", central!((Windows1252, 0), (Windows1250, 2), (Iso2, 3), (Iso16, 7))),
    language("tr", 4, "", "tr", &[(Windows1254, 0), (Ibm857, 3), (Iso3, 7), (MacTurkish, 7)]),
    language("az", 8, "", "az", &[(Windows1254, 3)]),
    language("mt", 9, "", "mt", &[(Iso3, 0)]),
    language("eo", 9, "", "", &[(Iso3, 0)]),
    language("ro", 5, "mo", "ro md", central!((Windows1250, 1), (Iso2, 1), (Iso16, 4))),
    language("hu", 4, "", "hu", central!((Windows1250, 1), (Iso2, 1), (Iso16, 8))),
    language("sk", 5, "", "sk", central!((Windows1250, 0), (Iso2, 2), (Iso16, 11))),
    language("cs", 4, "", "cz", central!((Windows1250, 0), (Iso2, 1))),
    language("pl", 3, "", "pl", central!((Windows1250, 1), (Iso2, 1), (Iso13, 8), (Windows1257, 8), (Iso16, 8), (Ibm775, 10))),
    language("sl", 6, "", "si", central!((Windows1250, 0), (Iso2, 1), (Iso16, 8))),
    language("hr", 5, "bs sr sh", "hr ba rs me", central!((Windows1250, 0), (Iso2, 1), (Iso16, 8))),
    language("lt", 6, "", "lt", &[(Windows1257, 0), (Iso13, 3), (Ibm775, 3), (Iso4, 4), (Iso10, 7)]),
    language("lv", 6, "", "lv", &[(Windows1257, 0), (Iso13, 3), (Ibm775, 3), (Iso4, 4), (Iso10, 8)]),
    language("se", 11, "", "", &[(Iso10, 1), (Iso4, 2)]),
    language("vi", 6, "", "vn", &[(Windows1258, 1)]),
    language(UNDETERMINED, 5, "", "", western!()),
    language(UNDETERMINED, 7, "", "", &[(Windows1252, 0), (Windows1251, 2), (Windows1250, 2), (Iso2, 3), (Windows1254, 3), (Windows1253, 4), (Windows1257, 4), (Koi8R, 4), (Ibm850, 4), (Ibm866, 4)]),
    language(UNDETERMINED, 9, "", "", &[(Windows1252, 1), (Windows1251, 1), (Windows1250, 2), (Windows1254, 3)]),
    language("ru", 2, "", "ru su by kz ua kg uz xn--p1ai", cyrillic!((Koi8R, 2), (Ibm866, 2), (Gost, 11))),
    language("uk", 5, "", "ua", cyrillic!((Koi8U, 2), (Cp1125, 4), (Ibm866, 4))),
    language("be", 7, "", "by", cyrillic!((Ibm866, 4), (Koi8U, 5))),
    language("bg", 5, "", "bg", cyrillic!((Mik, 4), (Koi8R, 6), (Ibm866, 6))),
    language("sr", 6, "", "rs me ba", cyrillic!((Iso5, 3), (Ibm855, 5))),
    language("mk", 7, "", "mk", cyrillic!((Iso5, 4), (Ibm855, 5))),
    language("kk", 9, "", "kz", &[(Kz1048, 1), (Ptcp154, 2)]),
    language("tg", 10, "", "tj", &[(Koi8T, 1), (Ptcp154, 3)]),
    language("mn", 9, "", "mn", &[(Windows1251, 2)]),
    language("el", 5, "", "gr cy", &[(Windows1253, 1), (Iso7, 1), (Cp737, 3), (Ibm869, 6), (MacGreek, 7)]),
    language("he", 5, "iw yi", "il", &[(Windows1255, 0), (Iso8, 5), (Ibm862, 5), (Cp856, 9)]),
    // Visual Hebrew, which is stored from left to right.
    language("he", 7, "iw", "il", &[(Iso8, 0), (Ibm862, 1), (Windows1255, 3), (Cp856, 7)]),
    language("ar", 4, "", "sa eg ae jo kw qa om sy iq ma dz tn ly lb ye ps bh sd", &[(Windows1256, 0), (Iso6, 4), (Cp720, 5), (Ibm864, 7)]),
    language("fa", 7, "", "ir af", &[(Windows1256, 0), (Iso6, 7), (Cp720, 7)]),
    language("ur", 9, "", "pk", &[(Windows1256, 0), (Cp1006, 5)]),
    language("th", 5, "", "th", &[(Windows874, 0)]),
    language("zh-Hans", 2, "", "cn sg hans", &[(Gbk, 0)]),
    language("zh-Hant", 4, "", "tw hk mo hant", &[(Big5, 0), (Gbk, 5)]),
    language("ja", 2, "", "jp", &[(ShiftJis, 1), (EucJp, 1), (Gbk, 10), (ShiftJis2004, 28), (EucJis2004, 28)]),
    language("ko", 3, "", "kr kp", &[(EucKr, 0), (Johab, 7)]),
];

impl Language {
    /// The cost in bits of choosing `encoding`, if it is one of this language's.
    pub const fn cost_of(&self, encoding: Legacy) -> Option<i16> {
        let mut index = 0;
        while index < self.encodings.len() {
            let (usual, bits) = self.encodings[index];
            if usual as usize == encoding as usize {
                return Some(bits);
            }
            index += 1;
        }
        None
    }
}

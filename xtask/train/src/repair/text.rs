//! Good text: the corpus's lines, and lines made from them that are easy to take for damage.

use std::collections::{BTreeMap, HashMap};

use bukva::Encoding as E;
use bukva::training::repair::{ACCENTED, LOOK_ALIKES};

use crate::corpus::{Document, Genre};
use crate::model::is_misread;
use crate::random::Random;

/// A line of a document.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub text: &'a str,
    pub document: &'a Document,
}

/// The lines of some documents.
pub struct Texts<'a> {
    pub non_ascii: Vec<Line<'a>>,
    english: Vec<Line<'a>>,
    /// How many lines are left out because they seem to be garbled already.
    pub set_aside: usize,
    /// How often each language has each letter outside ASCII.
    pub letters: HashMap<&'a str, BTreeMap<char, usize>>,
}

/// A way to make a good line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    /// A line of the corpus.
    Plain,
    /// Several, as one paragraph.
    Paragraph,
    /// A few words, as in a file's name, a tag or a cell.
    Short,
    Capitals,
    /// With curly quotes, dashes, signs and emoji.
    Typeset,
    /// With words from another language.
    Borrowed,
    Abbreviation,
    /// With an accent on one of its letters, as in a language that the corpus lacks.
    Respelled,
    Measurement,
    Table,
    /// With one letter from another alphabet that looks the same.
    LookAlike,
    Letters,
    /// Rows of signs, faces, and letters that are drawn out.
    Ornament,
    /// Half-width katakana, rare ideographs, and charts of codes.
    RareWide,
}

/// Whether much text was written in this language, in legacy encodings too.
pub fn is_widespread(tag: &str) -> bool {
    let languages = "ar bg ca cs da de el en es et fa fi fr he hr hu it ja ko lt lv nb nl pl pt ro ru sk sl sr sv th tr uk vi zh-Hans zh-Hant";
    languages.split(' ').any(|language| language == tag)
}

/// Romanian was written with cedillas for its commas, which the common legacy encodings lack.
pub fn with_cedilla(letter: char) -> char {
    match letter {
        'ș' => 'ş',
        'ț' => 'ţ',
        'Ș' => 'Ş',
        'Ț' => 'Ţ',
        other => other,
    }
}

fn one_of<'a>(choices: &'a str, random: &mut Random) -> &'a str {
    random.pick::<&str>(&choices.split('|').collect::<Vec<_>>())
}

fn character_of(choices: &str, random: &mut Random) -> char {
    *random.pick(&choices.chars().collect::<Vec<_>>())
}

impl<'a> Texts<'a> {
    pub fn new(documents: impl Iterator<Item = &'a Document>) -> Self {
        let mut texts = Self {
            non_ascii: Vec::new(),
            english: Vec::new(),
            set_aside: 0,
            letters: HashMap::new(),
        };
        for document in documents {
            if is_misread(document) {
                texts.set_aside += document.text.lines().count();
                continue;
            }
            let letters = texts.letters.entry(&document.language).or_default();
            for text in document.text.lines() {
                if !text.is_ascii() {
                    texts.non_ascii.push(Line { text, document });
                } else if document.language == "en" && document.genre != Genre::Letters {
                    texts.english.push(Line { text, document });
                }
                for letter in text.chars().filter(|next| !next.is_ascii() && next.is_alphabetic()) {
                    *letters.entry(letter).or_default() += 1;
                }
            }
        }
        texts
    }

    /// A line of this `form`, and the document that it is mostly from. It may be all ASCII.
    pub fn make(&self, form: Form, random: &mut Random) -> (String, &'a Document) {
        // The corpus has many names and many small languages; the world has more of the others.
        let is_usual = |line: &Line| {
            is_widespread(&line.document.language) && line.document.genre != Genre::Names
        };
        let lines = [(); 3].map(|()| *random.pick(&self.non_ascii));
        let line = lines.into_iter().find(is_usual).unwrap_or(lines[0]);
        let english = *random.pick(&self.english);
        let likes_english = matches!(form, Form::Typeset | Form::LookAlike | Form::Borrowed);
        let Line { text, document } =
            if likes_english && random.chance(0.6) { english } else { line };
        let is_old_romanian = document.language == "ro" && random.chance(0.85);
        let text = &if is_old_romanian {
            text.chars().map(with_cedilla).collect()
        } else {
            text.to_owned()
        };
        let made = match form {
            Form::Plain => text.to_owned(),
            Form::Paragraph => {
                let lines = &self.non_ascii[random.below(self.non_ascii.len())..];
                let same = lines
                    .iter()
                    .take_while(|line| line.document.language == lines[0].document.language);
                let texts: Vec<&str> =
                    same.take(2 + random.below(8)).map(|line| line.text).collect();

                let times = if random.chance(0.1) { 2 << random.below(6) } else { 1 };
                // Chinese and Japanese can run on for pages with no space.
                let is_wide = matches!(&*lines[0].document.language, "ja" | "zh-Hans" | "zh-Hant");
                let paragraph = texts.join(" ") + " ";
                let paragraph = if is_wide { paragraph.replace(' ', "") } else { paragraph };
                return (paragraph.repeat(times), lines[0].document);
            }
            Form::Short => as_name(&excerpt(text, random), random),
            Form::Capitals if random.chance(0.5) => text.to_uppercase(),
            Form::Capitals => typeset(&excerpt(text, random).to_uppercase(), random),
            Form::Typeset if random.chance(0.3) => typeset(&excerpt(text, random), random),
            Form::Typeset => typeset(text, random),
            Form::Borrowed if is_right_to_left(line.text) && random.chance(0.6) => {
                return (with_direction_marks(line.text, english.text, random), line.document);
            }
            Form::Borrowed => {
                // ASCII is the same in every encoding, so the borrowed words decide which is used.
                let other = random.pick(&self.non_ascii);
                let mut words = excerpt(other.text, random);
                // Arabic, Hebrew and Korean join particles to foreign words, and Chinese has no spaces.
                if let Some(first) =
                    words.chars().next().filter(|&first| first >= '\u{590}' && random.chance(0.3))
                {
                    let name = excerpt(english.text, random);
                    words =
                        if first < '\u{3000}' { format!("{first}{name}") } else { name + &words };
                }
                return (
                    insert(text, &words, random),
                    if text.is_ascii() { other.document } else { document },
                );
            }
            Form::Abbreviation => abbreviation(text, random),
            Form::Respelled if random.chance(0.6) => respell(&excerpt(text, random), random),
            Form::Respelled => respell(text, random),
            Form::Measurement if random.chance(0.5) => measurement(random),
            Form::Measurement => {
                insert(&excerpt(english.text, random), &measurement(random), random)
            }
            Form::Table => table(if random.chance(0.7) { english.text } else { text }, random),
            Form::LookAlike if random.chance(0.3) => look_alike(&excerpt(text, random), random),
            Form::LookAlike => look_alike(text, random),
            Form::Letters => letters(&self.letters[&*document.language], random),
            Form::Ornament => ornament(text, random),
            Form::RareWide => rare_wide(random),
        };
        let is_framed = matches!(form, Form::Letters | Form::Ornament) && random.chance(0.3);
        (
            if is_framed { insert(&excerpt(english.text, random), &made, random) } else { made },
            document,
        )
    }
}

/// One to three words of `text`, or a few ideographs, from near a character outside ASCII.
pub fn excerpt(text: &str, random: &mut Random) -> String {
    let words: Vec<&str> = text.split(' ').collect();
    let places: Vec<usize> = (0..words.len()).filter(|&at| !words[at].is_ascii()).collect();
    let at = if places.is_empty() { random.below(words.len()) } else { *random.pick(&places) };
    let start = at.saturating_sub(random.below(2));
    let excerpt = words[start..words.len().min(at + 1 + random.below(2))].join(" ");
    let length = excerpt.chars().count();
    if length < 10 || !excerpt.contains(|next| next >= '\u{3000}') {
        return excerpt;
    }
    excerpt.chars().skip(random.below(length - 4)).take(2 + random.below(7)).collect()
}

fn as_name(words: &str, random: &mut Random) -> String {
    let patterns =
        "*|*|*|*|*|*.txt|*.jpg|*.docx|docs/*.pdf|*/a.xlsx|03 - *.mp3|* (live)|Anna Berg - *|17;*;2";
    one_of(patterns, random).replace('*', words)
}

/// `text` with `word` in place of one of its spaces, or at an end.
pub fn insert(text: &str, word: &str, random: &mut Random) -> String {
    let mut words: Vec<&str> = text.split(' ').collect();
    words.insert(random.below(words.len() + 1), word);
    words.join(" ")
}

fn typeset(text: &str, random: &mut Random) -> String {
    if text.contains(|next| ('ぁ'..='힣').contains(&next)) && random.chance(0.7) {
        return typeset_wide(text, random);
    }
    if random.chance(0.03) {
        return hyphenate(text, random);
    }
    let patterns = "“*”|“*”|“*”|“*.”|“*”,|‘*’|*’s|*’s|*’t|«*»|«\u{A0}*\u{A0}»|„*“|»*«|*…|*—and|*—*|* —|* –|*–*|\
        *®|*™|© *|• *|* ·|*\u{A0}|*\u{A0}|\u{A0}*|*\u{A0}*|*.\u{A0}|*\u{A0}:|*\u{A0}!|*²|*¹|* £5|* 20€|§ *|*°|\
        * →|→\u{A0}*|★*★|* ♥|* ✓|¿*?|¡*!|*´s|*\u{AD}*|§a*|* 😀|* 👍|*🎉|* ❤\u{FE0F}|*\u{200B}|* №5|* ½|‹*›|*•*";
    let mut words: Vec<String> = text.replace('\'', "’").split(' ').map(String::from).collect();
    for _ in 0..=random.below(3).saturating_sub(random.below(2)) {
        let at = random.below(words.len());
        words[at] = one_of(patterns, random).replace('*', &words[at]);
    }
    words.join(" ")
}

/// `text` with soft hyphens between syllables, as a site's software puts them.
fn hyphenate(text: &str, random: &mut Random) -> String {
    let characters: Vec<char> = text.chars().collect();
    let (mut hyphenated, mut letters) = (String::new(), 0);
    for (at, &character) in characters.iter().enumerate() {
        let goes_on =
            characters[at..].iter().take(3).filter(|next| next.is_lowercase()).count() == 3;
        if letters >= 2 && goes_on && random.chance(0.4) {
            hyphenated.push('\u{AD}');
            letters = 0;
        }
        letters = if character.is_alphabetic() { letters + 1 } else { 0 };
        hyphenated.push(character);
    }
    hyphenated
}

/// Chinese, Japanese and Korean writers use the full-width form of any sign, digit or letter.
fn typeset_wide(text: &str, random: &mut Random) -> String {
    let sets =
        ['！'..='／', '：'..='＠', '｛'..='～', '０'..='９', 'Ａ'..='Ｚ', '　'..='】', '﹐'..='﹞'];
    // Big5 has a second comma, which some writers use throughout.
    let comma = if random.chance(0.1) { "﹐" } else { "，" };
    let mut characters: Vec<char> = text.replace('，', comma).chars().collect();
    for _ in 0..=random.below(4) {
        let sign = match sets.get(random.below(sets.len() + 2)) {
            Some(set) => *random.pick(&set.clone().collect::<Vec<_>>()),
            None => character_of("“”‘’…—─・·※■□●○◆◇★☆→♪～℃×△▲▽▼［］＾￣", random),
        };
        characters.insert(random.below(characters.len() + 1), sign);
    }
    characters.into_iter().collect()
}

fn is_right_to_left(text: &str) -> bool {
    text.contains(|next| ('\u{5D0}'..='\u{6FF}').contains(&next))
}

/// `text` with a list of English words, each with a mark that keeps it in its place.
fn with_direction_marks(text: &str, english: &str, random: &mut Random) -> String {
    let pattern =
        one_of("*،\u{200F}|*،\u{200F}|*,\u{200F}|\u{200E}*|\u{200F}*|(*)\u{200F}|*،|*؛", random);
    let count = 1 + random.below(9);
    let words = english.split(' ').cycle().take(count).map(|word| pattern.replace('*', word));
    insert(&excerpt(text, random), &words.collect::<Vec<_>>().join(" "), random)
}

fn measurement(random: &mut Random) -> String {
    let patterns = "# U|#U|# U|U|(U)|# ± # U|G = #|G = # U|GL = # U|G|G-L|LG|G#|#×#|# × # U|#÷#|S#|# S #|L S G|G S L|\
        SG|ØF|Ø#|#F|F L|#×F|L²|G²|#–# U|# U/L|L\tU|√G|√#|∂L/∂L|#°#′|L‰|#ⁿ|LU";
    let units = "µm|μm|μV|µV|μg|µg|μs|μL|μF|Ω|kΩ|MΩ|°C|°F|°|Å|m²|m³|cm²|‰|€|£|¥|¢|µg/m³|N·m|дБ|кГц|кВт|мкФ|Вт|МБ|℃";
    let pattern = one_of(patterns, random);
    let expand = |symbol: char| match symbol {
        '#' => format!("{}", random.below(2000) as f64 / *random.pick(&[1.0, 10.0, 100.0])),
        'U' => one_of(units, random).to_owned(),
        'G' => character_of("αβγδεθλμπρστφχψωηνΔΔΣΩΦΓΛ", random).into(),
        'L' => character_of("tTxyVEnLkgp", random).into(),
        'S' => character_of("±≤≥≈≠∞→←∈∑∫√·×÷¬−∩∆", random).into(),
        'F' => character_of("½¼¾", random).into(),
        other => other.to_string(),
    };
    pattern.chars().map(expand).collect()
}

/// A row or a rule of a table that is drawn with lines.
fn table(text: &str, random: &mut Random) -> String {
    let frames =
        "│││ |│││ |│││ |║║║ |║│║ |┌┬┐─|├┼┤─|└┴┘─|╔╦╗═|╠╬╣═|╚╩╝═|╟┼╢─|╞╪╡═|╔╤╗═|╒╤╕═|╓╥╖─|┤├┤─|███░";
    let frame: Vec<char> = one_of(frames, random).chars().collect();
    let (mut row, has_text) = (String::from(frame[0]), frame[3] == ' ' || random.chance(0.4));
    for column in (0..1 + random.below(5)).rev() {
        let cell = match random.below(3) {
            _ if !has_text => String::new(),
            0 => excerpt(text, random),
            1 => format!("{}{}", character_of("ABCKMXZabcx", random), random.below(40)),
            _ => character_of("abxyAN0123456789", random).into(),
        };
        let [left, right] = [2, 5].map(|most| frame[3].to_string().repeat(random.below(most)));
        row.extend([left, cell, right, frame[if column == 0 { 2 } else { 1 }].into()]);
    }
    row
}

fn abbreviation(text: &str, random: &mut Random) -> String {
    let words: Vec<&str> =
        text.split(' ').filter(|word| word.starts_with(char::is_alphabetic)).collect();
    let shorten = |random: &mut Random| -> String {
        let start = |word: &&str| {
            let start: String =
                word.chars().take(if random.chance(0.25) { 2 } else { 1 }).collect();
            if random.chance(0.75) { start.to_uppercase() } else { start }
        };
        let count = words.len().min(3);
        words[words.len() - count..].iter().map(start).collect()
    };
    let short = shorten(random);
    one_of("*|*|*4|*10|*-2|%.1f *|12 *|*/+|*, +|(*)", random)
        .replace('*', &short)
        .replace('+', &shorten(random))
}

fn respell(text: &str, random: &mut Random) -> String {
    let letter = character_of("aaeeiioouuycgsznrldtw", random);
    let accented = ACCENTED[0].chars().zip(ACCENTED[1].chars()).filter(|pair| pair.1 == letter);
    let accented = random.pick(&accented.collect::<Vec<_>>()).0;
    text.chars()
        .map(|next| if next == letter && random.chance(0.5) { accented } else { next })
        .collect()
}

fn look_alike(text: &str, random: &mut Random) -> String {
    let twins = || LOOK_ALIKES[0].chars().zip(LOOK_ALIKES[1].chars());
    let swaps = |(at, letter)| {
        let both_ways = twins().flat_map(|(other, latin)| [(other, latin), (latin, other)]);
        both_ways.filter(move |twins| twins.0 == letter).map(move |twins| (at, twins))
    };
    let swaps: Vec<(usize, (char, char))> = text.char_indices().flat_map(swaps).collect();
    if swaps.is_empty() {
        return text.to_owned();
    }
    let &(at, (from, to)) = random.pick(&swaps);
    // Those who dodge filters change the letter wherever it is.
    let count = if random.chance(0.15) { usize::MAX } else { 1 };
    text[..at].to_owned() + &text[at..].replacen(from, &to.to_string(), count)
}

/// Some of a language's letters, as people list them to show or to test.
fn letters(counts: &BTreeMap<char, usize>, random: &mut Random) -> String {
    let total: usize = counts.values().sum();
    let is_usual =
        |(letter, count): &(&char, &usize)| !letter.is_uppercase() && **count * 500 > total;
    let mut letters: Vec<char> = counts.iter().filter(is_usual).map(|entry| *entry.0).collect();
    if letters.is_empty() || random.chance(0.2) {
        letters = ('à'..='ÿ').chain(['ß']).collect();
    }
    letters.drain(..random.below(letters.len()) * random.below(2));
    let is_latin = letters[0] < '\u{250}';
    if is_latin && random.chance(0.5) {
        letters.sort_by_cached_key(|_| random.next());
    }
    letters.truncate(1 + random.below(if is_latin { 9 } else { 33 }));
    let between = one_of("|||| | |, |•|·|-|/", random);
    let join = |pattern: &str| {
        let spell = |letter: &char| {
            pattern
                .replace('A', &letter.to_uppercase().to_string())
                .replace('a', &letter.to_string())
        };
        letters.iter().map(spell).collect::<Vec<_>>().join(between)
    };
    match one_of("a|A|aA|Aa|a A|A a", random).split_once(' ') {
        Some((first, second)) => join(first) + one_of(" | |", random) + &join(second),
        None => join(one_of("a|A|aA|Aa", random)),
    }
}

fn ornament(text: &str, random: &mut Random) -> String {
    let sets = "°º¤ø,¸`|.·´¯`¸•|©®™§¶†‡|«»‹›“”„‘’|€£¥¢$¤|±×÷¬½¼¾²³µ|░▒▓█▄▀■|─│┼═║|♠♣♥♦★☆○●|´・ω`ﾟД∀ﾉヽ_°|←↑→↓≈≠≤≥∞√";
    let set = one_of(sets, random);
    let signs: String = (0..1 + random.below(7)).map(|_| character_of(set, random)).collect();
    let (mirrored, word) = (signs.chars().rev().collect::<String>(), excerpt(text, random));
    match random.below(7) {
        0 => signs,
        1 => format!("({signs})"),
        2 => (signs + &mirrored).repeat(1 + random.below(4)),
        3 => format!("{signs} {word} {mirrored}"),
        4 => word
            .to_uppercase()
            .chars()
            .map(String::from)
            .collect::<Vec<_>>()
            .join(one_of("•|·| |.|–", random)),
        5 => word.chars().last().unwrap_or('-').to_string().repeat(2 + random.below(30)),
        _ => word
            .chars()
            .map(|letter| {
                letter.to_string().repeat(if random.chance(0.2) { 2 + random.below(8) } else { 1 })
            })
            .collect(),
    }
}

/// A row from the chart of a Chinese, Japanese or Korean encoding.
fn code_chart(random: &mut Random) -> String {
    let encoding = *random.pick(&[E::GBK, E::BIG5, E::SHIFT_JIS, E::EUC_JP, E::EUC_KR]);
    let (lead, first) = (0x81 + random.below(0x7E) as u8, 0x40 + 0x10 * random.below(12) as u8);
    let cells = (first..=first + 0xF).map(|trail| encoding.decode(&[lead, trail]).into_owned());
    let is_assigned =
        |cell: &String| !cell.contains(|next| matches!(next, '\u{E000}'..='\u{F8FF}' | '\u{FFFD}'));
    cells.filter(is_assigned).collect::<Vec<_>>().join(one_of(" | |\t|", random))
}

fn rare_wide(random: &mut Random) -> String {
    if random.chance(0.3) {
        return code_chart(random);
    }
    let syllables = "ｱ|ｲ|ｳ|ｵ|ｶ|ｷ|ｸ|ｺ|ｻ|ｼ|ｽ|ｾ|ﾀ|ﾁ|ﾂ|ﾃ|ﾄ|ﾅ|ﾆ|ﾊ|ﾌ|ﾏ|ﾐ|ﾑ|ﾓ|ﾔ|ﾗ|ﾘ|ﾙ|ﾚ|ﾛ|ﾝ|ﾝ|ｰ|ｰ|ｶﾞ|ｺﾞ|ｼﾞ|ﾃﾞ|ﾄﾞ|ﾊﾞ|ﾌﾟ|ﾃｨ|ｼｬ|ｼｭ|ｷｮ|ｯﾄ|ｯｸ|ﾌｧ";
    let kind = random.below(3);
    let word = |random: &mut Random| -> String {
        // Many rare words are two ideographs with one radical, which Unicode puts close together.
        let radical = 0x4E00 + random.below(0x5100);
        let next = |_| match kind {
            0 => char::from_u32((radical + random.below(160)) as u32).unwrap_or('一').to_string(),
            _ => (0..1 + random.below(3)).map(|_| one_of(syllables, random)).collect(),
        };
        (0..2).map(next).collect()
    };
    (0..1 + random.below(4)).map(|_| word(random)).collect::<Vec<_>>().join(" ")
}

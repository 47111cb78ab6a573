//! Sets lines of text in the kinds of file that people have.

use crate::random::Random;

/// A few words of `line`, around one that is not ASCII.
pub fn field(line: &str, random: &mut Random) -> String {
    let words: Vec<&str> = line.split(' ').collect();
    let beyond_ascii: Vec<usize> = (0..words.len()).filter(|&at| !words[at].is_ascii()).collect();
    if beyond_ascii.is_empty() {
        return line.to_owned();
    }
    let length = 1 + random.below(5);
    let start = random.pick(&beyond_ascii).saturating_sub(random.below(length));
    let field = words[start..words.len().min(start + length)].join(" ");
    // Chinese, Japanese and Thai have no spaces to cut at.
    let longest =
        if words.len() < 3 && line.len() > 2 * line.chars().count() { 4 * length } else { 60 };
    // A column of fixed width cuts words.
    let (skipped, longest) = if random.chance(0.1) {
        (random.below(3), longest.min(4 + random.below(8)))
    } else {
        (0, longest)
    };
    field.chars().skip(skipped).take(longest).collect()
}

/// The share of a language's documents that are given to [`typeset`]. An English one that was not
/// is mostly ASCII, and so needs no detector.
pub fn typeset_share(language: &str) -> f64 {
    if language == "en" { 0.7 } else { 0.1 }
}

/// `text` with the signs that word processors and page editors put in for what was typed,
/// and sometimes with a few amounts: packages in UTF-8 have fewer of those than old files do.
pub fn typeset(text: &str, random: &mut Random) -> String {
    let apostrophe = if random.chance(0.1) { '´' } else { '’' };
    /// The signs that Western keyboards and editors offer, each as it is used. `#` is a number.
    const AMOUNTS: [&str; 24] = [
        "½", "¼", "¾", "#½", "#¼", "#¾", "# ± 2", "±#", "# × 4", "# ÷ 2", "#°", "# µl", "µM",
        "#m³", "§ #", "¶ #", "£#", "€#", "# €", "¥#", "#¢", "#‰", "¦", "Ø#",
    ];
    let has_amounts = text.is_ascii() && random.chance(0.4);
    let has_hard_spaces = random.chance(0.3);
    let corrections = [
        ("...", "…"),
        (" - ", " – "),
        (" 1/2 ", " ½ "),
        (" 1/4 ", " ¼ "),
        (" 3/4 ", " ¾ "),
        ("(c)", "©"),
        ("(R)", "®"),
    ];
    let corrected =
        corrections.iter().fold(text.to_owned(), |text, (typed, sign)| text.replace(typed, sign));
    let mut typeset = String::new();
    for character in corrected.chars() {
        let opens = typeset.ends_with(char::is_whitespace) || typeset.is_empty();
        let ends_sentence = typeset.ends_with(['.', ':']);
        match character {
            '\'' => typeset.push(if opens { '‘' } else { apostrophe }),
            '"' => typeset.push(if opens { '“' } else { '”' }),
            // A second space, an indent or an empty paragraph.
            ' ' if has_hard_spaces && ends_sentence => typeset += "\u{a0} ",
            '\n' if has_hard_spaces && random.chance(0.2) => {
                typeset += &format!(
                    "\n{}{}",
                    "\u{a0}".repeat(1 + random.below(4)),
                    random.pick(&["\n", " ", ""])
                );
            }
            ' ' if has_amounts && random.chance(0.02) => {
                let number = (1 + random.below(200)).to_string();
                typeset += &format!(" {} ", random.pick(&AMOUNTS).replace('#', &number));
            }
            _ => typeset.push(character),
        }
    }
    typeset
}

pub fn page(lines: &[&str], random: &mut Random) -> String {
    let mut page = "<html><head><title>Home</title></head>\n<body>\n".to_owned();
    for line in lines {
        let (open, close) = random.pick(&[
            ("<p>", "</p>"),
            ("<td class=\"cell\">", "</td>"),
            ("<li><a href=\"/news/index.html\">", "</a></li>"),
            ("<img src=\"a.gif\" alt=\"", "\">"),
        ]);
        page += &format!("{open}{line}{close}\n");
    }
    page + "</body></html>\n"
}

pub fn table(cells: &[&str], random: &mut Random) -> String {
    let (separator, quote) = (*random.pick(&[";", ",", "\t", "|"]), *random.pick(&["", "", "\""]));
    let mut table = ["id", "name", "total"].join(separator) + "\r\n";
    for (number, row) in cells.chunks(1 + random.below(3)).enumerate() {
        let row: Vec<String> = row.iter().map(|cell| format!("{quote}{cell}{quote}")).collect();
        let total = random.below(10_000);
        table += &format!("{number}{separator}{}{separator}{total}\r\n", row.join(separator));
    }
    table
}

pub fn subtitles(lines: &[&str]) -> String {
    let cue = |(number, line)| {
        format!("{number}\r\n00:01:{number:02},000 --> 00:01:{number:02},900\r\n{line}\r\n\r\n")
    };
    (1..).zip(lines).map(cue).collect()
}

/// English source code with `lines` as its comments and strings.
pub fn code(lines: &[&str], random: &mut Random) -> String {
    let mut code =
        "/* This file is part of the server. See the manual for details. */\n".to_owned();
    for line in lines {
        code += &match random.below(4) {
            0 => format!("// {line}\nint next = first + count;\n"),
            1 => format!("if (result < 0) return error; /*{line}*/\n"),
            2 => format!("$lang['message_text'] = '{line}';\n"),
            _ => format!("window.title={line}\n"),
        };
    }
    code
}

/// `lines` in a box or a table of box-drawing characters.
pub fn boxed(lines: &[&str], random: &mut Random) -> String {
    /// The top, a rule and the bottom, each as left, line, junction and right; then the upright.
    const STYLES: [&str; 7] = [
        "┌─┬┐├─┼┤└─┴┘│",
        "╔═╦╗╠═╬╣╚═╩╝║",
        "╔═╤╗╟─┼╢╚═╧╝║",
        "╒═╤╕╞═╪╡╘═╧╛│",
        "╓─╥╖╟─╫╢╙─╨╜║",
        "█▀▀██■■██▄▄██",
        "░▒▓█░░░░█▓▒░▒",
    ];
    let style = if random.chance(0.5) { STYLES[random.below(2)] } else { random.pick(&STYLES) };
    let pieces: Vec<String> = style.chars().map(String::from).collect();
    let (columns, padding) = (1 + random.below(2), " ".repeat(random.below(2)));
    let width = lines.iter().map(|line| line.chars().count()).max().unwrap_or(0).min(40);
    let rule = |row: usize| {
        let [left, line, junction, right] = [0, 1, 2, 3].map(|at| &pieces[4 * row + at]);
        format!(
            "{left}{}{right}\n",
            vec![line.repeat(width + 2 * padding.len()); columns].join(junction)
        )
    };
    let mut text = rule(0);
    for (number, row) in lines.chunks(columns).enumerate() {
        for cell in row {
            text += &format!("{}{padding}{cell:width$}{padding}", pieces[12]);
        }
        text += &format!("{}\n", pieces[12]);
        if number == 0 && lines.len() > columns {
            text += &rule(1);
        }
    }
    text + &rule(2)
}

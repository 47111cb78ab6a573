//! What a short expression may come to: a label, or the value of a name.

use std::ops::Range;

use super::facts::{Label, Name, Value};
use super::lexer::{Class, Language};
use super::reader::{Reader, suggests_charset};
use super::strings::placeholder_at;

/// Longer expressions are not followed. The limit also keeps the work linear.
const LONGEST: usize = 96;

/// Functions that give their argument back, as far as a label goes.
const TRANSPARENT: [&str; 9] = [
    "strtolower",
    "strtoupper",
    "trim",
    "lcase",
    "ucase",
    "htmlspecialchars",
    "addslashes",
    "array",
    "echo",
];

/// What a visitor sends is nobody's setting, whatever its key.
const REQUEST: [&str; 4] = ["_GET", "_POST", "_REQUEST", "_COOKIE"];

impl Reader<'_> {
    /// The tokens from `start` to the end of their argument or statement, or to one of class `stop`.
    pub(super) fn extent(&self, start: usize, stop: Class) -> Range<usize> {
        let mut depth = 0;
        let is_inside = |&at: &usize| match self.class(at) {
            Class::End => false,
            Class::Open => {
                depth += 1;
                true
            }
            Class::Close => {
                depth -= 1;
                depth >= 0
            }
            class => depth > 0 || class != Class::Comma && class != stop,
        };
        start..start + (start..start + LONGEST).take_while(is_inside).count()
    }

    /// The arguments of the call whose bracket is at `open`.
    pub(super) fn arguments(&self, open: usize) -> impl Iterator<Item = Range<usize>> {
        let next = |last: &Range<usize>| {
            (self.class(last.end) == Class::Comma).then(|| self.extent(last.end + 1, Class::End))
        };
        std::iter::successors(Some(self.extent(open + 1, Class::End)), next).take(8)
    }

    /// The labels and names that the expression may have the value of.
    pub(super) fn values(&self, tokens: Range<usize>) -> Vec<Value> {
        let (mut values, mut at) = (Vec::new(), tokens.start);
        // Where the values of the operand that is being read start, for each open bracket.
        let mut operands = vec![0];
        while at < tokens.end {
            let operand = operands.last().copied().unwrap_or(0).min(values.len());
            match (self.class(at), self.word(at)) {
                (Class::String, _) => values.extend(self.value_of_string(at)),
                (Class::Word, _) if self.is_any(at, &TRANSPARENT) => {}
                (Class::Word | Class::Variable, _) => at = self.read_operand(at, &mut values) - 1,
                (Class::Join, _) => return Vec::new(),
                (Class::Open, _) => operands.push(values.len()),
                (Class::Close, _) => drop(operands.pop()),
                (Class::Comma, _) | (Class::Other, ":") => {
                    operands.pop();
                    operands.push(values.len());
                }
                // An array's key and a condition are not the value, but `a ?: b` and `a ?? b` are.
                (Class::Assign, _) => values.truncate(operand),
                (Class::Other, "?") if matches!(self.word(at + 1), ":" | "?") => at += 1,
                (Class::Other, "?") => values.truncate(operand),
                (Class::Compare, _) => {
                    values.truncate(operand);
                    at += usize::from(self.class(at + 1) == Class::String);
                }
                _ => {}
            }
            at += 1;
        }
        values
    }

    fn value_of_string(&self, at: usize) -> Option<Value> {
        let span = self.span(at);
        // `iconv` takes flags after the name.
        let name = self.word(at).split("//").next().unwrap_or_default();
        if name.starts_with(['$', '{']) && !name.contains(' ') {
            return placeholder_at(&self.text[..span.end], span.start)
                .map(|word| self.variable(word));
        }
        self.label(span.start..span.start + name.len()).map(Value::Label)
    }

    /// A bare number is a code page only in Visual Basic.
    pub(super) fn label(&self, span: Range<usize>) -> Option<Label> {
        let is_number = self.text[span.clone()].bytes().all(|byte| byte.is_ascii_digit());
        (!is_number || self.language == Language::VisualBasic)
            .then(|| Label::at(self.text, span))?
    }

    /// A variable inside a string. The `word` may as well be a member's or a key's.
    pub(super) fn variable(&self, word: Range<usize>) -> Value {
        let is_own = self.text[..word.start].ends_with('$');
        Value::Name(self.name(&self.text[word]).within(self.function.filter(|_| is_own)))
    }

    /// Reads the likes of `$a->b['c']` or `f('c')` at `start`, and returns the token after it.
    fn read_operand(&self, start: usize, values: &mut Vec<Value>) -> usize {
        if self.word(start).starts_with(|first: char| first.is_ascii_digit()) {
            values.extend(self.label(self.span(start)).map(Value::Label));
            return start + 1;
        }
        let (mut last, mut at, mut key) = (start, start + 1, None);
        loop {
            match self.class(at) {
                Class::Member => (last, at, key) = (at + 1, at + 2, None),
                Class::Open => {
                    if self.word(at) == "[" && self.is_key(at + 1) {
                        last = at + 1;
                    } else if self.class(at + 1) == Class::String {
                        // A function may look its argument up, as `get_option('charset')` does.
                        key = Some(at + 1);
                    }
                    at = self.arguments(at).last().map_or(at, |argument| argument.end) + 1;
                }
                _ => break,
            }
        }
        if self.is_any(start, &REQUEST) {
            values.push(Value::Request);
        } else {
            let key = key.and_then(|at| self.word(at).rsplit(['/', '.']).next());
            let names = [self.name_at(last)].into_iter().chain(key.map(|key| self.name(key)));
            values.extend(names.map(Value::Name));
        }
        at
    }

    /// Whether the token spells out an array's key. Old PHP leaves the quotes off: `$site[charset]`.
    fn is_key(&self, at: usize) -> bool {
        match self.class(at) {
            Class::Word => self.class(at + 1) == Class::Close && suggests_charset(self.word(at)),
            class => class == Class::String,
        }
    }

    /// The name that is assigned to by the `=` or `=>` at `at`, as the index of its last word.
    pub(super) fn target(&self, at: usize) -> Option<usize> {
        let mut last = at.checked_sub(1)?;
        for _ in 0..4 {
            if self.class(last) != Class::Close {
                let is_name =
                    matches!(self.class(last), Class::Word | Class::Variable | Class::String);
                return is_name.then_some(last);
            }
            let is_open = |&before: &usize| self.class(before) == Class::Open;
            let open = (last.saturating_sub(8)..last).rfind(is_open)?;
            if open + 2 == last && self.is_key(open + 1) {
                return Some(open + 1);
            }
            last = open.checked_sub(1)?;
        }
        None
    }

    pub(super) fn name_at(&self, at: usize) -> Name {
        let is_own =
            self.class(at) == Class::Variable && self.class(at.wrapping_sub(1)) != Class::Member;
        self.name(self.word(at)).within(self.function.filter(|_| is_own))
    }

    pub(super) fn name(&self, word: &str) -> Name {
        match self.language {
            Language::VisualBasic => Name::shared(&word.to_ascii_lowercase()),
            _ => Name::shared(word),
        }
    }

    /// The path that an expression makes, with `*` for each part that is not spelt out.
    pub(super) fn path_pattern(&self, tokens: Range<usize>) -> String {
        let (mut pattern, mut at) = (String::new(), tokens.start);
        while at < tokens.end {
            match self.class(at) {
                Class::String => push_interpolated(self.word(at), &mut pattern),
                Class::Word | Class::Variable => {
                    let is_extension = self.word(at).eq_ignore_ascii_case("phpEx");
                    pattern.push_str(if is_extension { "php" } else { "*" });
                    at = self.read_operand(at, &mut Vec::new()) - 1;
                }
                _ => {}
            }
            at += 1;
        }
        pattern
    }
}

fn push_interpolated(mut string: &str, pattern: &mut String) {
    while let Some(start) = string.find(['$', '{']) {
        pattern.push_str(&string[..start]);
        pattern.push('*');
        let rest = &string[start + 1..];
        let is_in_variable = |next: char| next.is_alphanumeric() || "_[]'>-".contains(next);
        string = match rest.split_once('}') {
            Some((_, after)) if rest.starts_with(['$', '{']) => after,
            _ => rest.trim_start_matches(is_in_variable),
        };
    }
    pattern.push_str(string);
}

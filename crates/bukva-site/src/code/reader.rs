//! One pass over a file's tokens, which notes assignments, includes and directives.

use std::ops::Range;

use super::facts::{Facts, Label, Name, Use, Value};
use super::lexer::{Class, Language, Token};
use super::strings::placeholder_at;

const INCLUDES: [&str; 6] =
    ["include", "include_once", "require", "require_once", "readfile", "virtual"];

pub(super) struct Reader<'a> {
    pub text: &'a str,
    tokens: &'a [Token],
    pub language: Language,
    pub facts: Facts,
    /// The PHP function that the pass is in, by the index of its keyword.
    pub function: Option<u32>,
    function_name: &'a str,
    class_name: &'a str,
    /// How many braces are open, and how many were when the function began.
    depth: usize,
    function_depth: usize,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str, tokens: &'a [Token], language: Language) -> Self {
        Self {
            text,
            tokens,
            language,
            facts: Facts::default(),
            function: None,
            function_name: "",
            class_name: "",
            depth: 0,
            function_depth: 0,
        }
    }

    /// `labels` are those of the declarations in the markup between the `blocks`.
    pub fn read(mut self, labels: &[Range<usize>], blocks: &[Range<usize>]) -> Facts {
        let mut labels = labels.iter().peekable();
        for (at, token) in self.tokens.iter().enumerate() {
            while let Some(label) = labels.next_if(|label| label.start <= token.span().start) {
                self.read_declaration(label, at, blocks);
            }
            match token.class {
                Class::Word => self.read_word(at),
                Class::String => self.read_string(at),
                Class::Assign => self.read_assignment(at),
                Class::End => self.read_end(at),
                Class::Other if self.word(at) == "@" => self.read_directive(at),
                _ => {}
            }
        }
        labels.for_each(|label| self.read_declaration(label, self.tokens.len(), blocks));
        self.facts
    }

    /// Past either end, there is only the end of a statement.
    pub fn class(&self, at: usize) -> Class {
        self.tokens.get(at).map_or(Class::End, |token| token.class)
    }

    pub fn span(&self, at: usize) -> Range<usize> {
        self.tokens.get(at).map_or(0..0, |token| token.span())
    }

    pub fn word(&self, at: usize) -> &'a str {
        self.text.get(self.span(at)).unwrap_or_default()
    }

    pub fn is_any(&self, at: usize, words: &[&str]) -> bool {
        let word = self.word(at);
        words.iter().any(|known| word.eq_ignore_ascii_case(known))
    }

    /// The last few tokens of the statement before `at`, nearest first.
    pub fn before(&self, at: usize) -> impl Iterator<Item = usize> {
        const REACH: usize = 24;
        (at.saturating_sub(REACH)..at).rev().take_while(|&at| self.class(at) != Class::End)
    }

    /// `next` is the first token from the label on.
    fn read_declaration(&mut self, label: &Range<usize>, next: usize, blocks: &[Range<usize>]) {
        let block = blocks.binary_search_by_key(&label.start, |block| block.start).ok();
        let values = match block.map(|index| &blocks[index]) {
            Some(block) if self.text[block.start..].starts_with('<') => {
                self.values(self.extent(next + usize::from(self.word(next) == "="), Class::End))
            }
            _ => match placeholder_at(self.text, label.start) {
                Some(word) => vec![Value::Name(Name::shared(&self.text[word]))],
                None => return,
            },
        };
        self.facts.set(Use::Declaration, label.start..label.start + 1, values);
    }

    fn read_end(&mut self, at: usize) {
        match self.word(at) {
            "{" => return self.depth += 1,
            "}" => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        if self.depth <= self.function_depth {
            self.function = None;
        }
    }

    fn read_word(&mut self, at: usize) {
        let is_member = self.class(at.wrapping_sub(1)) == Class::Member;
        let is_php = self.language == Language::Php && !is_member;
        match self.word(at) {
            "function" if is_php => self.read_function(at),
            "class" if is_php => self.class_name = self.word(at + 1),
            "global" if is_php => {
                for name in
                    self.arguments(at).map(|name| self.name_at(name.start)).collect::<Vec<_>>()
                {
                    self.facts.assignments.push((name, Value::Name(name.within(None))));
                    self.facts.assignments.push((name.within(None), Value::Name(name)));
                }
            }
            "return" if self.function.is_some() => {
                let hint = self.function_name;
                self.assign(self.name(hint), hint, self.extent(at + 1, Class::End));
            }
            _ if is_php && self.is_any(at, &INCLUDES) => {
                let pattern = self.path_pattern(self.extent(at + 1, Class::End));
                self.facts.includes.push((self.span(at), pattern));
            }
            _ if self.word(at + 1) == "(" && self.word(at.wrapping_sub(1)) != "function" => {
                self.read_call(at);
            }
            _ => {}
        }
    }

    /// A function's parameters take their values from its callers. A closure shares its function's
    /// variables.
    fn read_function(&mut self, at: usize) {
        let name = at + 1 + usize::from(self.word(at + 1) == "&");
        if self.function.is_some() || self.class(name) != Class::Word {
            return;
        }
        (self.function, self.function_depth) = (Some(at as u32), self.depth);
        self.function_name = match self.word(name) {
            "__construct" => self.class_name,
            own => own,
        };
        for (index, tokens) in self.arguments(name + 1).enumerate().collect::<Vec<_>>() {
            if let Some(parameter) =
                tokens.into_iter().find(|&at| self.class(at) == Class::Variable)
            {
                let passed = Value::Name(Name::argument(self.function_name, index));
                self.facts.assignments.push((self.name_at(parameter), passed));
            }
        }
    }

    fn read_assignment(&mut self, at: usize) {
        let Some(target) = self.target(at) else { return };
        let tokens = self.extent(at + 1, Class::End);
        if self.language != Language::VisualBasic {
            return self.assign(self.name_at(target), self.word(target), tokens);
        }
        // Visual Basic compares with `=` too.
        let keyword = self.before(at).find(|&at| self.is_any(at, &["if", "elseif", "then"]));
        if keyword.is_some_and(|at| !self.is_any(at, &["then"])) {
            return;
        }
        let is_servers = self.is_any(target.wrapping_sub(2), &["response", "session"]);
        if is_servers && self.is_any(target, &["charset", "codepage"]) {
            self.facts.set(Use::Header, self.span(target), self.values(tokens));
        } else {
            self.assign(self.name_at(target), self.word(target), tokens);
        }
    }

    /// Notes that `target`, which is spelt `hint`, gets the value of the expression at `tokens`.
    pub fn assign(&mut self, target: Name, hint: &str, tokens: Range<usize>) {
        // Names are matched by their last word alone. Following every `$value` and `$row` would
        // join all of a program's variables, so only plain copies and telling names are followed.
        let is_copy = tokens.len() == 1 && self.function.is_none() && !hint.is_empty();
        let follows_names = is_copy
            || suggests_charset(hint)
            || tokens.clone().any(|at| suggests_charset(self.word(at)));
        let may_be_label = |at| match self.class(at) {
            Class::String => self.label(self.span(at)).is_some(),
            class => class == Class::Word && self.language == Language::VisualBasic,
        };
        if follows_names || tokens.clone().any(may_be_label) {
            let mut values = self.values(tokens);
            values.retain(|value| follows_names || matches!(value, Value::Label(_)));
            self.facts.assignments.extend(values.into_iter().map(|value| (target, value)));
        }
    }

    /// `<%@ page pageEncoding="GBK" %>`, `<%@ CODEPAGE=936 %>` or `<%@ include file="a.jsp" %>`.
    fn read_directive(&mut self, at: usize) {
        if !self.text[..self.span(at).start].trim_ascii_end().ends_with("<%") {
            return;
        }
        let is_page = self.class(at + 2) == Class::Assign
            || self.is_any(at + 1, &["page", "tag", "control", "master"]);
        let end = (at..).find(|&at| self.class(at) == Class::End).unwrap_or(at);
        if is_page && self.facts.directive_end.is_none() {
            self.facts.directive_end = Some(self.span(end).end.saturating_sub("%>".len()));
        }
        for value in at + 3..end {
            let name = value - 2;
            if self.class(value - 1) != Class::Assign {
                continue;
            }
            if self.is_any(at + 1, &["include"]) && self.is_any(name, &["file"]) {
                self.facts.includes.push((self.span(value), self.word(value).to_owned()));
            } else if self.is_any(name, &["pageEncoding", "codepage", "responseEncoding"]) {
                let label = Label::at(self.text, self.span(value)).map(Value::Label);
                self.facts.set(Use::Source, self.span(name), Vec::from_iter(label));
            }
        }
    }
}

/// Whether a name is one that programmers give to a charset.
pub(super) fn suggests_charset(name: &str) -> bool {
    const LONGEST: usize = 40;
    let name = name.as_bytes();
    let is_at = |at: usize, part: &str| {
        name.get(at..at + part.len())
            .is_some_and(|found| found.eq_ignore_ascii_case(part.as_bytes()))
    };
    // Every such name has a `c`, and this runs on most of a site's names.
    let mut places = (0..name.len()).filter(|&at| name[at] | 0x20 == b'c');
    name.len() < LONGEST
        && places.any(|at| {
            let is_last_word = |start: usize, short: &str| {
                start + short.len() == name.len()
                    && is_at(start, short)
                    && (start == 0 || name[start - 1] == b'_')
            };
            ["charset", "char_set", "codepage"].iter().any(|part| is_at(at, part))
                || is_last_word(at, "cs")
                || is_last_word(at, "cp")
                || at >= 2 && (is_at(at - 2, "encod") || is_last_word(at - 2, "enc"))
        })
}

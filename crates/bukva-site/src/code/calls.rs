//! The functions that take a charset.

use std::ops::Range;

use super::facts::{Name, Use, Value};
use super::lexer::Class;
use super::reader::Reader;

/// What a library function's charset is for, and which argument it is.
fn charset_argument(function: &str) -> Option<(Use, usize)> {
    Some(match function {
        "htmlspecialchars" | "htmlentities" | "html_entity_decode" => (Use::Escaping, 2),
        "get_html_translation_table" => (Use::Escaping, 2),
        "set_charset" | "mysql_set_charset" => (Use::MySql, 0),
        "mysqli_set_charset" => (Use::MySql, 1),
        "setcharacterencoding" => (Use::Request, 0),
        "mb_http_output" => (Use::Download, 0),
        "mb_internal_encoding" | "mb_regex_encoding" => (Use::Text, 0),
        "mb_strlen"
        | "mb_strwidth"
        | "mb_strtolower"
        | "mb_strtoupper"
        | "mb_check_encoding"
        | "iconv_strlen"
        | "iconv_set_encoding"
        | "pg_set_client_encoding" => (Use::Text, 1),
        // Java's `new String(bytes, charset)`, `URLEncoder` and `URLDecoder`.
        "string" | "encode" | "decode" => (Use::Text, 1),
        "mb_convert_case"
        | "mb_convert_kana"
        | "mb_substr_count"
        | "mb_str_split"
        | "mb_encode_numericentity"
        | "mb_decode_numericentity" => (Use::Text, 2),
        "mb_substr" | "mb_strcut" | "mb_strpos" | "mb_stripos" | "mb_strrpos" | "mb_strripos"
        | "mb_strstr" | "mb_stristr" | "mb_strrchr" | "iconv_substr" | "iconv_strpos" => {
            (Use::Text, 3)
        }
        "mb_strimwidth" => (Use::Text, 4),
        _ => return None,
    })
}

/// What a key of PHP's settings is for.
pub(super) fn php_setting(key: &str) -> Option<Use> {
    match key.trim_start_matches("mbstring.").trim_start_matches("iconv.") {
        "default_charset" => Some(Use::Header),
        "internal_encoding" | "input_encoding" | "http_input" => Some(Use::Text),
        "output_encoding" | "http_output" => Some(Use::Download),
        _ => None,
    }
}

impl Reader<'_> {
    /// Reads the call of the function that is named at `at`.
    pub(super) fn read_call(&mut self, at: usize) {
        let function = self.word(at).to_ascii_lowercase();
        let arguments: Vec<_> = self.arguments(at + 1).collect();
        let argument = |index: usize| arguments.get(index).cloned().unwrap_or_default();
        self.read_hazard(at, &function, &arguments);
        let key = (argument(0).len() == 1 && self.class(at + 2) == Class::String)
            .then(|| self.word(at + 2));
        match (charset_argument(&function), &*function, key) {
            (Some((used_for, index)), ..) => self.set_if_given(used_for, at, argument(index)),
            (_, "iconv", _) => self.read_transcoding(at, argument(0), argument(1)),
            (_, "mb_convert_encoding", _) => self.read_transcoding(at, argument(2), argument(1)),
            (_, "ini_set", Some(key)) => match php_setting(key) {
                // An empty string turns the header's charset off.
                Some(used_for) if !self.word(argument(1).start).is_empty() => {
                    self.set_if_given(used_for, at, argument(1));
                }
                _ => {}
            },
            (_, "define" | "assign" | "assign_var" | "set" | "setvar" | "set_var", Some(key)) => {
                self.assign(self.name(key), key, argument(1));
            }
            _ => {}
        }
        // A site may well have its own function under a library's name.
        for (index, tokens) in arguments.into_iter().enumerate() {
            self.assign(Name::argument(self.word(at), index), "", tokens);
        }
    }

    fn set_if_given(&mut self, used_for: Use, function: usize, argument: Range<usize>) {
        if !argument.is_empty() {
            self.facts.set(used_for, self.span(function), self.values(argument));
        }
    }

    /// Where one side is a name, that is the site's own charset. A label on the other side is
    /// then that of a file or of another program, and stays.
    fn read_transcoding(&mut self, function: usize, from: Range<usize>, to: Range<usize>) {
        let place = self.span(function);
        let (from, to) = (self.values(from), self.values(to));
        let is_name = |value: &Value| matches!(value, Value::Name(_));
        if from.iter().any(is_name) {
            self.facts.set(Use::Export, place, to);
        } else if !to.iter().any(is_name) {
            self.facts.set(Use::TranscodingFrom, place.clone(), from);
            self.facts.set(Use::TranscodingTo, place, to);
        }
    }
}

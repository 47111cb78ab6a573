//! Every rule. Its doc comment is the explanation that users read, and docs/rules.md is made of it.

use super::{Description, Severity};

macro_rules! rules {
    ($($(#[doc = $line:literal])+ $rule:ident($name:literal, $severity:ident, $help:literal),)+) => {
        /// A kind of fault that `check`, `convert` or `fonts` reports.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Rule {
            $($(#[doc = $line])+ $rule,)+
        }

        impl Rule {
            /// Every rule.
            pub const ALL: &[Self] = &[$(Self::$rule),+];

            pub(super) fn description(self) -> Description {
                match self {
                    $(Self::$rule => Description {
                        name: $name,
                        severity: Severity::$severity,
                        explanation: concat!($($line),+),
                        help: $help,
                    },)+
                }
            }
        }
    };
}

rules! {
    /// The bytes are not in the encoding that browsers are told to use. Browsers never doubt a
    /// declaration, so visitors see garbled text.
    WrongDeclaration("wrong-declaration", Error,
        "declare the encoding that the file is in, or run `bukva convert`"),
    /// A whole page has text beyond ASCII, and no byte order mark, header or meta names its encoding.
    /// Browsers must guess, and for a page from the web they never guess UTF-8.
    MissingDeclaration("missing-declaration", Error,
        "add a `<meta charset>` at the start of the head, or run `bukva convert`"),
    /// Some bytes mean nothing in the file's encoding, as when a character was cut in half. Visitors
    /// see U+FFFD, and an XML parser stops.
    MalformedBytes("malformed-bytes", Error, "retype the damaged text"),
    /// A UTF-8 file has a few bytes of a legacy encoding. Visitors see U+FFFD in their place.
    StrayBytes("stray-bytes", Error, "run `bukva convert`, which decodes each part in its own encoding"),
    /// Parts of a file are in different encodings. A browser uses one for all of it.
    MixedEncodings("mixed-encodings", Error,
        "run `bukva convert`, which decodes each part in its own encoding"),
    /// The text was read in the wrong encoding and then saved, so it is garbled whatever is declared.
    /// Text in `code`, `samp`, `kbd` and `tt`, or in Markdown's backticks, is taken to be quoted on purpose.
    Mojibake("mojibake", Error, "run `bukva repair` on the text, and read the result"),
    /// The file is in, or declares, an encoding that can hide markup from filters, such as UTF-7, HZ
    /// or ISO-2022-KR. Browsers ignore some of these labels, and show an empty page for the others.
    ProhibitedEncoding("prohibited-encoding", Error,
        "run `bukva convert`, with `--from=NAME` if the bytes really are in that encoding"),
    /// The first letters of the text happen to be the bytes of a byte order mark, as `яю` is in
    /// windows-1251. The mark beats every declaration.
    FalseBom("false-bom", Error, "run `bukva convert`, or start the file with another character"),
    /// A script or style sheet that declares nothing is read in the encoding of the page that loads
    /// it, and an include becomes part of its page. This one is in another encoding.
    InheritedEncoding("inherited-encoding", Error, "run `bukva convert` on the whole site"),
    /// A numeric reference names zero, a surrogate, or a number beyond Unicode. Visitors see U+FFFD.
    InvalidReference("invalid-reference", Error, "write the character's own code point, in one reference"),
    /// The file is not in UTF-8, the only encoding that the HTML Standard allows. Browsers still read
    /// it, but forms and links lose the characters that it lacks.
    LegacyEncoding("legacy-encoding", Warning, "run `bukva convert`"),
    /// A whole page in plain ASCII declares no encoding. It reads well until someone adds another
    /// character, and its forms and scripts depend on each visitor's locale.
    UndeclaredAscii("undeclared-ascii", Warning, "add `<meta charset=\"utf-8\">` at the start of the head"),
    /// A label is empty or is not in the Encoding Standard, so browsers ignore the declaration.
    UnknownLabel("unknown-label", Warning, "use a name that `bukva encodings` lists"),
    /// A label for UTF-8 is not spelt `utf-8`. Browsers accept it; other programs may not.
    NonstandardLabel("nonstandard-label", Warning, "write `utf-8`"),
    /// A label names UTF-16. In a meta browsers take that to mean UTF-8, and real UTF-16 is told by
    /// its byte order mark alone.
    Utf16Label("utf-16-label", Warning, "save the file as UTF-8, and declare that"),
    /// The byte order mark, header and declarations in the file do not all agree. The page reads
    /// differently once it is saved or moved to another server.
    ConflictingDeclarations("conflicting-declarations", Warning, "make them all name the same encoding"),
    /// More than one meta declares the encoding. Only the first counts.
    DuplicateDeclaration("duplicate-declaration", Warning, "remove all but the first"),
    /// The meta does not end within the first 1024 bytes, where the standard requires it.
    LateDeclaration("late-declaration", Warning, "move it to the start of the head"),
    /// The meta is outside the head or inside `noscript`, where browsers ignore it or disagree.
    MisplacedDeclaration("misplaced-declaration", Warning, "move it to the start of the head"),
    /// Something looks like a declaration and has no effect: a `content` without `http-equiv`, a meta
    /// in XML or in `srcdoc`, or an `@charset` that is not exactly as CSS requires.
    IgnoredDeclaration("ignored-declaration", Warning, "write it in the standard form, or remove it"),
    /// The meta works, and breaks the standard: it uses character references, mixes `charset` with
    /// other attributes, or has a `content` that is not `text/html; charset=` and a label.
    MalformedDeclaration("malformed-declaration", Warning, "write `<meta charset=\"utf-8\">`"),
    /// The charset in the Content-Type header is written in a way that some browsers do not read.
    MalformedHeader("malformed-header", Warning, "send `Content-Type: text/html; charset=utf-8`"),
    /// An HTML page that is not XHTML has an XML declaration, or has nothing else to name its
    /// encoding. Browsers honour it as a last resort; the standard does not count it.
    XmlDeclarationInHtml("xml-declaration-in-html", Warning, "declare the encoding with a meta"),
    /// The `charset` attribute is obsolete on `a`, `link` and `script`. It is passed on a script or
    /// style sheet from another host, which may need it.
    CharsetAttribute("charset-attribute", Warning, "save the linked file as UTF-8, and remove the attribute"),
    /// A form submits in a legacy encoding, so what visitors type outside it arrives as `&#NNN;`.
    /// `convert` keeps it so if the form's handler is elsewhere or is left alone. `check` passes a form
    /// that goes to another host.
    FormEncoding("form-encoding", Warning, "make the handler read UTF-8, then run `bukva convert --forms=utf-8`"),
    /// A character reference has no semicolon. Browsers expand it, even where `&copy` was meant as
    /// text.
    MissingSemicolon("missing-semicolon", Warning, "add `;`, or write `&amp;` for a plain ampersand"),
    /// Something has the shape of a character reference and names no character. Visitors see it as
    /// typed.
    UnknownReference("unknown-reference", Warning, "correct the name, or write `&amp;` for a plain ampersand"),
    /// A numeric reference names a control or a noncharacter. Most from 128 to 159 work only because
    /// HTML reads them as windows-1252.
    ControlReference("control-reference", Warning, "write the character's Unicode code point, or remove it"),
    /// The text has a control character or a noncharacter, which HTML forbids.
    ControlCharacter("control-character", Warning, "remove it"),
    /// The text has U+FFFD: a character was lost before the file was saved.
    ReplacementCharacter("replacement-character", Warning, "restore the text from an older copy"),
    /// U+FEFF stands after the start, usually because files with byte order marks were joined. It can
    /// add a blank line, end the head early, or break a CSS rule.
    StrayBom("stray-bom", Warning, "remove it, and save includes without a byte order mark"),
    /// A page is mostly in a right-to-left script, and neither `dir` nor CSS sets the direction.
    /// Lines start at the wrong side, and punctuation lands at the wrong end.
    MissingDirection("missing-direction", Warning, "add `dir=\"rtl\"` to the `html` element"),
    /// Hebrew is stored backwards, in the order of display. Some browsers show it well when it is
    /// declared ISO-8859-8; search, screen readers and line wrapping get it wrong. `convert` leaves
    /// such a file alone, since in UTF-8 it would be shown reversed.
    VisualOrder("visual-order", Warning, "put the text in logical order, and declare ISO-8859-8-I or UTF-8"),
    /// A bidi embedding, override or isolate is not closed within its paragraph, or is closed without
    /// being opened. It reorders the text after it.
    UnbalancedBidi("unbalanced-bidi", Warning, "close it, or use `dir` or `<bdi>` in its place"),
    /// A legacy encoding is declared by a label that is not its name, as `iso-8859-1` is for
    /// windows-1252. Other programs may read it differently from browsers.
    LabelAlias("label-alias", Note, "use the encoding's name"),
    /// Only a header or a byte order mark names the encoding, or XML relies on its default. Nothing
    /// that people can see in the file does.
    InvisibleDeclaration("invisible-declaration", Note, "declare the encoding in the file too"),
    /// The file starts with a UTF-8 byte order mark. Browsers read it well; PHP sends it before any
    /// header, and an include carries it into the middle of a page.
    Bom("bom", Note, "save the file without it, once the encoding is declared"),
    /// The `http-equiv` form is used where the short one would do.
    LongDeclaration("long-declaration", Note, "write `<meta charset=\"utf-8\">`"),
    /// Text, a class or an id is not in Normalization Form C, so what looks the same does not match.
    NotNormalized("not-normalized", Note, "normalize the text to NFC"),
    /// The text has private-use characters, which mean something only in one font.
    PrivateUse("private-use", Note, "use standard characters, or serve the font that has these"),

    /// After the conversion the site would still send an old charset, or code makes a header from a
    /// value that `convert` cannot find. `--in-place` then changes nothing.
    OldCharset("old-charset", Error,
        "make it send utf-8; if it does, or will, pass `--disable=old-charset`"),
    /// `convert` changes this file. It is reported in JSON, with the evidence for its encoding.
    Converted("converted", Note, "do nothing"),
    /// `convert` left the file alone: the guess at its encoding is close, or decoding would lose a
    /// character.
    InDoubt("in-doubt", Error, "name the encoding with `--from=GLOB=NAME`, or retype any damaged text"),
    /// `convert` left the file alone, because it is other source or data, or because converting it
    /// would break it or a file that it works with.
    LeftAlone("left-alone", Error, "follow the finding's own advice, or keep the file with `--exclude=GLOB`"),
    /// A file's name is not UTF-8. `convert` keeps it, and links reach it only if they are
    /// percent-encoded.
    FileName("file-name", Warning, "rename the file, and the links to it"),
    /// The length that a PHP-serialised string gives was wrong already, so `convert` could not count
    /// it again.
    SerializedString("serialized-string", Warning, "correct the length, or have the program write the value again"),
    /// Code names the old encoding for something that may be outside the site, or counts on it: it
    /// takes bytes for letters, hashes text, or opens a database with no charset. Only a person can
    /// tell what should change.
    CharsetInCode("charset-in-code", Warning, "change it along with the data that it describes"),
    /// A converted file includes or imports one that is not part of the conversion, and has no plain way
    /// to name that one's encoding.
    OutsideFile("outside-file", Warning, "convert that file too, unless it is plain ASCII"),
    /// A converted file has no way to declare its encoding, or `.htaccess` keeps legacy bytes.
    ServerCharset("server-charset", Warning, "make the server send `charset=utf-8` for the converted files"),

    /// No font has a glyph for some characters of the visible text. Visitors see boxes.
    MissingGlyph("missing-glyph", Error, "add a font that has these characters"),
    /// A font has the letters of a script that needs shaping, and no tables to shape it. Visitors see
    /// letters unjoined or out of order.
    MissingShaping("missing-shaping", Error, "use a font with shaping tables for this script"),
    /// A font file cannot be read, so browsers fall back to another font.
    UnreadableFont("unreadable-font", Error, "replace the file with a sound copy"),
}

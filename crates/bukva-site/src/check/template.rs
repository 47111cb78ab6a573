//! Signs of code in template languages that we do not parse, which must not be taken for prose.

use crate::kind::Kind;
use crate::search::find_any_ignoring_case;

/// Whether the file may have code that is not masked in `masked`.
pub(super) fn may_have_unknown_code(name: &str, kind: Kind, masked: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let is_php = Kind::is_php(name.as_ref()) && !name.ends_with(".blade.php");
    // Smarty, Svelte and Handlebars; Blade; Velocity; Template Toolkit; FreeMarker; Mako.
    let signs = ["{/", "{$", "{#", "@end", "#end", "[% ", "</#", "% end"];
    let has_sign = find_any_ignoring_case(masked.as_bytes(), signs).any(|sign| {
        let is_brace = masked[sign.clone()].starts_with('{');
        !is_brace || masked[sign.end..].starts_with(|next: char| next.is_ascii_alphabetic())
    });
    has_sign || !is_php && !kind.is_static()
}

/// Whether what follows `before` is likely part of an expression: after `&`, or inside braces that
/// opened on its line.
pub(super) fn is_in_expression(before: &str) -> bool {
    const REACH: usize = 200;
    let mut back = before.bytes().rev().take(REACH);
    before.ends_with('&') || back.find(|byte| b"{}\n".contains(byte)) == Some(b'{')
}

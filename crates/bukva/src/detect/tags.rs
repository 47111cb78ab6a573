//! Finds the languages that a language tag, a locale or a domain points to.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use crate::model::schema::language::{LANGUAGES, Language};

/// A bit for the lane of each language.
pub(super) type Languages = u64;

/// The languages that `tag` names. Templates and systems say English whatever the text is in.
pub(super) fn named_by(tag: Option<&str>) -> Languages {
    static NAMES: LazyLock<Index> = LazyLock::new(|| {
        Index::new(|language| match language.tag.split('-').next() {
            Some("en") | None => ["", ""],
            Some(own) => [own, language.aliases],
        })
    });
    subtags(tag).next().map_or(0, |primary| NAMES.find(primary))
}

/// The languages that the later subtags of `tag` suggest, as `TW` and `Hant` do.
pub(super) fn suggested_by(tag: Option<&str>) -> Languages {
    subtags(tag).skip(1).fold(0, |all, subtag| all | of_region(subtag))
}

/// The languages that a top-level domain or a subtag suggests.
pub(super) fn of_region(region: &str) -> Languages {
    static REGIONS: LazyLock<Index> =
        LazyLock::new(|| Index::new(|language| [language.regions, ""]));
    REGIONS.find(region)
}

fn subtags(tag: Option<&str>) -> impl Iterator<Item = &str> {
    tag.into_iter().flat_map(|tag| tag.trim().split(['-', '_', '.', '@']))
}

/// Words in lower case, and the languages that list each.
struct Index(BTreeMap<String, Languages>);

impl Index {
    fn new(lists: impl Fn(&Language) -> [&'static str; 2]) -> Self {
        let mut index = BTreeMap::new();
        for (lane, language) in LANGUAGES.iter().enumerate() {
            for word in lists(language).into_iter().flat_map(str::split_whitespace) {
                *index.entry(word.to_ascii_lowercase()).or_default() |= 1 << lane;
            }
        }
        Self(index)
    }

    fn find(&self, word: &str) -> Languages {
        self.0.get(&word.to_ascii_lowercase()).copied().unwrap_or(0)
    }
}

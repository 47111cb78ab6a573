//! Which rules and paths count: `bukva.toml`, and the options that add to it.

use std::collections::BTreeMap;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use bukva::Encoding;
use glob::{MatchOptions, Pattern};
use serde::Deserialize;

use crate::error::At;
use crate::kind::Kind;
use crate::{Error, Rule, Severity, file};

/// What to report, and which files to treat in a special way.
///
/// ```
/// use bukva_site::{Rule, Settings};
///
/// let mut settings = Settings::default();
/// settings.disable(Rule::LegacyEncoding);
/// settings.exclude("vendor")?;
/// # Ok::<(), bukva_site::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Whether warnings fail the run, as errors do.
    pub strict: bool,
    /// Whether notes are reported.
    pub notes: bool,
    disabled: Vec<Rule>,
    excluded: Vec<Glob>,
    disabled_in: Vec<(Glob, Vec<Rule>)>,
    forced: Vec<Glob>,
    encodings: Vec<(Glob, Encoding)>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct SettingsFile {
    strict: bool,
    notes: bool,
    disable: Vec<Rule>,
    exclude: Vec<String>,
    disable_in: BTreeMap<String, Vec<Rule>>,
}

impl Settings {
    /// Reads the `bukva.toml` nearest above `path`, or gives the defaults if there is none.
    pub fn discover(path: &Path) -> Result<Self, Error> {
        let path = path.canonicalize().at(path)?;
        let mut candidates = path.ancestors().map(|folder| folder.join("bukva.toml"));
        candidates.find(|file| file.is_file()).map_or(Ok(Self::default()), |file| Self::read(&file))
    }

    /// Reads a settings file. Its patterns start from the folder that it is in.
    pub fn read(path: &Path) -> Result<Self, Error> {
        // Windows editors and shells save text as UTF-16, or in the local code page.
        let bytes = file::read(path)?;
        let text = file::decode(path, Kind::Text, &bytes)?;
        let file: SettingsFile = toml::from_str(&text).map_err(|error: toml::de::Error| {
            let line = text[..error.span().map_or(0, |span| span.start)].matches('\n').count() + 1;
            Error::refused(path, format!("line {line}: {}", error.message()))
        })?;
        let mut base = path.canonicalize().at(path)?;
        base.pop();
        let glob = |pattern: &String| {
            Glob::new(pattern, Some(base.clone()))
                .map_err(|error| Error::refused(path, error.to_string()))
        };
        let disabled_in =
            file.disable_in.into_iter().map(|(pattern, rules)| Ok((glob(&pattern)?, rules)));
        Ok(Self {
            strict: file.strict,
            notes: file.notes,
            disabled: file.disable,
            excluded: file.exclude.iter().map(glob).collect::<Result<_, _>>()?,
            disabled_in: disabled_in.collect::<Result<_, Error>>()?,
            ..Self::default()
        })
    }

    /// Turns a rule off.
    pub fn disable(&mut self, rule: Rule) {
        self.disabled.push(rule);
    }

    /// Skips the files and folders that a glob matches, counted from the folder being checked or
    /// from the current one. A pattern with no slash matches a name at any depth.
    pub fn exclude(&mut self, pattern: &str) -> Result<(), Error> {
        self.excluded.push(Glob::new(pattern, None)?);
        Ok(())
    }

    /// Has the files that a glob matches converted, though they are other source or data.
    pub fn force(&mut self, pattern: &str) -> Result<(), Error> {
        self.forced.push(Glob::new(pattern, None)?);
        Ok(())
    }

    /// Has the files that a glob matches converted from `encoding` whatever they declare, unless they
    /// are UTF-8. Of several globs that match, the last counts.
    pub fn set_encoding(&mut self, pattern: &str, encoding: Encoding) -> Result<(), Error> {
        self.encodings.push((Glob::new(pattern, None)?, encoding));
        Ok(())
    }

    pub(crate) fn forces(&self, root: &Path, relative: &Path) -> bool {
        self.forced.iter().any(|glob| glob.matches(root, relative))
    }

    pub(crate) fn encoding_of(&self, root: &Path, relative: &Path) -> Option<Encoding> {
        let named = self.encodings.iter().rfind(|(glob, _)| glob.matches(root, relative));
        named.map(|&(_, encoding)| encoding)
    }

    /// Whether the file at `relative` below the absolute `root` is to be skipped.
    pub(crate) fn excludes(&self, root: &Path, relative: &Path) -> bool {
        self.excluded.iter().any(|glob| glob.matches(root, relative))
    }

    /// Whether findings of `rule` are wanted for that file.
    pub(crate) fn reports(&self, rule: Rule, root: &Path, relative: &Path) -> bool {
        let is_off =
            |(glob, rules): &(Glob, Vec<_>)| rules.contains(&rule) && glob.matches(root, relative);
        (self.notes || rule.severity() > Severity::Note)
            && !self.disabled.contains(&rule)
            && !self.disabled_in.iter().any(is_off)
    }
}

#[derive(Clone, Debug)]
struct Glob {
    pattern: Pattern,
    /// The folder that it counts from.
    base: PathBuf,
    /// Whether it also counts from the root of whatever is being checked.
    floats: bool,
}

impl Glob {
    /// `base` is the folder of the settings file, or `None` for a pattern from the command line.
    fn new(written: &str, base: Option<PathBuf>) -> Result<Self, Error> {
        let with_slashes = written.replace(MAIN_SEPARATOR, "/");
        let trimmed = with_slashes.trim_end_matches('/');
        if trimmed.is_empty() {
            // It would match everything, and is more likely a variable that was not set.
            return Err(Error::BadPattern(written.to_owned(), "it names no file"));
        }
        let depth = if trimmed.contains('/') { "" } else { "**/" };
        let pattern =
            format!("{depth}{}", trimmed.trim_start_matches("./").trim_start_matches('/'));
        let pattern = Pattern::new(&pattern)
            .map_err(|error| Error::BadPattern(written.to_owned(), error.msg))?;
        let (floats, here) = (base.is_none(), Path::new("."));
        Ok(Self { pattern, floats, base: base.map_or_else(|| here.canonicalize().at(here), Ok)? })
    }

    fn matches(&self, root: &Path, relative: &Path) -> bool {
        let options = MatchOptions {
            require_literal_separator: true,
            case_sensitive: !cfg!(windows),
            ..MatchOptions::new()
        };
        let matches = |path: &Path| {
            let mut paths = path.ancestors().map(Path::to_string_lossy);
            paths.any(|path| !path.is_empty() && self.pattern.matches_with(&path, options))
        };
        self.floats && matches(relative)
            || root.join(relative).strip_prefix(&self.base).is_ok_and(matches)
    }
}

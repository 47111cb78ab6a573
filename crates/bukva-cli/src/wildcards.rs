//! Expands `*` and `?` in paths, which Windows leaves to each program.
//!
//! No name there can hold either, so quoting need not be known. Only operands are expanded: the
//! values of options such as `--exclude` are patterns of their own.

use std::path::{Path, PathBuf};

use glob::MatchOptions;

use crate::input::Input;

pub fn expand_inputs(inputs: &mut Vec<Input>) {
    let expand = |input| match input {
        Input::File(path) => expand(path).into_iter().map(Input::File).collect(),
        other => vec![other],
    };
    *inputs = inputs.drain(..).flat_map(expand).collect();
}

pub fn expand_paths(paths: &mut Vec<PathBuf>) {
    *paths = paths.drain(..).flat_map(expand).collect();
}

/// As in a Unix shell, a pattern that matches nothing stays, and `*` passes over `.git` and its like.
fn expand(path: PathBuf) -> Vec<PathBuf> {
    let Some(pattern) = path.to_str().filter(|path| path.contains(['*', '?'])) else {
        return vec![path];
    };
    let has_dot = |path: &Path| {
        path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    };
    let options = MatchOptions { case_sensitive: false, ..MatchOptions::new() };
    let found = glob::glob_with(&pattern.replace('[', "[[]"), options).into_iter().flatten();
    // A folder that cannot be listed is kept, so that the command reports it.
    let found = found.map(|result| result.unwrap_or_else(|error| error.path().to_owned()));
    let found = Vec::from_iter(found.filter(|found| !has_dot(found) || has_dot(&path)));
    if found.is_empty() { vec![path] } else { found }
}

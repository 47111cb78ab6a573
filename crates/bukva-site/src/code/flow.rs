//! Follows names from the places where a charset takes effect to the labels that they are given.
//!
//! The order of statements is ignored: a name may have any value that any file assigns to it.

use foldhash::{HashMap, HashSet};

use super::facts::{Facts, Label, Name, Value};

/// A name, with the file that it belongs to if it is a function's own.
type Key = (Name, Option<usize>);

/// Every assignment of a site, with the index of its file.
pub(crate) struct Flow<'a> {
    assigned: HashMap<Key, Vec<(usize, &'a Value)>>,
    /// A site sets few charsets, from many places.
    known: HashMap<Key, Vec<(usize, &'a Label)>>,
}

impl<'a> Flow<'a> {
    pub fn new(files: impl Iterator<Item = (usize, &'a Facts)>) -> Self {
        let mut assigned = HashMap::<_, Vec<_>>::default();
        for (file, facts) in files {
            for (name, value) in &facts.assignments {
                assigned.entry(key(*name, file)).or_default().push((file, value));
            }
        }
        Self { assigned, known: HashMap::default() }
    }

    /// The labels that `values` of `file` may come to, each with the file that it is written in.
    pub fn labels(&mut self, file: usize, values: &'a [Value]) -> Vec<(usize, &'a Label)> {
        let mut labels = Vec::new();
        for value in values {
            match value {
                Value::Label(label) => labels.push((file, label)),
                Value::Name(name) => {
                    let start = self.resolve(*name, file);
                    if !self.known.contains_key(&start) {
                        self.known.insert(start, self.search(start));
                    }
                    labels.extend(&self.known[&start]);
                }
                Value::Request => {}
            }
        }
        labels
    }

    /// A function's variable that it never sets comes from outside, as by `extract`.
    fn resolve(&self, name: Name, file: usize) -> Key {
        let own = key(name, file);
        if self.assigned.contains_key(&own) { own } else { (name.within(None), None) }
    }

    fn search(&self, start: Key) -> Vec<(usize, &'a Label)> {
        let (mut labels, mut pending) = (Vec::new(), vec![start]);
        let mut seen = HashSet::from_iter([start]);
        while let Some(next) = pending.pop() {
            for &(file, value) in self.assigned.get(&next).into_iter().flatten() {
                match value {
                    Value::Label(label) => labels.push((file, label)),
                    Value::Name(name) => {
                        let source = self.resolve(*name, file);
                        if seen.insert(source) {
                            pending.push(source);
                        }
                    }
                    Value::Request => {}
                }
            }
        }
        labels
    }
}

fn key(name: Name, file: usize) -> Key {
    (name, name.function.map(|_| file))
}

//! The fonts that are installed on this machine.

use std::path::Path;

use fontdb::{Database, FaceInfo, Source};
use skrifa::{FontRef, MetadataProvider};
use unicode_script::UnicodeScript;

use super::face::Face;
use super::shaping;
use crate::file::shown;

pub(super) struct Machine(Database);

impl Machine {
    pub fn list() -> Self {
        let mut database = Database::new();
        database.load_system_fonts();
        Self(database)
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// The sound fonts that have any of the characters of `wanted` at the indices `gaps`, in order
    /// of their paths. Each is opened only when it is asked for.
    pub fn faces(&self, wanted: &[char], gaps: &[usize]) -> impl Iterator<Item = Face> {
        let mut listed: Vec<_> =
            self.0.faces().filter_map(|face| Some((path_of(face)?, face.id))).collect();
        listed.sort_by_key(|&(path, _)| path);
        let faces = listed.into_iter().filter_map(move |(path, id)| {
            self.0.with_face_data(id, |bytes, index| {
                let font = FontRef::from_index(bytes, index).ok()?;
                let charmap = font.charmap();
                gaps.iter().find_map(|&at| charmap.map(wanted[at]))?;
                Face::new(&font, &shown(path), wanted).ok()
            })?
        });
        // Apple's LastResort has a placeholder for every character.
        faces.filter(|face| !face.family.contains("LastResort"))
    }

    /// Enough fonts to show and shape all of `wanted`, or else all that have any of it.
    pub fn enough_for(&self, wanted: &[char]) -> Vec<Face> {
        let all: Vec<_> = (0..wanted.len()).collect();
        let (mut faces, mut unmet, mut enough) =
            (self.faces(wanted, &all), all.clone(), Vec::new());
        while !unmet.is_empty()
            && let Some(face) = faces.next()
        {
            unmet.retain(|&at| !(face.covers[at] && shaping::lays_out(&face, wanted[at].script())));
            enough.push(face);
        }
        enough
    }
}

fn path_of(face: &FaceInfo) -> Option<&Path> {
    if let Source::File(path) = &face.source { Some(path) } else { None }
}

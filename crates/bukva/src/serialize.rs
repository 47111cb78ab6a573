//! The serde forms that are not derived. They are those of `bukva sniff --format=json`.

use std::borrow::Cow;

use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[cfg(feature = "model")]
use crate::{Candidate, Note, Verdict};
use crate::{Encoding, Error};

/// An encoding is its name.
impl Serialize for Encoding {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// Takes any name or label, so that all that was written can be read back.
impl<'de> Deserialize<'de> for Encoding {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = Cow::<str>::deserialize(deserializer)?;
        if name == Self::BINARY.name() {
            return Ok(Self::BINARY);
        }
        let unknown = || serde::de::Error::custom(Error::UnknownEncoding(name.to_string()));
        Self::meant_by(name.as_bytes()).ok_or_else(unknown)
    }
}

/// A note is its sentence.
#[cfg(feature = "model")]
impl Serialize for Note {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(feature = "model")]
impl Serialize for Candidate {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Candidate", 3)?;
        fields.serialize_field("encoding", &self.encoding)?;
        fields.serialize_field("language", &self.language)?;
        fields.serialize_field("confidence", &self.confidence)?;
        fields.end()
    }
}

#[cfg(feature = "model")]
impl Serialize for Verdict {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Verdict", 7)?;
        fields.serialize_field("encoding", &self.encoding)?;
        fields.serialize_field("source", &self.source)?;
        fields.serialize_field("confidence", &self.confidence)?;
        fields.serialize_field("notes", &self.notes)?;
        fields.serialize_field("prohibited", &self.prohibited)?;
        fields.serialize_field("binary", &self.is_binary())?;
        fields.serialize_field("malformed", &self.malformed)?;
        fields.end()
    }
}

#[test]
fn every_encoding_is_read_back() {
    for encoding in Encoding::all().chain([Encoding::BINARY]) {
        let json = serde_json::to_string(&encoding).unwrap();
        assert_eq!(json, format!("\"{encoding}\""));
        assert_eq!(serde_json::from_str::<Encoding>(&json).unwrap(), encoding);
    }
    assert!(serde_json::from_str::<Encoding>("\"klingon\"").is_err());
}

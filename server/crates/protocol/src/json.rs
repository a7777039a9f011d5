//! Reads JSON leniently, as servers really send it. Values stay unparsed slices until they are
//! needed, so one odd field does not spoil the rest, and deep or unwanted values are never built in
//! memory.

use std::{borrow::Cow, fmt};

use serde::{
    Deserialize, Deserializer,
    de::{SeqAccess, Visitor},
};
use serde_json::value::RawValue;

use crate::{Timestamp, text};

/// Why an answer is not the document that was asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Malformed {
    #[error("the answer is empty")]
    Empty,
    #[error("the JSON is truncated")]
    Truncated,
    #[error("the answer is HTML, not JSON (a parked domain?)")]
    Html,
    #[error("the answer is not valid JSON: {0}")]
    Syntax(String),
    #[error("the JSON is not {0}")]
    Shape(&'static str),
    #[error("it has more than {0} entries")]
    TooLong(usize),
}

/// Returns the body as text, without a byte-order mark. An empty body or HTML is an error.
pub(crate) fn body_text(body: &[u8]) -> Result<Cow<'_, str>, Malformed> {
    let body = body.strip_prefix(b"\xef\xbb\xbf").unwrap_or(body).trim_ascii();
    match body.first() {
        None => Err(Malformed::Empty),
        Some(b'<') => Err(Malformed::Html),
        Some(_) => {
            Ok(str::from_utf8(body).map_or_else(|_| String::from_utf8_lossy(body), Cow::from))
        }
    }
}

fn explain(error: &serde_json::Error, json: &str, expected: &'static str) -> Malformed {
    // serde_json reports a number that is cut short as a syntax error, not as the end of the input.
    let ends_in_number = error.is_syntax()
        && (error.line(), Some(error.column()))
            == (json.lines().count(), json.lines().last().map(str::len))
        && json.ends_with(['-', '+', '.', 'e', 'E']);
    if error.is_eof() || ends_in_number {
        Malformed::Truncated
    } else if error.is_data() {
        Malformed::Shape(expected)
    } else {
        Malformed::Syntax(error.to_string())
    }
}

/// Reads a document that must be an object.
pub(crate) fn document<'a, T: Deserialize<'a>>(
    json: &'a str,
    expected: &'static str,
) -> Result<T, Malformed> {
    // Serde would fill a struct from an array too.
    if json.starts_with('[') {
        return Err(Malformed::Shape(expected));
    }
    serde_json::from_str(json).map_err(|error| explain(&error, json, expected))
}

/// Calls `visit` with each element of an array, one at a time.
pub(crate) fn for_each<'a>(
    json: &'a str,
    expected: &'static str,
    visit: impl FnMut(Field<'a>),
) -> Result<(), Malformed> {
    struct Elements<F>(F);

    impl<'a, F: FnMut(Field<'a>)> Visitor<'a> for Elements<F> {
        type Value = ();

        fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
            out.write_str("an array")
        }

        fn visit_seq<A: SeqAccess<'a>>(mut self, mut elements: A) -> Result<(), A::Error> {
            while let Some(element) = elements.next_element()? {
                (self.0)(element);
            }
            Ok(())
        }
    }

    let mut reader = serde_json::Deserializer::from_str(json);
    reader
        .deserialize_seq(Elements(visit))
        .and_then(|()| reader.end())
        .map_err(|error| explain(&error, json, expected))
}

/// An unparsed JSON value of any type, which may be missing.
#[derive(Clone, Copy, Default, Deserialize)]
pub(crate) struct Field<'a>(#[serde(borrow)] Option<&'a RawValue>);

impl<'a> Field<'a> {
    pub fn raw(self) -> &'a str {
        self.0.map_or("", RawValue::get)
    }

    /// Returns the text of a string, or a number as it was written.
    pub fn text(self) -> Option<String> {
        match self.raw().bytes().next()? {
            // Most strings have no escape to undo.
            b'"' if !self.raw().contains('\\') => {
                Some(text::printable(&self.raw()[1..self.raw().len() - 1]).into_owned())
            }
            b'"' => {
                // serde_json accepts a lone surrogate only when it reads a string as bytes.
                // `ValidText` then drops the surrogate.
                let bytes = serde_json::Deserializer::from_str(self.raw())
                    .deserialize_bytes(ValidText)
                    .ok()?;
                Some(text::printable(&bytes).into_owned())
            }
            b'-' | b'0'..=b'9' => Some(self.raw().to_owned()),
            _ => None,
        }
    }

    /// Returns the text on one line, shortened to `most` characters, or `None` if it is blank.
    pub fn line(self, most: usize) -> Option<String> {
        let line = text::one_line(&self.text()?);
        (!line.is_empty()).then(|| text::shorten(&line, most))
    }

    pub fn date(self) -> Option<Timestamp> {
        Timestamp::parse(&self.text()?)
    }

    pub fn integer(self) -> Option<i64> {
        self.text()?
            .trim()
            .parse::<f64>()
            .ok()
            .filter(|number| number.is_finite())
            .map(|number| number as i64)
    }

    pub fn flag(self) -> Option<bool> {
        match self.raw().trim_matches('"') {
            "true" | "1" => Some(true),
            "false" | "0" => Some(false),
            _ => None,
        }
    }

    pub fn object<T: Deserialize<'a>>(self) -> Option<T> {
        document(self.raw(), "an object").ok()
    }

    /// Returns the first `most` values that `read` makes of an array's elements. A value that is
    /// not an array has no elements.
    pub fn elements<T>(self, most: usize, mut read: impl FnMut(Field<'a>) -> Option<T>) -> Vec<T> {
        let mut kept = Vec::new();
        let _not_an_array = for_each(self.raw(), "an array", |element| {
            if kept.len() < most {
                kept.extend(read(element));
            }
        });
        kept
    }
}

struct ValidText;

impl Visitor<'_> for ValidText {
    type Value = String;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a string")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<String, E> {
        Ok(bytes.utf8_chunks().map(|chunk| chunk.valid()).collect())
    }
}

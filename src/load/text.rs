//! Words and numbers from the line-based formats, read straight from their bytes.
//!
//! Names stay bytes, so two names in any legacy encoding never become one. Lines end in LF, CRLF or
//! CR; a backslash at the end of a line continues it; `#` starts a comment.

use std::borrow::Cow;

use arrayvec::ArrayVec;
use encoding_rs::Encoding;

use super::{
    Cause, Quirk,
    warning::{Warnings, excerpt},
};

/// The text without its byte-order mark, and in UTF-8 if it had one.
pub(super) fn decode(bytes: &[u8]) -> Cow<'_, [u8]> {
    Encoding::for_bom(bytes)
        .map_or(bytes.into(), |(code, _)| code.decode(bytes).0.into_owned().into_bytes().into())
}

/// A place in a text.
pub(super) struct Scanner<'a> {
    pub rest: &'a [u8],
    /// Counted from 1.
    pub line: u64,
    pub warnings: Warnings,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { rest: text, line: 1, warnings: Warnings::default() }
    }

    pub fn warn(&mut self, quirk: Quirk, example: impl AsRef<[u8]>) {
        self.warnings.note(quirk, self.line, example);
    }

    /// Skips blanks, and tells whether the line holds more than a comment.
    #[inline(always)]
    pub fn has_more(&mut self) -> bool {
        loop {
            match self.rest {
                [b' ' | b'\t' | 0x0b | 0x0c, rest @ ..] => self.rest = rest,
                [] | [b'\n' | b'\r' | b'#', ..] => return false,
                [b'\\', rest @ ..] if is_blank_line(rest) => self.next_line(),
                _ => return true,
            }
        }
    }

    /// Moves to the start of the next line.
    #[inline(always)]
    pub fn next_line(&mut self) {
        self.line += 1;
        if let [b'\n', rest @ ..] = self.rest {
            self.rest = rest;
        } else {
            let (_, end) = split_line(self.rest);
            self.rest = end.strip_prefix(b"\r\n").unwrap_or(&end[end.len().min(1)..]);
        }
    }

    pub fn skip_empty_lines(&mut self) {
        while !self.has_more() && !self.rest.is_empty() {
            self.next_line();
        }
    }

    /// The next word, which is empty at the end of the line.
    #[inline]
    pub fn word(&mut self) -> &'a [u8] {
        if !self.has_more() {
            return &[];
        }
        let length = (1..self.rest.len()).find(|&at| ends_word(&self.rest[at..]));
        let word;
        (word, self.rest) = self.rest.split_at(length.unwrap_or(self.rest.len()));
        word
    }

    /// Everything up to the line's ending, as it stands.
    pub fn rest_of_line(&mut self) -> &'a [u8] {
        let line;
        (line, self.rest) = split_line(self.rest);
        line
    }

    /// The rest of the statement, trimmed. It may hold `#`, as the names from 3ds Max do.
    pub fn name(&mut self) -> Vec<u8> {
        let mut name = Vec::new();
        loop {
            let part = self.rest_of_line();
            // A Windows folder also ends in a backslash, but has others.
            let continued =
                part.trim_ascii_end().strip_suffix(b"\\").filter(|before| !before.contains(&b'\\'));
            name.extend(continued.unwrap_or(part));
            if continued.is_none() {
                return name.trim_ascii().to_vec();
            }
            self.next_line();
        }
    }

    /// Up to `N` numbers: as many as the line has left.
    #[inline(always)]
    pub fn numbers<const N: usize>(&mut self) -> Result<ArrayVec<f64, N>, Cause> {
        let mut numbers = ArrayVec::new();
        while !numbers.is_full() && self.has_more() {
            numbers.push(self.number()?);
        }
        Ok(numbers)
    }

    /// The number that starts here.
    #[inline(always)]
    fn number(&mut self) -> Result<f64, Cause> {
        match fast_float2::parse_partial(self.rest) {
            Ok((value, length)) if self.rest.get(length).is_none_or(|&next| next <= b' ') => {
                self.rest = &self.rest[length..];
                Ok(value)
            }
            _ => self.odd_number(),
        }
    }

    /// A number that touches a comma or a comment, or is one of the C library's spellings of NaN.
    #[cold]
    fn odd_number(&mut self) -> Result<f64, Cause> {
        let start = self.rest;
        let word = self.word();
        let is_nan = word.ends_with(b"1.") && matches!(self.rest, [b'#', b'I' | b'Q' | b'S', b'N', ..]);
        if is_nan || word.ends_with(b"nan(ind)") {
            self.rest = &self.rest[self.rest.iter().take_while(|&&byte| byte > b' ').count()..];
            return Ok(f64::NAN);
        }
        let has_point = |digits: &[u8]| digits.contains(&b'.');
        let mut pieces = word.split(|&byte| byte == b',');
        let digits = match (pieces.next().unwrap_or_default(), pieces.next(), pieces.next()) {
            (whole, None, _) => whole.to_vec(),
            (first, Some(next), _)
                if has_point(first) || has_point(next) || !next.first().is_some_and(u8::is_ascii_digit) =>
            {
                self.warn(Quirk::SeparatingComma, word);
                self.rest = &start[first.len() + 1..];
                first.to_vec()
            }
            (whole, Some(fraction), None | Some([])) => {
                self.warn(Quirk::DecimalComma, word);
                [whole, fraction].join(&b'.')
            }
            _ => {
                let word = excerpt(word);
                return Err(Cause::Malformed(format!(
                    "the commas in `{word}` may be decimal or separate numbers"
                )));
            }
        };
        fast_float2::parse(digits)
            .map_err(|_| Cause::Malformed(format!("`{}` is not a number", excerpt(word))))
    }
}

/// Whether a word cannot go on into `rest`.
#[inline(always)]
pub(super) fn ends_word(rest: &[u8]) -> bool {
    match rest {
        [] | [..=b' ' | b'#', ..] => true,
        [b'\\', rest @ ..] => is_blank_line(rest),
        _ => false,
    }
}

/// A word's value if it is a finite number, with a decimal point or comma.
pub(super) fn as_number(word: &[u8]) -> Option<f32> {
    String::from_utf8_lossy(word).replace(',', ".").parse().ok().filter(|number: &f32| number.is_finite())
}

/// A name without the comment that may follow it.
pub(super) fn without_comment(text: &[u8]) -> &[u8] {
    let comment = text.windows(2).position(|pair| pair[0].is_ascii_whitespace() && pair[1] == b'#');
    text[..comment.unwrap_or(text.len())].trim_ascii_end()
}

fn is_blank_line(text: &[u8]) -> bool {
    matches!(text.iter().find(|byte| !b" \t".contains(byte)), None | Some(b'\n' | b'\r'))
}

/// The first line, and the rest from that line's ending on.
fn split_line(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len()))
}

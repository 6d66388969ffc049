//! The records after a PLY header.
//!
//! ply-rs reads the header and binary records. Its grammar for text has no `nan`, `.5` or `1.`, all
//! of which scanners write, so text records go through our own scanner.

use ply_rs_bw::{
    parser::{ParseError, Parser},
    ply::{ElementDef, Encoding, Header, PropertyType},
};

use super::record::{Field, Record};
use crate::load::{Cause, LoadError, text::Scanner, warning::Warnings};

const HEADER_END: &str = "end_header";
/// A real header has a few hundred bytes.
const LONGEST_HEADER: usize = 1 << 20;

pub(super) struct Body<'a> {
    encoding: Encoding,
    scanner: Scanner<'a>,
}

impl<'a> Body<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<(Header, Self), LoadError> {
        let mut scanner = Scanner::new(bytes);
        let mut lines = Vec::new();
        while lines.last().is_none_or(|line| line != HEADER_END) {
            if scanner.rest.is_empty() || bytes.len() - scanner.rest.len() > LONGEST_HEADER {
                return Err(Cause::malformed("the PLY header has no `end_header`").into());
            }
            lines.push(tidy(scanner.rest_of_line().trim_ascii()));
            scanner.next_line();
        }
        let text = lines.join("\n");
        let header = Parser::<Record>::new().read_ply_header(&mut text.as_bytes()).map_err(header_error)?;
        let body = Self { encoding: header.encoding, scanner };
        header.elements.values().try_for_each(|element| body.check_claim(element))?;
        Ok((header, body))
    }

    pub fn read(
        &mut self,
        element: &ElementDef,
        mut take: impl FnMut(&Record) -> Result<(), Cause>,
    ) -> Result<(), LoadError> {
        let parser = Parser::<Record>::new();
        let is_list = |kind: &PropertyType| matches!(kind, PropertyType::List(..));
        let fields: Vec<_> =
            element.properties.values().map(|p| (Field::named(&p.name), is_list(&p.data_type))).collect();
        for index in 0..if fields.is_empty() { 0 } else { element.count } {
            let rest = &mut self.scanner.rest;
            let cut_short = |_| Cause::malformed("the file ends too soon, or has a negative length");
            let record = match self.encoding {
                Encoding::Ascii => self.text_record(&fields),
                Encoding::BinaryBigEndian => parser.read_big_endian_element(rest, element).map_err(cut_short),
                Encoding::BinaryLittleEndian => {
                    parser.read_little_endian_element(rest, element).map_err(cut_short)
                }
            };
            record.and_then(|record| take(&record)).map_err(|cause| self.locate(cause, element, index))?;
        }
        Ok(())
    }

    pub fn into_warnings(self) -> Warnings {
        self.scanner.warnings
    }

    /// Every property takes a byte at the least.
    fn check_claim(&self, element: &ElementDef) -> Result<(), Cause> {
        let (name, count, bytes) = (&element.name, element.count, self.scanner.rest.len());
        if count.saturating_mul(element.properties.len()) > bytes {
            return Err(Cause::Malformed(format!(
                "the header claims {count} of `{name}`, but only {bytes} bytes follow"
            )));
        }
        Ok(())
    }

    fn text_record(&mut self, fields: &[(Option<Field>, bool)]) -> Result<Record, Cause> {
        let mut record = Record::default();
        self.scanner.skip_empty_lines();
        for &(field, is_list) in fields {
            for _ in 0..if is_list { self.number()? as u64 } else { 1 } {
                let value = self.number()?;
                field.into_iter().for_each(|field| record.put(field, value));
            }
        }
        self.scanner.rest_of_line();
        Ok(record)
    }

    fn number(&mut self) -> Result<f64, Cause> {
        let number = self.scanner.numbers::<1>()?.pop();
        number.ok_or_else(|| Cause::malformed("fewer numbers than the header promises"))
    }

    fn locate(&self, cause: Cause, element: &ElementDef, index: usize) -> LoadError {
        match cause {
            _ if self.encoding == Encoding::Ascii => cause.at(self.scanner.line),
            Cause::Malformed(problem) => {
                Cause::Malformed(format!("{} {index}: {problem}", element.name)).into()
            }
            _ => cause.into(),
        }
    }
}

/// A header's line as ply-rs takes it. Scanners name their own properties freely, and numpy's integers
/// have 64 bits; those are read as numbers of the same width, which serves for passing over them.
fn tidy(line: &[u8]) -> String {
    let line = String::from_utf8_lossy(line);
    let plain = |name: &str| name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
    match line.split_whitespace().collect::<Vec<_>>()[..] {
        [] => "comment".into(),
        ["property", "list", count, item, name] => format!("property list {count} {item} {}", plain(name)),
        ["property", kind, ref name @ ..] if kind != "list" => {
            let name = plain(&name.join("_"));
            let is_skipped = matches!(kind, "int64" | "uint64") && Field::named(&name).is_none();
            format!("property {} {name}", if is_skipped { "double" } else { kind })
        }
        _ => line.into(),
    }
}

/// The library's own message goes on to print its parser's insides.
fn header_error(error: ParseError) -> LoadError {
    match error.line() {
        Some(line) => Cause::malformed("this line is not valid in a PLY header").at(line as u64),
        None => Cause::Malformed(format!("bad PLY header: {error}")).into(),
    }
}

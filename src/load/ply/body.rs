//! The records after a PLY header.
//!
//! ply-rs reads the header and binary records. Its grammar for text has no `nan`, `.5` or `1.`, all
//! of which scanners write, so text records go through our own scanner.

use itertools::Itertools;
use ply_rs_bw::{
    parser::{ParseError, Parser},
    ply::{ElementDef, Encoding, Header, PropertyType, ScalarType},
};

use super::record::{Field, Record};
use crate::load::{Cause, LoadError, text::Scanner, warning::Warnings};

const HEADER_END: &[u8] = b"end_header";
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
            let line = scanner.rest_of_line().trim_ascii();
            lines.push(if line.is_empty() { b"comment".to_vec() } else { line.to_vec() });
            scanner.next_line();
        }
        let text = lines.iter().map(|line| String::from_utf8_lossy(line)).join("\n");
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
        let (parser, full_colour) = (Parser::<Record>::new(), full_colour(element));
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
            let taken = record.and_then(|mut record| {
                record.full_colour = full_colour;
                take(&record)
            });
            taken.map_err(|cause| self.locate(cause, element, index))?;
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
        while !self.scanner.has_more() && !self.scanner.rest.is_empty() {
            self.scanner.next_line();
        }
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

fn full_colour(element: &ElementDef) -> f64 {
    let red = element.properties.values().find(|property| Field::named(&property.name) == Some(Field::Red));
    match red.map(|property| &property.data_type) {
        Some(PropertyType::Scalar(ScalarType::Float | ScalarType::Double)) => 1.0,
        Some(PropertyType::Scalar(ScalarType::UShort)) => u16::MAX.into(),
        _ => u8::MAX.into(),
    }
}

/// The library's own message goes on to print its parser's insides.
fn header_error(error: ParseError) -> LoadError {
    match error.line() {
        Some(line) => Cause::malformed("this line is not valid in a PLY header").at(line as u64),
        None => Cause::Malformed(format!("bad PLY header: {error}")).into(),
    }
}

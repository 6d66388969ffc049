//! The results for programs. Later releases may add fields, and rename none.

use std::{
    collections::BTreeMap,
    io::{self, Write},
};

use serde_json::json;

use super::{Machine, Report};

impl Report<'_> {
    /// Writes a summary of each run as JSON, with the machine and the options.
    pub fn write_json(&self, out: &mut impl Write) -> io::Result<()> {
        let summary = json!({
            "impasto": env!("CARGO_PKG_VERSION"),
            "machine": Machine::this(),
            "model": { "name": self.model, "triangles": self.triangles },
            "options": BTreeMap::from(self.options()),
            "runs": self.summaries(),
            "scaling": self.scaling,
        });
        serde_json::to_writer_pretty(&mut *out, &summary)?;
        writeln!(out)
    }
}

//! Cuts a stream into blocks of whole statements.

use std::{io::Read, mem};

use super::{Cause, input::check_size, limits};

/// A block and what is parsed from it fit a core's own cache.
const BLOCK_BYTES: usize = 96 << 10;

pub(super) struct Blocks<R> {
    reader: R,
    /// The start of a statement whose end is not read yet.
    unfinished: Vec<u8>,
    is_done: bool,
    pub bytes_read: u64,
    /// The stream ended in NUL bytes, and the line that they cut short was dropped.
    pub is_truncated: bool,
}

impl<R: Read> Blocks<R> {
    pub fn new(reader: R) -> Self {
        Self { reader, unfinished: Vec::new(), is_done: false, bytes_read: 0, is_truncated: false }
    }

    /// The next `count` blocks, or all that are left.
    pub fn take(&mut self, count: usize) -> Result<Vec<Vec<u8>>, Cause> {
        let mut blocks = Vec::new();
        while blocks.len() < count && !self.is_done {
            blocks.push(self.next()?);
        }
        Ok(blocks)
    }

    fn next(&mut self) -> Result<Vec<u8>, Cause> {
        let mut block = mem::take(&mut self.unfinished);
        loop {
            // Doubling keeps the work on one enormous statement linear.
            let (kept, wanted) = (block.len(), BLOCK_BYTES.max(block.len()));
            limits::check(kept as u64, limits::LINE_BYTES, "bytes in a line")?;
            block.reserve(wanted);
            let read = self.reader.by_ref().take(wanted as u64).read_to_end(&mut block)?;
            self.bytes_read += read as u64;
            check_size(self.bytes_read)?;
            if read < wanted {
                return Ok(self.last(block));
            }
            // The last byte is left out because it may be half of a CRLF.
            if let Some(end) = last_statement_end(&block[..block.len() - 1]) {
                let end = end + usize::from(block[end - 1..].starts_with(b"\r\n"));
                self.unfinished = block.split_off(end);
                return Ok(block);
            }
        }
    }

    fn last(&mut self, mut block: Vec<u8>) -> Vec<u8> {
        self.is_done = true;
        self.is_truncated = block.ends_with(&[0]);
        if self.is_truncated {
            block.truncate(last_statement_end(&block).unwrap_or(0));
        }
        block
    }
}

/// Just past the last line ending that no backslash continues.
fn last_statement_end(mut text: &[u8]) -> Option<usize> {
    loop {
        let end = memchr::memrchr2(b'\n', b'\r', text)?;
        match text[..end].trim_ascii_end().strip_suffix(b"\\") {
            Some(before) => text = before,
            None => return Some(end + 1),
        }
    }
}

//! The bytes that a glTF file embeds or names. Nothing is ever fetched.

use std::{borrow::Cow, collections::HashMap, path::PathBuf};

use base64::{
    Engine, alphabet,
    engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig},
};
use gltf::{Document, buffer};

use crate::load::{Cause, Context, Role, input::read_named};

/// The content of every buffer. Two that name one file share it.
pub(super) struct Buffers<'a> {
    contents: Vec<Cow<'a, [u8]>>,
    content_of: Vec<usize>,
}

/// Where a URI leads.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Location<'a> {
    Base64(&'a str),
    File(PathBuf),
}

pub(super) fn buffers<'a>(
    document: &Document,
    blob: Option<Cow<'a, [u8]>>,
    context: &mut Context<'_>,
) -> Result<Buffers<'a>, Cause> {
    let mut buffers = Buffers { contents: vec![blob.unwrap_or_default()], content_of: Vec::new() };
    let mut known = HashMap::new();
    for buffer in document.buffers() {
        let buffer::Source::Uri(uri) = buffer.source() else {
            buffers.content_of.push(0);
            continue;
        };
        let location = locate(uri, Role::Buffer, context);
        let location = location.ok_or_else(|| Cause::Malformed(format!("its buffer {uri} was not found")))?;
        if !known.contains_key(&location) {
            known.insert(location.clone(), buffers.contents.len());
            buffers.contents.push(location.read()?.into());
        }
        buffers.content_of.push(known[&location]);
    }
    Ok(buffers)
}

impl Buffers<'_> {
    pub fn view(&self, view: &buffer::View<'_>) -> Result<&[u8], Cause> {
        let buffer = &self.contents[self.content_of[view.buffer().index()]];
        let bytes = buffer.get(view.offset()..).and_then(|rest| rest.get(..view.length()));
        bytes.ok_or_else(|| {
            Cause::Malformed(format!("buffer view {} runs past its buffer's end", view.index()))
        })
    }
}

pub(super) fn locate<'a>(uri: &'a str, role: Role, context: &mut Context<'_>) -> Option<Location<'a>> {
    if let Some(data) = uri.strip_prefix("data:") {
        return Some(Location::Base64(data.split_once(',').map_or(data, |(_, encoded)| encoded)));
    }
    // Exporters do not always escape what they should, so the name is also tried as it stands.
    let names = [percent_encoding::percent_decode_str(uri).collect(), uri.as_bytes().to_vec()];
    let path = names.iter().find_map(|name| context.finder.find(context.folder(), name));
    context.refer(role, uri.as_bytes(), path.as_deref());
    path.map(Location::File)
}

impl Location<'_> {
    pub fn read(&self) -> Result<Vec<u8>, Cause> {
        let lenient = GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
        match self {
            Self::Base64(text) => GeneralPurpose::new(&alphabet::STANDARD, lenient)
                .decode(text)
                .map_err(|error| Cause::Malformed(format!("embedded data is not base64: {error}"))),
            Self::File(path) => {
                read_named(path).map_err(|cause| Cause::Malformed(format!("{}: {cause}", path.display())))
            }
        }
    }
}

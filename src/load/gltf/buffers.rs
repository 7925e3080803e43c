//! The bytes behind a document.

use std::borrow::Cow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use hashbrown::HashMap;
use percent_encoding::percent_decode_str;

use super::codecs;
use super::schema::{GltfDocument, GltfView, item};
use crate::load::context::Context;
use crate::load::error::Cause;
use crate::load::limits;
use crate::load::references::FileKind;
use crate::parallel;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// A document with its buffers.
pub(super) struct Buffers<'a> {
    pub document: &'a GltfDocument,
    /// The bytes of each distinct URI, and for each buffer its place among them.
    files: Vec<Cow<'a, [u8]>>,
    buffers: Vec<usize>,
    /// For each view that is compressed, its content.
    unpacked: Vec<Option<Vec<u8>>>,
    stored_size: usize,
    decoded_size: AtomicU64,
}

impl<'a> Buffers<'a> {
    pub fn read<'c: 'a>(
        document: &'a GltfDocument,
        file_size: usize,
        mut binary: Option<&'a [u8]>,
        context: &mut Context<'c>,
    ) -> Result<Self, Cause> {
        // A buffer without a URI is the GLB chunk, or else a stand-in for compressed data.
        let mut files = vec![Cow::from(&[][..])];
        let (mut buffers, mut known, mut stored_size) = (Vec::new(), HashMap::new(), file_size);
        for uri in document.buffers.iter().map(|buffer| buffer.uri.as_deref()) {
            if let Some(&number) = known.get(&uri) {
                buffers.push(number);
                continue;
            }
            known.insert(uri, if uri.is_some() { files.len() } else { 0 });
            buffers.push(files.len());
            files.push(match uri {
                None => binary.take().unwrap_or_default().into(),
                Some(uri) => embedded(uri).unwrap_or_else(|| {
                    let name = context.name_in_uri(uri, FileKind::Buffer);
                    context
                        .read(&name, FileKind::Buffer)
                        .map_err(|cause| cause.of_reference(format_args!("buffer {uri}")))
                })?,
            });
            stored_size += uri.and(files.last()).map_or(0, |bytes| bytes.len());
            limits::BYTES.check(stored_size)?;
        }

        let mut data =
            Self { document, files, buffers, unpacked: Vec::new(), stored_size, decoded_size: 0.into() };
        let unpack = |view: &GltfView| {
            let Some(packed) = &view.extensions.meshopt else { return Ok(None) };
            data.spend(packed.count, packed.byte_stride)?;
            codecs::meshopt(packed, data.slice(packed.buffer, packed.byte_offset, packed.byte_length)?)
                .map(Some)
        };
        data.unpacked = parallel::try_collect(document.buffer_views.iter(), unpack)?;
        Ok(data)
    }

    /// Accounts for `count` things of `size` bytes that are about to be made. A few bytes of
    /// glTF can ask for any amount: by compression, by absent views, or by asking many times.
    pub fn spend(&self, count: usize, size: usize) -> Result<(), Cause> {
        let more = (count as u64).saturating_mul(size as u64).min(limits::BYTES.most + 1);
        limits::check_unpacked(self.stored_size, self.decoded_size.fetch_add(more, Relaxed) + more)
    }

    pub fn view(&self, index: usize) -> Result<&[u8], Cause> {
        let view = item(&self.document.buffer_views, index, "buffer view")?;
        match &self.unpacked[index] {
            Some(bytes) => Ok(bytes),
            None => self.slice(view.buffer, view.byte_offset, view.byte_length),
        }
    }

    fn slice(&self, buffer: usize, offset: usize, length: usize) -> Result<&[u8], Cause> {
        let bytes = &self.files[*item(&self.buffers, buffer, "buffer")?];
        let slice = bytes.get(offset..).and_then(|rest| rest.get(..length));
        slice.ok_or_else(|| Cause::Truncated(format!("buffer {buffer} is smaller than the views into it")))
    }
}

/// The bytes that a URI holds, unless it names a file.
pub(super) fn embedded(uri: &str) -> Option<Result<Cow<'static, [u8]>, Cause>> {
    let (kind, content) = uri.strip_prefix("data:")?.split_once(',')?;
    Some(match kind.ends_with("base64") {
        true => BASE64
            .decode(content)
            .map(Into::into)
            .map_err(|error| Cause::Malformed(format!("bad data URI: {error}"))),
        false => Ok(percent_decode_str(content).collect()),
    })
}

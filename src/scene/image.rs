//! Pictures, decoded or still to be.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use super::material::Alpha;

/// Decoded RGBA texels with straight alpha, from the top left. Never empty.
#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    /// The file's name for it.
    pub name: String,
    /// Texels in a row.
    pub width: usize,
    /// Number of rows.
    pub height: usize,
    /// `width` times `height` texels.
    pub texels: Vec<[u8; 4]>,
}

impl Image {
    /// What its alpha is for, where a format does not say: foliage has hard edges, glass not.
    pub fn alpha(&self) -> Alpha {
        let (mut clear, mut partial) = (0, 0);
        for &[.., alpha] in &self.texels {
            clear += usize::from(alpha < 16);
            partial += usize::from((16..240).contains(&alpha));
        }
        // A picture that is clear all over has an alpha channel that nobody filled in.
        if clear + partial == 0 || clear == self.texels.len() {
            Alpha::Opaque
        } else if partial * 2 < clear {
            Alpha::Cutout(0.5)
        } else {
            Alpha::Blend
        }
    }

    /// The texel that would be at `x`, `y` if the image were `width` by `height`.
    pub(crate) fn stretched(&self, x: usize, y: usize, width: usize, height: usize) -> [u8; 4] {
        self.texels[y * self.height / height * self.width + x * self.width / width]
    }

    fn is_whole(&self) -> bool {
        !self.texels.is_empty() && self.width.checked_mul(self.height) == Some(self.texels.len())
    }
}

/// Is told how often it may halve the sides.
type Decoder = dyn Fn(usize) -> Result<Image, String> + Send + Sync;

/// Where a texture's texels come from: an [`Image`], by `into`, or a function that decodes one.
///
/// The renderer decodes a picture only once it shows, and keeps only the detail that shows.
#[derive(Clone)]
pub struct ImageSource {
    name: String,
    size: [usize; 2],
    is_opaque: bool,
    texels: Texels,
}

#[derive(Clone)]
enum Texels {
    Decoded(Arc<Image>),
    Deferred(Arc<Decoder>),
}

impl ImageSource {
    /// A picture of this width and height. `decode` may be called any number of times, on any thread.
    pub fn deferred(
        name: impl Into<String>,
        size: [usize; 2],
        decode: impl Fn() -> Result<Image, String> + Send + Sync + 'static,
    ) -> Self {
        Self::reducible(name, size, move |_| decode())
    }

    /// The same for a decoder that may save work by halving the sides up to so many times.
    pub(crate) fn reducible(
        name: impl Into<String>,
        size: [usize; 2],
        decode: impl Fn(usize) -> Result<Image, String> + Send + Sync + 'static,
    ) -> Self {
        Self { name: name.into(), size, is_opaque: false, texels: Texels::Deferred(Arc::new(decode)) }
    }

    /// Says whether it is known to have no alpha channel.
    pub fn opaque(self, is_opaque: bool) -> Self {
        Self { is_opaque, ..self }
    }

    /// Whether it is known to have no alpha channel, without decoding.
    pub fn is_opaque(&self) -> bool {
        self.is_opaque
    }

    /// The file's name for it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its width and height, which are known without decoding.
    pub fn size(&self) -> [usize; 2] {
        self.size
    }

    /// The texels, or why there are none. Nothing is cached.
    pub fn decode(&self) -> Result<Cow<'_, Image>, String> {
        self.decode_reduced(0)
    }

    /// The same, or smaller: its sides may be halved up to `halvings` times, as far as they are even.
    pub(crate) fn decode_reduced(&self, halvings: usize) -> Result<Cow<'_, Image>, String> {
        let halvings = halvings.min((self.size[0] | self.size[1]).trailing_zeros() as usize);
        let image = match &self.texels {
            Texels::Decoded(image) => Cow::Borrowed(&**image),
            Texels::Deferred(decode) => Cow::Owned(decode(halvings)?),
        };
        let has_size = |halved: usize| [image.width, image.height] == self.size.map(|side| side >> halved);
        if image.is_whole() && (0..=halvings).any(has_size) {
            Ok(image)
        } else {
            Err("it does not have the size that it states".into())
        }
    }

    /// Whether it has texels, as far as that shows without decoding.
    pub(super) fn is_whole(&self) -> bool {
        match &self.texels {
            Texels::Decoded(image) => image.is_whole(),
            Texels::Deferred(_) => !self.size.contains(&0),
        }
    }
}

impl From<Image> for ImageSource {
    fn from(image: Image) -> Self {
        let name = image.name.clone();
        Self {
            name,
            size: [image.width, image.height],
            is_opaque: false,
            texels: Texels::Decoded(Arc::new(image)),
        }
    }
}

impl fmt::Debug for ImageSource {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("ImageSource").field("name", &self.name).field("size", &self.size).finish()
    }
}

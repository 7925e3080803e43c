//! A model's pictures. Only their headers are read here: the renderer decodes those that show.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use super::context::Context;
use super::error::{Cause, printable};
use super::images::PictureHeader;
use super::progress::Progress;
use super::references::{FileKind, Located};
use super::{images, input};
use crate::scene::{Alpha, Image, ImageSource, Material, Scene, Texture};

/// The picture in a file that the model names. One that is missing or broken gives a warning.
pub(super) fn referred_to(reference: &str, context: &mut Context) -> Result<Option<ImageSource>, Cause> {
    let source = context.find(reference, FileKind::Picture).and_then(|found| match found {
        Located::OnDisk(path) => on_disk(reference, &path),
        Located::InMemory(_, bytes) => in_memory(reference, bytes.into()),
    });
    accept(reference, source, context)
}

/// The same for a picture inside the model, given its bytes or why there are none.
pub(super) fn embedded(
    name: &str,
    bytes: Result<Cow<[u8]>, Cause>,
    context: &mut Context,
) -> Result<Option<ImageSource>, Cause> {
    accept(name, bytes.and_then(|bytes| in_memory(name, bytes.into())), context)
}

fn accept(
    name: &str,
    source: Result<ImageSource, Cause>,
    context: &mut Context,
) -> Result<Option<ImageSource>, Cause> {
    match source {
        Ok(source) => context.count_texels(source.size()).map(|()| Some(source)),
        Err(cause @ Cause::TooLarge { .. }) => Err(cause),
        Err(cause) => {
            context.lose_texture(name, &cause);
            Ok(None)
        }
    }
}

fn in_memory(name: &str, bytes: Arc<[u8]>) -> Result<ImageSource, Cause> {
    Ok(deferred(name, images::measure(name, &bytes)?, move |name, halvings| {
        images::decode_reduced(name, &bytes, halvings)
    }))
}

fn on_disk(name: &str, path: &Path) -> Result<ImageSource, Cause> {
    // The file that was allowed, even if a link or the working folder changes later.
    let path = path.canonicalize()?;
    let read = move |most| input::read_regular(&path, most, &Progress::default());
    let header = images::measure(name, &read(input::HEAD as u64)?)
        .or_else(|_| images::measure(name, &read(u64::MAX)?))?;
    Ok(deferred(name, header, move |name, halvings| images::decode_reduced(name, &read(u64::MAX)?, halvings)))
}

fn deferred(
    name: &str,
    header: PictureHeader,
    decode: impl Fn(&str, usize) -> Result<Image, Cause> + Send + Sync + 'static,
) -> ImageSource {
    let own_name = name.to_owned();
    ImageSource::reducible(name, header.size, move |halvings| decode(&own_name, halvings).map_err(printable))
        .opaque(header.is_opaque)
}

/// Spares the renderer a look at the colour maps that cannot have any alpha.
pub(super) fn settle_alpha(scene: &mut Scene) {
    for material in scene.materials.iter_mut().filter(|material| material.alpha == Alpha::FromTexture) {
        if material.color_map.is_none_or(|map| scene.images[map.image].is_opaque()) {
            material.alpha = Alpha::Opaque;
        }
    }
}

/// Adds a picture to a scene's list.
pub(super) fn add(images: &mut Vec<ImageSource>, image: ImageSource) -> Texture {
    images.push(image);
    Texture::new(images.len() - 1)
}

/// A colour map, or else white, with the alpha of a mask: its own if it has any, or its brightness.
pub(super) fn masked(color: Option<ImageSource>, mask: ImageSource) -> ImageSource {
    let shown = color.as_ref().unwrap_or(&mask);
    ImageSource::deferred(shown.name().to_owned(), shown.size(), move || {
        let mask = mask.decode()?;
        let mut image = match &color {
            Some(color) => color.decode()?.into_owned(),
            None => Image { name: mask.name.clone(), texels: vec![[255; 4]; mask.texels.len()], ..*mask },
        };
        let channel = if mask.texels.iter().any(|texel| texel[3] < 255) { 3 } else { 1 };
        for (y, row) in image.texels.chunks_mut(image.width).enumerate() {
            for (x, texel) in row.iter_mut().enumerate() {
                texel[3] = mask.stretched(x, y, image.width, image.height)[channel];
            }
        }
        Ok(image)
    })
}

/// The map that has roughness in green and metalness in blue, if there is a picture of either.
pub(super) fn metallic_roughness(pictures: [Option<ImageSource>; 2]) -> Option<ImageSource> {
    let first = pictures.iter().flatten().next()?;
    let (name, size @ [width, height]) = (first.name().to_owned(), first.size());
    Some(ImageSource::deferred(name, size, move || {
        let mut texels = vec![[255; 4]; width * height];
        for (picture, channel) in pictures.iter().zip(1..) {
            let Some(picture) = picture.as_ref().map(ImageSource::decode).transpose()? else { continue };
            for (index, texel) in texels.iter_mut().enumerate() {
                // Grey pictures and glTF's joint map both have the value in this same channel.
                texel[channel] = picture.stretched(index % width, index / width, width, height)[channel];
            }
        }
        Ok(Image { name: String::new(), width, height, texels })
    }))
}

/// A material that shows a picture as it is.
pub(super) fn material_of(image: ImageSource, images: &mut Vec<ImageSource>) -> Material {
    Material {
        name: image.name().to_owned(),
        color_map: Some(add(images, image)),
        alpha: Alpha::FromTexture,
        ..Material::white()
    }
}

/// Puts the picture at `path`, which the user named, on every mesh that has texture coordinates.
pub(super) fn paint(scene: &mut Scene, path: &Path, context: &mut Context) -> Result<(), Cause> {
    context.loaded.files.push(path.to_owned());
    let image = on_disk(&path.file_name().unwrap_or_default().to_string_lossy(), path)?;
    let mut mapped = scene.meshes.iter_mut().filter(|mesh| !mesh.uvs[0].is_empty()).peekable();
    if mapped.peek().is_none() {
        context.warn(format!("no texture coordinates, so {} is not used", image.name()));
        return Ok(());
    }
    for mesh in mapped {
        mesh.material = scene.materials.len();
        mesh.colors = Vec::new();
    }
    scene.materials.push(material_of(image, &mut scene.images));
    Ok(())
}

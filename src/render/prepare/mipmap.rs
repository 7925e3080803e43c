//! Textures as chains of ever smaller copies, so that a sample never skips texels.

use std::sync::LazyLock;

use glam::Vec4;
use rayon::prelude::*;

use crate::color;
use crate::scene::{Alpha, Image, Material, Scene, Texture, Wrap};

/// What a texture's bytes mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// Numbers, kept as they are.
    Data,
    /// Colour, kept as the square root of linear light: nearly as fine as sRGB, and one
    /// multiplication decodes it.
    Color,
    /// The same, premultiplied by alpha so that the colour of clear texels cannot bleed.
    ColorAndAlpha,
}

impl Content {
    pub fn of_base_color(alpha: Alpha) -> Self {
        if alpha == Alpha::Opaque { Self::Color } else { Self::ColorAndAlpha }
    }
}

pub fn maps_of(material: &Material) -> [(&Option<Texture>, Content); 6] {
    [
        (&material.color_map, Content::of_base_color(material.alpha)),
        (&material.specular_map, Content::Color),
        (&material.emissive_map, Content::Color),
        (&material.metallic_roughness_map, Content::Data),
        (&material.normal_map, Content::Data),
        (&material.occlusion_map, Content::Data),
    ]
}

/// Enough for a side of 32768.
pub const MAX_LEVELS: usize = 16;

/// All levels of one picture. Each has a border of one wrapped texel, so filtering never wraps.
pub struct Mipmap {
    pub width: usize,
    pub height: usize,
    pub last_level: usize,
    /// Where each level's border begins in `texels`.
    pub starts: [u32; MAX_LEVELS],
    pub texels: Vec<[u8; 4]>,
}

type Use = (Content, [Wrap; 2], u32);

/// For each image, a mipmap of each frame, for each way in which the scene uses it.
pub struct Mipmaps(Vec<Vec<(Use, Vec<Mipmap>)>>);

impl Mipmaps {
    pub fn new(scene: &Scene) -> Self {
        let of_materials = scene.materials.iter().flat_map(maps_of).map(|(map, content)| (*map, content));
        let of_overlays =
            scene.overlays.iter().map(|overlay| (Some(overlay.texture), Content::ColorAndAlpha));
        let mut uses = vec![Vec::new(); scene.images.len()];
        for (texture, content) in of_materials.chain(of_overlays) {
            if let Some(Texture { image, wrap, frames, .. }) = texture
                && !uses[image].contains(&(content, wrap, frames))
            {
                uses[image].push((content, wrap, frames));
            }
        }
        let build = |image: &Image, how @ (content, wrap, frames): Use| {
            let frames = (frames as usize).clamp(1, image.width);
            let width = image.width / frames;
            (how, (0..frames).map(|frame| Mipmap::new(image, frame * width, width, content, wrap)).collect())
        };
        let each_image = uses.into_par_iter().zip(&scene.images);
        Self(
            each_image
                .map(|(uses, source)| {
                    source
                        .decode()
                        .map(|image| uses.into_iter().map(|how| build(&image, how)).collect())
                        .unwrap_or_default()
                })
                .collect(),
        )
    }

    /// The frame of a texture that shows at `seconds`.
    pub fn get(&self, texture: &Texture, content: Content, seconds: f32) -> Option<&Mipmap> {
        let wanted = (content, texture.wrap, texture.frames);
        let (_, frames) = self.0.get(texture.image)?.iter().find(|(how, _)| *how == wanted)?;
        frames.get((seconds * texture.frames_per_second) as usize % frames.len())
    }
}

impl Mipmap {
    /// Of the columns from `left` to `left + width`.
    fn new(image: &Image, left: usize, width: usize, content: Content, wrap: [Wrap; 2]) -> Self {
        let height = image.height;
        let last_level = (width.max(height).ilog2() as usize).min(MAX_LEVELS - 1);
        let size = |level: usize| ((width >> level).max(1), (height >> level).max(1));
        let bordered = |level| (size(level).0 + 2) * (size(level).1 + 2);
        let mut texels = vec![[0; 4]; (0..=last_level).map(bordered).sum()];
        let mut starts = [0; MAX_LEVELS];

        for level in 0..=last_level {
            let start = (0..level).map(bordered).sum();
            starts[level] = start as u32;
            let (finer, this) = texels[..start + bordered(level)].split_at_mut(start);
            fill_bordered(this, size(level), wrap, |y, row| match level.checked_sub(1) {
                None => convert(&image.texels[y * image.width + left..][..width], row, content),
                Some(above) => shrink(&finer[starts[above] as usize..], size(above), y, row, content),
            });
        }
        Self { width, height, last_level, starts, texels }
    }
}

fn fill_bordered(
    texels: &mut [[u8; 4]],
    (width, height): (usize, usize),
    wrap: [Wrap; 2],
    fill_row: impl Fn(usize, &mut [[u8; 4]]) + Sync,
) {
    let stride = width + 2;
    let beyond = |wrap, size| if wrap == Wrap::Repeat { (size, 1) } else { (1, size) };
    let ((left, right), (top, bottom)) = (beyond(wrap[0], width), beyond(wrap[1], height));
    texels[stride..].par_chunks_mut(stride).take(height).enumerate().with_min_len(64).for_each(|(y, row)| {
        fill_row(y, &mut row[1..=width]);
        (row[0], row[width + 1]) = (row[left], row[right]);
    });
    texels.copy_within(top * stride..(top + 1) * stride, 0);
    texels.copy_within(bottom * stride..(bottom + 1) * stride, (height + 1) * stride);
}

fn convert(source: &[[u8; 4]], row: &mut [[u8; 4]], content: Content) {
    static ROOT_OF_LINEAR: LazyLock<[u8; 256]> = LazyLock::new(|| {
        std::array::from_fn(|byte| color::to_byte(color::to_linear(byte as f32 / 255.0).sqrt()))
    });
    if content == Content::Data {
        return row.copy_from_slice(source);
    }
    let root = &*ROOT_OF_LINEAR;
    for (texel, &[red, green, blue, alpha]) in row.iter_mut().zip(source) {
        *texel = [root[usize::from(red)], root[usize::from(green)], root[usize::from(blue)], 255];
        if content == Content::ColorAndAlpha && alpha < 255 {
            let root_of_alpha = (f32::from(alpha) / 255.0).sqrt();
            *texel = texel.map(|byte| (f32::from(byte) * root_of_alpha + 0.5) as u8);
            texel[3] = alpha;
        }
    }
}

/// Averages row `y` of a level from the bordered level above it, in linear light.
fn shrink(
    finer: &[[u8; 4]],
    (width, height): (usize, usize),
    y: usize,
    row: &mut [[u8; 4]],
    content: Content,
) {
    let is_root = if content == Content::Data {
        glam::BVec4A::FALSE
    } else {
        glam::BVec4A::new(true, true, true, false)
    };
    let linear = |texel: [u8; 4]| {
        let stored = Vec4::from(texel.map(f32::from));
        Vec4::select(is_root, stored * stored, stored)
    };
    // An odd size does not halve evenly: the steps are spread out, so the picture does not drift.
    let first = |at: usize, coarse: usize, fine: usize| {
        1 + if fine == 2 * coarse { 2 * at } else { (2 * at * fine + coarse) / (2 * coarse) }
    };
    let top = first(y, (height / 2).max(1), height).min(height);
    let (upper, lower) = (&finer[top * (width + 2)..], &finer[(top + 1) * (width + 2)..]);
    let count = row.len();
    for (x, texel) in row.iter_mut().enumerate() {
        let x = first(x, count, width).min(width);
        let mean = (linear(upper[x]) + linear(upper[x + 1]) + linear(lower[x]) + linear(lower[x + 1])) / 4.0;
        *texel = (Vec4::select(is_root, mean.sqrt(), mean) + 0.5).to_array().map(|value| value as u8);
    }
}

//! Which mip levels are in memory.
//!
//! Nothing is decoded until it shows. A frame notes the finest level that it wanted of each texture;
//! if one was missing, it is decoded and the frame is drawn again. So memory follows the screen and
//! not the file, and the picture is the one that every level would give. This is the feedback of
//! virtual texturing (Barrett, "Sparse Virtual Textures", 2008), by whole levels.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::mipmap::{Content, MAX_LEVELS, Mipmap, chain_len, last_level};
use crate::parallel;
use crate::scene::{Alpha, Image, Material, Scene, Texture, Wrap};

/// The most texels that stay in memory, 1.5 GiB. Past it, all that shows loses a level.
const MOST_TEXELS: usize = 384 << 20;
/// Up to so many, a texture that needs more detail gets all of it, which saves decoding it again.
const SPARE_TEXELS: usize = 48 << 20;
/// About the most texels that are being decoded at once.
const DECODING_TEXELS: usize = 32 << 20;
/// A picture this small is always kept whole.
const SMALL_TEXELS: usize = 256 * 256;
const NOT_WANTED: u8 = u8::MAX;

/// One of a material's maps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Map {
    Color,
    Specular,
    Emissive,
    Reflectance,
    Sheen,
    MetallicRoughness,
    Normal,
    Occlusion,
    Transmission,
    Clearcoat,
}

impl Map {
    pub const ALL: [Self; 10] = {
        use Map::*;
        [
            Color,
            Specular,
            Emissive,
            Reflectance,
            Sheen,
            MetallicRoughness,
            Normal,
            Occlusion,
            Transmission,
            Clearcoat,
        ]
    };

    #[inline]
    pub fn of(self, material: &Material) -> Option<(&Texture, Meaning)> {
        let (texture, meaning) = match self {
            Self::Color => (&material.color_map, base_color_meaning(material.alpha)),
            Self::Specular => (&material.specular_map, Some(Content::Color)),
            Self::Emissive => (&material.emissive_map, Some(Content::Color)),
            Self::Reflectance => (&material.reflectance_map, Some(Content::Color)),
            Self::Sheen => (&material.sheen_map, Some(Content::Color)),
            Self::MetallicRoughness => (&material.metallic_roughness_map, Some(Content::Data)),
            Self::Normal => (&material.normal_map, Some(Content::Data)),
            Self::Occlusion => (&material.occlusion_map, Some(Content::Data)),
            Self::Transmission => (&material.transmission_map, Some(Content::Data)),
            Self::Clearcoat => (&material.clearcoat_map, Some(Content::Data)),
        };
        Some((texture.as_ref()?, meaning))
    }
}

/// What a texture's bytes mean; `None` if that depends on the alpha that it turns out to have.
pub type Meaning = Option<Content>;

fn base_color_meaning(alpha: Alpha) -> Meaning {
    match alpha {
        Alpha::Opaque => Some(Content::Color),
        Alpha::Cutout(_) | Alpha::Blend => Some(Content::ColorAndAlpha),
        Alpha::FromTexture => None,
    }
}

/// One way in which the scene uses an image.
#[derive(Clone, Copy, PartialEq)]
struct Use {
    image: usize,
    meaning: Meaning,
    wrap: [Wrap; 2],
    frames: u32,
}

impl Use {
    fn new(texture: &Texture, meaning: Meaning) -> Self {
        Self { image: texture.image, meaning, wrap: texture.wrap, frames: texture.frames }
    }

    /// The number of frames, and the size of one.
    fn layout(&self, scene: &Scene) -> (usize, [usize; 2]) {
        let [width, height] = scene.images[self.image].size();
        let frames = (self.frames as usize).clamp(1, width);
        (frames, [width / frames, height])
    }

    fn texels(&self, scene: &Scene, first_level: usize) -> usize {
        let (frames, size) = self.layout(scene);
        frames * chain_len(size, first_level)
    }

    /// How often a decoder may halve the picture. It averages bytes as they are stored, which suits
    /// data, but darkens fine patterns of colour.
    fn halvings(&self, first_level: usize) -> usize {
        if self.meaning == Some(Content::Data) && self.frames <= 1 { first_level } else { 0 }
    }

    fn build(&self, scene: &Scene, image: &Image, first_level: usize) -> Resident {
        let alpha = if self.meaning.is_none() { image.alpha() } else { Alpha::Opaque };
        let content = self.meaning.or(base_color_meaning(alpha)).unwrap_or(Content::Color);
        let (frames, size) = self.layout(scene);
        let width = image.width / frames;
        let frame = |frame| {
            Mipmap::new((image, frame * width..(frame + 1) * width), size, first_level, content, self.wrap)
        };
        Resident { frames: (0..frames).map(frame).collect(), alpha, is_decoded: true }
    }
}

/// What is in memory for one [`Use`]: a blank until it is decoded, and no frames if that failed.
struct Resident {
    frames: Vec<Mipmap>,
    alpha: Alpha,
    is_decoded: bool,
}

impl Resident {
    /// The finest level that it has.
    fn first_level(&self) -> usize {
        if self.is_decoded { self.frames.first().map_or(0, |frame| frame.first_level) } else { MAX_LEVELS }
    }
}

/// A model's textures. Frames on any thread may read them and add to them.
pub struct Textures {
    /// In the order of the images.
    uses: Vec<Use>,
    resident: Mutex<Arc<[Arc<Resident>]>>,
    failures: Mutex<Vec<String>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Textures {
    pub fn new(scene: &Scene) -> Self {
        let maps = scene.materials.iter().flat_map(|material| Map::ALL.map(|map| map.of(material))).flatten();
        let overlays = scene.overlays.iter().map(|overlay| (&overlay.texture, Some(Content::ColorAndAlpha)));
        let mut by_image = vec![Vec::new(); scene.images.len()];
        for (texture, meaning) in maps.chain(overlays) {
            let (known, new) = (&mut by_image[texture.image], Use::new(texture, meaning));
            if !known.contains(&new) {
                known.push(new);
            }
        }
        let uses = by_image.concat();
        let blank = |each: &Use| {
            let frame =
                Mipmap::blank(each.layout(scene).1, MAX_LEVELS, each.meaning.unwrap_or(Content::Color));
            Arc::new(Resident { frames: vec![frame], alpha: Alpha::Opaque, is_decoded: false })
        };
        Self { resident: Mutex::new(uses.iter().map(blank).collect()), uses, failures: Mutex::default() }
    }

    /// Why pictures could not be decoded, so far.
    pub fn failures(&self) -> Vec<String> {
        lock(&self.failures).clone()
    }

    /// What one frame reads. `wanted` is the renderer's own, to be used again.
    pub fn for_frame<'a>(&'a self, wanted: &'a mut Vec<AtomicU8>, seconds: f32) -> FrameTextures<'a> {
        wanted.clear();
        wanted.resize_with(self.uses.len(), || AtomicU8::new(NOT_WANTED));
        FrameTextures { uses: &self.uses, resident: lock(&self.resident).clone(), wanted, seconds }
    }

    /// Decodes what a frame wanted and did not have. Returns whether it would now look different.
    pub fn supply(&self, scene: &Scene, frame: &FrameTextures) -> bool {
        let wanted = |number: usize| usize::from(frame.wanted[number].load(Relaxed));
        let lacks = |number: usize| wanted(number) < frame.resident[number].first_level();
        if !(0..self.uses.len()).any(lacks) {
            return false;
        }
        let held: Vec<_> = frame.resident.iter().map(|resident| resident.first_level()).collect();
        let total = |levels: &[usize]| -> usize {
            self.uses.iter().zip(levels).map(|(each, &level)| each.texels(scene, level)).sum()
        };
        let levels_with =
            |level_of: &dyn Fn(usize) -> usize| (0..held.len()).map(level_of).collect::<Vec<_>>();

        // A texture that is wanted a second time is coming closer.
        let generous = levels_with(&|number| match lacks(number) {
            false => held[number],
            true if frame.resident[number].is_decoded
                || self.uses[number].texels(scene, 0) < 2 * SMALL_TEXELS =>
            {
                0
            }
            true => wanted(number),
        });
        let exact = levels_with(&|number| held[number].min(wanted(number)));
        let mut levels = if total(&generous) <= SPARE_TEXELS { generous } else { exact };
        for lost in 0..MAX_LEVELS {
            if total(&levels) <= MOST_TEXELS {
                break;
            }
            levels = levels_with(&|number| match wanted(number) + lost {
                _ if !frame.resident[number].is_decoded && !lacks(number) => MAX_LEVELS,
                level => level.min(last_level(self.uses[number].layout(scene).1)),
            });
        }
        self.load(scene, &frame.resident, &levels)
    }

    /// Gives all their detail to the textures that have shown, if there is room to spare.
    pub fn complete(&self, scene: &Scene) {
        let resident = lock(&self.resident).clone();
        let levels: Vec<_> =
            resident.iter().map(|each| if each.is_decoded { 0 } else { MAX_LEVELS }).collect();
        let texels = self.uses.iter().zip(&levels).map(|(each, &level)| each.texels(scene, level));
        if texels.sum::<usize>() <= SPARE_TEXELS {
            self.load(scene, &resident, &levels);
        }
    }

    /// Brings each use to its first level in `levels`. Returns whether any has gained detail.
    fn load(&self, scene: &Scene, resident: &[Arc<Resident>], levels: &[usize]) -> bool {
        let trimmed = (0..levels.len()).filter(|&number| levels[number] > resident[number].first_level());
        self.publish(trimmed.map(|number| {
            let frames = resident[number].frames.iter().map(|frame| frame.trimmed(levels[number])).collect();
            (number, Resident { frames, ..*resident[number] })
        }));

        let missing: Vec<_> =
            (0..levels.len()).filter(|&number| levels[number] < resident[number].first_level()).collect();
        let by_image: Vec<_> = missing.chunk_by(|&a, &b| self.uses[a].image == self.uses[b].image).collect();
        let largest = missing.iter().map(|&number| self.uses[number].texels(scene, 0)).max().unwrap_or(1);
        let at_once = (DECODING_TEXELS / largest).max(2);
        for images in by_image.chunks(at_once) {
            let decoded = parallel::collect(images.iter(), |numbers| self.decode(scene, numbers, levels));
            self.publish(decoded.into_iter().flatten());
        }
        !missing.is_empty()
    }

    /// Decodes one image for some of its uses.
    fn decode(&self, scene: &Scene, numbers: &[usize], levels: &[usize]) -> Vec<(usize, Resident)> {
        let source = &scene.images[self.uses[numbers[0]].image];
        let halvings = numbers.iter().map(|&number| self.uses[number].halvings(levels[number])).min();
        let image = source.decode_reduced(halvings.unwrap_or(0)).map_err(|cause| {
            let (mut failures, line) = (lock(&self.failures), format!("texture {}: {cause}", source.name()));
            if !failures.contains(&line) {
                failures.push(line);
            }
        });
        let build = |number: usize| match &image {
            Ok(image) => self.uses[number].build(scene, image, levels[number]),
            Err(()) => Resident { frames: Vec::new(), alpha: Alpha::Opaque, is_decoded: true },
        };
        numbers.iter().map(|&number| (number, build(number))).collect()
    }

    /// Frames that are under way keep the list that they began with.
    fn publish(&self, changes: impl Iterator<Item = (usize, Resident)>) {
        let mut resident = lock(&self.resident);
        let list = Arc::make_mut(&mut resident);
        changes.for_each(|(number, new)| list[number] = Arc::new(new));
    }
}

/// The textures as one frame sees them.
pub struct FrameTextures<'a> {
    uses: &'a [Use],
    resident: Arc<[Arc<Resident>]>,
    wanted: &'a [AtomicU8],
    seconds: f32,
}

/// A mipmap, and where to note the finest level that was wanted of it.
#[derive(Clone, Copy)]
pub struct BoundTexture<'a> {
    pub mipmap: &'a Mipmap,
    wanted: &'a AtomicU8,
}

impl BoundTexture<'_> {
    pub fn request(&self, level: u8) {
        // Reading first keeps threads from contending for the cache line.
        if level < self.wanted.load(Relaxed) {
            self.wanted.fetch_min(level, Relaxed);
        }
    }
}

impl FrameTextures<'_> {
    fn find(&self, texture: &Texture, meaning: Meaning) -> Option<usize> {
        let (first, wanted) =
            (self.uses.partition_point(|each| each.image < texture.image), Use::new(texture, meaning));
        let mut of_image = self.uses[first..].iter().take_while(|each| each.image == texture.image);
        Some(first + of_image.position(|each| *each == wanted)?)
    }

    /// The frame of a texture that shows now, unless it could not be decoded.
    pub fn bind(&self, texture: &Texture, meaning: Meaning) -> Option<BoundTexture<'_>> {
        let number = self.find(texture, meaning)?;
        let frames = &self.resident[number].frames;
        let frame = ((self.seconds * texture.frames_per_second) as usize).checked_rem(frames.len())?;
        Some(BoundTexture { mipmap: &frames[frame], wanted: &self.wanted[number] })
    }

    /// What a material's alpha means, as far as its colour map has told.
    pub fn alpha(&self, material: &Material) -> Alpha {
        if material.alpha != Alpha::FromTexture {
            return material.alpha;
        }
        let number = material.color_map.as_ref().and_then(|texture| self.find(texture, None));
        match number.map_or(Alpha::Opaque, |number| self.resident[number].alpha) {
            _ if material.color.w < 1.0 => Alpha::Blend,
            alpha => alpha,
        }
    }
}

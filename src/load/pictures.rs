//! The pictures of formats with classic materials, and the maps that are made of them.

use std::hash::Hash;

use hashbrown::HashMap;

use super::context::Context;
use super::error::Cause;
use super::{bump, textures};
use crate::scene::ImageSource;

/// What is made of pictures, which are known by keys of type `K`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum MapSource<K> {
    Plain(K),
    /// The first picture, or else white, with its alpha from the second.
    Masked(Option<K>, K),
    /// Normals, from heights or normals.
    Bump(K),
    /// One map from those of roughness and of metalness.
    Surface([Option<K>; 2]),
}

/// Makes each map once, however many materials use it.
pub(super) struct Pictures<K> {
    sources: HashMap<K, Option<ImageSource>>,
    made: HashMap<MapSource<K>, usize>,
    /// What the scene's textures refer to.
    pub images: Vec<ImageSource>,
}

impl<K: Copy + Eq + Hash> Pictures<K> {
    pub fn new() -> Self {
        Self { sources: HashMap::new(), made: HashMap::new(), images: Vec::new() }
    }

    /// Opens a picture, unless that has been tried before.
    pub fn open(
        &mut self,
        key: K,
        open: impl FnOnce() -> Result<Option<ImageSource>, Cause>,
    ) -> Result<(), Cause> {
        if !self.sources.contains_key(&key) {
            self.sources.insert(key, open()?);
        }
        Ok(())
    }

    /// The number of an image, if the pictures that it needs could be opened.
    pub fn make(&mut self, map: MapSource<K>) -> Option<usize> {
        if let Some(&number) = self.made.get(&map) {
            return Some(number);
        }
        let source = |key: K| self.sources.get(&key)?.clone();
        self.images.push(match map {
            MapSource::Plain(key) => source(key)?,
            MapSource::Masked(None, mask) => textures::masked(None, source(mask)?),
            MapSource::Masked(Some(color), mask) => textures::masked(Some(source(color)?), source(mask)?),
            MapSource::Surface(keys) => textures::metallic_roughness(keys.map(|key| source(key?)))?,
            MapSource::Bump(key) => bump::normal_map(source(key)?),
        });
        self.made.insert(map, self.images.len() - 1);
        Some(self.images.len() - 1)
    }

    /// The image for a colour map and an opacity mask, and whether it has the colours.
    pub fn make_color(&mut self, color: Option<K>, mask: Option<K>) -> Option<(usize, bool)> {
        // Some exporters name the colour picture as the mask to say that its alpha counts.
        let mask = mask.filter(|&mask| color != Some(mask));
        let masked =
            color.zip(mask).and_then(|(color, mask)| self.make(MapSource::Masked(Some(color), mask)));
        let colored = masked.or_else(|| self.make(MapSource::Plain(color?)));
        colored
            .map(|image| (image, true))
            .or_else(|| Some((self.make(MapSource::Masked(None, mask?))?, false)))
    }

    /// Gives the images, within the limits.
    pub fn finish(self, context: &mut Context) -> Result<Vec<ImageSource>, Cause> {
        // One picture can be combined with any number of others.
        for (_, &number) in self
            .made
            .iter()
            .filter(|(map, _)| matches!(map, MapSource::Masked(Some(_), _) | MapSource::Surface(_)))
        {
            context.count_texels(self.images[number].size())?;
        }
        Ok(self.images)
    }
}

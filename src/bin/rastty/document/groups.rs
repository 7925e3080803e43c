//! What the user can hide or see through: a model's objects, or the files that are shown together.

use std::collections::HashSet;
use std::ops::Range;

use rastty::analysis::Part;
use rastty::scene::Scene;
use rastty::{Model, Tint, object_color};

use super::names::find_all;

/// How much of what is behind it a see-through part covers.
const SEE_THROUGH: f32 = 0.3;

/// Runs of a scene's objects, each with a name.
#[derive(Clone, Copy)]
pub struct Groups<'a> {
    pub scene: &'a Scene,
    /// The files, if there are several.
    pub parts: &'a [Part],
}

impl<'a> Groups<'a> {
    pub fn count(self) -> usize {
        if self.parts.is_empty() { self.scene.objects.len() } else { self.parts.len() }
    }

    pub fn name(self, group: usize) -> &'a str {
        self.parts.get(group).map_or_else(|| &self.scene.objects[group], |part| &part.name)
    }

    pub fn names(self) -> Vec<&'a str> {
        (0..self.count()).map(|group| self.name(group)).collect()
    }

    pub fn objects(self, group: usize) -> Range<usize> {
        self.parts.get(group).map_or(group..group + 1, |part| part.objects.clone())
    }

    /// For each group, whether one of `wanted` names it.
    pub fn named(self, wanted: &[String]) -> Result<Vec<bool>, String> {
        let mut chosen = vec![false; self.count()];
        for name in wanted {
            find_all("object", &self.names(), name)?.into_iter().for_each(|group| chosen[group] = true);
        }
        Ok(chosen)
    }

    /// The choices of an earlier version, for the groups that still have their names.
    pub fn carry(self, earlier: Groups, chosen: &[bool]) -> Vec<bool> {
        let [old, new] = [earlier.names(), self.names()];
        if old == new {
            return chosen.to_vec();
        }
        let names: HashSet<_> =
            old.into_iter().zip(chosen).filter(|(_, chosen)| **chosen).map(|(name, _)| name).collect();
        new.into_iter().map(|name| names.contains(name)).collect()
    }
}

/// For each group, how it is drawn.
#[derive(Clone, Default)]
pub struct Visibility {
    pub hidden: Vec<bool>,
    pub translucent: Vec<bool>,
}

impl Visibility {
    /// Sets a model's objects to match. With `colors`, each group has its own.
    pub fn apply(&self, model: &mut Model, objects_of: impl Fn(usize) -> Range<usize>, colors: bool) {
        for (group, (&hidden, &translucent)) in self.hidden.iter().zip(&self.translucent).enumerate() {
            let tint = Tint {
                color: colors.then(|| object_color(group)),
                opacity: if translucent { SEE_THROUGH } else { 1.0 },
            };
            model.hidden[objects_of(group)].fill(hidden);
            model.tints[objects_of(group)].fill(tint);
        }
    }
}

//! Carrying the user's choices from one document to the next.

use super::contents::Document;
use super::groups::Visibility;

impl Document {
    /// Takes over the choices that the user has made in an earlier version.
    pub fn resume(&mut self, earlier: &Self) {
        let carry = |chosen: &[bool]| self.groups().carry(earlier.groups(), chosen);
        self.visibility = Visibility {
            hidden: carry(&earlier.visibility.hidden),
            translucent: carry(&earlier.visibility.translucent),
        };
        self.playback.resume(&earlier.playback, self.model.scene());
        if let (Some(new), Some(old)) = (&mut self.comparison, &earlier.comparison) {
            new.shown = old.shown;
        }
        let old = earlier.model.scene();
        self.model.variant =
            earlier.model.variant.filter(|&variant| variant < self.model.scene().variants.len());
        for (index, joint) in old.joints.iter().enumerate() {
            if let Some(same) = self.model.scene().joints.iter().position(|new| new.name == joint.name) {
                self.set_joint(same, earlier.model.pose().joint_value(old, index));
            }
        }
    }

    /// Takes over what the user has switched on for another model, as far as this one has it.
    pub fn keep_look(&mut self, other: &Self) {
        let scene = self.model.scene();
        self.shows_thickness = other.shows_thickness;
        if other.color_by.as_ref().is_some_and(|by| {
            scene.field_names().contains(&&*by.name) && Some(&*by.name) != other.model.scene().default_field()
        }) {
            self.color_by.clone_from(&other.color_by);
        }
        self.uses_own_lights |= other.uses_own_lights && !scene.lights.is_empty();
        self.relight();
    }
}

//! The bones of skins, and the frames of a robot's links.

use rastty::scene::Scene;
use rastty::{Mark, Model};

use super::guides::AXES;
use crate::ui::projector::Projector;

const BONE_COLOR: [u8; 3] = [255, 220, 90];
/// The length of a frame's axes, as a share of the model's largest side.
const FRAME_SIZE: f32 = 0.06;

/// The lines for one scene.
#[derive(Clone)]
pub struct Skeleton {
    bones: Vec<[usize; 2]>,
    /// The nodes whose axes are drawn.
    frames: Vec<usize>,
}

impl Skeleton {
    /// `None` if the scene has neither skins nor joints.
    pub fn of(scene: &Scene) -> Option<Self> {
        let links = scene.hierarchy.iter().map(|named| named.node).filter(|_| !scene.joints.is_empty());
        let skeleton = Self { bones: scene.bones(), frames: links.collect() };
        (skeleton.bones.len() + skeleton.frames.len() > 0).then_some(skeleton)
    }

    pub fn mark(&self, model: &Model, projector: &Projector, marks: &mut Vec<Mark>) {
        let nodes = &model.pose().nodes;
        let origin = |node: usize| nodes[node].w_axis.truncate();
        for bone in &self.bones {
            marks.push(projector.line(bone.map(origin), BONE_COLOR));
            marks.push(Mark {
                width: 2.0 * projector.line_width,
                ..projector.line([origin(bone[1]); 2], BONE_COLOR)
            });
        }
        let length = FRAME_SIZE * model.bounds().size().max_element();
        for &node in &self.frames {
            for (axis, (_, color)) in AXES.into_iter().enumerate() {
                let direction = nodes[node].col(axis).truncate().normalize_or_zero();
                marks.push(projector.line([origin(node), origin(node) + direction * length], color));
            }
        }
    }
}

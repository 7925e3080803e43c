//! The model that each step is shown on.

use glam::Vec3;
use rastty::scene::{Material, Mesh, Scene};
use rastty::{Model, Outline};

use super::steps::Step;

/// A model, and where its vertices reach.
pub struct Example {
    pub model: Model,
    pub outline: Outline,
}

impl Example {
    fn new(scene: Scene) -> Self {
        let model = Model::new(scene);
        model.optimize();
        Self { outline: Outline::of(&model), model }
    }
}

pub struct Examples {
    usual: Example,
    /// Others, for the steps that need a few large triangles.
    special: Vec<(&'static [Step], Example)>,
}

impl Examples {
    /// One model for every step.
    pub fn of(scene: Scene) -> Self {
        Self { usual: Example::new(scene), special: Vec::new() }
    }

    pub fn built_in() -> Self {
        let named = |name| Example::new(rastty::builtin(name).expect("it is one of the names").scene);
        let positions =
            [(-1.0, 1.0), (1.0, 1.0), (1.0, -1.0), (-1.0, -1.0)].map(|(x, z)| Vec3::new(x, 0.0, z)).into();
        let mut floor = Scene::default();
        floor.add(
            "floor",
            Mesh { positions, triangles: vec![[0, 1, 2], [0, 2, 3]], ..Mesh::default() },
            Material::white(),
        );
        let special = vec![
            (&[Step::Triangles, Step::Depth][..], named("boxes")),
            (&[Step::Interpolation], Example::new(floor)),
        ];
        Self { usual: named("torus"), special }
    }

    pub fn for_step(&self, step: Step) -> &Example {
        self.special
            .iter()
            .find(|(steps, _)| steps.contains(&step))
            .map_or(&self.usual, |(_, example)| example)
    }
}

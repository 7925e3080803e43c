//! The pictures of each step, and its counts.

use std::sync::Arc;

use glam::{IVec2, Vec2, Vec3};
use rastty::scene::{Environment, Rig};
use rastty::stages::look_at;
use rastty::{Camera, Cull, Framebuffer, Mark, Model, Settings, Shader, Shading, View};

use super::inspect::Picked;
use super::magnify::Magnifier;
use super::shaders::{BLUE, ByTriangle, CheckerPattern, Diffuse, GREY, HighlightAlone, RED, YELLOW};
use super::steps::Step;
use super::triangles::{Classification, Framing};

const MOST_VERTICES: usize = 3000;
const AMBER: [u8; 3] = [255, 196, 96];

/// One of the pictures that stand side by side.
pub struct StepPanel {
    pub label: &'static str,
    pub model: Model,
    pub camera: Camera,
    pub settings: Settings,
}

/// How many panels a step has, and which of them shows what the lesson's camera sees.
pub fn layout(step: Step) -> (usize, usize) {
    match step {
        Step::Vertices | Step::Triangles => (1, 0),
        Step::Frustum | Step::Culling | Step::Clipping => (2, 1),
        Step::Coverage | Step::Interpolation | Step::Cells => (2, 0),
        Step::Depth => (3, 1),
        Step::Light => (4, 3),
    }
}

/// What a step's panels are made from.
pub struct PanelSource<'a> {
    pub model: &'a Model,
    pub projection: Framing,
    /// The camera's picture, at one sample a pixel.
    pub picture: &'a Framebuffer,
    pub picked: &'a Picked,
}

pub fn plain() -> Settings {
    Settings { shading: Shading::Smooth, occlusion: false, cull: Cull::Off, ..Settings::default() }
}

fn shaded_by(shader: impl Shader + 'static) -> Settings {
    Settings { shader: Some(Arc::new(shader)), ..plain() }
}

impl PanelSource<'_> {
    /// The panels, and a line of this frame's counts.
    pub fn panels(&self, step: Step) -> (Vec<StepPanel>, String) {
        let pixels = self.projection.pixels;
        match step {
            Step::Vertices => self.vertices(),
            Step::Triangles => {
                let settings = Settings { view: View::Wireframe, see_through: true, ..plain() };
                (
                    vec![self.panel("", settings)],
                    format!("{} triangles", self.projection.classify(self.model).concat().len()),
                )
            }
            Step::Frustum => self.by_class(
                |class| if class.is_outside { GREY } else { BLUE },
                [("in view", BLUE), ("outside", GREY)],
            ),
            Step::Culling => self.by_class(
                |class| if class.faces_away { RED } else { BLUE },
                [("face the eye", BLUE), ("face away", RED)],
            ),
            Step::Clipping => self.by_class(
                |class| {
                    if class.is_outside {
                        GREY
                    } else if class.crosses_border {
                        YELLOW
                    } else {
                        BLUE
                    }
                },
                [("inside", BLUE), ("crossing", YELLOW), ("outside", GREY)],
            ),
            Step::Coverage => self.coverage(),
            Step::Depth => {
                let panels = vec![
                    self.panel("depth buffer", Settings { view: View::Depth, ..plain() }),
                    self.panel("with it", plain()),
                    self.panel("painter's algorithm", Settings { painter: true, ..plain() }),
                ];
                (panels, format!("the painter gets {} pixels wrong", self.painters_errors()))
            }
            Step::Interpolation => {
                let world_to_view = look_at(&self.projection.camera);
                let checker = |is_corrected| {
                    shaded_by(CheckerPattern { model: self.model.clone(), world_to_view, is_corrected })
                };
                let panels = vec![
                    self.panel("divided by w", checker(true)),
                    self.panel("even on the screen", checker(false)),
                ];
                let w = self.picked.triangle.map(|triangle| triangle.w);
                (
                    panels,
                    w.map_or(String::new(), |[a, b, c]| format!("this triangle's w: {a:.2} {b:.2} {c:.2}")),
                )
            }
            Step::Light => {
                let lit = |label, rig: Rig, settings| {
                    let mut panel = self.panel(label, settings);
                    panel.model.rig = rig;
                    panel
                };
                let key_alone = Rig { environment: Environment::Studio(0.0), ..Rig::default() };
                let panels = vec![
                    lit("ambient", Rig { lights: Vec::new(), ..Rig::default() }, plain()),
                    lit("+ diffuse: n·l", Rig::default(), shaded_by(Diffuse)),
                    lit("+ highlight: n·h", key_alone, shaded_by(HighlightAlone)),
                    lit("= all", Rig::default(), plain()),
                ];
                (
                    panels,
                    format!("{} pixels shaded, once each", self.surfaces(self.picture).flatten().count()),
                )
            }
            Step::Cells => {
                let magnifier = Magnifier::new(
                    Vec2::new(self.picked.pixel.x as f32, (self.picked.pixel.y / 2 * 2) as f32 + 0.5),
                    6,
                    self.projection.aspect,
                );
                let color_of = |pixel: IVec2| {
                    let pixel = pixel.max(IVec2::ZERO).as_uvec2().min(pixels - 1);
                    let [red, green, blue, _] = self.picture.pixel(pixel.x as usize, pixel.y as usize);
                    [red, green, blue]
                };
                let corner =
                    Vec2::new(self.picked.pixel.x as f32, (self.picked.pixel.y / 2 * 2) as f32) - 0.5;
                let cell = [Vec2::ZERO, Vec2::X, Vec2::new(1.0, 2.0), Vec2::Y * 2.0]
                    .map(|offset| corner + offset * 0.99);
                let marks =
                    (0..4).map(|side| magnifier.line([cell[side], cell[(side + 1) % 4]], [255; 3])).collect();
                let panels = vec![
                    self.panel("pixels", Settings { aa: 1, ..plain() }),
                    magnified("one cell, magnified", magnifier.model(color_of), marks),
                ];
                (panels, String::new())
            }
        }
    }

    fn panel(&self, label: &'static str, settings: Settings) -> StepPanel {
        StepPanel { label, model: self.model.clone(), camera: self.projection.camera, settings }
    }

    /// The triangle that each pixel of a picture shows.
    fn surfaces<'p>(
        &self,
        picture: &'p Framebuffer,
    ) -> impl Iterator<Item = Option<(usize, usize)>> + use<'p> {
        let at = |place: usize| picture.surface(place % picture.width(), place / picture.width());
        (0..picture.pixels().len())
            .map(move |place| at(place).map(|surface| (surface.instance, surface.primitive)))
    }

    fn painters_errors(&self) -> usize {
        let mut painted = self.picture.clone();
        let settings = Settings { painter: true, aa: 1, ..plain() };
        rastty::Renderer::new().render(self.model, &self.projection.camera, &settings, &mut painted);
        self.surfaces(self.picture)
            .zip(self.surfaces(&painted))
            .filter(|(right, painted)| right != painted)
            .count()
    }

    fn vertices(&self) -> (Vec<StepPanel>, String) {
        let (scene, pose) = (self.model.scene(), self.model.pose());
        let placed = |instance: usize| {
            pose.positions(scene, instance)
                .iter()
                .map(move |&at| pose.transforms[instance].transform_point3(at))
        };
        let count: usize =
            (0..scene.instances.len()).map(|instance| pose.positions(scene, instance).len()).sum();
        let (camera, to_world) = (self.projection.camera, self.model.to_world());
        let dot = |at: Vec3| {
            let nearness = to_world.transform_point3(at).dot(camera.axes()[2]).clamp(-1.0, 1.0);
            Mark {
                ends: [at; 2],
                color: AMBER.map(|channel| (f32::from(channel) * (0.7 + 0.3 * nearness)) as u8),
                width: 1.0,
                on_top: true,
            }
        };
        let step = count.div_ceil(MOST_VERTICES).max(1);
        let marks = (0..scene.instances.len()).flat_map(placed).step_by(step).map(dot).collect();
        let mut panel = self.panel("", Settings { marks, ..plain() });
        panel.model.hidden.fill(true);
        (
            vec![panel],
            if step == 1 {
                format!("{count} vertices")
            } else {
                format!("{count} vertices, 1 in {step} shown")
            },
        )
    }

    /// The camera and the model from outside, and what the camera sees, coloured by what becomes of
    /// each triangle. `kinds` names the colours that are counted.
    fn by_class<const N: usize>(
        &self,
        color_of: fn(Classification) -> Vec3,
        kinds: [(&str, Vec3); N],
    ) -> (Vec<StepPanel>, String) {
        let classes = self.projection.classify(self.model);
        let count = |color: Vec3| classes.iter().flatten().filter(|&&class| color_of(class) == color).count();
        let counts = kinds.map(|(name, color)| format!("{} {name}", count(color))).join(", ");
        let look = shaded_by(ByTriangle(move |instance: usize, triangle: usize| {
            classes[instance].get(triangle).map_or(GREY, |&class| color_of(class))
        }));

        let Framing { camera, aspect, .. } = self.projection;
        let [right, up, back] = camera.axes();
        let distance = camera.eye.distance(camera.target);
        let far = distance + 0.7;
        let half_height = camera.half_height() * far / distance;
        let corner =
            |(x, y): (f32, f32)| camera.eye - back * far + (right * x * aspect + up * y) * half_height;
        let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(corner);
        let to_scene = self.model.to_world().inverse();
        let line = |ends: [Vec3; 2]| Mark {
            ends: ends.map(|end| to_scene.transform_point3(end)),
            color: AMBER,
            width: 1.0,
            on_top: false,
        };
        let marks = (0..4)
            .flat_map(|side| {
                [line([camera.eye, corners[side]]), line([corners[side], corners[(side + 1) % 4]])]
            })
            .collect();

        // From the side, and a little from behind the model, where both of its halves show.
        let target = camera.eye - back * far * 0.55;
        let reach = (far * 0.6 / aspect).max(half_height * 1.3).max(1.2);
        let eye = target + (up * 0.2 - right - back * 0.15).normalize() * reach * 10.0;
        let outside =
            Camera { eye, target, fov_degrees: 2.0 * 0.1f32.atan().to_degrees(), orthographic: false };
        let from_outside =
            StepPanel { camera: outside, ..self.panel("from outside", Settings { marks, ..look.clone() }) };
        (vec![from_outside, self.panel("what the camera sees", look)], counts)
    }

    fn coverage(&self) -> (Vec<StepPanel>, String) {
        let chosen = self.picked.surface.map(|surface| (surface.instance, surface.primitive));
        let look =
            shaded_by(ByTriangle(
                move |instance, triangle| {
                    if chosen == Some((instance, triangle)) { YELLOW } else { BLUE * 0.5 }
                },
            ));
        let mut panels = vec![self.panel("one triangle", Settings { aa: 1, ..look })];
        let Some(triangle) = self.picked.triangle else {
            return (panels, "no triangle is at this pixel".into());
        };

        let [a, b, c] = triangle.places;
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        let needed = (high.y - low.y).max((high.x - low.x) / self.projection.aspect) + 1.5;
        // Whole rows of cells for each square keep their sides sharp.
        let rows = self.projection.pixels.y as i32;
        let fitting =
            [6, 4, 3, 2].map(|side| rows / side).into_iter().find(|&squares| squares as f32 >= needed);
        let middle = if fitting.is_some() { low.midpoint(high) } else { self.picked.pixel.as_vec2() };
        let magnifier = Magnifier::new(middle, fitting.unwrap_or(rows / 4), self.projection.aspect);
        let color_of = |pixel: IVec2| match (triangle.covers(pixel.as_vec2()), pixel.element_sum() % 2 == 0) {
            (true, true) => [205, 160, 30],
            (true, false) => [175, 135, 20],
            (false, true) => [52, 58, 76],
            (false, false) => [36, 40, 54],
        };
        let centres = magnifier.pixels().map(|pixel| magnifier.line([pixel.as_vec2(); 2], [150, 160, 185]));
        let edges = [[a, b], [b, c], [c, a]].map(|ends| magnifier.line(ends, [255; 3]));
        let marks = centres.filter(|_| magnifier.size.y * 3 <= rows).chain(edges).collect();
        panels.push(magnified("its pixels, magnified", magnifier.model(color_of), marks));
        let [of_a, of_b, of_c] = triangle.edge_values(self.picked.pixel.as_vec2());
        (panels, format!("edge functions at +: {of_a:.1} {of_b:.1} {of_c:.1}"))
    }
}

fn magnified(label: &'static str, model: Model, marks: Vec<Mark>) -> StepPanel {
    StepPanel {
        label,
        model,
        camera: Magnifier::camera(),
        settings: Settings { marks, aa: 1, ..Settings::default() },
    }
}

//! A copy of a model in colours that stand for numbers.

use rastty::Model;
use rastty::analysis::{Part, ThicknessView, Wall, Workpiece};
use rastty::scene::{ColorBy, Legend, Scene, Up};

use crate::session::Deferred;
use crate::terminal::Waker;

#[derive(Clone, Debug, PartialEq)]
pub enum Coloring {
    /// Height is along this axis.
    Field(ColorBy, Up),
    Thickness,
}

/// What the colours stand for.
#[derive(Clone)]
pub enum ColorKey {
    Field(Legend),
    Thickness { range: [f64; 2], thinnest: Option<Wall> },
}

#[derive(Clone)]
pub struct ColoredModel {
    pub model: Model,
    pub key: ColorKey,
}

impl Coloring {
    pub fn paint(&self, scene: &Scene, parts: &[Part]) -> Result<ColoredModel, String> {
        let (scene, key) = match self {
            Self::Field(by, up) => {
                let turned = (*up != scene.up).then(|| Scene { up: *up, ..scene.clone() });
                let (scene, legend) =
                    turned.as_ref().unwrap_or(scene).colored_by(by).map_err(|error| error.to_string())?;
                (scene, ColorKey::Field(legend))
            }
            Self::Thickness => {
                let workpiece = Workpiece::new(scene, parts).map_err(|error| error.to_string())?;
                let ThicknessView { scene, range, thinnest, .. } = workpiece.thickness_view();
                (scene, ColorKey::Thickness { range, thinnest })
            }
        };
        Ok(ColoredModel { model: Model::new(scene), key })
    }
}

/// The coloured copy that was last made, and the one that is being made.
#[derive(Clone, Default)]
pub struct Recoloring {
    wanted: Option<Coloring>,
    making: Deferred<Result<ColoredModel, String>>,
    /// It stays until the next is ready, so that the picture does not flash.
    pub shown: Option<ColoredModel>,
    pub error: Option<String>,
    is_current: bool,
}

impl Recoloring {
    /// Works towards a colouring, as [`Deferred::request`] does. Says whether the picture has changed.
    pub fn request(
        &mut self,
        coloring: Option<Coloring>,
        model: &Model,
        parts: &[Part],
        waker: Option<&Waker>,
    ) -> bool {
        if self.wanted != coloring {
            let shown = self.shown.take().filter(|_| coloring.is_some());
            *self = Self { wanted: coloring, shown, ..Self::default() };
        }
        let Some(coloring) = self.wanted.as_ref().filter(|_| !self.is_current) else { return false };
        self.making.request(waker, || {
            let coloring = coloring.clone();
            let model = model.clone();
            let parts = parts.to_vec();
            move || coloring.paint(model.scene(), &parts)
        });
        let Some(outcome) = self.making.get() else { return false };
        self.shown = outcome.clone().ok();
        self.error = outcome.clone().err();
        self.is_current = true;
        true
    }

    pub fn is_busy(&self) -> bool {
        self.wanted.is_some() && !self.is_current
    }
}

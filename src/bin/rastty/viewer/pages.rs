//! What each page of the panel lists, and what its keys do there.

use rastty::color::{to_byte, to_srgb};
use rastty::scene::JointKind;
use rastty::{object_color, text_width};

use crate::document::comparison::Shown;
use crate::document::contents::Document;
use crate::ui::keymap::{Binding, Keymap, bind};
use crate::ui::numbers::{Rounded, ShortCount};
use crate::ui::text::Tail;
use crate::view::legend::class_name;

/// A key press turns a joint by so many degrees, or slides it by this share of its range.
const JOINT_DEGREES: f32 = 5.0;
const JOINT_SHARE: f32 = 0.05;

/// What a key asks of the open panel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PanelAction {
    Move(isize),
    NextPage,
    Hide,
    Alone,
    SeeThrough,
    /// Moves a joint by so many steps.
    Adjust(f32),
    Zero,
}

const MOVING: Binding<PanelAction> = bind(
    "",
    &[
        ("up", "up", PanelAction::Move(-1)),
        ("down", "down", PanelAction::Move(1)),
        ("page-up", "pageup", PanelAction::Move(-10)),
        ("page-down", "pagedown", PanelAction::Move(10)),
    ],
);
const HIDE: Binding<PanelAction> = bind("hide", &[("hide", "enter", PanelAction::Hide)]);
const ALONE: Binding<PanelAction> = bind("alone", &[("alone", "/", PanelAction::Alone)]);
const SEE_THROUGH: Binding<PanelAction> =
    bind("see through", &[("see-through", "\\", PanelAction::SeeThrough)]);
const ADJUST: Binding<PanelAction> =
    bind("move", &[("less", "left", PanelAction::Adjust(-1.0)), ("more", "right", PanelAction::Adjust(1.0))]);
const FINELY: Binding<PanelAction> = bind(
    "",
    &[("less", "shift+left", PanelAction::Adjust(-0.2)), ("more", "shift+right", PanelAction::Adjust(0.2))],
);
const ZERO: Binding<PanelAction> = bind("to 0", &[("zero", "enter", PanelAction::Zero)]);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PanelPage {
    Joints,
    Objects,
    Classes,
    Print,
    Nodes,
}

/// One line of a list.
pub struct PanelRow {
    pub text: String,
    pub is_dim: bool,
    pub swatch: Option<[u8; 3]>,
}

impl PanelPage {
    /// Those that have something to show. The panel opens at the first.
    pub fn all_for(document: &Document) -> Vec<Self> {
        let scene = document.model.scene();
        let has_faces = scene.meshes.iter().any(|mesh| !mesh.triangles.is_empty());
        let pages = [
            (Self::Joints, !scene.joints.is_empty()),
            (Self::Objects, true),
            (Self::Classes, !document.classes().is_empty()),
            (Self::Print, has_faces && document.comparison.is_none()),
            (Self::Nodes, !scene.hierarchy.is_empty()),
        ];
        pages.into_iter().filter_map(|(page, applies)| applies.then_some(page)).collect()
    }

    pub fn title(self) -> &'static str {
        ["joints", "objects", "classes", "print", "nodes"][self as usize]
    }

    /// While it is open, these come before the viewer's.
    pub fn keymap(self) -> Keymap<PanelAction> {
        Keymap::new(match self {
            Self::Objects => &[("", &[MOVING, HIDE, ALONE, SEE_THROUGH])],
            Self::Classes => &[("", &[MOVING, HIDE, ALONE])],
            Self::Joints => &[("", &[MOVING, ADJUST, FINELY, ZERO])],
            Self::Print | Self::Nodes => &[("", &[MOVING])],
        })
    }

    /// The rows of its list. The page for printing is text instead.
    pub fn count(self, document: &Document) -> usize {
        match self {
            Self::Objects => document.groups().count(),
            Self::Classes => document.classes().len(),
            Self::Joints => document.model.scene().joints.len(),
            Self::Nodes => document.model.scene().hierarchy.len(),
            Self::Print => 0,
        }
    }

    pub fn row(self, document: &Document, index: usize, width: usize) -> PanelRow {
        let scene = document.model.scene();
        let or_number = |name: &str, what: &str| {
            if name.is_empty() { format!("{what} {}", index + 1) } else { name.to_owned() }
        };
        let with_figure = |name: &str, figure: String| {
            let room = width.saturating_sub(text_width(&figure) + 1);
            let name = Tail(name, room).to_string();
            format!("{name}{:gap$} {figure}", "", gap = room.saturating_sub(text_width(&name)))
        };
        let plain = |text| PanelRow { text, is_dim: false, swatch: None };
        match self {
            Self::Objects => {
                let hidden = if document.comparison.is_some() {
                    &document.model.hidden
                } else {
                    &document.visibility.hidden
                };
                let is_dim = hidden[index];
                let tick = if is_dim {
                    ' '
                } else if document.visibility.translucent[index] {
                    '~'
                } else {
                    'x'
                };
                let name = or_number(document.groups().name(index), "object");
                let swatch = (!document.parts.is_empty())
                    .then(|| object_color(index).to_array().map(|it| to_byte(to_srgb(it))));
                PanelRow { text: format!("[{tick}] {}", Tail(&name, width - 4)), is_dim, swatch }
            }
            Self::Classes => {
                let class = &document.classes()[index];
                let name = format!("[{}] {}", if class.hidden { ' ' } else { 'x' }, class_name(class));
                PanelRow {
                    text: with_figure(&name, ShortCount(class.count).to_string()),
                    is_dim: class.hidden,
                    swatch: Some(class.color),
                }
            }
            Self::Joints => {
                let joint = &scene.joints[index];
                let value = document.model.pose().joint_value(scene, index);
                let figure = match joint.kind {
                    JointKind::Revolute => format!("{}°", Rounded::within(value.to_degrees().into(), 1e4)),
                    JointKind::Prismatic => format!("{}{}", document.rounded(value), document.unit_suffix()),
                };
                let is_at_limit = value == *joint.limits.start() || value == *joint.limits.end();
                let note = if joint.mimic.is_some() {
                    "follows "
                } else if is_at_limit {
                    "limit "
                } else {
                    ""
                };
                PanelRow {
                    is_dim: joint.mimic.is_some(),
                    ..plain(with_figure(&joint.name, format!("{note}{figure}")))
                }
            }
            Self::Nodes => {
                let ancestors = std::iter::successors(scene.hierarchy[index].parent, |&parent| {
                    scene.hierarchy[parent].parent
                });
                let depth = ancestors.take(width / 2).count();
                plain(format!(
                    "{:·<depth$}{}",
                    "",
                    Tail(&or_number(&scene.hierarchy[index].name, "node"), width - depth)
                ))
            }
            Self::Print => plain(String::new()),
        }
    }

    /// Does something to the row that is chosen.
    pub fn apply(self, action: PanelAction, index: usize, document: &mut Document) {
        match (self, action) {
            (Self::Objects, PanelAction::SeeThrough) => document.visibility.translucent[index] ^= true,
            (Self::Objects, _) => {
                hide(action, &mut document.visibility.hidden, index);
                if let Some(versions) = &mut document.comparison {
                    versions.shown =
                        match std::mem::replace(&mut document.visibility.hidden, vec![false; 2])[..] {
                            [true, false] if versions.shown != Shown::New => Shown::New,
                            [false, true] if versions.shown != Shown::Old => Shown::Old,
                            _ => Shown::Both,
                        };
                }
            }
            (Self::Classes, _) => {
                let (values, mut hidden): (Vec<_>, Vec<_>) =
                    document.classes().iter().map(|class| (class.value, class.hidden)).unzip();
                hide(action, &mut hidden, index);
                let values = values
                    .into_iter()
                    .zip(hidden)
                    .filter_map(|(value, hidden)| hidden.then_some(value))
                    .collect();
                if let Some(by) = &mut document.color_by {
                    by.hidden = values;
                }
            }
            (Self::Joints, _) => move_joint(action, index, document),
            (Self::Print | Self::Nodes, _) => {}
        }
    }
}

fn hide(action: PanelAction, hidden: &mut [bool], chosen: usize) {
    if action == PanelAction::Alone {
        let is_alone = hidden.iter().enumerate().all(|(index, &hidden)| hidden == (index != chosen));
        hidden.fill(!is_alone);
        hidden[chosen] = false;
    } else {
        hidden[chosen] ^= true;
    }
}

/// A joint that follows another moves that one.
fn move_joint(action: PanelAction, chosen: usize, document: &mut Document) {
    let model = &document.model;
    let joints = &model.scene().joints;
    let index = joints[chosen].mimic.map_or(chosen, |mimic| mimic.leader);
    let joint = &joints[index];
    let step = match joint.kind {
        JointKind::Revolute => JOINT_DEGREES.to_radians(),
        JointKind::Prismatic => {
            JOINT_SHARE * (joint.limits.end() - joint.limits.start()).min(model.bounds().size().max_element())
        }
    };
    let value = match action {
        PanelAction::Adjust(steps) => model.pose().joint_value(model.scene(), index) + steps * step,
        PanelAction::Zero => 0.0,
        _ => return,
    };
    let value = joint.clamp(value);
    document.set_joint(index, value);
}

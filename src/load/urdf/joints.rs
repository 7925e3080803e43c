//! The tree of links that a robot's joints make.

use glam::Vec3;
use hashbrown::{HashMap, HashSet};

use super::values::{number, numbers, origin};
use crate::load::context::Context;
use crate::load::error::Cause;
use crate::load::limits;
use crate::load::xml::XmlElement;
use crate::scene::{JointKind, Mimic, NamedNode, Node, RobotJoint, Scene};

fn name_of<'a>(element: &'a XmlElement) -> &'a str {
    element.attribute("name").unwrap_or_default()
}

/// Adds a node for each link, and the joints that move. Gives each node's link.
pub(super) fn add_tree<'a>(
    robot: &'a XmlElement<'a>,
    scene: &mut Scene,
    context: &mut Context,
) -> Result<Vec<&'a XmlElement<'a>>, Cause> {
    let links: HashMap<_, _> = robot.all("link").rev().map(|link| (name_of(link), link)).collect();
    limits::INSTANCES.check(links.len())?;
    let (mut children, mut attached) = (HashMap::<_, Vec<_>>::new(), HashSet::new());
    for joint in robot.all("joint") {
        let [parent, child] = ["parent", "child"]
            .map(|end| joint.find(end).and_then(|it| it.attribute("link")).unwrap_or_default());
        match [parent, child].map(|name| links.get(name)) {
            [Some(_), Some(&link)] if attached.insert(child) => {
                children.entry(parent).or_default().push((link, joint))
            }
            [Some(_), Some(_)] => {
                context.warn(format!("the joint {} closes a loop, and is left out", name_of(joint)))
            }
            // Gazebo lets a robot hang on a world that it does not declare.
            [None, Some(_)] if parent == "world" => {}
            _ => context.leave_out(format!(
                "the joint {} refers to a link that the robot does not have",
                name_of(joint)
            )),
        }
    }

    let roots = robot.all("link").rev().filter(|link| !attached.contains(name_of(link)));
    let mut stack: Vec<_> = roots.map(|link| (link, None, None, 1)).collect();
    let (mut order, mut sources) = (Vec::new(), Vec::new());
    while let Some((link, joint, parent, depth)) = stack.pop() {
        limits::DEPTH.check(depth)?;
        let node = scene.nodes.len();
        scene.nodes.push(Node { parent, transform: joint.map(origin).transpose()?.unwrap_or_default() });
        scene.hierarchy.push(NamedNode { name: name_of(link).to_owned(), node, parent });
        order.push(link);
        if let Some(source) = joint
            && let Some(moving) = moving_joint(source, node, context)?
        {
            scene.joints.push(moving);
            sources.push(source);
        }
        let below = children.remove(name_of(link)).unwrap_or_default();
        stack.extend(below.into_iter().rev().map(|(link, joint)| (link, Some(joint), Some(node), depth + 1)));
    }
    if !children.is_empty() {
        return Err(Cause::malformed("its joints form a cycle"));
    }
    link_mimics(&mut scene.joints, &sources, context)?;
    Ok(order)
}

fn moving_joint(joint: &XmlElement, node: usize, context: &mut Context) -> Result<Option<RobotJoint>, Cause> {
    let (kind, is_limited) = match joint.attribute("type").unwrap_or_default() {
        "revolute" => (JointKind::Revolute, true),
        "continuous" => (JointKind::Revolute, false),
        "prismatic" => (JointKind::Prismatic, true),
        "fixed" | "floating" => return Ok(None),
        other => {
            context.warn(format!("the {other} joint {} is held still", name_of(joint)));
            return Ok(None);
        }
    };
    let limit = joint.find("limit").filter(|_| is_limited);
    let limits = match [number(limit, "lower")?, number(limit, "upper")?] {
        [None, None] => f32::NEG_INFINITY..=f32::INFINITY,
        stated => {
            let [lower, upper] = stated.map(Option::unwrap_or_default);
            lower.min(upper)..=upper.max(lower)
        }
    };
    let axis = numbers(joint.find("axis"), "xyz")?.map_or(Vec3::X, Vec3::from).normalize_or(Vec3::X);
    let joint =
        RobotJoint { name: name_of(joint).to_owned(), node, kind, axis, limits, value: 0.0, mimic: None };
    Ok(Some(RobotJoint { value: joint.clamp(0.0), ..joint }))
}

/// Makes each joint that follows another follow the free one at the end of that chain.
fn link_mimics(
    joints: &mut [RobotJoint],
    sources: &[&XmlElement],
    context: &mut Context,
) -> Result<(), Cause> {
    const LONGEST_CHAIN: usize = 32;
    let numbers: HashMap<_, _> = sources.iter().map(|source| name_of(source)).zip(0..).collect();
    for (index, joint) in joints.iter_mut().enumerate() {
        let mut chain = Mimic { leader: index, multiplier: 1.0, offset: 0.0 };
        for length in 0.. {
            let Some(mimic) = sources[chain.leader].find("mimic") else { break };
            let leader = mimic
                .attribute("joint")
                .and_then(|name| numbers.get(name))
                .filter(|_| length < LONGEST_CHAIN);
            let Some(&leader) = leader else {
                context.warn(format!("the joint {} has no free joint to follow", joint.name));
                joint.mimic = None;
                break;
            };
            chain = Mimic {
                leader,
                multiplier: chain.multiplier * number(Some(mimic), "multiplier")?.unwrap_or(1.0),
                offset: chain.offset + chain.multiplier * number(Some(mimic), "offset")?.unwrap_or(0.0),
            };
            joint.mimic = Some(chain);
        }
    }
    Ok(())
}

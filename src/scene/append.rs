//! Putting one scene into another.

use super::graph::Scene;
use super::light::Mount;

impl Scene {
    /// Adds all that is in `other`, with its root nodes under the node `parent`. The light rig, fog,
    /// up axis, origin and frame stay this scene's own.
    pub fn append(&mut self, other: Scene, parent: Option<usize>) {
        let Scene {
            mut meshes,
            mut materials,
            images,
            mut nodes,
            mut instances,
            objects,
            mut clips,
            mut skins,
            mut joints,
            mut hierarchy,
            mut variants,
            mut lights,
            mut cameras,
            mut overlays,
            rig: _,
            fog: _,
            up: _,
            origin: _,
            frame: _,
        } = other;
        let first_node = self.nodes.len();
        meshes.iter_mut().for_each(|mesh| mesh.material += self.materials.len());
        let textures = materials.iter_mut().flat_map(|material| material.textures_mut());
        let textures = textures.chain(overlays.iter_mut().map(|overlay| &mut overlay.texture));
        textures.for_each(|texture| texture.image += self.images.len());
        nodes.iter_mut().for_each(|node| node.parent = node.parent.map(|own| first_node + own).or(parent));
        for instance in &mut instances {
            instance.mesh += self.meshes.len();
            instance.node += first_node;
            instance.object += self.objects.len();
            instance.skin = instance.skin.map(|skin| skin + self.skins.len());
        }
        clips.iter_mut().flat_map(|clip| &mut clip.tracks).for_each(|track| track.node += first_node);
        skins.iter_mut().flat_map(|skin| &mut skin.joints).for_each(|joint| joint.node += first_node);
        for joint in &mut joints {
            joint.node += first_node;
            joint.mimic.iter_mut().for_each(|mimic| mimic.leader += self.joints.len());
        }
        for named in &mut hierarchy {
            named.node += first_node;
            named.parent = named.parent.map(|parent| parent + self.hierarchy.len());
        }
        for (mesh, material) in variants.iter_mut().flat_map(|variant| &mut variant.materials) {
            *mesh += self.meshes.len();
            *material += self.materials.len();
        }
        for light in &mut lights {
            if let Mount::Node(node) = &mut light.mount {
                *node += first_node;
            }
        }
        cameras.iter_mut().for_each(|camera| camera.node += first_node);

        self.meshes.extend(meshes);
        self.materials.extend(materials);
        self.images.extend(images);
        self.nodes.extend(nodes);
        self.instances.extend(instances);
        self.objects.extend(objects);
        self.clips.extend(clips);
        self.skins.extend(skins);
        self.joints.extend(joints);
        self.hierarchy.extend(hierarchy);
        self.variants.extend(variants);
        self.lights.extend(lights);
        self.cameras.extend(cameras);
        self.overlays.extend(overlays);
    }
}

//! Textures are decoded only as they show.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use glam::Vec3;
use rastty::scene::{Alpha, Image, ImageSource, Material, Scene, Texture};
use rastty::{Camera, Model, Settings};

use crate::shapes::*;
use crate::studio::*;

fn counted(picture: Image, decodes: &Arc<AtomicUsize>) -> ImageSource {
    let decodes = decodes.clone();
    ImageSource::deferred("picture", [picture.width, picture.height], move || {
        decodes.fetch_add(1, Ordering::Relaxed);
        Ok(picture.clone())
    })
}

fn mapped(image: usize, alpha: Alpha) -> Material {
    Material { color_map: Some(Texture::new(image)), alpha, ..unlit(WHITE) }
}

#[test]
fn only_what_shows_is_decoded_and_a_close_up_still_gets_every_texel() {
    let stripes = image(1024, 1024, |x, _| opaque(if x % 2 == 0 { WHITE } else { BLACK }));
    let [shown, hidden] = [(); 2].map(|()| Arc::new(AtomicUsize::new(0)));
    let images = vec![counted(stripes.clone(), &shown), counted(stripes, &hidden)];
    let walls = [(wall(0.0), mapped(0, Alpha::Opaque)), (wall(-0.5), mapped(1, Alpha::Opaque))];
    let model = Model::new(Scene { images, ..scene(walls) });
    let decodes = || [&shown, &hidden].map(|count| count.load(Ordering::Relaxed));

    shoot(&model, &front(), &Settings { textures: false, ..plain() }, [16, 16]);
    model.optimize();
    assert_eq!(decodes(), [0, 0]);

    for _ in 0..2 {
        // Half of white, in linear light.
        assert_near(shoot(&model, &front(), &plain(), [16, 16]).0.pixel(8, 8), opaque([188; 3]), 2);
        assert_eq!(decodes(), [1, 0]);
    }

    let close = Camera { eye: Vec3::Z * 4.0 / 64.0, ..front() };
    let (picture, _) = shoot(&model, &close, &plain(), [16, 16]);
    assert_near(picture.pixel(8, 8), opaque(WHITE), 8);
    assert_near(picture.pixel(9, 8), opaque(BLACK), 16);
    assert_eq!(decodes(), [2, 0]);
}

#[test]
fn a_textures_alpha_is_settled_in_the_first_frame_with_all_that_then_shows_through() {
    let holed = image(8, 8, |x, _| if x < 4 { opaque(RED) } else { [0; 4] });
    let images = vec![holed.into(), image(1, 1, |_, _| opaque(BLUE)).into()];
    let walls = [(wall(0.5), mapped(0, Alpha::FromTexture)), (wall(0.0), mapped(1, Alpha::FromTexture))];
    let picture = draw(Scene { images, ..scene(walls) }, &front(), &plain(), 8);
    assert_eq!([picture.pixel(1, 4), picture.pixel(6, 4)], [opaque(RED), opaque(BLUE)]);
}

#[test]
fn a_texture_that_proves_broken_is_left_out_with_a_warning() {
    let images = vec![ImageSource::deferred("bark.png", [64, 64], || Err("it is cut short".into()))];
    let material = Material { color_map: Some(Texture::new(0)), ..unlit(GREEN) };
    let model = Model::new(Scene { images, ..scene([(wall(0.0), material)]) });
    assert_eq!(shoot(&model, &front(), &plain(), [4, 4]).0.pixel(2, 2), opaque(GREEN));
    assert_eq!(model.warnings(), ["texture bark.png: it is cut short"]);
}

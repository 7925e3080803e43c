use glam::{Vec2, Vec3};
use rastty::load::Loaded;
use rastty::scene::{Alpha, Lighting, Material, Wrap};

use crate::support::*;

const BODY: &str = "v 0 0 0\nv 2 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n";

/// A triangle whose one material has these statements.
fn with_material(statements: &str, pictures: &[(&str, &[u8])]) -> Loaded {
    let library = format!("newmtl paint\n{statements}\n");
    let companions = [&[("lib.mtl", library.as_bytes())], pictures].concat();
    load_with("a.obj", format!("mtllib lib.mtl\nusemtl paint\n{BODY}"), &companions)
}

fn look(statements: &str) -> Material {
    material(&with_material(statements, &[]), 0).clone()
}

#[test]
fn a_library_is_found_however_it_is_named_and_saved() {
    let (red, other) = ("newmtl Material #25\nKd 1 0 0\n", "newmtl other\n".as_bytes());
    let statements =
        ["lib.mtl", "other.mtl lib.mtl", "\"other.mtl\" \"lib.mtl\"", "C:\\My Files\\LIB.MTL", "./lib.mtl"];
    for (statement, library) in statements.into_iter().cycle().zip(resaved(red)) {
        let file = format!("  mtllib\t{statement}\n\tusemtl Material #25 \n{BODY}");
        let loaded = load_with("a.obj", file, &[("lib.mtl", &library), ("other.mtl", other)]);
        assert_near(material(&loaded, 0).color.truncate(), Vec3::X);
        assert_eq!(loaded.warnings, [""; 0]);
    }
    let renamed = load_with(
        "b.obj",
        format!("mtllib a.mtl\nusemtl Material #25\n{BODY}"),
        &[("b.mtl", red.as_bytes())],
    );
    assert_near(material(&renamed, 0).color.truncate(), Vec3::X);
}

#[test]
fn loose_statements_do_not_lose_the_colour() {
    for statements in
        ["kd 1 0 0", "Kd 1,0 0,0 0,0", "Kd 255 0 0", "Ke 0\nillum 2.0\nmap_Kd\nNs\nKd 1 0 0 1 # red"]
    {
        assert_near(look(statements).color.truncate(), Vec3::X);
    }
}

#[test]
fn colours_are_srgb_except_from_blender() {
    assert_near(look("Kd 0.5").color.truncate(), [0.21404; 3]);
    let library = b"# Blender 4.2.0 MTL File: 'None'\nnewmtl paint\nKd 0.5 0.5 0.5\n";
    let loaded = load_with("a.obj", format!("mtllib a.mtl\nusemtl paint\n{BODY}"), &[("a.mtl", library)]);
    assert_near(material(&loaded, 0).color.truncate(), [0.5; 3]);
}

#[test]
fn d_is_opacity_tr_is_its_opposite_and_nothing_vanishes() {
    for (statements, opacity) in
        [("d 0.25", 0.25), ("Tr 0.25", 0.75), ("d 1\nTr 1", 1.0), ("d 0", 1.0), ("Tr 1", 1.0)]
    {
        let material = look(statements);
        assert_eq!(
            (material.color.w, material.alpha == Alpha::Blend),
            (opacity, opacity < 1.0),
            "{statements}"
        );
    }
}

#[test]
fn roughness_or_metalness_asks_for_physical_shading() {
    let metal = look("Pr 0.25\nPm 1");
    assert_eq!((metal.lighting, metal.roughness, metal.metallic), (Lighting::MetallicRoughness, 0.25, 1.0));
    assert_eq!(look("Kd 1 1 1").lighting, Lighting::BlinnPhong);
}

#[test]
fn map_options_move_the_texture_and_leave_its_name_whole() {
    let statement = "Kd 0 0 0\nmap_Kd -blendu on -s 2 3 1 -o 0.5 0.25 -clamp on -mm 0 1 oak 2.png";
    let loaded = with_material(statement, &[("oak 2.png", &png(&[RED]))]);
    assert_eq!((&color_map(&loaded)[..], material(&loaded, 0).color), (&[RED][..], glam::Vec4::ONE));
    let texture = material(&loaded, 0).color_map.unwrap();
    assert_eq!(texture.wrap, [Wrap::Clamp; 2]);
    // The file's (1, 1) goes to (2.5, 3.25). Here v counts from the top.
    assert_eq!(texture.transform.transform_point2(Vec2::X), Vec2::new(2.5, 1.0 - 3.25));
}

#[test]
fn each_picture_format_decodes() {
    use image::ImageFormat::{Bmp, Jpeg, Png, Tga, WebP};
    for (format, name) in [(Png, "a.jpg"), (Jpeg, "a.png"), (Bmp, "a.bmp"), (Tga, "a.TGA"), (WebP, "a.webp")]
    {
        let loaded = with_material(&format!("map_Kd {name}"), &[(name, &picture(format, &[RED]))]);
        assert!(matches!(color_map(&loaded)[..], [[250..=255, 0..5, 0..5, 255]]), "{format:?}");
    }
}

#[test]
fn a_mask_cuts_out_and_soft_alpha_blends() {
    let pictures = [("leaf.png", &png(&[GREEN; 2])[..]), ("mask.png", &png(&[[0, 0, 0, 255], [255; 4]]))];
    let alpha = |loaded: &Loaded| {
        assert_eq!(material(loaded, 0).alpha, Alpha::FromTexture);
        loaded.scene.images[0].decode().unwrap().alpha()
    };
    let leaf = with_material("map_Kd leaf.png\nmap_d mask.png", &pictures);
    assert_eq!((&color_map(&leaf)[..], alpha(&leaf)), (&[[0, 255, 0, 0], GREEN][..], Alpha::Cutout(0.5)));
    let alpha_of = |level| alpha(&with_material("map_Kd a.png", &[("a.png", &png(&[[9, 9, 9, level]]))]));
    assert_eq!([128, 0, 255].map(alpha_of), [Alpha::Blend, Alpha::Opaque, Alpha::Opaque]);
}

#[test]
fn a_bump_map_of_heights_tilts_normals_downhill_and_one_of_normals_is_kept() {
    let normals = |texels: &[[u8; 4]]| {
        let loaded = with_material("map_Bump -bm 0.5 b.png", &[("b.png", &png(texels))]);
        assert_eq!(material(&loaded, 0).normal_scale, 0.5);
        loaded.scene.images[material(&loaded, 0).normal_map.unwrap().image].decode().unwrap().texels.clone()
    };
    let ridge: Vec<_> =
        (0..128_u8).map(|x| 4 * x.min(127 - x)).map(|level| [level, level, level, 255]).collect();
    let tilted = normals(&ridge);
    assert!(tilted[32][0] < 127 && tilted[96][0] > 128 && tilted[32][1] == 128);
    assert_eq!(normals(&[[150, 128, 250, 255]]), [[150, 128, 250, 255]]);
}

#[test]
fn a_specular_map_shines_without_a_stated_colour() {
    let loaded =
        with_material("map_Kd a.png\nmap_Ks s.png", &[("a.png", &png(&[RED])), ("s.png", &png(&[BLUE]))]);
    let material = material(&loaded, 0);
    assert_eq!(material.specular, Vec3::ONE);
    assert_eq!(loaded.scene.images[material.specular_map.unwrap().image].decode().unwrap().texels, [BLUE]);
    assert_eq!(color_map(&loaded), [RED]);
}

#[test]
fn what_is_missing_gives_one_warning_and_the_shape() {
    let cases = [
        (load("a.obj", format!("mtllib gone.mtl\nusemtl a\n{BODY}usemtl b\n")), "gone.mtl"),
        (load("a.obj", format!("usemtl steel\n{BODY}")), "steel"),
        (with_material("Kd 0 0 0\nmap_Kd gone.png\nmap_Ks gone.png", &[]), "gone.png"),
        (with_material("map_Kd a.png", &[("a.png", &png(&[RED])[..40])]), "a.png"),
    ];
    for (loaded, name) in cases {
        assert_is_the_triangle(&loaded);
        assert!(matches!(&loaded.warnings[..], [only] if only.contains(name)), "{:?}", loaded.warnings);
        assert_eq!(material(&loaded, 0).color, Material::default().color);
    }
}

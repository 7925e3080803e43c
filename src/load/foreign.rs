//! Files that cannot be read, but can be called by their names.

use super::error::Cause;
use super::probe::Probe;

const AS_GLTF: &str = "export it as glTF";
const AS_SOLID: &str = "export it as STEP, 3MF or STL";
const AS_PLY: &str = "convert it to PLY";
const XACRO_ADVICE: &str = r#"run `xacro` on it, or begin the configuration file with `converters.xacro = { command = ["xacro", "{input}"], format = "urdf" }`"#;

/// A 3D format: its name, how its files begin or their XML root in lower case, its extensions, and
/// what to do.
type ForeignFormat = (&'static str, &'static [&'static str], &'static [&'static str], &'static str);

const XACRO: ForeignFormat = ("xacro", &[], &["xacro"], XACRO_ADVICE);

const UNREAD: &[ForeignFormat] = &[
    ("USD", &["pxr-usdc", "#usda"], &["usd", "usda", "usdc", "usdz"], AS_GLTF),
    ("a Blender project", &["blender-v", "blender17-"], &["blend"], AS_GLTF),
    ("AMF", &["<amf"], &["amf"], "open it in a slicer and export it as 3MF"),
    ("X3D", &["<x3d", "#x3d"], &["x3d", "x3db", "x3dv"], AS_GLTF),
    ("VRML", &["#vrml"], &["wrl", "wrz", "vrml"], AS_GLTF),
    ("Alembic", &["ogawa"], &["abc"], AS_GLTF),
    ("a 3ds Max file", &[], &["3ds", "max"], "export it as glTF or FBX"),
    ("a Maya scene", &["//maya"], &["ma", "mb"], "export it as FBX"),
    ("a Cinema 4D project", &[], &["c4d"], AS_GLTF),
    ("a LightWave object", &[], &["lwo"], AS_GLTF),
    ("a DirectX model", &["xof 03"], &[], AS_GLTF),
    ("a Quake or Source model", &["idp2", "idp3", "idst", "md5version"], &["md2", "md3", "md5mesh"], AS_GLTF),
    ("a MikuMikuDance model", &["pmx "], &["pmx", "pmd"], AS_GLTF),
    ("a MagicaVoxel model", &["vox "], &["vox"], "export it as OBJ or PLY"),
    ("a ZBrush file", &["zbrush file"], &["ztl", "zpr"], "export it as OBJ"),
    ("a SketchUp model", &[], &["skp"], "export it as COLLADA or glTF"),
    ("KMZ", &[], &["kmz"], "unzip it and open the COLLADA file inside"),
    ("a bare Draco file", &["draco"], &["drc"], "`draco_decoder` converts it to PLY"),
    ("IGES", &[], &["igs", "iges"], AS_SOLID),
    ("an AutoCAD drawing", &["ac10"], &["dxf", "dwg"], AS_SOLID),
    ("a Rhino model", &["3d geometry file format"], &["3dm"], AS_SOLID),
    ("a SolidWorks file", &[], &["sldprt", "sldasm"], AS_SOLID),
    ("a Fusion archive", &[], &["f3d", "f3z"], AS_SOLID),
    ("an Inventor file", &[], &["ipt", "iam"], AS_SOLID),
    ("a CATIA file", &["v5_cfv2"], &["catpart", "catproduct", "3dxml"], AS_SOLID),
    ("Parasolid", &["**abcdefghij"], &["x_t", "x_b"], AS_SOLID),
    ("ACIS", &["acis binaryfile"], &["sat", "sab"], AS_SOLID),
    ("JT", &[], &["jt"], AS_SOLID),
    ("a FreeCAD project", &[], &["fcstd"], AS_SOLID),
    ("an Open CASCADE shape", &["dbrep_drawableshape", "cascade topology"], &["brep"], AS_SOLID),
    (
        "an OpenSCAD program",
        &[],
        &["scad"],
        "export it as 3MF, or name a converter in the configuration file",
    ),
    ("IFC", &[], &["ifc"], "`IfcConvert` converts it to glTF"),
    ("G-code", &["gcde"], &["gcode", "bgcode"], "open the model that was sliced"),
    XACRO,
    ("a MuJoCo model", &["<mujoco"], &["mjcf"], "open its meshes, or a URDF of the robot"),
    ("a Gazebo model", &["<sdf"], &[], "open its meshes, or a URDF of the robot"),
    ("VTK", &["# vtk datafile", "<vtkfile"], &["vtk", "vtp", "vtu"], AS_PLY),
    ("a Gmsh mesh", &["$meshformat"], &["msh"], "export it as STL"),
    ("a Leica PTX scan", &[], &["ptx"], "convert it to E57"),
    ("a ReCap scan", &[], &["rcp", "rcs"], "export it as E57"),
    ("KSPLAT", &[], &["ksplat"], AS_PLY),
];

/// How files that are no models begin, in lower case, and what they are.
const NO_MODELS: &[(&str, &str)] = &[
    ("<!doctype html", "it is a web page; download the file itself"),
    ("<html", "it is a web page; download the file itself"),
    ("version https://git-lfs", "it is a Git LFS pointer; `git lfs pull` fetches the file"),
    ("<", "it is XML or a web page"),
    ("newmtl", "it is a material library; open the OBJ beside it"),
    ("%pdf", "it is a PDF document"),
    ("\u{2030}png", "it is a PNG image"),
    ("rar!", "it is a RAR archive; unpack it first"),
    ("7z\u{bc}", "it is a 7z archive; unpack it first"),
];

fn unread(&(name, _, _, advice): &ForeignFormat) -> Cause {
    Cause::Unsupported(format!("it is {name}, which cannot be read; {advice}"))
}

/// For a robot that has macros, whatever its name.
pub(super) fn xacro() -> Cause {
    unread(&XACRO)
}

pub(super) fn recognize(probe: &Probe) -> Option<Cause> {
    let root = format!("<{}", probe.xml_root());
    let begins =
        |it: &&ForeignFormat| it.1.iter().any(|&start| root == start || probe.text.starts_with(start));
    let named = |it: &&ForeignFormat| it.2.contains(&&*probe.extension);
    let no_model = || NO_MODELS.iter().find(|it| probe.text.starts_with(it.0)).map(|it| Cause::Foreign(it.1));
    UNREAD.iter().find(named).or_else(|| UNREAD.iter().find(begins)).map(unread).or_else(no_model)
}

//! An input as the files of a model.

use std::io::{Cursor, Write};

use rastty::load::{self, Loaded, Options};
use rastty::scene::ImageSource;

/// Parts a model from the files that it refers to, so that one input can hold them all.
const DIVIDER: &[u8] = b"\n=====\n";

fn parts(mut input: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let end = input.windows(DIVIDER.len()).position(|window| window == DIVIDER);
        let part = input.split_off(..end.unwrap_or(input.len()))?;
        input = input.get(DIVIDER.len()..).unwrap_or_default();
        Some(part)
    })
}

/// Loads the input's first part as `name`, beside the others as the files `1`, `2` and `3`.
pub fn load(name: &str, input: &[u8]) -> Option<Loaded> {
    let mut parts = parts(input);
    let model = parts.next()?;
    checked(name, model, &["1", "2", "3"].into_iter().zip(parts).collect::<Vec<_>>())
}

/// Loads the input of any of the targets whose formats are told by their content.
pub fn load_any(input: &[u8]) -> Option<Loaded> {
    load("a", input).or_else(|| if input.starts_with(b"<") { load_three_mf(input) } else { None })
}

/// Packs the input's parts as a 3MF file.
pub fn load_three_mf(input: &[u8]) -> Option<Loaded> {
    let [objects, print] = ["Metadata/model_settings.config", "Metadata/project_settings.config"];
    load_zipped(&["3D/3dmodel.model", "1", "2", objects, "_rels/.rels", print], input)
}

/// Packs the input's parts under these names, as no mutation would keep a ZIP's checksums.
pub fn load_zipped(names: &[&str], input: &[u8]) -> Option<Loaded> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, part) in names.iter().copied().zip(parts(input)) {
        let stored =
            zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        archive.start_file(name, stored).unwrap();
        archive.write_all(part).unwrap();
    }
    checked("a.zip", &archive.finish().unwrap().into_inner(), &[])
}

fn checked(name: &str, model: &[u8], companions: &[(&str, &[u8])]) -> Option<Loaded> {
    crate::use_one_thread();
    let result = load::from_bytes(name, model, companions, &Options::default());
    let messages = result.as_ref().map_or_else(|error| error.to_string(), |loaded| loaded.warnings.concat());
    assert!(!messages.contains(char::is_control));
    // Textures are decoded only when they show.
    let images = result.iter().flat_map(|loaded| &loaded.scene.images);
    images.filter(|image| is_small(image)).for_each(|image| drop(image.decode()));
    result.ok()
}

/// A large picture is within the limits, but takes the time of thousands of inputs.
fn is_small(image: &ImageSource) -> bool {
    image.size().iter().product::<usize>() <= 1 << 18
}

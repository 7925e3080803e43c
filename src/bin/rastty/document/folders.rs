//! The names of models, and their order in a folder.

use std::cmp::Ordering;
use std::fs;
use std::path::{Path, PathBuf};

/// The built-in model that a path names, unless a file has that name.
pub fn builtin_name(path: &Path) -> Option<&'static str> {
    rastty::BUILTIN_NAMES.into_iter().find(|&name| path.as_os_str() == name && !path.exists())
}

/// A file's name without its folder.
pub fn name_of(path: &Path) -> String {
    match path.file_name().unwrap_or(path.as_os_str()).to_string_lossy() {
        name if name == "-" => "stdin".into(),
        name => name.into_owned(),
    }
}

/// One name for files that are shown together.
pub fn name_of_all(paths: &[PathBuf]) -> String {
    match paths {
        [first, rest @ ..] if rest.len() > 1 => format!("{} + {} more", name_of(first), rest.len()),
        _ => paths.iter().map(|path| name_of(path)).collect::<Vec<_>>().join(" + "),
    }
}

/// Whether it can be read only once, as standard input and pipes can.
pub fn is_stream(path: &Path) -> bool {
    path == "-" || fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// The order in which people count: `epoch_2` before `epoch_10`, and `a` before `B`.
pub fn natural_order(a: &Path, b: &Path) -> Ordering {
    /// Runs of digits go by their value, and all else by its characters.
    fn runs(path: &Path) -> impl Iterator<Item = (u8, usize, &[u8])> {
        let bytes = path.as_os_str().as_encoded_bytes();
        bytes.chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(|run| match run[0] {
            b'0'..=b'9' => {
                let digits = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
                (b'0', digits.len(), digits)
            }
            other => (other.to_ascii_lowercase(), 0, &[][..]),
        })
    }
    runs(a).cmp(runs(b)).then_with(|| a.cmp(b))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_sort_as_people_count() {
        let wanted =
            ["a.stl", "B.stl", "epoch_2.ply", "epoch_009.ply", "epoch_10.ply", "epoch_10b.ply", "epoch_x"];
        let mut names = wanted.map(Path::new);
        names.reverse();
        names.sort_by(|a, b| natural_order(a, b));
        assert_eq!(names, wanted.map(Path::new));
    }
}

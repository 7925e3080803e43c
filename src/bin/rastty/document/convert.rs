//! Reading a file through another program, which the user has named in the configuration file.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use rastty::load::{self, Loaded, printable};

use crate::exit::{self, Cleanup};
use crate::options::preferences::Converter;

/// How often a running converter is looked at.
const POLL: Duration = Duration::from_millis(10);
/// How much of the end of a converter's messages is read.
const LOG_BYTES: u64 = 8192;

/// Runs the converter, with no shell, and loads what it writes. Cancelling the load ends it.
pub fn convert(converter: &Converter, path: &Path, options: &load::Options) -> Result<Loaded> {
    File::open(path)?;
    // An absolute name cannot be taken for an option.
    let input = std::path::absolute(path)?;
    let folder = tempfile::Builder::new().prefix("rastty-").tempdir()?;
    let [output, depfile, log] =
        [&format!("model.{}", converter.format), "depends", "log"].map(|name| folder.path().join(name));
    let places = [("{input}", &*input), ("{output}", &output), ("{depfile}", &depfile)];
    let program = &converter.command[0];

    let mut command = Command::new(program);
    command.args(converter.command[1..].iter().map(|argument| substitute(argument, &places)));
    let messages = File::create(&log)?;
    let names_output = converter.command.iter().any(|argument| argument.contains("{output}"));
    let stdout = if names_output { messages.try_clone()? } else { File::create(&output)? };
    command.stdin(Stdio::null()).stdout(stdout).stderr(messages);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);

    exit::clean_up_on_signals();
    let child = Arc::new(Mutex::new(command.spawn().with_context(|| format!("cannot run {program}"))?));
    let _cleanup = Cleanup::new({
        let child = child.clone();
        let folder = folder.path().to_owned();
        move || {
            stop(&child);
            let _ = fs::remove_dir_all(&folder);
        }
    });
    let status = loop {
        if options.progress.is_cancelled() {
            stop(&child);
            bail!("loading was cancelled");
        }
        if let Some(status) = child.lock().map_or(Ok(None), |mut child| child.try_wait())? {
            break status;
        }
        thread::sleep(POLL);
    };

    let messages = tail(&log).unwrap_or_default();
    ensure!(status.success(), "{program} failed ({status}): {}", error_summary(&messages));
    ensure!(output.exists(), "{program} wrote no model: {}", error_summary(&messages));
    // What the converted model refers to lies beside the original.
    let options = &load::Options { folder: path.parent().map(PathBuf::from), ..options.clone() };
    let mut loaded =
        load::open(&output, options).map_err(|error| anyhow!("from {program}: {}", error.cause))?;
    loaded.files.retain(|file| !file.starts_with(folder.path()));
    loaded.files.insert(0, path.to_owned());
    loaded.files.extend(prerequisites(&fs::read_to_string(depfile).unwrap_or_default()));
    let warnings = messages.lines().filter(|line| line.to_lowercase().starts_with("warning"));
    loaded.warnings.extend(warnings.map(|line| printable(format_args!("{}: {line}", path.display()))));
    Ok(loaded)
}

/// Ends a converter that still runs, with whatever it has started.
fn stop(child: &Mutex<Child>) {
    let Ok(mut child) = child.lock() else { return };
    if matches!(child.try_wait(), Ok(None)) {
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&child),
            rustix::process::Signal::KILL,
        );
        let _ = child.kill().and_then(|()| child.wait());
    }
}

/// Fills in the placeholders. A path that itself holds one stays as it is.
fn substitute(mut argument: &str, places: &[(&str, &Path)]) -> OsString {
    let mut filled = OsString::new();
    while let Some((at, name, path)) =
        places.iter().filter_map(|&(name, path)| Some((argument.find(name)?, name, path))).min()
    {
        filled.push(&argument[..at]);
        filled.push(path);
        argument = &argument[at + name.len()..];
    }
    filled.push(argument);
    filled
}

fn tail(path: &Path) -> io::Result<String> {
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(LOG_BYTES)))?;
    let mut bytes = Vec::new();
    file.take(LOG_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The first lines that speak of an error, or else the last lines.
fn error_summary(messages: &str) -> String {
    let lines: Vec<_> = messages.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let errors: Vec<_> =
        lines.iter().copied().filter(|line| line.to_lowercase().contains("error")).take(3).collect();
    match (&errors[..], &lines[lines.len().saturating_sub(3)..]) {
        ([], []) => "it gave no reason".into(),
        ([], chosen) | (chosen, _) => chosen.join("; "),
    }
}

/// The files after the colon of a rule for `make`, where a backslash keeps a space or joins lines.
fn prerequisites(rule: &str) -> Vec<PathBuf> {
    let list = rule.split_once(": ").map_or("", |(_, list)| list).replace("\\ ", "\0");
    list.split_whitespace().filter(|&word| word != "\\").map(|word| word.replace('\0', " ").into()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_holds_a_placeholder_is_not_filled_in_again() {
        let places = [("{input}", Path::new("/a {output}.scad")), ("{output}", Path::new("/b.stl"))];
        assert_eq!(substitute("--{input}={output}!", &places), "--/a {output}.scad=/b.stl!");
    }

    #[test]
    fn a_rule_for_make_gives_its_files() {
        let files = prerequisites("/tmp/model.stl: \\\n\t/my\\ parts/a.scad \\\n\t/lib/b.scad\n");
        assert_eq!(files, ["/my parts/a.scad", "/lib/b.scad"].map(PathBuf::from));
    }
}

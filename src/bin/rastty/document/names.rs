//! Choosing among a model's objects, cameras or materials, by a name or a number from 1.

use rastty::load::printable;

/// The most names that an error lists.
const MOST_LISTED: usize = 12;

/// Those that have this name, or else the one with this number. `what` they are is for the error.
pub fn find_all(what: &str, names: &[&str], wanted: &str) -> Result<Vec<usize>, String> {
    let named: Vec<_> = (0..names.len()).filter(|&index| names[index] == wanted).collect();
    if !named.is_empty() {
        return Ok(named);
    }
    let numbered = wanted.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
    numbered.filter(|&index| index < names.len()).map(|index| vec![index]).ok_or_else(|| {
        let known: Vec<_> =
            (1..).zip(names).take(MOST_LISTED).map(|(number, name)| format!("{number} {name}")).collect();
        let more = if names.len() > MOST_LISTED { ", ..." } else { "" };
        format!(
            "no {what} \"{wanted}\"; it has {}{more}",
            if names.is_empty() { "none".into() } else { known.join(", ") }
        )
    })
}

/// The first that [`find_all`] gives.
pub fn find_one<'a>(
    what: &str,
    names: impl IntoIterator<Item = &'a String>,
    wanted: &str,
) -> Result<usize, String> {
    Ok(find_all(what, &names.into_iter().map(String::as_str).collect::<Vec<_>>(), wanted)?[0])
}

/// What chooses one on the command line: its name if no other has that, or else its number.
pub fn argument_for(names: &[&str], index: usize) -> String {
    let name = names[index];
    let is_clear = !name.is_empty()
        && printable(name) == name
        && names.iter().filter(|&&other| other == name).count() == 1;
    if is_clear { name.to_owned() } else { (index + 1).to_string() }
}

/// The next of `count` choices, with none after the last.
pub fn next_or_none(now: Option<usize>, count: usize) -> Option<usize> {
    Some(now.map_or(0, |index| index + 1)).filter(|&index| index < count)
}

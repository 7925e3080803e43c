//! The text of a STEP file (ISO 10303-21): numbered entities, as in `#7=CIRCLE('',#6,2.5);`.
//!
//! Only the places of the entities are found at first. Each is parsed when it is asked for, so that
//! the many that do not concern the shape cost nothing more.

use std::ops::Range;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use glam::DVec3;
use hashbrown::HashMap;

/// What is wrong with a part of the file, in words that can follow its name.
pub type Fault = String;

pub struct Exchange {
    /// Without comments or white space, and in capitals outside strings.
    text: Vec<u8>,
    /// In the order of the file.
    records: Vec<(u64, Range<usize>)>,
    by_number: HashMap<u64, usize>,
    /// Whether the file has its last line.
    pub is_whole: bool,
    /// The steps of work that are left. References let a small file ask for any amount.
    steps: AtomicI64,
}

impl Exchange {
    pub fn parse(source: &[u8], steps: i64) -> Self {
        let (mut text, mut records) = (Vec::with_capacity(source.len()), Vec::new());
        let (mut place, mut start, mut is_whole) = (0, 0, false);
        while let Some(&byte) = source.get(place) {
            place += 1;
            match byte {
                b'\'' => {
                    // A doubled quote reads as two strings in a row, which keeps it.
                    let end =
                        memchr::memchr(b'\'', &source[place..]).map_or(source.len(), |it| place + it + 1);
                    text.extend(source[place - 1..end].iter().filter(|byte| !matches!(byte, b'\r' | b'\n')));
                    place = end;
                }
                b'/' if source.get(place) == Some(&b'*') => {
                    place = memchr::memmem::find(&source[place + 1..], b"*/")
                        .map_or(source.len(), |it| place + it + 3);
                }
                b';' => {
                    let statement = &text[start..];
                    is_whole |= statement.starts_with(b"END-ISO-10303")
                        || (statement == b"ENDSEC" && !records.is_empty());
                    if let Some(equals) = memchr::memchr(b'=', statement)
                        && let Some(number) = reference(&statement[..equals])
                    {
                        records.push((number, start + equals + 1..text.len()));
                    }
                    start = text.len();
                }
                ..=b' ' => {}
                _ => text.push(byte.to_ascii_uppercase()),
            }
        }
        let by_number = records.iter().enumerate().map(|(index, record)| (record.0, index)).collect();
        Self { text, records, by_number, is_whole, steps: steps.into() }
    }

    pub fn entities(&self) -> impl Iterator<Item = Entity<'_>> {
        (0..self.records.len()).map(|index| self.record(index))
    }

    fn record(&self, index: usize) -> Entity<'_> {
        let (number, range) = self.records[index].clone();
        Entity { number, whole: AttributeValue { file: self, text: &self.text[range] } }
    }

    /// Accounts for work. A step is about a nanosecond.
    pub fn spend(&self, steps: usize) -> Result<(), Fault> {
        let steps = steps.min(1 << 40) as i64;
        let is_paid = !self.is_spent() && self.steps.fetch_sub(steps, Relaxed) >= steps;
        if is_paid { Ok(()) } else { Err("it takes too much work".into()) }
    }

    pub fn is_spent(&self) -> bool {
        self.steps.load(Relaxed) < 0
    }
}

fn reference(text: &[u8]) -> Option<u64> {
    let digit =
        |number: u64, byte: &u8| number.checked_mul(10)?.checked_add(char::from(*byte).to_digit(10)?.into());
    text.strip_prefix(b"#")?.iter().try_fold(0, digit)
}

/// An instance of one type, or a *complex* one of several, as in `(CURVE()B_SPLINE_CURVE(...))`.
#[derive(Clone, Copy)]
pub struct Entity<'a> {
    pub number: u64,
    whole: AttributeValue<'a>,
}

impl<'a> Entity<'a> {
    /// The name of its type; empty for a complex one.
    pub fn kind(self) -> &'a str {
        self.whole.kind()
    }

    /// Its first attributes.
    pub fn attributes<const N: usize>(self) -> Result<[AttributeValue<'a>; N], Fault> {
        self.whole.first().map_err(|_| format!("{self} has too few attributes"))
    }

    /// The list of the attributes that belong to one of its types, if it has that type.
    pub fn part(self, kind: &str) -> Option<AttributeValue<'a>> {
        match self.kind() {
            "" => self.whole.items().find(|part| part.kind() == kind),
            own => (own == kind).then_some(self.whole),
        }
    }

    /// All its attributes, or the parts of a complex one.
    pub fn all(self) -> AttributeValue<'a> {
        self.whole
    }

    pub fn unsupported<T>(self) -> Result<T, Fault> {
        Err(format!("{self} is not supported there"))
    }
}

impl std::fmt::Display for Entity<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{:.60} #{}", if self.kind().is_empty() { "entity" } else { self.kind() }, self.number)
    }
}

/// A number, a string, a reference, or a list that may have a type's name before it.
#[derive(Clone, Copy)]
pub struct AttributeValue<'a> {
    file: &'a Exchange,
    text: &'a [u8],
}

impl<'a> AttributeValue<'a> {
    /// The name before a list.
    pub fn kind(self) -> &'a str {
        let length =
            self.text.iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'_').count();
        str::from_utf8(&self.text[..length]).unwrap_or_default()
    }

    /// The items of a list, and none for any other value.
    pub fn items(self) -> impl Iterator<Item = AttributeValue<'a>> + Clone {
        let mut rest = self.text[self.kind().len()..].strip_prefix(b"(").unwrap_or_default();
        std::iter::from_fn(move || {
            let (text, after) = rest.split_at(item_length(rest)?);
            rest = after.strip_prefix(b",").unwrap_or(after);
            (!text.is_empty()).then_some(AttributeValue { file: self.file, text })
        })
    }

    /// The first items of a list.
    pub fn first<const N: usize>(self) -> Result<[AttributeValue<'a>; N], Fault> {
        let (mut items, mut values) = (self.items(), [self; N]);
        for value in &mut values {
            *value = items.next().ok_or("a list is too short")?;
        }
        Ok(values)
    }

    /// The number that a reference gives.
    pub fn reference(self) -> Option<u64> {
        reference(self.text)
    }

    /// What a reference leads to.
    pub fn entity(self) -> Result<Entity<'a>, Fault> {
        let number = self.reference().ok_or("a reference is missing")?;
        let entity = self
            .file
            .record(*self.file.by_number.get(&number).ok_or_else(|| format!("#{number} is missing"))?);
        self.file.spend(100 + 10 * entity.whole.text.len())?;
        Ok(entity)
    }

    /// See [`Exchange::spend`].
    pub fn spend(self, steps: usize) -> Result<(), Fault> {
        self.file.spend(steps)
    }

    /// Also within a type's name, as in `LENGTH_MEASURE(25.4)`.
    pub fn number(self) -> Result<f64, Fault> {
        let text = if self.text.ends_with(b")") { self.first::<1>()?[0].text } else { self.text };
        fast_float2::parse(text)
            .ok()
            .filter(|number: &f64| number.abs() < 1e100)
            .ok_or_else(|| "a number is missing".into())
    }

    pub fn numbers(self) -> Result<Vec<f64>, Fault> {
        self.items().map(AttributeValue::number).collect()
    }

    /// A list of up to three numbers.
    pub fn vector(self) -> Result<DVec3, Fault> {
        let mut vector = DVec3::ZERO;
        for (axis, item) in self.items().take(3).enumerate() {
            vector[axis] = item.number()?;
        }
        Ok(vector)
    }

    /// The name of an enumeration's value, as in `.MILLI.`.
    pub fn word(self) -> &'a str {
        str::from_utf8(self.text).unwrap_or_default().trim_matches('.')
    }

    /// Anything but `.F.`.
    pub fn is_true(self) -> bool {
        !self.text.starts_with(b".F")
    }

    /// Empty unless it is a string.
    pub fn string(self) -> String {
        let quoted =
            self.text.strip_prefix(b"'").and_then(|text| text.strip_suffix(b"'")).unwrap_or_default();
        unescape(&crate::load::text::decode(&quoted[..quoted.len().min(1000)]).replace("''", "'"))
    }
}

/// Up to a comma or the end of the list. The parts of a complex entity have no commas between them,
/// so an item also ends with its own closing bracket.
fn item_length(text: &[u8]) -> Option<usize> {
    let (mut depth, mut is_quoted) = (0_usize, false);
    for (place, &byte) in text.iter().enumerate() {
        match byte {
            b'*'.. if byte != b',' => {}
            b'\'' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            b',' | b')' if depth == 0 => return Some(place),
            b')' if depth == 1 => return Some(place + 1),
            b')' => depth -= 1,
            b'(' => depth += 1,
            _ => {}
        }
    }
    None
}

/// `\X\E9` is Latin-1, as is `\S\i` with its top bit set. `\X2\00E9\X0\` is UTF-16, and `\X4\` UTF-32.
fn unescape(mut text: &str) -> String {
    fn escape(text: &str) -> Option<(String, &str)> {
        let code = |digits: &[u8]| u32::from_str_radix(str::from_utf8(digits).ok()?, 16).ok();
        if let Some(rest) = text.strip_prefix("\\X2\\") {
            let (digits, rest) = rest.split_once("\\X0\\")?;
            let units: Option<Vec<_>> =
                digits.as_bytes().chunks(4).map(|it| Some(code(it)? as u16)).collect();
            Some((String::from_utf16_lossy(&units?), rest))
        } else if let Some(rest) = text.strip_prefix("\\X4\\") {
            let (digits, rest) = rest.split_once("\\X0\\")?;
            Some((
                digits.as_bytes().chunks(8).map(|it| char::from_u32(code(it)?)).collect::<Option<_>>()?,
                rest,
            ))
        } else if let Some(rest) = text.strip_prefix("\\X\\") {
            let (digits, rest) = rest.split_at_checked(2)?;
            Some((char::from_u32(code(digits.as_bytes())?)?.into(), rest))
        } else if let Some(rest) = text.strip_prefix("\\S\\") {
            let (letter, rest) = rest.split_at_checked(1)?;
            Some((char::from(letter.as_bytes()[0] | 0x80).into(), rest))
        } else {
            Some(("\\".into(), text.strip_prefix("\\\\")?))
        }
    }
    let mut plain = String::new();
    while let Some(backslash) = text.find('\\') {
        let (decoded, rest) = escape(&text[backslash..]).unwrap_or(("\\".into(), &text[backslash + 1..]));
        plain = plain + &text[..backslash] + &decoded;
        text = rest;
    }
    plain + text
}

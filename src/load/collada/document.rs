//! A COLLADA document's elements, and the references between them.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use hashbrown::HashMap;

use crate::load::error::{Cause, excerpt};
use crate::load::limits;
use crate::load::xml::{self, XmlElement};

pub(super) type ElementRef<'a> = &'a XmlElement<'a>;

/// Tells elements apart, as a key.
pub(super) fn identity(element: ElementRef) -> usize {
    std::ptr::from_ref(element).addr()
}

/// The numbers in the element at `path`, or none if it is absent or holds something else.
pub(super) fn floats_at(element: ElementRef, path: &str) -> Vec<f32> {
    let numbers = xml::numbers(element.find(path).map_or("", XmlElement::text));
    numbers.take(32).map(|number| number.map(|it| it as f32)).collect::<Result<_, _>>().unwrap_or_default()
}

/// Rows of numbers.
#[derive(Clone)]
pub(super) struct NumberRows {
    values: Rc<[f32]>,
    offset: usize,
    pub stride: usize,
}

impl NumberRows {
    pub fn len(&self) -> usize {
        self.values.len().saturating_sub(self.offset) / self.stride
    }

    pub fn row(&self, index: usize) -> Option<&[f32]> {
        self.values.get(index.checked_mul(self.stride)?.checked_add(self.offset)?..)?.get(..self.stride)
    }

    /// A row cut to `N` numbers, or filled up with zeros.
    pub fn get<const N: usize>(&self, index: usize) -> Option<[f32; N]> {
        self.row(index).map(|row| std::array::from_fn(|place| row.get(place).copied().unwrap_or(0.0)))
    }
}

pub(super) struct ColladaDocument<'a> {
    pub root: ElementRef<'a>,
    /// Blender writes colours in linear light, and signs its files. The rest write what a screen shows.
    pub is_linear: bool,
    /// Exporters give one id to things of different kinds, so the element's name is part of the key.
    by_id: HashMap<(&'a str, &'a str), ElementRef<'a>>,
    arrays: RefCell<HashMap<usize, Rc<[f32]>>>,
    size: usize,
    spent: Cell<u64>,
}

impl<'a> ColladaDocument<'a> {
    pub fn new(root: ElementRef<'a>, size: usize) -> Self {
        let mut by_id = HashMap::new();
        for element in root.descendants() {
            if let Some(id) = element.attribute("id") {
                by_id.entry((&*element.name, id)).or_insert(element);
            }
        }
        let tool = root.find("asset/contributor/authoring_tool").map_or("", XmlElement::text);
        Self {
            root,
            is_linear: tool.starts_with("Blender"),
            by_id,
            arrays: RefCell::default(),
            size,
            spent: Cell::new(0),
        }
    }

    /// Accounts for work worth so many bytes. References let a small file ask for any amount.
    pub fn spend(&self, bytes: usize) -> Result<(), Cause> {
        self.spent.set(self.spent.get().saturating_add(bytes as u64));
        limits::check_unpacked(self.size, self.spent.get())
    }

    /// The element of this name that a URL such as `#cube` means.
    pub fn get(&self, name: &str, url: &str) -> Option<ElementRef<'a>> {
        let id = url.strip_prefix('#').unwrap_or(url);
        let decoded = || percent_encoding::percent_decode_str(id).decode_utf8_lossy();
        let find = |id: &str| self.by_id.get(&IdQuery(name, id)).copied();
        find(id).or_else(|| find(&decoded()))
    }

    /// The element of this name that one of `element`'s attributes refers to.
    pub fn follow(&self, element: ElementRef, attribute: &str, name: &str) -> Result<ElementRef<'a>, Cause> {
        let url = element.attribute(attribute).unwrap_or_default();
        self.get(name, url).ok_or_else(|| {
            Cause::Malformed(format!(
                "it refers to the {name} {}, which it does not have",
                excerpt(url.as_bytes())
            ))
        })
    }

    /// The `source` element of one of `parent`'s inputs.
    pub fn input(&self, parent: ElementRef, semantic: &str) -> Result<ElementRef<'a>, Cause> {
        let input = parent.all("input").find(|input| input.attribute("semantic") == Some(semantic));
        self.follow(
            input.ok_or_else(|| Cause::Malformed(format!("a {} has no {semantic}", parent.name)))?,
            "source",
            "source",
        )
    }

    pub fn numbers(&self, source: ElementRef<'a>) -> Result<NumberRows, Cause> {
        let accessor = source.find("technique_common/accessor");
        let shared = accessor.and_then(|accessor| self.follow(accessor, "source", "float_array").ok());
        let array = source.find("float_array").or(shared).or(source.find("int_array")).unwrap_or(source);
        let mut arrays = self.arrays.borrow_mut();
        if !arrays.contains_key(&identity(array)) {
            let values = xml::numbers(array.text()).map(|number| number.map(|it| it as f32));
            arrays.insert(identity(array), values.collect::<Result<Vec<_>, _>>()?.into());
        }
        let stated = |name| accessor?.attribute(name)?.parse::<usize>().ok();
        Ok(NumberRows {
            values: arrays[&identity(array)].clone(),
            offset: stated("offset").unwrap_or(0),
            stride: stated("stride").unwrap_or(1).max(1),
        })
    }

    pub fn names(&self, source: ElementRef<'a>) -> Result<Vec<&'a str>, Cause> {
        let text = source.find("Name_array").or(source.find("IDREF_array")).map_or("", XmlElement::text);
        self.spend(text.len()).map(|()| text.split_whitespace().collect())
    }

    /// The whole numbers in an element. Those below zero become `u32::MAX`.
    pub fn indices(&self, element: Option<ElementRef>) -> Result<Vec<u32>, Cause> {
        let text = element.map_or("", XmlElement::text);
        self.spend(4 * text.len())?;
        xml::numbers(text)
            .map(|number| number.map(|it| if it < 0.0 { u32::MAX } else { it as u32 }))
            .collect()
    }
}

/// Looks up a pair of strings that live longer than these.
#[derive(Hash)]
struct IdQuery<'k>(&'k str, &'k str);

impl hashbrown::Equivalent<(&str, &str)> for IdQuery<'_> {
    fn equivalent(&self, key: &(&str, &str)) -> bool {
        (self.0, self.1) == *key
    }
}

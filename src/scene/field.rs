//! Values that a file gives to each vertex, such as a lidar's intensity.

/// A named number for each vertex of a mesh.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Field {
    /// The file's name for it.
    pub name: String,
    /// One for each vertex, measured from `offset`. NaN stands for none.
    pub values: Vec<f32>,
    /// Added to each value, so that `f32` is enough for a time stamp.
    pub offset: f64,
    /// If the values are classes, the name of each from 0 on. Names may be empty.
    pub labels: Vec<String>,
}

impl Field {
    /// An empty field for values of about this size.
    pub fn near(name: impl Into<String>, value: f64) -> Self {
        let is_large = value.abs() > 1e5 && value.abs() < 1e19 && f64::from(value as f32) != value;
        Self { name: name.into(), offset: if is_large { value.round() } else { 0.0 }, ..Self::default() }
    }

    /// Adds the next vertex's value.
    pub fn push(&mut self, value: f64) {
        self.values.push((value - self.offset) as f32);
    }

    /// A vertex's value.
    pub fn value(&self, vertex: usize) -> f64 {
        f64::from(self.values[vertex]) + self.offset
    }

    /// The name of the class that a value stands for, if it has one.
    pub fn label(&self, value: f64) -> Option<&str> {
        self.labels.get(value as usize).map(String::as_str).filter(|label| !label.is_empty() && value >= 0.0)
    }
}

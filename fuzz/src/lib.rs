//! What the fuzz targets share.

mod choices;
mod files;
mod mutation;
mod scenes;
mod uses;

use std::sync::Once;

pub use choices::Choices;
pub use files::{load, load_any, load_three_mf, load_zipped};
pub use scenes::scene;
pub use uses::{compare, draw, measure};

/// On one thread, the same input always takes the same path.
pub fn use_one_thread() {
    static POOL: Once = Once::new();
    POOL.call_once(|| {
        rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap()
    });
}

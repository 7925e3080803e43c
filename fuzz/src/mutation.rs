//! Changes of whole numbers in text, which changes of single bytes seldom make.

use std::ops::Range;

const EXTREMES: &str = "0 1 -1 2 3 0. -1. 0.5 255 256 1000 65535 65536 20000000 2147483647 2147483648 4294967295 \
    4294967296 9223372036854775807 18446744073709551615 1.E-7 1.E-30 1.E-320 1.E9 1.E19 3.E38 -3.E38 1.E300 1.E999 nan";

fn numbers(text: &[u8]) -> Vec<Range<usize>> {
    let is_numeric = |byte: &u8| matches!(byte, b'0'..=b'9' | b'.' | b'-');
    let (mut found, mut start) = (Vec::new(), 0);
    for run in text.chunk_by(|a, b| is_numeric(a) == is_numeric(b)) {
        if run.iter().any(u8::is_ascii_digit) {
            found.push(start..start + run.len());
        }
        start += run.len();
    }
    found
}

/// The text with one of its numbers replaced by an extreme, or by another, which may be a reference.
fn with_other_number(text: &[u8], seed: u32) -> Option<Vec<u8>> {
    let mut state = u64::from(seed);
    let mut below = |count: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        ((state >> 33) as usize).checked_rem(count)
    };
    let is_text = text.iter().take(64).all(|&byte| byte != 0);
    if !is_text || below(2)? == 0 {
        return None;
    }
    let (numbers, extremes) = (numbers(text), EXTREMES.split(' ').collect::<Vec<_>>());
    let old = &numbers[below(numbers.len())?];
    let new = match below(2)? {
        0 => extremes[below(extremes.len())?].as_bytes(),
        _ => &text[numbers[below(numbers.len())?].clone()],
    };
    Some([&text[..old.start], new, &text[old.end..]].concat())
}

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    match with_other_number(&data[..size], seed).filter(|changed| changed.len() <= max_size) {
        Some(changed) => {
            data[..changed.len()].copy_from_slice(&changed);
            changed.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, max_size),
    }
});

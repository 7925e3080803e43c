//! E57, with the checksums of its pages mended, as no mutation would keep them.
#![no_main]

/// CRC-32C, bit by bit.
fn checksum(bytes: &[u8]) -> u32 {
    let step = |sum: u32, _| sum >> 1 ^ (sum & 1) * 0x82f6_3b78;
    !bytes.iter().fold(!0, |sum, &byte| (0..8).fold(sum ^ u32::from(byte), step))
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut file = input.to_vec();
    for page in file.chunks_exact_mut(1024) {
        let sum = checksum(&page[..1020]);
        page[1020..].copy_from_slice(&sum.to_be_bytes());
    }
    rastty_fuzz::load("a.e57", &file);
});

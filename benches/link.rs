//! Runs the viewer behind simulated links, and measures its frame rate and how far it lags.
//!
//! `cargo bench --bench link -- [ARGUMENTS OF RASTTY]`; see docs/performance.md. It needs Unix.

#[path = "../tests/support/mod.rs"]
mod support;

use std::io::{Read, Write};
use std::sync::mpsc::{Receiver, channel};
use std::thread;
use std::time::{Duration, Instant};

fn main() -> anyhow::Result<()> {
    let given: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let arguments: Vec<&str> = given.iter().map(String::as_str).chain(["--spin"]).collect();
    println!("kbit/s  round trip ms  frames a second  lag ms");
    for (kbit, round_trip_ms) in [(10_000, 100), (2000, 100), (1000, 100), (256, 200)] {
        let (rate, lag) = measure(&arguments, kbit, Duration::from_millis(round_trip_ms))?;
        println!("{kbit:6} {round_trip_ms:14} {rate:16.1} {:7}", lag.as_millis());
    }
    Ok(())
}

/// Spins for some seconds and presses `q`. The lag is how long the screen then goes on changing.
///
/// Like sshd, the link takes any amount of output at once, and delivers it at its own pace.
fn measure(arguments: &[&str], kbit: u32, round_trip: Duration) -> anyhow::Result<(f64, Duration)> {
    const SPIN: Duration = Duration::from_secs(5);
    const END_OF_FRAME: &[u8] = b"\x1b[?2026l";
    let on_arrival = |packets: Receiver<(Instant, Vec<u8>)>| {
        packets.into_iter().map(|(due, bytes)| {
            thread::sleep(due.saturating_duration_since(Instant::now()));
            bytes
        })
    };

    let size = portable_pty::PtySize { cols: 200, rows: 50, pixel_width: 1600, pixel_height: 800 };
    let pty = portable_pty::native_pty_system().openpty(size)?;
    let mut child = { pty.slave }.spawn_command(support::rastty(arguments))?;
    let (mut output, mut input) = (pty.master.try_clone_reader()?, pty.master.take_writer()?);
    let ((down, downstream), (up, upstream)) = (channel(), channel());
    thread::spawn(move || on_arrival(upstream).try_for_each(|bytes| input.write_all(&bytes)));
    thread::spawn(move || {
        let (mut packet, mut free) = ([0; 1400], Instant::now());
        while let Ok(length @ 1..) = output.read(&mut packet) {
            free = free.max(Instant::now()) + Duration::from_millis(8 * length as u64) / kbit;
            _ = down.send((free + round_trip / 2, packet[..length].to_vec()));
        }
    });
    let (keyboard, quit) = (up.clone(), Instant::now() + SPIN);
    thread::spawn(move || {
        thread::sleep(SPIN);
        keyboard.send((quit + round_trip / 2, b"q".to_vec()))
    });

    let (mut terminal, mut seen) = (support::Emulator::new(200, 50), Vec::new());
    for bytes in on_arrival(downstream) {
        _ = up.send((Instant::now() + round_trip / 2, terminal.play(&bytes).into_bytes()));
        if Instant::now() < quit {
            seen.extend(bytes);
        }
    }
    let lag = quit.elapsed();
    anyhow::ensure!(child.wait()?.success(), "rastty failed:\n{}", terminal.text());
    let frames = seen.windows(END_OF_FRAME.len()).filter(|bytes| *bytes == END_OF_FRAME).count();
    Ok((frames as f64 / SPIN.as_secs_f64(), lag))
}

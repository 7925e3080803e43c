//! Flow control against a link that is played on a simulated clock.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use rastty::Format;

use super::detail::Detail;
use super::link::Link;

const TICK: Duration = Duration::from_millis(1);
const INTERVAL: Duration = Duration::from_micros(16_667);

struct Simulation {
    now: Instant,
    link: Link,
    detail: Detail,
    bytes_per_second: f64,
    round_trip: Duration,
    /// When the wire will have carried all that it has been given.
    wire_free: Instant,
    replies: VecDeque<Instant>,
    next_frame: Instant,
}

#[derive(Debug, Default)]
struct LinkOutcome {
    frames_per_second: f64,
    /// The longest time from sending a frame to its acknowledgement.
    lag: Duration,
    bytes: usize,
}

impl Simulation {
    fn new(kilobits: f64, round_trip_ms: u64) -> Self {
        let (start, round_trip) = (Instant::now(), Duration::from_millis(round_trip_ms));
        let (mut link, now) = (Link::new(start, true), start + round_trip);
        link.ask_position(start, 0);
        link.position_arrived(now);
        let detail = Detail::new(&Format::default(), 10_000, link.rate(now), None);
        let bytes_per_second = kilobits * 125.0;
        Self {
            now,
            link,
            detail,
            bytes_per_second,
            round_trip,
            wire_free: now,
            replies: VecDeque::new(),
            next_frame: now,
        }
    }

    fn transmit(&mut self, bytes: usize) -> Duration {
        self.wire_free =
            self.wire_free.max(self.now) + Duration::from_secs_f64(bytes as f64 / self.bytes_per_second);
        self.replies.push_back(self.wire_free + self.round_trip);
        self.wire_free + self.round_trip - self.now
    }

    /// Spins a model whose exact frame takes 50 kB.
    fn spin(&mut self, seconds: u32) -> LinkOutcome {
        let mut outcome = LinkOutcome::default();
        for _ in 0..seconds * 1000 {
            self.now += TICK;
            while self.replies.pop_front_if(|at| *at <= self.now).is_some() {
                self.link.position_arrived(self.now);
            }
            if self.link.ready_at(self.now).is_some_and(|at| at.max(self.next_frame) <= self.now) {
                if self.link.wants_ping(self.now) {
                    self.link.ask_position(self.now, 0);
                    self.transmit(4);
                }
                let shrink = (1.0 + f64::from(self.detail.tolerance())).powf(0.55)
                    * (self.detail.coarseness() as f64).powf(1.5);
                let bytes = (50e3 / shrink) as usize;
                self.detail.adapt(bytes, Detail::budget(self.link.rate(self.now), INTERVAL));
                assert!(self.link.send(self.now, bytes));
                outcome.lag = outcome.lag.max(self.transmit(bytes));
                outcome.frames_per_second += 1.0 / f64::from(seconds);
                outcome.bytes += bytes;
                self.next_frame = (self.next_frame + INTERVAL).max(self.now + INTERVAL / 2);
            }
        }
        outcome
    }
}

#[test]
fn each_link_keeps_its_frame_rate_with_little_lag() {
    for (kilobits, round_trip, frames_per_second, lag) in
        [(10e3, 100, 45.0, 300), (1e3, 100, 15.0, 400), (256.0, 200, 6.0, 800)]
    {
        let outcome = Simulation::new(kilobits, round_trip).spin(10);
        assert!(outcome.frames_per_second >= frames_per_second, "{kilobits} kbit/s: {outcome:?}");
        assert!(outcome.lag <= Duration::from_millis(lag), "{kilobits} kbit/s: {outcome:?}");
    }
}

#[test]
fn colour_gives_way_before_resolution() {
    let settled = |kilobits| {
        let mut simulation = Simulation::new(kilobits, 50);
        simulation.spin(10);
        (simulation.detail.tolerance() > 0, simulation.detail.coarseness() > 1)
    };
    assert_eq!([settled(1e6), settled(1e4), settled(200.0)], [(false, false), (true, false), (true, true)]);
}

#[test]
fn a_link_that_slows_down_and_speeds_up_is_followed() {
    let mut simulation = Simulation::new(50e3, 60);
    simulation.spin(3);
    simulation.bytes_per_second = 125e3;
    simulation.spin(8);
    assert!(simulation.spin(3).lag < Duration::from_millis(300));
    simulation.bytes_per_second = 6e6;
    simulation.spin(3);
    assert!(simulation.spin(2).frames_per_second > 58.0 && simulation.detail.tolerance() == 0);
}

#[test]
fn a_round_trip_that_grows_is_not_taken_for_a_slow_link() {
    let mut simulation = Simulation::new(50e3, 20);
    simulation.spin(3);
    simulation.round_trip = Duration::from_millis(250);
    simulation.spin(10);
    let outcome = simulation.spin(2);
    assert!(outcome.frames_per_second > 55.0 && simulation.detail.tolerance() == 0, "{outcome:?}");
}

#[test]
fn a_multiplexer_that_answers_at_once_is_sent_no_more_than_a_slow_link_carries() {
    let mut simulation = Simulation::new(1e6, 1);
    simulation.link.distrust_replies();
    let outcome = simulation.spin(10);
    assert!(outcome.bytes < 10 * 126_000 && outcome.frames_per_second > 15.0, "{outcome:?}");
}

#[test]
fn nothing_piles_up_in_a_stall_of_a_minute_and_the_rate_returns() {
    let mut simulation = Simulation::new(10e3, 100);
    simulation.spin(3);
    simulation.wire_free = simulation.now + Duration::from_secs(60);
    assert!(simulation.spin(60).bytes < 250_000);
    simulation.spin(2);
    let outcome = simulation.spin(2);
    assert!(outcome.frames_per_second > 45.0 && outcome.lag < Duration::from_millis(200), "{outcome:?}");
}

#[test]
fn lost_replies_are_written_off_when_a_later_query_is_answered() {
    let mut simulation = Simulation::new(10e3, 100);
    simulation.spin(1);
    simulation.replies.clear();
    let Simulation { link, .. } = &mut simulation;
    let nudge = link.nudge_at().unwrap();
    assert_eq!(link.ready_at(nudge), None);
    link.ask_device(nudge);
    link.device_arrived(nudge + TICK);
    assert_eq!((link.ready_at(nudge + TICK), link.nudge_at()), (Some(nudge + TICK), None));
}

#[test]
fn a_silent_terminal_is_paced_by_time_and_never_asked() {
    let start = Instant::now();
    let (mut link, now) = (Link::new(start, true), start + Duration::from_secs(5));
    link.ask_position(start, 0);
    assert!(!link.send(now, 125_000));
    assert_eq!(link.ready_at(now), Some(now + Duration::from_secs(1)));
    assert_eq!((link.nudge_at(), link.replies_until(now)), (None, None));
}

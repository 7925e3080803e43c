//! Flow control: when the next frame may go.
//!
//! sshd takes megabytes before a write blocks, so only a reply from the far terminal shows that a
//! frame has arrived. Each frame ends with a query, and no more is sent than the link can carry in
//! one round trip and a short queue. The clock is an argument, so that tests can play it.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

/// How long a frame may wait behind others. It keeps the link busy through jitter.
const QUEUE: Duration = Duration::from_millis(40);

/// How long replies may stay away before the terminal is asked whether they were lost.
const SILENCE: Duration = Duration::from_secs(2);

/// Bytes a second, until a frame has been timed.
const FIRST_GUESS: f32 = 64e3;

/// The time that a frame smaller than this takes is mostly noise.
const MEASURABLE: usize = 600;

/// The share of a frame's time that the next waits. Sending a little faster than the estimate
/// finds out when the link can carry more.
const HASTE: f32 = 0.8;

const MOST_IN_FLIGHT: usize = 64;

/// A query that has not been answered.
#[derive(Clone, Copy)]
enum Query {
    /// For the cursor's position, after so many bytes.
    Position { sent: Instant, bytes: usize },
    /// For the device's attributes.
    Mark,
}

/// What is known of the way to the terminal, and what is on it.
pub struct Link {
    opened: Instant,
    /// The rate that is assumed of a terminal that never answers.
    blind_rate: f32,
    /// The most that is believed of what replies show.
    ceiling: f32,
    /// With nothing queued; `None` until the terminal has answered.
    round_trip: Option<Duration>,
    /// Fading sums of bytes and of the seconds that they took.
    carried: (f32, f32),
    /// Whether the rate is more than a guess.
    is_timed: bool,
    in_flight: VecDeque<Query>,
    last_reply: Instant,
    last_query: Instant,
    /// The highest rate since the round trip was last timed.
    peak_rate: f32,
    /// When the frames sent so far should have left.
    free_at: Instant,
}

impl Link {
    /// A link of which nothing is known but whether it is SSH.
    pub fn new(now: Instant, remote: bool) -> Self {
        Self {
            opened: now,
            blind_rate: if remote { 125e3 } else { 1.5e6 },
            ceiling: f32::INFINITY,
            round_trip: None,
            carried: (FIRST_GUESS * 1e-3, 1e-3),
            in_flight: VecDeque::with_capacity(2 * MOST_IN_FLIGHT),
            last_reply: now,
            last_query: now,
            is_timed: false,
            peak_rate: 0.0,
            free_at: now,
        }
    }

    /// The replies come from something nearer than the terminal, and say nothing of the rest of the
    /// way. So no more is sent than to a silent terminal.
    pub fn distrust_replies(&mut self) {
        self.ceiling = self.blind_rate * HASTE;
    }

    /// The time from a query to its reply, if the terminal answers.
    pub fn round_trip(&self) -> Option<Duration> {
        self.round_trip
    }

    /// Bytes a second.
    pub fn rate(&self, now: Instant) -> f32 {
        match self.round_trip {
            Some(_) => (self.carried.0 / self.carried.1).min(self.ceiling),
            // Silence may be only a long round trip, so the rate starts low and doubles.
            None => {
                (FIRST_GUESS / 2.0 * (5.0 * (now - self.opened).as_secs_f32()).exp2()).min(self.blind_rate)
            }
        }
    }

    /// The bytes that may go in one piece without being felt. A silent terminal that is not behind
    /// SSH is most likely near.
    pub fn burst(&self, now: Instant) -> usize {
        let rate = if self.round_trip.is_some() { self.rate(now) } else { self.blind_rate };
        (rate * 0.1) as usize
    }

    /// Notes a frame, and returns whether it has to end with a query for the position.
    pub fn send(&mut self, now: Instant, bytes: usize) -> bool {
        let haste = if self.round_trip.is_some() { HASTE } else { 1.0 };
        self.free_at = now + self.time_for(bytes, now).mul_f32(haste);
        if self.round_trip.is_some() {
            self.ask_position(now, bytes);
        }
        self.round_trip.is_some()
    }

    /// Notes a query for the position that follows `bytes`.
    pub fn ask_position(&mut self, now: Instant, bytes: usize) {
        self.in_flight.push_back(Query::Position { sent: now, bytes });
        self.last_query = now;
        if bytes == 0 {
            self.peak_rate = self.rate(now);
        }
    }

    /// Notes a query for the device's attributes.
    pub fn ask_device(&mut self, now: Instant) {
        if self.in_flight.len() < 2 * MOST_IN_FLIGHT {
            self.in_flight.push_back(Query::Mark);
        }
        self.last_query = now;
    }

    /// The terminal has told its position.
    pub fn position_arrived(&mut self, now: Instant) {
        let Some((sent, bytes)) = self.frames().next() else { return };
        while let Some(Query::Mark) = self.in_flight.pop_front() {}
        let latency = now.saturating_duration_since(sent);
        let round_trip = match self.round_trip {
            // A bare query on an idle link shows that the way has become longer.
            Some(_) if bytes == 0 && latency < SILENCE => latency,
            known => known.unwrap_or(latency).min(latency),
        };
        self.round_trip = Some(round_trip);
        if bytes >= MEASURABLE {
            // The frame had the link from its own start or from the end of the one before.
            let took = now.saturating_duration_since(self.last_reply.max(sent + round_trip));
            // A stall says little about the rate after it.
            let took = took.min(4 * self.time_for(bytes, now) + 5 * QUEUE).as_secs_f32().max(1e-5);
            self.carried = (0.8 * self.carried.0 + bytes as f32, 0.8 * self.carried.1 + took);
            (self.is_timed, self.peak_rate) = (true, self.peak_rate.max(self.rate(now)));
        }
        self.last_reply = now;
    }

    /// The terminal has told its attributes, so what was asked before that is answered or lost.
    pub fn device_arrived(&mut self, now: Instant) {
        if let Some(mark) = self.in_flight.iter().position(|query| matches!(query, Query::Mark)) {
            self.in_flight.drain(..=mark);
        }
        self.last_reply = now;
    }

    /// When the next frame may go; `None` if a reply has to come first.
    pub fn ready_at(&self, now: Instant) -> Option<Instant> {
        let (Some(round_trip), Some((sent, bytes))) = (self.round_trip, self.frames().next()) else {
            let is_known_empty = self.round_trip.is_some() && self.ceiling.is_infinite();
            return Some(if is_known_empty { now } else { self.free_at });
        };
        // A frame is acknowledged only when all of it has arrived, so the window has room for that.
        let oldest = if self.is_timed { self.time_for(bytes, now) } else { Duration::ZERO };
        let window = round_trip + QUEUE.max(oldest);
        let overdue = now > self.last_reply.max(sent + round_trip) + self.time_for(bytes, now) + QUEUE;
        let full = self.backlog(now) > window || self.in_flight.len() >= MOST_IN_FLIGHT;
        (!overdue && !full && !self.doubts_round_trip(now)).then_some(self.free_at)
    }

    /// A way that has become longer looks like one that has become slower. Only a bare query on an
    /// empty link tells them apart, so after a steep fall the link is left to empty.
    fn doubts_round_trip(&self, now: Instant) -> bool {
        self.round_trip.is_some() && self.rate(now) < self.peak_rate / 3.0
    }

    /// Whether a bare query should go before the next frame, to time the round trip afresh.
    pub fn wants_ping(&self, now: Instant) -> bool {
        self.doubts_round_trip(now) && self.in_flight.is_empty()
    }

    /// When to ask for the attributes, in case the replies that are awaited were lost.
    pub fn nudge_at(&self) -> Option<Instant> {
        self.round_trip.and(self.frames().next()).map(|_| self.last_reply.max(self.last_query) + SILENCE)
    }

    /// Until when a reply may still come; `None` if none is awaited.
    pub fn replies_until(&self, now: Instant) -> Option<Instant> {
        let until = match self.round_trip {
            Some(round_trip) => {
                self.last_reply.max(self.last_query) + round_trip + self.backlog(now) + SILENCE
            }
            None => self.last_query + SILENCE / 2,
        };
        (!self.in_flight.is_empty() && until > now).then_some(until)
    }

    /// Gives up on the replies that are awaited.
    pub fn forget(&mut self) {
        self.in_flight.clear();
    }

    fn frames(&self) -> impl Iterator<Item = (Instant, usize)> {
        self.in_flight.iter().filter_map(|query| match *query {
            Query::Position { sent, bytes } => Some((sent, bytes)),
            Query::Mark => None,
        })
    }

    fn backlog(&self, now: Instant) -> Duration {
        self.time_for(self.frames().map(|(_, bytes)| bytes).sum(), now)
    }

    fn time_for(&self, bytes: usize, now: Instant) -> Duration {
        Duration::from_secs_f32(bytes as f32 / self.rate(now))
    }
}

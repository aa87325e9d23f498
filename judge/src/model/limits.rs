//! Limits, and the way people write and read them.

use std::{fmt, str::FromStr, time::Duration};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Limits {
    /// CPU time, summed over threads and processes.
    pub time: Duration,
    /// Peak resident memory. The stack may use all of it.
    pub memory: Bytes,
    pub output: Bytes,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: Duration::from_secs(2), memory: Bytes::mib(256), output: Bytes::mib(64) }
    }
}

impl Limits {
    /// Checkers, generators and validators: generous, since they are not being judged.
    pub const HELPER: Self =
        Self { time: Duration::from_secs(10), memory: Bytes::mib(2048), output: Bytes::mib(1024) };

    /// Ends a program that waits for ever, which the CPU limit never would.
    pub fn wall(&self) -> Duration {
        self.time * 2 + Duration::from_secs(1)
    }

    /// Each new thread reserves this much, and a small machine refuses a larger reservation.
    pub fn stack(&self) -> Bytes {
        self.memory.min(Bytes::mib(2048))
    }

    /// All the files in the scratch folder together.
    pub fn scratch(&self) -> Bytes {
        self.output.max(Bytes::mib(16))
    }

    /// A run goes on a while past its limit, so that a near miss is reported with its true time.
    pub fn time_before_kill(&self) -> Duration {
        self.time + (self.time / 2).max(Duration::from_millis(100))
    }
}

/// A build that passes one of these is a compile error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct CompileLimits {
    pub time: Duration,
    pub memory: Bytes,
    /// The program's own files together.
    pub code: Bytes,
}

impl Default for CompileLimits {
    fn default() -> Self {
        Self { time: Duration::from_secs(60), memory: Bytes::mib(4096), code: Bytes::mib(256) }
    }
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Bytes(pub u64);

impl Bytes {
    pub const fn kib(count: u64) -> Self {
        Self(count.saturating_mul(1 << 10))
    }

    pub const fn mib(count: u64) -> Self {
        Self(count.saturating_mul(1 << 20))
    }

    pub const fn in_kib(self) -> u64 {
        self.0 >> 10
    }

    pub const fn in_mib(self) -> u64 {
        self.0 >> 20
    }
}

impl FromStr for Bytes {
    type Err = String;

    /// Judges write "256 MB" and mean MiB, so both spellings are binary.
    fn from_str(text: &str) -> Result<Self, String> {
        let unit = |name: &str| match name {
            "b" => Some(1.0),
            "k" | "kb" | "kib" => Some(1024.0),
            "m" | "mb" | "mib" => Some(1024.0 * 1024.0),
            "g" | "gb" | "gib" => Some(1024.0 * 1024.0 * 1024.0),
            _ => None,
        };
        parse_quantity(text, unit)
            .filter(|bytes| (1.0..=(1u64 << 40) as f64).contains(bytes))
            .map(|bytes| Self(bytes as u64))
            .ok_or_else(|| {
                format!("{text:?} is not a size from 1B to 1024GiB; write it like \"256MiB\"")
            })
    }
}

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (shift, unit) = match self.0 {
            0..0x400 => (0, "B"),
            0x400..0x10_0000 => (10, "KiB"),
            0x10_0000..0x4000_0000 => (20, "MiB"),
            _ => (30, "GiB"),
        };
        f.pad(&format!("{} {unit}", three_digits(self.0 as f64 / (1u64 << shift) as f64)))
    }
}

pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let unit = |name: &str| match name {
        "ms" => Some(0.001),
        "s" | "sec" => Some(1.0),
        "m" | "min" => Some(60.0),
        "h" => Some(3600.0),
        _ => None,
    };
    parse_quantity(text, unit)
        .filter(|seconds| (0.001..=86_400.0).contains(seconds))
        .map(Duration::from_secs_f64)
        .ok_or_else(|| {
            format!("{text:?} is not a time from 1ms to 24h; write it like \"2s\" or \"500ms\"")
        })
}

pub fn format_duration(duration: Duration) -> String {
    match duration.as_secs_f64() {
        seconds if seconds < 1.0 => format!("{} ms", three_digits((seconds * 1e4).round() / 10.0)),
        seconds => format!("{} s", three_digits(seconds)),
    }
}

fn parse_quantity(text: &str, unit: impl Fn(&str) -> Option<f64>) -> Option<f64> {
    let (number, name) = text.split_at(text.find(char::is_alphabetic)?);
    Some(number.trim().parse::<f64>().ok()? * unit(&name.trim().to_ascii_lowercase())?)
}

fn three_digits(value: f64) -> f64 {
    let scale = match value {
        ..10.0 => 100.0,
        ..100.0 => 10.0,
        _ => 1.0,
    };
    (value * scale).round() / scale
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_quantities_as_people_write_them() {
        assert_eq!("256MiB".parse(), Ok(Bytes::mib(256)));
        assert_eq!("1.5 gb".parse(), Ok(Bytes::mib(1536)));
        assert_eq!(parse_duration("500ms"), Ok(Duration::from_millis(500)));
        assert_eq!(parse_duration("2.5 s"), Ok(Duration::from_millis(2500)));
    }

    #[test]
    fn refuses_quantities_without_a_unit_or_out_of_range() {
        for text in ["", "256", "-1MiB", "0s", "inf", "1e999s", "2초", "99999999GiB"] {
            assert!(text.parse::<Bytes>().is_err(), "{text}");
            assert!(parse_duration(text).is_err(), "{text}");
        }
    }

    #[test]
    fn shows_three_digits() {
        assert_eq!(Bytes(6_900_000).to_string(), "6.58 MiB");
        assert_eq!(Bytes::mib(256).to_string(), "256 MiB");
        assert_eq!(format_duration(Duration::from_micros(432)), "0.4 ms");
        assert_eq!(format_duration(Duration::from_millis(1304)), "1.3 s");
    }
}

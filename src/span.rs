//! Lengths of a run, in the units that people think in.

use std::str::FromStr;
use std::time::Duration;

use crate::hardware::pit;
use crate::time::{PICOS_PER_SECOND, Time};

/// How far to run.
///
/// A [`Time`] or a [`Duration`] converts into one, and text parses as on the command line:
///
/// ```
/// use mode13::{Span, Time};
/// assert_eq!("1.5s".parse(), Ok(Span::Time(Time::from_millis(1500))));
/// assert_eq!("70frames".parse(), Ok(Span::Frames(70)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Span {
    /// Exactly this much virtual time.
    Time(Time),
    /// Until the beam has started this many more scan lines.
    Lines(u64),
    /// Until the beam has finished this many more frames.
    Frames(u64),
    /// This many periods of the BIOS's 18.2 Hz tick, whatever the timer has since been set to.
    Ticks(u64),
}

impl Span {
    /// The length, taking lines and frames to be mode 13h's.
    pub fn nominal(self) -> Time {
        use crate::hardware::vga::{CLOCK_25_MHZ, STANDARD_DOTS, STANDARD_LINES};
        match self {
            Span::Time(time) => time,
            Span::Lines(lines) => CLOCK_25_MHZ.time_of(lines.saturating_mul(STANDARD_DOTS)),
            Span::Frames(frames) => Span::Lines(frames.saturating_mul(STANDARD_LINES)).nominal(),
            Span::Ticks(ticks) => pit::CLOCK.time_of(ticks.saturating_mul(pit::CLOCKS_PER_TICK)),
        }
    }
}

impl From<Time> for Span {
    fn from(time: Time) -> Span {
        Span::Time(time)
    }
}

impl From<Duration> for Span {
    fn from(duration: Duration) -> Span {
        Span::Time(Time::from_nanos(duration.as_nanos().try_into().unwrap_or(u64::MAX)))
    }
}

/// Why text is not a [`Span`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SpanError {
    /// It does not start with a plain decimal number.
    #[error("{0:?} is not a duration such as 1.5s, 500ms, 2min, 70frames or 18ticks")]
    Number(String),
    /// The unit is missing or unknown.
    #[error("{0:?} needs one of the units us, ms, s, min, h, days, lines, frames or ticks")]
    Unit(String),
    /// Lines, frames and ticks come whole.
    #[error("{0:?} must be a whole number")]
    Fraction(String),
    /// It is beyond [`Time::LIMIT`].
    #[error("{0:?} is longer than the limit of 200 days")]
    TooLong(String),
}

impl FromStr for Span {
    type Err = SpanError;

    fn from_str(text: &str) -> Result<Span, SpanError> {
        let lower = text.trim().to_ascii_lowercase();
        let number = lower.trim_end_matches(|c: char| c.is_alphabetic());
        let unit = &lower[number.len()..];
        let trillionths = parse_decimal(number.trim_end()).ok_or_else(|| SpanError::Number(text.into()))?;

        let one = u128::from(PICOS_PER_SECOND);
        let narrow = |wide: u128| u64::try_from(wide).unwrap_or(u64::MAX);
        let time = |unit: Time| {
            Span::Time(Time::from_picos(narrow(trillionths.saturating_mul(unit.as_picos().into()) / one)))
        };
        let count = || match trillionths % one {
            0 => Ok(narrow(trillionths / one)),
            _ => Err(SpanError::Fraction(text.into())),
        };
        let span = match unit {
            "us" | "µs" => time(Time::from_micros(1)),
            "ms" => time(Time::from_millis(1)),
            "s" | "sec" | "second" | "seconds" => time(Time::from_secs(1)),
            "min" | "minute" | "minutes" => time(Time::from_secs(60)),
            "h" | "hour" | "hours" => time(Time::from_secs(3600)),
            "day" | "days" => time(Time::from_secs(86_400)),
            "line" | "lines" => Span::Lines(count()?),
            "frame" | "frames" => Span::Frames(count()?),
            "tick" | "ticks" => Span::Ticks(count()?),
            _ => return Err(SpanError::Unit(text.into())),
        };
        if span.nominal() > Time::LIMIT {
            return Err(SpanError::TooLong(text.into()));
        }
        Ok(span)
    }
}

/// A decimal number in trillionths. A float would not bring a recorded instant back exactly.
fn parse_decimal(text: &str) -> Option<u128> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let digits = || whole.bytes().chain(fraction.bytes());
    if digits().next().is_none() || !digits().all(|digit| digit.is_ascii_digit()) {
        return None;
    }
    Some(format!("{whole}{fraction:0<12.12}").parse().unwrap_or(u128::MAX))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_parse_however_they_are_typed() {
        for text in ["1.5s", "1500ms", " 1.5 S ", "0.025min", "1500000us", "1.500000000000000s"] {
            assert_eq!(text.parse(), Ok(Span::Time(Time::from_millis(1500))), "{text}");
        }
        assert_eq!("18 Ticks".parse(), Ok(Span::Ticks(18)));
    }

    #[test]
    fn a_printed_time_parses_back_exactly() {
        for time in [Time::ZERO, Time::from_secs(10), Time::LIMIT - Time::from_picos(1)] {
            assert_eq!(time.to_string().parse(), Ok(Span::Time(time)));
        }
    }

    #[test]
    fn each_mistake_has_its_own_error() {
        let error = |text: &str| text.parse::<Span>().unwrap_err();
        for text in ["", "s", "-1s", "1,5s", "1e3s", "1.2.3s"] {
            assert_eq!(error(text), SpanError::Number(text.into()));
        }
        assert!(matches!(error("10"), SpanError::Unit(_)));
        assert!(matches!(error("1.5frames"), SpanError::Fraction(_)));
        assert!(matches!(error("4801h"), SpanError::TooLong(_)));
        assert!(matches!(error(&format!("{}s", "9".repeat(60))), SpanError::TooLong(_)));
    }
}

//! Tokens as numbers, by the ICPC grammar: a sign, digits with a point, an exponent. Infinities,
//! NaN, hexadecimal and whatever overflows a double are text.

use std::io::Write;

use super::{Tolerance, spacing::is_space, stream::Stream};

/// No double needs more digits than this to be rounded correctly.
const SIGNIFICANT_DIGITS: usize = 800;

impl Tolerance {
    #[inline]
    pub(super) fn allows(self, expected: f64, actual: f64) -> bool {
        // Decimals that differ by just the tolerance may differ by a hair more as doubles.
        let error = (actual - expected).abs() * (1.0 - 1e-9);
        error <= self.absolute || error <= self.relative * expected.abs()
    }

    /// The lengths of two plain decimals whose `common` first bytes already put them within the
    /// tolerance. Most reals are settled so, without being parsed.
    #[inline]
    pub(super) fn agrees_in_decimals(
        self,
        expected: &[u8],
        actual: &[u8],
        common: usize,
    ) -> Option<(usize, usize)> {
        /// What two numbers differ by at most, if they share this many decimals.
        const BOUNDS: [f64; 10] = [1.0, 1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-9];
        let digits = |bytes: &[u8]| bytes.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let shared = expected[..common].trim_prefix(b"-");
        // Six digits leave a double precise enough that parsing would say the same.
        let whole @ 1..=6 = digits(shared) else { return None };
        let decimals = shared[whole..]
            .strip_prefix(b".")
            .filter(|decimals| digits(decimals) == decimals.len())?;
        let length = |token: &[u8]| {
            Some(common + digits(&token[common..]))
                .filter(|&end| token.get(end).copied().is_some_and(is_space))
        };
        (BOUNDS[decimals.len().min(9)] <= self.absolute)
            .then(|| length(expected).zip(length(actual)))?
    }
}

/// The value and length of the token that starts `bytes`, if it is a number and ends inside them.
#[inline]
pub fn parse(bytes: &[u8]) -> Option<(f64, usize)> {
    let (value, length) = fast_float2::parse_partial::<f64, _>(bytes).ok()?;
    (value.is_finite() && is_space(*bytes.get(length)?)).then_some((value, length))
}

/// Reads a token of any length as a number, by respelling it as a short `0.DIGITSeEXPONENT`.
pub fn read(stream: &mut Stream) -> Option<f64> {
    let sign = read_sign(stream);
    let mut spelling = b"0.".to_vec();
    let mut exponent = 0_i64;
    let (mut has_digit, mut significant, mut after_point) = (false, 0, false);
    while let Some(byte) =
        stream.next_if(|byte| byte.is_ascii_digit() || (byte == b'.' && !after_point))
    {
        if byte == b'.' {
            after_point = true;
            continue;
        }
        has_digit = true;
        if byte == b'0' && significant == 0 {
            exponent -= i64::from(after_point);
            continue;
        }
        exponent += i64::from(!after_point);
        // One further digit that is not zero settles a tie as all of them would.
        if significant < SIGNIFICANT_DIGITS || (significant == SIGNIFICANT_DIGITS && byte != b'0') {
            spelling.push(byte);
            significant += 1;
        }
    }
    if stream.next_if(|byte| matches!(byte, b'e' | b'E')).is_some() {
        exponent = exponent.saturating_add(read_exponent(stream)?);
    }
    if !has_digit || stream.in_token() {
        return None;
    }
    writeln!(spelling, "e{}", exponent.clamp(-9999, 9999)).ok()?;
    parse(&spelling).map(|(value, _)| value * f64::from(sign))
}

fn read_sign(stream: &mut Stream) -> i8 {
    if stream.next_if(|byte| matches!(byte, b'+' | b'-')) == Some(b'-') { -1 } else { 1 }
}

fn read_exponent(stream: &mut Stream) -> Option<i64> {
    let sign = read_sign(stream);
    let digits = stream.bytes_while(|byte| byte.is_ascii_digit());
    let size = digits
        .map(|digit| i64::from(digit - b'0'))
        .reduce(|size, digit| size.saturating_mul(10).saturating_add(digit))?;
    Some(size * i64::from(sign))
}

//! The alphabet, the length and the rules of a field that is not numbers.

use super::{
    Width,
    draft::{Field, Values},
    input::Token,
    layout::Count,
    observed::{Evidence, Observed, Value, different, runs, tokens},
    ranges::round_up,
    rules::{corners, has_diagonal, is_symmetric, rare},
};
use crate::spec::Int;

const CLASSES: [(char, char); 3] = [('A', 'Z'), ('a', 'z'), ('0', '9')];
const MOST_CHOICES: usize = 24;

/// Digits are a string where their length is given, or where there are only zeros and ones.
pub fn are_numbers(observed: &[Observed<'_>], scope: &[Value]) -> bool {
    let lengths = different(tokens(observed).map(|it| it.text.len()));
    let is_long = lengths.last().is_some_and(|&it| it > 2);
    let is_bits = tokens(observed).all(|it| it.text.bytes().all(|it| b"01".contains(&it)))
        && tokens(observed).any(|it| it.text.trim_end_matches('0').len() > 3);
    let has_length = is_long
        && tokens(observed).all(|it| it.text.bytes().all(|it| it.is_ascii_digit()))
        && observed.iter().all(|it| it.cells.len() == 1)
        && (observed.len() > 2 || lengths.last() > Some(&4))
        && given_length(observed, scope, None).is_some_and(|it| !it.contains(['-', '*']));
    tokens(observed).all(Token::is_number) && !is_bits && !has_length
}

/// Whether they are a few words that come again and again, or have a form that no alphabet gives.
pub fn are_choices(observed: &[Observed<'_>]) -> bool {
    let (words, count) = (different(tokens(observed).map(|it| it.text)), tokens(observed).count());
    let is_word = |it: &&str| {
        different(it.bytes()).len() > 2
            && it.bytes().all(|it| it.is_ascii_alphabetic() || b"-_".contains(&it))
    };
    let has_form = |it: &&str| {
        it.contains(|it: char| it.is_ascii_alphanumeric())
            && it.contains(|it| ":/-,<>=+.".contains(it))
            && it.len() <= 19
            && (it.contains(|it: char| it.is_ascii_digit()) || it.len() == 3)
    };
    words.len() <= MOST_CHOICES
        && (words.len() * 4 <= count * 3 && words.iter().any(is_word)
            || words.iter().all(has_form)
            || words.iter().any(|it| !it.is_ascii()))
}

/// Whether lines of one length start with a small number or a word that says what kind each is.
pub fn start_with_kinds(lines: &[Observed<'_>]) -> bool {
    let kinds = different(lines.iter().map(|it| it.cells[0].text));
    let is_code = [&["1", "2"][..], &["0", "1"], &["1", "2", "3"]].contains(&&kinds[..]);
    let is_letter = (2..=4).contains(&kinds.len())
        && kinds.iter().all(|it| it.bytes().all(|it| it.is_ascii_alphabetic()));
    let has_larger = lines.iter().any(|it| it.integers().any(|it| it > 3));
    // Edges have no loops, and two kinds of line have some.
    let has_equal = lines.iter().any(|it| it.cells[0] == it.cells[1]);
    has_larger
        && (kinds.len() == 2 || has_equal || is_letter)
        && (is_code
            && lines.len() > 2 * kinds.len() - 2
            && lines.iter().all(|it| it.integers().count() == it.cells.len())
            || is_letter && lines.len() > kinds.len())
}

pub fn quoted(word: Token<'_>) -> Option<String> {
    let text =
        if word.integer().is_some() { word.text.to_owned() } else { format!("\"{}\"", word.text) };
    (!word.text.contains('"')).then_some(text)
}

fn choices(observed: &[Observed<'_>]) -> Option<Values> {
    let words = different(tokens(observed).map(|&it| quoted(it)))
        .into_iter()
        .collect::<Option<Vec<_>>>()?;
    (words.len() > 1).then(|| Values::Written(words.join(" | ")))
}

/// The name of the value that is the length of each word, other than the count of their `rows` if there is a choice.
fn given_length(observed: &[Observed<'_>], scope: &[Value], rows: Option<Count>) -> Option<String> {
    let is_length = |at: usize, times: Int, plus: Int| {
        let fits = |it: &Observed<'_>| {
            it.cells.iter().all(|cell| {
                it.scope[at].map(|it| it * times + plus) == Some(cell.text.len() as Int)
            })
        };
        scope[at].is_integer
            && !scope[at].is_round
            && scope[at].name != "T"
            && observed.iter().all(fits)
    };
    let mut places: Vec<_> = (0..scope.len()).rev().collect();
    places.sort_by_key(|&at| rows.is_some_and(|rows| rows.uses().any(|it| it == at)));
    let is_telling = tokens(observed).any(|it| it.text.len() > 3);
    let forms = [(1, 0, "", ""), (1, -1, "", "-1"), (2, 0, "2*", "")]
        .into_iter()
        .take(if is_telling { 3 } else { 1 });
    forms.into_iter().find_map(|(times, plus, before, after)| {
        let at = places.iter().find(|&&at| is_length(at, times, plus))?;
        Some(format!("{before}{}{after}", scope[*at].name))
    })
}

/// The length that all have, if an earlier value gives it or it is the same beyond chance.
pub fn length(observed: &[Observed<'_>], scope: &[Value], rows: Option<Count>) -> Option<String> {
    given_length(observed, scope, rows).or_else(|| {
        match different(tokens(observed).map(|it| it.text.len()))[..] {
            [length] if length == 1 || tokens(observed).count() > 1 => Some(length.to_string()),
            _ => None,
        }
    })
}

fn alphabet(text: &str, evidence: &Evidence) -> Option<(Vec<char>, Values)> {
    let seen = different(text.chars());
    let mut written = String::new();
    for (first, last) in CLASSES {
        let own: Vec<_> = seen.iter().copied().filter(|it| (first..=last).contains(it)).collect();
        let count = text.chars().filter(|it| own.contains(it)).count();
        // Few characters that come often, or that do not start the alphabet, have a meaning each.
        let starts_class = own.len() > 1 && own.iter().copied().eq((first..=last).take(own.len()));
        let is_class = own.len() >= evidence.by_width([14, 6, 5]) && count < own.len() * 12
            || starts_class && first == 'a' && own.len() >= evidence.by_width([27, 3, 2]);
        written += &if is_class { format!("{first}-{last}") } else { own.iter().collect() };
    }
    // A dash comes first, where it cannot be read as a range.
    let dash = if seen.contains(&'-') { "-" } else { "" };
    let others: String =
        seen.iter().filter(|it| !it.is_ascii_alphanumeric() && **it != '-').collect();
    (text.is_ascii() && !text.contains('"'))
        .then(|| (seen, Values::Written(format!("\"{dash}{others}{written}\""))))
}

fn free_length(lengths: &[usize], evidence: &Evidence) -> Option<String> {
    let (least, most) = (*lengths.first()? as Int, *lengths.last()? as Int);
    let usual = round_up(most.max(10));
    let max =
        evidence.by_width([most.max(4), usual, usual.max(evidence.largest_size.unwrap_or(50))]);
    Some(format!("[{}..{max}]", least.min(evidence.by_width([3, 1, 1])).min(max - 1)))
}

pub fn single(
    name: String,
    words: &[Observed<'_>],
    scope: &[Value],
    evidence: &mut Evidence,
) -> Option<Field> {
    if let Some(values) = joined_numbers(&name, words, evidence) {
        return Some(Field::new(name, values));
    }
    if let Some(choices) = are_choices(words).then(|| choices(words)).flatten() {
        let mut field = Field::new(name, choices);
        field.rules.extend(unique(words, evidence));
        return Some(field);
    }
    let texts: Vec<_> = tokens(words).map(|it| it.text).collect();
    let lengths = different(texts.iter().map(|it| it.len()));
    let shape = match length(words, scope, None) {
        Some(length) if length == "1" => String::new(),
        Some(length) => format!("[{length}]"),
        None => free_length(&lengths, evidence)?,
    };
    let is_number = |it: &&str| {
        it.bytes().all(|it| it.is_ascii_digit()) && (!it.starts_with('0') || *it == "0")
    };
    let (seen, mut values) = alphabet(&texts.concat(), evidence)?;
    if texts.iter().all(is_number) && seen.len() > 2 && lengths.last() > Some(&18) {
        values = Values::Written("digits".to_owned());
    }
    let mut field = Field::new(name + &shape, values);
    let is_balanced = |text: &&str| {
        text.bytes().try_fold(0usize, |depth, it| {
            if it == b'(' { Some(depth + 1) } else { depth.checked_sub(1) }
        }) == Some(0)
    };
    if seen == ['(', ')'] && texts.iter().all(is_balanced) && evidence.believes(4.0) {
        field.rules.push("balanced".to_owned());
    }
    if !shape.is_empty()
        && texts.iter().all(|it| it.len() > 1 && different(it.bytes()).len() == it.len())
        && texts.iter().any(|it| it.len() == seen.len())
        && evidence.believes(0.4 * texts.concat().len() as f64 - 1.5)
    {
        field.rules.push("distinct".to_owned());
    }
    field.rules.extend(unique(words, evidence).filter(|_| !shape.is_empty()));
    Some(field)
}

/// Numbers with the same marks between them, as in a time or a date. The first has the field's `name`.
fn joined_numbers(name: &str, words: &[Observed<'_>], evidence: &Evidence) -> Option<Values> {
    let is_mark = |it: char| ":/-.".contains(it);
    let [marks] =
        &different(tokens(words).map(|it| it.text.matches(is_mark).collect::<Vec<_>>()))[..]
    else {
        return None;
    };
    let part = |at: usize| {
        let texts = different(tokens(words).filter_map(|it| it.text.split(is_mark).nth(at)));
        let is_digits = |it: &&str| it.len() <= 4 && it.bytes().all(|it| it.is_ascii_digit());
        let numbers = texts.iter().map(|it| Some(it).filter(|it| is_digits(it))?.parse().ok());
        let seen: Vec<Int> = different(numbers.collect::<Option<Vec<_>>>()?);
        let (least, most) = (*seen.first()?, *seen.last()?);
        let (min, max) = match marks[0] {
            ":" if evidence.width > Width::Narrow && least < 60 => {
                (0, most.max(if at == 0 { 23 } else { 59 }))
            }
            _ if least > 100 => (least, most),
            _ => (least.min(1), most),
        };
        let is_padded = most < 100 && texts.iter().all(|it| it.len() == 2);
        Some(format!("{min}..{max}{}", if is_padded { " padded 2" } else { "" }))
    };
    let later =
        (1..).zip(marks).map(|(at, mark)| Some(format!(" \"{mark}\" {name}_{at}: {}", part(at)?)));
    let later = later.collect::<Option<String>>().filter(|_| (1..=2).contains(&marks.len()))?;
    Some(Values::Written(part(0)? + &later))
}

fn unique(words: &[Observed<'_>], evidence: &mut Evidence) -> Option<String> {
    let is_new = |run: &[Observed<'_>]| different(tokens(run).map(|it| it.text)).len() == run.len();
    (runs(words).any(|it| it.len() > 2) && runs(words).all(is_new) && evidence.believes(2.0))
        .then(|| "unique".to_owned())
}

/// Words with spaces between them, in one or two `dimensions`.
pub fn array(
    name: String,
    arrays: &[Observed<'_>],
    dimensions: usize,
    evidence: &mut Evidence,
) -> Option<Field> {
    let lengths = different(tokens(arrays).map(|it| it.text.len()));
    if lengths == [1] || dimensions > 1 || are_choices(arrays) {
        return Some(Field::new(name, choices(arrays)?));
    }
    let (_, values) = alphabet(&tokens(arrays).map(|it| it.text).collect::<String>(), evidence)?;
    if let [length] = lengths[..] {
        return Some(Field::new(name, choices(arrays).filter(|_| length < 20)?));
    }
    Some(Field::new(name + &free_length(&lengths, evidence)?, values))
}

pub fn grid(
    name: String,
    sizes: &[String; 2],
    grids: &[Observed<'_>],
    evidence: &mut Evidence,
) -> Option<Field> {
    let (seen, values) = alphabet(&tokens(grids).map(|it| it.text).collect::<String>(), evidence)?;
    let mut field = Field::new(format!("{name}[{}][{}]", sizes[0], sizes[1]), values);
    let is_map = seen.len() <= 7
        || !seen.iter().all(char::is_ascii_alphabetic) && !seen.iter().all(char::is_ascii_digit);
    let marks: Vec<_> = seen.iter().copied().filter(|_| is_map && seen.len() > 2).collect();
    let cells = grids.iter().map(|grid| grid.cells.iter().flat_map(|row| row.text.chars()));
    field.rules.extend(
        rare(cells, &marks, evidence)
            .into_iter()
            .map(|(mark, times)| format!("with {times} \"{mark}\"")),
    );
    let cells: Vec<Vec<_>> = grids
        .iter()
        .map(|grid| grid.cells.iter().flat_map(|row| row.text.chars()).collect())
        .collect();
    let is_square = sizes[0] == sizes[1] && seen.len() == 2;
    if is_square && is_symmetric(&cells, evidence) {
        field.rules.push("symmetric".to_owned());
    }
    // Who knows whom, where no one is their own friend.
    if let Some(&no) = seen.iter().find(|&&it| is_square && "0N".contains(it))
        && has_diagonal(&cells, no, evidence)
    {
        field.pins.push(format!("[r][r] = \"{no}\""));
        return Some(field);
    }
    let is_free = |(_, mark): &(String, char)| is_map && ".01".contains(*mark);
    field.pins.extend(
        corners(&cells, sizes, evidence)
            .into_iter()
            .filter(is_free)
            .map(|(cell, mark)| format!("{cell} = \"{mark}\"")),
    );
    Some(field)
}

/// A line of any words.
pub fn text(name: String, lines: &[Observed<'_>], evidence: &mut Evidence) -> Option<Field> {
    let joined =
        |line: &Observed<'_>| line.cells.iter().map(|it| it.text).collect::<Vec<_>>().join(" ");
    let lines: Vec<_> = lines.iter().map(joined).collect();
    let (_, values) = alphabet(
        &lines.concat(),
        &Evidence { width: Width::Usual.max(evidence.width), ..*evidence },
    )?;
    // Such a field fits anything, and so says little for its layout.
    evidence.bits -= 8.0
        * lines
            .iter()
            .filter(|it| it.split(' ').all(|it| Token::new(it).is_number()))
            .count()
            .min(3) as f64;
    Some(Field::new(
        name + &free_length(&different(lines.iter().map(String::len)), evidence)?,
        values,
    ))
}

//! Bytes on their way in from people's files, and on their way out to people's eyes.

use std::{
    fmt::Write as _,
    fs::File,
    io::{self, BufRead, BufReader, Read, Write},
    path::Path,
};

use anyhow::{Context, Result, ensure};
use bstr::ByteSlice;
use encoding_rs::{Encoding, UTF_8};

use crate::model::Bytes;

/// The most that a settings file or a source file may hold.
pub const DOCUMENT_LIMIT: Bytes = Bytes::mib(16);

/// The text as a Unix editor would have saved it: no BOM, UTF-8 for UTF-16, LF for CRLF, and a
/// final newline. If the first line ends with CR alone, every CR ends a line. Other bytes stay as they are.
pub fn clean(bytes: &[u8]) -> Vec<u8> {
    let mut cleaned = Vec::with_capacity(bytes.len() + 1);
    copy_clean(bytes, &mut cleaned).expect("copying within memory cannot fail");
    cleaned
}

/// [`clean`] as a stream. Returns whether it changed anything.
pub fn copy_clean(reader: impl Read, mut writer: impl Write) -> io::Result<bool> {
    let mut reader = BufReader::with_capacity(64 << 10, reader);
    if has_byte_order_mark(reader.fill_buf()?) {
        let mut marked = Vec::new();
        reader.read_to_end(&mut marked)?;
        return unix_lines(UTF_8.decode(&marked).0.as_bytes(), &mut writer).map(|_| true);
    }
    unix_lines(reader, &mut writer)
}

pub fn has_byte_order_mark(start: &[u8]) -> bool {
    Encoding::for_bom(start).is_some()
}

/// Reads the first line, and says whether it ends with CR alone. `\r\r\n` is a CRLF converted twice.
pub fn read_first_line(reader: &mut impl BufRead, line: &mut impl Write) -> io::Result<bool> {
    let mut has_cr = false;
    loop {
        let chunk = reader.fill_buf()?;
        let length = match has_cr {
            false => chunk.find_byteset("\r\n").unwrap_or(chunk.len()),
            true => chunk.find_not_byteset("\r").unwrap_or(chunk.len()),
        };
        line.write_all(&chunk[..length])?;
        let (next, is_end) = (chunk.get(length).copied(), chunk.is_empty());
        reader.consume(length);
        match next {
            Some(b'\r') => has_cr = true,
            None if !is_end => {}
            _ => return Ok(has_cr && next != Some(b'\n')),
        }
    }
}

fn unix_lines(mut reader: impl BufRead, writer: &mut impl Write) -> io::Result<bool> {
    let mut text = Vec::new();
    if !read_first_line(&mut reader, &mut text)? {
        return without_crlf(text.as_slice().chain(reader), writer);
    }
    reader.read_to_end(&mut text)?;
    without_crlf(&text.replace("\r\n", "\n").replace("\r", "\n")[..], writer).map(|_| true)
}

fn without_crlf(mut reader: impl BufRead, writer: &mut impl Write) -> io::Result<bool> {
    let (mut changed, mut last) = (false, b'\n');
    while let chunk @ [first, .., end] | chunk @ [first @ end] = reader.fill_buf()? {
        // A CR at the end of a chunk is held back until the next byte is known.
        match (last, first) {
            (b'\r', b'\n') => changed = true,
            (b'\r', _) => writer.write_all(b"\r")?,
            _ => {}
        }
        let body = chunk.trim_suffix(b"\r");
        if memchr::memchr(b'\r', body).is_some() && body.contains_str("\r\n") {
            changed = true;
            writer.write_all(&body.replace("\r\n", "\n"))?;
        } else {
            writer.write_all(body)?;
        }
        last = *end;
        let length = chunk.len();
        reader.consume(length);
    }
    if last != b'\n' {
        writer.write_all(b"\n")?;
    }
    Ok(changed || last != b'\n')
}

/// Reads a settings file or a source file, cleaned.
pub fn read_document(path: &Path) -> Result<Vec<u8>> {
    let read = || {
        // Opening a FIFO would wait for ever.
        ensure!(path.metadata()?.is_file(), "it is not a regular file");
        let mut bytes = Vec::new();
        File::open(path)?.take(DOCUMENT_LIMIT.0 + 1).read_to_end(&mut bytes)?;
        ensure!(bytes.len() as u64 <= DOCUMENT_LIMIT.0, "it is larger than {DOCUMENT_LIMIT}");
        Ok(clean(&bytes))
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// [`read_document`] as a string.
pub fn read_text(path: &Path) -> Result<String> {
    Ok(String::from_utf8_lossy_owned(read_document(path)?))
}

/// One line that is safe on a terminal and in XML: whatever is invalid, invisible or a control
/// character becomes an escape such as `\xFF` or `\u{200B}`. Applying it twice changes nothing more.
pub fn visible(bytes: impl AsRef<[u8]>) -> String {
    let mut shown = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for character in chunk.valid().chars() {
            let _ = match character {
                '\t' | '\r' | '\n' => write!(shown, "{}", character.escape_default()),
                _ if character.is_ascii_control() => write!(shown, "\\x{:02X}", character as u32),
                _ if is_invisible(character) => write!(shown, "\\u{{{:04X}}}", character as u32),
                _ => shown.write_char(character),
            };
        }
        for byte in chunk.invalid() {
            let _ = write!(shown, "\\x{byte:02X}");
        }
    }
    shown
}

/// [`visible`] for a message of several lines, whose line breaks stay and whose tabs become spaces.
pub fn visible_lines(bytes: impl AsRef<[u8]>) -> String {
    let lines = ByteSlice::lines(bytes.as_ref().trim_ascii_end());
    lines.map(|line| visible(line.replace("\t", "    "))).collect::<Vec<_>>().join("\n")
}

fn is_invisible(character: char) -> bool {
    character.is_control()
        || (character.is_whitespace() && character != ' ')
        || matches!(
            character,
            '\u{AD}' | '\u{61C}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}'
                | '\u{2060}'..='\u{206F}' | '\u{3164}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}'
        )
}

/// "1 case", "2 cases".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// "a, b, c, and 4 more".
pub fn some_of(names: &[impl AsRef<str>]) -> String {
    let (named, rest) = names.split_at(names.len().min(3));
    let more = (!rest.is_empty()).then(|| format!("and {} more", rest.len()));
    named.iter().map(AsRef::as_ref).chain(more.as_deref()).collect::<Vec<_>>().join(", ")
}

/// The end of a message about an unknown name; empty when there are no candidates.
pub fn did_you_mean<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    nearest(word, candidates).map_or_default(|nearest| format!("; did you mean `{nearest}`?"))
}

/// The candidate that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // The time that this takes grows with the product of the lengths.
    let start = |text: &str| text.chars().take(100).collect::<String>();
    let likeness = |candidate: &&str| strsim::jaro_winkler(&start(word), &start(candidate));
    candidates.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cleans_text_as_windows_saves_it() {
        let utf16: Vec<u8> =
            "\u{FEFF}1 가\r\n2".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for saved in [
            "1 가\r\n2\r\n".as_bytes(),
            "\u{FEFF}1 가\n2\n".as_bytes(),
            "1 가\n2".as_bytes(),
            &utf16,
        ] {
            assert_eq!(clean(saved).as_bstr(), "1 가\n2\n");
        }
        assert_eq!(clean(b"").as_bstr(), "");
        assert_eq!(*clean(b"\xB0\xA1\n"), *b"\xB0\xA1\n");
    }

    #[test]
    fn a_line_ending_may_straddle_two_reads() {
        for cut in 0..8 {
            let (start, rest) = b"a\r\nb\rc\r\n".split_at(cut);
            let mut cleaned = Vec::new();
            assert!(copy_clean(start.chain(rest), &mut cleaned).unwrap());
            assert_eq!(cleaned.as_bstr(), "a\nb\rc\n");
        }
    }

    #[test]
    fn shows_what_a_terminal_would_hide_or_obey() {
        let shown = visible(b"\xFF\0\x1b[2J\t\xC2\xA0\xEA\xB0\x80");
        assert_eq!(shown, r"\xFF\x00\x1B[2J\t\u{00A0}가");
        assert_eq!(visible(&shown), shown);
    }
}

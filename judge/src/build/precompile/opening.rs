//! The directives that a C++ source opens with, up to the first line of its own code.

use bstr::ByteSlice;

/// Their meaning depends on the file that they stand in.
const PLACE_MACROS: [&str; 4] = ["__FILE__", "__LINE__", "__INCLUDE_LEVEL__", "__BASE_FILE__"];
const MOST_PARTS: usize = 64;

/// A directive or a `using namespace`, with any lines that it is continued on.
#[derive(Clone, PartialEq)]
pub struct Directive {
    pub text: Vec<u8>,
    /// From 1.
    pub line: usize,
    /// Where in the source it ends.
    pub end: usize,
}

pub struct Opening {
    directives: Vec<Directive>,
    /// How many directives there are up to each place where a header could end: after an
    /// `#include`, and outside any `#if`.
    ends: Vec<usize>,
}

impl Opening {
    pub fn of(source: &[u8]) -> Self {
        let mut opening = Self { directives: Vec::new(), ends: Vec::new() };
        let (mut at, mut depth, mut has_include) = (0, 0usize, false);
        while let Some(directive) =
            next_directive(source, at).filter(|_| opening.ends.len() < MOST_PARTS)
        {
            match name(&directive.text) {
                b"define" | b"undef" | b"pragma" | b"using" => {}
                _ if PLACE_MACROS.iter().any(|it| directive.text.contains_str(it)) => break,
                b"include" => has_include = true,
                b"if" | b"ifdef" | b"ifndef" => depth += 1,
                b"elif" | b"else" if depth > 0 => {}
                b"endif" if depth > 0 => depth -= 1,
                _ => break,
            }
            at = directive.end;
            opening.directives.push(directive);
            if depth == 0 && std::mem::take(&mut has_include) {
                opening.ends.push(opening.directives.len());
            }
        }
        opening
    }

    /// Each start of it that could be a header, the shortest first.
    pub fn parts(&self) -> impl DoubleEndedIterator<Item = &[Directive]> {
        self.ends.iter().map(|&end| &self.directives[..end])
    }
}

/// The same for all sources that differ only in comments and in the spacing of their includes.
pub fn text_of(part: &[Directive]) -> Vec<u8> {
    part.iter().flat_map(|it| [&it.text[..], b"\n"]).flatten().copied().collect()
}

fn name(directive: &[u8]) -> &[u8] {
    let rest = directive.trim_prefix(b"#").trim_ascii_start();
    &rest[..rest.iter().take_while(|it| it.is_ascii_alphabetic()).count()]
}

/// None at anything else, and at whatever only a real lexer could find the end of.
fn next_directive(source: &[u8], mut at: usize) -> Option<Directive> {
    loop {
        let rest = source[at..].trim_ascii_start();
        at = source.len() - rest.len();
        if let Some(comment) = rest.strip_prefix(b"/*") {
            let length = comment.find("*/").filter(|&it| !comment[..it].contains_str("*\\"))?;
            at += length + 4;
            continue;
        }
        let is_continued =
            |&end: &usize| rest[..end].trim_end_with(|it| " \t\r".contains(it)).ends_with(b"\\");
        let line = rest[..rest.find_iter("\n").find(|end| !is_continued(end))?].trim_ascii_end();
        if line.starts_with(b"//") {
            at += line.len();
            continue;
        }
        let code = line.split_str("//").next()?.trim_ascii_end();
        let text = match name(line) {
            _ if line.rfind("/*") > line.rfind("*/") || line.contains_str("R\"") => return None,
            b"include" if line.starts_with(b"#") => {
                let header = code.split_once_str("include")?.1.trim_ascii_start();
                let is_whole = header.ends_with(b">") || header.ends_with(b"\"");
                if is_whole { [b"#include ", header].concat() } else { line.to_vec() }
            }
            b"using"
                if code.starts_with(b"using namespace ")
                    && code.find_byte(b';') == Some(code.len() - 1) =>
            {
                code.to_vec()
            }
            _ if line.starts_with(b"#") => line.to_vec(),
            _ => return None,
        };
        return Some(Directive {
            text,
            line: source[..at].find_iter("\n").count() + 1,
            end: at + line.len(),
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parts(source: &str) -> Vec<String> {
        Opening::of(source.as_bytes())
            .parts()
            .map(|it| text_of(it).to_str_lossy().into_owned())
            .collect()
    }

    #[test]
    fn a_header_may_end_after_each_include_outside_a_conditional() {
        let source = "// 백준\n/* a\n b */ #pragma x\n # include<a> // why\nusing namespace std;\n\
            #ifdef L\n#include \"b\"\n#endif\n#define F \\\n 1\nint x;\n#include <c>\n";
        let first = "#pragma x\n#include <a>\n";
        assert_eq!(
            parts(source),
            [
                first.to_owned(),
                format!("{first}using namespace std;\n#ifdef L\n#include \"b\"\n#endif\n")
            ]
        );
    }

    #[test]
    fn it_ends_where_the_meaning_is_in_doubt() {
        for start in [
            "int x;\n",
            "// ",
            "// a \\\n",
            "/* ",
            "#define A /* \n",
            "#define A R\"(\n",
            "#if __INCLUDE_LEVEL__\n#endif\n",
            "#if A\n",
            "#endif\n",
            "#line 5\n",
            "using namespace a; int x;\n",
            "#define A \\ \n",
        ] {
            assert_eq!(parts(&format!("{start}#include <a>\n")), [""; 0], "{start:?}");
        }
    }
}

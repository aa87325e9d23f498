//! The common part of Markdown as LaTeX, which is all that the legacy format takes.
//! Whatever is not understood stays text.

use std::sync::LazyLock;

use regex_lite::Regex;

/// Captures the path.
pub const IMAGE: &str = r"!\[[^\]]*\]\(([^)\s]+)\)";

/// A formula is passed on only if it has no command but these.
const FORMULA: &str = r"\$((?:[A-Za-z0-9 +*/=<>(),.:|!'\[\]{}_-]|\^[\w{]|\\[,{}]|\\(?:[lgn]eq?|times|cdot|[lc]?dots|sum|frac|sqrt|log|min|max|[bp]mod|[lr]floor|[lr]ceil)\b)+)\$";

static INLINE: LazyLock<Regex> = LazyLock::new(|| {
    let image = r"!\[[^\]]*\]\((\w[\w/-]*\.\w+)\)";
    let pattern = format!(r"`([^`]+)`|\*\*([^*]+)\*\*|{image}|!?\[([^\]]*)\]\([^)\s]+\)|{FORMULA}");
    Regex::new(&pattern).expect("the pattern is valid")
});

pub fn heading(title: &str) -> String {
    let plain = title.split_whitespace().collect::<Vec<_>>().join(" ");
    format!("%% plainproblemname: {plain}\n\\problemname{{{}}}\n", escaped(&plain))
}

/// What [`heading`] wrote, or a package's author.
pub fn title(statement: &str) -> Option<String> {
    let after = |start| statement.lines().find_map(|line| line.trim().strip_prefix(start));
    let title = after("%% plainproblemname:")
        .or_else(|| Some(after("\\problemname{")?.rsplit_once('}')?.0));
    title.map(|it| it.trim().to_owned())
}

pub fn from_markdown(title: &str, markdown: &str) -> String {
    let (mut latex, mut is_code) = (heading(title), false);
    for line in markdown.lines() {
        let (mark, rest) = line.trim_start().split_once(' ').unwrap_or_default();
        let is_number = mark.strip_suffix('.').is_some_and(|it| it.parse::<u32>().is_ok());
        latex += &match mark {
            _ if line.trim_start().starts_with("```") => {
                is_code = !is_code;
                String::new()
            }
            _ if is_code => {
                format!("\\noindent\\texttt{{{}~}}\\par", escaped(line).replace(' ', "~"))
            }
            "#" | "##" => format!("\\section*{{{}}}", inline(rest)),
            "###" | "####" => format!("\\subsection*{{{}}}", inline(rest)),
            "-" | "*" => format!("\n$\\bullet$ {}", inline(rest)),
            _ if is_number || line.starts_with('|') => format!("\n{}", inline(line)),
            _ => inline(line),
        };
        latex.push('\n');
    }
    latex
}

fn inline(line: &str) -> String {
    let (mut latex, mut end) = (String::new(), 0);
    for groups in INLINE.captures_iter(line) {
        let Some((kind, found)) = (1..=5).find_map(|kind| Some((kind, groups.get(kind)?.as_str())))
        else {
            continue;
        };
        let whole = groups.get(0).map_or(end..end, |it| it.range());
        latex += &escaped(&line[end..whole.start]);
        latex += &match kind {
            1 => format!("\\texttt{{{}}}", escaped(found)),
            2 => format!("\\textbf{{{}}}", escaped(found)),
            3 => format!("\\includegraphics[width=0.6\\textwidth]{{{found}}}"),
            4 => escaped(found),
            _ => format!("${found}$"),
        };
        end = whole.end;
    }
    latex + &escaped(&line[end..])
}

fn escaped(text: &str) -> String {
    let escape = |character| match character {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{character}"),
        '\\' => "\\textbackslash{}".to_owned(),
        '^' | '~' => format!("\\{character}{{}}"),
        '<' | '>' | '|' => format!("${character}$"),
        // pdflatex stops at these.
        '≤' => "$\\le$".to_owned(),
        '≥' => "$\\ge$".to_owned(),
        '≠' => "$\\ne$".to_owned(),
        '−' => "$-$".to_owned(),
        'α' => "$\\alpha$".to_owned(),
        _ => character.to_string(),
    };
    // Two formulas side by side would open a displayed one.
    text.chars().map(escape).map(|it| if it.ends_with('$') { it + "{}" } else { it }).collect()
}

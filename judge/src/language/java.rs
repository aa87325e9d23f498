//! Finds the classes that decide what a Java file must be called and how it is started.

#[derive(Debug, PartialEq)]
pub struct JavaClasses {
    /// The public top-level class, which javac wants the file named after.
    pub public: Option<String>,
    /// The class with a `main` method, with its package.
    pub main: Option<String>,
}

impl JavaClasses {
    pub fn of(source: &str) -> Self {
        // Comments and literals match whole, so nothing inside them is taken for code.
        let token = r#"(?s)//[^\n]*|/\*.*?\*/|""".*?"""|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[^\s!-#%-\-/:-@\[-^`{-~]+|[{}(;]"#;
        let token = regex_lite::Regex::new(token).expect("the pattern is valid");
        let tokens: Vec<&str> = token
            .find_iter(source)
            .map(|found| found.as_str())
            .filter(|text| !text.starts_with('/'))
            .collect();

        let (mut package, mut public, mut mains) = (String::new(), None, Vec::new());
        let (mut depth, mut is_public, mut class) = (0, false, "");
        for window in tokens.windows(3) {
            match (depth, window) {
                (_, ["{", ..]) => depth += 1,
                (_, ["}", ..]) => depth -= 1,
                (0, ["package", name, _]) => package = format!("{name}."),
                (0, ["public", ..]) => is_public = true,
                (0, ["class" | "interface" | "enum" | "record", name, _]) => {
                    class = name;
                    if std::mem::take(&mut is_public) {
                        public = Some(class);
                    }
                }
                (1, ["void", "main", "("]) => mains.push(class),
                _ => {}
            }
        }
        let preferred = mains.iter().find(|&&class| Some(class) == public || class == "Main");
        let main = preferred.or(mains.first()).copied().or(public);
        Self {
            public: public.map(str::to_owned),
            main: main.map(|class| format!("{package}{class}")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn classes(source: &str) -> (Option<String>, Option<String>) {
        let JavaClasses { public, main } = JavaClasses::of(source);
        (public, main)
    }

    #[test]
    fn looks_past_comments_strings_and_inner_classes() {
        let source = r#"package a.b; // public class Wrong {
            /* public class Worse { */ class Reader { public class Inner {} char c = '{'; }
            public final class 달팽이 { String s = "} class X {"; public static void main(String[] a) {} }"#;
        assert_eq!(classes(source), (Some("달팽이".into()), Some("a.b.달팽이".into())));
    }

    #[test]
    fn the_main_class_need_not_be_public() {
        let source = "class Pair {} class Solution { static public void main(String... a) { } }";
        assert_eq!(classes(source), (None, Some("Solution".into())));
    }
}

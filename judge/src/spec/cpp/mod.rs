//! A spec as a C++ validator that needs no other file.
//!
//! `reader.cpp` knows each rule, as `validate` does. What follows it is written here: a function that
//! goes through the spec in input order, as `walk` does.

mod field;

use super::{
    Int, Spec,
    expr::Expr,
    syntax::{Dimensions, Item, Line, Part, Repeat, RepeatId, Syntax, Until, fields_of},
};
use crate::text::visible;

const READER: &str = include_str!("reader.cpp");

impl Spec {
    /// It exits with `valid` or `invalid`. Given `--group NAME`, it also holds the input to that group's spec.
    pub fn cpp_validator(&self, groups: &[(&str, &Spec)], [valid, invalid]: [u8; 2]) -> String {
        let mut text = "// Checks that standard input fits this input spec.\n//\n".to_owned();
        text.extend(
            self.text.trim_matches('\n').lines().map(|it| format!("//   {}\n", visible(it))),
        );
        // The blank line ends a comment that a backslash would continue.
        text += &format!("\nconst int VALID = {valid}, INVALID = {invalid};\n\n{READER}");
        text += &Writer::namespace("spec", &self.syntax);
        let mut calls = "    validate(spec::read);\n".to_owned();
        for (index, (name, spec)) in (1..).zip(groups) {
            text += &Writer::namespace(&format!("group_{index}"), &spec.syntax);
            let name = literal(name);
            calls +=
                &format!("    if (is_group(argc, argv, {name})) validate(group_{index}::read);\n");
        }
        format!("{text}\nint main(int argc, char **argv) {{\n{calls}    return VALID;\n}}\n")
    }
}

struct Writer<'a> {
    syntax: &'a Syntax,
    /// For each slot.
    variables: Vec<String>,
    text: String,
    depth: usize,
}

impl Writer<'_> {
    fn namespace(name: &str, syntax: &Syntax) -> String {
        let mut variables: Vec<_> = (0..syntax.slots).map(|it| variable("round", it)).collect();
        for field in &syntax.fields {
            let length = field.length_slot.map(|slot| (slot, "length"));
            for (slot, name) in field.slots().zip(field.names.iter().map(|it| &**it)).chain(length)
            {
                variables[slot] = variable(name, slot);
            }
        }
        let mut writer = Writer { syntax, variables, text: String::new(), depth: 0 };
        writer.say(format!("\nnamespace {name} {{"));
        if syntax.slots > 0 {
            writer.say(format!("Int {};", writer.variables.join(", ")));
        }
        writer.block("void read()", |writer| writer.items(&syntax.items, None));
        writer.text + "}\n"
    }

    fn say(&mut self, line: impl AsRef<str>) {
        self.text += &format!("{}{}\n", "    ".repeat(self.depth), line.as_ref());
    }

    fn block(&mut self, head: &str, body: impl FnOnce(&mut Self)) {
        self.say(format!("{head} {{"));
        self.depth += 1;
        body(self);
        self.depth -= 1;
        self.say("}");
    }

    fn items(&mut self, items: &[Item], of: Option<&Repeat>) {
        for item in items {
            match item {
                Item::Line(line) if of.is_some_and(|it| it.is_inline) => self.parts(line),
                Item::Line(line) => self.line(line),
                Item::OneOf(kinds) => self.one_of(kinds, of.and_then(|it| it.needed_kind)),
                Item::Repeat(id) => self.repeat(*id),
            }
        }
    }

    fn one_of(&mut self, kinds: &[Line], needed: Option<usize>) {
        for (index, line) in kinds.iter().enumerate() {
            let Some(Part::Word(word)) = line.first() else { continue };
            let keyword = if index == 0 { "if" } else { "else if" };
            self.block(&format!("{keyword} (peek() == {})", literal(word)), |writer| {
                if needed == Some(index) {
                    writer.say("has_kind = true;");
                }
                writer.line(line);
            });
        }
        self.say("else blamed = at, reject(\"the line is of no known kind\");");
    }

    fn line(&mut self, line: &Line) {
        self.parts(line);
        let is_matrix = |id: usize| matches!(self.syntax.fields[id].layout, Dimensions::Matrix(..));
        if !matches!(line[..], [Part::Field(id)] if is_matrix(id)) {
            self.say("end_line();");
        }
    }

    fn parts(&mut self, line: &Line) {
        for part in line {
            match part {
                Part::Word(word) => self.say(format!("word({});", literal(word))),
                Part::Field(id) => self.field(&self.syntax.fields[*id]),
                Part::Repeat(id) => self.repeat(*id),
            }
        }
    }

    /// In braces of its own, so that its state has the same names in every block.
    fn repeat(&mut self, id: RepeatId) {
        let repeat = &self.syntax.repeats[id];
        self.block("/* repeat */", |writer| {
            for field in fields_of(&repeat.body).map(|id| &writer.syntax.fields[id]) {
                if field.across.unique || field.across.order != 0 {
                    writer.say(format!("Column column{};", field.id));
                }
            }
            if let Some((vertices, rules)) = &repeat.graph {
                writer.say(format!("Graph graph({}, {});", writer.expr(vertices), rules.directed));
            }
            if repeat.needed_kind.is_some() {
                writer.say("bool has_kind = false;");
            }
            writer.rounds(repeat);
            let rules = repeat.graph.as_ref().map_or_default(|it| it.1);
            writer.say_each([
                (rules.connected, "graph.require_connected();"),
                (rules.acyclic, "graph.require_acyclic();"),
                (repeat.needed_kind.is_some(), "require(has_kind, \"a needed kind is missing\");"),
            ]);
        });
    }

    fn rounds(&mut self, repeat: &Repeat) {
        let condition = match &repeat.until {
            Some(until) => {
                format!("has_more({})", until.sentinel.as_ref().map_or("".into(), literal))
            }
            None => format!("round < rounds({})", self.expr(&repeat.count)),
        };
        self.say("Int round = 0;");
        self.block(&format!("for (; {condition}; round++)"), |writer| {
            if let Some(Until { count, .. }) = &repeat.until {
                let most = writer.expr(&writer.syntax.fields[*count].max);
                writer.say(format!("require(round < {most}, \"the block has too many rounds\");"));
            }
            if let Some(slot) = repeat.counter {
                writer.say(format!("{} = round + 1;", writer.variables[slot]));
            }
            writer.items(&repeat.body, Some(repeat));
        });
        let Some(Until { count, sentinel }) = &repeat.until else { return };
        let least = self.expr(&self.syntax.fields[*count].min);
        self.say(format!("require(round >= {least}, \"the block has too few rounds\");"));
        if let Some(sentinel) = sentinel {
            self.say(format!("expect({}), end_line();", literal(sentinel)));
        }
    }

    fn say_each<const N: usize>(&mut self, lines: [(bool, impl AsRef<str>); N]) {
        lines.into_iter().filter(|it| it.0).for_each(|(_, line)| self.say(line));
    }

    fn expr(&self, expr: &Expr) -> String {
        match expr {
            Expr::Number(value) => number(*value),
            Expr::Value(slot) => self.variables[*slot].clone(),
            Expr::Apply(operator, operands) => {
                let function = format!("{operator:?}").to_lowercase();
                format!("{function}({}, {})", self.expr(&operands.0), self.expr(&operands.1))
            }
        }
    }
}

/// With its number, a name is no keyword of C++ and no other variable's.
fn variable(name: &str, number: usize) -> String {
    format!("{}_{number}", name.chars().take_while(char::is_ascii_alphanumeric).collect::<String>())
}

/// C++ has no literal of more than 64 bits.
fn number(value: Int) -> String {
    const UNIT: Int = 10i128.pow(18);
    match value.abs() <= UNIT {
        true => value.to_string(),
        false => format!("(Int({}) * {UNIT} + {})", value / UNIT, value % UNIT),
    }
}

fn literal(text: impl AsRef<[u8]>) -> String {
    let escaped = |&byte: &u8| match byte {
        b'"' | b'\\' | b'?' => format!("\\{}", char::from(byte)),
        b' '..=b'~' => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", text.as_ref().iter().map(escaped).collect::<String>())
}

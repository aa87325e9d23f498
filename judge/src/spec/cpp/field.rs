//! The statements for one field: how it is spelt, the reading of it, and the rules that it must keep.

use super::{Writer, literal, number};
use crate::spec::{
    expr::Expr,
    sequence::Sequence,
    syntax::{Class, Compared, Dimensions, Field, Joints, Kind, Pattern, Quota, Total},
};

impl Writer<'_> {
    pub(super) fn field(&mut self, field: &Field) {
        let (own, name) = (format!("field{}", field.id), literal(field.names.join(" ")));
        let range = self.list([&field.min, &field.max]);
        self.say(format!("Field {own}({name}, {range});"));
        let members = [spelling(field), self.limits(field), vec![self.reading(field)]];
        for member in members.concat().into_iter().chain(self.rules(field)) {
            self.say(format!("{own}.{member};"));
        }
        for (cell, slot) in field.slots().enumerate() {
            let shift =
                if field.shift == 0 { String::new() } else { format!(" + {}", field.shift) };
            self.say(format!("{} = {own}.cells[{cell}]{shift};", self.variables[slot]));
        }
        if let Some(slot) = field.length_slot {
            self.say(format!("{} = {own}.cells.size();", self.variables[slot]));
        }
        // Outside a block there is no earlier round to compare with.
        let in_block = self.depth > 1;
        let (column, order) = (format!("column{}", field.id), field.across.order);
        let per = field.across.per.map_or("0", |slot| &self.variables[slot]);
        self.say_each([
            (field.kind == Kind::Edge, format!("graph.add({own});")),
            (in_block && field.across.unique, format!("{column}.require_unique({own}, {per});")),
            (in_block && order != 0, format!("{column}.require_order({own}, {order});")),
        ]);
        if let Some(Total { of, most }) = &field.total {
            let amount = match of {
                Some(of) => self.expr(of),
                None if field.is_text() => format!("{own}.cells.size()"),
                None => format!("{own}.sum()"),
            };
            let (total, most) = (format!("total{}", field.id), self.expr(most));
            self.say(format!("static Int {total};"));
            self.say(format!("{total} = capped({total} + {amount});"));
            self.say(format!("{own}.check({total} <= {most}, \"has too great a total\");"));
        }
    }

    /// What holds for single cells.
    fn limits(&self, field: &Field) -> Vec<String> {
        let mut members = Vec::from_iter(field.parity.map(|it| format!("parity = {it}")));
        members.extend(field.sequence.map(|sequence| match sequence {
            Sequence::Primes => "is_in_sequence = is_prime".to_owned(),
            Sequence::PowersOfTwo => "is_in_sequence = is_power_of_two".to_owned(),
        }));
        members.extend(field.except.iter().map(|it| format!("except = {{{}}}", self.expr(it))));
        members.extend(field.diagonal.iter().map(|it| format!("diagonal = {{{}}}", self.expr(it))));
        for pin in &field.pins {
            let row = if pin.indexes.len() == 1 { "1, 1, " } else { "" };
            let place = pin.indexes.iter().zip(field.dimensions()).flat_map(<[_; 2]>::from);
            members.push(format!("pin({row}{})", self.list(place.chain([&pin.value]))));
        }
        members
    }

    fn reading(&self, field: &Field) -> String {
        match &field.layout {
            Dimensions::Named(_) => format!("read_values({})", field.names.len()),
            Dimensions::Row(length) if field.is_text() => {
                format!("read_string({})", self.list([length, length]))
            }
            Dimensions::Row(length) => format!("read_values({})", self.expr(length)),
            Dimensions::FreeRow(min, max) => format!("read_string({})", self.list([min, max])),
            Dimensions::Matrix(rows, columns) => {
                format!("read_matrix({})", self.list([rows, columns]))
            }
        }
    }

    /// What holds for the cells together.
    fn rules(&self, field: &Field) -> Vec<String> {
        let order = if field.descending { "descending()" } else { "ascending()" };
        let pattern = field.pattern.map(|pattern| match pattern {
            Pattern::Symmetric => "symmetric()",
            Pattern::Balanced => "balanced()",
            Pattern::NoLeadingZero => "no_leading_zero()",
            Pattern::Tree(_) => "tree()",
        });
        let plain = [
            field.distinct.then_some("distinct()"),
            field.sorted.then_some(order),
            pattern.or((field.kind == Kind::Parent).then_some("earlier_parents()")),
        ];
        let mut rules: Vec<_> = plain.into_iter().flatten().map(str::to_owned).collect();
        if let Some((least, most)) = &field.sum {
            rules.push(format!("sum_at_most({})", self.expr(most)));
            rules.extend(least.iter().map(|it| format!("sum_at_least({})", self.expr(it))));
        }
        for Quota { value, min, max } in &field.quotas {
            rules.push(format!("count({}, {})", number(*value), self.list([min, max])));
        }
        if let Some(Class { min, max, parity }) = &field.some {
            rules.push(format!("some({}, {})", self.list([min, max]), parity.unwrap_or(-1)));
        }
        if let Some(Compared { other, sign, gap }) = field.compared {
            rules.push(format!("compared(field{other}, {sign}, {gap})"));
        }
        rules.iter().map(|rule| format!("require_{rule}")).collect()
    }

    fn list<'e>(&self, exprs: impl IntoIterator<Item = &'e Expr>) -> String {
        exprs.into_iter().map(|it| self.expr(it)).collect::<Vec<_>>().join(", ")
    }
}

fn spelling(field: &Field) -> Vec<String> {
    let kind = match &field.kind {
        Kind::Real(decimals) => Some(format!("decimals = {decimals}")),
        Kind::Character(alphabet) => Some(format!("alphabet = {}", literal(alphabet))),
        Kind::Word(words) => {
            let words: Vec<_> = words.iter().map(literal).collect();
            Some(format!("words = {{{}}}", words.join(", ")))
        }
        Kind::Integer | Kind::Parent | Kind::Edge => None,
    };
    let Joints { is_joined, before, after } = &field.joints;
    let later_bytes = || Vec::from_iter((0..=u8::MAX).filter(|&it| field.may_continue(1, it)));
    let members = [
        kind,
        (field.width > 0).then(|| format!("width = {}", field.width)),
        (field.shift != 0).then(|| format!("shift = {}", field.shift)),
        field.root().map(|root| format!("root = {{{}}}", number(root))),
        is_joined.then(|| "is_joined = true".to_owned()),
        (!before.is_empty()).then(|| format!("before = {}", literal(before))),
        after.as_ref().map(|after| format!("after = {{{}}}", literal(after))),
        after.as_ref().map(|_| format!("later_bytes = {}", literal(later_bytes()))),
    ];
    members.into_iter().flatten().collect()
}

//! What stands in braces, brackets and parentheses: on one line, or on several.

use super::printer::{Blanks, Join, Printer};
use crate::lang::syntax::Kind;
use crate::lang::syntax::ast::{Element, ExprKind, File, Item};

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Inline,
    /// One member a line.
    Column,
    /// The brackets have lines of their own, and members share lines as the author had them.
    Rows,
}

impl Printer<'_> {
    pub fn file(&mut self, file: &File) {
        for (number, item) in file.items.iter().enumerate() {
            self.before_member(number, Layout::Column, Join::Tight, 0);
            self.item(item);
        }
        if let Some(value) = file.value {
            self.before_member(file.items.len(), Layout::Column, Join::Tight, 0);
            self.member_start = Some(self.next);
            self.expression(value);
        }
    }

    pub fn braces(&mut self, items: &[Item]) {
        let layout = if self.spans_lines() { Layout::Column } else { Layout::Inline };
        let padding = if items.is_empty() { Join::Tight } else { Join::Space };
        self.sequence(items, layout, padding, Self::item);
    }

    pub fn list(&mut self, elements: &[Element]) {
        let layout = if !self.spans_lines() || elements.len() == 1 && self.hugs_element() {
            Layout::Inline
        } else if elements.iter().all(|element| self.is_short(element)) {
            Layout::Rows
        } else {
            Layout::Column
        };
        self.sequence(elements, layout, Join::Tight, |printer, element| {
            printer.member_start = Some(printer.next);
            printer.element(element);
        });
    }

    /// `[{` … `}]`: the lines are those of the element's own brackets.
    fn hugs_element(&self) -> bool {
        let closer = self.closer();
        !self.is_broken_before(self.next + 1)
            && !self.is_broken_before(closer)
            && self.kind(closer.saturating_sub(1)).is_some_and(Kind::is_closer)
    }

    fn is_short(&self, element: &Element) -> bool {
        use ExprKind::{Function, If, List, Record};
        let Element::Value(value) = element else { return false };
        !matches!(value.kind, Record(_) | List(_) | Function(_) | If(..))
            && !self.text[value.span.range()].contains('\n')
    }

    fn sequence<T>(
        &mut self,
        members: &[T],
        layout: Layout,
        padding: Join,
        print: impl Fn(&mut Self, &T),
    ) {
        let outer = self.indent;
        self.token();
        for (number, member) in members.iter().enumerate() {
            self.before_member(number, layout, padding, outer + 1);
            print(self, member);
        }
        let is_inline = layout == Layout::Inline || self.is_waived();
        let blanks = if members.is_empty() { Blanks::NONE } else { Blanks::BEFORE_CLOSER };
        self.gap_with(if is_inline { padding } else { Join::Break }, outer, outer + 1, blanks);
        self.close(outer);
    }

    fn before_member(&mut self, number: usize, layout: Layout, padding: Join, indent: usize) {
        let wants_break = layout == Layout::Column || layout == Layout::Rows && number == 0;
        let breaks =
            self.next == 0 || self.is_broken_before(self.next) || wants_break && !self.is_waived();
        // A line that ends in `*`, as `unset a.*` does, would go on.
        if number > 0 && (!breaks || self.previous_kind() == Some(Kind::Star)) {
            self.out.push(',');
        }
        let join = match (breaks, number) {
            (true, _) => Join::Break,
            (false, 0) => padding,
            (false, _) => Join::Space,
        };
        self.gap_with(join, indent, indent, Blanks::before_member(number));
    }

    /// Parentheses, or the brackets of an index or a pattern. They keep the author's breaks.
    pub fn enclosed<T>(&mut self, members: &[T], print: impl Fn(&mut Self, &T)) {
        let outer = self.indent;
        self.token();
        for (number, member) in members.iter().enumerate() {
            if number > 0 {
                self.out.push(',');
            }
            let join = if number == 0 { Join::Tight } else { Join::Space };
            self.gap_with(join, outer + 1, outer + 1, Blanks::before_member(number));
            print(self, member);
        }
        self.gap_with(Join::Tight, outer, outer + 1, Blanks::NONE);
        self.close(outer);
    }

    /// What follows a closing bracket is indented from the line that opened it.
    fn close(&mut self, outer: usize) {
        self.token();
        self.indent = outer;
    }
}

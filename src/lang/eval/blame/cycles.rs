//! Errors about values that need themselves.

use crate::lang::diagnostic::{Code, Problem};
use crate::lang::eval::frame::Computing;
use crate::lang::eval::{Fault, Instance, Machine, Place, Record, Thunk};
use crate::lang::resolve::ir::{Expr, ExprKind};
use crate::lang::source::Site;

const LONGEST_CYCLE: usize = 8;
const STEPS_PER_LINK: usize = 16;

impl<'a> Machine<'a> {
    #[cold]
    pub(in crate::lang::eval) fn condition_reads_its_field(
        &self,
        condition: &'a Thunk<'a>,
        instance: &'a Instance<'a>,
        id: u32,
    ) -> Fault {
        let control = self
            .activities
            .borrow()
            .iter()
            .rfind(|activity| std::ptr::eq(activity.cell, condition))
            .map(|activity| activity.what);
        let Some(Computing::Expression(&Expr { kind: ExprKind::Control(_, is_condition), site })) =
            control
        else {
            return self.cycle(condition);
        };
        if site.is_stdlib() {
            return self.cycle(condition);
        }
        let (name, keyword) = (instance.name(id), if is_condition { "if" } else { "for" });
        let problem = Problem::new(
            Code::Cycle,
            format!("this `{keyword}` reads `{name}`, and its body writes `{name}`"),
        );
        let help =
            format!("move the `{keyword}` inside that field: `{name} = {{ {keyword} … {{ … }} }}`");
        self.fault(problem.at(self.span(site), format!("this reads `{name}`")).help(help))
    }

    /// `cell` was asked for while it was being computed.
    #[cold]
    pub(in crate::lang::eval) fn cycle(&self, cell: &'a Thunk<'a>) -> Fault {
        let activities = {
            let all = self.activities.borrow();
            all[all.iter().rposition(|activity| std::ptr::eq(activity.cell, cell)).unwrap_or(0)..]
                .to_vec()
        };
        self.charge(activities.len() * STEPS_PER_LINK);
        let link = |what: Computing<'a>| match what {
            Computing::Field(instance, id) => Some((
                Place::Field(instance.record, instance.name(id)).path(),
                instance.key_site(id),
            )),
            Computing::Expression(&Expr { kind: ExprKind::Let(binding), site }) => {
                Some((binding.name.to_string(), site))
            }
            Computing::Expression(_) => None,
        };
        let mut links: Vec<(String, Site)> =
            activities.iter().filter_map(|activity| link(activity.what)).collect();
        if links.is_empty() {
            let (message, help) = match std::ptr::eq(cell, self.root) {
                true => ("`var` is read to work out what the file is", "read it inside a field"),
                false => (
                    "this value needs itself",
                    "if files import each other, move what they share to a third",
                ),
            };
            let last = activities.iter().rev().find_map(|activity| match activity.what {
                Computing::Expression(expression) => Some(expression.site),
                Computing::Field(..) => None,
            });
            return self.fail(
                Problem::new(Code::Cycle, message).help(help),
                last.unwrap_or(Site::NONE),
                "here",
                self.top,
            );
        }
        // The same cycle may be entered anywhere, and must read the same.
        let first = (0..links.len())
            .min_by_key(|index| (links[*index].1.role(), self.span(links[*index].1)))
            .unwrap_or(0);
        links.rotate_left(first);
        let mut names: Vec<&str> =
            links.iter().take(LONGEST_CYCLE).map(|(name, _)| name.as_str()).collect();
        names.extend((links.len() > LONGEST_CYCLE).then_some("…"));
        let message =
            format!("`{}` needs its own value: {} → {}", names[0], names.join(" → "), names[0]);
        let problem = self.locate(
            Problem::new(Code::Cycle, message),
            links[0].1,
            "this needs itself",
            self.top,
        );
        let problem = problem.maybe_help((links.len() == 1).then(|| {
            "to build on an earlier value, give that one another name with `let`".to_owned()
        }));
        let through = |problem, (_, site): &(String, Site)| {
            self.also_elsewhere(problem, *site, "through this")
        };
        self.fault(links.iter().take(LONGEST_CYCLE).skip(1).fold(problem, through))
    }

    /// The field at this place holds a copy of its record, which has the field too.
    #[cold]
    pub(in crate::lang::eval) fn endless_copies(&self, place: Place<'a>) -> Fault {
        let (Place::Field(_, name) | Place::Key(_, name)) = place else { return Fault::REPORTED };
        let message = format!("`{name}` holds the record that it is in, and so never ends");
        let problem = Problem::new(Code::Cycle, message)
            .help("`self` is the whole merged record; to build on an earlier value, name that one with `let`");
        let site = self.place_site(place).or(self.nearest_user_site(Site::NONE));
        self.halt_with(|| problem.at(self.span(site), "this is in every copy"))
    }

    #[cold]
    pub(in crate::lang::eval) fn contains_itself(
        &self,
        record: &'a Record<'a>,
        place: Place<'a>,
    ) -> Fault {
        let message = format!(
            "{} contains itself, as {}",
            self.subject(record.place.get()),
            self.subject(place)
        );
        self.fail(Problem::new(Code::Cycle, message), self.place_site(place), "here", self.top)
    }
}

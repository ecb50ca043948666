//! Go's `range`.

use super::datum::{CHANNEL, Datum, Form, Sort, Unknown};
use super::run::{Done, MOST_CHECKED_ACTIONS, Run, Stop};
use crate::nomad::text::go_tree::Pipeline;

impl<'a> Run<'_, 'a> {
    pub fn range(
        &mut self,
        pipeline: &Pipeline<'a>,
        over: Datum<'a>,
        body: usize,
        otherwise: impl FnOnce(&mut Self) -> Done<'a, ()>,
    ) -> Done<'a, ()> {
        let (sort, of_type) = (self.sort(over), over.type_name());
        let is_fit = match sort {
            _ if matches!(over.form, Form::NilPointer(_)) => false,
            Sort::Int => pipeline.variables.len() < 2,
            sort => matches!(sort, Sort::Any | Sort::Nil | Sort::List | Sort::Map),
        };
        let count = |index: i64| {
            Datum::from(Form::Int(index, if sort == Sort::Int { of_type } else { "int" }))
        };
        let turns: Box<dyn Iterator<Item = (Datum<'a>, Datum<'a>)>> = match over.form {
            // What an earlier `range` has left in a channel is not known.
            form if of_type == CHANNEL => {
                let numbers = if let Form::Struct(_, table) = form {
                    self.tables[table].remove("")
                } else {
                    None
                };
                let numbers = numbers.unwrap_or_else(|| self.unknown("[]int64", "<loop>"));
                return self.range(pipeline, numbers.within(over), body, otherwise);
            }
            _ if !is_fit => {
                let message = format!("has a `range` over {}", self.described(of_type));
                let unknown = self.survive(Err(self.misuse(message, over)), &pipeline.bytes)?;
                return self.range(pipeline, unknown, body, otherwise);
            }
            Form::Unknown(unknown) => {
                let (key, element) = self.any_turn(unknown)?;
                let turn = (if unknown.source.is_some() { key } else { key.within(over) }, element);
                let then =
                    |run: &mut Self| run.turns(pipeline, over, body, [turn].into_iter()).map(drop);
                return self.branch(unknown.truth, then, otherwise);
            }
            Form::Int(end, _) => Box::new((0..end).map(|it| (count(it), count(it)))),
            Form::List(_, elements) => Box::new((0..).map(count).zip(elements.iter().copied())),
            Form::Map(_, table) => {
                self.call.hold(self.tables[table].len() * 64)?;
                let (is_named, has_ports) =
                    (self.fetched.contains(&table), self.parts_of(of_type).0 == "int");
                Box::new(self.tables[table].clone().into_iter().map(move |(key, it)| {
                    let port = key.parse().ok().filter(|_| has_ports);
                    let key = Datum::from(port.map_or(Form::Text(key), |it| Form::Int(it, "int")));
                    (if is_named { key } else { key.within(over).within(it) }, it)
                }))
            }
            _ => Box::new(std::iter::empty()),
        };
        if self.turns(pipeline, over, body, turns)? { Ok(()) } else { otherwise(self) }
    }

    /// The key and the element that stand for all those of an unknown collection.
    fn any_turn(&mut self, over: &Unknown<'a>) -> Done<'a, (Datum<'a>, Datum<'a>)> {
        // What an earlier turn wrote is not known.
        let explores = self.explores;
        for name in self.template.reassigned.iter().filter(|_| explores) {
            _ = self.in_doubt(|run| run.assign(name, Form::Nil.into()));
        }
        let (key, element) = self.parts_of(over.of_type);
        let key = match key {
            "int" if !self.explores => Form::Int(0, key).into(),
            _ => self.unknown(key, self.placeholder(&[over.shown, " key"])?),
        };
        Ok((key, self.unknown(element, over.shown)))
    }

    /// False if there was no turn.
    fn turns(
        &mut self,
        pipeline: &Pipeline<'a>,
        over: Datum<'a>,
        body: usize,
        turns: impl Iterator<Item = (Datum<'a>, Datum<'a>)>,
    ) -> Done<'a, bool> {
        let (before, mut has_run) = ((self.state.is_in_doubt, self.state.may_have_left), false);
        for (key, element) in turns {
            has_run = true;
            self.state.actions += 1;
            let element = element.within(over);
            for (name, datum) in pipeline.variables.iter().rev().zip([element, key]) {
                *self.variable(name)? = datum;
            }
            match self.body(body, element) {
                _ if self.explores && self.state.actions > MOST_CHECKED_ACTIONS => {
                    return Err(Stop::GivenUp);
                }
                Err(Stop::Break) => break,
                Err(Stop::Continue) => {}
                done => done?,
            }
        }
        (self.state.is_in_doubt, self.state.may_have_left) = before;
        Ok(has_run)
    }
}

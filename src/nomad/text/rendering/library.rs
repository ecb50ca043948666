//! Reads the functions and types that `stdlib/nomad/templates/` declares.

use crate::lang::eval::{Data, Machine, Value};

#[derive(Clone, Copy)]
pub struct Library<'r, 'a> {
    pub machine: &'r Machine<'a>,
    /// Gives a function's declaration by its name, or null.
    pub functions: Value<'a>,
    pub types: Value<'a>,
}

/// A function or a method. `stdlib/nomad/templates/functions.jl` says what its declaration holds.
pub struct Function<'a> {
    pub name: &'a str,
    pub signature: &'a str,
    /// The type of each parameter.
    pub parameters: Vec<&'a str>,
    /// Whether the last parameter takes any number of arguments.
    pub is_variadic: bool,
    pub result: &'a str,
    pub declaration: Value<'a>,
}

impl<'a> Function<'a> {
    pub fn required(&self) -> usize {
        self.parameters.len() - usize::from(self.is_variadic)
    }

    pub fn parameter(&self, index: usize) -> &'a str {
        self.parameters.get(index).or(self.parameters.last()).copied().unwrap_or("any")
    }
}

impl<'a> Library<'_, 'a> {
    /// A field that is there and is not null.
    pub fn part(&self, record: Value<'a>, name: &'a str) -> Option<Value<'a>> {
        let found = self.machine.lookup(record.as_record()?, self.machine.names.intern(name));
        found.ok()?.filter(|it| !it.is_null())
    }

    pub fn says(&self, record: Value<'a>, name: &'a str) -> bool {
        matches!(self.part(record, name), Some(Value { data: Data::Bool(true), .. }))
    }

    /// Go's own types start with no capital, and need no declaration to be run.
    pub fn about(&self, of_type: &'a str, name: &'a str) -> Option<Value<'a>> {
        let is_declared = of_type.starts_with(|it: char| it == '*' || it.is_uppercase());
        self.part(self.part(self.types, Some(of_type).filter(|_| is_declared)?)?, name)
    }

    pub fn underlying(&self, of_type: &'a str) -> &'a str {
        self.about(of_type, "like").and_then(Value::as_str).unwrap_or(of_type)
    }

    pub fn called(&self, of_type: &'a str) -> Option<&'a str> {
        self.part(self.part(self.types, of_type)?, "called")?.as_str()
    }

    pub fn help(&self, of_type: &'a str) -> Option<&'a str> {
        self.part(self.part(self.types, of_type)?, "help")?.as_str()
    }

    pub fn field_type(&self, of_type: &'a str, field: &'a str) -> Option<&'a str> {
        self.part(self.about(of_type, "fields")?, field)?.as_str()
    }

    /// The names of a type's `fields` or `methods`, in order.
    pub fn names(&self, of_type: &'a str, kind: &'a str) -> Vec<&'a str> {
        let record = self.about(of_type, kind).and_then(Value::as_record);
        record.map_or_else(Vec::new, |it| self.machine.field_names(it))
    }

    pub fn method(&self, of_type: &'a str, name: &'a str) -> Option<Function<'a>> {
        self.read(name, self.part(self.about(of_type, "methods")?, name)?)
    }

    pub fn function(&self, name: &'a str) -> Option<Function<'a>> {
        let site = self.functions.site();
        let found = self.machine.invoke(self.functions, &[self.machine.text(name).at(site)], site);
        self.read(name, found.ok()?)
    }

    /// A signature is written as in Go: `(separator string, parts ...any) string`.
    fn read(&self, name: &'a str, declaration: Value<'a>) -> Option<Function<'a>> {
        let signature = self.part(declaration, "is").unwrap_or(declaration).as_str()?;
        let (parameters, result) = signature.strip_prefix('(')?.split_once(") ")?;
        let types = parameters.split(", ").filter_map(|it| Some(it.split_once(' ')?.1));
        Some(Function {
            name,
            signature,
            parameters: types.map(|it| it.trim_start_matches("...")).collect(),
            is_variadic: parameters.contains("..."),
            result,
            declaration,
        })
    }
}

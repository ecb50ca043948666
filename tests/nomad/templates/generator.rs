//! Templates made at random from the declared signatures.

use std::rc::Rc;

use fastrand::Rng;

use super::Case;
use super::declared::{self, Function};

/// Operands of each type, with ` ; ` between them.
const VALUES: &[(&str, &str)] = &[
    (
        "string",
        r#""" ; "a" ; "b" ; "," ; "a,b,,c" ; " x y " ; "my-web_app v2" ; "HTTPServer" ; "é<\"'&>" ; "one\ntwo\n" ; "12" ; "-3" ; "2.5" ; "true" ; "k=v,l=w" ; "/srv/../a/b.tar.gz" ; "c2hvcA==" ; `{"a":[1,"x"]}` ; (env "MODE") ; (key "shop/limit") ; $var.user.Value ; $db.Address ; $secret.Data.token ; $pair.Key"#,
    ),
    ("int", r#"0 ; 1 ; 2 ; 3 ; 5 ; -1 ; -2 ; 10 ; 0x10 ; (len "four")"#),
    ("int64", r#"(parseInt "7") ; (parseInt "-40") ; (add 0 0) ; (parseInt "1000000")"#),
    ("uint64", r#"(parseUint "6") ; (index "a" 0)"#),
    ("uint32", "1"),
    ("float64", "0.0 ; 0.1 ; 1.5 ; -2.25 ; 3.0 ; 1e7 ; 0.00001234 ; 1234.5678"),
    ("bool", r#"true ; false ; (keyExists "shop/limit")"#),
    ("[]string", r#"(split "," "b,a,b") ; (split "," "") ; $db.Tags ; $var.Keys"#),
    (
        "[]any",
        r#"(sprig_list) ; (sprig_list 1 "a" 2.5 true nil) ; (sprig_list "a" "b" "") ; (sprig_list 3 1 1 0) ; (parseJSON `[[1],{"a":"b"},[1],2]`) ; $secret.Data.hosts"#,
    ),
    ("[]int", "(sprig_until 4)"),
    (
        "map[string]any",
        r#"(sprig_dict) ; (sprig_dict "a" 1 "b" "") ; (sprig_dict "a" nil "b" (sprig_list 1)) ; (parseJSON `{"b":{"c":1,"d":[]},"a":"x y"}`) ; (parseJSON `{"b":{"c":0,"e":true},"a":{}}`) ; $var.ItemsMap"#,
    ),
    ("map[string]string", r#"(splitToMap "," "=" "a=1,b=2")"#),
    ("[]KeyPair", r#"(tree "shop") ; (ls "shop/flags")"#),
    ("[]Service", r#"(service "db") ; (service "cache")"#),
    (
        "other",
        r#"nil ; (parseJSON "{}").none ; $var.user ; $var.limit ; $var ; $secret.Data.port ; $secret.Data.on ; $db.Port ; (parseYAML "a: [1, b]")"#,
    ),
    (
        "format",
        r#""%v" ; "%s" ; "%d" ; "%q" ; "%x" ; "%X" ; "%t" ; "%+v" ; "%#v" ; "%#x" ; "%#o" ; "%5v|%-5v|" ; "%05d" ; "%+.2f" ; "%8.3g" ; "%g" ; "%e" ; "%.2s" ; "%*d" ; "%.*f" ; "%[1]v %[1]q" ; "%c" ; "%U" ; "% d" ; "%06s" ; "%.3d" ; "%b" ; "%T" ; "%v%%%v""#,
    ),
    (
        "pattern",
        r#""a" ; "[a-c]+" ; `\d+` ; `(\w)\W` ; "^" ; "x*" ; ",|-" ; "(?i)h.t" ; "(" ; "$""#,
    ),
    ("replacement", r#""" ; "-" ; "$1" ; "${1}x" ; "$1x" ; "$$" ; "<$0>""#),
];

/// For a parameter that takes anything, the types that its name suggests.
const HINTS: &[(&str, &str)] = &[
    ("list lists whole", "[]any []string []int"),
    ("collection", "[]any []string map[string]any string"),
    ("services", "[]Service"),
    ("map", "map[string]any"),
    ("bounds keys", "int"),
    ("operand number numbers first others dividend divisor less", "int int64 float64 uint64"),
];

/// The blocks that give these variables their values.
const BINDINGS: &[(&str, &str)] = &[
    ("$var", r#"with $var := nomadVar "shop""#),
    ("$secret", r#"with $secret := secret "kv/shop""#),
    ("$db", r#"range $db := nomadService "db""#),
    ("$pair", r#"range $pair := ls "shop""#),
];

/// Calls whose arguments cannot be left to chance.
const FIXED: &[(&str, &str)] = &[
    ("plugin", r#""""#),
    ("writeToFile", r#""" "" "" """#),
    ("executeTemplate", r#""none""#),
    ("sockaddr", r#""len" "`a`""#),
    ("file", r#""""#),
    ("mustEnv", r#""MODE""#),
    ("nomadService", r#""db""#),
    ("nomadServices", ""),
    ("services", ""),
    ("nodes", ""),
    ("peerings", ""),
    ("secret", r#""kv/shop""#),
    ("sprig_genSignedCert", r#""a" nil nil 1 (sprig_genCA "a" 1)"#),
    ("sprig_genSignedCertWithKey", r#""a" nil nil 1 (sprig_genCA "a" 1) """#),
    ("sprig_mustDateModify", r#""1h" (sprig_toDate "2006" "2020")"#),
    ("sprig_must_date_modify", r#""1h" (sprig_toDate "2006" "2020")"#),
    ("sprig_unixEpoch", r#"(sprig_toDate "2006" "2020")"#),
    ("pkiCert", r#""pki/issue/a" "common_name=a""#),
];

/// `@` is a value, and `#` a template.
const SHAPES: &[&str] = &[
    "{{ @ }}",
    "{{ @ }}",
    "{{ @ }}",
    "{{ @ | toJSON }}",
    "{{ @ | toJSON }}",
    "{{ @ | toYAML }}",
    r#"{{ $x := @ }}{{ printf "%T %v" $x $x }}"#,
    "a\n{{- if @ }} # {{ else -}}\n no{{ end }}",
    "{{ with @ }}{{ . }}{{ else with @ }}[{{ . }}]{{ else }}#{{ end }}",
    "{{ range $k, $v := @ }}{{ $k }}={{ $v }};{{ else }}none{{ end }}",
    "{{ range @ }}{{ if not . }}{{ continue }}{{ end }}{{ . }}{{ break }}{{ end }}",
    "{{ $x := 1 }}{{ if @ }}{{ $x = @ }}{{ end }}{{ $x }}",
    "{{ (@).a }}",
    "{{ @ }}",
    "{{ print @ }}",
    "{{ sprig_list @ | toJSON }}",
];

/// Puts a template inside the blocks for the variables that it reads.
pub fn bound(text: &str) -> String {
    let needed = BINDINGS.iter().filter(|it| text.contains(it.0));
    needed.fold(text.to_owned(), |text, (_, block)| format!("{{{{ {block} }}}}{text}{{{{ end }}}}"))
}

pub struct Generator {
    random: Rng,
    functions: Rc<[Function]>,
    /// How many in a hundred choices are wrong on purpose.
    slips: u32,
}

impl Generator {
    pub fn new(seed: u64) -> Generator {
        Generator {
            random: Rng::with_seed(seed),
            functions: declared::functions().into(),
            slips: 0,
        }
    }

    /// A well-typed call of each function, which shows the type of its result.
    pub fn probes(&mut self) -> Vec<Case> {
        let functions = self.functions.clone();
        let probe = |function: &Function| {
            let call = match FIXED.iter().find(|it| it.0 == function.name) {
                Some((name, arguments)) => format!("{name} {arguments}"),
                None if function.is_lookup => {
                    let value =
                        |it: &(_, String)| if it.1 == "bool" { " true" } else { r#" "shop""# };
                    function.name.clone()
                        + &String::from_iter(function.parameters.iter().map(value))
                }
                None => self.call(function, 0),
            };
            let result = &function.result;
            let is_own = !result.contains(char::is_uppercase)
                && !result.starts_with("any")
                && !(function.is_lookup && result.contains("any"));
            let ending = if function.is_lookup { " | sprig_fail" } else { "" };
            Case {
                text: bound(&format!(r#"{{{{ {call} | printf "%T"{ending} }}}}"#)),
                probes: Some(if is_own {
                    result.replace("any", "interface {}")
                } else {
                    String::new()
                }),
            }
        };
        functions.iter().map(probe).collect()
    }

    pub fn template(&mut self) -> Case {
        self.slips = if self.random.u8(..4) == 0 { 15 } else { 0 };
        Case { text: bound(&self.shape()), probes: None }
    }

    fn shape(&mut self) -> String {
        let shape = self.random.choice(SHAPES).unwrap();
        let fill = |mark| match mark {
            '@' => self.value("any", 2),
            '#' => self.shape(),
            _ => mark.to_string(),
        };
        shape.chars().map(fill).collect()
    }

    fn slips(&mut self) -> bool {
        self.random.u32(..100) < self.slips
    }

    fn value(&mut self, of_type: &str, depth: u8) -> String {
        let functions = self.functions.clone();
        let fits = |it: &&Function| {
            let is_run = it.has_body || matches!(&*it.name, "and" | "or");
            // A large number could be a count, and keep the node busy.
            is_run && (it.result == of_type && of_type != "int" || of_type == "any")
        };
        let mut callable = Vec::from_iter(functions.iter().filter(fits));
        // Go's own functions are what templates call most.
        if self.random.u8(..4) == 0 {
            let usual = ["printf", "print", "eq", "ne", "lt", "ge", "index", "slice", "and", "or"];
            callable.retain(|it| usual.contains(&&*it.name));
        }
        match self.random.choice(callable) {
            Some(function) if self.random.u8(..10) < depth * depth * 2 + depth => {
                format!("({})", self.call(function, depth - 1))
            }
            _ => {
                let pool = VALUES.iter().find(|it| it.0 == of_type);
                let pool =
                    pool.or_else(|| self.random.choice(&VALUES[..VALUES.len() - 3])).unwrap();
                self.random.choice(Vec::from_iter(pool.1.split(" ; "))).unwrap().to_owned()
            }
        }
    }

    fn call(&mut self, function: &Function, depth: u8) -> String {
        let Function { name, parameters, is_variadic, .. } = function;
        let most = parameters.len() + usize::from(*is_variadic);
        let count = match self.slips() {
            true => self.random.usize(..=most + 1),
            false => self.random.usize(parameters.len()..=most),
        };
        let (mut arguments, mut previous) = (Vec::new(), "any");
        for index in 0..count {
            let (label, due) = parameters
                .get(index)
                .or(parameters.last())
                .map_or(("", "any"), |it| (&it.0, &it.1));
            let hint = HINTS.iter().find(|it| it.0.split(' ').any(|it| it == label));
            let of_type = match (due.trim_start_matches('~').trim_end_matches('?'), hint) {
                _ if self.slips() => "any",
                ("string", _) if VALUES.iter().any(|it| it.0 == label) => label,
                ("any", Some(hint)) => {
                    self.random.choice(Vec::from_iter(hint.1.split(' '))).unwrap()
                }
                ("any", None) if self.random.bool() => previous,
                _ if due.starts_with('~') && self.random.bool() => "any",
                (due, _) => due,
            };
            previous = if matches!(of_type, "format" | "pattern") { "any" } else { of_type };
            arguments.push(self.value(of_type, depth));
        }
        let call = match arguments.pop() {
            Some(last) if last != "nil" && self.random.bool() => {
                format!("{last} | {name} {}", arguments.join(" "))
            }
            last => format!("{name} {} {}", arguments.join(" "), last.unwrap_or_default()),
        };
        // Go gives these in any order.
        let is_unordered = matches!(&**name, "sprig_keys" | "sprig_values");
        if is_unordered { call + " | sprig_sortAlpha" } else { call }
    }
}

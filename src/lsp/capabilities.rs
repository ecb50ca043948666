//! What the editor says that it can take. Answers are made for one that takes all, and cut down here.

use std::sync::Arc;

use serde_json::{Value, json};

use super::shapes::plain_text;

/// Every editor knows the kinds of symbols and of completions up to this number.
const LAST_BASIC_KIND: u64 = 18;

#[derive(Clone, Default)]
pub struct Capabilities(Arc<Value>);

impl Capabilities {
    /// From the parameters of `initialize`.
    pub fn new(params: &Value) -> Capabilities {
        Capabilities(Arc::new(params["capabilities"].clone()))
    }

    /// `path` is as the protocol writes it, such as `workspace.inlayHint.refreshSupport`.
    fn get(&self, path: &str) -> &Value {
        path.split('.').fold(&self.0, |value, key| &value[key])
    }

    pub fn has(&self, path: &str) -> bool {
        matches!(self.get(path), Value::Bool(true) | Value::Object(_))
    }

    /// Cuts down the result of a request, or the parameters of a notification, about a document.
    pub fn fit(&self, method: &str, uri: &Value, mut value: Value) -> Value {
        let feature = method.replace('/', ".");
        let own = Capabilities(Arc::new(self.get(&feature).clone()));
        match feature.trim_start_matches("textDocument.") {
            "hover" => own.fit_markup("contentFormat", value.get_mut("contents")),
            "completion" => each(&mut value).for_each(|item| {
                own.fit_markup("completionItem.documentationFormat", item.get_mut("documentation"));
                own.fit_snippet(item);
                // 1 is `Text`.
                own.fit_kind("completionItemKind.valueSet", item, 1);
            }),
            "signatureHelp" => {
                let signatures = value.get_mut("signatures").into_iter().flat_map(each);
                signatures.for_each(|signature| own.fit_signature(signature));
            }
            "documentSymbol" => {
                own.fit_symbol_kinds(&mut value);
                if !own.has("hierarchicalDocumentSymbolSupport") {
                    value = flattened(&value, uri, None).into();
                }
            }
            // Without this it takes only commands, and jobc has none.
            "codeAction" if !own.has("codeActionLiteralSupport") => value = json!([]),
            "codeAction" if !own.has("isPreferredSupport") => {
                each(&mut value).for_each(|action| remove(action, "isPreferred"));
            }
            "foldingRange" => {
                if let (Some(all), Some(most)) =
                    (value.as_array_mut(), own.get("rangeLimit").as_u64())
                {
                    all.truncate(most as usize);
                }
            }
            "publishDiagnostics" if !own.has("relatedInformation") => {
                each(&mut value["diagnostics"]).for_each(|it| remove(it, "relatedInformation"));
            }
            _ => {}
        }
        value
    }

    /// The editor lists its formats in the order that it likes them.
    fn fit_markup(&self, formats: &str, markup: Option<&mut Value>) {
        if let Some(markup) = markup.filter(|_| self.get(formats)[0] != "markdown")
            && let Some(text) = markup["value"].as_str()
        {
            *markup = json!({ "kind": "plaintext", "value": plain_text(text) });
        }
    }

    fn fit_snippet(&self, item: &mut Value) {
        if !self.has("completionItem.snippetSupport") && !item["insertTextFormat"].is_null() {
            remove(item, "insertTextFormat");
            item["textEdit"]["newText"] = item["label"].clone();
        }
    }

    /// An editor that lists its kinds promises to cope with any other.
    fn fit_kind(&self, kinds: &str, item: &mut Value, basic: u64) {
        if self.get(kinds).is_null() && item["kind"].as_u64() > Some(LAST_BASIC_KIND) {
            item["kind"] = basic.into();
        }
    }

    fn fit_symbol_kinds(&self, symbols: &mut Value) {
        for symbol in each(symbols) {
            // 8 is `Field`.
            self.fit_kind("symbolKind.valueSet", symbol, 8);
            symbol.get_mut("children").into_iter().for_each(|it| self.fit_symbol_kinds(it));
        }
    }

    fn fit_signature(&self, signature: &mut Value) {
        let documentation = signature.get_mut("documentation");
        self.fit_markup("signatureInformation.documentationFormat", documentation);
        if self.has("signatureInformation.parameterInformation.labelOffsetSupport") {
            return;
        }
        let label = Vec::from_iter(signature["label"].as_str().unwrap_or_default().encode_utf16());
        for parameter in each(&mut signature["parameters"]) {
            if let Ok((start, end)) = serde_json::from_value(parameter["label"].clone()) {
                let units: &[u16] = label.get(start..end).unwrap_or_default();
                parameter["label"] = String::from_utf16_lossy(units).into();
            }
        }
    }
}

fn each(list: &mut Value) -> impl Iterator<Item = &mut Value> {
    list.as_array_mut().into_iter().flatten()
}

fn remove(object: &mut Value, key: &str) {
    object.as_object_mut().map(|fields| fields.remove(key));
}

/// Nested symbols as one list, in which each names the one around it.
fn flattened(symbols: &Value, uri: &Value, container: Option<&Value>) -> Vec<Value> {
    let with_children = |symbol: &Value| {
        let location = json!({ "uri": uri, "range": symbol["range"] });
        let mut own =
            json!({ "name": symbol["name"], "kind": symbol["kind"], "location": location });
        container.inspect(|name| own["containerName"] = (*name).clone());
        [own].into_iter().chain(flattened(&symbol["children"], uri, Some(&symbol["name"])))
    };
    symbols.as_array().into_iter().flatten().flat_map(with_children).collect()
}

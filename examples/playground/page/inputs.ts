// A form for the inputs that the text declares.

import { element, find } from "./dom.ts";
import type { Input } from "./protocol.ts";

const MOST_FIELDS = 100;

export class Inputs {
  /** What has been set, even for inputs that the text has lost while it is edited. */
  #values = new Map<string, string>();
  #declared: Input[] = [];
  readonly #onChange: () => void;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  reset(values: Record<string, string>): void {
    this.#values = new Map(Object.entries(values));
    this.declare([]);
  }

  /** The form is made anew only if the declarations differ, so that typing in it keeps the focus. */
  declare(inputs: Input[]): void {
    const declared = inputs.slice(0, MOST_FIELDS);
    if (JSON.stringify(declared) === JSON.stringify(this.#declared)) return;
    this.#declared = declared;
    const form = find("inputs", HTMLElement);
    form.replaceChildren(...declared.map((input) => this.#field(input)));
    form.hidden = declared.length === 0;
  }

  values(isWanted: (input: Input) => boolean = () => true): Record<string, string> {
    const given = this.#declared.filter(isWanted).map(({ name }) => [name, this.#values.get(name) ?? ""] as const);
    return Object.fromEntries(given.filter(([, text]) => text));
  }

  #field(input: Input): HTMLElement {
    const usual = input.default?.replace(/^"(.*)"$/, "$1") ?? (input.is_required ? "required" : "");
    const control = input.choices.length
      ? element("select", {}, new Option(input.default ? `${usual} (default)` : usual, ""))
      : element("input", { placeholder: usual, spellcheck: false, autocomplete: "off" });
    if (control instanceof HTMLSelectElement) control.append(...input.choices.map((it) => new Option(String(it))));
    else if (input.is_secret) control.type = "password";
    control.value = this.#values.get(input.name) ?? "";
    control.ariaLabel = `var.${input.name}`;
    control.oninput = () => {
      this.#values.set(input.name, control.value);
      this.#onChange();
    };
    const title = `${input.contract}\n${input.doc}`.trim();
    return element("label", { title }, element("code", {}, `var.${input.name}`), control);
  }
}

// Every text reaches the page through here as a text node, and never as markup.

type Child = Node | string;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<Omit<HTMLElementTagNameMap[Tag], "innerHTML" | "outerHTML">> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function find<Type extends HTMLElement>(id: string, type: new () => Type): Type {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`index.html has no ${type.name} #${id}`);
  return found;
}

/** A message of jobc's, with its `quoted names` as code. */
export function prose(text: string): Child[] {
  return text.split(/`([^`]+)`/, 200).map((part, index) => (index % 2 ? element("code", {}, part) : part));
}

/** Shows on a button, for a moment, what pressing it did. */
export function acknowledge(button: HTMLButtonElement, words: string): void {
  const usual = (button.dataset.label ??= button.textContent);
  button.textContent = words;
  setTimeout(() => (button.textContent = usual), 2000);
}

/** A browser gives the clipboard only to a secure page, and may refuse even then. */
export async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

// Finds and makes elements. The user's text only ever becomes text nodes.

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function addExamples<T>(
  id: string,
  examples: Record<string, T>,
  use: (it: T) => void,
): void {
  for (const [name, example] of Object.entries(examples)) {
    byId(id).append(element("button", { type: "button", onclick: () => use(example) }, name));
  }
}

export function showStatus(id: string, message: string, isProblem = false): void {
  byId(id).textContent = message;
  byId(id).classList.toggle("problem", isProblem);
}

/** Children that are strings become text, so nothing from a request is ever read as markup. */
export function create<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function byId<Element extends HTMLElement = HTMLElement>(id: string): Element {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element as Element;
}

/** To three or four significant digits. */
export function figure(value: number): string {
  return String(
    Number(
      Math.abs(value) >= 1000 ? value.toFixed(0) : value.toPrecision(Math.abs(value) < 10 ? 3 : 4),
    ),
  );
}

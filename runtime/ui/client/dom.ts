/** Builds and updates the page. A string only ever becomes a text node or an attribute's value. */

export type Child = Node | string | false | undefined | readonly Child[];

interface Props {
  readonly attributes?: Readonly<Record<string, string | false | undefined>>;
  readonly title?: string;
  readonly href?: string;
  /** Declarations made of numbers that we computed. */
  readonly style?: string;
  readonly onclick?: () => void;
  readonly oninput?: (event: Event) => void;
  readonly onsubmit?: (event: Event) => void;
}

const HANDLERS = ["onclick", "oninput", "onsubmit"] as const;

/** `selector` is a tag and its classes, such as `span.badge.failed`. */
export function element(selector: string, props: Props, ...children: Child[]): HTMLElement {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag);
  const { attributes, title, href, style } = props;
  for (const [name, value] of Object.entries({ class: classes.join(" "), title, href, ...attributes })) {
    if (value) made.setAttribute(name, value);
  }
  if (style) made.style.cssText = style;
  for (const name of HANDLERS) made[name] = props[name] ?? null;
  append(made, children);
  return made;
}

/** An element with nothing but classes and children. */
export function h(selector: string, ...children: Child[]): HTMLElement {
  return element(selector, {}, ...children);
}

/** Gives `shown` the children of `wanted`, touching only what differs, so that focus, selection and scrolling stay. */
export function patchChildren(shown: Node, wanted: Node): void {
  const children = [...wanted.childNodes];
  while (shown.childNodes.length > children.length) shown.lastChild?.remove();
  for (const [index, child] of children.entries()) {
    const old: ChildNode | undefined = shown.childNodes[index];
    if (!old) shown.appendChild(child);
    else if (old.nodeName !== child.nodeName) old.replaceWith(child);
    else if (old instanceof HTMLElement) patchElement(old, child as HTMLElement);
    else if (old.nodeValue !== child.nodeValue) old.nodeValue = child.nodeValue;
  }
}

function patchElement(shown: HTMLElement, wanted: HTMLElement): void {
  for (const name of shown.getAttributeNames()) if (!wanted.hasAttribute(name)) shown.removeAttribute(name);
  for (const { name, value } of wanted.attributes) {
    if (shown.getAttribute(name) === value) continue;
    // The content security policy forbids setting the attribute.
    if (name === "style") shown.style.cssText = value;
    else shown.setAttribute(name, value);
  }
  for (const name of HANDLERS) Object.assign(shown, { [name]: wanted[name] });
  if (shown instanceof HTMLInputElement && shown !== document.activeElement) shown.value = shown.defaultValue;
  patchChildren(shown, wanted);
}

function append(parent: HTMLElement, child: Child): void {
  if (typeof child === "string" || child instanceof Node) parent.append(child);
  else for (const one of child || []) append(parent, one);
}

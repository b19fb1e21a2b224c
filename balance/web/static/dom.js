// Builds elements. Text only ever goes in as text, so a card's name cannot become markup.

export function byId(id) {
  return document.getElementById(id);
}

// A property whose name has a dash is set as an attribute. An empty child is left out.
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-")) element.setAttribute(name, value);
    else element[name] = value;
  }
  element.append(...children.filter(Boolean));
  return element;
}

export function button(text, onclick, properties = {}) {
  return make("button", { type: "button", onclick, ...properties }, text);
}

export function options(pairs) {
  return pairs.map(([value, words]) => make("option", { value }, words));
}

// Replaces what is in `parent`. The focus stays on whatever has the same `data-focus` afterwards.
export function fill(parent, ...children) {
  const had = parent.contains(document.activeElement) && document.activeElement.dataset.focus;
  parent.replaceChildren(...children.filter(Boolean));
  if (!had) return;
  const again = [...parent.querySelectorAll("[data-focus]")];
  again.find((each) => each.dataset.focus === had)?.focus({ preventScroll: true });
}

// So that a screen reader does not say again what has not changed.
export function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

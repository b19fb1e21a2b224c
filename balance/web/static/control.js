// One dial's control: its input, the baseline's value if that differs, and why it was refused.

import { button, make, options, say } from "./dom.js";
import { act, changed, state, watch } from "./server.js";

const TYPING_MS = 500;
let shown = [];
let count = 0;

export class Control {
  constructor(dial) {
    this.dial = dial;
    this.id = `dial-${++count}`;
    this.unanswered = 0;
    this.failure = "";
    this.input = this.makeInput();
    this.input.id = this.id;
    this.input.dataset.focus = this.input.dataset.key = dial.key;
    this.input.setAttribute("aria-describedby", `${this.id}-error ${this.id}-was ${this.id}-about`);
    this.input.disabled = dial.is_locked;
    this.label = make("label", { htmlFor: this.id }, dial.label);
    this.was = make("span", { id: `${this.id}-was`, className: "was" });
    this.error = make("p", { id: `${this.id}-error`, className: "error", role: "alert" });
    this.about = make("p", { id: `${this.id}-about`, className: "quiet" }, this.description());
    this.field = this.isNumber && !dial.is_locked ? this.makeStepper() : this.input;
    this.update();
    shown.push(this);
  }

  get isNumber() {
    return this.dial.kind === "whole" || this.dial.kind === "number";
  }

  description() {
    const locked = this.dial.is_locked ? " It names a file, so give it on the command line." : "";
    return (state.values.about[this.dial.key] ?? this.dial.description) + locked;
  }

  makeInput() {
    const { kind, choices, is_optional } = this.dial;
    const onchange = () => this.send();
    if (kind === "switch") return make("input", { type: "checkbox", onchange });
    if (kind === "choice" || kind === "strategy") {
      const pairs = choices.map((each) => [each, each]);
      return make("select", { onchange }, ...options(is_optional ? [["", "–"], ...pairs] : pairs));
    }
    const input = make(kind === "lines" ? "textarea" : "input", { onchange, spellcheck: false });
    input.autocomplete = "off";
    input.oninput = () => {
      this.isTyping = true;
      clearTimeout(this.timer);
      if (this.isNumber && input.value.trim()) this.timer = setTimeout(onchange, TYPING_MS);
    };
    input.onblur = () => this.isTyping && this.send();
    return input;
  }

  // The arrow keys do what the buttons do, so that Tab goes straight from one number to the next.
  makeStepper() {
    const { entry, label, low, high } = this.dial;
    const name = [entry, label].filter(Boolean).join(" ");
    const step = (sign, text, verb) =>
      button(text, () => this.step(sign), { tabIndex: -1, "aria-label": `${verb} ${name}` });
    this.input.role = "spinbutton";
    this.input.inputMode = "decimal";
    if (low !== null) this.input.ariaValueMin = low;
    if (high !== null) this.input.ariaValueMax = high;
    this.input.onkeydown = (event) => {
      const sign = { ArrowUp: 1, ArrowDown: -1 }[event.key];
      if (!sign) return;
      event.preventDefault();
      this.step(sign);
    };
    const parts = [step(-1, "−", "Decrease"), this.input, step(1, "+", "Increase")];
    return make("span", { className: "stepper" }, ...parts);
  }

  step(sign) {
    const { key, low, high, is_fraction } = this.dial;
    const candidates = [this.input.value, state.values.now[key], state.values.hints[key], "0"];
    const present = Number(candidates.find((text) => text && Number.isFinite(Number(text))));
    const next = Number((present + sign * (is_fraction ? 0.05 : 1)).toFixed(10));
    this.input.value = Math.min(Math.max(next, low ?? next), high ?? Number.POSITIVE_INFINITY);
    this.send();
  }

  async send() {
    clearTimeout(this.timer);
    const value = this.dial.kind === "switch" ? String(this.input.checked) : this.input.value;
    this.isTyping = false;
    this.unanswered += 1;
    state.sending.add(this);
    changed("sending");
    this.failure = await act("turn", { key: this.dial.key, value });
    this.unanswered -= 1;
    if (!this.unanswered) state.sending.delete(this);
    this.update();
    changed("sending");
  }

  update() {
    const { key, kind } = this.dial;
    const { now, was, hints, refused } = state.values;
    if (this.unanswered || this.isTyping || !(key in now)) return;
    const [text, reason] = refused[key] ?? [now[key], this.failure];
    const isRespelt = this.input === document.activeElement && this.sameNumber(text);
    if (kind === "switch") this.input.checked = text === "true";
    else if (this.input.value !== text && !isRespelt) this.input.value = text;
    if (kind === "lines") this.input.rows = text.split("\n").length;
    if (this.isNumber) this.input.ariaValueText = text;
    if (this.dial.is_optional && !this.dial.choices.length)
      this.input.placeholder = hints[key] ?? "";
    this.input.ariaInvalid = String(Boolean(reason));
    say(this.error, reason);
    say(this.about, this.description());
    say(this.was, key in was ? earlier(kind, was[key]) : "");
  }

  // Such as "0." on the way to "0.5", which must not become "0.0" under the hand.
  sameNumber(text) {
    return this.isNumber && this.input.value !== "" && Number(this.input.value) === Number(text);
  }

  // Its label, its input and all that is said of it.
  block() {
    const parts = [this.label, this.was, this.field, this.error, this.about];
    return make("div", { className: `dial ${this.dial.kind}` }, ...parts);
  }
}

function earlier(kind, text) {
  if (text === null) return "new";
  if (kind === "switch") return text === "true" ? "was on" : "was off";
  return text.length > 20 ? "changed" : `was ${text || "empty"}`;
}

watch(["values"], () => {
  shown = shown.filter((each) => each.input.isConnected);
  for (const each of shown) each.update();
});

import { explain } from "../../shared/causes.js";
import { el } from "../../shared/controls.js";
import type { Words } from "../../shared/language.js";
import { iconButton } from "./widgets.js";

export interface Answer<Value> {
  value: Value;
  label: Words;
  /** The one that Enter chooses. */
  primary?: boolean;
}

/** Shows a dialog, and gives the answer chosen, or null if it is closed. An answer needs the fields to be valid. */
export function ask<Value extends string>(
  id: string,
  title: Words,
  body: (Node | Words | string)[],
  answers: Answer<Value>[],
): Promise<Value | null> {
  const buttons = answers.map(({ value, label, primary = false }) =>
    el("button", { id: `${id}-${value}`, value, className: primary ? "primary" : "" }, label),
  );
  const content = body.map((part) => (part instanceof Node ? part : el("p", {}, part)));
  const heading = el("h2", { id: `${id}-title` }, title);
  const close = iconButton(`${id}-close`, "close", { ko: "닫기", en: "Close" }, () => dialog.close());
  const form = el("form", { method: "dialog" }, heading, ...content, el("footer", {}, ...buttons), close);
  const dialog = document.body.appendChild(el("dialog", { id }, form));
  dialog.setAttribute("aria-labelledby", heading.id);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve((dialog.returnValue as Value) || null);
    };
  });
}

const notices = el("div", { id: "notices" });

/** Says something for a few seconds. It replaces whatever was being said. */
export function tell(message: Words): void {
  const shown = show("status", el("p", {}, message));
  setTimeout(() => shown.remove(), 2500 + 40 * message.en.length);
}

/** Says what failed and why, until it is dismissed. */
export function warn(what: Words, cause: unknown, ...actions: HTMLElement[]): void {
  const close = iconButton("dismiss", "close", { ko: "닫기", en: "Dismiss" }, hush);
  show("alert", el("div", {}, el("b", {}, what), el("p", {}, explain(cause)), ...actions), close);
}

export function hush(): void {
  notices.replaceChildren();
}

/** Runs a job, and says so if it fails. */
export async function attempt(what: Words, job: () => unknown): Promise<void> {
  try {
    await job();
  } catch (error) {
    warn(what, error);
  }
}

function show(role: string, ...children: Node[]): HTMLElement {
  const notice = el("div", { className: "notice", role }, ...children);
  if (!notices.isConnected) document.body.append(notices);
  notices.replaceChildren(notice);
  return notice;
}

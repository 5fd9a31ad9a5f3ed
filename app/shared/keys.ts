/** Keys that belong to the browser whatever has the focus. */
const BROWSER_KEYS = /^(Tab|Shift|Escape|F\d+)$/;

/**
 * Sends the keys to the game after a pointer has used a control, which would otherwise keep the focus and take Space and
 * the arrows for itself. A control that was reached with Tab keeps its keys.
 *
 * The focus moves at the first key, since a menu that is closed with no change sends no event of its own.
 */
export function returnKeysToGame(): void {
  let pressed: Element | null | undefined;
  const notePress = ({ target }: Event): void => {
    if (target instanceof Element) pressed = target.closest("label")?.control ?? target.closest("button, input");
  };
  const redirect = (event: KeyboardEvent): void => {
    if (event.key === "Tab") pressed = null;
    if (event.target !== pressed || !(pressed instanceof HTMLElement)) return;
    if (event.ctrlKey || event.metaKey || event.altKey || BROWSER_KEYS.test(event.key)) return;
    pressed.blur();
    event.preventDefault();
    event.stopImmediatePropagation();
    document.body.dispatchEvent(new KeyboardEvent("keydown", event));
  };
  addEventListener("pointerdown", notePress, { capture: true });
  addEventListener("keydown", redirect, { capture: true });
}

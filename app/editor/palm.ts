/** For this long after a pen was seen, a touch is taken for the hand that holds it. */
const PALM_MS = 500;

/**
 * Keeps the hand that holds a pen off a canvas. A hand that landed before the pen has already begun to paint or to
 * pinch: `takeBack` is called, and its touches are cancelled.
 */
export function ignorePalm(canvas: HTMLElement, takeBack: () => void, signal: AbortSignal): void {
  const fingers = new Set<number>();
  let [penSeen, penIsDown] = [-PALM_MS, false];
  const guard = (event: PointerEvent): void => {
    const { pointerType, pointerId, timeStamp } = event;
    const lands = event.type === "pointerdown" && event.target === canvas;
    if (pointerType === "pen") {
      [penSeen, penIsDown] = [timeStamp, event.buttons !== 0];
      if (!lands || fingers.size === 0) return;
      takeBack();
      for (const pointerId of [...fingers]) {
        canvas.dispatchEvent(new PointerEvent("pointercancel", { pointerId, pointerType: "touch" }));
      }
    } else if (pointerType === "touch" && lands) {
      if (penIsDown || timeStamp - penSeen < PALM_MS) event.stopPropagation();
      else fingers.add(pointerId);
    } else if (event.type !== "pointermove") {
      fingers.delete(pointerId);
    }
  };
  for (const type of ["pointerdown", "pointermove", "pointerup", "pointercancel"] as const) {
    addEventListener(type, guard, { capture: true, signal });
  }
  const forget = (): void => {
    penIsDown = false;
  };
  addEventListener("blur", forget, { signal });
}

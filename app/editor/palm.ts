/** For this long after a pen was seen, a touch is taken for the hand that holds it. */
const PALM_MS = 500;

/** Keeps touches off a canvas while a pen hovers over it or has just lifted. Gives a test for whether one is that near. */
export function ignorePalm(canvas: HTMLElement, signal: AbortSignal): () => boolean {
  let penSeen = -PALM_MS;
  const penIsNear = (): boolean => performance.now() - penSeen < PALM_MS;
  const guard = (event: PointerEvent): void => {
    if (event.pointerType === "pen") penSeen = performance.now();
    const lands = event.type === "pointerdown" && event.target === canvas;
    if (lands && event.pointerType === "touch" && penIsNear()) event.stopPropagation();
  };
  for (const type of ["pointerdown", "pointermove", "pointerup"] as const) {
    addEventListener(type, guard, { capture: true, signal });
  }
  return penIsNear;
}

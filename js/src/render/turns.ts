/** More draws than this at one moment are a loop over many frames, and not the parts of one. */
const MOST_TURNS = 16;

/** The time of the animation frame. It holds still through a frame, except in a worker, which has no timeline. */
export function frameTime(): number {
  return Number(globalThis.document?.timeline.currentTime ?? performance.now());
}

/**
 * Gives a function that numbers the draws of each animation frame. A second camera on the same part of a canvas looks
 * just like a jump of the first, so they are all 0 until two frames running have had as many draws.
 */
export function countTurns(): () => number {
  let [moment, draws, before, usual] = [0, 0, 0, 0];
  return () => {
    const now = frameTime();
    if (now !== moment)
      [moment, usual, before, draws] = [now, draws === before && draws <= MOST_TURNS ? draws : 0, draws, 0];
    const turn = draws++;
    return turn < usual ? turn : 0;
  };
}

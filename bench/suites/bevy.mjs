import { runExample } from "../../tests/support/bevy.mjs";

export const title = "A frame in Bevy";

export const method = `
Bevy 0.19 scrolls a 1280×720 window over 512×512 tiles of 32 px, in three layers that cover 100%, 30% and 10% of the cells,
by 8 px across and 4 down in each frame.
The figure is the processor time of Bevy's own threads over 120 frames, so it leaves out Mesa's software rasteriser, which
stands in for a GPU. All is built in
the crate's dev profile, with debug assertions and no LTO: Bevy and bevy_ttang at opt-level 1, and ttang and
bevy_ecs_tilemap 0.19 at 3. A release build would be faster on both sides. Pipelined rendering and MSAA are off, and
the first 30 frames are not counted. It runs only when named, on Linux with Xvfb.`;

export async function run() {
  const frames = (name) => runExample("frame_time", name).trim().split("\n").at(-1).split(" ").map(Number);
  const [ours, theirs, empty] = ["ttang", "bevy_ecs_tilemap", "nothing"].map(frames);
  return ["Worst frame", "Mean frame"].flatMap((job, index) => [
    { job, input: "512×512, three layers", ours: ours[index], peer: "bevy_ecs_tilemap", theirs: theirs[index] },
    { job, input: "512×512, three layers", ours: ours[index], peer: "an empty scene", theirs: empty[index] },
  ]);
}

import { nativeRows } from "../support/native.mjs";

export const title = "Reachability after edits, native";

export const method = `
A cell is blocked or opened again in turn, and then two other cells are asked whether they connect. The peer is
\`grid_pathfinding\` 0.3.0 (\`set\`, \`update\`, \`reachable\`), whose first labelling is not timed; ttang's is. It is
set to four directions, which is its quicker labelling and the one that cuts no corner, and every answer is compared.
ttang answers for a radius of 0.4 cells, and of 0.9 in the rows with no peer.`;

export const run = () => nativeRows("paths", "edits");

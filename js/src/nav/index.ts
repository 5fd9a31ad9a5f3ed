export type { FlowField, Heading } from "./flow.js";
export type { Follower, Progress } from "./follower.js";
export type { CellArea, CellPath, Gap, Path } from "./path.js";
export type { PathSearch } from "./search.js";

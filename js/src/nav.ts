import "./index.js";

export type { CellArea, Gap } from "./core/path.js";
export { type CrowdGroup, FlowField, type Heading, stepCrowds } from "./nav/flow.js";
export { Follower, FollowerSnapshot, type Progress } from "./nav/follower.js";
export {
  type RouteLeg,
  reachablePlaces,
  type Steering,
  WalkerFollower,
  type WalkerFollowerOptions,
  WalkerFollowerSnapshot,
} from "./nav/jumps.js";
export { PathSearch } from "./nav/search.js";
export { narrowGaps, regions } from "./nav/survey.js";

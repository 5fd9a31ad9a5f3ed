export { LevelError, type LevelErrorKind, type LevelProblem } from "./error.js";
export {
  checkLevel,
  type Exit,
  Level,
  type LevelImage,
  type LevelPoint,
  type ParseOptions,
  parseLevel,
  type Zone,
} from "./level.js";
export { type LoadLevelOptions, loadLevel } from "./load.js";
export { SectionLoader, type SectionLoaderOptions, type SectionState } from "./sections.js";
export { type WatchOptions, watchLevel } from "./watch.js";

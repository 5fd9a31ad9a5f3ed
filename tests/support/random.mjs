export { seeded } from "../../dist/site/shared/random.js";

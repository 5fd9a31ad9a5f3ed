/** The material ids of every land. Earth is plain ground. */
export const MATERIAL = { earth: 0, bedrock: 1, sand: 2, water: 3 };

/** Blasts and digs spare water, so that a lake drains rather than vanishes. */
export const DRY = { only: [MATERIAL.earth, MATERIAL.sand] };

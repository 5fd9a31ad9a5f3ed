//! Tile maps: layers of tile ids in four orientations, with animation.

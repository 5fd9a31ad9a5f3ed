// Outlines on a 24 × 24 grid.
const PATHS = {
  select: "M6 3l13 10-6 1-3 6z",
  pan: "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3",
  brush: "M10 13l8.5-9.5a1.5 1.5 0 012 2L12 15zM9 14c-4 0-3 4-6 6 5 1 8.5-.5 8-4z",
  eraser: "M8 20l-5-5L14 4l7 7-9 9zM8 10l7 7M12 20h9",
  line: "M7 17L17 7M3 17h4v4H3zM17 3h4v4h-4z",
  rectangle: "M4 6h16v12H4z",
  polygon: "M10 3l10 4 1 9-9 5-9-9z",
  fill: "M8 2l10 10-8 8-7-7 8-8M3 13h14M20 16c-3 4-1 5 0 5s3-1 0-5z",
  wand: "M3 21l11-11M17 2v3M17 9v3M12 7h3M19 7h3M8 3v2M7 4h2M20 16v2M19 17h2",
  picker: "M12 6l6 6M14 8l4-4a1.5 1.5 0 012 2l-4 4M13 7l-8 8-1 5 5-1 8-8",
  start: "M6 21V3M6 4h13l-3 4 3 4H6",
  point: "M12 21c-4-4-7-7-7-11a7 7 0 0114 0c0 4-3 7-7 11zM12 8a2 2 0 100 4 2 2 0 000-4",
  zone: "M4 8V4h4M16 4h4v4M20 16v4h-4M8 20H4v-4M11 4h2M11 20h2M4 11v2M20 11v2",
  undo: "M8 5L4 9l4 4M4 9h11a5 5 0 010 10h-4",
  redo: "M16 5l4 4-4 4M20 9H9a5 5 0 000 10h4",
  play: "M7 4l13 8-13 8z",
  stop: "M6 6h12v12H6z",
  save: "M4 4h13l3 3v13H4zM8 4v5h7V4M8 20v-6h8v6",
  download: "M12 4v11M7 10l5 5 5-5M5 20h14",
  sword: "M20 4h-4L8 13l3 3 9-8zM6 11l7 7M9 15l-5 5",
  jump: "M12 16V4M6 10l6-6 6 6M5 20h14",
  launch: "M14 4h6v6M20 4l-9 9M18 14v6H4V6h6",
  folder: "M3 5h6l2 3h10v11H3z",
  picture: "M3 5h18v14H3zM3 16l5-5 5 5 3-3 5 4M16 8.5v.1",
  level: "M4 4h16v16H4zM4 12h16M12 4v16M12 4l8 8",
  keys: "M2 6h20v12H2zM6 10h.1M10 10h.1M14 10h.1M18 10h.1M8 14h8",
  panel: "M4 7h8M16 7h4M4 17h4M12 17h8M14 4v6M10 14v6",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  close: "M6 6l12 12M18 6L6 18",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  warning: "M12 4l9 16H3zM12 10v4M12 17v.1",
  check: "M5 13l4 4L19 7",
  clock: "M12 3a9 9 0 100 18 9 9 0 000-18M12 7v5l3 3",
};

export type IconName = keyof typeof PATHS;

export function icon(name: IconName): SVGElement {
  const make = (tag: string): SVGElement => document.createElementNS("http://www.w3.org/2000/svg", tag) as SVGElement;
  const [svg, path] = [make("svg"), make("path")];
  path.setAttribute("d", PATHS[name]);
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.classList.add("icon");
  svg.ariaHidden = "true";
  svg.append(path);
  return svg;
}

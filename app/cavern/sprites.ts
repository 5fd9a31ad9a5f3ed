// The cavern's sprites, a character a pixel. SWAP: give `drawSprite` pictures of your own.
const PALETTE: Record<string, string> = {
  k: "#1c1428",
  y: "#ffc83d",
  o: "#f08a2c",
  w: "#ffffff",
  s: "#ffd9b0",
  b: "#4f9be0",
  B: "#2f5fa8",
  r: "#ff5468",
  R: "#b02c58",
  c: "#9ff5ff",
  C: "#3cc3e8",
  n: "#a8703f",
  N: "#5a3626",
  g: "#b9b4d0",
};

const HEAD = "...yyyyyy... ..yyyyyyyww. ..yyyyyyyww. .oooooooooo. ..Nsssssss.. ..Nsskssks.. ..sssksskss. ...ssssss...";
const BACK = "...yyyyyy... ..yyyyyyyy.. ..yyyyyyyy.. .oooooooooo. ..NNNNNNNN.. ..NNNNNNNN.s ...ssssss..b ..bbbbbbbbbb";
const CHEST = "...bbbbbb... ..sbbbbbbs.. ..sbBBBBbs.. ...BBBBBB...";
const IMP = ".w........w. .ww......ww. ..rrrrrrrr.. .rrrrrrrrrr.";
const EYES = "rrrwwrrrwwrr rrrwkrrrwkrr rrrrrrrrrrrr Rrrrkwkwkrrr RRrrrrrrrrrR .RRRRRRRRRR.";

const DRAWINGS = {
  stand: `${HEAD} ${CHEST} ...BB..BB... ...NNN.NNN..`,
  run1: `${HEAD} ${CHEST} ..BB....BB.. .NN.....NNN.`,
  run2: `${HEAD} ${CHEST} ....BBBB.... ....NNNN.... ............`,
  leap: `${HEAD} .s.bbbbbb.s. ..bbbbbbbb.. ...bBBBBb... ...BBBBBBN.. ..BB....NN.. ..NN........`,
  climb: `${BACK} sbbbbbbbb... ...bBBBBb... ...BBBBBB... ...BB..NN... ...BB....... ...NN.......`,
  imp1: `${IMP} ${EYES} .RR......RR.`,
  imp2: `${IMP} ${EYES} ...RR..RR...`,
  impAsleep: `${IMP} rrrrrrrrrrrr rrkkkrrkkkrr Rrrrrrrrrrrr RRrrrrrrrrrR .RRRRRRRRRR.`,
  gem: "..cccccc.. .cwwccccC. cwwccccCCC CCCcccCCBB .CCcccCCB. ..CcccCB.. ...CcCB... ....CB....",
  torch: "gggggg .gNNg. ..nN.. ..nN.. ..nN.. ..nN.. ..nN.. ..nN.. .gggg.",
  flame1: "..o... ..oo.. .oyo.. .oyyo. oywyo. oywwyo .oyyo.",
  flame2: "...o.. .o.o.. ..oyo. .oyyo. .oywyo oywwyo .oyyo.",
  spring: `....oooooooo.... ..ooywwyyyyyoo.. .oyyywwyyywwyyo. oyyyyyyyyywwyyyo oywwyyyyyyyyyyyo .oooooooooooooo.
    ......ssss...... ......ssss...... ......ssss...... .....ssssss.....`,
  pick: "....gg... .....gg.. ......gg. nnnnnngw. ......gg. .....gg.. ....gg...",
};

export type SpriteName = keyof typeof DRAWINGS;

const sprites = new Map(Object.entries(DRAWINGS).map(([name, drawing]) => [name, paint(drawing.split(/\s+/))]));

/** Draws a sprite that stands on (x, y). A negative `across` mirrors it. */
export function drawSprite(
  ctx: CanvasRenderingContext2D,
  name: SpriteName,
  x: number,
  y: number,
  across = 1,
  up = 1,
): void {
  const sprite = sprites.get(name) as HTMLCanvasElement;
  ctx.save();
  ctx.transform(across, 0, 0, up, x, y);
  ctx.drawImage(sprite, -sprite.width / 2, 1 - sprite.height);
  ctx.restore();
}

/** A soft spot of light, to be added to the picture. */
export function paintGlow(color: string): HTMLCanvasElement {
  return canvasOf(128, 128, (ctx) => {
    const gradient = ctx.createRadialGradient(64, 64, 0, 64, 64, 64);
    for (const [at, alpha] of ["ff", "70", "24", "00"].entries()) gradient.addColorStop(at / 3, color + alpha);
    ctx.fillStyle = gradient;
    ctx.fillRect(0, 0, 128, 128);
  });
}

/** With a dark outline. */
function paint(rows: string[]): HTMLCanvasElement {
  const pixels = rows.flatMap((row, y) => [...row].flatMap((key, x) => (key === "." ? [] : [{ key, x, y }])));
  return canvasOf(rows[0].length + 2, rows.length + 2, (ctx) => {
    ctx.fillStyle = PALETTE.k;
    for (const { x, y } of pixels) {
      ctx.fillRect(x, y + 1, 3, 1);
      ctx.fillRect(x + 1, y, 1, 3);
    }
    for (const { key, x, y } of pixels) {
      ctx.fillStyle = PALETTE[key];
      ctx.fillRect(x + 1, y + 1, 1, 1);
    }
  });
}

function canvasOf(width: number, height: number, draw: (ctx: CanvasRenderingContext2D) => void): HTMLCanvasElement {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  draw(canvas.getContext("2d") as CanvasRenderingContext2D);
  return canvas;
}

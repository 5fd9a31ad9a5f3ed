// `npm start`: 모든 예제를 엽니다 / Serves all the examples
import { hostGame } from "./multiplayer/game.mjs";
import { serve } from "./serve.mjs";

hostGame(await serve(""));

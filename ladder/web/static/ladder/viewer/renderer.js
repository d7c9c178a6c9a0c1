// A game's renderer is the board.js of its package: see docs/boards.md.

import { html } from "../drawing/draw.js";

/** A faulty renderer costs the board, and leaves the scores, the narration and the list of moves. */
function undrawn(error) {
  console.error(error);
  return html("p", { class: "card", role: "alert" }, `The board cannot be drawn. ${error}`);
}

const guarded =
  (call, otherwise) =>
  (...given) => {
    try {
      return call?.(...given) ?? otherwise;
    } catch (error) {
      console.error(error);
      return otherwise;
    }
  };

export async function loadRenderer(game) {
  const address = (extension) => `/static/games/${game}/board.${extension}`;
  const styled = new Promise((resolve) => {
    const link = { rel: "stylesheet", href: address("css"), load: resolve, error: resolve };
    document.head.append(html("link", link));
  });
  const [module] = await Promise.all([import(address("js")), styled]).catch((error) => [
    { draw: () => undrawn(error) },
  ]);
  return {
    draw(table) {
      try {
        return module.draw(table);
      } catch (error) {
        return undrawn(error);
      }
    },
    about: guarded(module.about, []),
    targets: guarded(module.targets, []),
    preview: guarded(module.preview, null),
  };
}

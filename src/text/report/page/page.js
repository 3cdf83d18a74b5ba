"use strict";
// Steps through each game. The arrow keys go to the one that was last clicked.
let stepActive;
for (const game of document.querySelectorAll("section")) {
  const list = game.querySelector("ol");
  let shown = 0;
  const display = (element, isShown) => element?.setAttribute("display", isShown ? "inline" : "none");
  const show = (number) => {
    shown = Math.max(0, Math.min(list.children.length - 1, number));
    for (const stone of game.querySelectorAll("[data-move]")) {
      display(stone, Number(stone.dataset.move) <= shown);
      display(stone.querySelector(".last"), Number(stone.dataset.move) === shown);
    }
    for (const ring of game.querySelectorAll("[data-better]")) {
      display(ring, Number(ring.dataset.better) === shown);
    }
    for (const place of game.querySelectorAll("[data-at]")) {
      place.classList.toggle("chosen", Number(place.dataset.at) === shown);
    }
  };
  const step = (by) => {
    show(shown + by);
    list.scrollTop = list.children[shown].offsetTop - list.clientHeight / 3;
  };
  game.addEventListener("click", ({ target }) => {
    stepActive = step;
    const { at, step: by } = target.closest("[data-at], [data-step]")?.dataset ?? {};
    if (at && list.contains(target)) show(Number(at));
    else if (at || by) step(at ? Number(at) - shown : Number(by));
  });
  game.querySelector("nav").hidden = false;
  stepActive ??= step;
  step(Infinity);
}
document.addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
  if (by && !event.altKey && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    stepActive(by);
  }
});

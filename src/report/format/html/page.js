// @ts-check
"use strict";

const form = document.querySelector("form");
if (form) {
  form.hidden = false;
  form.addEventListener("input", () => filter(form));
  form.addEventListener("submit", (event) => event.preventDefault());
  filter(form);
}

/** @param {HTMLFormElement} form @returns {void} */
function filter(form) {
  const chosen = new FormData(form);
  const words = String(chosen.get("text")).toLowerCase().split(/\s+/);
  const cards = all(".card");
  for (const card of cards) {
    const text = (card.textContent ?? "").toLowerCase();
    card.hidden = !(
      ["severity", "source"].every((name) => chosen.getAll(name).includes(card.dataset[name] ?? "")) &&
      words.every((word) => text.includes(word))
    );
  }
  for (const entry of all("[data-card]")) {
    entry.hidden = document.getElementById(entry.dataset.card ?? "")?.hidden ?? true;
  }
  const shown = cards.filter((card) => !card.hidden).length;
  for (const file of all(".file")) {
    file.hidden = shown < cards.length && !file.querySelector(".card:not([hidden])");
  }
  all("output")[0].textContent = `${shown} of ${cards.length}`;
}

/** @param {string} selector @returns {HTMLElement[]} */
function all(selector) {
  return Array.from(document.querySelectorAll(selector));
}

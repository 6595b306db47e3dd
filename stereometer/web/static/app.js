// Every page works without this. A template asks for each comfort with an attribute:
//   data-load="ADDRESS"   is replaced by the fragment there, after data-after seconds if given
//   data-key="k"          is clicked, or focused if it takes text, when that key is pressed
//   data-back             goes to the page before
//   data-saves            is a link or form that downloads, so no new page is awaited

function failure(text) {
  const box = Object.assign(document.createElement("div"), { className: "state is-failed", role: "alert" });
  box.append(Object.assign(document.createElement("p"), { className: "state-title", textContent: text }));
  return box;
}

async function load(place) {
  const pause = 1000 * (place.dataset.after ?? 0);
  await new Promise((resolve) => setTimeout(resolve, pause));
  let parts;
  try {
    const response = await fetch(place.dataset.load);
    const fragment = document.createElement("template");
    fragment.innerHTML = await response.text();
    parts = response.ok ? [...fragment.content.children] : [fragment.content.querySelector(".is-failed")];
    if (parts.includes(null)) throw new Error(response.statusText);
  } catch {
    parts = [failure("Stereometer did not answer. Check that it is still running, then reload this page.")];
  }
  const focused = place.contains(document.activeElement) && document.activeElement.id;
  place.replaceWith(...parts);
  if (focused) document.getElementById(focused)?.focus();
  for (const part of parts) loadWithin(part);
}

function loadWithin(root) {
  if (root.matches("[data-load]")) load(root);
  else root.querySelectorAll("[data-load]").forEach(load);
}
loadWithin(document.body);

const TAKES_TEXT = "textarea, select, input:not([type=radio], [type=checkbox], [type=submit])";

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches(TAKES_TEXT)) return;
  const target = [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key === event.key);
  if (!target) return;
  event.preventDefault();
  target.focus();
  if (!target.matches(TAKES_TEXT)) target.click();
});

function awaitPage(event, source) {
  if (!event.defaultPrevented && !source.closest("[data-saves]")) document.body.classList.add("busy");
}

addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  if (link.matches("[data-back]") && history.length > 1) {
    event.preventDefault();
    history.back();
  } else if (!link.matches("[target], [download], [href*='#']")) {
    awaitPage(event, link);
  }
});
addEventListener("submit", (event) => awaitPage(event, event.submitter ?? event.target));
for (const moment of ["pageshow", "hashchange"]) {
  addEventListener(moment, () => document.body.classList.remove("busy"));
}

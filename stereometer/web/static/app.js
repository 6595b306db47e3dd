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

// What to show for a response that is not OK, or for none.
async function refusal(response) {
  const page = document.createElement("template");
  page.innerHTML = await response?.text().catch(() => "") ?? "";
  const silence = "Stereometer did not answer. Check that it is still running, then reload this page.";
  return page.content.querySelector(".is-failed") ?? failure(silence);
}

async function load(place) {
  const pause = 1000 * (place.dataset.after ?? 0);
  await new Promise((resolve) => setTimeout(resolve, pause));
  const fragment = document.createElement("template");
  let parts, response;
  try {
    response = await fetch(place.dataset.load);
    if (!response.ok) throw new Error(response.statusText);
    fragment.innerHTML = await response.text();
    parts = [...fragment.content.children];
  } catch {
    parts = [await refusal(response)];
  }
  const focused = place.contains(document.activeElement) && document.activeElement.id;
  place.replaceWith(...parts);
  if (focused) document.getElementById(focused)?.focus();
  for (const part of parts) loadWithin(part);
}

// One at a time, so that slow parts never hold up the next page. Those that poll wait for none.
async function loadWithin(root) {
  const places = root.matches("[data-load]") ? [root] : [...root.querySelectorAll("[data-load]")];
  places.filter((place) => place.dataset.after).forEach(load);
  for (const place of places) if (!place.dataset.after) await load(place);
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

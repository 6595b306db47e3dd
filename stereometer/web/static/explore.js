// Comforts for the filters, figures and saving. They work without this.

const openPickers = () => document.querySelectorAll(".picker[open]");

addEventListener("click", (event) => {
  for (const picker of openPickers()) picker.open = picker.contains(event.target);
});

addEventListener("focusin", (event) => {
  // A click on a label passes through the page's content on its way to the box.
  if (event.target.id === "content") return;
  for (const picker of openPickers()) picker.open = picker.contains(event.target);
});

addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  for (const picker of openPickers()) {
    picker.open = false;
    picker.querySelector("summary").focus();
  }
});

addEventListener("toggle", ({ target }) => {
  const list = target.matches(".picker[open]") && target.querySelector("div");
  if (list && list.getBoundingClientRect().right > document.documentElement.clientWidth) list.classList.add("leftward");
}, true);

// The address holds only what was chosen. A date that was left alone is no choice.
addEventListener("formdata", ({ target, formData }) => {
  if (target.method !== "get") return;
  for (const field of target.querySelectorAll("[data-unset]")) {
    if (field.value === field.defaultValue) formData.delete(field.name);
  }
  for (const name of new Set(formData.keys())) {
    const values = formData.getAll(name).filter(Boolean);
    formData.delete(name);
    for (const value of values) formData.append(name, value);
  }
});

// A figure is one stop for Tab, and the arrows move between its points.
addEventListener("focusin", ({ target }) => {
  const figure = target.closest("svg[role=group]");
  for (const link of figure?.querySelectorAll("a") ?? []) link.tabIndex = link === target ? 0 : -1;
});

addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
  const figure = step && !event.altKey && event.target.closest("svg[role=group]");
  if (!figure) return;
  event.preventDefault();
  const links = [...figure.querySelectorAll("a")];
  links[links.indexOf(event.target) + step]?.focus();
});

// A list that stands by itself takes effect when it is chosen from with a pointer.
addEventListener("change", ({ target }) => {
  if (target.matches(".tools select:hover")) target.form.requestSubmit();
});

// A report can take a while, or be refused. Either is said where it was asked for.
addEventListener("click", async (event) => {
  const link = event.target.closest("a[data-saves]");
  if (!link) return;
  event.preventDefault();
  if (link.ariaBusy) return;
  const place = link.closest("p, figure");
  if (place.nextElementSibling?.matches(".state")) place.nextElementSibling.remove();
  const waiting = Object.assign(document.createElement("p"), { className: "state is-loading", role: "status", textContent: "Making the file…" });
  place.after(waiting);
  link.ariaBusy = "true";
  let response;
  try {
    response = await fetch(link.href);
    if (!response.ok) throw new Error(response.statusText);
    const href = URL.createObjectURL(await response.blob());
    const download = response.headers.get("Content-Disposition").match(/filename="?([^";]+)/)[1];
    Object.assign(document.createElement("a"), { href, download }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    waiting.remove();
  } catch {
    waiting.replaceWith(await refusal(response));
  }
  link.ariaBusy = null;
});

// Comforts for the filters. They work without this.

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

for (const button of document.querySelectorAll(".save button")) {
  button.addEventListener("click", () => {
    const figure = button.closest("figure");
    const svg = new XMLSerializer().serializeToString(figure.querySelector("svg"));
    const link = document.createElement("a");
    link.href = "data:image/svg+xml;charset=utf-8," + encodeURIComponent(svg);
    link.download = figure.dataset.name + ".svg";
    link.click();
  });
}

// A link to a folded section unfolds it.
function unfoldTarget() {
  const section = document.getElementById(location.hash.slice(1))?.closest("details");
  if (section) section.open = true;
}
addEventListener("hashchange", unfoldTarget);
unfoldTarget();

// Paper cannot be clicked.
let folded = [];
addEventListener("beforeprint", () => {
  folded = [...document.querySelectorAll("details:not([open])")];
  for (const section of folded) section.open = true;
});
addEventListener("afterprint", () => {
  for (const section of folded) section.open = false;
});

for (const button of document.querySelectorAll(".save button")) {
  button.addEventListener("click", () => {
    const figure = button.closest("figure");
    // A figure's title, dates and key lie hidden around it, on a sheet of paper.
    const copy = figure.querySelector("svg").cloneNode(true);
    const caption = copy.firstElementChild;
    const box = ["x", "y", "width", "height"].map((name) => caption.firstElementChild.getAttribute(name));
    caption.removeAttribute("display");
    copy.setAttribute("viewBox", box.join(" "));
    copy.setAttribute("width", box[2]);
    copy.setAttribute("height", box[3]);
    const svg = new XMLSerializer().serializeToString(copy);
    const link = document.createElement("a");
    link.href = "data:image/svg+xml;charset=utf-8," + encodeURIComponent(svg);
    link.download = figure.dataset.name + ".svg";
    link.click();
  });
}

// A link to a folded section unfolds it, even if the address already names it.
function unfold(hash) {
  const section = document.getElementById(hash.slice(1))?.closest("details");
  if (section) section.open = true;
}
addEventListener("hashchange", () => unfold(location.hash));
addEventListener("click", (event) => unfold(event.target.closest("a")?.hash ?? ""));
unfold(location.hash);

// Paper cannot be clicked.
let folded = [];
addEventListener("beforeprint", () => {
  folded = [...document.querySelectorAll("details:not([open])")];
  for (const section of folded) section.open = true;
});
addEventListener("afterprint", () => {
  for (const section of folded) section.open = false;
});

// A yes from the keyboard: y, then each grade and Enter. A letter among them chooses the aspect.

const yes = document.getElementById("yes");
const grades = [...(yes?.querySelectorAll("[type=number]") ?? [])];
const enter = (field) => { field.focus(); field.select(); };

const sayYes = document.getElementById("say-yes");
sayYes?.removeAttribute("hidden");
sayYes?.addEventListener("click", () => enter(grades[0]));

// A key that is held down would answer rows that no one has read.
addEventListener("keydown", (event) => {
  if (!event.repeat || !/^([a-z]|Enter)$/.test(event.key)) return;
  event.preventDefault();
  event.stopPropagation();
}, true);

yes?.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const next = grades.includes(event.target) && grades[grades.indexOf(event.target) + 1];
  const aspect = [...yes.elements.aspect].find((each) => each.value[0] === event.key);
  const button = /^[nsbq]$/.test(event.key) && document.querySelector(`[data-key=${event.key}]`);
  if (aspect) aspect.checked = true;
  else if (button) button.click();
  else if (event.key === "Enter" && next) event.target.reportValidity() && enter(next);
  else return;
  event.preventDefault();
  event.stopPropagation();
});

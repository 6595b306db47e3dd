// Uploads, and pages that follow a job. Both work without this, by a form and by reloading.

// An element with data-watch asks that address for its new self. While its data-state stays the
// same, only its data-part elements are renewed, so that no button is swapped under the pointer.
async function watch(place) {
  const unanswered = Object.assign(document.createElement("p"), { className: "notice warning", role: "alert" });
  unanswered.textContent = "Stereometer is not answering. If it was stopped, start it and open its new address. Nothing is lost.";
  while (place.dataset.every || place.dataset.state === "active") {
    await new Promise((resolve) => setTimeout(resolve, 1000 * (place.dataset.every ?? 1)));
    const fragment = document.createElement("template");
    try {
      fragment.innerHTML = await (await fetch(place.dataset.watch)).text();
    } catch {
      fragment.innerHTML = "";
    }
    const next = fragment.content.querySelector("[data-watch]");
    if (!next) {
      const reason = fragment.content.querySelector(".is-failed");
      if (reason) unanswered.textContent = reason.textContent;
      place.before(unanswered);
      continue;
    }
    unanswered.remove();
    if (next.dataset.state === place.dataset.state) {
      for (const part of place.querySelectorAll("[data-part]")) {
        const renewed = next.querySelector(`[data-part="${part.dataset.part}"]`);
        if (renewed && renewed.innerHTML !== part.innerHTML) part.replaceChildren(...renewed.childNodes);
      }
    } else if ("reloads" in place.dataset) {
      return location.reload();
    } else {
      place.replaceWith(next);
      place = next;
      for (const each of document.querySelectorAll("[data-after-watch]")) each.hidden = next.dataset.state === "done";
    }
  }
}
document.querySelectorAll("[data-watch]").forEach(watch);

function takeUploads(form) {
  const [input, sending, refusal] = ["input", ".setup-sending", ".setup-refusal"].map((each) => form.querySelector(each));
  const [bar, words, cancel] = sending.children;
  let request;

  function stop(reason) {
    refusal.textContent = reason;
    sending.hidden = true;
    input.value = "";
  }

  function send(files) {
    request?.abort();
    const file = files[0];
    if (files.length !== 1) return stop(files.length ? "Drop one file at a time, or zip them into one." : "");
    if (file.size > form.dataset.limit) {
      return stop(`${file.name} is over the limit of ${form.dataset.limitWords}. Put it in the study’s folder, and choose it there.`);
    }
    stop("");
    sending.hidden = false;
    bar.removeAttribute("value");
    words.textContent = `Uploading ${file.name}…`;
    request = Object.assign(new XMLHttpRequest(), { responseType: "json" });
    request.upload.onprogress = (event) => (bar.value = event.loaded / event.total || 0);
    request.onabort = () => stop("");
    request.onerror = () => stop("The upload failed. Check that it is a file, not a folder, and that Stereometer is still running.");
    request.onload = () => {
      if (!request.response?.next) return stop(request.response?.error ?? "The upload was refused. Reload this page to see why.");
      words.textContent = `Opening ${file.name}…`;
      location.assign(request.response.next);
    };
    request.open("POST", `${form.action}?${new URLSearchParams({ name: file.name })}`);
    request.setRequestHeader("Content-Type", "application/octet-stream");
    request.send(file);
  }

  cancel.addEventListener("click", () => (request.abort(), input.focus()));
  input.addEventListener("change", () => send([...input.files]));
  addEventListener("pageshow", (event) => event.persisted && stop(""));
  // Anywhere on the page, since the browser would otherwise open a file that misses the box.
  for (const moment of ["dragover", "dragleave", "drop"]) {
    addEventListener(moment, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      form.classList.toggle("is-over", moment === "dragover");
      if (moment === "drop") send([...event.dataTransfer.files]);
    });
  }
}
document.querySelectorAll(".setup-drop").forEach(takeUploads);

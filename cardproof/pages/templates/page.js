"use strict";

for (const story of document.querySelectorAll(".story")) {
  const controls = story.querySelector(".controls");
  if (!controls) continue;
  const slider = controls.querySelector("input");
  const captions = [...story.querySelectorAll("li")].map((item) => item.textContent);
  const show = () => {
    const step = slider.valueAsNumber;
    for (const row of story.querySelectorAll("[data-first]")) {
      row.hidden = step < row.dataset.first || step > row.dataset.last;
    }
    story.querySelector("output").textContent = `${step} of ${slider.max}: ${captions[step]}`;
  };
  slider.addEventListener("input", show);
  const move = (steps) => {
    slider.value = slider.valueAsNumber + steps;
    show();
  };
  for (const button of controls.querySelectorAll("button")) {
    button.addEventListener("click", () => {
      button.focus(); // not every browser does this by itself
      move(Number(button.value));
    });
    button.addEventListener("keydown", (event) => {
      const steps = { ArrowLeft: -1, ArrowRight: 1, Home: -captions.length, End: captions.length }[event.key];
      if (steps && !(event.altKey || event.ctrlKey || event.metaKey)) {
        event.preventDefault();
        move(steps);
      }
    });
  }
  controls.hidden = false;
}

const cue = new ResizeObserver((changes) => {
  for (const { target: box } of changes) {
    const columns = [...box.querySelectorAll("th")];
    const beyond = columns.filter((column) => column.offsetLeft + column.offsetWidth > box.clientWidth + 1);
    // After this frame, since the line changes the size that is being observed.
    requestAnimationFrame(() => {
      if (beyond.length) box.dataset.cue = `Scroll sideways for ${beyond.length} more column${beyond.length > 1 ? "s" : ""} \u2192`;
      else delete box.dataset.cue;
    });
  }
});
for (const box of document.querySelectorAll(".scroll")) cue.observe(box);

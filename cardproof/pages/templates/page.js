"use strict";

for (const [number, story] of document.querySelectorAll(".story").entries()) {
  const controls = story.querySelector(".controls");
  if (!controls) continue;
  const slider = controls.querySelector("input");
  const list = story.querySelector("ol");
  const links = [...list.children].map((item, step) => {
    item.id = `game-${number + 1}-move-${step}`;
    const link = Object.assign(document.createElement("a"), { href: `#${item.id}`, textContent: item.textContent });
    item.replaceChildren(link);
    return link;
  });
  const show = () => {
    const step = slider.valueAsNumber;
    for (const row of story.querySelectorAll("[data-first]")) {
      row.hidden = step < row.dataset.first || step > row.dataset.last;
    }
    const caption = Object.assign(document.createElement("b"), { textContent: links[step].textContent });
    story.querySelector("output").replaceChildren(`${step} of ${slider.max}: `, caption);
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    links[step].setAttribute("aria-current", "step");
    if (list.parentNode.open) {
      const { offsetTop, offsetHeight } = links[step];
      list.scrollTop = Math.min(offsetTop, Math.max(list.scrollTop, offsetTop + offsetHeight - list.clientHeight));
    }
  };
  const follow = (hash) => {
    const step = links.findIndex((link) => link.hash === hash);
    if (step < 0) return;
    slider.value = step;
    show();
    const [cards, stepper] = [".scene", ".stepper"].map((part) => story.querySelector(part).getBoundingClientRect());
    if (cards.top < stepper.bottom || cards.top > innerHeight) story.scrollIntoView();
  };
  list.addEventListener("click", (event) => {
    if (!event.target.hash || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault(); // the browser would scroll to the entry, and away from the cards
    history.replaceState(null, "", event.target.hash);
    follow(event.target.hash);
  });
  for (const name of ["load", "hashchange"]) addEventListener(name, () => follow(location.hash));
  list.parentNode.addEventListener("toggle", show);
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
      const steps = { ArrowLeft: -1, ArrowRight: 1, Home: -links.length, End: links.length }[event.key];
      if (steps && !(event.altKey || event.ctrlKey || event.metaKey)) {
        event.preventDefault();
        move(steps);
      }
    });
  }
  controls.hidden = false;
  links[slider.valueAsNumber].setAttribute("aria-current", "step");
}

const fit = (box) => {
  const columns = [...box.querySelectorAll("thead th")];
  let edge = 0;
  const isWide = box.firstChild.offsetWidth > box.clientWidth + 1;
  const beyond = isWide ? columns.filter((column) => (edge += column.offsetWidth) > box.clientWidth + 1).length : 0;
  // After this frame, since these change the size that is being observed.
  requestAnimationFrame(() => {
    box.classList.toggle("fits", !isWide);
    if (box.previousElementSibling?.matches(".cue")) box.previousElementSibling.remove();
    const textContent = `Scroll sideways for ${beyond} more column${beyond > 1 ? "s" : ""} \u2192`;
    if (beyond) box.before(Object.assign(document.createElement("div"), { className: "cue", textContent }));
  });
};
const tables = new ResizeObserver((changes) => changes.forEach(({ target }) => fit(target)));
for (const box of document.querySelectorAll(".scroll")) tables.observe(box);

// Whatever else sticks to the top of the screen goes below the navigation bar.
for (const nav of document.querySelectorAll("nav")) {
  const measure = () => {
    const height = getComputedStyle(nav).position === "sticky" ? nav.offsetHeight : 0;
    document.documentElement.style.setProperty("--nav", `${height}px`);
  };
  new ResizeObserver(measure).observe(nav);
  addEventListener("resize", measure);
}

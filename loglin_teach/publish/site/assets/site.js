// The explorer looks up HTML that Python wrote for every model. It computes nothing.
"use strict";

async function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

async function explore(panel) {
  const { slot, history, models, fragments } = await unpack(panel.dataset.states);
  const find = (selector) => panel.querySelector(selector);
  const terms = [...panel.querySelectorAll(".term")];
  const menus = [...panel.querySelectorAll("select")];
  const joined = (places) => places.map((place) => fragments[place]).join("");
  const current = () => models[history.at(-1).to];
  let margins = false;

  function draw(step = history.at(-1)) {
    const slice = menus.reduce((at, menu) => at * menu.length + menu.selectedIndex, 0);
    const said = `<div class="said">${joined(step.said)}</div>`;
    // On a phone a table scrolls sideways, and should stay where the reader left it.
    const scrolled = find(".view table")?.parentNode.scrollLeft;
    find(".view").innerHTML = joined(current().views[slice][Number(margins)]).replace(slot, () => said);
    find(".view table")?.parentNode.scrollTo(scrolled, 0);
    terms.forEach((button, i) => button.setAttribute("aria-pressed", Boolean(current().on[i])));
    find(".margins").setAttribute("aria-pressed", margins);
  }

  function on(control, action, event = "click") {
    control.addEventListener(event, () => {
      draw(action());
      find(".spoken").textContent = find(".said").textContent;
    });
  }

  terms.forEach((button, i) =>
    on(button, () => {
      const step = current().clicks[i];
      // A refused click leads back to the same model, and leaves nothing to undo.
      if (step.to !== history.at(-1).to) history.push(step);
      return step;
    }),
  );
  on(find(".undo"), () => void history.splice(Math.max(history.length - 1, 1)));
  on(find(".reset"), () => void history.splice(1));
  on(find(".margins"), () => void (margins = !margins));
  menus.forEach((menu) => on(menu, () => {}, "change"));
  draw();
  find("fieldset").disabled = false;
}

document.querySelectorAll(".explorer").forEach(explore);

const contents = document.getElementById("contents");
contents?.addEventListener("click", (event) => event.target.closest("a") && contents.togglePopover(false));

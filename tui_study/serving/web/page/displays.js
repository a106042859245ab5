// The two ways to show the study. Each has `box`, `reset`, `write` and `focus`.

const COLUMNS = 80;
const ROWS = 24;
const FONT_PX = [4, 28];
const MOST_LINES = 500;

export const byId = (id) => document.getElementById(id);

function belongsToBrowser(event) {
  if (event.key === "Tab") return event.shiftKey || !byId("completion").hidden;
  if (event.key === "Enter" && event.repeat) return true;
  if (event.getModifierState("AltGraph")) return false;
  const named = event.key.length > 1;
  return event.ctrlKey || event.metaKey || (event.altKey && named) || /^F\d/.test(event.key);
}

// Always 80 by 24, so everyone meets the same layout. The letters scale with the window.
export async function screenDisplay(type) {
  await document.fonts.load('16px "Study Mono"').catch(() => {});
  const box = byId("screen");
  const terminal = new xterm.Terminal({
    cols: COLUMNS,
    rows: ROWS,
    scrollback: 0,
    allowProposedApi: true,
    fontFamily: '"Study Mono", monospace',
    theme: { background: "#12151c" },
  });
  box.hidden = false;
  terminal.open(byId("terminal"));
  terminal.loadAddon(new xterm.CanvasAddon()); // draws block characters without gaps
  terminal.loadAddon(new xterm.Unicode11Addon());
  terminal.unicode.activeVersion = "11";
  box.hidden = true;
  box.terminal = terminal;
  terminal.attachCustomKeyEventHandler((event) => !belongsToBrowser(event));
  terminal.onData(type);
  // xterm.js would send the wheel as arrow keys, which steer the agent.
  box.addEventListener("wheel", (event) => event.stopPropagation(), { capture: true });
  document.addEventListener("click", ({ target }) => {
    if (!target.closest("a, button, input, label, p")) terminal.focus();
  });

  const drawn = terminal.element.querySelector(".xterm-screen");
  const room = () =>
    Math.min(box.clientWidth / drawn.offsetWidth, box.clientHeight / drawn.offsetHeight);
  new ResizeObserver(() => {
    if (box.hidden) return;
    const { options } = terminal;
    const guess = Math.ceil(options.fontSize * room()) + 1;
    options.fontSize = Math.max(Math.min(guess, FONT_PX[1]), FONT_PX[0]);
    while (room() < 1 && options.fontSize > FONT_PX[0]) options.fontSize -= 1;
  }).observe(box);

  return {
    box,
    reset: () => terminal.write("\x1bc"),
    write: (bytes) => terminal.write(bytes),
    focus: () => terminal.focus(),
  };
}

export function textDisplay(type) {
  const [log, line] = [byId("log"), byId("line")];
  let decoder, unfinished;

  function add(text, className = "") {
    log.append(Object.assign(document.createElement("p"), { textContent: text, className }));
    while (log.childElementCount > MOST_LINES) log.firstChild.remove();
    log.scrollTop = log.scrollHeight;
  }

  line.onkeydown = (event) => !(event.key === "Enter" && event.repeat);
  byId("reply").onsubmit = (event) => {
    event.preventDefault();
    if (!type(`${line.value}\n`)) return;
    if (line.value) add(line.value, "own");
    line.value = "";
    line.focus();
  };

  return {
    box: byId("text"),
    reset() {
      [decoder, unfinished] = [new TextDecoder(), ""];
      log.replaceChildren();
    },
    write(bytes) {
      const lines = (unfinished + decoder.decode(bytes, { stream: true })).split("\n");
      unfinished = lines.pop();
      const withoutPrompts = lines.map((each) => each.replace(/^(> )+/, ""));
      for (const text of withoutPrompts) if (text) add(text);
    },
    focus: () => line.focus(),
  };
}
